"""Running a script, and scoring the run by nbgrader's rules."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from autograder.classroom.marking.own_tests.scripts import reach, uses_in
from autograder.classroom.marking.own_tests.slots import reads
from autograder.judge.explaining.formatting import block
from autograder.judge.reading.statements import ANY
from autograder.judge.running.jobs import Job, Step
from autograder.judge.running.runner import Outcome, run_steps
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.running.shortfalls import lack_behind
from autograder.judge.worker.values import CRASH, STDERR, TIMEOUT, WITHHELD
from cartlib.i18n import _

NUMPY_NUMBER = re.compile(r"np\.(float|u?int)\d+\(.*\)")
LEFT_BLANK = "NotImplementedError: This function is left blank here."


@dataclass(frozen=True)
class StepResult:
    """The facts of a step's outcome that marking needs."""

    error: str = ""
    number: float | None = None
    """The result of a test cell, if it is shown as a number. Such a number is partial credit."""
    is_numpy_number: bool = False
    """Is the result shown as `np.float64(0.5)`, which nbgrader does not read as a number?"""
    lack: str = ""
    """The feature that the sandbox lacks, if the error shows a lack."""
    seconds: float = 0
    """The step's CPU time, or a fifth of its time by the clock if it mostly waited."""

    @classmethod
    def of(cls, outcome: Outcome, sandbox: Sandbox) -> "StepResult":
        seconds, number = outcome.seconds / sandbox.slowness, None
        if error := outcome.error:
            text = f"{error.kind}: {error.message}".removesuffix(": ")
            text = f"{error.line}\n{LEFT_BLANK if error.kind == WITHHELD else text}".strip()
            return cls(text, lack=lack_behind(error) if sandbox == Sandbox.WASM else "")
        with suppress(ValueError):
            number = float(outcome.shown)
        return cls("", number, bool(NUMPY_NUMBER.fullmatch(outcome.shown)), "", seconds)


Run = list[tuple[Step, StepResult]]


def results_of(steps: Sequence[Step], job: Job) -> list[StepResult]:
    return [StepResult.of(outcome, job.sandbox) for outcome in run_steps(job, steps).outcomes]


def of_test(run: Run, test: int) -> Run:
    return [(step, done) for step, done in run if step.is_test and step.cell == test]


def score(run: Run, test: int, most: float) -> float | None:
    """A test's points: None after an error, the number that ends the cell if any, or else all."""
    results = [done for _step, done in of_test(run, test)]
    if any(done.error for done in results):
        return None
    number = results[-1].number if results else None
    return most if number is None or abs(number - most) < 1e-4 else number


def lack_for(run: Run, test: int) -> str:
    """The feature that the sandbox lacks for a step of this test, or a step that it may rest on."""
    own = [step.statement for step, _done in of_test(run, test)]
    needed = reach(reads(own), uses_in(step.statement for step, _done in run)) | {ANY}
    for step, done in run:
        made = step.statement.binds | step.statement.changes
        if done.lack and step.cell <= test and (step.statement in own or made & needed):
            return done.lack
    return ""


def explained(step: Step, done: StepResult) -> str:
    causes = {
        TIMEOUT: _("It took too long."),
        CRASH: _("It ended Python, or wrote too much to files."),
        "MemoryError": _("It used too much memory."),
        STDERR: _("The test wrote to stderr, which nbgrader takes for a failure."),
    }
    text = step.statement.text
    error = done.error.removeprefix(f"{text}\n")
    return f"{block(text)}\n\n{causes.get(done.error) or block(error)}"
