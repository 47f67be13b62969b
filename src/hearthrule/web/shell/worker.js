// Answers one request at a time. An answer leaves here only once what it changed is stored.
import { FOLDER, start } from "./python.js";
import { Conflict, Folder } from "./storage.js";

const isSlow = self.name === "slow";
const charts = () => import("./charts.js");
const starting = start((share) => postMessage({ share })).then(async (python) => {
  if (isSlow) await charts().then(({ warm }) => warm());
  postMessage({ isReady: true });
  return [python, new Folder(python.FS, FOLDER, `hearthrule ${new URL("..", import.meta.url).pathname}`)];
});
starting.catch((error) => postMessage({ crash: String(error) }));

// Busy Python hears no message, and a plain host allows no shared memory. But it can see that a blob has been revoked.
function isRevoked(address) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

async function answer(request) {
  const [python, folder] = await starting;
  for (;;) {
    const unread = await folder.load(python.letGo).then(() => null, (error) => error?.name ?? "Error");
    const found = python.answer(request, isSlow ? () => isRevoked(request.leash) : undefined);
    if (found.needs) {
      try {
        await python.add(found.needs);
      } catch (error) {
        if (error.name === "PythonError") throw error;
        return { unfetched: true };
      }
      continue;
    }
    if (!found.status) return found;
    try {
      found.isStored = await folder.save();
    } catch (error) {
      if (error instanceof Conflict && !unread) continue;
      // A full store must not stop a download, which only notes that it was made.
      if (request.method !== "GET") return { unstored: error?.name ?? "Error" };
    }
    if (Object.keys(found.charts).length) found.body = await (await charts()).drawnInto(found);
    return { ...found, unread };
  }
}

onmessage = ({ data }) =>
  answer(data).then(
    (found) => postMessage({ found }),
    (error) => postMessage({ crash: String(error) }),
  );
