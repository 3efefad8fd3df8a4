"""Judging one exercise: read the student's function, run it on a bank, and give a verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Literal

from autograder.errors import Undecided
from autograder.judge.attempt import Attempt
from autograder.judge.bank import Bank, Case
from autograder.judge.explaining import notation
from autograder.judge.explaining.counterexample import Example
from autograder.judge.explaining.diagnosis import diagnose
from autograder.judge.explaining.explanation import explain
from autograder.judge.explaining.formatting import quoted
from autograder.judge.reading.program import Program, Reading, Request, importable
from autograder.judge.reading.statements import CodeStatement, StatementKind
from autograder.judge.reading.student_code import Code
from autograder.judge.running.runner import run
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.running.shortfalls import Unsupported, lack_in
from autograder.judge.worker.values import Raised
from autograder.syllabus import withheld
from cartlib.i18n import _

MAX_READINGS = 100


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Literal["passed", "failed", "not_started"]
    message: str
    mistake: str | None = None
    explanation: str = ""
    """The part of the message that explains the mistake."""
    pattern: str | None = None
    """Where no mistake is known: the pattern of the failures."""
    example: Example | None = None
    code: Code = field(default_factory=Code)
    """The reading of the notebook that was judged."""
    is_saved: bool = False
    """Is the function now part of my_cartlib?"""

    def adding(self, *notes: str) -> "Verdict":
        return replace(self, message="\n\n".join(filter(None, [self.message, *notes])))


def judge(
    program: Program, public: Bank, secret: Bank | None = None, sandbox: Sandbox = Sandbox.NONE
) -> Verdict:
    """The verdict that a mark rests on. Nothing of the secret bank is shown."""
    if not program.is_started(public.name):
        return not_started(program, public.name)
    examiner = Judge(public, secret, sandbox)
    verdict = examiner.best(readings(program, public))
    return verdict.adding(note_on_stand_ins(verdict, examiner.attempts.values()))


def note_on_stand_ins(verdict: Verdict, attempts: Iterable[Attempt]) -> str:
    """A note, if the counter-example comes out otherwise on the student's own earlier functions."""
    if verdict.example is None:
        return ""
    k, shown = verdict.example.number, repr([verdict.example.yours])
    public = [attempt for attempt in attempts if attempt.bank is verdict.example.bank]
    alike = [attempt for attempt in public if repr(attempt.answers[k : k + 1]) == shown]
    own = {name for attempt in public for name in attempt.code.own_functions}
    own -= {name for attempt in alike for name in attempt.code.own_functions}
    names = [name for name in importable(verdict.name) if name in own & verdict.code.uses]
    text = _(
        "This ran on top of cartlib's {names}, to show this function's own fault. On top of yours, "
        "the same input gives another answer."
    )
    return text.format(names=quoted(names)) if names else ""


def readings(program: Program, bank: Bank) -> Iterator[Reading]:
    """The function on top of the reference's earlier functions, and on top of the student's.

    Either reading may pass, so that one slip costs marks once. The first shows this function's own
    fault.
    """
    return chain(program.readings(on_reference(bank)), program.readings(as_written(bank)))


def as_written(bank: Bank) -> Request:
    return Request(bank.name, also=withheld(bank.passes))


def on_reference(bank: Bank) -> Request:
    earlier = [name for name in importable(bank.name) if name not in bank.answered_by]
    return replace(as_written(bank), replaced=earlier, use_package=False)


def not_started(program: Program, name: str) -> Verdict:
    verdict = Verdict(name, "not_started", _("`{name}` is not started.").format(name=name))
    return verdict.adding(notation.near_name(name, program.function_names()))


class Judge:
    """Tries readings of one exercise. The same code is run only once."""

    def __init__(
        self, public: Bank, secret: Bank | None = None, sandbox: Sandbox = Sandbox.NONE
    ) -> None:
        self.public, self.secret, self.sandbox = public, secret, sandbox
        self.attempts: dict[Code, Attempt] = {}
        self.sound: dict[Code, list[CodeStatement]] = {}
        """The statements of each code that ran without an error."""

    def best(self, readings: Iterable[Reading]) -> Verdict:
        """The verdict on the first reading that passes, or else on the nearest to passing."""
        name, tried, waiting = self.public.name, [], iter(readings)
        for reading in islice(waiting, MAX_READINGS):
            if self.passes(reading.code):
                text = _("`{name}` passed all {count} cases.")
                text = text.format(name=name, count=len(self.public.cases))
                return Verdict(name, "passed", text, code=reading.code).adding(reading.which)
            tried.append(reading)
        if next(waiting, None):
            text = _("There are too many tries at `{name}` to check. Delete the old ones.")
            raise Undecided(text.format(name=name))
        if self.sandbox == Sandbox.WASM:
            self.refuse_lacks()
        code, which = max(tried, key=lambda reading: self.merit(reading.code))
        return self.failure(code).adding(which)

    def refuse_lacks(self) -> None:
        """Raises Unsupported if any reading might have passed in another sandbox."""
        if lack := next(filter(None, map(lack_in, self.attempts.values())), ""):
            raise Unsupported(self.public.name, lack)

    def passes(self, code: Code) -> bool:
        return not self.broken(code) and not self.attempt(code).failed

    def broken(self, code: Code) -> CodeStatement | None:
        """The function's definition, if Python cannot read it."""
        binding = code.binding(self.public.name)
        return binding if binding and binding.kind == StatementKind.BROKEN else None

    def attempt(self, code: Code) -> Attempt:
        """The code's attempt at the public cases or, if it passes them, at the secret cases."""
        if code not in self.attempts:
            # Each bank gets its own process, so no secret input can reach a public answer.
            for bank in filter(None, [self.public, self.secret]):
                calls, self.sound[code] = run(code, bank, self.sandbox)
                self.attempts[code] = Attempt(code, bank, calls)
                if self.attempts[code].failed:
                    break
        return self.attempts[code]

    def merit(self, code: Code) -> tuple[bool, int, int]:
        """Whether the code reached the secret cases, how many were right, and how many ran."""
        if self.broken(code):
            return False, 0, 0
        attempt = self.attempt(code)
        answered = sum(not isinstance(answer, Raised) for answer in attempt.answers)
        return attempt.bank is self.secret, len(attempt.answers) - len(attempt.wrong), answered

    def failure(self, code: Code) -> Verdict:
        name = self.public.name
        verdict = Verdict(name, "failed", _("`{name}` failed.").format(name=name), code=code)
        if broken := self.broken(code):
            text = notation.syntax_error(name, broken.text)
            summary = text.partition("\n")[0]
            return replace(verdict, mistake="syntax_error", explanation=summary).adding(text)
        attempt = self.attempt(code)
        if attempt.bank is not self.public:
            return explain_secret(verdict, attempt)
        found = explain(attempt, partial(self.retry, code))
        if cause := found.diagnosis:
            verdict = replace(verdict, mistake=cause.name, explanation=cause.explanation)
        verdict = replace(verdict, example=found.example, pattern=found.pattern)
        return verdict.adding(*found.paragraphs)

    def retry(self, code: Code, cases: Sequence[Case]) -> Attempt:
        """Run failed code on other cases. If the machine is too busy, the verdict stands."""
        bank = self.public.with_cases(cases)
        try:
            return Attempt(code, bank, run(code, bank, self.sandbox)[0])
        except Undecided:
            return Attempt(code, bank, [])


def explain_secret(verdict: Verdict, attempt: Attempt) -> Verdict:
    """Name a known mistake at most: a slip's advice could quote a secret input from an error."""
    text = _(
        "Your function is right on the cases that `check` tries, but not on other cases of the "
        "same kinds, which grading adds. It must work for any input."
    )
    diagnosis = diagnose(attempt)
    if diagnosis and diagnosis.name in [known.name for known in attempt.bank.mistakes]:
        verdict = replace(verdict, mistake=diagnosis.name, explanation=diagnosis.explanation)
    return verdict.adding(text, verdict.explanation)
