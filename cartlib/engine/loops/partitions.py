"""Where a question sends each of its node's rows, and parting the rows by their sides.

A partition keeps the rows of each side in order. It writes each row to both sides, and moves on in
only one side, which is quicker than a branch that the processor cannot foresee.
"""

from typing import Any

import numpy as np

from cartlib.engine.loops.arrays import ONE, ZERO, Indices, Sides, index
from cartlib.engine.loops.compiling import inlined, loop
from cartlib.engine.loops.records import FLIPPED_THRESHOLD, IS_GAP, ROW_SHIFT, SUBSET, RankedColumns
from cartlib.engine.questions import UNKNOWN


@inlined
def give_sides(
    question: Any,
    start: int,
    members: Indices,
    gap_side: int,
    only_unknown: bool,
    columns: RankedColumns,
    side_of_code: Sides,
    side: Sides,
) -> None:
    """Fill in `side` for each member, or only for each member whose side is UNKNOWN."""
    j, high, kind = index(question["feature"]), question["high"], question["kind"]
    gap, place = columns.gap_rank[j], columns.sorted_place[j]
    line = columns.lines[j] if place < 0 else columns.sorted_lines[place][start:]
    for i in range(len(members)):
        if place >= 0:
            row, rank = index(line[i]) >> ROW_SHIFT, gap if line[i] & IS_GAP else i
        else:
            row = index(members[i])
            rank = index(line[row])
        if not only_unknown or side[row] == UNKNOWN:
            is_high = (rank >= high) ^ (kind == FLIPPED_THRESHOLD)
            answer = side_of_code[index(rank)] if kind == SUBSET else is_high
            side[row] = gap_side if rank == gap else answer


@inlined
def partition_members(members: Indices, side: Sides, spare: Indices) -> int:
    """Move the members that go left to the front. Returns how many go left."""
    n_left = n_right = ZERO
    for i in range(len(members)):
        members[n_left] = spare[n_right] = row = members[i]
        goes_right = np.uint64(side[row])
        n_left, n_right = n_left + (goes_right ^ ONE), n_right + goes_right
    copy_back(members[index(n_left) :], spare)
    return index(n_left)


@loop
def partition_entries(entries: Indices, side: Sides, spare: Indices) -> None:
    """Do the same for a sorted column. An entry hands its IS_NEW on to the other side's next."""
    n_left = n_right = new_left = new_right = ZERO
    for i in range(len(entries)):
        entry = np.uint64(entries[i])
        goes_right = np.uint64(side[entry >> np.uint64(ROW_SHIFT)])
        goes_left, on_left, on_right = goes_right ^ ONE, entry | new_left, entry | new_right
        entries[n_left], spare[n_right] = on_left, on_right
        new_left, new_right = on_left & goes_right, on_right & goes_left  # IS_NEW is the bit of 1.
        n_left, n_right = n_left + goes_left, n_right + goes_right
    copy_back(entries[index(n_left) :], spare)


@inlined
def copy_back(right: Indices, spare: Indices) -> None:
    """A slice assignment would need to allocate, in case the two arrays overlapped."""
    for i in range(len(right)):
        right[i] = spare[i]


@inlined
def find_neighbours(question: Any, start: int, columns: RankedColumns) -> None:
    """Replace the ranks on either side of a threshold with two rows that have those ranks.

    A sorted column's ranks are places in the node, so this must come before `partition_entries`.
    """
    j, low, high = index(question["feature"]), index(question["low"]), index(question["high"])
    if question["kind"] > FLIPPED_THRESHOLD:
        return
    if columns.sorted_place[j] >= 0:
        entries = columns.sorted_lines[columns.sorted_place[j]][start:]
        question["low"], question["high"] = entries[low] >> ROW_SHIFT, entries[high] >> ROW_SHIFT
    else:
        examples = columns.examples[columns.first_example[j] :]
        question["low"], question["high"] = examples[low], examples[high]
