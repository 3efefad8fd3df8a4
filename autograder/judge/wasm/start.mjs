// What Deno runs. With the argument "snapshot" it starts Python afresh, and writes out its memory.
// Otherwise it starts from that memory, and runs each job on its input: see running/deno.py.

import { createRequire } from "node:module";
import { loadPyodide } from "./pyodide.mjs";
import createModule from "./pyodide.asm.mjs";
import { place, startPython } from "./python.mjs";
import { Watch } from "./reuse.mjs";

globalThis.require = createRequire(import.meta.url); // Or Pyodide asks npm for its web sockets.

/** Room for an ordinary job. One that makes the memory grow is the last in its process. */
const MEMORY = 64 * 2 ** 20;
const LOAD_WORKER = `
import gc, sys
sys.path.insert(0, "/worker.zip")
from autograder.judge.worker.main import main
sys.path.remove("/worker.zip")
gc.collect(), gc.freeze()
`;

function start(createModule, snapshot) {
  const names = Array.from(Deno.readDirSync("extensions"), (file) => `extensions/${file.name}`);
  const numpy = new Map(["numpy.zip", ...names].map((name) => [name, Deno.readFileSync(name)]));
  return startPython({ loadPyodide, createModule, indexURL: import.meta.dirname }, numpy, snapshot);
}

/** End the worker once its files pass the limits of a scratch folder on disk. */
function limitFiles(FS, { output, files }, watch) {
  const write = FS.write, written = new Set();
  FS.write = (stream, ...rest) => {
    const count = write(stream, ...rest);
    if (!watch.isOn || !FS.isFile(stream.node.mode)) return count;
    written.add(stream.node);
    let size = 0;
    for (const file of written) {
      if (file.parent.contents[file.name] === file) size += file.usedBytes;
      else written.delete(file);
    }
    if (size > output || written.size > files) Deno.exit(1);
    return count;
  };
}

function writeAll(stream, bytes) {
  for (let done = 0; done < bytes.length; ) done += stream.writeSync(bytes.subarray(done));
  return bytes.length;
}

function read(size) {
  const bytes = new Uint8Array(size);
  for (let done = 0; done < size; ) done += Deno.stdin.readSync(bytes.subarray(done)) ?? Deno.exit(0);
  return bytes;
}

/** Put the files of the judge's next message into Python's file system. Returns its limits. */
function receive(FS) {
  const text = (size) => new TextDecoder().decode(read(size));
  const { sizes, limits } = JSON.parse(text(Number(text(10))));
  for (const [path, size] of sizes) place(FS, path, read(size));
  return limits;
}

function tell(word) {
  writeAll(Deno.stdout, new TextEncoder().encode(`${word}\n`));
}

/** Leave Python one device that leads out of it, for its results. */
function makeDevices(FS) {
  for (const name of ["stdin", "stdout", "stderr", "tty", "tty1"]) FS.unlink(`/dev/${name}`);
  const write = (_stream, heap, at, size) =>
    writeAll(Deno.stderr, new Uint8Array(heap.buffer, heap.byteOffset + at, size));
  FS.registerDevice(FS.makedev(99, 0), { write, llseek: () => 0 });
  FS.mkdev("/dev/results", FS.makedev(99, 0));
}

function closeAll(FS) {
  for (const stream of FS.streams.filter(Boolean)) FS.close(stream);
  FS.chdir("/");
}

function empty(FS, folder) {
  for (const name of FS.readdir(folder).filter((name) => name !== "." && name !== "..")) {
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.stat(path).mode)) empty(FS, path), FS.rmdir(path);
    else FS.unlink(path);
  }
}

async function makeSnapshot() {
  const python = await start(new Watch().watching(createModule)); // So that its tables are alike.
  python.runPython(`exec(${JSON.stringify(Deno.readTextFileSync("warm_up.py"))}, {})`);
  writeAll(Deno.stdout, python.makeMemorySnapshot());
}

async function serve() {
  const watch = new Watch((cause) => tell(`spent by ${cause}`));
  const snapshot = Deno.readFileSync("snapshot");
  const python = await start(watch.watching(createModule), snapshot);
  snapshot.buffer.transfer(0); // Pyodide would hold on to it.
  const { FS, _module: module } = python;
  limitFiles(FS, receive(FS), watch);
  python.runPython(LOAD_WORKER);
  closeAll(FS);
  makeDevices(FS);
  FS.mkdir("/scratch");
  module.growMemory(MEMORY);
  const main = module.stringToNewUTF8("main()");
  watch.remember(module);
  for (;;) {
    receive(FS);
    FS.open("/job", "r"), FS.open("/dev/results", "a"), FS.open("/dev/results", "a");
    // Pyodide's own runPython keeps state in JavaScript, which would not be put back.
    if (!watch.runAndUndo(() => module._PyRun_SimpleString(main) === 0)) return;
    closeAll(FS);
    FS.unlink("/job");
    empty(FS, "/scratch");
    tell("clean");
  }
}

try {
  await (Deno.args[0] === "snapshot" ? makeSnapshot() : serve());
} catch (error) {
  console.error(String(error?.message).trim()); // The judge shows the last line.
  Deno.exit(1);
}
Deno.exit(0);
