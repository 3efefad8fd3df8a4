"""Every threshold of numeric columns, for all the nodes of a batch at once."""

from math import prod

import numpy as np

from cartlib.engine.batch import Batch, Groups
from cartlib.engine.criteria import ClassCriterion, Scorer
from cartlib.engine.table import Table


class Sorter:
    """Sorts ranks within each node, by packing node, rank and place into one integer key.

    Sorting integers is several times faster than argsort, and twice as fast again in 32 bits. So
    each node gets a range of keys just large enough: its base + rank·2^bits + place in the node.
    """

    def __init__(self, groups: Groups, n_ranks: int) -> None:
        bits = np.frexp(groups.sizes - 1)[1].astype(np.int64)  # Enough for any place in the node.
        keys = Groups(n_ranks << bits)
        kind = np.uint32 if keys.stops[-1] <= 2**32 else np.int64
        self.bits = groups.spread(bits.astype(kind))  # These are all (rows,).
        self.mask = groups.spread(((1 << bits) - 1).astype(kind))
        self.base = groups.spread(keys.starts.astype(kind))
        self.base_and_place = self.base + groups.before.astype(kind)
        self.start = groups.spread(groups.starts.astype(kind))

    def sort(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The batch's positions in sorted order, and the ranks there. All are (slots, rows)."""
        keys = ranks << self.bits
        keys += self.base_and_place
        keys.sort(axis=1)  # Each node stays where it was.
        keys -= self.base
        order = ((keys & self.mask) + self.start).astype(np.intp, copy=False)
        keys >>= self.bits
        return order, keys


class Cuts:
    """Scores the cuts of a batch. `features` is (slots, nodes), and `ranks` is (slots, rows)."""

    def __init__(self, table: Table, batch: Batch, scorer: Scorer, min_leaf: int) -> None:
        self.table, self.batch, self.scorer, self.min_leaf = table, batch, scorer, min_leaf
        self.scan = scorer.scan(batch)
        groups = batch.groups
        self.lopsided = (groups.before + 1 < min_leaf) | (groups.after < min_leaf)  # (rows,)
        self.sorter = Sorter(groups, table.n_ranks)

    def score(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's rows in order, and the gain of a cut after each: both (slots, rows)."""
        order, ranks = self.sorter.sort(ranks)
        gains = self.scan(order)
        barred = np.ones(ranks.shape, dtype=bool)
        np.equal(ranks[:, :-1], ranks[:, 1:], out=barred[:, :-1])  # No cut parts equal values.
        barred |= self.lopsided
        np.putmask(gains, barred, -np.inf)
        return order, gains

    def best_gains(self, ranks: np.ndarray) -> np.ndarray:
        """(slots, nodes) The most that any cut gains, or −∞ if none is allowed."""
        if isinstance(self.scorer, ClassCriterion):
            counters = self.table.n_ranks * self.scorer.n_classes * len(self.batch)
            if counters <= len(self.batch.rows):
                return self._best_by_counting(ranks, self.scorer)
        return self.batch.groups.max(self.score(ranks)[1])

    def _best_by_counting(self, ranks: np.ndarray, criterion: ClassCriterion) -> np.ndarray:
        """Where values are few, counting the classes at each value is quicker than sorting."""
        batch, size = self.batch, len(ranks) * len(self.batch)
        shape = self.table.n_ranks, criterion.n_classes, len(ranks), len(batch)
        cells = ranks * np.intp(criterion.n_classes * size)
        cells += batch.targets * size + batch.groups.owner
        cells += np.arange(0, size, len(batch))[:, None]
        left = np.bincount(cells.ravel(), minlength=prod(shape)).reshape(shape).cumsum(axis=0)
        right = left[-1] - left  # (ranks, classes, slots, nodes)
        n_left = left.sum(axis=1)  # (ranks, slots, nodes)
        n_right = batch.groups.sizes - n_left
        left_cost = criterion.cost(np.maximum(n_left, 1), criterion.term(left).sum(axis=1))
        right_cost = criterion.cost(np.maximum(n_right, 1), criterion.term(right).sum(axis=1))
        gains = left_cost[-1] - left_cost - right_cost  # At the last rank, all rows are left.
        return np.where(np.minimum(n_left, n_right) >= self.min_leaf, gains, -np.inf).max(axis=0)

    def thresholds(self, features: np.ndarray, floors: np.ndarray, midpoint: bool) -> np.ndarray:
        """(slots, nodes) The lowest threshold whose gain reaches the floor."""
        order, gains = self.score(self.table.ranks_in(self.batch, features))
        places = self.batch.groups.first_reaching(gains, floors)
        places += np.arange(0, order.size, order.shape[1])[:, None]
        low = self.table.X[self.batch.rows[order.take(places)], features]
        if not midpoint:
            return low
        high = self.table.X[self.batch.rows[order.take(places + 1, mode="clip")], features]
        with np.errstate(invalid="ignore"):  # Halfway from −∞ to ∞.
            middle = low / 2 + high / 2
        return np.where((low <= middle) & (middle < high), middle, low)  # Neighbours have none.
