"""Rows grouped by node, so that one NumPy call serves many nodes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np


class Groups:
    """A division of an array's last axis into consecutive runs, none of them empty."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes  # (groups,)
        self.stops = sizes.cumsum()
        self.starts = self.stops - sizes

    @classmethod
    def of_equal(cls, values: np.ndarray) -> Groups:
        """The runs of equal neighbours."""
        is_edge = np.ones(len(values) + 1, dtype=bool)
        is_edge[1:-1] = values[1:] != values[:-1]
        edges = is_edge.nonzero()[0]
        return cls(edges[1:] - edges[:-1])

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owner(self) -> np.ndarray:
        """The group that each item is in."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def before(self) -> np.ndarray:
        """For each item, how many of its group come before it."""
        return np.arange(self.sizes.sum()) - self.spread(self.starts)

    @cached_property
    def after(self) -> np.ndarray:
        """For each item, how many of its group come after it."""
        return self.spread(self.sizes - 1) - self.before

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Give each item its group's value: (..., groups) → (..., items)."""
        return values.repeat(self.sizes, axis=-1)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """(..., items) → (..., groups)."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def max(self, values: np.ndarray) -> np.ndarray:
        """(..., items) → (..., groups)."""
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def first_reaching(self, values: np.ndarray, floors: np.ndarray) -> np.ndarray:
        """Where each group first reaches its floor or, failing that, its maximum."""
        reached = values >= self.spread(np.minimum(floors, self.max(values)))
        places = np.where(reached, np.arange(values.shape[-1]), values.shape[-1])
        return np.minimum.reduceat(places, self.starts, axis=-1)


@dataclass(frozen=True)
class Batch:
    """Some nodes of one level with their rows, each node's rows side by side."""

    nodes: np.ndarray
    """(nodes,) Each node's number within its level, rising."""
    groups: Groups
    rows: np.ndarray
    """(rows,) Row numbers in the table. In a bootstrap sample they repeat."""
    targets: np.ndarray
    """(rows,) Each row's target as an integer, in the form that the criterion scores."""

    def __len__(self) -> int:
        return len(self.nodes)

    def keep_nodes(self, mask: np.ndarray) -> Batch:
        """Only these nodes."""
        if mask.all():
            return self
        kept = self.groups.spread(mask).nonzero()[0]
        groups = Groups(self.groups.sizes[mask])
        return Batch(self.nodes[mask], groups, self.rows[kept], self.targets[kept])

    def keep_rows(self, mask: np.ndarray) -> Batch:
        """Only these rows, and only the nodes that have any of them."""
        if mask.all():
            return self
        kept, sizes = mask.nonzero()[0], self.groups.sum(mask)
        groups = Groups(sizes[sizes > 0])
        return Batch(self.nodes[sizes > 0], groups, self.rows[kept], self.targets[kept])

    def pieces(self, size: int) -> Iterator[Batch]:
        """Batches of about this many rows, or of one node that is larger."""
        sizes, starts, stops = self.groups.sizes, self.groups.starts, self.groups.stops
        if len(self) == 1 or 0 < len(self.rows) <= size:
            yield self
            return
        # Nodes stay together if they start in the same stretch and neither is large.
        stretches = Groups.of_equal(2 * (starts // size) + (sizes > size))
        for a, b in pairwise([0, *stretches.stops]):
            span = slice(starts[a], stops[b - 1])
            yield Batch(self.nodes[a:b], Groups(sizes[a:b]), self.rows[span], self.targets[span])
