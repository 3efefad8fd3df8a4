"""Growing trees, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from cartlib.engine.batch import TreeBatch
from cartlib.engine.recipe import Recipe
from cartlib.engine.tree import ArrayTree, trees_in

Item = TypeVar("Item")

ROWS_IN_A_BATCH = 2**16
"""Small trees are grown together, since Python's part in a batch takes as long as a small tree."""


def in_batches(items: Iterable[Item], recipe: Recipe) -> Iterator[list[Item]]:
    """Items, one for each tree. The batches do not depend on how many threads will take them."""
    remaining, size = iter(items), max(1, ROWS_IN_A_BATCH // len(recipe.y))
    while batch := list(islice(remaining, size)):
        yield batch


def grow_batch(recipe: Recipe, counts: np.ndarray, seeds: list[int] | None = None) -> TreeBatch:
    """A tree for each line of `counts`, which says how many times the tree counts each row.

    The trees draw their columns from `seeds`, if they do not try all columns.
    """
    from cartlib.engine.from_loops import as_batch
    from cartlib.engine.to_loops import run_loops

    batch = as_batch(recipe, *run_loops(recipe, counts, seeds or [0] * len(counts)))
    if recipe.max_leaves is None:
        return batch
    return TreeBatch.joined([tree.best_first(recipe.max_leaves) for tree in trees_in(batch)])


def grow_on_all_rows(recipe: Recipe) -> ArrayTree:
    """One tree, which is not yet pruned."""
    return trees_in(grow_batch(recipe, recipe.count[None]))[0]
