// The front page: the exercises that have passed, and a link to the first unfinished lesson.

import { one, word } from "./page.js";
import { tickExercises } from "./progress.js";

tickExercises(() => {
  const lesson = document.querySelector("[data-page]:has([data-progress]:not(.done)) > a");
  if (!lesson || !document.querySelector(".done")) return;
  one("#go-on").textContent = word("go_on", { title: lesson.textContent });
  one("#go-on").setAttribute("href", lesson.getAttribute("href") ?? "");
});
