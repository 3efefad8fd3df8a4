"""The page's requests to Python. Each is a method of `PageSession`, and each reply is JSON data."""

import json
import os
import secrets
from base64 import b64decode
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from autograder import exercise_data, own_package
from autograder.errors import UserError
from autograder.judge.reading.cells import cells_of
from autograder.judge.reading.program import Program
from autograder.judge.report import Report
from autograder.judge.worker.values import decode
from autograder.learner import for_credit, notebook, practice_record
from autograder.learner.checking import check_exercise
from autograder.problems import display, marking
from autograder.problems.problem import Problem
from autograder.site.browser import adapting, kernel, notebooks
from autograder.site.browser.host import HOST, WORKSPACE, lay_out_workspace, workspace_changes
from autograder.site.browser.notebooks import Slot, Work
from autograder.site.browser.outputs import Output
from autograder.site.browser.shell import displayed_by
from autograder.site.browser.steps import PageStep
from cartlib.i18n import _

PACKAGE = WORKSPACE / own_package.NAME


@dataclass
class PageSession:
    slots: list[Slot]
    metadata: dict[str, Any]
    steps_file: str
    pools: dict[str, str]
    """By kind of problem, the file of its problems for practice."""

    def open(self) -> None:
        """Load now what the first check would otherwise wait for."""
        self.program({})
        for slot in self.slots:
            if slot.role == "exercise":
                exercise_data.bank(slot.name)

    def slot(self, key: str) -> Slot:
        return next(slot for slot in self.slots if slot.key == key)

    def notebook(self, work: Work) -> dict[str, Any]:
        return notebooks.filled_notebook(self.slots, self.metadata, work)

    def program(self, work: Work, package: dict[str, str] | None = None) -> Program:
        """The very cells that a downloaded notebook would have."""
        return Program(cells_of(self.notebook(work)), package)

    def check(self, key: str, work: Work) -> dict[str, Any]:
        name = self.slot(key).name
        if exercise_data.is_handout():  # With no my_cartlib to build on, a pass serves the figures.
            verdict = check_exercise(self.program(work), name, None)
            if verdict.status == "passed":
                own_package.save(PACKAGE, name, verdict.code.source)
        else:
            program = self.program(work, own_package.sources(PACKAGE))
            verdict = check_exercise(program, name, PACKAGE)
        advice = {
            "not_started": _("Write your code in the editor, and check again."),
            "passed": _("From here on, the lessons run on your `{name}`.").format(name=name),
        }
        is_advised = verdict.status == "not_started" or verdict.is_saved
        report = Report.of(verdict, advice[verdict.status] if is_advised else "")
        return {"status": verdict.status, "html": report._repr_html_()}

    def work_out(self, key: str, work: Work) -> dict[str, Any]:
        question = exercise_data.question(self.slot(key).name)
        assert question
        report = marking.reply(question, work.get(key, ""))
        if report.look == "not_started":
            report = replace(report, message=_("Work it out, and type your number or fraction."))
        return {"status": report.look, "html": report._repr_html_()}

    def problems(self, work: Work) -> dict[str, str]:
        """By a slot's key, the HTML that `my_id`, `my_problem` or `my_answers` shows there."""
        shown = self.shown_for_credit(work).items()
        return {
            key: "".join(each["data"]["text/html"] for each in outputs) for key, outputs in shown
        }

    def shown_for_credit(self, work: Work) -> dict[str, list[dict[str, Any]]]:
        """The same, as a notebook's outputs. As in grading, a cell's text is read and never run."""
        for_credit.SESSION, found = for_credit.Session(), {}
        for slot in self.slots:
            notebook.CELLS[:] = [source := slot.source(work)]
            if slot.role == "id" and source != slot.blank:
                found[slot.key] = displayed_by(for_credit.my_id)
            elif slot.role == "problem" and for_credit.SESSION.id:
                found[slot.key] = displayed_by(for_credit.my_problem, slot.name)
            elif slot.role == "answers" and for_credit.SESSION.id and source != slot.blank:
                found[slot.key] = displayed_by(for_credit.my_answers, slot.name)
        return found

    def download(self, work: Work) -> str:
        """A problem's output is kept, because its stamp tells grading which numbers were shown."""
        whole, shown = self.notebook(work), self.shown_for_credit(work)
        outputs = {slot.cell["id"]: shown[slot.key] for slot in self.slots if slot.key in shown}
        for cell in whole["cells"]:
            if cell["id"] in outputs:
                cell["outputs"] = outputs[cell["id"]]
        return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"

    def load(self, file: str) -> Work:
        try:
            return notebooks.work_in(b64decode(file), self.slots, self.metadata)
        except UserError as error:
            raise UserError(_("Nothing was loaded. {cause}").format(cause=error)) from None

    def levels(self) -> dict[str, str]:
        mastery = practice_record.mastery_in(WORKSPACE)
        return {kind: mastery.level(kind).name.lower() for kind in self.pools}

    def new_problem(self, kind: str, after: list[Any] | None) -> list[Any]:
        """A kind, by default the kind that most needs practice, and a place in the kind's pool.

        Unseen problems come first. `after` is the kind and the place of the problem in hand.
        """
        mastery = practice_record.mastery_in(WORKSPACE)
        kind = kind or mastery.neediest(self.pools)
        places = [k for k in range(len(read_once(self.pools[kind]))) if [kind, k] != after]
        fresh = [k for k in places if mastery.first_try(self.problem(kind, k)) is None]
        return [kind, secrets.choice(fresh or places)]

    def problem(self, kind: str, place: int) -> Problem:
        pool = read_once(self.pools[kind])
        return decode(pool[place % len(pool)])

    def show_problem(self, kind: str, place: int) -> dict[str, Any]:
        statement = self.problem(kind, place).statement
        return {"setting": display.setting(statement), "prompts": display.prompts(statement)}

    def mark_problem(self, kind: str, place: int, answers: list[str]) -> list[str]:
        """A reply to each answer and, if all are right, a closing reply."""
        problem = self.problem(kind, place)
        replies, closing = practice_record.check_answers(problem, answers, WORKSPACE)
        return [report._repr_html_() for report in (*replies, closing) if report]

    def working(self, kind: str, place: int) -> str:
        practice_record.record_try(self.problem(kind, place), WORKSPACE, is_right=False)
        return "".join(display.working(self.problem(kind, place)))

    def steps(self) -> list[PageStep]:
        return [PageStep(**step) for step in read_once(self.steps_file)]

    def figures(self, targets: list[int]) -> None:
        """Send the page each target step's outputs, as soon as they are made."""
        for k, outputs in kernel.outputs_of(self.steps(), targets):
            HOST.tell(step=k, outputs=outputs)

    def run(self, key: str, source: str, work: Work) -> list[Output]:
        """Run lines as if they stood below a slot, with the slot's exercise as typed now."""
        place = next((k for k, slot in enumerate(self.slots) if slot.key == key), len(self.slots))
        typed = {
            k: slot.source(work)
            for k, slot in enumerate(self.slots)
            if slot.role == "answer" or (slot.role == "exercise" and k == place)
        }
        steps = [step for step in self.steps() if step.cell <= place]
        return kernel.run_lines(steps, typed, source)


@cache
def read_once(path: str) -> Any:
    return HOST.read(path)


@cache
def session_of(path: str) -> PageSession:
    stored = HOST.read(path)
    return PageSession(**stored | {"slots": [Slot(**slot) for slot in stored["slots"]]})


def handle_request(message: str, send: Any, download: Any) -> str:
    """Answer a request from `static/worker.js`."""
    request = json.loads(message)
    HOST.send, HOST.download, HOST.stopped = send, download, request["stopped"]
    lay_out_workspace(request["files"])
    os.chdir(adapting.BESIDE)
    try:
        reply = getattr(session_of(request["page"]), request["action"])(**request["details"])
    except UserError as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"reply": reply, "files": workspace_changes(request["files"])})
