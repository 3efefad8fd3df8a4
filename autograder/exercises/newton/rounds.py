"""Boosting for two classes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import column
from autograder.exercises.kit import Exercise, either
from autograder.exercises.newton.cuts import gains
from cartlib import (
    Node,
    boost_classes,
    grow_by_gain,
    histogram,
    log_loss_derivatives,
    predict,
    sigmoid,
)
from cartlib.i18n import _
from cartlib.text import number

MARGIN = 1e-6
"""By how much a node's best choice must lead, so that no right answer can choose otherwise."""


def booster_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    two, three = column(1, 2), column(1, 2, 3)
    yield two, np.array([0, 1]), 0, 1, 1, 1, 0
    yield column(1), np.array([1]), 1, 1, 1, 1, 0
    yield column(1), np.array([1]), 3, 0.5, 1, 1, 0
    yield two, np.array([0, 1]), 1, 0.5, 1, 1, 0
    yield two, np.array([0, 1]), 2, 1, 1, 1, 0
    yield two, np.array([1, 0]), 2, 0.5, 1, 0, 0
    yield two, np.array([0, 1]), 2, 1, 1, 1, 3  # No split is worth its price.
    yield three, np.array([1, 1, 0]), 3, 0.5, 1, 2, 0
    yield three, np.array([1, 1, 0]), 2, 1, 0, 1, 0
    yield column(1, 2, 3, 4, 5), np.array([1, 1, 0, 0, 1]), 1, 1, 2, 0.5, 0
    for k in range(12):
        rate, lam, gamma = (1, 0.5, 0.3)[k % 3], (1, 0.5, 3, 2)[k % 4], (0, 0.1)[k // 2 % 2]
        yield clear_case(rng, 8 + 2 * k, 1 + k % 2, 2 + k % 3, rate, 1 + k // 6, lam, gamma)
    yield clear_case(rng, 90, 3, 2, 0.3, 3, 1, 0.2)
    yield clear_case(rng, 12, 1, 30, 0.1, 1, 1, 0)


def clear_case(rng: np.random.Generator, n: int, columns: int, *settings: Any) -> tuple[Any, ...]:
    """Random rows on which the first tree splits, and no node has a close choice."""
    while True:
        X = rng.integers(6, size=(n, columns))
        y = (X.sum(axis=1) + rng.normal(0, 2, n) > 2.5 * columns).astype(int)
        if is_clear(X, y, *settings) and not boost_classes(X, y, 1, *settings[1:])[0].is_leaf:
            return X, y, *settings


def is_clear(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> bool:
    """Does every node of every round's tree have one choice that is plainly best?"""
    f = np.zeros(len(y))
    for tree in boost_classes(X, y, rounds, rate, *growth):
        if not is_clear_below(tree, X, *log_loss_derivatives(y, f), *growth):
            return False
        f = f + rate * predict(tree, X)
    return True


def is_clear_below(
    node: Node, X: np.ndarray, g: np.ndarray, h: np.ndarray, depth: int, *prices: float
) -> bool:
    if depth == 0:
        return True
    histograms = [histogram(x, g, h) for x in X.T]
    choices = [gain for _tops, bin_G, bin_H in histograms for gain in gains(bin_G, bin_H, *prices)]
    second, best = sorted([-np.inf, 0.0, *choices])[-2:]
    if best - second < MARGIN:
        return False
    if node.is_leaf:
        return True
    yes = node.split.left_rows(X)
    return all(
        is_clear_below(child, X[rows], g[rows], h[rows], depth - 1, *prices)
        for child, rows in ((node.left, yes), (node.right, ~yes))
    )


def booster_working(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> str:
    if len(y) > 6 or not 2 <= rounds <= 4:
        return ""
    sentences, f = [], np.zeros(len(y))
    for m, tree in enumerate(boost_classes(X, y, rounds - 1, rate, *growth), 1):
        f = f + rate * predict(tree, X)
        text = _("After round {m}, the scores are [{scores}].")
        sentences.append(text.format(m=m, scores=", ".join(map(number, f))))
    return " ".join(sentences)


BOOST_CLASSES = Exercise(
    boost_classes,
    cases=booster_cases,
    admits=is_clear,
    working=booster_working,
    points=3,
    hints=(
        "Each round grows one tree on g and h. All that passes from one round to the next is each "
        "row's score.",
        "`log_loss_derivatives(y, f)` gives g and h, and `grow_by_gain(X, g, h, depth, lam, "
        "gamma)` grows a tree on them. `predict(tree, X)` gives each row's step.",
        "Start with a score of 0 for each row, and an empty list. In each round, work out g and h "
        "from the scores, grow a tree, and add it to the list. Then add the rate times its "
        "predictions to the scores. Return the list.",
    ),
)


def boosted(X: np.ndarray, y: np.ndarray, rounds: int, growth: tuple, update: Callable) -> Any:
    """The trees if update(scores, steps) gives the next round's scores."""
    trees, f = [], np.zeros(len(y))
    for _round in range(rounds):
        trees.append(grow_by_gain(X, *log_loss_derivatives(y, f), *growth))
        f = update(f, predict(trees[-1], X))
    return trees


@BOOST_CLASSES.mistake
def same_derivatives(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """All your trees are the same, because g and h never change. Bring the scores up to date in
    every round, and work out g and h again from the new scores."""
    return boosted(X, y, rounds, growth, lambda f, _step: f)


@BOOST_CLASSES.mistake
def full_steps(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """You add each tree's whole prediction to the scores. Multiply it by `rate`, as
    `predict_boosted` will."""
    return boosted(X, y, rounds, growth, lambda f, step: f + step)


@BOOST_CLASSES.mistake
def subtracts_the_step(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """You take each tree off the scores, as `boost` took it off the residuals. But these are the
    model's own scores, and a leaf already has its minus sign: add the step."""
    return boosted(X, y, rounds, growth, lambda f, step: f - rate * step)


@BOOST_CLASSES.mistake
def newest_tree_only(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """Your scores come from the newest tree alone, so from the third round on, the earlier trees
    are forgotten. Add each step to the scores, and do not replace them."""
    return boosted(X, y, rounds, growth, lambda _f, step: rate * step)


@BOOST_CLASSES.mistake
def probabilities_for_scores(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any
) -> Any:
    """You keep probabilities where the scores belong. The trees add up to scores, which start at 0,
    and not at 0.5. `log_loss_derivatives` applies the sigmoid itself."""
    start, handed_on = either((0.5, np.copy), (0.0, sigmoid))
    trees, f = [], np.full(len(y), start)
    for _round in range(rounds):
        trees.append(grow_by_gain(X, *log_loss_derivatives(y, handed_on(f)), *growth))
        f = f + rate * predict(trees[-1], X)
    return trees


@BOOST_CLASSES.variant(probabilities_for_scores)
def sigmoid_kept(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    return boosted(X, y, rounds, growth, lambda f, step: sigmoid(f + rate * step))


@BOOST_CLASSES.mistake
def integer_scores(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """Your array of scores holds integers, as `np.zeros_like(y)` does, so it drops the fractions
    that are put in it, or refuses them. Start from `np.zeros(len(y))`."""

    def update(f: np.ndarray, step: np.ndarray) -> np.ndarray:
        return either((f + rate * step).astype(int), np.add(f, rate * step, out=np.zeros_like(y)))

    return boosted(X, y, rounds, growth, update)


@BOOST_CLASSES.mistake
def prices_swapped(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """You pass γ where λ belongs. The last three arguments of `grow_by_gain` are `depth`, `lam` and
    `gamma`, in that order."""
    depth, lam, gamma = growth
    return boosted(X, y, rounds, (depth, gamma, lam), lambda f, step: f + rate * step)


@BOOST_CLASSES.mistake
def one_round_only(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, *growth: Any) -> Any:
    """You stop after the first round. See that `return` comes after the loop."""
    return boosted(X, y, 1, growth, lambda f, _step: f) if rounds else None
