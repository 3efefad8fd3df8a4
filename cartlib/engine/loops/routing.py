"""Taking new rows down grown trees to their leaves.

Each fork has a *route*: one small record that answers for nearly every value. A node that has many
rows parts them all at once, so its route is read only once. The rows of small nodes then go on
side by side, so that while one row waits for memory, the processor serves the next.
"""

from math import isnan
from typing import Annotated, Any, NamedTuple

import numpy as np

from cartlib.engine.loops.arrays import (
    ONE,
    Flags,
    Floats,
    FloatTable,
    IndexTable,
    Indices,
    Ints,
    Sides,
    SmallInts,
    SmallIntTable,
    UserDoubles,
    array_type,
    index,
    record_type,
)
from cartlib.engine.loops.compiling import entry, inlined, loop
from cartlib.engine.questions import LEFT, NO_FEATURE, RIGHT, SURROGATES, UNKNOWN

ROUTE = record_type(
    threshold="f8",
    known="i8",  # Bit c says whether `rights` answers for category c.
    rights="i8",  # Bit c says whether category c goes right.
    children=("i4", (2,)),  # The number of a fork's route, or ~t for the leaf t.
    feature="u4",
    node="u4",
)
HIGHER, MISSING = 62, 63
"""Each category below HIGHER has its own bit. All higher codes share a bit, and gaps have one."""
STRETCH = record_type(route="i4", start="i4", stop="i4", line="i4")
"""A node's rows, in one line of `find_leaves`'s `rows`."""

MIN_PARTED = 12
"""A node with fewer rows than this is small."""
ROWS_ABREAST = 256
GAPS_LEFT, GAPS_RIGHT, BY_BITS, ROW_BY_ROW = range(4)


class QuestionArrays(NamedTuple):
    """The arrays of a `Questions`."""

    feature: Ints
    threshold: Floats
    flipped: Flags
    unlisted: Sides
    listed: Ints
    asks_gap: Flags


class RouteMap(NamedTuple):
    """The routes of a `TreeBatch`, with its `Forks` for the values that a route cannot answer."""

    routes: Annotated[np.ndarray, array_type(ROUTE)]
    entrances: SmallInts
    """(trees,) Each root, numbered as a route's children are."""
    splits: QuestionArrays
    surrogates: QuestionArrays
    default: Sides


@entry
def make_routes(roots: Ints, trees: RouteMap) -> None:
    """Fill in the routes and the entrances. Routes come in the order of their nodes."""
    splits, r, item = trees.splits, 0, 0
    for tree in range(len(roots)):
        t, child, next_route = roots[tree], roots[tree] + 1, r + 1
        trees.entrances[tree] = ~t if splits.feature[t] == NO_FEATURE else r
        while t < child:
            if splits.feature[index(t)] != NO_FEATURE:
                route, r = trees.routes[index(r)], r + 1
                route["threshold"], route["feature"] = splits.threshold[t], splits.feature[t]
                for side in range(2):
                    is_fork = splits.feature[index(child)] != NO_FEATURE
                    route["children"][side] = next_route if is_fork else ~child
                    child, next_route = child + 1, next_route + is_fork
                first = item
                while item < len(splits.listed) and splits.listed[index(item)] >> 32 == t:
                    item += 1
                listed, route["node"] = splits.listed[first:item], t
                route["known"], route["rights"] = route_bits(index(t), listed, trees)
            t += 1


@inlined
def route_bits(t: int, listed: Ints, trees: RouteMap) -> tuple[int, int]:
    """`known` and `rights` for node t, whose split lists these categories."""
    if trees.splits.asks_gap[t]:
        return -1, ~(-1 << MISSING)
    known = rights = unsettled = 0
    for item in listed:
        code, side = index(item) >> 1, item & 1
        if code < HIGHER:
            known, rights = known | 1 << code, rights | side << code
        else:
            unsettled = 1 << HIGHER
    if len(trees.surrogates.feature) or trees.splits.unlisted[t] != UNKNOWN:
        return known, rights
    # With no surrogates, gaps and unlisted categories take the default side.
    by_default = ~(known | unsettled) if len(listed) else -1 << MISSING
    return known | by_default, rights | (by_default if trees.default[t] == RIGHT else 0)


@inlined
def bit_of(x: float) -> int:
    """The bit for a category's code, or for a gap. Any other number gets some bit too."""
    code = HIGHER if abs(x) > HIGHER else abs(x)
    return int(code if code < MISSING else MISSING) & MISSING


@inlined
def side_by_route(r: int, X: UserDoubles, row: int, trees: RouteMap) -> int:
    """One row's side at route r. Trying both threshold and bits is quicker than a branch."""
    route = trees.routes[r]
    x, threshold = X[row, index(route["feature"])], route["threshold"]
    side, is_answered = int(x > threshold), int(not (isnan(x) | isnan(threshold)))
    if len(trees.splits.listed):
        bit = bit_of(x)
        side |= route["rights"] >> bit & 1
        is_answered |= route["known"] >> bit & 1
    return side if is_answered else side_by_questions(index(route["node"]), x, X[row], trees)


@loop
def side_by_questions(t: int, x: float, row: Floats, trees: RouteMap) -> int:
    """A row's side at node t, the slow way: by the split, else a surrogate, else the default."""
    side = side_of_value(trees.splits, t, x)
    for q in range(t * SURROGATES, min((t + 1) * SURROGATES, len(trees.surrogates.feature))):
        if side == UNKNOWN and trees.surrogates.feature[q] != NO_FEATURE:
            side = side_of_value(trees.surrogates, q, row[trees.surrogates.feature[q]])
    return trees.default[t] if side == UNKNOWN else side


@inlined
def side_of_value(questions: QuestionArrays, q: int, x: float) -> int:
    """Where question q sends a value: LEFT, RIGHT or UNKNOWN."""
    if questions.asks_gap[q]:
        return LEFT if isnan(x) else RIGHT
    if isnan(x):
        return UNKNOWN
    if not isnan(questions.threshold[q]):
        return (x > questions.threshold[q]) ^ questions.flipped[q]
    wanted, place, size = (q << 32) + 2 * int(x), 0, len(questions.listed)
    while size > 1:  # Bisect, for the last listed category that is not beyond the wanted one.
        half = size >> 1
        place += half * (questions.listed[index(place + half)] <= wanted + RIGHT)
        size -= half
    side = questions.listed[index(place)] - wanted
    return side if LEFT <= side <= RIGHT else questions.unlisted[q]


@inlined
def part_by_route(
    how: int, r: int, X: UserDoubles, source: Indices, target: Indices, trees: RouteMap
) -> int:
    """Copy the rows that go left to the front, and the rest to the back. Returns how many go left.

    Each call gives a constant `how`, so the compiler makes a loop without these branches for each.
    """
    route, front, back = trees.routes[r], np.uint64(0), np.uint64(len(source) - 1)
    column, threshold, rights = X[:, index(route["feature"])], route["threshold"], route["rights"]
    for i in range(len(source)):
        row = source[i]
        if how == GAPS_LEFT:  # Any comparison with NaN is false.
            side = np.uint64(column[row] > threshold)
        elif how == GAPS_RIGHT:
            side = np.uint64(not column[row] <= threshold)
        elif how == BY_BITS:
            side = np.uint64(rights >> bit_of(column[row]) & 1)
        else:
            side = np.uint64(side_by_route(r, X, index(row), trees))
        target[front] = target[back] = row
        front, back = front + (side ^ ONE), back - side
    return index(front)


@inlined
def go_abreast(
    going: SmallIntTable, n: int, X: UserDoubles, trees: RouteMap, found: SmallInts
) -> None:
    """Take the first n (row, route) pairs of `going` to their leaves, a level at a time."""
    while n:
        abreast, n = n, 0
        for k in range(abreast):
            row, r = index(going[k, 0]), index(going[k, 1])
            child = trees.routes[r]["children"][index(side_by_route(r, X, row, trees))]
            going[index(n), 0], going[index(n), 1], found[row] = row, child, ~child
            n += child >= 0  # A row that has not reached a leaf stays, and is found again later.


@entry
def find_leaves(
    X: UserDoubles,
    trees: RouteMap,
    rows: IndexTable,
    waiting: Annotated[np.ndarray, array_type(STRETCH)],
    going: SmallIntTable,
    leaves: SmallIntTable,
) -> None:
    """Fill in `leaves`, which is (trees, rows), except where it holds −1.

    rows     (2, rows) room in which a node parts its stretch of one line into the other line
    waiting  (rows + 1,) room for a stack of nodes
    going    (ROWS_ABREAST + MIN_PARTED, 2) room for the rows of small nodes
    """
    has_surrogates = len(trees.surrogates.feature) > 0
    for tree in range(len(leaves)):
        found, stop, n_going, n_waiting = leaves[tree], 0, 0, 1
        for row in range(len(found)):
            rows[0, index(stop)], stop = row, stop + (found[row] >= 0)
        set_stretch(waiting[0], trees.entrances[tree], 0, stop, 0)
        while n_waiting:
            n_waiting -= 1
            node = waiting[index(n_waiting)]
            r, line = node["route"], index(node["line"])
            start, stop = index(node["start"]), index(node["stop"])
            source, target = rows[line][start:stop], rows[index(1 - line)][start:stop]
            if r < 0:
                for i in range(len(source)):
                    found[index(source[i])] = ~r
            elif len(source) < MIN_PARTED:
                for i in range(len(source)):
                    going[index(n_going + i), 0], going[index(n_going + i), 1] = source[i], r
                n_going += len(source)
            else:
                route = trees.routes[index(r)]
                if route["known"] == -1:
                    n_left = part_by_route(BY_BITS, index(r), X, source, target, trees)
                elif has_surrogates or isnan(route["threshold"]):
                    n_left = part_by_route(ROW_BY_ROW, index(r), X, source, target, trees)
                elif trees.default[index(route["node"])] == LEFT:
                    n_left = part_by_route(GAPS_LEFT, index(r), X, source, target, trees)
                else:
                    n_left = part_by_route(GAPS_RIGHT, index(r), X, source, target, trees)
                children, middle = route["children"], start + n_left
                set_stretch(node, children[RIGHT], middle, stop, 1 - line)
                n_waiting += middle < stop
                set_stretch(waiting[index(n_waiting)], children[LEFT], start, middle, 1 - line)
                n_waiting += 1
            if n_going >= ROWS_ABREAST or not n_waiting:
                go_abreast(going, n_going, X, trees, found)
                n_going = 0


@inlined
def set_stretch(node: Any, route: int, start: int, stop: int, line: int) -> None:
    node["route"], node["start"], node["stop"], node["line"] = route, start, stop, line


@entry
def add_answers(leaves: SmallIntTable, answers: FloatTable, totals: FloatTable) -> None:
    """Add the (nodes, k) answers of each row's leaves to the (k, rows) totals, tree by tree."""
    for tree in range(len(leaves)):
        for k in range(len(totals)):
            found, total, answer = leaves[tree], totals[k], answers[:, k]
            for row in range(len(found)):
                leaf = int(found[row])  # A leaf of −1 adds the first answer times 0: no branch.
                total[row] += answer[np.uint64(max(leaf, 0))] * (1.0 if leaf >= 0 else 0.0)
