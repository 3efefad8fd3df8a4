"""How a learner's practice has gone, and what to practise next."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from autograder.problems.problem import Problem

RUN = 2
"""A kind is mastered when this many different problems in a row were right at the first try."""


class Level(IntEnum):
    """A kind's level of mastery. Kinds are offered for practice in the order of their levels."""

    MISSED = 0
    UNTRIED = 1
    STARTED = 2
    MASTERED = 3


@dataclass
class Mastery:
    """A learner's record of practice, in plain values that JSON can hold."""

    results: dict[str, list[bool]] = field(default_factory=dict)
    """For each kind, whether each of its problems was right at the first try."""
    first_tries: dict[str, bool] = field(default_factory=dict)
    """The same results by the digest of each problem's numbers. Version 1 did not keep them."""

    def first_try(self, problem: Problem) -> bool | None:
        """Was the first try at a problem right? None if the problem has not been tried."""
        return self.first_tries.get(numbers_digest(problem))

    def add_try(self, problem: Problem, is_right: bool) -> None:
        """Only the first try at a problem counts."""
        if self.first_try(problem) is None:
            self.first_tries[numbers_digest(problem)] = is_right
            self.results.setdefault(problem.kind, []).append(is_right)

    def level(self, kind: str) -> Level:
        results = self.results.get(kind)
        if not results:
            return Level.UNTRIED
        if not results[-1]:
            return Level.MISSED
        return Level.MASTERED if results[-RUN:] == [True] * RUN else Level.STARTED

    def neediest(self, kinds: Iterable[str]) -> str:
        """A kind that was got wrong, else an untried kind, else the least practised kind."""
        return min(kinds, key=lambda kind: (self.level(kind), len(self.results.get(kind, []))))


def numbers_digest(problem: Problem) -> str:
    """A digest of a problem's numbers, which are the same in every language."""
    numbers = [f"{n:.9g}" for q in problem.questions for n in (q.right, *q.wrong)]
    return hashlib.sha256(" ".join([problem.kind, *numbers]).encode()).hexdigest()[:12]
