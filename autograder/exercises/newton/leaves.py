"""A leaf's value and a split's gain, from sums of derivatives."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from cartlib import leaf_step, split_gain
from cartlib.i18n import _
from cartlib.text import number

LAMBDAS = (1, 0, 2.5, 10, 0.5)


def random_sums(rng: np.random.Generator) -> tuple[float, float]:
    """A leaf's G and H."""
    return round(rng.normal(0, 4), 2), round(rng.uniform(0.1, 6), 2)


def leaf_cases(rng: np.random.Generator) -> Iterator[tuple[float, float, float]]:
    yield from ((-6, 2, 1), (3, 1, 1), (1, 2, 0), (0, 1, 1), (-5, 2, 2), (2, 0, 4))
    yield from ((0.999, 0.001, 0), (1e-6, 1e-6, 0), (-4e5, 1e5, 1))
    for k in range(14):
        yield *random_sums(rng), LAMBDAS[k % 5]


def bracketed(value: float) -> str:
    return f"(−{number(-value)})" if value < 0 else number(value)


def leaf_working(G: float, H: float, lam: float) -> str:
    return _("That is {working}.").format(working=f"−{bracketed(G)}/({number(H)} + {number(lam)})")


LEAF_STEP = Exercise(
    leaf_step,
    cases=leaf_cases,
    working=leaf_working,
    hints=(
        "The bottom of a parabola is where its slope is 0.",
        "The slope of G·w + ½(H + λ)·w² is G + (H + λ)·w.",
        "Add λ to H. Divide G by that sum, and change the sign.",
    ),
)


@LEAF_STEP.mistake
def uphill(G: float, H: float, lam: float) -> Any:
    """The minus sign is missing. A positive G means that the loss rises with the score, so the leaf
    must lower the score."""
    return G / (H + lam)


@LEAF_STEP.mistake
def no_lambda(G: float, H: float, lam: float) -> Any:
    """You leave out λ, so nothing holds back a leaf with a small H. Divide by H + λ."""
    return -G / H


@LEAF_STEP.mistake
def lambda_outside(G: float, H: float, lam: float) -> Any:
    """You divide by H, and add λ afterwards. Put brackets around H + λ."""
    return -G / H + lam


@LEAF_STEP.mistake
def lowest_cost(G: float, H: float, lam: float) -> Any:
    """That has G², as the leaf's cost does. The cost is how low the parabola gets. The leaf's value
    is the w at which it gets there."""
    return -(G**2) / (H + lam) / either(2, 1)


@LEAF_STEP.mistake
def halved(G: float, H: float, lam: float) -> Any:
    """You keep the ½. The derivative of w² is 2w, and that 2 cancels it."""
    return either(-G / (H + lam) / 2, -2 * G / (H + lam))


def gain_cases(rng: np.random.Generator) -> Iterator[tuple[float, ...]]:
    yield from ((-2, 1, 2, 1, 1, 0), (-2, 1, 4, 2, 1, 0), (-2, 1, 4, 2, 1, 1), (-1, 1, 3, 1, 0, 0))
    yield from ((2, 1, 2, 1, 1, 0), (2, 1, 2, 1, 0, 0.5), (0, 1, 0, 2, 1, 0), (-1, 1, 1, 1, 1, 3))
    yield from ((1, 0, -3, 2, 2, 0), (1e-3, 1e-6, -1e-3, 2e-6, 0, 0), (-4e3, 2e3, 5e3, 3e3, 1, 0))
    for k in range(15):
        yield *random_sums(rng), *random_sums(rng), LAMBDAS[k % 5], (0, 0.5, 2)[k % 3]


def gain_working(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> str:
    sums = (GL, HL), (GR, HR), (GL + GR, HL + HR)
    left, right, parent = (f"{bracketed(G)}²/{number(H + lam)}" for G, H in sums)
    working = f"½({left} + {right} − {parent}) − {number(gamma)}"
    return _("That is {working}.").format(working=working)


SPLIT_GAIN = Exercise(
    split_gain,
    cases=gain_cases,
    working=gain_working,
    points=2,
    hints=(
        "The same expression, G²/(H + λ), comes three times: for the left child, for the right "
        "child, and for their parent.",
        "The parent holds both sides' rows, so its sums are `GL + GR` and `HL + HR`. It is one "
        "leaf, so it gets λ once.",
        "Add the two children's terms, and take away the parent's. Halve the result. Then take "
        "away γ, which is not halved.",
    ),
)


def term(G: float, H: float, lam: float) -> float:
    return G**2 / (H + lam)


def saving(GL: float, HL: float, GR: float, HR: float, lam: float) -> float:
    """The part of the gain that is inside the square brackets."""
    return term(GL, HL, lam) + term(GR, HR, lam) - term(GL + GR, HL + HR, lam)


@SPLIT_GAIN.mistake
def no_half(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """The ½ is missing. The xgboost package leaves it out too, but a leaf's cost has it, and so
    does our gain."""
    return saving(GL, HL, GR, HR, lam) - gamma


@SPLIT_GAIN.mistake
def halves_one_term(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """Your ½ reaches only one of the terms. Put brackets around all three."""
    half = either(-term(GL, HL, lam), term(GL + GR, HL + HR, lam)) / 2
    return saving(GL, HL, GR, HR, lam) + half - gamma


@SPLIT_GAIN.mistake
def gamma_misplaced(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """You are right only when γ is 0. A split makes one more leaf, so take γ away exactly once,
    after you have halved the rest."""
    return saving(GL, HL, GR, HR, lam) / 2 - either(0, gamma / 2, -gamma, 2 * gamma)


@SPLIT_GAIN.mistake
def no_parent(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """You do not take away the parent's term. The node would lower the loss even as one leaf, and
    the gain is only what the split does better."""
    parent = either(0, term(GL + GR, HL + HR, lam))
    return (term(GL, HL, lam) + term(GR, HR, lam) + parent) / 2 - gamma


@SPLIT_GAIN.mistake
def squares_added(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """In the parent's term, you add the squares of the two sums. Add first, and then square:
    `(GL + GR) ** 2`."""
    parent = (GL**2 + GR**2) / (HL + HR + lam)
    return (term(GL, HL, lam) + term(GR, HR, lam) - parent) / 2 - gamma


@SPLIT_GAIN.mistake
def lambda_miscounted(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """You are right only when λ is 0. Each of the three terms has λ once in its denominator, even
    the parent's."""
    saved = either(
        saving(GL, HL + lam, GR, HR + lam, 0),
        saving(GL, HL, GR, HR, 0),
        term(GL, HL, lam) + term(GR, HR, lam) - term(GL + GR, HL + HR, 0),
    )
    return saved / 2 - gamma


@SPLIT_GAIN.mistake
def never_negative(GL: float, HL: float, GR: float, HR: float, lam: float, gamma: float) -> Any:
    """You turn a negative gain into 0. Return it as it is: the tree will decide whether to
    split."""
    return max(saving(GL, HL, GR, HR, lam) / 2 - gamma, 0)
