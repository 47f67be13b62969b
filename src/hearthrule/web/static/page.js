// Every form works without this. It adds steppers, and makes results follow their settings.
"use strict";
document.documentElement.classList.add("scripted");

// What was typed is not put in the history itself, since that turns the answer to a form into a plain visit.
const entry = `${window.navigation?.currentEntry?.key} ${location.href}`;
const keptForms = () => JSON.parse(sessionStorage.getItem("kept") ?? "[]");
const MOST_KEPT = 20;

// Scripts go elsewhere only through this. The site, whose addresses are in a fragment, brings its own.
window.home ??= {
  go: (address) => location.assign(address),
  replace: (address) => location.replace(address),
  linkTo: (address) => new URL(address, location).href,
  kept: keptForms().find((one) => one.entry === entry),
  keep(kept) {
    const others = keptForms().filter((one) => one.entry !== entry && one.revision === kept.revision);
    sessionStorage.setItem("kept", JSON.stringify([...others.slice(-MOST_KEPT), { ...kept, entry }]));
  },
};

const asker = Math.random().toString(36).slice(2);
const live = document.querySelector("form[data-live]");
const ACTS_ON_RESULT = "#result :is(a, button:not([form]))";
let pending = null;
let timer = 0;
let isBehind = false; // Whether a change has yet to show in the result.
let waiting = null; // The words of a control that was pressed meanwhile.

// Fetch this view with the form's values, and take over the parts that depend on them.
async function follow() {
  const query = new URLSearchParams(new FormData(live));
  for (const name of ["view", "revision"]) query.delete(name);
  const address = `${live.dataset.live}?${query}`;
  if ("address" in live.dataset) history.replaceState(history.state, "", address);
  remember();
  pending?.abort();
  const own = (pending = new AbortController());
  document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(address, { signal: own.signal, headers: { "X-Asker": asker } });
    const text = await response.text();
    document.querySelector(".offline")?.remove();
    if (!response.ok) return home.go(address);
    adopt(new DOMParser().parseFromString(text, "text/html"));
    caughtUp();
  } catch (error) {
    if (own.signal.aborted) return;
    waiting = null;
    sayOffline();
  } finally {
    if (pending === own) document.body.removeAttribute("aria-busy");
  }
}

// The workbench opens where it was left, and each rule with the settings that it last had in this tab.
function remember() {
  if (live.id !== "bench") return;
  const query = new URLSearchParams(new FormData(live));
  for (const key of ["bench", `bench ${query.get("rule")}`]) sessionStorage.setItem(key, query);
}
if (live?.id === "bench") {
  if (location.search) remember();
} else if (sessionStorage.getItem("bench")) {
  for (const link of document.querySelectorAll("nav [href='/workbench']")) link.search = sessionStorage.getItem("bench");
}

function caughtUp() {
  const words = waiting;
  isBehind = false;
  waiting = null;
  [...document.querySelectorAll(ACTS_ON_RESULT)].find((one) => one.textContent === words)?.click();
}

function sayOffline() {
  if (document.querySelector(".offline")) return;
  const alert = Object.assign(document.createElement("p"), { className: "alert offline", role: "alert" });
  alert.textContent = "There is no connection, so what is shown may not follow your last change.";
  document.getElementById("main").prepend(alert);
}

// Slow parts, such as a forecast, are fetched one at a time once the page is up. The largest comes first.
let asking = false;
async function askForParts() {
  if (asking) return;
  asking = true;
  for (let part; (part = document.querySelector("section[data-ask]") ?? document.querySelector("[data-ask]")); ) {
    const address = part.dataset.ask;
    delete part.dataset.ask;
    const response = await fetch(address).catch(() => null);
    if (response?.ok) part.innerHTML = await response.text();
    else part.querySelector("[data-waits]")?.remove();
  }
  asking = false;
}

function adopt(fresh) {
  const { id: focused, selectionStart: caret } = document.activeElement;
  for (const part of fresh.querySelectorAll("[data-shape]")) {
    const old = document.getElementById(part.id);
    if (old && old.dataset.shape !== part.dataset.shape) old.replaceWith(part.cloneNode(true));
  }
  for (const part of fresh.querySelectorAll("[data-follows]")) {
    const old = document.getElementById(part.id);
    if (!old) continue;
    const open = [...old.querySelectorAll("details")].map((one) => one.open);
    const boxes = () => [...old.querySelectorAll("[type=checkbox]")];
    const ticks = boxes().filter((one) => one.checked !== one.defaultChecked || "set" in one.dataset);
    old.replaceChildren(...part.cloneNode(true).childNodes);
    old.querySelectorAll("details").forEach((one, place) => (one.open ||= open[place] ?? false));
    for (const { value, checked } of ticks) {
      const box = boxes().find((one) => one.value === value);
      if (box) Object.assign(box, { checked }).dataset.set = "";
    }
  }
  for (const field of fresh.querySelectorAll("[id][aria-invalid]")) {
    document.getElementById(field.id)?.setAttribute("aria-invalid", field.getAttribute("aria-invalid"));
  }
  document.querySelector("[data-fleeting]")?.remove();
  if (focused && document.activeElement.id !== focused) {
    const field = document.getElementById(focused);
    field?.focus();
    if (field?.type === "text" && caret != null) field.setSelectionRange(caret, caret);
  }
  askForParts();
}

function step(input, by) {
  const found = input.value.match(/^(.*?)([-+]?\d+)\s*$/) ?? ["", "", "0"];
  const number = Number(found[2]) + by * (/(speed|\.lead)$/.test(input.name) ? 5 : 1);
  input.value = found[1] + (number >= 0 && /^[-+]/.test(found[2]) ? "+" : "") + number;
  input.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "step" }));
}

document.addEventListener("click", (event) => {
  const { target } = event;
  // What is saved or downloaded must be what was last typed, so the press waits for the result.
  const control = isBehind && target.closest(ACTS_ON_RESULT);
  if (control) {
    event.preventDefault();
    waiting = control.textContent;
  }
  if (target.matches("a[download][href*='/campaign/campaign.']")) document.querySelector("[data-unsaved]")?.setAttribute("hidden", "");
  if (target.readOnly) target.select();
  if ("print" in target.dataset) print();
  if (target.dataset.step) step(target.parentElement.querySelector("input"), Number(target.dataset.step));
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (by && event.target.matches(".number input")) {
    event.preventDefault();
    step(event.target, by);
  }
});

document.addEventListener("input", (event) => {
  const field = event.target;
  const row = field.closest("[data-grows]:last-child");
  if (row) {
    const spare = row.parentElement.appendChild(row.cloneNode(true));
    for (const input of spare.querySelectorAll("input")) input.value = input.placeholder = "";
  }
  const isAim = "aim" in field.dataset;
  if (isAim) field.parentElement.querySelector("input").placeholder = field.selectedOptions[0].dataset.needs;
  if (!live?.contains(field) || (field.closest(".dice, [data-grows]") && !isAim)) return;
  if ("afresh" in field.dataset) {
    const query = new URLSearchParams(sessionStorage.getItem(`bench ${field.value}`) ?? "");
    for (const [name, value] of new FormData(live)) if (["rule", "dice", "other", "mode"].includes(name)) query.set(name, value);
    sessionStorage.setItem("focus", `#${field.id}`);
    // Back may bring this very page up again, and it must then name its own rule.
    for (const option of field.options) option.selected = option.defaultSelected;
    remember();
    home.go(`?${query}`);
    return;
  }
  const values = live.elements[`${field.name}_values`];
  if (values) values.value = "";
  clearTimeout(timer);
  pending?.abort();
  isBehind = true;
  timer = setTimeout(follow, event.detail === "step" || field.type !== "text" ? 0 : 140);
});

live?.addEventListener("submit", (event) => {
  if (live.method === "get") {
    event.preventDefault();
    follow();
  }
});

// Work on them would hold up the drawing of the page.
addEventListener("load", () => requestAnimationFrame(() => setTimeout(askForParts)));

// On a phone, a refused form may be a screen or more down the page.
document.querySelector(".field:has(.error:not(:empty))")?.scrollIntoView();

if (innerWidth >= 900) document.querySelector(".last details")?.setAttribute("open", "");

// Charts are drawn to suit the screen, which the server learns from this cookie.
const narrow = innerWidth < 600 ? "1" : "0";
if ((document.cookie.match(/\bnarrow=(\d)/)?.[1] ?? "0") !== narrow) {
  document.cookie = `narrow=${narrow}; path=/; samesite=lax`;
  if (live && document.querySelector(".chart")) follow();
}
