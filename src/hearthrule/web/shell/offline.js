// Has the service worker keep the whole site.
let keeping = null;

async function keep() {
  const registration = await navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" });
  const worker = registration.active ?? registration.installing ?? registration.waiting;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return Boolean(registration.active);
}

// This waits for the first page, so that the rest of the site holds nothing up. It reports in `status`, if there is one.
export async function keepOffline(status) {
  if (status) status.textContent = "Fetching the rest of Hearthrule, so that it works with no connection…";
  const isKept = await (keeping ??= keep().catch(() => false));
  if (status) {
    status.textContent = isKept
      ? "All of Hearthrule is on this device, so it works with no connection."
      : "Hearthrule could not be kept on this device, so it needs a connection to start. Reload to try again.";
  }
}
