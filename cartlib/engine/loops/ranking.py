"""Ranking a table's columns, and taking a tree's sample of a sorted column."""

from math import isnan, nan

from cartlib.engine.loops.arrays import (
    Flags,
    Floats,
    FloatTable,
    IndexTable,
    Indices,
    Ints,
    IntTable,
    index,
)
from cartlib.engine.loops.compiling import entry, loop
from cartlib.engine.loops.records import IS_GAP, IS_NEW, ROW_SHIFT, rank_of


@entry
def rank_columns(
    values: FloatTable,
    orders: IntTable,
    is_categorical: Flags,
    max_ranks: int,
    lines: IndexTable,
    n_values: Ints,
    has_gaps: Flags,
    examples: Indices,
) -> int:
    """Fill in the last four arrays, as `RankedColumns` describes. Returns the number of examples.

    `values` is (columns, rows), and each line of `orders` sorts a line of `values`, gaps last.
    A numeric column with more values than `max_ranks` is kept sorted.
    """
    size = 0
    for j in range(len(lines)):
        order, line, rank, previous = orders[j], lines[j], -1, nan
        for i in range(len(order)):  # The line gets entries, and the order gets rank·2³² + row.
            x = values[j, index(order[i])]
            if isnan(x):
                flags = IS_GAP + (not isnan(previous))
            else:
                flags = int(x != previous)
                rank = int(x) if is_categorical[j] else rank + flags
            line[i], previous = order[i] << ROW_SHIFT | flags, x
            order[i] |= (rank + isnan(x)) << 32
        n_values[j], has_gaps[j] = rank + 1, isnan(previous)
        if is_categorical[j] or n_values[j] <= max_ranks:  # Ranks take the place of the entries.
            for key in order:
                line[index(key)] = rank_of(key)
                if not is_categorical[j]:
                    examples[size + rank_of(key)] = index(key)
            size += 0 if is_categorical[j] else n_values[j]
    return size


@loop
def sample_entries(entries: Indices, counts: Floats, kept: Indices) -> None:
    """Copy the entries of the rows that count. A row that is left out hands on its IS_NEW."""
    size = is_new = 0
    for i in range(len(entries)):
        entry = index(entries[i])
        kept[index(size)] = entry | is_new
        is_kept = int(counts[entry >> ROW_SHIFT] > 0)
        size, is_new = size + is_kept, (entry | is_new) & IS_NEW & ~is_kept
