// Stands where the server would. Every request goes to the quick worker, and from there to the slow one if it must.
import { Lane } from "./lane.js";
import { say, showProgress, showWork } from "./notices.js";
import { picture } from "./pictures.js";

const quick = new Lane("quick", showProgress);
const slow = new Lane("slow");
const askers = new Map();
const SAFE = "Your campaign is as it was.";
let isLasting = false;
let hasAsked = false;

navigator.storage?.persisted().then((found) => (isLasting = found));

export const warm = () => slow.start();

// A request that was not answered, in words for the user.
export class Failure extends Error {}

function check({ crash, unfetched, unstored }) {
  if (crash) throw new Failure("Hearthrule stopped, or could not start. Check the connection, and reload to see where things stand.");
  if (unfetched) throw new Failure(`That needs a part of Hearthrule that is not here yet. Try again with a connection. ${SAFE}`);
  if (unstored === "QuotaExceededError") {
    throw new Failure(`Not done: this browser has no room to store it. ${SAFE} Download it under Campaign, then free some space.`);
  }
  if (unstored) throw new Failure(`Not done: this browser refused to store it. ${SAFE}`);
}

async function slowly(request, { asker, seconds }, signal, isUrgent) {
  const own = new AbortController();
  const stop = () => own.abort();
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  if (asker) {
    askers.get(asker)?.();
    askers.set(asker, stop);
  }
  const hide = showWork(stop, isUrgent);
  const found = await slow.run(request, { signal: own.signal, seconds, isUrgent });
  hide();
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  const refusal =
    (found.stopped && "That was stopped. Change a setting, or reload, to try again.") ||
    (found.late && `That was stopped: the page allows ${seconds} seconds. Ask for less.`) ||
    (found.crash && `The work on these odds ended suddenly, perhaps for lack of memory or of a connection. ${SAFE}`);
  return refusal ? quick.run({ ...request, refusal }) : found;
}

async function once(request, signal, isUrgent) {
  let found = await quick.run({ ...request, isLasting });
  if (found.slow) found = await slowly({ ...request, isLasting }, found.slow, signal, isUrgent);
  check(found);
  if (found.unread) say("This browser refuses its storage, so no campaign can be opened or saved here. Odds still work.", true);
  if (found.isStored && !isLasting && !hasAsked) {
    hasAsked = true;
    navigator.storage?.persist().then((given) => (isLasting = given));
  }
  return found;
}

// Follows redirects, as a browser would. A page that someone is waiting for is urgent.
export async function send(asked, signal, isUrgent = false) {
  let url = new URL(asked.url);
  let { method } = asked;
  let body = new Uint8Array(await asked.arrayBuffer());
  const headers = { ...Object.fromEntries(asked.headers), cookie: document.cookie };
  for (let redirected = false; ; redirected = true) {
    const found = await once({ method, address: url.pathname + url.search, headers, body }, signal, isUrgent);
    signal.throwIfAborted();
    if (!found.headers.location) {
      return { ...found, body: found.picture ? await picture(found.body, found.picture) : found.body, url, method, redirected };
    }
    const next = new URL(found.headers.location, url);
    url = new URL(url.origin + next.pathname + next.search + (next.hash || url.hash));
    if (found.status < 307) [method, body] = ["GET", new Uint8Array()];
  }
}
