// Lists this browser's drafts, and opens a pasted link without sending it anywhere.
import { addressOf, discard, drafts, keep } from "./drafts.js";

function list() {
  const cards = drafts().filter((draft) => !draft.isSaved).map((draft) => {
    const card = document.getElementById("draft").content.cloneNode(true);
    const [link, button] = card.querySelectorAll("a, button");
    link.href = addressOf(draft);
    link.firstChild.textContent = draft.text.match(/^\s*rule\b[\s:]*([^#\n]{1,100})/im)?.[1] ?? "With no name";
    link.lastChild.textContent = new Date(draft.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    button.onclick = () => {
      const isGone = link.classList.toggle("gone");
      if (isGone) discard(draft.id);
      else keep(draft);
      link.inert = isGone;
      button.textContent = isGone ? "Bring back" : "Discard";
    };
    return card;
  });
  document.querySelector("#drafts .shelf").replaceChildren(...cards);
  document.getElementById("drafts").hidden = !cards.length;
}

addEventListener("pageshow", list);

const linked = document.getElementById("linked");
linked.hidden = false;
linked.onsubmit = (event) => {
  event.preventDefault();
  const link = linked.elements.link.value;
  home.go(`/make/edit${link.slice(link.indexOf("#rule="))}`);
};
