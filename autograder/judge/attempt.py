"""How a student's code fared on a bank of cases."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.judge.bank import Bank
from autograder.judge.matching import matches
from autograder.judge.reading.student_code import Code
from autograder.judge.return_types import refusals
from autograder.judge.worker.calls import Call
from autograder.judge.worker.values import CRASH, TIMEOUT, TOO_MANY_SUMS, Raised


def is_stop(answer: Any) -> bool:
    """Did a limit or a crash end the call, and not the code's own return or exception?"""
    stops = (TIMEOUT, TOO_MANY_SUMS, CRASH, "MemoryError")
    return isinstance(answer, Raised) and answer.kind in stops


@dataclass(frozen=True)
class Diagnosis:
    name: str
    explanation: str
    case: int | None = None
    """The smallest case that shows the cause, where a smaller case may fail for another reason."""


@dataclass(frozen=True)
class Attempt:
    """A student's code, and its answers to the cases of a bank that it reached."""

    code: Code
    bank: Bank
    calls: list[Call]

    @cached_property
    def answers(self) -> list[Any]:
        pairs = zip(self.bank.cases, self.calls, strict=False)
        return [self.bank.judged(case, outcome.answer) for case, outcome in pairs]

    @cached_property
    def unchecked(self) -> list[int]:
        """The cases whose call the bank does not already know to be right."""
        return [k for k, call in enumerate(self.calls) if call is not self.bank.right_calls.get(k)]

    @cached_property
    def wrong(self) -> list[int]:
        """The cases with a wrong answer."""
        cases = self.bank.cases
        return [k for k in self.unchecked if not self.agrees(k, cases[k].right, self.answers[k])]

    @cached_property
    def unusable(self) -> dict[int, str]:
        """If all values are right: advice for each case whose answer has an unusable form."""
        if self.wrong or not self.unchecked:
            return {}
        found = refusals(self.bank, [self.calls[k].answer for k in self.unchecked])
        return {self.unchecked[place]: advice for place, advice in found.items()}

    @cached_property
    def failed(self) -> list[int]:
        """The cases with a wrong answer, or else an unusable answer, or else a changed input."""
        changed = [k for k, call in enumerate(self.calls) if call.changed is not None]
        failed = self.wrong or list(self.unusable) or changed
        if not failed:
            self.bank.right_calls.update(enumerate(self.calls))
        return failed

    @property
    def is_complete(self) -> bool:
        """Did every case run to its end, with an answer or an exception?"""
        return len(self.calls) == len(self.bank.cases) and not any(map(is_stop, self.answers))

    def agrees(self, k: int, expected: Any, answer: Any) -> bool:
        return matches(expected, answer, self.bank.cases[k].tolerance)

    @property
    def first_error(self) -> Raised:
        """The error that stopped the first failing case, or else an error with an empty kind."""
        answer = self.answers[self.failed[0]]
        return answer if isinstance(answer, Raised) else Raised("")
