"""Running a script, and scoring the run by nbgrader's rules."""

from collections.abc import Sequence

from autograder.classroom.marking.own_tests.slots import names_behind, names_read
from autograder.judge.explaining.formatting import block
from autograder.judge.reading.statements import ANY
from autograder.judge.running.jobs import Job, Step
from autograder.judge.running.runner import run_steps
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.running.shortfalls import lack_behind
from autograder.judge.worker.values import CRASH, STDERR, TIMEOUT, WITHHELD, Raised
from cartlib.i18n import _


class ScriptRun:
    def __init__(self, job: Job, steps: Sequence[Step]) -> None:
        self.job, self.steps = job, steps
        self.outcomes = run_steps(job, steps).outcomes
        pairs = list(zip(steps, self.outcomes, strict=True))
        self.errors = [(step, outcome.error) for step, outcome in pairs if outcome.error]
        self.shown = {step.cell: outcome.shown for step, outcome in pairs if step.is_test}
        """By the place of each test that has code: the result of its cell, as text."""

    def errors_in(self, test: int) -> list[tuple[Step, Raised]]:
        return [(step, error) for step, error in self.errors if step.is_test and step.cell == test]

    def points(self, test: int, most: float) -> float | None:
        """None after an error, or else the number that the test shows, or else all the points."""
        if self.errors_in(test):
            return None
        try:
            number = float(self.shown.get(test, ""))
        except ValueError:
            return most
        return most if abs(number - most) < 1e-4 else number

    def lack_for(self, test: int) -> str:
        """The feature that the sandbox lacks for a step of this test, or for a step behind it."""
        if self.job.sandbox != Sandbox.WASM:
            return ""
        own = [step.statement for step in self.steps if step.is_test and step.cell == test]
        needed = names_behind(names_read(own), (step.statement for step in self.steps)) | {ANY}
        for step, error in self.errors:
            matters = step.statement in own or needed & (
                step.statement.binds | step.statement.changes
            )
            if matters and step.cell <= test and (lack := lack_behind(error)):
                return lack
        return ""


def error_report(step: Step, error: Raised) -> str:
    """A statement that failed, and why, as Markdown."""
    causes = {
        TIMEOUT: _("It took too long."),
        CRASH: _("It ended Python, or wrote too much to files."),
        "MemoryError": _("It used too much memory."),
        STDERR: _("The test wrote to stderr, which nbgrader takes for a failure."),
    }
    code, message = step.statement.text, f"{error.kind}: {error.message}".removesuffix(": ")
    if error.kind == WITHHELD:
        message = "NotImplementedError: This function is left blank here."
    message = f"{error.line}\n{message}".strip()
    cause = causes.get(message) or block(message.removeprefix(f"{code}\n"))
    return f"{block(code)}\n\n{cause}"
