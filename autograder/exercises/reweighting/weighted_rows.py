"""Rows of two classes, their weights, and a stump's predictions for them."""

from collections.abc import Iterator

import numpy as np


def signs(text: str) -> np.ndarray:
    """The classes that a text such as "++-" spells."""
    return np.array([1 if sign == "+" else -1 for sign in text])


def shares(*parts: float) -> np.ndarray:
    """Weights in these proportions."""
    return np.array(parts) / np.sum(parts)


def random_signs(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.choice([-1, 1], n)


def random_weights(rng: np.random.Generator, n: int) -> np.ndarray:
    """Weights that add up to 1. For a few rows they are whole hundredths, which read well."""
    if n > 20:
        return rng.dirichlet(np.ones(n))
    return (1 + rng.multinomial(100 - n, rng.dirichlet(np.ones(n)))) / 100


def predictions(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Classes, predictions and weights, from one row to many."""
    for y, predicted, parts in (
        ("+", "+", [1]),
        ("-", "+", [1]),
        ("+-", "+-", [1, 3]),
        ("+-", "++", [3, 1]),
        ("+-", "--", [1, 3]),
        ("++", "+-", [1, 1]),
        ("+-", "-+", [1, 3]),
        ("++-", "+-+", [5, 2, 3]),
        ("+--", "+-+", [1, 7, 2]),
        ("++--", "+++-", [1, 1, 1, 1]),
        ("+--", "++-", [1, 1e-6, 1]),
    ):
        yield signs(y), signs(predicted), shares(*parts)
    for n in (*range(4, 16), 60, 700):
        classes = random_signs(rng, n)
        yield classes, np.where(rng.random(n) < 0.3, -classes, classes), random_weights(rng, n)
