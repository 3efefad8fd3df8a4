// A lesson's results: moving a slider, and computing a result again with the reader's functions.

import { elementsOf } from "./outputs.js";
import { all, make, one, settings, word } from "./page.js";
import { Python } from "./python.js";
import * as store from "./store.js";

const SECONDS = 120;
const MAX_NAMED = 4;
const python = new Python();

/** @param {HTMLElement} slider */
export function setUpSlider(slider) {
  /** @type {(import("./outputs.js").Output & {stop: string})[]} */
  const stops = JSON.parse(slider.dataset.stops ?? "");
  const handle = /** @type {HTMLInputElement} */ (one("input", slider));
  const show = () => {
    const { image, alt, width, height, stop } = stops[handle.valueAsNumber];
    Object.assign(one("img", slider), { src: image, alt, width, height });
    one("b", slider).textContent = stop;
    handle.setAttribute("aria-valuetext", stop);
  };
  const preload = () => stops.map(({ image }) => make("img", { src: image }));
  for (const event of ["focus", "pointerenter"])
    slider.addEventListener(event, preload, { once: true, capture: true });
  handle.oninput = show;
  show();
}

/** @param {string} name */
const ownSource = (name) => store.get(`file/my_cartlib/my_${name}.py`);

/** A figure whose code calls the functions of exercises. */
class Result {
  /** The source of the reader's functions that made the outputs now shown. */
  madeFrom = "";

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    this.steps = (figure.dataset.steps ?? "").split(" ").map(Number);
    this.uses = (figure.dataset.uses ?? "").split(" ");
    /** @type {import("./outputs.js").Output[]} */
    this.outputs = [];
  }

  get sources() {
    return this.uses.map(ownSource).join("");
  }

  /** Have the reader's functions changed, and is there a function for every exercise needed? */
  get isStale() {
    const canRun = this.uses.every((name) => ownSource(name) || !settings.withheld.includes(name));
    return canRun && this.sources !== this.madeFrom;
  }

  /** @param {"computing" | "live"} key */
  caption(key) {
    const own = this.uses.filter(ownSource).reverse();
    const [named, count] = [own.slice(0, MAX_NAMED).join(word("comma")), own.length - MAX_NAMED];
    const names = count > 0 ? word("more", { names: named, count }) : named;
    const rest = own.length < this.uses.length ? ` ${word("standing_in")}` : "";
    one("figcaption", this.figure).textContent = word(key, { names }) + rest;
    this.figure.dataset.state = key;
  }

  /** Take one step's outputs, and show them all after the result's last step.
   * @param {number} step @param {import("./outputs.js").Output[]} outputs */
  receive(step, outputs) {
    if (step === this.steps[0]) this.outputs = [];
    if (this.steps.includes(step) && !this.outputs.at(-1)?.error) this.outputs.push(...outputs);
    if (step !== this.steps.at(-1)) return;
    one(".outputs", this.figure).replaceChildren(...elementsOf(this.outputs));
    this.madeFrom = this.sources;
    this.caption("live");
  }
}

/** Keep every result in step with the reader's functions. Each round has a fresh Python. */
export function keepResultsLive() {
  const results = all("[data-steps]").map((figure) => new Result(figure));
  let round = Promise.resolve();
  let latest = 0;
  store.watch("file/my_cartlib/", () => {
    const mine = ++latest;
    python.stop();
    round = round.then(() =>
      mine === latest ? compute(results, () => mine === latest) : undefined,
    );
  });
}

/** @param {Result[]} results @param {() => boolean} isLatest */
async function compute(results, isLatest) {
  const stale = results.filter((result) => result.isStale);
  if (!stale.length) return;
  for (const result of stale) result.caption("computing");
  const onMessage = (/** @type {any} */ { step, outputs }) => {
    if (outputs) for (const result of stale) result.receive(step, outputs);
  };
  try {
    const targets = stale.flatMap((result) => result.steps);
    await python.ask("figures", { targets }, { onMessage, seconds: SECONDS });
  } catch (error) {
    const outputs = [{ error: /** @type {Error} */ (error).message }];
    for (const result of stale.filter((each) => isLatest() && each.isStale)) {
      for (const step of result.steps) result.receive(step, outputs);
    }
  }
  python.stop();
}
