"""Lesson 04: growing a whole tree."""

from collections.abc import Callable, Collection

import numpy as np

from cartlib.checks import checked
from cartlib.textbook.regression import leaf_value, squared_error
from cartlib.ties import TOLERANCE, first_best
from cartlib.tree import Cost, Label, Limits, Node, Split


@checked()
def questions(X: np.ndarray, categorical: Collection[int] = ()) -> list[Split]:
    """Every question that parts the rows of X. `categorical` lists the columns of categories."""
    found = []
    for j, x in enumerate(X.T):
        values = np.unique(x).tolist()
        if j in categorical:
            found += [Split(j, categories={a}) for a in (values if len(values) > 2 else values[1:])]
        else:
            found += [Split(j, threshold=s) for s in values[:-1]]
    return found


@checked()
def best_question(
    X: np.ndarray,
    y: np.ndarray,
    cost: Cost,
    categorical: Collection[int] = (),
    min_samples_leaf: int = 1,
) -> Split | None:
    """The allowed question whose two sides cost least in total; None if none is allowed."""
    ### BEGIN SOLUTION
    losses = {}
    for split in questions(X, categorical):
        left = split.left_rows(X)
        if min(left.sum(), (~left).sum()) >= min_samples_leaf:
            losses[split] = cost(y[left]) + cost(y[~left])
    return first_best(losses, scale=cost(y))
    ### END SOLUTION


@checked()
def should_stop(y: np.ndarray, cost: Cost, depth: int, limits: Limits) -> bool:
    """Is this node pure, too deep, too small or nearly pure, so that it must be a leaf?"""
    ### BEGIN SOLUTION
    pure = len(set(y)) == 1
    too_deep = limits.max_depth is not None and depth >= limits.max_depth
    too_small = len(y) < limits.min_samples_split
    nearly_pure = cost(y) / len(y) < limits.min_impurity * (1 - TOLERANCE)  # Not by rounding.
    return pure or too_deep or too_small or nearly_pure
    ### END SOLUTION


@checked()
def grow_tree(
    X: np.ndarray,
    y: np.ndarray,
    cost: Cost = squared_error,
    value: Callable[[np.ndarray], Label] = leaf_value,
    categorical: Collection[int] = (),
    limits: Limits = Limits(),
    depth: int = 0,
) -> Node:
    """The CART tree for these rows. Every node records len(y), value(y) and cost(y)."""
    ### BEGIN SOLUTION
    leaf = Node(len(y), value(y), cost(y))
    if should_stop(y, cost, depth, limits):
        return leaf
    split = best_question(X, y, cost, categorical, limits.min_samples_leaf)
    if split is None:
        return leaf
    yes = split.left_rows(X)
    left = grow_tree(X[yes], y[yes], cost, value, categorical, limits, depth + 1)
    right = grow_tree(X[~yes], y[~yes], cost, value, categorical, limits, depth + 1)
    return Node(leaf.n, leaf.value, leaf.cost, split, left, right)
    ### END SOLUTION
