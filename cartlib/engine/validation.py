"""Each subtree's loss on held-out rows, from one tree per fold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cartlib.engine.batch import TreeBatch
from cartlib.engine.growing import grow_batch, in_batches
from cartlib.engine.pruning import link_strengths
from cartlib.engine.recipe import Recipe
from cartlib.engine.settings import GINI
from cartlib.ties import TOLERANCE

Fold = tuple[np.ndarray, np.ndarray]
"""(rows,) How many times each row is counted in training, and how many times it is held out."""


def held_out_losses(
    recipe: Recipe,
    alphas: np.ndarray,
    folds: Iterable[Fold],
    each: Callable[..., Iterable[Any]] = map,
) -> tuple[np.ndarray, np.ndarray]:
    """The mean loss of the subtree that starts at each α, and its standard error, as in rpart.

    `each` is `map`, or a `map` on threads.
    """
    candidates = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), 10 * alphas[-1])
    unit = 1.0  # Of y. Losses are squared again for the standard error, so they are kept near 1.
    if not recipe.settings.n_classes:
        unit = 2.0 ** np.frexp(np.ptp(recipe.y[recipe.count > 0]))[1]
    recipe = replace(recipe, only_for_table=True)
    weight, sums, times_held = recipe.scaled_weight, 0.0, np.zeros(len(recipe.y))
    for more, held in each(partial(fold_sums, recipe, candidates, unit), in_batches(folds, recipe)):
        sums, times_held = sums + more, times_held + held
    # Sums over the held-out rows, named for their terms. The variance is Σ w²·(loss − mean)² / Σ w.
    w_loss, w2_loss, w2_loss2 = np.maximum(sums, 0)
    w, w2 = weight @ times_held, weight**2 @ times_held
    mean = w_loss / w
    variance = (w2_loss2 - 2 * mean * w2_loss + mean**2 * w2) / w
    se = np.sqrt(np.maximum(variance, 0) / (weight @ np.minimum(times_held, recipe.count)))
    return unit**2 * mean, unit**2 * se


def fold_sums(
    recipe: Recipe, alphas: np.ndarray, unit: float, folds: Sequence[Fold]
) -> tuple[np.ndarray, np.ndarray]:
    """(3, alphas) The sums of `add_losses` over some folds, and each row's times held out."""
    from cartlib.engine.loops import links

    train, held = (np.array(counts) for counts in zip(*folds, strict=True))
    trees = grow_batch(recipe, train)
    table = class_losses(trees, recipe) if trees.value.ndim == 2 else trees.value[:, None] / unit
    leaves, losses = trees.leaves_of(recipe.table.doubles, held > 0), np.zeros((3, len(trees.n)))
    rows = recipe.y / unit, recipe.scaled_weight
    links.add_losses(leaves, held, trees.parents(), *rows, table, losses)
    return subtree_sums(trees, losses, alphas, recipe.weight @ recipe.count), held.sum(axis=0)


def class_losses(trees: TreeBatch, recipe: Recipe) -> np.ndarray:
    """(nodes, classes) The held-out loss of a row of each class at each node."""
    value, weight, classes = trees.value, trees.weight[:, None], np.arange(trees.value.shape[1])
    if recipe.prune_by_errors:
        return (classes != trees.prediction[:, None]).astype(float)
    if recipe.settings.criterion == GINI:  # The Brier score, Σ (share − 1 or 0)².
        shares = value / weight
        return 1 - 2 * shares + (shares**2).sum(axis=1, keepdims=True)
    # The log loss, in bits. One more row, shared among the classes, keeps it finite.
    one_row = weight / trees.n[:, None]
    return -np.log2((value + one_row / len(classes)) / (weight + one_row))


def subtree_sums(
    trees: TreeBatch, values: np.ndarray, alphas: np.ndarray, weight: float
) -> np.ndarray:
    """Add up values over the leaves of the best subtrees at each α: (k, nodes) → (k, alphas).

    The alphas are for a sample of the given weight, and a lighter tree takes them in proportion.
    """
    from cartlib.engine.loops import links

    parents, scales = trees.parents(), (weight / trees.weight[trees.roots]).repeat(trees.sizes)
    strengths = (link_strengths(trees) - TOLERANCE * trees.cost) * scales
    links.lower_to_ancestors(parents, strengths)
    # A node is a leaf from the first α at which it asks nothing until its parent asks nothing.
    start = (alphas * (1 + TOLERANCE)).searchsorted(strengths)
    stop = start[parents]
    stop[trees.roots] = len(alphas)
    ever, size = start < stop, len(alphas) + 1
    changes = [
        np.bincount(start[ever], row, size) - np.bincount(stop[ever], row, size)
        for row in values[:, ever]
    ]
    return np.cumsum(changes, axis=1)[:, :-1]


def choose_subtree(losses: np.ndarray, ses: np.ndarray, one_se: bool) -> int:
    """The smallest subtree with the lowest loss, or within one standard error of the lowest."""

    def last_under(limit: float) -> int:
        return int((losses <= limit * (1 + TOLERANCE)).nonzero()[0][-1])

    best = last_under(losses.min())
    return last_under(losses[best] + ses[best]) if one_se else best
