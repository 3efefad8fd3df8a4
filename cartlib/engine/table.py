"""The training rows, with each column ranked once for all the trees that are grown on them."""

import numpy as np

from cartlib.engine.batch import Batch


class Table:
    """Features as numbers. A category is a code from 0 up, and a gap is NaN."""

    def __init__(self, X: np.ndarray, categorical: np.ndarray) -> None:
        self.X = np.ascontiguousarray(X, dtype=float)  # (rows, columns)
        self.categorical = categorical  # (columns,)
        self.has_gaps = np.isnan(self.X).any(axis=0)  # (columns,)
        self.plain = ~(self.categorical | self.has_gaps)  # Numeric, with a value in every row.
        self.ranks = np.empty(X.shape[::-1], dtype=np.uint32)  # (columns, rows)
        for j, x in enumerate(self.X.T):
            self.ranks[j] = rank(x.copy())
        self.n_ranks = int(self.ranks.max()) + 1

    def ranks_in(self, batch: Batch, features: np.ndarray) -> np.ndarray:
        """Each row's rank in the columns that its node tries: (slots, nodes) → (slots, rows)."""
        cells = batch.groups.spread(features * len(self.X))
        cells += batch.rows
        return self.ranks.take(cells)


def rank(x: np.ndarray) -> np.ndarray:
    """How many distinct values are smaller than each. A gap's rank means nothing."""
    order, ranks = x.argsort(), np.zeros(len(x), dtype=np.uint32)
    rising = x[order]
    ranks[order[1:]] = (rising[1:] > rising[:-1]).cumsum()
    return ranks
