"""The training rows, with each column ranked once for all the trees that are grown on them."""

import numpy as np


class Table:
    """Features as numbers. A category is a code from 0 up, and a gap is NaN."""

    def __init__(self, X: np.ndarray, categorical: np.ndarray) -> None:
        self.X = np.ascontiguousarray(X, dtype=float)  # (rows, columns)
        self.categorical = categorical  # (columns,)
        self.has_gaps = np.isnan(self.X).any(axis=0)  # (columns,)
        self.ranks = np.empty(X.shape[::-1], dtype=np.int32)  # (columns, rows)
        for j, x in enumerate(self.X.T):
            self.ranks[j] = np.unique(x, return_inverse=True)[1]  # Equal values share a rank.
        self.rank_bits = int(self.ranks.max()).bit_length()

    def ranks_at(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        """The rank of each cell. The two arguments broadcast."""
        return self.ranks.take(features * len(self.X) + rows)
