"""Drawing a bootstrap sample."""

from collections.abc import Iterator
from math import inf, sqrt
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.judge import summaries
from autograder.judge.matching import matches
from autograder.judge.worker.values import Between, OneOf
from cartlib import bootstrap

CALLS = 100


def sample_cases(rng: np.random.Generator) -> Iterator[tuple[int, np.random.Generator]]:
    for n in (5, 1, 2, 3, 4, 6, 10, 300, *rng.integers(7, 25, size=12).tolist()):
        yield n, np.random.default_rng(rng.integers(2**32))


def sample_facts(n: int, _rng: np.random.Generator) -> dict[str, Any]:
    """One draw moves either mean by at most 1/draws of its span. So, by McDiarmid's inequality,
    a true bootstrap falls outside a range less than once in ten billion."""
    slack = sqrt(12 / (n * (CALLS - 1)))
    left_out = (1 - 1 / n) ** n
    return {
        summaries.SAMPLE_LENGTH: n,
        summaries.INTEGERS: True,
        summaries.REPEATABLE: True,
        summaries.REPEATS: n > 1,
        summaries.VARIED: n > 1,
        summaries.LOWEST: 0,
        summaries.HIGHEST: n - 1,
        summaries.LEFT_OUT: Between(max(left_out - slack, 0), left_out + slack),
        summaries.MEAN_ROW: Between((n - 1) * (0.5 - slack), (n - 1) * (0.5 + slack)),
    }


def same_first_fault(facts: Any, right: dict[str, Any]) -> Any:
    """All summaries that first go wrong where `facts` does. The later facts are left to chance."""
    if not isinstance(facts, dict):
        return facts
    alike, is_sound = {}, True
    for fact, value in facts.items():
        if not is_sound:
            alike[fact] = any_like(value)
        elif is_sound := matches(right[fact], value, 1e-9):
            alike[fact] = OneOf([value, right[fact]])
        else:
            alike[fact] = value
    return alike


def any_like(value: Any) -> Any:
    return [any_like(part) for part in value] if isinstance(value, list) else Between(-inf, inf)


def samples_alike(facts: Any, n: int, rng: np.random.Generator) -> Any:
    """Samples that are too short are wrong in the same way, however short they are."""
    alike = same_first_fault(facts, sample_facts(n, rng))
    if isinstance(facts, dict) and facts[summaries.SAMPLE_LENGTH] < n:
        alike[summaries.SAMPLE_LENGTH] = Between(0, n - 1)
    return alike


BOOTSTRAP = Exercise(
    bootstrap,
    cases=sample_cases,
    accepted=sample_facts,
    equivalents=samples_alike,
    calls=CALLS,
    summary=summaries.of_samples,
    hints=(
        "Think of rolling a die with faces 0 to n − 1, and doing so n times.",
        "`rng.integers(6, size=3)` gives three integers from 0 to 5, each drawn afresh.",
        "Ask the `rng` that you were given for n integers below n, and give them back as they "
        "come, repeats and all.",
    ),
)


@BOOTSTRAP.mistake
def no_replacement(n: int, rng: np.random.Generator) -> np.ndarray:
    """Every row is in your sample exactly once. Order does not matter to a tree, so all the trees
    would get the same data. Each row has to be put back after it is drawn."""
    return rng.permutation(n)


@BOOTSTRAP.mistake
def short_sample(n: int, rng: np.random.Generator) -> np.ndarray:
    """Your sample is smaller than the table. The trees do not share the rows out, and repeats are
    not removed: every tree gets n draws of its own."""
    return either(rng.choice(n, n // 5, replace=False), np.unique(rng.integers(n, size=n)))


@BOOTSTRAP.mistake
def never_last_row(n: int, rng: np.random.Generator) -> np.ndarray:
    """The last row is never drawn. Like `range`, `rng.integers` already stops short of its upper
    bound."""
    return rng.integers(0, n - 1, size=n)


@BOOTSTRAP.mistake
def past_last_row(n: int, rng: np.random.Generator) -> np.ndarray:
    """You can draw the number n, but a table of n rows ends at row n − 1."""
    return rng.integers(0, n + 1, size=n)


@BOOTSTRAP.mistake
def counts_from_one(n: int, rng: np.random.Generator) -> np.ndarray:
    """Row 0 is never drawn. Books often number rows from 1, but NumPy numbers them from 0."""
    return rng.integers(1, n + 1, size=n)


@BOOTSTRAP.mistake
def reseeded(n: int, rng: np.random.Generator) -> np.ndarray:
    """Every call gives the same sample, as happens when a function seeds a generator of its own.
    All the trees would be alike. Draw from `rng`, which moves on with each call."""
    return np.random.default_rng(0).integers(n, size=n)


@BOOTSTRAP.mistake
def ignores_rng(n: int, rng: np.random.Generator) -> np.ndarray:
    """Your randomness does not come from `rng`, so the same seed cannot grow the same forest
    again. Use the generator that is passed in, not `np.random` or `random`."""
    return np.random.default_rng().integers(n, size=n)


@BOOTSTRAP.mistake
def float_rows(n: int, rng: np.random.Generator) -> np.ndarray:
    """Your row numbers are floats. `X[rows]` accepts only integers, even where a float is whole."""
    return np.floor(rng.random(n) * n)
