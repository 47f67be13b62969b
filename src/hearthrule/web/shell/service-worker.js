// Keeps one whole version of the site. The build puts VERSION, POLICY and FILES, with each file's hash, above this.
// A new version waits until every tab of the old one has closed, so it never arrives in the middle of an action.
const PREFIX = `hearthrule ${registration.scope} `;
const keyOf = (hash) => `${registration.scope}?${encodeURIComponent(hash)}`;

// Files are kept by their hashes. So an update fetches only what changed, and fails if the host has only part of it.
async function install() {
  const cache = await caches.open(PREFIX + VERSION);
  for (const [name, integrity] of Object.entries(FILES)) {
    const response = (await caches.match(keyOf(integrity))) ?? (await fetch(name, { integrity, cache: "no-cache" }));
    if (!response.ok) throw new Error(`${name} is missing.`);
    await cache.put(keyOf(integrity), response);
  }
}

// Caches are listed oldest first, and a later one may be of a version that is still arriving.
async function activate() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, names.indexOf(PREFIX + VERSION)).map((name) => caches.delete(name)));
  await clients.claim();
}

// A worker takes its policy from a header, which a plain host does not send.
async function kept(name, request) {
  const response = await caches.match(keyOf(FILES[name]));
  if (!response) return fetch(request);
  const headers = { "Content-Type": response.headers.get("Content-Type"), "Content-Security-Policy": POLICY };
  // What is in a version's folder never changes, so each new frame can have it from memory.
  if (name.includes("/")) headers["Cache-Control"] = "max-age=31536000, immutable";
  return new Response(response.body, { headers });
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  const name = address.startsWith(registration.scope) && (address.slice(registration.scope.length) || "index.html");
  if (Object.hasOwn(FILES, name)) event.respondWith(kept(name, event.request));
});
