// Every form works without this. It adds steppers, and makes results follow their settings.
"use strict";
document.documentElement.classList.add("scripted");

const asker = Math.random().toString(36).slice(2);
const live = document.querySelector("form[data-live]");
let pending = null;
let timer = 0;

// Fetch this view with the form's values, and take over the parts that depend on them.
async function follow() {
  const query = new URLSearchParams(new FormData(live));
  for (const name of ["view", "revision"]) query.delete(name);
  const address = `${live.dataset.live}?${query}`;
  if ("address" in live.dataset) history.replaceState(null, "", address);
  pending?.abort();
  const own = (pending = new AbortController());
  document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(address, { signal: own.signal, headers: { "X-Asker": asker } });
    const text = await response.text();
    document.querySelector(".offline")?.remove();
    if (response.ok) adopt(new DOMParser().parseFromString(text, "text/html"));
    else location.assign(address);
  } catch (error) {
    if (!own.signal.aborted) sayOffline();
  } finally {
    if (pending === own) document.body.removeAttribute("aria-busy");
  }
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
  }
  asking = false;
}

function adopt(fresh) {
  const focused = document.activeElement.id;
  for (const part of fresh.querySelectorAll("[data-shape]")) {
    const old = document.getElementById(part.id);
    if (old && old.dataset.shape !== part.dataset.shape) old.replaceWith(part.cloneNode(true));
  }
  for (const part of fresh.querySelectorAll("[data-follows]")) {
    const old = document.getElementById(part.id);
    if (!old) continue;
    const open = [...old.querySelectorAll("details")].map((one) => one.open);
    old.replaceChildren(...part.cloneNode(true).childNodes);
    old.querySelectorAll("details").forEach((one, place) => (one.open ||= open[place] ?? false));
  }
  for (const field of fresh.querySelectorAll("[id][aria-invalid]")) {
    document.getElementById(field.id)?.setAttribute("aria-invalid", field.getAttribute("aria-invalid"));
  }
  document.querySelector("[data-fleeting]")?.remove();
  if (focused && document.activeElement.id !== focused) document.getElementById(focused)?.focus();
  askForParts();
}

function step(input, by) {
  const found = input.value.match(/^(.*?)([-+]?\d+)\s*$/) ?? ["", "", "0"];
  const number = Number(found[2]) + by * (input.name.endsWith("speed") ? 5 : 1);
  input.value = found[1] + (number >= 0 && /^[-+]/.test(found[2]) ? "+" : "") + number;
  input.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "step" }));
}

document.addEventListener("click", ({ target }) => {
  if (target.readOnly) target.select();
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
    const typed = field.value ? {} : { dice: "d20+bonus >= ac" };
    location.assign(`?${new URLSearchParams({ rule: field.value, ...typed })}`);
    return;
  }
  const values = live.elements[`${field.name}_values`];
  if (values) values.value = "";
  clearTimeout(timer);
  timer = setTimeout(follow, event.detail === "step" || field.type !== "text" ? 0 : 140);
});

live?.addEventListener("submit", (event) => {
  if (live.method === "get") {
    event.preventDefault();
    follow();
  }
});

askForParts();

// On a phone, a refused form may be a screen or more down the page.
document.querySelector(".field:has(.error:not(:empty))")?.scrollIntoView();

if (innerWidth >= 900) document.querySelector(".last details")?.setAttribute("open", "");

// Charts are drawn to suit the screen, which the server learns from this cookie.
const narrow = innerWidth < 600 ? "1" : "0";
if ((document.cookie.match(/\bnarrow=(\d)/)?.[1] ?? "0") !== narrow) {
  document.cookie = `narrow=${narrow}; path=/; samesite=lax`;
  if (live && document.querySelector(".chart")) follow();
}
