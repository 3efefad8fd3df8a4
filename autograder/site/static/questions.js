// The boxes for numbers and words: work-it-outs, written answers, and problems for credit.

import { all, one, showHtml, whileBusy } from "./page.js";
import { checker } from "./python.js";
import * as store from "./store.js";

/** @param {HTMLElement} element */
function storeAsTyped(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const key = store.WORK + element.dataset.work;
  // The reader may have typed before this script loaded.
  if (field.value && !store.get(key)) store.set(key, field.value);
  field.oninput = () => store.set(key, field.value);
  store.watch(key, () => {
    if (field.value !== (store.get(key) ?? "")) field.value = store.get(key) ?? "";
  });
}

/** @param {HTMLElement} form @param {() => Promise<unknown>} task */
export function onSubmit(form, task, reply = one(".reply", form)) {
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(reply, task);
  };
}

/** @param {HTMLElement} form */
function setUpWorkOut(form) {
  const [key, checkedKey] = [store.WORK + form.id, store.CHECKED + form.id];
  const show = () => {
    const checked = store.getJson(checkedKey);
    const isCurrent = checked && checked.text === (store.get(key) ?? "");
    showHtml(one(".reply", form), isCurrent ? checked.html : "");
  };
  onSubmit(form, async () => {
    const work = store.work();
    const reply = await checker.ask("work_out", { key: form.id, work });
    store.set(checkedKey, JSON.stringify({ text: work[form.id] ?? "", ...reply }));
  });
  store.watch(key, show);
  store.watch(checkedKey, show);
}

/** Show the student's numbers, and how their answers are read. */
async function showProblems() {
  const work = store.work();
  const shown = await checker.ask("problems", { work });
  if (work["student-id"] !== store.work()["student-id"]) return;
  for (const box of all("[data-role=credit], .problem[id]")) {
    showHtml(one(".reply", box), shown[box.id] ?? "");
  }
}

function setUpProblems() {
  for (const form of all("[data-role=credit]")) {
    onSubmit(form, showProblems);
    form.addEventListener("input", () => one(".reply", form).replaceChildren());
  }
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  store.watch(`${store.WORK}student-id`, () => {
    // Another id has other numbers, so the old numbers go at once.
    for (const reply of all(".problem[id] .reply")) reply.replaceChildren();
    clearTimeout(timer);
    if (!store.work()["student-id"]) return;
    timer = setTimeout(() => whileBusy(one("#student-id .reply"), showProblems), 700);
  });
}

export function setUpQuestions() {
  all("[data-work]").forEach(storeAsTyped);
  all("[data-role=work_out]").forEach(setUpWorkOut);
  setUpProblems();
}
