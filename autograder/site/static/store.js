// The reader's work, in localStorage. Each answer has a key of its own, so two tabs lose nothing.
//
// Format 1, under "cartlib/course/" or "cartlib/class/PATH/ASSIGNMENT/":
//   format              1
//   work/PAGE/KEY       the text that was typed: see browser/notebooks.py
//   checked/PAGE/KEY    JSON: the text that was last checked, its status, and the reply
//   practice/PAGE       JSON: the problem in hand, and the answers typed
//   undo/PAGE           JSON: the work that the last loaded notebook replaced
//   file/PATH           a file of the workspace: my_cartlib/, and the record of practice

import { settings, word } from "./page.js";

const FORMAT = 1;
const FOLDER = new URL(".", location.href).pathname;
const SCOPE = settings.assignment ? `class${FOLDER}${settings.assignment}` : "course";
const PREFIX = `cartlib/${SCOPE}/`;

/** The values that the browser would not store. They last until the page closes.
 * @type {Map<string, string>} */
const unsaved = new Map();
/** @type {((key: string) => void)[]} */
const watchers = [];

/** @param {string} key */
function stored(key) {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

function storedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

const isNewer = () => Number(stored("format")) > FORMAT;

/** Store a value, or else show a warning. Returns whether the value was stored.
 * @param {string} key @param {string} value */
function write(key, value) {
  try {
    if (isNewer()) throw new Error();
    localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    const warning = document.getElementById("warning");
    if (warning) warning.textContent = word(isNewer() ? "newer" : "not_stored");
    return false;
  }
}

/** @param {string} key */
export function get(key) {
  return unsaved.get(key) ?? (isNewer() ? undefined : stored(key));
}

/** @param {string} key @returns {any} */
export function getJson(key) {
  try {
    return JSON.parse(get(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function set(key, value) {
  if (write("format", String(FORMAT)) && write(key, value)) unsaved.delete(key);
  else unsaved.set(key, value);
  for (const watcher of watchers) watcher(key);
}

/** The values whose keys begin with `start`, by the rest of their keys.
 * @param {string} start @returns {Record<string, string>} */
export function all(start) {
  const keys = [...storedKeys(), ...unsaved.keys()].filter((key) => key.startsWith(start)).sort();
  const pairs = keys.map((key) => [key.slice(start.length), get(key)]);
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

/** Call `update` now, and whenever any tab changes a key that begins with `start`.
 * @param {string} start @param {() => void} update */
export function watch(start, update) {
  watchers.push((key) => key.startsWith(start) && update());
  update();
}

export const WORK = `work/${settings.page}/`;
export const CHECKED = `checked/${settings.page}/`;

/** All that the reader has typed on this page. */
export const work = () => all(WORK);

write("format", String(FORMAT));
addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) for (const watcher of watchers) watcher(key.slice(PREFIX.length));
});
addEventListener("pageshow", ({ persisted }) => {
  // A page that the Back button revives has missed the changes made meanwhile.
  if (persisted) for (const key of storedKeys()) for (const watcher of watchers) watcher(key);
});
addEventListener("beforeunload", (event) => {
  if ([...unsaved.keys()].some((key) => key.startsWith(WORK))) event.preventDefault();
});
