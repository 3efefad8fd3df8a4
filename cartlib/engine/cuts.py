"""Every threshold of numeric columns, for all the nodes of a batch at once."""

import numpy as np

from cartlib.engine.batch import Batch
from cartlib.engine.criteria import Scorer
from cartlib.engine.table import Table


class Cuts:
    """Scores the cuts of a batch. It takes `features` as (slots, nodes): a column for each node."""

    def __init__(self, table: Table, batch: Batch, scorer: Scorer, min_leaf: int) -> None:
        self.table, self.batch, self.scan = table, batch, scorer.scan(batch)
        groups, n = batch.groups, len(batch.rows)
        self.lopsided = (groups.before + 1 < min_leaf) | (groups.after < min_leaf)  # (rows,)
        # A sort key holds, from its high bits down: node, rank of the value, place in the batch.
        # Sorting such integers is several times faster than argsort.
        self.place_bits = n.bit_length()
        node_shift = table.rank_bits + self.place_bits
        key_type = np.int32 if len(batch) << node_shift <= 2**31 else np.int64
        self.unranked_keys = (groups.owner << node_shift | np.arange(n)).astype(key_type)

    def score(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's rows in order, and the gain of a cut after each: both (slots, rows)."""
        ranks = self.table.ranks_at(self.batch.rows, self.batch.groups.spread(features))
        keys = ranks.astype(self.unranked_keys.dtype, copy=False)
        keys <<= self.place_bits
        keys |= self.unranked_keys
        keys.sort(axis=1)
        order = (keys & ((1 << self.place_bits) - 1)).astype(np.intp, copy=False)
        gains = self.scan(order)
        keys >>= self.place_bits
        barred = np.ones(keys.shape, dtype=bool)
        np.equal(keys[:, :-1], keys[:, 1:], out=barred[:, :-1])  # No cut parts equal values.
        barred |= self.lopsided
        np.putmask(gains, barred, -np.inf)
        return order, gains

    def best_gains(self, features: np.ndarray) -> np.ndarray:
        """(slots, nodes) The most that any cut gains, or −∞ if none is allowed."""
        return self.batch.groups.max(self.score(features)[1])

    def thresholds(self, features: np.ndarray, floors: np.ndarray, midpoint: bool) -> np.ndarray:
        """(slots, nodes) The lowest threshold whose gain reaches the floor."""
        order, gains = self.score(features)
        places = self.batch.groups.first_reaching(gains, floors)
        places += np.arange(0, order.size, order.shape[1])[:, None]
        low = self.table.X[self.batch.rows[order.take(places)], features]
        if not midpoint:
            return low
        high = self.table.X[self.batch.rows[order.take(places + 1, mode="clip")], features]
        with np.errstate(invalid="ignore"):  # Halfway from −∞ to ∞.
            middle = low / 2 + high / 2
        return np.where((low <= middle) & (middle < high), middle, low)  # Neighbours have none.
