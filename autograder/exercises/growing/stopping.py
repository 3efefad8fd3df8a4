"""The exercise should_stop."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import random_task
from autograder.exercises.kit import Exercise, either
from cartlib import Cost, Limits, gini_cost, should_stop, squared_error
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    pair, mixed = np.array([0, 2]), np.array(["a", "b"])
    cost: Cost
    for y, cost, impurity in ((pair, squared_error, 1), (mixed, gini_cost, 0.5)):
        yield y, cost, 0, Limits()
        yield y, cost, 0, Limits(max_depth=0)
        yield y, cost, 1, Limits(max_depth=1)
        yield y, cost, 0, Limits(min_samples_split=3)
        yield y, cost, 0, Limits(min_impurity=impurity)
        yield y, cost, 0, Limits(min_impurity=1.5 * impurity)
        yield y[[0, 0]], cost, 0, Limits()
        yield y[[0, 0, 1, 0]], cost, 1, Limits(max_depth=4)
    yield np.array([7]), squared_error, 3, Limits()
    yield np.array([0.1, 0.1, 0.1]), squared_error, 0, Limits()
    yield np.array([100.1, 100.1, 100.1]), squared_error, 2, Limits()
    yield np.array([0, 0, 1e-9]), squared_error, 0, Limits()
    yield np.array([1e-8, 2e-8, 4e-8]), squared_error, 40, Limits()
    yield np.array([1e9, 1e9, 1e9 + 1]), squared_error, 0, Limits()
    yield np.array(["a", "b", "a"]), gini_cost, 5, Limits(max_depth=3)
    yield pair, squared_error, 2, Limits(max_depth=1)
    for labels in ([0], [1, 1], [0, 1], [0, 0, 0], [1, 0, 1], [2, 2], [-1, 1], [0, 2, 1], [3] * 4):
        yield np.array(labels), gini_cost, 0, Limits()
    yield np.array(["Iris versicolor", "Iris virginica"]), gini_cost, 0, Limits()
    n, depth = int(rng.integers(1030, 1100)), int(rng.integers(30, 60))
    all_but_one = np.repeat([0, 1], [n - 1, 1])
    yield all_but_one, gini_cost, depth, Limits(depth + 1, n)
    yield all_but_one[-300:], gini_cost, depth, Limits(depth)
    yield all_but_one[-300:], gini_cost, 0, Limits(min_samples_split=301)
    for k in range(24):
        n, depth = int(rng.integers(4, 20)), int(rng.integers(1, 6))
        y, cost, _value = random_task(rng, n, classes=k % 8 < 4)
        impurity = cost(y) / n
        # Every limit is just short of stopping the node. Then at most one limit is tightened.
        loose = Limits(depth + 1, n, 1, round(0.8 * impurity, 3))
        tighter: list[dict[str, Any]] = [
            {},
            {"max_depth": depth},
            {"min_samples_split": n + 1},
            {"min_impurity": round(1.2 * impurity, 3)},
        ]
        yield y, cost, depth, replace(loose, **tighter[k % 4])


def working(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> str:
    text = _("In this node, rows: {n}; distinct targets: {distinct}; cost per row: {impurity}.")
    return text.format(n=len(y), distinct=len(set(y)), impurity=number(cost(y) / len(y)))


SHOULD_STOP = Exercise(
    should_stop,
    cases=cases,
    working=working,
    hints=(
        "There are four reasons to stop, and any one of them is enough. Write each as a line of "
        "its own.",
        "`set(y)` holds each distinct target once. `limits.max_depth` may be None or 0, which mean "
        "opposite things, so tell them apart with `is None`.",
        "Name four booleans: there is one distinct target; a depth limit exists and is reached; "
        "the rows are fewer than the limit; the cost divided by the rows is under the limit. Join "
        "them with `or`.",
    ),
)


def stops(y: np.ndarray, cost: Cost, depth: int, limits: Limits, **instead: bool) -> bool:
    """The four stopping rules. A mistake gives its own verdict on a rule in `instead`."""
    rules = {
        "pure": len(set(y)) == 1,
        "deep": limits.max_depth is not None and depth >= limits.max_depth,
        "small": len(y) < limits.min_samples_split,
        "nearly_pure": cost(y) / len(y) < limits.min_impurity,
    }
    return any((rules | instead).values())


@SHOULD_STOP.mistake
def one_level_too_deep(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function lets a node at depth `max_depth` split. Its children would then lie deeper
    than the limit, so that node must already be a leaf."""
    return stops(y, cost, depth - 1, limits)


@SHOULD_STOP.mistake
def exactly_at_the_limit(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function stops a node at exactly `max_depth`, but not a deeper one. That is enough for
    a tree grown from depth 0, but this function may be asked about any depth."""
    return stops(y, cost, depth, limits, deep=depth == limits.max_depth)


@SHOULD_STOP.mistake
def zero_means_no_limit(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function reads `max_depth=0` as no limit. Python counts both 0 and None as false, but
    here only None means no limit. With 0, the root itself is a leaf."""
    return stops(y, cost, depth, replace(limits, max_depth=limits.max_depth or None))


@SHOULD_STOP.mistake
def compares_with_none(y: np.ndarray, cost: Cost, depth: int, limits: Any) -> bool:
    """`max_depth` is None when there is no limit, and Python cannot say whether a number is larger
    than None. Rule that case out before you compare."""
    is_pure = either(
        len(set(y)) == 1, False
    )  # A test of purity may come first, and end the function.
    return is_pure or depth >= limits.max_depth or stops(y, cost, depth, limits)


@SHOULD_STOP.mistake
def ignores_depth(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your results do not depend on `depth`. A node that has reached `limits.max_depth` must be a
    leaf, however mixed it is."""
    return stops(y, cost, depth, limits, deep=False)


@SHOULD_STOP.mistake
def size_off_by_one(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function stops a node with exactly `min_samples_split` rows. That is the smallest node
    that may still be split."""
    return stops(y, cost, depth, limits, small=len(y) <= limits.min_samples_split)


@SHOULD_STOP.mistake
def ignores_size(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your results do not depend on `min_samples_split`, the limit on this node's own rows. Its
    neighbour `min_samples_leaf` is about the children, and `best_question` sees to that."""
    return stops(y, cost, depth, limits, small=len(y) < limits.min_samples_leaf)


@SHOULD_STOP.mistake
def total_cost(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function compares the node's whole cost with `min_impurity`. A cost grows with the
    number of rows; an impurity is the cost per row."""
    return stops(y, cost, depth, limits, nearly_pure=cost(y) < limits.min_impurity)


@SHOULD_STOP.mistake
def stops_at_equal_impurity(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function stops when the impurity equals `min_impurity`. Some libraries do; here it must
    be under the limit."""
    return stops(y, cost, depth, limits, nearly_pure=cost(y) / len(y) <= limits.min_impurity)


@SHOULD_STOP.mistake
def splits_pure_nodes(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function lets a pure node go on. `min_impurity` does not catch it, since 0 is not under
    0, so purity needs a test of its own."""
    return stops(y, cost, depth, limits, pure=False)


@SHOULD_STOP.mistake
def purity_from_cost(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your function judges purity by the cost. Rounding can leave equal targets a cost just above
    0, and tiny targets have a tiny cost though they differ. Look at the targets themselves."""
    return stops(y, cost, depth, limits, pure=either(cost(y) == 0, cost(y) < 1e-12))


@SHOULD_STOP.mistake
def none_for_false(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool | None:
    """Your function stops the right nodes, but gives None for the others. When no rule applies, it
    still needs to return False."""
    return stops(y, cost, depth, limits) or None


@SHOULD_STOP.mistake
def zero_one_labels(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Your test of purity takes the targets to be 0 and 1. They can be any numbers or strings, so
    ask how many distinct ones there are."""
    pure = either(all(y == 0) or all(y == 1), np.mean(y) in (0, 1), sum(y) in (0, len(y)))
    return stops(y, cost, depth, limits, pure=pure)
