// The outputs of code, as elements: see browser/outputs.py.

import { make } from "./page.js";

/** @typedef {{text?: string, error?: string, image?: string, alt?: string, width?: number,
 *   height?: number}} Output */

/** @param {Output[]} outputs */
export function elementsOf(outputs) {
  /** @type {HTMLElement[]} */
  const elements = [];
  outputs.forEach(({ text, error, image, alt, width, height }, k) => {
    if (image) {
      const picture = make("img", { src: image, alt, width, height });
      picture.style.setProperty("--width", `${width}px`);
      elements.push(make("div", { className: "picture", tabIndex: 0 }, picture));
    } else if (text && outputs[k - 1]?.text) {
      elements.at(-1)?.append(text);
    } else {
      elements.push(
        make("pre", { className: error ? "error" : "", tabIndex: 0 }, error ?? text ?? ""),
      );
    }
  });
  return elements;
}
