// A snapshot is Python's memory after all imports. Python starts from one several times as fast.
// The browser's cache keeps it for later visits. Failures are ignored, since only speed is lost.

import { settings } from "./page.js";

const FOLDER = new URL("../../", import.meta.url).href;
const KEY = new URL(`${settings.python}?${import.meta.url}${navigator.userAgent}`, FOLDER).href;
const STORE = `cartlib ${FOLDER}`;

/** @type {Blob | undefined} */
let kept;

export async function find() {
  try {
    kept ??= await (await (await caches.open(STORE)).match(KEY))?.blob();
  } catch {}
  return kept;
}

/** @param {Blob} snapshot */
export async function keep(snapshot) {
  await forget();
  kept = snapshot;
  try {
    await (await caches.open(STORE)).put(KEY, new Response(snapshot));
  } catch {}
}

export async function forget() {
  kept = undefined;
  try {
    await caches.delete(STORE);
  } catch {}
}
