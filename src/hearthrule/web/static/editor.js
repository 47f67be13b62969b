// Keeps the text, sends it to be read, and shows what comes back. `adopt`, `asker` and `home` are page.js's.
import { addressOf, drafts, keep, newId } from "./drafts.js";
import { area, become, before, draw, indent, markFault, markReach, put, reveal } from "./sheet.js";

const PAUSE = 200; // Milliseconds of quiet before the text is sent.
const NEW_CHANGE = 1500; // After this long, typing counts as another change to the odds.
const RETRY = 3000;

const byId = (id) => document.getElementById(id);
const form = byId("editor");
const { edit, known } = form.elements;
const newSeed = () => Math.floor(Math.random() * 2 ** 30);
const glances = { before: "", latest: "" };
let id = null; // Of the draft, once there is something to keep.
let seed = newSeed();
let round = new AbortController();
let waiting = 0;
let typedAt = 0;
let readText = null; // What the fixes on show were made for.
let settings = { shown: "", tried: {} }; // What is being tried, as the draft keeps it.
let isKept = false; // Whether those came from a draft or a link, and the fields do not hold them yet.
let isTouched = false;
let keys = { before: null, list: [], ready: null };

async function send(path, extra = {}, signal = null, who = asker) {
  const body = new URLSearchParams([...new FormData(form), ...Object.entries({ seed, ...extra })]);
  if (isKept) {
    body.set("shown", settings.shown);
    for (const [name, value] of Object.entries(settings.tried)) body.set(`kept.${name}`, value);
  }
  try {
    const response = await fetch(`/make/${path}`, { method: "POST", body, signal, headers: { "X-Asker": who } });
    const text = await response.text();
    byId("offline").hidden = true;
    return { response, text, page: () => new DOMParser().parseFromString(text, "text/html") };
  } catch (error) {
    if (!signal?.aborted) byId("offline").hidden = false;
    throw error;
  }
}

// The reading comes first and the lines' reach last, so that nothing waits for what is slower.
async function refresh() {
  const { signal } = round;
  const text = area.value;
  const ask = async (path, extra) => {
    const { response, page } = await send(path, extra, signal);
    signal.throwIfAborted();
    const fresh = page();
    if (!response.ok) byId("fault").replaceChildren(fresh.querySelector(".alert") ?? response.statusText);
    adopt(fresh);
    noteSettings(fresh.getElementById("tried")?.dataset.kept);
    const fault = byId("fault").firstElementChild;
    markFault(Number(fault?.dataset.line), Number(fault?.dataset.at));
    reveal();
    return fault || fresh.querySelector("[data-unfit]") ? null : fresh;
  };
  try {
    const isRead = await ask("reading");
    readText = text;
    const isSaved = "saved" in byId("saving").dataset;
    if (drafts().some((one) => one.id === id && one.text === text && one.isSaved !== isSaved)) store(isSaved);
    form.dataset.state = "busy";
    const odds = isRead && (await ask("odds", { before: glances.before }));
    form.dataset.state = odds ? "fresh" : "old";
    if (!odds) return markReach({}, []);
    glances.latest = odds.getElementById("glance").dataset.glance;
    const reach = (await ask("reach"))?.querySelector("[data-lines]");
    markReach(JSON.parse(reach?.dataset.lines ?? "{}"), JSON.parse(reach?.dataset.never ?? "[]"));
  } catch {
    if (!signal.aborted) refreshIn(RETRY);
  }
}

function noteSettings(kept) {
  if (!kept) return;
  const isNew = JSON.stringify(JSON.parse(kept)) !== JSON.stringify(settings);
  [settings, isKept] = [JSON.parse(kept), false];
  if (isNew && isTouched) store("saved" in byId("saving").dataset);
}

// The fields are drawn afresh, with these values.
function takeSettings({ tried = {}, shown = "" }) {
  [settings, isKept] = [{ shown, tried }, true];
  byId("settings").replaceChildren();
  byId("settings").dataset.shape = "";
}

function refreshIn(delay) {
  round.abort();
  round = new AbortController();
  form.dataset.state = "typing";
  clearTimeout(waiting);
  waiting = setTimeout(refresh, delay);
}

function store(isSaved = false) {
  const draft = { id: id ?? newId(), text: area.value, edit: edit.value, known: known.value, isSaved, ...settings };
  byId("unkept").hidden = keep(draft) || isSaved;
  if (id) return;
  id = draft.id;
  history.replaceState(null, "", addressOf(draft));
  byId("undo").elements.back.value = addressOf(draft);
}

function restore() {
  const draft = drafts().find((one) => one.id === id);
  if (!draft) return draft;
  [area.value, edit.value, known.value] = [draft.text, draft.edit, draft.known];
  takeSettings(draft);
  return draft;
}

function offerWords() {
  if (keys.before === before()) return;
  const own = (keys = { ...keys, before: before() });
  own.ready = send("words", { text: "", before: own.before, after: area.value.slice(area.selectionEnd) })
    .then(({ text }) => JSON.parse(text))
    .catch(() => [])
    .then((list) => {
      own.list = list;
      if (keys !== own) return;
      const key = ([label]) => Object.assign(document.createElement("button"), { type: "button", textContent: label });
      byId("words").replaceChildren(...list.map(key));
      byId("words").scrollLeft = 0;
    });
}

// A quick thumb may tap a word that was offered before the last letter was typed.
async function takeWord(label) {
  offerWords();
  const own = keys;
  await own.ready;
  const [, erase, insert] = own.list.find(([text]) => text === label) ?? [label, "", label];
  if (own.before === before()) put(area.selectionStart - erase.length, area.selectionEnd, insert);
}

async function share(kind) {
  const shared = byId("shared");
  shared.hidden = true;
  byId("share-status").textContent = "Working it out…";
  const answer = send("share", { as: kind }).then(({ text }) => JSON.parse(text));
  const { text, error = "" } = await answer.catch(() => ({ error: "There is no connection." }));
  byId("share-status").textContent = error;
  if (error) return;
  shared.firstElementChild.value = kind === "link" ? home.linkTo(location.pathname + text) : text;
  shared.hidden = false;
  shared.scrollIntoView({ block: "nearest" });
}

// A shared page is on plain http, which has no navigator.clipboard.
function copy() {
  byId("shared").firstElementChild.select();
  byId("share-status").textContent = document.execCommand("copy") ? "Copied." : "It is selected. Copy it from there.";
}

async function save(button) {
  store();
  const { response, page } = await send("edit", button?.name ? { [button.name]: button.value } : {});
  if (!response.redirected) {
    byId("refusal").replaceChildren(page().querySelector("[role=alert]:not([hidden])"));
    return refreshIn(0);
  }
  const saved = page().getElementById("editor").elements;
  edit.value = saved.edit.value;
  known.value += ` ${saved.known.value}`;
  store(true);
  home.replace(`${response.url}&draft=${id}`);
}

form.addEventListener("input", ({ target, isTrusted }) => {
  if (Date.now() - typedAt > NEW_CHANGE || !glances.before) glances.before = glances.latest;
  if (target.name === "shown") glances.before = glances.latest = "";
  typedAt = Date.now();
  isTouched = true;
  byId("shared").hidden = true;
  for (const part of ["refusal", "share-status"]) byId(part).replaceChildren();
  if (target === area) {
    byId("done")?.remove();
    draw();
    store();
    reveal();
    offerWords();
  }
  refreshIn(isTrusted ? PAUSE : 0);
});

form.addEventListener("submit", (event) => {
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  save(event.submitter).catch(() => (byId("refusal").textContent = "There is no connection, so it may not be saved."));
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

form.addEventListener("click", ({ target, detail: taps }) => {
  const button = target.closest("button[type=button]");
  if (!button) return;
  const { text, indent: by, share: kind } = button.dataset;
  if (text !== undefined && area.value === readText) {
    // The button is about to go. A key press leaves the focus in the text, and a tap raises no keyboard.
    if (!taps) area.focus({ preventScroll: true });
    become(text);
  }
  if (by) indent(Number(by));
  if (kind) share(kind);
  if (button.parentElement.id === "words") takeWord(button.textContent);
  if (button.id === "take-back") document.execCommand("undo");
  if (button.id === "copy") copy();
  if (button.id === "again") {
    seed = newSeed();
    send("roll", {}, null, "").then(({ page }) => adopt(page()), () => {});
  }
});

// A tap on the tray leaves the caret where it is, and the keyboard up.
document.querySelector(".tray").addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("selectionchange", () => document.activeElement === area && offerWords());
addEventListener("hashchange", () => location.hash.startsWith("#rule=") && location.reload());
addEventListener("beforeunload", (event) => byId("unkept").hidden || event.preventDefault());

// Another tab may have the same draft, and Back may bring this page up as it was.
for (const change of ["storage", "pageshow"]) {
  addEventListener(change, () => {
    if (drafts().some((one) => one.id === id && one.text !== area.value) && restore()) {
      draw();
      refreshIn(0);
    }
  });
}

const warn = (textContent) => Object.assign(byId("unopened"), { textContent, hidden: false });

async function openLink() {
  area.value = edit.value = known.value = "";
  const answer = send("unpack", { link: location.hash }).then(({ text }) => JSON.parse(text));
  const { text = "", error = "", ...linked } = await answer.catch(() => ({ error: "There is no connection. Reload to try again." }));
  area.value = text;
  takeSettings(linked);
  if (error) warn(error);
  else byId("from-link").hidden = false;
}

// The notice of what was saved outlasts the first odds.
byId("done")?.removeAttribute("data-fleeting");
if (location.hash.startsWith("#rule=")) {
  await openLink();
} else if ("posted" in form.dataset) {
  store();
} else {
  id = new URLSearchParams(location.search).get("draft");
  if (restore()) byId("missing")?.remove();
  else if (id && !edit.value) warn("That draft is not in this browser. To send a rule elsewhere, use Link, under Share it.");
  const other = drafts().find((one) => !one.isSaved && one.edit && one.edit === edit.value && one.id !== id);
  if (other && !id) byId("other-draft").lastChild.href = addressOf(other);
  byId("other-draft").hidden = !other || Boolean(id);
}
area.setSelectionRange(area.value.length, area.value.length);
draw();
offerWords();
refreshIn(0);
