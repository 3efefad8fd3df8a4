"""A bank: an exercise's cases, with the right answers and each known mistake's answers.

A bank is data, so that a handout can check and diagnose without holding any solution.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from autograder.judge.worker.calls import Call
from autograder.judge.worker.case_functions import BUILDS_ON
from autograder.judge.worker.values import Opaque, Raised, decode


@dataclass(frozen=True)
class Case:
    inputs: list[Any]
    """The arguments, encoded, so that each call gets its own copy."""
    right: Any
    tolerance: float
    working: str = ""
    """The working of the right answer, for a case small enough to do by hand."""
    traits: dict[str, bool | float] = field(default_factory=dict)
    """Statements about the case with whether they hold, and quantities with their values."""


@dataclass(frozen=True)
class KnownMistake:
    """One way to make a known mistake, with the answers that it gives."""

    name: str
    explanation: str
    answers: Sequence[Any]
    """The mistake's answer to each case of the bank."""


@dataclass(frozen=True)
class Bank:
    name: str
    parameters: list[str]
    cases: list[Case]
    """From the smallest to the largest."""
    mistakes: list[KnownMistake]
    hints: list[str]
    seconds: float
    answered_by: list[str]
    calls: int
    summary: Callable[..., dict[str, Any]] | None
    split: Literal["threshold", "category"] | None
    too_slow: str
    one_pass: bool
    fresh: Sequence[Case] = ()
    """Other small cases, on which a pattern is tested. They decide no verdict and are not shown."""

    @cached_property
    def inputs_as_json(self) -> list[str]:
        return [json.dumps(case.inputs) for case in self.cases]

    @cached_property
    def right_calls(self) -> dict[int, Call]:
        """By case: the last call that passed. Most of a class gives the very same answer."""
        return {}

    @cached_property
    def passes(self) -> list[str]:
        """The functions that the cases pass as arguments, and the functions that they build on."""
        parts = [part for case in self.cases for part in case.inputs if isinstance(part, dict)]
        names = {part["function"][1] for part in parts if "function" in part}
        return sorted(names.union(*(BUILDS_ON.get(name, ()) for name in names)))

    def in_full(self) -> "Bank":
        """The bank as plain data, including the parts that are otherwise worked out on demand."""
        mistakes = [replace(known, answers=list(known.answers)) for known in self.mistakes]
        return replace(self, mistakes=mistakes, fresh=list(self.fresh))

    def with_cases(self, cases: Sequence[Case]) -> "Bank":
        """The same exercise on other cases, with no known mistakes and no test of speed."""
        return replace(self, cases=list(cases), mistakes=[], one_pass=False, fresh=())

    def judged(self, case: Case, answer: Any) -> Any:
        """What is compared with the right answer: the answer, or a random function's summary."""
        return summarise(self.summary, case.inputs, answer)


@dataclass(frozen=True)
class Question:
    """A number to work out by hand, with a reply to each likely wrong answer.

    A problem draws its questions afresh from a seed. The questions of `work_out` are fixed.
    """

    name: str
    right: float
    why: str
    """The working that leads to the right number."""
    nudge: str
    """The reply to any other wrong number."""
    wrong: dict[float, str]
    is_count: bool = False
    """A count must be exact. So must a choice, such as an option's number or a threshold."""


def summarise(summary: Callable[..., dict[str, Any]] | None, inputs: list[Any], answer: Any) -> Any:
    """The summary of a list of answers, or the first answer if they cannot be summarised."""
    if summary is None or isinstance(answer, Raised | Opaque):
        return answer
    try:
        return summary(answer, *decode(inputs))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return answer[0] if isinstance(answer, list) and answer else answer
