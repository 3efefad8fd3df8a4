"""A node's best question, over the columns that the node tries. In a tie, the first wins."""

from math import inf
from typing import Any

from cartlib.engine.loops.arrays import Indices, Ints, index
from cartlib.engine.loops.compiling import inlined, spliced
from cartlib.engine.loops.randomness import next_seed, random_below
from cartlib.engine.loops.records import GAP, SUBSET, THRESHOLD, Growth, rank_of, set_question
from cartlib.engine.loops.scans import NO_CUT, RowGroup, scan_tallies, subgroup
from cartlib.engine.loops.sorting import bit_length
from cartlib.engine.loops.subsets import search_subsets
from cartlib.engine.loops.tallies import tally_column
from cartlib.engine.questions import LEFT, RIGHT
from cartlib.engine.settings import SQUARED_ERROR
from cartlib.ties import TOLERANCE


@spliced
def find_question(
    start: int, members: Indices, node: RowGroup, scaled_cost: float, growth: Growth
) -> bool:
    """Does the node allow any question? If so, the next fork gets the best, and a default side."""
    settings, progress, room = growth.settings, growth.progress, growth.room
    stop, drawn, n_columns = start + len(members), room.drawn, len(room.drawn)
    class_bits = 0 if node.criterion == SQUARED_ERROR else bit_length(len(node.classes) - 1)
    # As a last resort, a node may go through the columns again, and shrink no means.
    rounds = 2 if settings.fits_all_rows and growth.category_room.rhos.shape[1] > 0 else 1
    bar, quota = -inf, settings.max_features
    for tried in range(n_columns * rounds):
        if tried == quota:
            if bar > -inf:
                break
            quota += settings.max_features  # The columns so far allow no question, so draw more.
        if settings.max_features < n_columns:  # One step of a Fisher–Yates shuffle.
            progress["seed"] = next_seed(progress["seed"])
            other = index(tried + random_below(n_columns - tried, progress["seed"]))
            drawn[tried], drawn[other] = drawn[other], drawn[tried]
        may_shrink = tried < n_columns
        j = index(drawn[tried] if may_shrink else tried - n_columns)
        if stop > room.constant_until[j]:
            bar = try_column(j, start, members, class_bits, may_shrink, bar, node, growth)
            if bar >= scaled_cost:  # No column can beat a question that leaves no cost.
                break
    question = growth.grown.questions[index(progress["n_forks"]), 0]
    if bar > -inf and question["kind"] == SUBSET:
        progress["n_listed"] = question["high"]  # Only now are the subset's categories kept.
    return bar > -inf


@spliced
def try_column(
    j: int,
    start: int,
    members: Indices,
    class_bits: int,
    may_shrink: bool,
    bar: float,
    node: RowGroup,
    growth: Growth,
) -> float:
    """If column j's best question passes the bar, the next fork gets it. Returns the new bar."""
    settings, columns, room = growth.settings, growth.columns, growth.room
    f = index(growth.progress["n_forks"])
    fork, question = growth.grown.forks[f], growth.grown.questions[f, 0]
    size, known = tally_column(
        j, start, members, room.targets, class_bits, columns, growth.tally_room
    )
    tallies, keys = growth.tally_room.tallies[:size], growth.tally_room.keys[:size]
    if rank_of(keys[0]) == rank_of(keys[size - 1]):
        room.constant_until[j] = start + len(members)
        return bar

    # A question is scored on the rows that can answer it. But gaps that learn their side are scored
    # too: on the right in the first scan, and on the left in the second.
    has_gaps, group = known < size, node
    places_gaps = has_gaps and settings.learns_side_of_gaps and not columns.is_categorical[j]
    if has_gaps and not places_gaps:
        group = subgroup(tallies, keys[:known], node, room.class_weights[1][: len(node.classes)])
    if columns.is_categorical[j]:
        cut = search_subsets(j, known, members, may_shrink, bar, group, growth)
    else:
        cut = scan_tallies(tallies, keys, 0, known - 1, bar, group)
        if cut.last != NO_CUT:
            ask_cut(question, j, keys, cut.last)
    if cut.last != NO_CUT:
        is_left_lighter = 2 * cut.left_weight < group.weight * (1 - TOLERANCE)
        fork["default"] = RIGHT if is_left_lighter or places_gaps else LEFT

    if has_gaps and settings.asks_about_gaps:  # The gaps go left, alone or with the low values.
        cut = scan_tallies(
            tallies, keys, known - size, known - 1 if places_gaps else 0, cut.bar, node
        )
        if cut.last != NO_CUT:
            ask_cut(question, j, keys, cut.last)
            fork["default"] = LEFT
    return cut.bar


@inlined
def ask_cut(question: Any, j: int, keys: Ints, last: int) -> None:
    """Set the question that cuts column j after the tally `last`."""
    if last < 0:  # Only the gaps have gone left.
        set_question(question, j, GAP, 0, 0)
    else:
        set_question(question, j, THRESHOLD, rank_of(keys[last]), rank_of(keys[last + 1]))
