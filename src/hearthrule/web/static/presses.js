// What a tap or a key on one page means for the next. It is not deferred, since a page takes taps as soon as it is drawn.
"use strict";

// The next screen can be up before a double tap's second half, with a new form under the same finger.
const DOUBLE_TAP = { milliseconds: 500, pixels: 30 };
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.type !== "submit" || (button.formMethod || button.form?.method) !== "post") return;
  if (event.detail > 1) return event.preventDefault();
  if (event.pointerType === "mouse" || !event.detail) return;
  const now = { at: Date.now(), x: event.clientX, y: event.clientY };
  const last = JSON.parse(sessionStorage.getItem("tap") ?? "{}");
  const isNear = Math.hypot(now.x - last.x, now.y - last.y) < DOUBLE_TAP.pixels;
  if (isNear && Math.abs(now.at - last.at) < DOUBLE_TAP.milliseconds) event.preventDefault();
  else sessionStorage.setItem("tap", JSON.stringify(now));
});

// The keyboard goes on from the first of these that the next page has. None is a button, which a held key would press.
const STARTS = ["main [aria-invalid=true]", ".now .dock", "main"];
document.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" || key === " ") sessionStorage.setItem("keyed", "yes");
});
document.addEventListener("pointerdown", () => sessionStorage.removeItem("keyed"));
document.addEventListener("DOMContentLoaded", () => {
  const named = sessionStorage.getItem("focus");
  const starts = named ? [named] : sessionStorage.getItem("keyed") && !location.hash ? STARTS : [];
  for (const key of ["focus", "keyed"]) sessionStorage.removeItem(key);
  const start = starts.map((one) => document.querySelector(one)).find(Boolean);
  if (start?.tabIndex < 0) start.tabIndex = -1;
  start?.focus({ preventScroll: true });
});
