// Shows one page in a new frame, which has the address that the server would give it. So its scripts start afresh, and
// its root paths mean what they always do. Its links, forms and fetches are caught here, and never reach the host.
import { inward, outward } from "./addresses.js";
import { say } from "./notices.js";
import { Failure, send } from "./server.js";

const STATIC = new URL("static/", import.meta.url).pathname;

const withAssets = (html) => html.replace(/(<\w+ [^<>]*?\b(?:href|src)=")\/static\//g, `$1${STATIC}`);
// It resolves after the event and not during it, since a document that is opened during one never has its own.
const loaded = (frame) => new Promise((resolve) => frame.addEventListener("load", () => setTimeout(resolve), { once: true }));

function requestOf(form, submitter, view) {
  const setting = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const url = new URL(setting("action"), view.location.href);
  const data = new view.FormData(form, submitter);
  const plain = () => new URLSearchParams([...data].map(([name, value]) => [name, (value.name ?? value).replace(/\r?\n/g, "\r\n")]));
  if (setting("method").toLowerCase() !== "post") return new Request(Object.assign(url, { search: plain() }));
  return new Request(url, { method: "POST", body: setting("enctype") === "multipart/form-data" ? data : plain() });
}

function fetchFor(view, gone) {
  return async (address, options = {}) => {
    const own = new AbortController();
    for (const signal of [gone, options.signal]) {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => own.abort(), { signal: own.signal });
    }
    try {
      const found = await send(new Request(new URL(address, view.location.href), options), own.signal);
      const response = new view.Response(found.status === 204 ? null : found.body, found);
      return Object.defineProperties(response, { url: { value: found.url.href }, redirected: { value: found.redirected } });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      say(error.message);
      const alert = Object.assign(document.createElement("p"), { className: "alert", textContent: error.message });
      alert.setAttribute("role", "alert");
      return new view.Response(alert.outerHTML, { status: 503 });
    } finally {
      own.abort();
    }
  };
}

function scrollToHash(view, hash) {
  const target = view.document.getElementById(hash.slice(1));
  if (!target) return;
  target.scrollIntoView();
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function catchLeaving(view, visit) {
  const linkAt = ({ target }) => {
    const link = target.closest?.("a[href]");
    return link?.origin === location.origin ? link : null;
  };
  const urlOf = (link) => (link.pathname === location.pathname && link.hash.startsWith("#/") ? inward(link) : new URL(link.href));
  // Whatever is about to copy a link, drag it or open it in a new tab gets the address that works from outside.
  for (const type of ["pointerdown", "contextmenu", "dragstart", "auxclick", "click"]) {
    view.addEventListener(type, (event) => {
      const link = linkAt(event);
      if (link) link.href = outward(urlOf(link));
    }, true);
  }
  view.addEventListener("click", (event) => {
    const link = linkAt(event);
    if (!link || event.defaultPrevented) return;
    if (!link.hasAttribute("download") && (event.ctrlKey || event.metaKey || event.shiftKey || link.target === "_blank")) return;
    event.preventDefault();
    const url = urlOf(link);
    if (url.hash && url.pathname === view.location.pathname && url.search === view.location.search) scrollToHash(view, url.hash);
    else visit(new Request(url));
  });
  // Another site may refuse to be shown in a frame.
  view.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    if (link && link.origin !== location.origin && link.protocol.startsWith("http")) link.target ||= "_top";
  });
  view.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    visit(requestOf(event.target, event.submitter, view));
  });
}

async function blankFrame() {
  const frame = Object.assign(document.createElement("iframe"), { src: new URL("frame.html", import.meta.url), inert: true });
  document.body.append(frame);
  await loaded(frame);
  return frame;
}

// The next frame is made while this page is being read.
let spare = null;
export const prepareFrame = () => void (spare ??= blankFrame());

// Gives the frame once it is drawn, still under the one on show. `gone` ends what it has asked for.
export async function framed(html, url, { gone, visit, onAddress, kept, keep }) {
  const taken = spare ?? blankFrame();
  spare = null;
  const frame = await taken;
  frame.inert = false;
  const view = frame.contentWindow;
  const resolved = (address) => new URL(address, view.location.href);
  const setAddress = view.history.replaceState.bind(view.history);
  view.document.open();
  setAddress(null, "", url);
  view.fetch = fetchFor(view, gone);
  view.home = {
    go: (address) => visit(new Request(resolved(address))),
    replace: (address) => visit(new Request(resolved(address)), "replace"),
    linkTo: (address) => outward(resolved(address)),
    kept,
    keep,
  };
  view.history.replaceState = (state, title, address) => {
    setAddress(state, title, address);
    if (!gone.aborted) onAddress(resolved(""));
  };
  catchLeaving(view, (request) => gone.aborted || visit(request));
  const drawn = loaded(frame);
  view.document.write(withAssets(html).replace("<head>", '<head><meta name="referrer" content="no-referrer">'));
  view.document.close();
  await drawn;
  scrollToHash(view, url.hash);
  return frame;
}
