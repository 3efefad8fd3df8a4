// Problems for practice, and how well each kind is mastered.

import { all, make, one, settings, showHtml, whileBusy, word } from "./page.js";
import { checker } from "./python.js";
import { onSubmit } from "./questions.js";
import * as store from "./store.js";

const KEY = `practice/${settings.page}`;

/** @param {HTMLElement} section */
export function setUpPractice(section) {
  const [form, verdict, working] = ["form", ".verdict", ".working"].map((s) => one(s, section));
  const boxes = () => all("input", form).map((box) => /** @type {HTMLInputElement} */ (box));
  const answers = () => boxes().map((box) => box.value);
  /** @type {{kind: string, place: number} | undefined} */
  let problem;
  const storeProblem = () => store.set(KEY, JSON.stringify({ problem, answers: answers() }));

  /** @param {string} prompt @param {number} k @param {string} value */
  function part(prompt, k, value) {
    const label = word("answer_to", { letter: String.fromCharCode(97 + k) });
    const box = make("input", {
      type: "text",
      value,
      placeholder: word("example"),
      maxLength: 100,
    });
    const [question, reply] = [make("div"), make("div", { className: "reply", role: "status" })];
    box.ariaLabel = label;
    box.oninput = () => {
      for (const stale of [reply, verdict]) stale.replaceChildren();
      storeProblem();
    };
    showHtml(question, prompt);
    return make("div", {}, question, box, reply);
  }

  /** @param {{kind: string, place: number}} chosen @param {string[]} typed */
  async function show(chosen, typed = []) {
    /** @type {{setting: string, prompts: string[]}} */
    const { setting, prompts } = await checker.ask("show_problem", chosen);
    problem = chosen;
    showHtml(one(".setting", form), setting);
    one(".parts", form).replaceChildren(...prompts.map((text, k) => part(text, k, typed[k] ?? "")));
    working.replaceChildren();
    form.hidden = false;
  }

  one("[data-action=new]", section).onclick = () =>
    whileBusy(verdict, async () => {
      const wanted = /** @type {HTMLInputElement} */ (one("[name=kind]:checked", section)).value;
      const after = problem ? [problem.kind, problem.place] : null;
      const [kind, place] = await checker.ask("new_problem", { kind: wanted, after });
      await show({ kind, place });
      storeProblem();
      one(".setting", form).focus();
    });
  one("[data-action=working]", form).onclick = () =>
    whileBusy(working, async () => showHtml(working, await checker.ask("working", problem)));
  const mark = async () => {
    const replies = await checker.ask("mark_problem", { ...problem, answers: answers() });
    [...all(".reply", form), verdict].forEach((place, k) => {
      showHtml(place, replies[k] ?? "");
    });
  };
  onSubmit(form, mark, verdict);

  const unfinished = store.getJson(KEY);
  if (all("[data-kind]").some((level) => level.dataset.kind === unfinished?.problem?.kind)) {
    whileBusy(verdict, () => show(unfinished.problem, unfinished.answers));
  }
  store.watch("file/.cartlib-practice", () => showLevels().catch(console.warn));
}

async function showLevels() {
  const levels = await checker.ask("levels");
  for (const label of all("[data-kind]")) {
    label.dataset.level = levels[label.dataset.kind ?? ""];
    label.textContent = word(label.dataset.level ?? "");
  }
}
