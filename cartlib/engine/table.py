"""The training rows, with each column ranked once for all the trees that are grown on them."""

from functools import cached_property

import numpy as np

MAX_ROWS = 2**27
"""The most rows for which the number of any node's surrogate fits in 32 bits."""
CELLS_AT_A_TIME = 2**16
"""Columns are sorted in blocks that fit in the processor's cache."""
RANKS_WORTH_SORTING = 400
"""If every node looks at every column, a column with more values than this is quicker kept sorted.
So is a column with a value for every four rows."""


class RankedTable:
    """Features as numbers. A category is a code from 0 up, and a gap is NaN.

    `looked_at` is the share of the columns that a node will read. `RankedColumns`, in
    loops/records.py, says what `lines` and `examples` hold.
    """

    def __init__(self, X: np.ndarray, categorical: np.ndarray, looked_at: float) -> None:
        from cartlib.engine.loops import ranking

        if len(X) > MAX_ROWS:
            raise ValueError(f"X has {len(X):,} rows, over the limit of {MAX_ROWS:,}.")
        self.X = X  # (rows, columns)
        self.categorical = categorical  # (columns,)
        self.lines: np.ndarray = np.empty(X.shape[::-1], np.uint32)
        self.n_values, self.has_gaps = np.empty(X.shape[1], np.int64), np.empty(X.shape[1], bool)
        width, examples = max(1, CELLS_AT_A_TIME // len(X)), []
        # Every split must partition every sorted column, which pays less the fewer are read.
        max_ranks = int(min(min(RANKS_WORTH_SORTING, len(X) / 4) / looked_at**3, MAX_ROWS))
        for block in (slice(j, j + width) for j in range(0, X.shape[1], width)):
            values = np.array(X[:, block].T, dtype=float, order="C")
            found = np.empty(values.size + 1, np.uint32)
            facts = self.lines[block], self.n_values[block], self.has_gaps[block], found
            orders = sorting_orders(values)
            size = ranking.rank_columns(values, orders, categorical[block], max_ranks, *facts)
            examples.append(found[:size].copy())
        self.examples = np.concatenate(examples)
        self.is_sorted = ~categorical & (self.n_values > max_ranks)
        self.max_categories = int(np.maximum(self.n_values, 1)[categorical].max(initial=0))

    @cached_property
    def doubles(self) -> np.ndarray:
        """X in float64, which `leaves_of` needs."""
        return np.asarray(self.X, float)


def sorting_orders(values: np.ndarray) -> np.ndarray:
    """The argsort of each line. Small whole numbers, which are common, are sorted by counting."""
    with np.errstate(invalid="ignore"):
        small = values.astype(np.uint16)
    is_small, orders = (small == values).all(axis=1), np.empty(values.shape, np.int64)
    orders[is_small] = small[is_small].argsort(axis=1, kind="stable")
    orders[~is_small] = values[~is_small].argsort(axis=1)
    return orders
