// Ticks for the exercises whose code has passed, and has not been changed since.

import { all, make, word } from "./page.js";
import * as store from "./store.js";

/** @param {string} page @param {string} key */
export function hasPassed(page, key) {
  const checked = store.getJson(`checked/${page}/${key}`);
  return checked?.status === "passed" && checked.text === store.get(`work/${page}/${key}`);
}

/** Tick each `data-progress` element whose exercise has passed, now and after every change.
 * @param {() => void} afterTicking */
export function tickExercises(afterTicking) {
  store.watch("", () => {
    for (const list of all("[data-page]")) {
      for (const item of all("[data-progress]", list)) {
        const isDone = hasPassed(list.dataset.page ?? "", item.dataset.progress ?? "");
        item.classList.toggle("done", isDone);
        item.querySelector(".for-screen-readers")?.remove();
        if (isDone) item.append(make("span", { className: "for-screen-readers" }, word("done")));
      }
    }
    afterTicking();
  });
}
