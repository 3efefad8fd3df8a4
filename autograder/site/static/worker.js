// The worker that runs Python. Its first message has the bundle and perhaps a snapshot.
// Every later message is a request: see browser/requests.py.

import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { place, startPython } from "../../judge/wasm/python.mjs";
import { loadCourse, unpack } from "./bundle.js";

const MAX_MEMORY = 2 ** 30;
const ROOT = new URL("../../", import.meta.url);

// Past the limit, Python gets a MemoryError. With no limit, a phone would end the whole page.
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  if (this.buffer.byteLength + pages * 2 ** 16 > MAX_MEMORY) throw new RangeError("out of memory");
  return grow.call(this, pages);
};

/** @type {any} */
let python;

/** @param {Blob} bundle @param {Blob} [snapshot] */
async function start(bundle, snapshot) {
  const files = unpack(new Uint8Array(await bundle.arrayBuffer()));
  // Pyodide asks for its parts by name. They come from the bundle, whatever the server's MIME types.
  globalThis.fetch = async (address) => {
    const body = /** @type {BodyInit} */ (files.get(String(address).split("/").at(-1) ?? ""));
    return new Response(body, { headers: { "Content-Type": "application/wasm" } });
  };
  const memory = snapshot && new Uint8Array(await snapshot.arrayBuffer());
  python = await startPython({ loadPyodide, createModule, indexURL: ROOT.href }, files, memory);
  loadCourse(python, files, place, !snapshot);
  return snapshot ?? new Blob([python.makeMemorySnapshot()]);
}

/** A site's file, fetched synchronously, because Python cannot wait for a promise.
 * @param {string} path */
function download(path) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(path, ROOT), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @param {string} message */
function tell(message) {
  postMessage(JSON.parse(message));
}

self.onmessage = async ({ data }) => {
  try {
    if (data.bundle)
      return postMessage({ done: { snapshot: await start(data.bundle, data.snapshot) } });
    const handleRequest = python.globals.get("handle_request");
    const done = JSON.parse(handleRequest(JSON.stringify(data), tell, download));
    postMessage({ done, memory: python._module.HEAPU8.length });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
