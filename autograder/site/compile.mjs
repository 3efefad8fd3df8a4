// Deno runs this script when a site is built. It starts Python from a bundle, as a page does,
// and prints the bytecode of every module that was loaded: see bundle.py.

import { createRequire } from "node:module";
import { loadCourse, unpack } from "./bundle.js";
import createModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";
import { place, startPython } from "./python.mjs";

globalThis.require = createRequire(import.meta.url); // Or Pyodide asks npm for its web sockets.

const BYTECODE = `
import base64, importlib.util, json, marshal, sys
UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
found = {}
for module in list(sys.modules.values()):
    spec = getattr(module, "__spec__", None)
    if str(getattr(spec, "origin", "")).endswith(".py"):
        code = marshal.dumps(spec.loader.get_code(spec.name))
        found[spec.origin] = base64.b64encode(UNCHECKED + code).decode()
json.dumps({"tag": sys.implementation.cache_tag, "modules": found})
`;

const files = unpack(Deno.readFileSync("bundle"));
const pyodide = { loadPyodide, createModule, indexURL: import.meta.dirname };
const python = await startPython(pyodide, files);
try {
  loadCourse(python, files, place, true);
  console.log(python.runPython(BYTECODE));
} catch (error) {
  console.error(String(error).trim()); // The build shows the last lines.
  Deno.exit(1);
}
Deno.exit(0);
