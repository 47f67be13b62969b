// Starts Python, and fetches each larger library when it is first wanted.
import { loadPyodide } from "./pyodide/pyodide.mjs";
import { FIRST_BYTES, PACKS } from "./packs.js";

export const FOLDER = "/campaign";

const at = (name) => new URL(name, import.meta.url).href;

async function bytesOf(name) {
  const response = await fetch(at(name));
  if (!response.ok) throw new Error(`${name} is missing (${response.status}).`);
  return new Uint8Array(await response.arrayBuffer());
}

// Pyodide fetches its own files and tells nothing of its progress, so the bytes are counted as they pass.
function countFetches(tell) {
  const plain = fetch;
  let count = 0;
  globalThis.fetch = async (...asked) => {
    const response = await plain(...asked);
    const counter = new WritableStream({ write: (piece) => tell((count += piece.length) / FIRST_BYTES) });
    response.clone().body.pipeTo(counter).catch(() => {});
    return response;
  };
  return () => (globalThis.fetch = plain);
}

// Python's zone is a fixed distance from UTC, which it counts westward.
function zone() {
  const west = new Date().getTimezoneOffset();
  return `LOCAL${west < 0 ? "-" : "+"}${Math.floor(Math.abs(west) / 60)}:${Math.abs(west) % 60}`;
}

export async function start(tell) {
  const stopCounting = countFetches(tell);
  const [python, unpacker, first] = await Promise.all([
    loadPyodide({ indexURL: at("pyodide/"), env: { TZ: zone() } }),
    bytesOf("unpack.py"),
    bytesOf("packs/first.zst"),
  ]);
  stopCounting();
  // Calls Python with plain values, and gives one back.
  const call = (callable, ...values) => {
    const given = values.map((value) => python.toPy(value));
    const found = callable(...given);
    const plain = found?.toJs({ dict_converter: Object.fromEntries });
    for (const proxy of [...given, found]) proxy?.destroy?.();
    return plain;
  };
  const unpack = python.runPython(`${new TextDecoder().decode(unpacker)}\nunpack`);
  call(unpack, first);
  const { Home } = python.pyimport("hearthrule.web.in_browser");
  const home = Home(`${FOLDER}/campaign.hearthrule`, python.toPy(Object.keys(PACKS)));
  return {
    FS: python.FS,
    letGo: () => home.let_go(),
    async add(name) {
      call(unpack, await bytesOf(`packs/${PACKS[name]}.zst`));
      home.take_in(name);
    },
    answer: ({ method, address, headers, body, isLasting, refusal = "" }, isStopped) =>
      call(home.answer, method, address, headers, body, isLasting, isStopped, refusal),
  };
}
