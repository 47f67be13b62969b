// Keeps a folder of Python's files in IndexedDB, in blocks, so that an action writes only those that it changed.
// The head lists them all. It changes in the same transaction as they do, and only if nobody else has changed it.
const BLOCK = 32768;
const EMPTY = { version: "", files: {} };

export class Conflict extends Error {}

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request[request instanceof IDBTransaction ? "onabort" : "onerror"] = () => reject(request.error);
  });

function isSame(a, b) {
  if (a?.length !== b.length) return false;
  // Four bytes at a time where that fits, since every action compares the whole campaign.
  if (b.length % 4 === 0) [a, b] = [a, b].map((bytes) => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
  for (let place = 0, end = b.length; place < end; place++) if (a[place] !== b[place]) return false;
  return true;
}

const idsIn = ({ files }) => Object.values(files).flatMap((file) => file.ids);

export class Folder {
  #database = null;
  #head = EMPTY;
  #blocks = new Map();
  #stamp = "";

  constructor(FS, path, name) {
    Object.assign(this, { FS, path, name });
    FS.mkdirTree(path);
  }

  // Makes the folder what is stored, which another tab may have changed. So it also takes back what was not stored.
  async load(beforeChange) {
    let isNew = false;
    try {
      const store = await this.#begin("readonly");
      const head = (await settled(store.get("head"))) ?? EMPTY;
      const read = async (id) => [id, this.#blocks.get(id) ?? (await settled(store.get(id)))];
      const blocks = new Map(await Promise.all(idsIn(head).map(read)));
      // Otherwise it would stay open while Python works, and hold up every writer.
      await settled(store.transaction);
      isNew = head.version !== this.#head.version;
      [this.#head, this.#blocks] = [head, blocks];
    } catch (error) {
      this.#database = null;
      throw error;
    } finally {
      if (isNew || this.#stamp !== this.#stampNow()) this.#lay(beforeChange);
    }
  }

  // Resolves once the browser says that the change is on the disk, and says whether there was one.
  async save() {
    if (this.#stamp === this.#stampNow()) return false;
    const head = { version: crypto.getRandomValues(new Uint32Array(3)).join("."), files: {} };
    const blocks = new Map();
    for (const name of this.#names()) {
      const data = this.FS.readFile(`${this.path}/${name}`);
      const ids = Array.from({ length: Math.ceil(data.length / BLOCK) }, (_, place) => {
        const block = data.subarray(place * BLOCK, (place + 1) * BLOCK);
        const old = this.#head.files[name]?.ids[place];
        const id = isSame(this.#blocks.get(old), block) ? old : `${head.version} ${name} ${place}`;
        blocks.set(id, this.#blocks.get(id) ?? block.slice());
        return id;
      });
      head.files[name] = { ids, time: Number(this.FS.stat(`${this.path}/${name}`).mtime) };
    }
    const store = await this.#begin("readwrite");
    if (((await settled(store.get("head"))) ?? EMPTY).version !== this.#head.version) throw new Conflict();
    try {
      for (const id of this.#blocks.keys()) if (!blocks.has(id)) store.delete(id);
      for (const [id, block] of blocks) if (!this.#blocks.has(id)) store.put(block, id);
      store.put(head, "head");
    } catch (error) {
      store.transaction.abort();
      throw error;
    }
    await settled(store.transaction);
    [this.#head, this.#blocks] = [head, blocks];
    this.#markClean();
    return true;
  }

  async #begin(mode) {
    if (!this.#database) {
      const request = indexedDB.open(this.name, 1);
      request.onupgradeneeded = () => request.result.createObjectStore("blocks");
      const database = (this.#database = await settled(request));
      database.onclose = database.onversionchange = () => {
        database.close();
        this.#database = null;
      };
    }
    return this.#database.transaction("blocks", mode, { durability: "strict" }).objectStore("blocks");
  }

  #lay(beforeChange) {
    beforeChange();
    for (const name of this.#names()) this.FS.unlink(`${this.path}/${name}`);
    for (const [name, { ids }] of Object.entries(this.#head.files)) {
      const blocks = ids.map((id) => this.#blocks.get(id));
      const data = new Uint8Array(blocks.reduce((size, block) => size + block.length, 0));
      blocks.forEach((block, place) => data.set(block, place * BLOCK));
      this.FS.writeFile(`${this.path}/${name}`, data, { canOwn: true });
    }
    this.#markClean();
  }

  // Each file is dated a little early, so that a write shows in its time even if the browser's clock is coarse.
  #markClean() {
    for (const [name, { time }] of Object.entries(this.#head.files)) {
      const early = Math.min(time, Date.now() - 2000);
      this.FS.utime(`${this.path}/${name}`, early, early);
    }
    this.#stamp = this.#stampNow();
  }

  #names() {
    return this.FS.readdir(this.path).filter((name) => !name.startsWith("."));
  }

  #stampNow() {
    const stats = this.#names().map((name) => [name, this.FS.stat(`${this.path}/${name}`)]);
    return stats.map(([name, { size, mtime }]) => `${name} ${size} ${Number(mtime)}`).join();
  }
}
