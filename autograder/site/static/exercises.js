// The boxes for code: exercises, an instructor's questions and tests, and the reader's own lines.

import { editorIn } from "./editor.js";
import { elementsOf } from "./outputs.js";
import { all, make, one, showHtml, whileStoppable, word } from "./page.js";
import { checker, Python } from "./python.js";
import * as store from "./store.js";

const SECONDS = 20;
const OWN = `${store.WORK}own-`;
/** The Python for the reader's own lines. They may change anything, so each run gets a new one. */
const scratch = new Python();

/** @param {HTMLElement} box */
export function check(box) {
  return whileStoppable(box, checker, async () => {
    const work = store.work();
    const { status, html } = await checker.ask("check", { key: box.id, work });
    const checked = JSON.stringify({ text: work[box.id], status, html });
    store.set(store.CHECKED + box.id, checked);
    showHtml(one(":scope > .reply", box), html);
  });
}

/** @param {HTMLElement} box */
function setUpExercise(box) {
  const [key, checkedKey] = [store.WORK + box.id, store.CHECKED + box.id];
  const [reply, note] = [one(":scope > .reply", box), make("p", { className: "changed" })];
  editorIn(one(".editor", box), key, () => check(box));
  one("[data-action=check]", box).onclick = () => check(box);
  one("[data-action=reset]", box).onclick = () => {
    if (store.get(key)) store.set(OWN + box.id, withCodeAsComments(box));
    store.set(key, "");
  };
  reply.before(note);
  const sayIfChanged = () => {
    const checked = store.getJson(checkedKey);
    const isChanged = Boolean(checked) && (checked.text ?? "") !== (store.get(key) ?? "");
    note.textContent = isChanged ? word("changed") : "";
    box.dataset.status = isChanged ? "" : (checked?.status ?? "");
  };
  store.watch(key, sayIfChanged);
  store.watch(checkedKey, () => {
    if (!reply.dataset.busy) showHtml(reply, store.getJson(checkedKey)?.html ?? "");
    sayIfChanged();
  });
}

/** The reader's own lines, followed by the exercise's code as comments, so that no work is lost.
 * @param {HTMLElement} box */
function withCodeAsComments(box) {
  const [own, old] = [store.get(OWN + box.id), store.get(store.WORK + box.id)];
  return [own, old?.replace(/^/gm, "# ")].filter(Boolean).join("\n\n");
}

/** Run lines in a fresh Python, as if they stood below a slot, and show the outcome in a box.
 * @param {HTMLElement} box @param {string} key @param {string} source
 * @param {string} ifSilent The key of the words to show if the lines show nothing. */
function run(box, key, source, ifSilent) {
  return whileStoppable(box, scratch, async () => {
    try {
      const details = { key, source, work: store.work() };
      const shown = elementsOf(await scratch.ask("run", details, { seconds: SECONDS }));
      one(":scope > .reply", box).replaceChildren(...(shown.length ? shown : [word(ifSilent)]));
    } finally {
      scratch.stop();
      scratch.warm();
    }
  });
}

/** @param {HTMLElement} box */
function setUpOwnLines(box) {
  const [anchor, place] = [box.dataset.own ?? "", one(".editor", box)];
  const key = OWN + anchor;
  const runLines = () => run(box, anchor, store.get(key) || place.dataset.blank || "", "no_output");
  const open = () => place.firstChild ?? editorIn(place, key, runLines);
  one("[data-action=run]", box).onclick = runLines;
  box.addEventListener("toggle", open);
  place.addEventListener("focusin", () => scratch.warm());
  store.watch(key, () => store.get(key) && box.toggleAttribute("open", true));
}

/** Add a box for own lines that have none: they came in a notebook, or their cell has gone. */
function addBoxesForOwnLines() {
  for (const key of Object.keys(store.all(OWN))) {
    if (all("[data-own]").some((box) => box.dataset.own === key)) continue;
    const template = /** @type {HTMLTemplateElement} */ (one("#own"));
    const box = one("details", document.importNode(template.content, true));
    const home = document.getElementById(key) ?? one("#orphans");
    box.dataset.own = key;
    one("#orphans h2").textContent = word("orphans");
    home.hidden = false;
    home.append(box);
    enableButtons(box);
    setUpOwnLines(box);
  }
}

/** @param {ParentNode} within */
function enableButtons(within) {
  for (const button of all("button:disabled", within)) button.removeAttribute("disabled");
}

export function setUpCode() {
  enableButtons(document);
  all("[data-role=exercise]").forEach(setUpExercise);
  for (const box of all("[data-role=answer]"))
    editorIn(one(".editor", box), store.WORK + box.id, () => {});
  for (const box of all("[data-source]")) {
    const ifSilent = box.dataset.role === "test" ? "tests_passed" : "no_output";
    one("[data-action=run]", box).onclick = () =>
      run(box, box.id, box.dataset.source ?? "", ifSilent);
  }
  all("[data-own]").forEach(setUpOwnLines);
  store.watch(OWN, addBoxesForOwnLines);
}
