// What the site itself has to say: how the start is going, that odds are being worked out, and what failed.
const byId = (id) => document.getElementById(id);
const stops = new Set();
const said = new Set();

export function showProgress(share) {
  const bar = byId("progress");
  if (!bar) return;
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
  byId("stage").textContent = share < 1 ? "Fetching Hearthrule…" : "Starting…";
}

export function say(words, isOnce = false) {
  if (isOnce && said.has(words)) return;
  said.add(words);
  byId("failure-words").textContent = words;
  byId("failure").hidden = !words;
}

// Gives the function that takes the notice down. Work that is soon over shows none.
export function showWork(stop, isUrgent) {
  const timer = setTimeout(() => (byId("work").hidden = !stops.add(stop)), isUrgent ? 400 : 2000);
  return () => {
    clearTimeout(timer);
    stops.delete(stop);
    byId("work").hidden = !stops.size;
  };
}

byId("stop").onclick = () => stops.forEach((stop) => stop());
byId("dismiss").onclick = () => say("");
