// node pack.mjs STAGE OUT: runs packing.py under the Python that the site will use, since bytecode suits only its own.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.mountNodeFS("/stage", process.argv[2]);
python.mountNodeFS("/out", process.argv[3]);
python.runPython(readFileSync(new URL("packing.py", import.meta.url), "utf8"));
