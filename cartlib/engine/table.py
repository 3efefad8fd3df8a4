"""The training rows, with each column ranked once for all the trees that are grown on them."""

import numpy as np

from cartlib.engine.batch import Batch

TILE = 2**10
"""How many rows are turned into columns at a time: few enough to stay in the cache."""


class Table:
    """Features as numbers. A category is a code from 0 up, and a gap is NaN."""

    def __init__(self, X: np.ndarray, categorical: np.ndarray) -> None:
        self.X = np.ascontiguousarray(X, dtype=float)  # (rows, columns)
        self.categorical = categorical  # (columns,)
        self.has_gaps = np.isnan(self.X).any(axis=0)  # (columns,)
        self.plain = ~(self.categorical | self.has_gaps)  # Numeric, with a value in every row.
        self.ranks = np.empty(X.shape, dtype=np.uint32)  # (rows, columns)
        for j, x in enumerate(self.X.T):
            self.ranks[:, j] = rank(x.copy())
        self.n_ranks = int(self.ranks.max()) + 1

    def ranks_in(self, batch: Batch, features: np.ndarray) -> np.ndarray:
        """Each row's rank in the columns that its node tries: (slots, nodes) → (slots, rows)."""
        n_columns = self.X.shape[1]
        if len(features) == n_columns and (np.arange(n_columns) == features.T).all():
            # Fetching whole rows takes one trip to memory for each, rather than one for each cell.
            ranks = np.empty((n_columns, len(batch.rows)), dtype=np.uint32)
            for i in range(0, len(batch.rows), TILE):
                ranks[:, i : i + TILE] = self.ranks.take(batch.rows[i : i + TILE], axis=0).T
            return ranks
        return self.ranks.take(batch.groups.spread(features) + batch.rows * n_columns)


def rank(x: np.ndarray) -> np.ndarray:
    """How many distinct values are smaller than each. A gap's rank means nothing."""
    order, ranks = x.argsort(), np.zeros(len(x), dtype=np.uint32)
    rising = x[order]
    ranks[order[1:]] = (rising[1:] > rising[:-1]).cumsum()
    return ranks
