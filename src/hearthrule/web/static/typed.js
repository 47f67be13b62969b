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
  for (const [place, form] of document.querySelectorAll("form[data-turn]").entries()) {
    const { turn } = form.dataset;
    const stored = JSON.parse(sessionStorage.getItem(`turn ${place}`) ?? "{}");
    const store = (now) => sessionStorage.setItem(`turn ${place}`, JSON.stringify(now));
    // What was sent, and changed nothing, was refused or cancelled.
    const waiting = stored.sentAt && stored.sentAt !== revision ? {} : { ...stored, sentAt: undefined };
    const typed = waiting.turn === turn ? waiting.typed : {};
    const boxes = controls().filter((one) => one.form === form);
    const names = boxes.map((one) => one.name);
    // A box that has taken the place of one that is gone is of someone who was renamed.
    waiting.names?.forEach((old, at) => {
      if (old in typed && !names.includes(old) && names.length === waiting.names.length && !waiting.names.includes(names[at])) typed[names[at]] = typed[old];
    });
    store(waiting);
    for (const one of boxes.filter((one) => one.name in typed)) {
      if (one.options && ![...one.options].some((option) => option.value === typed[one.name])) continue;
      one.value = typed[one.name];
      one.dispatchEvent(new Event("input", { bubbles: true }));
    }
    form.addEventListener("input", ({ target }) => store({ turn, names, typed: Object.assign(typed, { [target.name]: target.value }) }));
    form.addEventListener("submit", () => store({ turn, names, typed, sentAt: revision }));
  }
}
