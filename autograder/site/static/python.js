// Sending requests to Python, which runs in a worker, and ending a worker that outlasts its limit.

import { settings, word } from "./page.js";
import * as snapshots from "./snapshots.js";
import * as store from "./store.js";

const BLOATED = 400 * 2 ** 20; // A worker never gives memory back, so a larger one is replaced.

/** @typedef {{onMessage?: (message: any) => void, seconds?: number}} Options */

/** Python was ended: by the clock, by the reader, or by the code that it ran. */
class Ended extends Error {
  /** @param {"timeout" | "stop" | "crash"} reason @param {string} message */
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

/** @type {Promise<Blob> | undefined} */
let bundle;

async function fetchBundle() {
  const response = await fetch(settings.python);
  if (!response.ok) throw new Error(response.statusText);
  const file = await response.blob();
  const isGzip = new Uint8Array(await file.slice(0, 1).arrayBuffer())[0] === 0x1f;
  if (!isGzip) return file; // With some servers, the bundle arrives unzipped.
  return new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** One worker, which answers one message at a time. */
class Interpreter {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  isEnded = false;
  /** Fails the message that the worker is answering.
   * @type {(error: Error) => void} */
  reject = () => {};
  ready = this.start();

  async start() {
    const failed = new Promise((_, reject) => this.worker.addEventListener("error", reject));
    try {
      bundle ??= fetchBundle();
      const [file, snapshot] = await Promise.all([bundle, snapshots.find()]);
      const started = await Promise.race([this.send({ bundle: file, snapshot }), failed]);
      if (!snapshot) snapshots.keep(started.snapshot);
    } catch (error) {
      if (error instanceof Ended && error.reason === "stop") throw error;
      console.error(error);
      bundle = undefined;
      if (error instanceof Ended) snapshots.forget(); // The snapshot may be the cause.
      this.end("crash");
      throw new Error(word("no_python"));
    }
  }

  /** The worker's reply. The worker may change its time limit as it goes: see jobs.py.
   * @param {object} message @param {Options} options @returns {Promise<any>} */
  send(message, { onMessage, seconds } = {}) {
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const limit = (/** @type {number | undefined} */ allowed) => {
      clearTimeout(timer);
      if (allowed) timer = setTimeout(() => this.end("timeout", allowed), 1000 * allowed);
    };
    return new Promise((resolve, reject) => {
      if (this.isEnded) return reject(new Ended("stop", word("stopped")));
      this.reject = reject;
      this.worker.onmessage = ({ data }) => {
        if (data.done) resolve(data.done);
        if (data.memory > BLOATED) this.end("stop");
        if (data.crash) {
          console.warn(data.crash);
          this.end("crash");
        }
        if ("limit" in data) limit(data.limit);
        onMessage?.(data);
      };
      this.worker.postMessage(message);
      limit(seconds);
    }).finally(() => limit(undefined));
  }

  /** @param {Ended["reason"]} reason @param {number} [seconds] */
  end(reason, seconds) {
    const key = { timeout: "too_long", stop: "stopped", crash: "crashed" }[reason];
    this.isEnded = true;
    this.worker.terminate();
    this.reject(new Ended(reason, word(key, { seconds })));
  }
}

/** A queue of requests. A worker that has ended is replaced for the next request. */
export class Python {
  /** @type {Interpreter | undefined} */
  #current;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** Start a Python, if there is none. */
  warm() {
    if (!this.#current || this.#current.isEnded) this.#current = new Interpreter();
    this.#current.ready.catch(() => {}); // The next request reports the failure.
    return this.#current;
  }

  stop() {
    this.#current?.end("stop");
  }

  /** Call a method of `PageSession` in requests.py, and store the workspace's changed files.
   * @param {string} action @param {object} details @param {Options} options */
  ask(action, details = {}, options = {}) {
    const reply = this.#queue.then(() => this.#ask(action, details, options));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** If a job ends Python, the request is repeated with that job marked as stopped: see jobs.py.
   * @param {string} action @param {object} details @param {Options} options
   * @returns {Promise<any>} */
  async #ask(action, details, { onMessage, seconds }) {
    /** @type {Record<string, [string[], string]>} */
    const stopped = {};
    for (;;) {
      const python = this.warm();
      await python.ready;
      let job = "";
      /** @type {string[]} */
      let written = [];
      const listen = (/** @type {any} */ message) => {
        if ("job" in message) [job, written] = [message.job, []];
        if ("wrote" in message) written.push(message.wrote);
        onMessage?.(message);
      };
      const request = { page: settings.data, action, details, stopped, files: store.all("file/") };
      try {
        const { error, reply, files } = await python.send(request, { onMessage: listen, seconds });
        if (error) throw new Error(error);
        for (const [name, text] of Object.entries(files)) store.set(`file/${name}`, text);
        return reply;
      } catch (error) {
        if (!(job && error instanceof Ended) || error.reason === "stop") throw error;
        stopped[job] = [written, error.reason];
      }
    }
  }
}

/** The Python that checks answers. */
export const checker = new Python();
