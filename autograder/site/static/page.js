// The page's settings, which base.html holds, and helpers for the page's elements.

/** @type {{assignment: string, page: string, data: string, python: string, withheld: string[],
 *   words: Record<string, string>}} */
export const settings = JSON.parse(one("#settings").textContent ?? "");

/** A text of words.py, with its {blanks} filled in.
 * @param {string} key @param {Record<string, unknown>} values */
export function word(key, values = {}) {
  return settings.words[key].replace(/{(\w+)}/g, (_, name) => String(values[name]));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement} */
export function one(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].map((found) => /** @type {HTMLElement} */ (found));
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children A string is never read as HTML. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** Show HTML that our Python wrote, in which all of the reader's text is escaped.
 * @param {HTMLElement} place @param {string} html */
export function showHtml(place, html) {
  place.innerHTML = html;
  for (const block of all("pre", place)) block.tabIndex = 0; // The keyboard can then scroll.
}

/** Run a task. Meanwhile `reply` says that Python is busy, and afterwards it shows any error.
 * @param {HTMLElement} reply @param {() => Promise<unknown>} task */
export async function whileBusy(reply, task) {
  if (reply.dataset.busy) return;
  reply.dataset.busy = "true";
  const text = word(document.body.dataset.python ? "busy" : "loading");
  const note = make("p", { className: "busy" }, text);
  reply.replaceChildren(note);
  try {
    await task();
  } catch (error) {
    reply.replaceChildren(make("p", { className: "error" }, /** @type {Error} */ (error).message));
  }
  note.remove();
  delete reply.dataset.busy;
}

/** Like `whileBusy`, with the box's Stop button shown after a second.
 * @param {HTMLElement} box @param {{stop(): void}} python @param {() => Promise<unknown>} task */
export async function whileStoppable(box, python, task) {
  const [reply, stop] = [one(":scope > .reply", box), one("[data-action=stop]", box)];
  if (reply.dataset.busy) return;
  const timer = setTimeout(() => stop.toggleAttribute("hidden", false), 1000);
  stop.onclick = () => python.stop();
  await whileBusy(reply, task);
  clearTimeout(timer);
  if (document.activeElement === stop) one("button", box).focus();
  stop.hidden = true;
}
