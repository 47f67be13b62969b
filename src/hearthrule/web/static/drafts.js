// Drafts live in this browser, each under a key of its own, so that opening one text never overwrites another.
const PREFIX = "draft:";
const MOST_SAVED = 10;

export const newId = () => Math.random().toString(36).slice(2, 10);
export const addressOf = ({ id, edit }) => `/make/edit?${new URLSearchParams({ ...(edit && { edit }), draft: id })}`;
export const discard = (id) => localStorage.removeItem(PREFIX + id);

// The latest first. A browser may refuse its storage, and then there are none.
export function drafts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}

// Says whether it was kept. One that is saved stays for a while, so that Undo does not lose its text.
export function keep(draft) {
  try {
    localStorage[PREFIX + draft.id] = JSON.stringify({ ...draft, at: Date.now() });
    if (draft.isSaved) for (const old of drafts().filter((one) => one.isSaved).slice(MOST_SAVED)) discard(old.id);
    return true;
  } catch {
    return false;
  }
}
