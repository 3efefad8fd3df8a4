"""A pattern: a sentence, and the claim that it makes about every answer of a function."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from autograder.judge.explaining.counterexample import Example
from autograder.judge.matching import differences
from autograder.judge.worker.values import Raised

MIN_FRESH = 2
"""How many fresh cases must bear a claim out, on each side of the line that it draws."""
MIN_TOSSES = 8
"""How many answers must show what luck gives half of the time, such as "too large"."""


@dataclass(frozen=True)
class Answer(Example):
    """A student's answer to a case, in the forms in which it is compared."""

    is_right: bool
    is_fresh: bool

    @property
    def is_error(self) -> bool:
        return isinstance(self.yours, Raised)

    @cached_property
    def numbers(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The right numbers and the student's, if there are as many of each."""
        yours, right = as_array(self.yours), as_array(self.case.right)
        right = as_array(self.right) if right is None else right
        if right is None or yours is None or right.shape != yours.shape:
            return None
        return right.ravel(), yours.ravel()

    def is_wrong_only_at(self, paths: str) -> bool:
        """Does the path of each wrong part, such as "[1].left.n", match a regular expression?"""
        if self.is_right:  # To match a large tree with ties again would be slow.
            return True
        found = differences(self.case.right, self.yours, self.case.tolerance)
        return all(re.fullmatch(paths, difference.path) for difference in found)


class Pattern(NamedTuple):
    text: str
    holds: Callable[[Answer], Any]
    """Whether an answer, to any input, is as the text leads a reader to expect."""


def has_fresh(answers: Iterable[Answer]) -> bool:
    return sum(answer.is_fresh for answer in answers) >= MIN_FRESH


def as_array(value: Any) -> np.ndarray | None:
    """A number or a table of numbers as an array; None for anything else."""
    try:
        array = np.array(value) if isinstance(value, int | float | list) else np.array(None)
    except ValueError:  # The answer's rows are of different lengths.
        return None
    return array.astype(float) if array.dtype.kind in "if" else None
