"""The arrays in which trees are grown. engine/to_loops.py makes them.

A *gap* is a missing value. A *fork* is a node that asks a question. A node's *members* are the
numbers of its rows, which lie from `start` up to `stop` in its tree's line of `Samples.members`.

A *rank* numbers a column's distinct values from 0 up. A category's rank is its code, and gaps rank
last. A *tally* adds up some rows that share a rank, and its *key* is rank·2³² + class.
"""

from typing import Annotated, Any, NamedTuple

import numba
import numpy as np

from cartlib.engine.loops.arrays import (
    Flags,
    Floats,
    FloatTable,
    IndexTable,
    Indices,
    Ints,
    Sides,
    SmallInts,
    array_type,
    record_type,
)
from cartlib.engine.loops.compiling import inlined
from cartlib.engine.settings import GrowthSettings

TALLY = record_type(
    weight="f8",
    total="f8",  # Σ weight·target. A target is a scaled residual, or else 0 or 1.
    n="f8",  # How many rows the tally stands for, as the limits count them.
    label="f8",  # Σ (class + 1), and so 0 only in an empty tally.
)
RUN = record_type(  # One category's tallies, which lie side by side.
    start="i4",
    stop="i4",
    weight="f8",
    total="f8",
    belief="f8",  # The share of its mean that the category keeps. See shrinking.py.
    side="i8",
)
FORK = record_type(
    middle="i4",  # Where the left child's members stop, and the right child's start.
    left="i4",  # Each child's number among the forks, or 0 for a leaf.
    right="i4",
    default="i4",  # The side of a row that can answer none of the fork's questions.
)
# For a subset, low and high bound its stretch of `GrownForks.listed`. For a threshold, they are the
# ranks on either side of it, until `find_neighbours` puts two rows with those ranks in their place.
QUESTION = record_type(feature="i4", kind="i4", low="i4", high="i4")
THRESHOLD, FLIPPED_THRESHOLD, GAP, SUBSET = range(4)

CANDIDATE = record_type(feature="i8", agreement="f8", margin="f8")  # See surrogates.py.
WAITING_NODE = record_type(start="i4", stop="i4", depth="i4", parent="i4")
PROGRESS = record_type(n_trees="i8", n_forks="i8", n_listed="i8", n_waiting="i8", seed="i8")

IS_NEW, IS_GAP, ROW_SHIFT = 1, 2, 2
"""An *entry* of a sorted column is row·4, plus 1 if the row's value differs from the value before,
plus 2 if the value is a gap."""

Tallies = Annotated[np.ndarray, array_type(TALLY)]
Runs = Annotated[np.ndarray, array_type(RUN)]


@inlined
def rank_of(key: int) -> int:
    return key >> 32


@inlined
def set_question(question: Any, j: int, kind: int, low: int, high: int) -> None:
    question["feature"], question["kind"], question["low"], question["high"] = j, kind, low, high


class RankedColumns(NamedTuple):
    """The table. Each column is either ranked or kept sorted: see tallies.py."""

    lines: IndexTable
    """(columns, rows) Each row's rank, or for a sorted column the entries of all rows in order."""
    sorted_columns: Ints
    """The numbers of the columns that are kept sorted."""
    sorted_lines: IndexTable
    """(sorted columns, rows) The entries of one tree's sample. A node's entries lie from its
    `start` up to its `stop`, and stay sorted."""
    sorted_place: Ints
    """(columns,) Each column's line in `sorted_lines`, or −1."""
    n_ranks: Ints
    """(columns,) The rank of gaps counts too, in a column that has gaps."""
    gap_rank: Ints
    """(columns,)"""
    examples: Indices
    """A row that has each rank, for one ranked numeric column after another."""
    first_example: Ints
    """(columns,) Where each column starts in `examples`."""
    is_categorical: Flags
    shrunk_place: Ints
    """(columns,) Each column's place among the columns whose means are shrunk, or −1."""
    has_surrogates: Flags
    """(columns,) Do the questions about each column get surrogates?"""


class Samples(NamedTuple):
    """The rows of the table, and how each tree samples them."""

    y: Floats
    weight: Floats
    """(rows,) What a row weighs each time that it is counted."""
    counts: FloatTable
    """(trees, rows) How many times each tree counts each row."""
    members: IndexTable
    """(trees, rows) The rows that each tree counts at all, with each node's rows side by side."""
    sizes: Ints
    """(trees,) How many members each tree has."""
    seeds: Ints
    """(trees,) The seeds from which the trees draw their columns."""
    min_weights: Floats
    """(trees,) What each side of a question must weigh."""


class TallyRoom(NamedTuple):
    """Room for adding up one column of one node."""

    tallies: Tallies
    """(rows + 1,) The result, in the order of the ranks."""
    keys: Ints
    """(rows + 1,) Each tally's key."""
    bins: Tallies
    """A bin for each rank and class. The bins and both kinds of mark are zero between uses."""
    marks: Ints
    """A bit for each bin that is in use."""
    coarse_marks: Ints
    """A bit for each word of `marks` that is in use."""
    spare: Ints
    """With `buckets`, the room that `sort_keys` needs."""
    buckets: Ints


class CategoryRoom(NamedTuple):
    """Room for searching the categories of one column of one node."""

    runs: Runs
    order: Ints
    """(runs,) Each run as mean·2³² + number, sorted."""
    tallies: Tallies
    """(rows,) With `keys`, the node's tallies again, in the order of their runs' means."""
    keys: Ints
    by_code: FloatTable
    """(categories, 3) The running sums of `correlation`. They are zero between uses."""
    rhos: FloatTable
    """(waiting nodes, shrunk columns) The highest ρ among each waiting node's ancestors."""
    by_class: FloatTable
    """(MAX_EXHAUSTIVE, classes + 1) Each run's weight in each class, and then its count."""


class NodeRoom(NamedTuple):
    """Room for the rest of the work on one node."""

    targets: Tallies
    """(rows,) Each row as a tally of its own."""
    votes: Tallies
    """(rows,) The same for surrogates, with the target 1 for left and −1 for right."""
    side: Sides
    """(rows,) Where the node sends each row."""
    side_of_code: Sides
    """(categories + 1,) Where a subset sends each category."""
    spare_rows: Indices
    """The right side's rows, during a partition."""
    drawn: Ints
    """(columns,) The columns, shuffled. A node tries the first few."""
    constant_until: Ints
    """(columns,) The `stop` of the last node in which each column was constant. Nodes are taken
    depth first, so the column is also constant in any later node that stops no further on."""
    candidates: Annotated[np.ndarray, array_type(CANDIDATE)]
    """(columns,) The columns that could give a surrogate."""
    present: Ints
    """(classes,) The classes that the node has."""
    class_place: Ints
    """(classes,) Each class's place in `present`. All are −1 between uses."""
    class_weights: FloatTable
    """(3, classes + 1) Of the node, of its rows that have a value, and of a cut's left side."""
    entropy_terms: Floats
    """x·log₂ x for x = 0, 1, 2, …, if all weights are whole numbers. Otherwise it is empty."""


class GrownForks(NamedTuple):
    """The forks of some trees, numbered depth first."""

    forks: Annotated[np.ndarray, array_type(FORK)]
    questions: Annotated[np.ndarray, array_type(QUESTION, 2)]
    """(forks, slots) Each fork's split, and then any surrogates."""
    first_forks: Ints
    """(trees + 1,) Where each tree's forks start."""
    listed: SmallInts
    """The categories of all subsets, each as code·2 + side. Within a subset, the codes rise."""


class Growth(NamedTuple):
    """Everything with which a batch of trees is grown."""

    settings: GrowthSettings
    columns: RankedColumns
    samples: Samples
    tally_room: TallyRoom
    category_room: CategoryRoom
    room: NodeRoom
    grown: GrownForks
    waiting: Annotated[np.ndarray, array_type(WAITING_NODE)]
    """A stack of the nodes that may yet become forks."""
    progress: Annotated[Any, numba.from_dtype(PROGRESS)]
    """How many trees are begun, how much of `grown` and `waiting` is filled, and the last seed."""
