// Downloading the page as a notebook, and loading one back.

import { all, make, one, settings, whileBusy, word } from "./page.js";
import { checker } from "./python.js";
import * as store from "./store.js";

const MAX_MEGABYTES = 50;
const UNDO = `undo/${settings.page}`;

/** @param {HTMLElement} note */
async function download(note) {
  const work = store.work();
  const file = new Blob([await checker.ask("download", { work })], {
    type: "application/x-ipynb+json",
  });
  make("a", { href: URL.createObjectURL(file), download: `${settings.page}.ipynb` }).click();
  if (document.getElementById("student-id") && !work["student-id"]?.trim()) {
    throw new Error(word("no_id"));
  }
  note.replaceChildren();
}

/** @param {File} file @returns {Promise<string>} */
function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Put texts in place of the work, and keep the replaced texts for Undo.
 * @param {Record<string, string>} texts */
function replaceWork(texts) {
  const work = store.work();
  const changed = Object.keys(texts).filter((key) => texts[key] !== (work[key] ?? ""));
  const replaced = Object.fromEntries(changed.map((key) => [key, work[key] ?? ""]));
  if (changed.length) store.set(UNDO, JSON.stringify(replaced));
  for (const key of changed) store.set(store.WORK + key, texts[key]);
}

/** @param {() => void} afterLoading */
export function setUpFiles(afterLoading) {
  const [note, undo] = [one("#file-note"), one("[data-action=undo]")];
  const picker = /** @type {HTMLInputElement} */ (one("#file"));
  for (const button of all("[data-action=download]")) {
    const place = button.closest(".tools") ? note : make("p", { role: "status" });
    if (place !== note) button.parentElement?.after(place);
    button.onclick = () => whileBusy(place, () => download(place));
  }
  one("[data-action=load]").onclick = () => picker.click();
  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.value = "";
    if (!file) return;
    whileBusy(note, async () => {
      if (file.size > MAX_MEGABYTES * 2 ** 20)
        throw new Error(word("too_large", { size: MAX_MEGABYTES }));
      const texts = await checker.ask("load", { file: await inBase64(file) });
      replaceWork(texts);
      note.textContent = word("loaded", { count: Object.keys(texts).length });
      afterLoading();
    });
  };
  undo.onclick = () => {
    // The two versions swap, so that the work typed since the load is kept too.
    replaceWork(store.getJson(UNDO) ?? {});
    note.textContent = word("undone");
  };
  store.watch(UNDO, () => undo.toggleAttribute("hidden", !store.getJson(UNDO)));
}
