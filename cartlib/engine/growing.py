"""Growing a tree, a level at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from cartlib.engine.batch import Batch, Groups
from cartlib.engine.criteria import Criterion, Summary
from cartlib.engine.questions import NO_FEATURE, SURROGATES, Forks, Questions
from cartlib.engine.search import Rules, as_votes, find_splits, find_surrogates
from cartlib.engine.subsets import Proposer, by_mean, for_many_classes, one_against_the_rest
from cartlib.engine.table import Table
from cartlib.engine.tree import ArrayTree
from cartlib.ties import TOLERANCE
from cartlib.tree import Limits

BATCH = 2**14
"""About how many rows are searched together. More would not stay in the processor's cache."""


@dataclass(frozen=True)
class Grower:
    """Everything that decides a tree, except which rows it is grown on."""

    table: Table
    y: np.ndarray
    """(rows,) Floats, or class numbers from 0 up."""
    criterion: Criterion
    limits: Limits
    midpoint: bool
    one_vs_rest: bool
    prune_by_errors: bool
    max_features: int | None = None

    def grow(self, rows: np.ndarray, rng: np.random.Generator | None = None) -> ArrayTree:
        """The tree for these rows. With an rng, each node draws max_features columns to try."""
        rules = Rules(
            self.table,
            self.criterion,
            self._proposer(),
            self.limits.min_samples_leaf,
            self.midpoint,
        )
        groups = Groups(np.array([len(rows)]))
        levels, forks = [], []
        for depth in count():  # `rows` holds the rows of this level's nodes, as `groups` says.
            summary = self.criterion.summarise(self.y[rows], groups)
            level = Batch(np.arange(len(groups)), groups, rows, summary.targets)
            splits = Questions.blank(len(level))
            for batch in level.keep_nodes(self._may_split(groups, summary, depth)).pieces(BATCH):
                self._split(rules, batch, TOLERANCE * summary.scale, splits, rng)
            parents = level.keep_nodes(splits.feature != NO_FEATURE)
            fork, sides = send_on(rules, parents, splits)
            levels.append((groups.sizes, summary.value, summary.cost))
            forks.append(fork)
            if not len(parents):
                break
            rows, groups = children(parents, sides)
        n, value, impurity = map(np.concatenate, zip(*levels, strict=True))
        cost = (n - value.max(axis=1)).astype(float) if self.prune_by_errors else impurity
        return ArrayTree(n, value, impurity, cost, Forks.join(forks))

    def _proposer(self) -> Proposer:
        if self.one_vs_rest:
            return one_against_the_rest
        return for_many_classes if self.criterion.n_classes > 2 else by_mean

    def _may_split(self, groups: Groups, summary: Summary, depth: int) -> np.ndarray:
        """(nodes,) Which nodes no stopping rule makes a leaf."""
        limits, n = self.limits, groups.sizes
        shallow = limits.max_depth is None or depth < limits.max_depth
        large = n >= max(limits.min_samples_split, 2 * limits.min_samples_leaf)
        impure = (summary.scale > 0) & (summary.cost / n >= limits.min_impurity * (1 - TOLERANCE))
        return shallow & large & impure

    def _split(
        self,
        rules: Rules,
        batch: Batch,
        tolerance: np.ndarray,
        splits: Questions,
        rng: np.random.Generator | None,
    ) -> None:
        """Find the batch's splits. A node whose columns allow no question draws more."""
        waiting = np.ones(len(batch), dtype=bool)
        for features in self._draws(len(batch), rng):
            part = batch.keep_nodes(waiting)
            find_splits(rules, part, features[:, waiting], tolerance[part.nodes], splits)
            waiting = splits.feature[batch.nodes] == NO_FEATURE
            if not waiting.any():
                break

    def _draws(self, n_nodes: int, rng: np.random.Generator | None) -> Iterator[np.ndarray]:
        """(slots, nodes) Each node's next columns, in rising order, until it has had them all."""
        columns = np.arange(self.table.X.shape[1])[:, None].repeat(n_nodes, axis=1)
        if rng is None or self.max_features is None:
            yield columns
            return
        columns = rng.permuted(columns, axis=0)
        for i in range(0, len(columns), self.max_features):
            yield np.sort(columns[i : i + self.max_features], axis=0)


def send_on(rules: Rules, parents: Batch, splits: Questions) -> tuple[Forks, np.ndarray]:
    """A level's forks, and the side to which they send each row of the nodes that split."""
    X, nodes, size = rules.table.X, parents.groups.spread(parents.nodes), len(splits.feature)
    sides = splits.sides(nodes, X, parents.rows)
    votes = replace(parents, targets=as_votes(sides))
    forks = Forks(splits, None, np.zeros(size, dtype=np.int8))
    forks.majority[parents.nodes] = parents.groups.sum(votes.targets) < 0  # A tie goes left.
    if rules.table.has_gaps.any():
        forks.surrogates = Questions.blank(size * SURROGATES)
        for batch in votes.pieces(BATCH):
            find_surrogates(rules, batch, splits, forks.surrogates)
    return forks, forks.settle(sides, nodes, X, parents.rows)


def children(parents: Batch, sides: np.ndarray) -> tuple[np.ndarray, Groups]:
    """The next level's rows and groups: each parent's left child, then its right."""
    child = 2 * parents.groups.owner + sides
    keys = child << 32 | parents.rows
    keys.sort()
    return keys & (2**32 - 1), Groups(np.bincount(child))
