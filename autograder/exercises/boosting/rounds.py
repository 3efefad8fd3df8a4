"""Growing one tree after another on the residuals."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from operator import isub
from typing import Any

import numpy as np

from autograder.exercises.boosting.summands import RATES
from autograder.exercises.growing.tables import column
from autograder.exercises.growing.whole_tree import all_trees
from autograder.exercises.kit import Exercise, Within, either
from autograder.judge.worker.values import OneOf
from cartlib import TOLERANCE, Limits, Node, boost, grow_tree, leaf_value, predict, squared_error
from cartlib.i18n import _
from cartlib.text import number

STUMPS = Limits(max_depth=1)


def boost_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...] | Within]:
    # These residuals are exact in binary, so that every right answer finds the same nodes pure.
    two, three, four = column(1, 2), column(1, 2, 3), column(1, 2, 3, 4)
    yield two, np.array([2, 6]), 0, 1, STUMPS
    yield two, np.array([2.0, 6.0]), 0, 0.5, STUMPS
    yield column(1), np.array([4.0]), 1, 1, STUMPS
    yield column(1), np.array([4.0]), 3, 0.5, STUMPS
    yield column(1), np.array([3]), 2, 0.5, STUMPS
    yield two, np.array([2.0, 6.0]), 3, 1, STUMPS  # Nothing is left after the first round.
    yield two, np.array([0.0, 0.0]), 2, 0.5, STUMPS
    yield two, np.array([2.0, 6.0]), 2, 0.5, STUMPS
    yield column(1, 1), np.array([1, 2]), 2, 1, STUMPS
    yield three, np.array([0, 1, 9]), 2, 1, STUMPS
    yield three, np.array([0.0, 2.0, 0.0]), 2, 1, STUMPS  # Two first stumps tie.
    yield np.array([[1, 4], [2, 3]]), np.array([0.0, 4.0]), 2, 0.5, STUMPS  # Two columns tie.
    yield four, np.array([0.0, 2.0, 8.0, 16.0]), 2, 0.5, Limits()
    yield four, np.array([16.0, 0.0, 2.0, 4.0]), 2, 0.5, Limits(max_depth=1, min_samples_leaf=2)
    yield two, np.array([2.0, 6.0]), 2, 0.5, Limits(max_depth=0)
    yield Within(1e-30, (three, np.array([0, 1, 9]) / 2**40, 2, 1, STUMPS))
    yield three, np.array([0, 1, 9]) + 2**30, 2, 1, STUMPS
    deeper = Limits(max_depth=2, min_samples_leaf=3)
    sizes = [(5 + k, 1 + k % 2, 2 + k % 3, STUMPS) for k in range(10)]
    sizes += [(16, 1, 3, deeper), (20, 2, 2, deeper), (150, 3, 3, Limits(max_depth=2))]
    for k, (n, columns, rounds, limits) in enumerate(sizes):
        yield clear_case(rng, n, columns, k % 3 == 0, rounds, RATES[k % 4], limits)
    yield clear_case(rng, 6, 1, False, 40, 0.1, STUMPS)


def clear_case(
    rng: np.random.Generator, n: int, columns: int, is_whole: bool, *settings: Any
) -> tuple[Any, ...]:
    """Random rows on which `is_clear` holds."""
    while True:
        X = rng.integers(10, size=(n, columns))
        y = (X.sum(axis=1) + rng.normal(10, 3, n)).round(2)
        y = y.round().astype(int) if is_whole else y
        if is_clear(X, y, *settings):
            return X, y, *settings


def is_clear(*arguments: Any) -> bool:
    """Do no questions tie, and can rounding not decide that a node is pure? Right answers compute
    their residuals in different orders."""
    trees, *others = islice(sequences(*arguments), 2)
    costs = [node.cost for tree in trees for node in tree.walk() if node.n > 1]
    return not others and min(costs, default=1) > TOLERANCE


def is_mild(X: np.ndarray, y: np.ndarray, rounds: int, *settings: Any) -> bool:
    """Is the case clear, with few rounds, and with targets too small to lose digits?"""
    return rounds < 5 and np.abs(y).max() < 1e6 and is_clear(X, y, rounds, *settings)


def each_tree(tied: Any) -> list[Node]:
    """The plain trees that a tree with ties in it stands for."""
    if isinstance(tied, OneOf):
        return [tree for option in tied.options for tree in each_tree(option)]
    if tied.is_leaf:
        return [tied]
    sides = product(each_tree(tied.left), each_tree(tied.right))
    return [tied.with_children(left, right) for left, right in sides]


def sequences(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Iterator[list[Node]]:
    """Every right list of trees. A choice among tied trees changes all the later residuals."""
    if rounds == 0:
        yield []
        return
    for tree in each_tree(all_trees(X, y, squared_error, leaf_value, [], limits)):
        for later in sequences(X, y - rate * predict(tree, X), rounds - 1, rate, limits):
            yield [tree, *later]


def all_sequences(*arguments: Any) -> Any:
    options = list(sequences(*arguments))
    return OneOf(options) if len(options) > 1 else options[0]


def boost_working(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> str:
    if len(y) > 6 or not 2 <= rounds <= 4:
        return ""
    trees, *others = islice(sequences(X, y, rounds - 1, rate, limits), 2)
    sentences = []
    for m, tree in enumerate(trees, 2):
        y = y - rate * predict(tree, X)
        text = _("Tree {m} is grown on the residuals [{residuals}].")
        sentences.append(text.format(m=m, residuals=", ".join(map(number, y))))
    return "" if others else " ".join(sentences)


BOOST = Exercise(
    boost,
    cases=boost_cases,
    accepted=all_sequences,
    admits=is_mild,
    working=boost_working,
    points=3,
    hints=(
        "`X` never changes. All that passes from one round to the next is what is still to be "
        "explained. Before the first round, that is all of `y`.",
        "`grow_tree(X, residuals, limits=limits)` grows a round's tree, and `predict(tree, X)` "
        "says how much of each residual it explains.",
        "Start with the targets as the residuals, and an empty list. In each round, grow a tree on "
        "the residuals and add it to the list. Then make new residuals: the old ones, minus the "
        "rate times that tree's predictions. Return the list.",
    ),
)


def boosted(X: np.ndarray, y: np.ndarray, rounds: int, limits: Limits, update: Callable) -> Any:
    """The trees if update(targets, predictions) gives the next round's targets."""
    trees = []
    for _round in range(rounds):
        trees.append(grow_tree(X, y, limits=limits))
        y = update(y, predict(trees[-1], X))
    return trees


@BOOST.mistake
def same_targets(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> Any:
    """Every one of your trees is grown on `y`, so they are all the same. Grow each on the
    residuals, and bring those up to date inside the loop."""
    return [grow_tree(X, y, limits=limits)] * rounds


@BOOST.mistake
def full_steps(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> Any:
    """You take each tree's whole prediction off the residuals. The sum gains only `rate` times that
    prediction, so the rest is still to be explained."""
    return boosted(X, y, rounds, limits, lambda residuals, step: residuals - step)


@BOOST.mistake
def forgets_earlier_trees(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """Your residuals are `y` minus the newest tree alone, so from the third round on, the earlier
    trees' work is forgotten. A residual is what the whole sum so far has left."""
    return boosted(X, y, rounds, limits, lambda _residuals, step: y - rate * step)


@BOOST.mistake
def integer_residuals(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """When `y` holds integers, so does your array of residuals or predictions: `y.copy()` and
    `np.zeros_like(y)` keep its type. Such an array drops the fractions that are put in it, or
    refuses them. Start from floats: `y.astype(float)` or `np.zeros(len(y))`."""

    def update(old: np.ndarray, step: np.ndarray) -> np.ndarray:
        return either((old - rate * step).astype(y.dtype), isub(old, rate * step))

    return boosted(X, y.copy(), rounds, limits, update)


@BOOST.variant(integer_residuals)
def integer_sum(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> Any:
    trees, total = [], np.zeros_like(y)
    for _round in range(rounds):
        trees.append(grow_tree(X, y - total, limits=limits))
        total[:] = total + rate * predict(trees[-1], X)
    return trees


@BOOST.mistake
def adds_the_step(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> Any:
    """Your residuals grow, because you add each tree to them. A tree is added to the prediction,
    and so it is taken off the residuals."""
    return boosted(X, y, rounds, limits, lambda residuals, step: residuals + rate * step)


@BOOST.mistake
def residuals_reversed(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """Your residuals have the wrong sign. A residual is the target minus the prediction, so that it
    is positive where the sum must rise."""
    return either(
        boosted(X, -y, rounds, limits, lambda residuals, step: residuals + rate * step),
        boosted(X, y, rounds, limits, lambda residuals, step: rate * step - residuals),
    )


@BOOST.mistake
def shrinks_the_residuals(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """You multiply the whole new residual by the rate. Only the tree's prediction is multiplied by
    it: look at your brackets."""
    return boosted(X, y, rounds, limits, lambda residuals, step: rate * (residuals - step))


@BOOST.mistake
def starts_from_the_mean(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """You start from the mean of `y`, as scikit-learn does. That is sound, but a list of trees has
    no place to keep it. Start from 0, as Li Hang does: the first tree is grown on `y` itself."""
    return boosted(X, y - y.mean(), rounds, limits, lambda old, step: old - rate * step)


@BOOST.mistake
def limits_not_used(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits) -> Any:
    """Your trees do not obey `limits`. Hand it on by name, as `limits=limits`: without it,
    `grow_tree` grows a full tree."""
    return boosted(X, y, rounds, either(Limits(), STUMPS), lambda old, step: old - rate * step)


@BOOST.mistake
def rounds_off_by_one(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """Your trees are right, but there is one too many or too few. Each round grows one tree, and no
    tree is grown outside the rounds."""
    return boosted(X, y, rounds + either(1, -1), limits, lambda old, step: old - rate * step)


@BOOST.mistake
def rate_in_the_trees(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Limits
) -> Any:
    """Your trees are grown on the residuals times the rate. `predict_boosted` multiplies by the
    rate too, so it would count twice. Grow each tree on the residuals as they are."""
    return boosted(X, rate * y, rounds, limits, lambda old, step: old - rate * step)


@BOOST.mistake
def limits_as_cost(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, limits: Any) -> Any:
    """The third argument of `grow_tree` is the cost, so it tries to call your limits as a function.
    Pass them by name: `limits=limits`."""
    return [grow_tree(X, y, limits) for _round in range(rounds)]
