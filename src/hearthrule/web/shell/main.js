// Goes from page to page as a browser would, with Back, reload and downloads.
import { inward, outward } from "./addresses.js";
import { framed, prepareFrame } from "./frame.js";
import { say } from "./notices.js";
import { keepOffline } from "./offline.js";
import { Failure, send, warm } from "./server.js";

const scrolls = new Map();
let shown = null; // The frame, its entry in the history, and what ends its requests.
let going = new AbortController();
let count = 0;

function download({ body, headers }) {
  const [, encoded] = headers["content-disposition"]?.match(/filename\*=UTF-8''([^;]+)/) ?? [];
  const [, plain = ""] = headers["content-disposition"]?.match(/filename="?([^";]+)/) ?? [];
  const href = URL.createObjectURL(new Blob([body], { type: headers["content-type"] }));
  Object.assign(document.createElement("a"), { href, download: encoded ? decodeURIComponent(encoded) : plain }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function mayLeave() {
  const asking = new Event("beforeunload", { cancelable: true });
  return !shown || shown.frame.contentWindow.dispatchEvent(asking) || confirm("Leave this page? What you typed is not kept.");
}

async function show(html, url, signal) {
  const { key, kept } = history.state;
  const ending = new AbortController();
  const onAddress = (now) => history.state?.key === key && history.replaceState({ key, kept: history.state.kept }, "", outward(now));
  const keep = (now) => history.state?.key === key && history.replaceState({ ...history.state, kept: now }, "");
  const frame = await framed(html, url, { gone: ending.signal, visit, onAddress, kept, keep });
  const old = signal.aborted ? { frame, ending } : shown;
  if (old?.key) scrolls.set(old.key, old.frame.contentWindow.scrollY);
  old?.ending.abort();
  old?.frame.remove();
  if (signal.aborted) return;
  shown = { frame, key, ending };
  if (scrolls.has(key)) frame.contentWindow.scrollTo(0, scrolls.get(key));
  document.getElementById("splash")?.remove();
  document.title = frame.title = frame.contentDocument.title;
  Object.assign(frame, { id: "view" }).dataset.count = ++count;
  frame.contentWindow.focus();
  requestAnimationFrame(() => setTimeout(prepareFrame));
  warm();
  keepOffline(frame.contentDocument.querySelector("[data-offline]"));
}

// What a form was answered with stays in its entry, so that Back and reload show it again and send nothing twice.
function enter(url, how, html) {
  const isNew = how === "push" && (outward(url) !== location.href || html);
  const key = (how === "return" && history.state?.key) || Math.random();
  const kept = how === "return" ? history.state?.kept : undefined;
  const write = (state) => history[isNew ? "pushState" : "replaceState"]({ ...state, kept }, "", outward(url));
  try {
    write({ key, html });
  } catch {
    write({ key }); // It is larger than this browser allows.
  }
}

async function visit(request, how = "push") {
  going.abort();
  const { signal } = (going = new AbortController());
  say("");
  try {
    if (how === "return" && history.state?.html) return await show(history.state.html, new URL(request.url), signal);
    const found = await send(request, signal, true);
    if (found.headers["content-disposition"] || !found.headers["content-type"].startsWith("text/html")) {
      download(found);
      if (how === "return") await visit(new Request(location.origin), "replace");
    } else if (how !== "push" || mayLeave()) {
      const html = new TextDecoder().decode(found.body);
      enter(found.url, how, found.method === "POST" ? html : undefined);
      await show(html, found.url, signal);
    }
  } catch (error) {
    if (signal.aborted) return;
    say(error instanceof Failure ? error.message : "Something went wrong here. Reload to see where things stand.");
    if (!(error instanceof Failure)) throw error;
  }
}

const arrive = () => visit(new Request(inward(location)), "return");

// A keyboard may cover the window without shrinking it, and a frame is not told.
function fit() {
  const { height, offsetTop, scale } = visualViewport;
  document.body.style.cssText = scale > 1.01 ? "" : `height: ${height}px; top: ${offsetTop}px`;
}
for (const change of ["resize", "scroll"]) visualViewport.addEventListener(change, fit);

// A frame is printed only as far as it is tall.
addEventListener("beforeprint", () => shown && (document.body.style.cssText = `height: ${shown.frame.contentDocument.documentElement.scrollHeight}px`));
addEventListener("afterprint", fit);

if (top !== self) {
  say("Hearthrule does not run inside another page. Open it in a tab of its own.");
} else {
  addEventListener("popstate", arrive);
  prepareFrame();
  arrive();
}
