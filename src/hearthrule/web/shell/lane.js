// A worker that runs Python, and the requests that wait for it.
const GRACE = 3000; // Milliseconds that a worker has to stop, before it is ended and another is started.

export class Lane {
  #worker = null;
  #isReady = false;
  #waiting = [];
  #running = null;

  constructor(name, onProgress = () => {}) {
    Object.assign(this, { name, onProgress });
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: this.name });
    this.#worker.onerror = ({ message }) => this.#crash(message ?? "A script could not be fetched.");
    this.#worker.onmessage = ({ data }) => {
      if ("share" in data) this.onProgress(data.share);
      else if ("crash" in data) this.#crash(data.crash);
      else if (data.found) this.#finish(data.found);
      else {
        this.#isReady = true;
        this.#next();
      }
    };
  }

  // The signal, or the end of `seconds`, stops it. One that is urgent goes first, and what it interrupts starts again.
  run(request, { signal, seconds, isUrgent } = {}) {
    return new Promise((resolve) => {
      const job = { request, resolve, seconds, isUrgent, timers: [] };
      if (signal?.aborted) return resolve({ stopped: true });
      signal?.addEventListener("abort", () => this.#drop(job, { stopped: true }));
      this.#waiting[isUrgent ? "unshift" : "push"](job);
      if (isUrgent && this.#running && !this.#running.isUrgent) this.#interrupt(this.#running);
      this.start();
      this.#next();
    });
  }

  #next() {
    if (this.#running || !this.#isReady || !this.#waiting.length) return;
    const job = (this.#running = this.#waiting.shift());
    job.leash = URL.createObjectURL(new Blob());
    if (job.seconds) job.timers.push(setTimeout(() => this.#drop(job, { late: true }), job.seconds * 1000));
    this.#worker.postMessage({ ...job.request, leash: job.leash });
  }

  #drop(job, why) {
    job.isDropped = true;
    job.resolve(why);
    this.#waiting = this.#waiting.filter((one) => one !== job);
    if (job === this.#running) this.#interrupt(job);
  }

  #interrupt(job) {
    URL.revokeObjectURL(job.leash);
    job.timers.push(setTimeout(() => this.#end({ stopped: true }), GRACE));
  }

  #finish(found) {
    const job = this.#running;
    this.#running = null;
    job.timers.splice(0).forEach(clearTimeout);
    URL.revokeObjectURL(job.leash);
    if (found.stopped && !job.isDropped) this.#waiting.push(job);
    else job.resolve(found);
    this.#next();
  }

  #end(found) {
    this.#worker.terminate();
    [this.#worker, this.#isReady] = [null, false];
    if (this.#running) this.#finish(found);
    else for (const job of this.#waiting.splice(0)) job.resolve(found);
    if (this.#waiting.length || found.stopped) this.start();
  }

  #crash(crash) {
    console.error(crash);
    this.#end({ crash });
  }
}
