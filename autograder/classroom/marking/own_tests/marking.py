"""Marking by the instructor's own test cells, by nbgrader's rules.

A mark comes from a run with the hidden tests, of which nothing is kept but pass, fail and partial
credit. What a student is told of a failure comes from another run, with only the handout's tests.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Part
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.own_tests import runs
from autograder.classroom.marking.own_tests.runs import Run, StepResult, explained, of_test, score
from autograder.classroom.marking.own_tests.scripts import (
    AS_HANDED_IN,
    ScriptReading,
    Scripts,
    subjects,
)
from autograder.classroom.marking.own_tests.slots import SourceSlot, makes, place
from autograder.classroom.records import Result, Ruling, clipped
from autograder.errors import LeftToMarker
from autograder.judge.reading.statements import statements
from autograder.judge.report import Report
from autograder.judge.running.jobs import Job
from autograder.judge.running.shortfalls import Unsupported
from cartlib.i18n import _

MEDDLING = re.compile(
    r"\b(_getframe|currentframe|f_back|tb_frame|inspect\.stack|gc\.get_\w+|settrace|setprofile"
    r"|linecache|ctypes|os\.write|builtins|__builtins__|_cartlib_guard|def assert\w*)\b"
    r"|\b(assert\w*|\w*(all|is)close|array_equal) *=(?!=)"
)
"""Ways to read or forge a test from inside its process. They can be disguised."""
STATEFUL_MAGIC = re.compile(
    r"^ *(%%(?:writefile|file|bash|sh)|%(?:run|store|cd|env|pylab))\b|^ *\w+ *= *(!\w+)", re.M
)
"""Magics and shell commands that an answer may rest on. None is run here."""


@dataclass
class Kept:
    """The cached form of a run: the fields of each step's result."""

    results: list[list]


@dataclass(frozen=True)
class OwnTests:
    """The test cells of one notebook, ready to mark any student's copy."""

    slots: Sequence[SourceSlot]
    job: Job
    """The job that runs a script, with no steps yet."""
    patience: float
    """Seconds for each step of a notebook as it was handed in, in place of the job's seconds."""
    fingerprint: str
    """A digest of everything that a mark depends on, except the student's code."""
    cache: Path
    lacks: Mapping[int, str] = field(default_factory=dict)
    """By the place of a test: the feature that the sandbox lacks for the model solution to pass."""

    def mark(self, found: StudentNotebook, result: Result, is_gradable: bool) -> None:
        paper = Paper(self, Scripts(self.slots, place(found.cells, self.slots)), result)
        paper.add_answers()
        for test, slot in enumerate(self.slots):
            if is_gradable and slot.is_test and slot.part:
                try:
                    result.rulings[slot.part.title] = paper.ruling(test, slot.part)
                except LeftToMarker as error:
                    result.waiting[slot.part.key] = str(error)
        given = "\n".join(slot.given for slot in self.slots if slot.is_code)
        meddling = (m[0] for text in paper.scripts.placed.cells for m in MEDDLING.finditer(text))
        if suspect := next((text for text in meddling if text not in given), None):
            text = _("The code has `{text}`, which can interfere with tests. Read it.")
            result.concerns.append(text.format(text=suspect))


@dataclass
class Paper:
    """One student's notebook, as it is being marked."""

    tests: OwnTests
    scripts: Scripts
    result: Result
    done: dict[ScriptReading, Run] = field(default_factory=dict)
    failed: list[int] = field(default_factory=list)
    """The places of the tests that have cost points so far."""

    def add_answers(self) -> None:
        """Each autograded answer, with the cells that hold its helpers."""
        slots, placed = self.scripts.slots, self.scripts.placed
        own = [step for step in self.scripts.script(ScriptReading()) if step.is_students]
        tested = {k: subjects(slots, k) for k, slot in enumerate(slots) if slot.is_test}
        for answer, slot in enumerate(slots):
            if slot.is_answer and slot.part and not (slot.part.is_manual or slot.is_exercise):
                places = [answer, *(test for test in tested if answer in tested[test])]
                used = {step.statement for step in own if step.cell in places}
                helpers = [text for text in placed.cells if used & set(statements(text))]
                cells = dict.fromkeys([*helpers, *placed.tries.get(answer, [])])
                self.result.answers[slot.part.title] = clipped("\n\n\n".join(cells))

    def ruling(self, test: int, part: Part) -> Ruling:
        """The best reading counts. Raises LeftToMarker where a person must decide."""
        most, earned = part.points or 0, dict[ScriptReading, float | None]()
        for reading in self.scripts.readings(test, self.failed):
            earned[reading] = score(self.run(reading, part), test, most)
            if earned[reading] == most:
                self.note_oddities(test, part, reading)
                message = _("All tests passed.")
                if reading.models:
                    message += " " + _(
                        "It passes on top of the right answers to earlier questions, so no more "
                        "is lost."
                    )
                return Ruling("passed", None, "", Report(message, "passed")._repr_html_(), most)
        self.refuse_doubts(test, part, earned)
        self.failed.append(test)
        points = max((each for each in earned.values() if each is not None), default=None)
        if points is None:
            status, message = self.failure(test, part)
        else:
            points, text = round(points, 4), _("The tests give {points} of {most} points.")
            status, message = "failed", text.format(points=f"{points:g}", most=f"{most:g}")
        return Ruling(status, None, "", Report(message, status)._repr_html_(), points)

    def note_oddities(self, test: int, part: Part, reading: ScriptReading) -> None:
        """Point out a pass that nbgrader gives too, but that the instructor may not have meant."""
        if any(done.is_numpy_number for _step, done in of_test(self.done[reading], test)):
            text = _(
                "`{test}` ends in a NumPy number, which earns all the points, as in nbgrader. "
                "For partial credit, put it in `float(...)`."
            )
            self.result.concerns.append(text.format(test=part.title))
        if names := self.scripts.replaced_data(test, reading):
            text = _("`{test}` passed with the student's own `{name}`, in place of yours.")
            self.result.concerns.append(text.format(test=part.title, name=names[0]))

    def refuse_doubts(
        self, test: int, part: Part, earned: Mapping[ScriptReading, float | None]
    ) -> None:
        """Raises LeftToMarker if this test's loss of points may not be the student's fault."""
        most = part.points or 0
        if self.is_absent(test):
            text = _(
                "The question of `{test}` is not in the notebook, which may be an older handout. "
                "Mark it by hand."
            )
            raise LeftToMarker(text.format(test=part.title))
        for points in earned.values():
            if points is not None and not 0 <= points <= most:
                text = _("`{test}` gave {points} points, not from 0 to {most}. Mark it by hand.")
                numbers = {"points": f"{points:g}", "most": f"{most:g}"}
                raise LeftToMarker(text.format(test=part.title, **numbers))
        if self.scripts.is_blank(subjects(self.scripts.slots, test)):
            return
        lacks = [runs.lack_for(self.done[reading], test) for reading in earned]
        if lack := next(filter(None, [self.tests.lacks.get(test), *lacks]), ""):
            raise Unsupported(part.title, lack)
        if magic := STATEFUL_MAGIC.search("\n".join(self.scripts.placed.cells)):
            text = _("`{test}` may need `{magic}`, which grading does not run. Mark it by hand.")
            raise LeftToMarker(text.format(test=part.title, magic=magic[1] or magic[2]))

    def is_absent(self, test: int) -> bool:
        """Is there no trace of an answer that the test is about, nor a sign of its deletion?"""
        slots, placed = self.scripts.slots, self.scripts.placed
        answers = subjects(slots, test)
        if test in placed.seen and len(answers) == 1:
            return False
        written = makes(s for text in placed.cells for s in statements(text))
        for answer in answers:
            others = [slot.asked for k, slot in enumerate(slots) if k != answer]
            is_named = slots[answer].asked.difference(*others) & written
            if not (answer in placed.seen or placed.tries.get(answer) or is_named):
                return True
        return False

    def failure(self, test: int, part: Part) -> tuple[str, str]:
        """The status and the message, from a process that held no hidden test and no solution."""
        answers = subjects(self.scripts.slots, test)
        if self.scripts.is_blank(answers):
            return "not_started", _("There is no answer to test.")
        run = self.run(ScriptReading(is_visible=True), part)
        failed = [(step, done) for step, done in run if done.error]
        in_answer = [pair for pair in failed if pair[0].is_students and pair[0].cell in answers]
        if in_test := of_test(failed, test):
            parts = [_("This test failed:"), explained(*in_test[0])]
        elif of_test(run, test):
            parts = [_("It passes the tests that you were given, but fails a hidden one.")]
        else:
            parts = [_("A hidden test failed.")]
        if in_answer:
            parts += [_("Before that, this failed:"), explained(*in_answer[0])]
        return "failed", "\n\n".join(parts)

    def run(self, reading: ScriptReading, part: Part) -> Run:
        """The run of a reading's script. A script is run only once, whoever hands it in."""
        if reading in self.done:
            return self.done[reading]
        tests, steps = self.tests, self.scripts.script(reading)
        seconds = tests.patience if reading == AS_HANDED_IN else tests.job.step_seconds
        job = replace(tests.job, name=part.title, step_seconds=seconds)
        is_shown = not reading.models and steps == self.scripts.script(
            ScriptReading(is_visible=True)
        )
        data = [step.as_data() for step in steps]
        key = storage.digest(tests.fingerprint, data, is_shown, reading == AS_HANDED_IN)
        paths = [tests.cache / f"{key}-{sandbox}.json" for sandbox in job.sandbox.trusted]
        if (kept := next(filter(None, (storage.load(p, Kept) for p in paths)), None)) is None:
            results = runs.results_of(steps, job)
            if not is_shown:  # An error may quote a hidden test.
                results = [replace(done, error="?") if done.error else done for done in results]
            storage.save(paths[-1], kept := Kept([list(astuple(done)) for done in results]))
        self.done[reading] = list(zip(steps, (StepResult(*r) for r in kept.results), strict=True))
        return self.done[reading]
