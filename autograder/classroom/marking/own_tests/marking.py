"""Marking by the instructor's own test cells, by nbgrader's rules.

A mark comes from a run with the hidden tests, of which nothing is kept but pass, fail and partial
credit. What a student is told of a failure comes from another run, with only the handout's tests.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Part
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.own_tests.runs import ScriptRun, error_report
from autograder.classroom.marking.own_tests.scripts import AS_HANDED_IN, Scripts, Way
from autograder.classroom.marking.own_tests.slots import Slots, names_behind, names_made, names_read
from autograder.classroom.marking.ruling_cache import RulingCache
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
NUMPY_NUMBER = re.compile(r"np\.(float|u?int)\d+\(.*\)")


@dataclass(frozen=True)
class OwnTests:
    """The test cells of one notebook, ready to mark any student's copy."""

    slots: Slots
    job: Job
    """The job that runs a script, with no steps yet."""
    patience: float
    """Seconds for each step of a notebook as it was handed in, in place of the job's seconds."""
    digest: str
    """A digest of everything that a ruling depends on, except the student's work."""
    cache: RulingCache
    lacks: Mapping[int, str]
    """By the place of a test: the feature that the sandbox lacks for the model solution to pass."""


class Paper:
    """One student's notebook and other files, as they are being marked into a result."""

    def __init__(
        self, tests: OwnTests, found: StudentNotebook, files: Mapping[str, Path], result: Result
    ) -> None:
        self.tests, self.slots, self.files, self.result = tests, tests.slots, files, result
        self.scripts, self.runs = Scripts(tests.slots, found.cells), dict[Way, ScriptRun]()

    def add_answers(self) -> None:
        """Record each autograded answer with its helpers' cells, and point out any meddling."""
        placed, own = self.scripts.placed, [s for s in self.scripts.script(Way()) if s.is_students]
        for answer, slot in enumerate(self.slots):
            if slot.is_answer and slot.part and not (slot.part.is_manual or slot.is_exercise):
                tests = [k for k, test in enumerate(self.slots) if answer in test.subjects]
                used = {step.statement for step in own if step.cell in [answer, *tests]}
                helpers = [text for text in placed.cells if used & set(statements(text))]
                cells = dict.fromkeys([*helpers, *placed.tries.get(answer, [])])
                self.result.answers[slot.part.title] = clipped("\n\n\n".join(cells))
        paths = [path for path in self.files.values() if path.suffix == ".py"]
        code = placed.cells + [path.read_text("utf-8", "replace") for path in paths]
        given = "\n".join(slot.given for slot in self.slots if slot.is_code)
        meddling = (m[0] for text in code for m in MEDDLING.finditer(text))
        if suspect := next((text for text in meddling if text not in given), None):
            text = _("The code has `{text}`, which can interfere with tests. Read it.")
            self.result.concerns.append(text.format(text=suspect))

    def add_rulings(self) -> None:
        files = {name: storage.digest(path.read_bytes()) for name, path in self.files.items()}
        work, wrong = storage.digest(vars(self.scripts.placed), files), set[int]()
        for test, slot in enumerate(self.slots):
            if slot.is_test and slot.part:
                key = storage.digest(self.tests.digest, work, test, sorted(wrong))
                try:
                    ruling = self.tests.cache.get(key) or self.rule(test, slot.part, wrong, key)
                except LeftToMarker as error:
                    self.result.waiting[slot.part.key] = str(error)
                    continue
                self.result.rulings[slot.part.title] = ruling
                if ruling.status != "passed":
                    wrong.update(slot.subjects)

    def rule(self, test: int, part: Part, wrong: set[int], key: str) -> Ruling:
        """The best script counts. Raises LeftToMarker where a person must decide."""
        most, earned, concerns = self.slots[test].points, [], []
        for way in self.scripts.ways(test, wrong):
            run = self.run(way, part)
            if (points := run.points(test, most)) == most:
                status, message, points = "passed", _("All tests passed."), most
                if way.models:
                    message += " " + _(
                        "It passes on top of the right answers to earlier questions, so no more "
                        "is lost."
                    )
                concerns = list(self.oddities(test, part, run))
                break
            earned.append((run, points))
        else:
            self.refuse_doubts(test, part, earned)
            points = max((round(p, 4) for _run, p in earned if p is not None), default=None)
            status, message = self.failure(test, part, points)
        ruling = Ruling(status, None, "", Report(message, status)._repr_html_(), points)
        self.result.concerns += concerns
        if not concerns:  # The cache would lose them.
            self.tests.cache.put(key, ruling)
        return ruling

    def oddities(self, test: int, part: Part, run: ScriptRun) -> Iterator[str]:
        """Notes on a pass that nbgrader gives too, but that the instructor may not have meant."""
        if NUMPY_NUMBER.fullmatch(run.shown.get(test, "")):
            yield _(
                "`{test}` ends in a NumPy number, which earns all the points, as in nbgrader. "
                "For partial credit, put it in `float(...)`."
            ).format(test=part.title)
        fixed = [s for slot in self.slots if slot.is_locked and not slot.is_test for s in slot.code]
        data = names_made(fixed) & names_behind(names_read(self.slots[test].code), fixed)
        data = data.difference(*(slot.asked for slot in self.slots))
        above = takewhile(lambda step: not (step.is_test and step.cell == test), run.steps)
        if own := [name for s in above if s.is_students for name in s.statement.binds & data]:
            text = _("`{test}` passed with the student's own `{name}`, in place of yours.")
            yield text.format(test=part.title, name=min(own))

    def refuse_doubts(
        self, test: int, part: Part, earned: list[tuple[ScriptRun, float | None]]
    ) -> None:
        """Raises LeftToMarker if this test's loss of points may not be the student's fault."""
        most = self.slots[test].points
        if self.scripts.is_absent(test):
            text = _(
                "The question of `{test}` is not in the notebook, which may be an older handout. "
                "Mark it by hand."
            )
            raise LeftToMarker(text.format(test=part.title))
        for _run, points in earned:
            if points is not None and not 0 <= points <= most:
                text = _("`{test}` gave {points} points, not from 0 to {most}. Mark it by hand.")
                numbers = {"points": f"{points:g}", "most": f"{most:g}"}
                raise LeftToMarker(text.format(test=part.title, **numbers))
        if self.scripts.is_blank(test):
            return
        lacks = [self.tests.lacks.get(test), *(run.lack_for(test) for run, _points in earned)]
        if lack := next(filter(None, lacks), ""):
            raise Unsupported(part.title, lack)
        if magic := STATEFUL_MAGIC.search("\n".join(self.scripts.placed.cells)):
            text = _("`{test}` may need `{magic}`, which grading does not run. Mark it by hand.")
            raise LeftToMarker(text.format(test=part.title, magic=magic[1] or magic[2]))

    def failure(self, test: int, part: Part, points: float | None) -> tuple[str, str]:
        """The status and the message. An error is quoted only from a run with no hidden test."""
        slot = self.slots[test]
        if points is not None:
            return "failed", partial_credit(points, slot.points)
        if self.scripts.is_blank(test):
            return "not_started", _("There is no answer to test.")
        run = self.run(Way(is_visible=True), part)
        if in_test := run.errors_in(test):
            parts = [_("This test failed:"), error_report(*in_test[0])]
        elif test in run.shown:
            parts = [_("It passes the tests that you were given, but fails a hidden one.")]
        else:
            parts = [_("A hidden test failed.")]
        for step, error in run.errors:
            if step.is_students and step.cell in slot.subjects:
                parts += [_("Before that, this failed:"), error_report(step, error)]
                break
        return "failed", "\n\n".join(parts)

    def run(self, way: Way, part: Part) -> ScriptRun:
        """Most ways give the same script, which is run only once."""
        if way not in self.runs:
            job, steps = self.tests.job, self.scripts.script(way)
            seconds = self.tests.patience if way == AS_HANDED_IN else job.step_seconds
            job = replace(job, name=part.title, step_seconds=seconds, handed_in=self.files)
            same = [run for run in self.runs.values() if run.steps == steps]
            same = [run for run in same if run.job.step_seconds == seconds]
            self.runs[way] = same[0] if same else ScriptRun(job, steps)
        return self.runs[way]


def partial_credit(points: float, most: float) -> str:
    text = _("The tests give {points} of {most} points.")
    return text.format(points=f"{points:g}", most=f"{most:g}")
