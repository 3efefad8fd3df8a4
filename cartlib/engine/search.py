"""The best question for each node of a batch, and its surrogates.

A search has two passes. The first finds only how much each feature can gain. The second goes back
to the features that won, and finds the question.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartlib.engine.batch import Batch
from cartlib.engine.criteria import Agreement, Scorer
from cartlib.engine.cuts import Cuts
from cartlib.engine.questions import NO_FEATURE, SURROGATES, Questions
from cartlib.engine.subsets import Proposer, Subsets, by_vote
from cartlib.engine.table import Table

BLOCK = 2**15
"""About how many values, slots × rows, are scored at a time."""


@dataclass(frozen=True)
class Rules:
    """Which questions may be asked of a table, and how they are scored."""

    table: Table
    scorer: Scorer
    propose: Proposer
    min_leaf: int
    midpoint: bool


class Search:
    """Both passes over one batch. `features` is (slots, nodes): the columns that each node tries.

    A slot is a row of that array. In a forest, it holds a different column for each node.
    Plain columns, which are numeric and have no gaps, share their rows, so many are scored at once.
    Any other column is scored alone, on the rows that have a value in it.
    """

    def __init__(self, rules: Rules, batch: Batch) -> None:
        self.rules, self.table, self.batch = rules, rules.table, batch

    @cached_property
    def cuts(self) -> Cuts:
        return self._cuts(self.batch)

    def best_gains(self, features: np.ndarray) -> np.ndarray:
        """(slots, nodes) The most that each feature gains, or −∞ if it allows no question."""
        best = np.full(features.shape, -np.inf)
        ranks = self.table.ranks_in(self.batch, features)
        for slots, plain in self._plain_blocks(features):
            best[slots] = np.where(plain, self.cuts.best_gains(ranks[slots]), -np.inf)
        for j, present in self._other_columns(features):
            if self.table.categorical[j]:
                for ways, gains in self._subsets(j, present):
                    best[self._find(j, features, ways.nodes)] = ways.by_node.max(gains)
            else:
                gains = self._cuts(present).best_gains(self.table.ranks[present.rows, j][None])
                best[self._find(j, features, present.nodes)] = gains[0]
        return best

    def record(self, features: np.ndarray, floors: np.ndarray, questions: Questions) -> None:
        """Write down each feature's first question whose gain reaches the floor, or else its best.

        `questions` has room for one question in each slot of each node of the level.
        """
        q = self.batch.nodes * len(features) + np.arange(len(features))[:, None]  # (slots, nodes)
        questions.feature[q] = features
        for slots, plain in self._plain_blocks(features):
            found = self.cuts.thresholds(features[slots], floors[slots], self.rules.midpoint)
            questions.threshold[q[slots]] = np.where(plain, found, np.nan)
        for j, present in self._other_columns(features):
            if self.table.categorical[j]:
                for ways, gains in self._subsets(j, present):
                    at = self._find(j, features, ways.nodes)
                    ways.record(ways.by_node.first_reaching(gains, floors[at]), questions, q[at])
            else:
                at, column = self._find(j, features, present.nodes), np.full((1, len(present)), j)
                found = self._cuts(present).thresholds(column, floors[at], self.rules.midpoint)
                questions.threshold[q[at]] = found[0]

    def _plain_blocks(self, features: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A few slots at a time, with a mask of where they hold a plain column."""
        plain = (features != NO_FEATURE) & self.table.plain[features]
        slots = plain.any(axis=1).nonzero()[0]
        step = max(1, BLOCK // len(self.batch.rows))
        for i in range(0, len(slots), step):
            yield slots[i : i + step], plain[slots[i : i + step]]

    def _other_columns(self, features: np.ndarray) -> Iterator[tuple[int, Batch]]:
        """Each column that is not plain, with the nodes that try it and the rows that have it."""
        others = features[(features != NO_FEATURE) & ~self.table.plain[features]]
        for j in np.bincount(others).nonzero()[0].tolist():
            batch = self.batch.keep_nodes((features == j).any(axis=0))
            if self.table.has_gaps[j]:
                batch = batch.keep_rows(~np.isnan(self.table.X[batch.rows, j]))
            if len(batch):
                yield j, batch

    def _cuts(self, batch: Batch) -> Cuts:
        return Cuts(self.table, batch, self.rules.scorer, self.rules.min_leaf)

    def _subsets(self, j: int, batch: Batch) -> Iterator[tuple[Subsets, np.ndarray]]:
        """The ways to part the nodes by column j, with their gains."""
        for ways in self.rules.propose(batch, self.table.X[batch.rows, j]):
            if len(ways.owner):
                n_right = ways.cells.batch.groups.sizes[ways.owner] - ways.n_left
                allowed = np.minimum(ways.n_left, n_right) >= self.rules.min_leaf
                gains = self.rules.scorer.gains(ways.cells.batch, ways)
                yield ways, np.where(allowed, gains, -np.inf)

    def _find(self, j: int, features: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, ...]:
        """The index into `features` at which each of these nodes tries column j."""
        places = self.batch.nodes.searchsorted(nodes)
        return (features[:, places] == j).argmax(axis=0), places


def find_splits(
    rules: Rules, batch: Batch, features: np.ndarray, tolerance: np.ndarray, splits: Questions
) -> None:
    """Give each node the first question that is within its tolerance of the best, if it has any."""
    search = Search(rules, batch)
    gains = search.best_gains(features)
    floor = gains.max(axis=0) - tolerance
    first = features[(gains >= floor).argmax(axis=0), np.arange(len(batch))]
    search.record(np.where(floor > -np.inf, first, NO_FEATURE)[None], floor[None], splits)


def find_surrogates(rules: Rules, votes: Batch, splits: Questions, surrogates: Questions) -> None:
    """Give each node the questions that best mimic its split, if they beat following the majority.

    The batch's targets say where the split sends each row, as Agreement describes.
    """
    groups, X = votes.groups, rules.table.X
    search = Search(replace(rules, scorer=Agreement(), propose=by_vote, min_leaf=1), votes)
    columns = np.arange(X.shape[1])[:, None].repeat(len(votes), axis=1)
    agreeing = search.best_gains(columns)
    majority = (groups.sum(np.abs(votes.targets)) + np.abs(groups.sum(votes.targets))) / 2
    useful = (agreeing > majority) & (columns != splits.feature[votes.nodes])

    best = np.argsort(-np.where(useful, agreeing, 0), axis=0, kind="stable")[:SURROGATES]
    features = np.full((SURROGATES, len(votes)), NO_FEATURE)
    features[: len(best)] = np.where(np.take_along_axis(useful, best, axis=0), best, NO_FEATURE)
    search.record(features, np.full(features.shape, np.inf), surrogates)

    for rank in range(len(best)):  # A cut that disagrees more often than not is turned round.
        q = votes.nodes * SURROGATES + rank
        sides = surrogates.sides(groups.spread(q), X, votes.rows)
        surrogates.flipped[q] = groups.sum(as_votes(sides) * votes.targets) < 0


def as_votes(sides: np.ndarray) -> np.ndarray:
    """+1 for LEFT, −1 for RIGHT and 0 for UNKNOWN."""
    return np.array([1, -1, 0]).take(sides)
