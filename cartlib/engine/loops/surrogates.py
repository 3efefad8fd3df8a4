"""The questions that best mimic a node's split, and so answer for the rows that the split cannot.

A row that the split has sent on is a *voter*. Its vote is its weight: positive for left, negative
for right. The *lead* of some voters is the sum of their votes. Say that the voters who can answer
another question have weight W and lead T, and that those on its left have lead L. The question's
*margin* is |2L − T|. Taken the better way round, it agrees with the split on a weight of
(W + margin) / 2, which is its *agreement*.
"""

from math import inf
from typing import Any

from cartlib.engine.loops.arrays import Indices, Ints, Sides, SmallInts, index
from cartlib.engine.loops.compiling import inlined, loop, spliced
from cartlib.engine.loops.partitions import find_neighbours, give_sides
from cartlib.engine.loops.records import (
    FLIPPED_THRESHOLD,
    SUBSET,
    THRESHOLD,
    Growth,
    Tallies,
    rank_of,
    set_question,
)
from cartlib.engine.loops.scans import ends_value
from cartlib.engine.loops.tallies import tally_column
from cartlib.engine.questions import LEFT, RIGHT, SURROGATES, UNKNOWN
from cartlib.ties import TOLERANCE

MIN_SIDE = 2
"""The fewest voters on a side. As in rpart, to set one row apart beats the majority too easily."""


@spliced
def find_surrogates(start: int, members: Indices, growth: Growth) -> None:
    """Set the next fork's surrogates, and give a side to each member whose side is UNKNOWN."""
    columns, room, progress = growth.columns, growth.room, growth.progress
    f, tally_room, codes = progress["n_forks"], growth.tally_room, room.side_of_code
    n, weight, lead, has_gaps = cast_votes(members, room.targets, room.side, room.votes)
    candidates = room.candidates[: find_candidates(start, members, n, weight, lead, growth)]
    tolerance = TOLERANCE * weight
    for slot in range(1, 1 + min(len(candidates), SURROGATES)):
        best = candidates[0]
        for other in candidates:
            if other["agreement"] > best["agreement"] + tolerance:
                best = other
        best["agreement"] = -inf  # So the next slot passes over this column.
        j, question = index(best["feature"]), growth.grown.questions[f, slot]
        known = tally_column(j, start, members, room.votes, 0, columns, tally_room)[1]
        votes, keys = tally_room.tallies[:known], tally_room.keys[:known]
        if columns.is_categorical[j]:
            first = progress["n_listed"]
            listed = growth.grown.listed[first:]
            progress["n_listed"] += list_categories(votes, keys, tolerance, listed, codes)
            set_question(question, j, SUBSET, first, progress["n_listed"])
        else:
            ask_first_cut(question, j, votes, keys, best["margin"] - tolerance)
        if has_gaps:
            give_sides(question, start, members, UNKNOWN, True, columns, codes, room.side)
        find_neighbours(question, start, columns)
    if has_gaps:
        for i in range(len(members)):
            if room.side[index(members[i])] == UNKNOWN:
                room.side[index(members[i])] = growth.grown.forks[f]["default"]


@inlined
def cast_votes(
    members: Indices, targets: Tallies, side: Sides, votes: Tallies
) -> tuple[float, float, float, bool]:
    """Fill in `votes`. Returns the voters' count, weight and lead, and if any row cannot vote."""
    n, weight, lead, has_gaps = 0.0, 0.0, 0.0, False
    for i in range(len(members)):
        row = index(members[i])
        vote, is_voter = votes[row], side[row] != UNKNOWN
        vote["weight"], vote["n"] = targets[row]["weight"] * is_voter, targets[row]["n"] * is_voter
        vote["total"], vote["label"] = vote["weight"] * (1 - 2 * side[row]), 1.0
        n, weight, lead = n + vote["n"], weight + vote["weight"], lead + vote["total"]
        has_gaps |= not is_voter
    return n, weight, lead, has_gaps


@spliced
def find_candidates(
    start: int, members: Indices, n: float, weight: float, lead: float, growth: Growth
) -> int:
    """Put the columns that beat following the majority in `room.candidates`. Returns how many."""
    columns, room, tally_room = growth.columns, growth.room, growth.tally_room
    asked = growth.grown.questions[growth.progress["n_forks"], 0]["feature"]
    tolerance, n_candidates, n_perfect = TOLERANCE * weight, 0, 0
    for j in range(len(room.drawn)):
        if j == asked or start + len(members) <= room.constant_until[j]:
            continue
        if n < 2 * MIN_SIDE and not columns.is_categorical[j]:
            continue
        size, known = tally_column(j, start, members, room.votes, 0, columns, tally_room)
        if rank_of(tally_room.keys[0]) == rank_of(tally_room.keys[size - 1]):
            continue
        votes, keys = tally_room.tallies[:known], tally_room.keys[:known]
        if columns.is_categorical[j]:
            answering, margin = margin_of_categories(votes, keys)
        else:
            answering, margin = margin_of_cuts(votes, keys)
        candidate, agreement = room.candidates[index(n_candidates)], (answering + margin) / 2
        candidate["feature"], candidate["agreement"], candidate["margin"] = j, agreement, margin
        n_candidates += agreement > (weight + abs(lead)) / 2 + tolerance
        n_perfect += agreement >= weight > abs(lead) + 2 * tolerance
        if n_perfect == SURROGATES:  # No later column could get a slot.
            break
    return n_candidates


@inlined
def margin_of_cuts(votes: Tallies, keys: Ints) -> tuple[float, float]:
    """W, and the margin of the best cut, which is the cut with the highest L or the lowest."""
    first = tallies_for_a_side(votes, 0, 1) - 1
    stop = len(keys) - tallies_for_a_side(votes, len(keys) - 1, -1)
    weight, lead, highest, lowest = 0.0, 0.0, -inf, inf
    for i in range(len(keys)):
        weight, lead = weight + votes[i]["weight"], lead + votes[i]["total"]
        if first <= i < stop and rank_of(keys[i]) != rank_of(keys[i + 1]):
            highest, lowest = lead if lead > highest else highest, lead if lead < lowest else lowest
    return weight, max(2 * highest - lead, lead - 2 * lowest)


@loop
def ask_first_cut(question: Any, j: int, votes: Tallies, keys: Ints, least_margin: float) -> None:
    """Set the question to the first cut that has this margin. `margin_of_cuts` has found one."""
    first, total, lead = tallies_for_a_side(votes, 0, 1) - 1, lead_of(votes), 0.0
    for i in range(len(keys) - 1):
        lead += votes[i]["total"]
        if abs(2 * lead - total) >= least_margin and i >= first and ends_value(keys, i):
            kind = FLIPPED_THRESHOLD if 2 * lead < total else THRESHOLD
            set_question(question, j, kind, rank_of(keys[i]), rank_of(keys[i + 1]))
            return


@inlined
def tallies_for_a_side(votes: Tallies, start: int, step: int) -> int:
    """How many tallies from one end hold MIN_SIDE voters: one too many, if they all hold fewer."""
    n = 0.0
    for taken in range(len(votes)):
        n += votes[index(start + step * taken)]["n"]
        if n >= MIN_SIDE:
            return taken + 1
    return len(votes) + 1


@inlined
def margin_of_categories(votes: Tallies, keys: Ints) -> tuple[float, float]:
    """W, and the margin when each category goes where most of its voters went."""
    weight = lead = margin = 0.0
    for i in range(len(keys)):
        weight, lead = weight + votes[i]["weight"], lead + votes[i]["total"]
        if ends_value(keys, i):
            lead, margin = 0.0, margin + abs(lead)
    return weight, margin


@loop
def list_categories(
    votes: Tallies, keys: Ints, tolerance: float, listed: SmallInts, side_of_code: Sides
) -> int:
    """List each category that has a voter, with its side. Returns how many are listed.

    A category whose votes tie goes where most of all the voters went.
    """
    overall, size, weight, lead = lead_of(votes), 0, 0.0, 0.0
    for i in range(len(keys)):
        weight, lead = weight + votes[i]["weight"], lead + votes[i]["total"]
        if ends_value(keys, i):
            side = LEFT if (lead if abs(lead) > tolerance else overall) > tolerance else RIGHT
            side_of_code[rank_of(keys[i])] = side if weight > 0 else UNKNOWN
            listed[size] = 2 * rank_of(keys[i]) + side
            size, weight, lead = size + (weight > 0), 0.0, 0.0
    return size


@inlined
def lead_of(votes: Tallies) -> float:
    lead = 0.0
    for i in range(len(votes)):
        lead += votes[i]["total"]
    return lead
