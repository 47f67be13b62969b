// Keeps what is typed in a form with its place in the history, so that a reload or Back finds it again.
// The editor has drafts of its own.
const controls = () => [...document.querySelectorAll("form[method=post]:not(#editor) :is(input:not([type=hidden], [type=file]), select, textarea)")];
const revision = document.querySelector("[name=revision]")?.value;
const valueOf = (one) => (one.type === "checkbox" ? "checked" : "value");

function isChanged(one) {
  if (one.options) return one.selectedIndex !== Math.max(0, [...one.options].findIndex((option) => option.defaultSelected));
  return one.type === "checkbox" ? one.checked !== one.defaultChecked : one.value !== one.defaultValue;
}

// Once the campaign has changed, it was either saved or meant for a state of things that has gone.
for (const { place, name, value } of home.kept?.revision === revision ? (home.kept?.typed ?? []) : []) {
  const one = controls()[place];
  if (one?.name !== name) continue;
  one[valueOf(one)] = value;
  one.closest("details")?.setAttribute("open", "");
  one.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target }) => {
  if (!controls().includes(target)) return;
  const typed = controls().flatMap((one, place) => (isChanged(one) ? [{ place, name: one.name, value: one[valueOf(one)] }] : []));
  try {
    home.keep({ revision, typed });
  } catch {
    // It is more than this browser allows, or comes too often. The form itself still holds it.
  }
});

// The dice of a turn wait through whatever else is done in it, such as a spell, until they are played.
const turn = document.querySelector("form[data-turn]");
if (turn) {
  const waiting = JSON.parse(sessionStorage.getItem("turn") ?? "{}");
  const boxes = controls().filter((one) => one.form === turn);
  if (waiting.turn !== turn.dataset.turn) sessionStorage.removeItem("turn");
  turn.addEventListener("input", () => {
    const typed = Object.fromEntries(boxes.filter(isChanged).map((one) => [one.name, one.value]));
    sessionStorage.setItem("turn", JSON.stringify({ turn: turn.dataset.turn, typed }));
  });
  turn.addEventListener("submit", () => sessionStorage.removeItem("turn"));
  for (const one of waiting.turn === turn.dataset.turn ? boxes : []) {
    const value = waiting.typed[one.name];
    if (!value || (one.options && ![...one.options].some((option) => option.value === value))) continue;
    one.value = value;
    one.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
