"""A node's rows, added up by their values in one column: the tallies that every search reads.

Most columns are only *ranked*. One pass over the node's rows adds each row to the bin of its rank,
and marks that bin. Going through the marks then costs no more than the rows did, however many ranks
the column has. A rank has 2**class_bits bins, so that each class has its own.

A column of many values, which most nodes look at, is quicker *kept sorted*. Each row is then a
tally of its own, and its rank is the place in the node at which its value starts.

Each function here fills `room.tallies` and `room.keys`, in the order of the ranks.
"""

from cartlib.engine.loops.arrays import Indices, index
from cartlib.engine.loops.compiling import inlined
from cartlib.engine.loops.instructions import (
    add_tally,
    copy_tally,
    lowest_bit,
    move_tally,
    prefetch_tally,
)
from cartlib.engine.loops.records import (
    IS_GAP,
    IS_NEW,
    ROW_SHIFT,
    RankedColumns,
    Tallies,
    TallyRoom,
    rank_of,
)
from cartlib.engine.loops.sorting import sort_keys

MAX_ROWS_IN_CACHE, ROWS_AHEAD = 2048, 48
"""A sorted column jumps about among the rows, so a large node fetches each row a little early."""
MIN_ROWS_A_BIN = 6
"""With at least this many rows for each bin, `from_lanes` is worth its extra bins."""


@inlined
def tally_column(
    j: int,
    start: int,
    members: Indices,
    targets: Tallies,
    class_bits: int,
    columns: RankedColumns,
    room: TallyRoom,
) -> tuple[int, int]:
    """How many tallies column j gives, and how many of them come before the tallies of gaps."""
    gap, n_bins, ranks = columns.gap_rank[j], columns.n_ranks[j] << class_bits, columns.lines[j]
    if columns.sorted_place[j] >= 0:
        entries = columns.sorted_lines[index(columns.sorted_place[j])][start : start + len(members)]
        size = from_sorted_column(entries, gap, targets, class_bits, room)
    elif n_bins > min(len(room.bins), len(members) << 12):  # A coarse word marks 2¹² bins.
        size = by_sorting(ranks, members, targets, class_bits, room)
    elif (
        not class_bits and n_bins * MIN_ROWS_A_BIN <= len(members) and 4 * n_bins <= len(room.bins)
    ):
        size = from_lanes(ranks, members, targets, n_bins, room)
    else:
        size = from_marked_bins(ranks, members, targets, class_bits, n_bins, room)
    known = size
    while known and rank_of(room.keys[index(known - 1)]) == gap:
        known -= 1
    return size, known


@inlined
def class_of(targets: Tallies, row: int, class_bits: int) -> int:
    return int(targets[row]["label"]) - 1 if class_bits else 0


@inlined
def from_marked_bins(
    ranks: Indices,
    members: Indices,
    targets: Tallies,
    class_bits: int,
    n_bins: int,
    room: TallyRoom,
) -> int:
    """The usual way. Bin b is marked by bit b % 64 of word b // 64, and a word likewise."""
    marks, coarse_marks, size = room.marks, room.coarse_marks, 0
    if n_bins <= 64:  # One word of marks is enough, and a register is quicker than memory.
        word = 0
        for i in range(len(members)):
            word |= 1 << (add_to_bin(index(members[i]), ranks, targets, class_bits, room) & 63)
        return empty_bins(0, word, size, class_bits, room)
    words = 0
    for i in range(len(members)):
        b = add_to_bin(index(members[i]), ranks, targets, class_bits, room)
        marks[b >> 6] |= 1 << (b & 63)
        if n_bins <= 64 * 64:  # One word of coarse marks is enough.
            words |= 1 << (b >> 6 & 63)
        else:
            coarse_marks[b >> 12] |= 1 << (b >> 6 & 63)
    for c in range((n_bins + 4095) >> 12):
        words, coarse_marks[c] = words | coarse_marks[c], 0
        while words:
            w, words = index(c << 6 | lowest_bit(words)), words & (words - 1)
            size, marks[w] = empty_bins(w << 6, marks[w], size, class_bits, room), 0
    return size


@inlined
def add_to_bin(row: int, ranks: Indices, targets: Tallies, class_bits: int, room: TallyRoom) -> int:
    """Add a row to the bin of its rank and class. Returns the bin's number."""
    b = index(ranks[row])
    if class_bits:
        b = index(b << class_bits | class_of(targets, row, class_bits))
    add_tally(room.bins, b, targets, row)
    return b


@inlined
def empty_bins(first: int, word: int, size: int, class_bits: int, room: TallyRoom) -> int:
    """Move the bins that a word marks, from bin `first` up, after the `size` tallies so far."""
    while word:
        b, word = first | lowest_bit(word), word & (word - 1)  # This clears the lowest bit.
        move_tally(room.tallies, size, room.bins, b)
        room.keys[index(size)] = b >> class_bits << 32 | b & ((1 << class_bits) - 1)
        size += 1
    return size


@inlined
def from_lanes(
    ranks: Indices, members: Indices, targets: Tallies, n_ranks: int, room: TallyRoom
) -> int:
    """For few ranks. Each has four bins, used in turn, so that no addition waits for the last."""
    for i in range(len(members)):
        row = index(members[i])
        add_tally(room.bins, index(ranks[row]) << 2 | i & 3, targets, row)
    size = 0
    for rank in range(n_ranks):
        for lane in range(1, 4):
            add_tally(room.bins, 4 * rank, room.bins, 4 * rank + lane)
            move_tally(room.tallies, size, room.bins, 4 * rank + lane)  # Only to empty the bin.
        # To write an empty tally, and then the next one over it, is quicker than a branch.
        is_used = room.bins[4 * rank]["label"] > 0
        move_tally(room.tallies, size, room.bins, 4 * rank)
        room.keys[index(size)] = rank << 32
        size += is_used
    return size


@inlined
def by_sorting(
    ranks: Indices, members: Indices, targets: Tallies, class_bits: int, room: TallyRoom
) -> int:
    """For a column with too many ranks to give each its bins. Each row is a tally of its own."""
    keys = room.keys[: len(members)]
    for i in range(len(keys)):  # While the keys are sorted, each holds its row in place of a class.
        keys[i] = index(ranks[index(members[i])]) << 32 | index(members[i])
    sort_keys(keys, room.spare, room.buckets)
    for i in range(len(keys)):
        row = index(keys[i])
        copy_tally(room.tallies, i, targets, row)
        keys[i] += class_of(targets, row, class_bits) - row
    return len(keys)


@inlined
def from_sorted_column(
    entries: Indices, gap: int, targets: Tallies, class_bits: int, room: TallyRoom
) -> int:
    rank, is_large = 0, len(entries) > MAX_ROWS_IN_CACHE
    for i in range(len(entries)):
        if is_large and i + ROWS_AHEAD < len(entries):
            prefetch_tally(room.tallies, i, targets, index(entries[i + ROWS_AHEAD]) >> ROW_SHIFT)
        entry = index(entries[i])
        rank = i if entry & IS_NEW else rank
        copy_tally(room.tallies, i, targets, entry >> ROW_SHIFT)
        label = class_of(targets, entry >> ROW_SHIFT, class_bits)
        room.keys[i] = (gap if entry & IS_GAP else rank) << 32 | label
    return len(entries)
