"""The subsets of a categorical column that are worth trying, for all the nodes of a batch."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from cartlib.engine.batch import Batch, Groups
from cartlib.engine.questions import LEFT, RIGHT, UNKNOWN, Questions

MAX_EXHAUSTIVE = 10
"""With three classes or more, a node with up to this many categories tries every subset."""


class Cells:
    """A batch's rows, grouped further by category. A cell is one category in one node."""

    def __init__(self, batch: Batch, codes: np.ndarray) -> None:
        keys = batch.groups.owner << 32 | codes.astype(np.int64)
        self.batch, self.order = batch, keys.argsort()
        self.rows = Groups.of_equal(keys[self.order])  # The sorted rows, by cell.
        firsts = keys[self.order[self.rows.starts]]
        self.code = firsts & (2**32 - 1)  # (cells,) Rising within each node.
        self.nodes = Groups.of_equal(firsts >> 32)  # The cells, by node.

    def sum(self, values: np.ndarray) -> np.ndarray:
        """(rows,) → (cells,)."""
        return self.rows.sum(values[self.order])


class Subsets:
    """Ways to part nodes. Way w sends the cells listing[starts[w]:stops[w]] left."""

    def __init__(
        self,
        cells: Cells,
        listing: np.ndarray,
        starts: np.ndarray,
        stops: np.ndarray,
        unlisted: int = UNKNOWN,
    ) -> None:
        self.cells, self.listing, self.starts, self.stops = cells, listing, starts, stops
        self.unlisted = unlisted  # Where a category goes that the node has not seen.
        self.owner = cells.nodes.owner[listing[starts]]  # (ways,) Rising.
        self.n_left = self._add_up(cells.rows.sizes)
        self.by_node = Groups.of_equal(self.owner)
        self.nodes = cells.batch.nodes[self.owner[self.by_node.starts]]  # Those with any way.

    def left_sums(self, values: np.ndarray) -> np.ndarray:
        """Add up the rows that go left: (rows,) → (ways,)."""
        return self._add_up(self.cells.sum(values))

    def _add_up(self, per_cell: np.ndarray) -> np.ndarray:
        running = np.zeros(len(self.listing) + 1, dtype=np.int64)
        per_cell[self.listing].cumsum(out=running[1:])
        return running[self.stops] - running[self.starts]

    def record(self, ways: np.ndarray, questions: Questions, q: np.ndarray) -> None:
        """Write one way for each of self.nodes into the questions numbered q."""
        sides = np.full(len(self.cells.code), RIGHT)
        sides[self.listing[ranges(self.starts[ways], self.stops[ways])]] = LEFT
        nodes, owner = self.cells.nodes, self.owner[ways]
        cells = ranges(nodes.starts[owner], nodes.stops[owner])
        questions.list_categories(
            q.repeat(nodes.sizes[owner]), self.cells.code[cells], sides[cells]
        )
        questions.unlisted[q] = self.unlisted


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """All of range(starts[i], stops[i]), one after another."""
    groups = Groups(stops - starts)
    return groups.spread(starts) + groups.before


Proposer: TypeAlias = Callable[[Batch, np.ndarray], Iterator[Subsets]]
"""From a batch and its rows' categories to the ways worth trying. No node is in two Subsets."""


def one_against_the_rest(batch: Batch, codes: np.ndarray) -> Iterator[Subsets]:
    """Each category alone. Two categories make one question, which asks for the later one."""
    cells = Cells(batch, codes)
    nodes = cells.nodes
    alone = ((nodes.spread(nodes.sizes) > 2) | (nodes.before == 1)).nonzero()[0]
    yield Subsets(cells, np.arange(len(cells.code)), alone, alone + 1, unlisted=RIGHT)


def by_mean(batch: Batch, codes: np.ndarray) -> Iterator[Subsets]:
    """For regression and two classes, the best subset is among those with the lowest means."""
    cells = Cells(batch, codes)
    yield prefixes(cells, batch.targets, cells.nodes.sizes > 1)


def for_many_classes(batch: Batch, codes: np.ndarray) -> Iterator[Subsets]:
    """Every subset of a few categories. More are ordered by their share of the majority class."""
    cells = Cells(batch, codes)
    many = cells.nodes.sizes > MAX_EXHAUSTIVE
    yield all_subsets(cells, ~many)
    if many.any():
        classes = Cells(batch, batch.targets)
        largest = classes.nodes.first_reaching(classes.rows.sizes, batch.groups.sizes)
        yield prefixes(cells, batch.targets == batch.groups.spread(classes.code[largest]), many)


def by_vote(batch: Batch, codes: np.ndarray) -> Iterator[Subsets]:
    """For a surrogate: each category goes where most of its rows went, or else most of all."""
    voted = batch.targets != 0
    batch = batch.keep_rows(voted)
    cells = Cells(batch, codes[voted])
    lead = cells.sum(batch.targets)
    left = np.where(lead == 0, cells.nodes.spread(cells.nodes.sum(lead)), lead) > 0
    listing = left.nonzero()[0]
    ways = Groups.of_equal(cells.nodes.owner[listing])
    yield Subsets(cells, listing, ways.starts, ways.stops)


def prefixes(cells: Cells, values: np.ndarray, wanted: np.ndarray) -> Subsets:
    """In each wanted node: the category with the lowest mean value, the lowest two, and so on."""
    nodes = cells.nodes
    listing = np.lexsort((cells.sum(values) / cells.rows.sizes, nodes.owner))
    last = (nodes.spread(wanted) & (nodes.after > 0)).nonzero()[0]
    return Subsets(cells, listing, last - nodes.before[last], last + 1)


def all_subsets(cells: Cells, wanted: np.ndarray) -> Subsets:
    """In each wanted node: every subset without the last category, as the bits of 1, 2, 3, …"""
    bits = np.where(wanted, cells.nodes.sizes - 1, 0)
    counts = 2**bits - 1
    masks = ranges(np.ones_like(counts), counts + 1)
    way, bit = (masks[:, None] >> np.arange(bits.max()) & 1).nonzero()
    members = Groups.of_equal(way)
    listing = cells.nodes.starts.repeat(counts)[way] + bit
    return Subsets(cells, listing, members.starts, members.stops)
