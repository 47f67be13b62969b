// Keeps what is typed in a form with its place in the history, so that a reload or Back finds it again.
// The editor has drafts of its own.
"use strict";
{
  const controls = () => [...document.querySelectorAll("form[method=post]:not(#editor) :is(input:not([type=hidden], [type=file]), select, textarea)")];
  const revision = document.querySelector("[name=revision]")?.value;
  const valueOf = (one) => (one.type === "checkbox" ? "checked" : "value");

  function isChanged(one) {
    if (one.options) return one.selectedIndex !== Math.max(0, [...one.options].findIndex((option) => option.defaultSelected));
    return one.type === "checkbox" ? one.checked !== one.defaultChecked : one.value !== one.defaultValue;
  }

  // Once the campaign has changed, it was either saved or meant for a state of things that has gone.
  let absent = home.kept?.revision === revision ? (home.kept?.typed ?? []) : [];

  // Some boxes, such as those for a meeting's dice, come only once the server has seen what is above them.
  function restore() {
    absent = absent.filter(({ place, name, value }) => {
      const one = controls()[place];
      if (one?.name !== name) return true;
      one[valueOf(one)] = value;
      one.closest("details")?.setAttribute("open", "");
      one.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
  restore();
  if (absent.length) new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });

  document.addEventListener("input", ({ target }) => {
    if (!controls().includes(target)) return;
    const typed = controls().flatMap((one, place) => (isChanged(one) ? [{ place, name: one.name, value: one[valueOf(one)] }] : []));
    try {
      home.keep({ revision, typed });
    } catch {
      // It is more than this browser allows, or comes too often. The form itself still holds it.
    }
  });

  // The dice of a turn wait through whatever else is done in it, such as a spell, until they have been played.
  const turns = JSON.parse(sessionStorage.getItem("turns") ?? "{}");
  const store = () => sessionStorage.setItem("turns", JSON.stringify(turns));
  function noteSending(form, waiting) {
    form?.addEventListener("submit", () => {
      waiting.sentAt = revision;
      store();
    });
  }
  // Dice that were sent have been played if the table comes next, and has changed. Any other page refuses them or asks
  // for more, and may send them on.
  for (const [place, waiting] of Object.entries(turns).filter(([, one]) => one.sentAt)) {
    if (!document.querySelector(".now")) noteSending(document.querySelector("main"), waiting);
    else if (waiting.sentAt !== revision) delete turns[place];
    delete waiting.sentAt;
  }
  store();

  for (const [place, form] of document.querySelectorAll("form[data-turn]").entries()) {
    const boxes = controls().filter((one) => one.form === form);
    const [{ turn }, names] = [form.dataset, boxes.map((one) => one.name)];
    const before = turns[place]?.turn === turn ? turns[place] : { names, typed: {} };
    const waiting = { turn, names, typed: before.typed };
    const { typed } = waiting;
    // A box that has taken the place of one that is gone is of someone who was renamed.
    before.names.forEach((old, at) => {
      if (old in typed && !names.includes(old) && names.length === before.names.length && !before.names.includes(names[at])) typed[names[at]] = typed[old];
    });
    for (const one of boxes.filter((one) => one.name in typed)) {
      if (one.options && ![...one.options].some((option) => option.value === typed[one.name])) continue;
      one.value = typed[one.name];
      one.dispatchEvent(new Event("input", { bubbles: true }));
    }
    form.addEventListener("input", ({ target }) => {
      typed[target.name] = target.value;
      turns[place] = waiting;
      store();
    });
    form.addEventListener("submit", () => (turns[place] = waiting));
    noteSending(form, waiting);
  }
}
