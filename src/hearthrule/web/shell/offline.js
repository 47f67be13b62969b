// Has the service worker keep the whole site, and takes an update only before anything has been shown.
const workers = navigator.serviceWorker;
let keeping = null;

// The new version agrees only if no other tab is open, since that tab would lose its files.
export async function takeUpdate() {
  const { waiting } = (await workers?.getRegistration().catch(() => null)) ?? {};
  if (!waiting || !workers.controller) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((goOn) => {
    const timer = setTimeout(goOn, 2000);
    port1.onmessage = ({ data: isTaken }) => (isTaken ? clearTimeout(timer) : goOn());
    workers.oncontrollerchange = () => location.reload();
    waiting.postMessage("update", [port2]);
  });
}

async function keep() {
  const registration = await workers.register("service-worker.js", { updateViaCache: "none" });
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
