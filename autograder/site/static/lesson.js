// A lesson's page. Its text can be read before any script has run.

import { keepResultsLive, setUpSlider } from "./figures.js";
import { setUpFiles } from "./files.js";
import { all, one, settings, word } from "./page.js";
import { setUpPractice } from "./practice.js";
import { hasPassed, tickExercises } from "./progress.js";
import { checker } from "./python.js";
import { setUpQuestions } from "./questions.js";
import * as store from "./store.js";

function setUpContents() {
  const [menu, links] = [one("#menu"), all("#panel nav a")];
  const fold = () => menu.setAttribute("aria-expanded", "false");
  menu.onclick = () => menu.setAttribute("aria-expanded", String(menu.ariaExpanded !== "true"));
  one("#panel nav").onclick = fold;
  one(".side").onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    fold();
    menu.focus();
  };
  const markPlace = () => {
    const top = (/** @type {HTMLElement} */ link) =>
      one(link.getAttribute("href") ?? "").getBoundingClientRect().top;
    const current = links.findLast((link) => top(link) < innerHeight / 3);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  addEventListener("scroll", markPlace, { passive: true });
  tickExercises(() => {
    const [bar, done] = [document.querySelector("progress"), all("#panel .done").length];
    if (!bar) return;
    bar.value = done;
    one("#count").textContent = `${done} / ${bar.max}`;
  });
}

async function startPython() {
  const status = one("#python");
  try {
    await checker.ask("open");
    status.textContent = word("ready");
    document.body.dataset.python = "ready";
  } catch (error) {
    status.textContent = /** @type {Error} */ (error).message;
  }
}

async function checkUnpassedAnswers() {
  const { check } = await import("./exercises.js");
  for (const box of all("[data-role=exercise]")) {
    if (store.work()[box.id] && !hasPassed(settings.page, box.id)) await check(box);
  }
}

one("#python").textContent = word("loading");
setUpContents();
all(".slider").forEach(setUpSlider);
setUpQuestions();
setUpFiles(checkUnpassedAnswers);
await document.fonts.ready; // The editors and Python are large, so the text comes first.
const started = startPython();
all("#practice").forEach(setUpPractice);
(await import("./exercises.js")).setUpCode();
await started;
keepResultsLive();
