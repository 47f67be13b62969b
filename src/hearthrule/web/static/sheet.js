// The text area: its indents, and the numbered copy of its lines that lies behind it and carries the marks.
export const area = document.getElementById("text");
const lines = document.getElementById("lines");
const tray = document.querySelector(".tray");
const INDENT = "  ";

export const before = () => area.value.slice(0, area.selectionStart);
const lineSoFar = () => before().split("\n").at(-1);

// execCommand is the only way to change a text area that the browser's own undo follows.
export function put(start, end, text) {
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, end);
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}

// Change only what differs, and leave the caret at the end of that line.
export function become(text) {
  const old = area.value;
  let start = 0;
  let tail = 0;
  while (start < old.length && old[start] === text[start]) start++;
  start = old.slice(0, start).lastIndexOf("\n") + 1;
  while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  tail = old.slice(old.length - tail).replace(/^.*/, "").length;
  const wasTyping = document.activeElement === area;
  put(start, old.length - tail, text.slice(start, text.length - tail));
  if (!wasTyping) area.blur();
}

export function indent(by) {
  const { value, selectionStart: from, selectionEnd: to } = area;
  const start = from - lineSoFar().length;
  const old = value.slice(start, to) + (to > from && value[to - 1] === "\n" ? "" : value.slice(to).split("\n")[0]);
  const moved = by > 0 ? old.replace(/^(?=.)|^$(?<!\n)/gm, INDENT) : old.replace(/^(?: {1,2}|\t)/gm, "");
  if (moved === old) return;
  put(start, start + old.length, moved);
  const end = Math.max(start, to + moved.length - old.length);
  area.setSelectionRange(from === to ? end : start, end);
}

area.addEventListener("beforeinput", (event) => {
  const line = lineSoFar();
  const { selectionStart: from, selectionEnd: to } = area;
  if (["insertLineBreak", "insertParagraph"].includes(event.inputType)) {
    event.preventDefault();
    let margin = line.match(/^\s*/)[0];
    // A colon opens a block, and nothing in a block can follow its result.
    if (/^(?!\s*rule\b)(?:"[^"]*"|[^"#])*:\s*(#.*)?$/i.test(line)) margin += INDENT;
    else if (/^\s*(result\s|stop\s*$)/i.test(line)) margin = margin.replace(/(?: {1,2}|\t)$/, "");
    put(from, to, `\n${margin}`);
  } else if (event.inputType === "deleteContentBackward" && from === to && /^ {2,}$/.test(line)) {
    event.preventDefault();
    put(from - INDENT.length, to, "");
  }
});

// Tab indents, so Escape is the way out by keyboard.
area.addEventListener("keydown", (event) => {
  if (event.key === "Escape") [...tray.querySelectorAll("button")].find((one) => one.offsetParent).focus();
  if (event.key !== "Tab") return;
  event.preventDefault();
  indent(event.shiftKey ? -1 : 1);
});

export function draw() {
  // A word processor's own line breaks would put the marks on the wrong lines.
  const plain = area.value.replace(/[\v\f\x85\u2028\u2029]/g, "\n");
  if (plain !== area.value) area.value = plain;
  const texts = plain.split("\n");
  if (texts.length !== lines.children.length) lines.replaceChildren();
  texts.forEach((text, at) => {
    const line = lines.children[at] ?? lines.appendChild(document.createElement("div"));
    if (line.textContent !== text) line.textContent = text;
  });
}

export function markFault(number, at) {
  for (const line of lines.querySelectorAll(".wrong")) {
    line.classList.remove("wrong");
    line.replaceChildren(line.textContent);
  }
  area.setAttribute("aria-invalid", number > 0);
  const line = lines.children[number - 1];
  if (!line) return;
  const letters = [...line.textContent];
  const [start, rest] = [letters.slice(0, at).join(""), letters.slice(at).join("")];
  const spot = Object.assign(document.createElement("u"), { textContent: rest.match(/^\s*\S*/)[0] });
  line.replaceChildren(start, spot, rest.slice(spot.textContent.length));
  line.classList.add("wrong");
}

export function markReach(figures, never) {
  [...lines.children].forEach((line, at) => {
    line.dataset.reach = figures[at + 1] ?? "";
    line.classList.toggle("never", never.includes(at + 1));
  });
}

// The tray sits on the keyboard, and must not hide the line being typed.
export function reveal() {
  if (document.activeElement !== area) return;
  const line = lines.children[before().split("\n").length - 1];
  const hidden = line?.getBoundingClientRect().bottom + 6 - tray.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, hidden);
}

// An iPhone lays its keyboard over the page, where Android makes the page shorter.
for (const change of ["resize", "scroll"]) {
  visualViewport.addEventListener(change, () => {
    const covered = innerHeight - visualViewport.height - visualViewport.offsetTop;
    tray.style.setProperty("--keyboard", `${Math.max(0, covered)}px`);
    if (change === "resize") reveal();
  });
}
