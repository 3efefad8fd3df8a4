"""Copying trees that were grown depth first into the arrays of a `TreeBatch`, level by level.

`order_nodes` numbers the nodes. The other two entries take two arrays that it has filled in:

forks  (nodes,) each node's number in `GrownForks`, or LEAF
spans  (nodes, 2) where each node's members start and stop
"""

from math import nan

import numpy as np

from cartlib.engine.loops.arrays import (
    Flags,
    Floats,
    FloatTable,
    Indices,
    Ints,
    Sides,
    SmallInts,
    SmallIntTable,
    UserDoubles,
    UserSingles,
    index,
)
from cartlib.engine.loops.compiling import entry, inlined
from cartlib.engine.loops.records import FLIPPED_THRESHOLD, GAP, SUBSET, GrownForks, Samples
from cartlib.engine.loops.routing import QuestionArrays
from cartlib.engine.loops.summaries import cost_of_classes
from cartlib.engine.questions import LEFT, NO_FEATURE
from cartlib.engine.settings import SQUARED_ERROR
from cartlib.ties import TOLERANCE

LEAF = -1


@entry
def order_nodes(
    grown: GrownForks, sizes: Ints, forks: SmallInts, spans: SmallIntTable, default: Sides
) -> None:
    """Fill in the last three arrays. `sizes` is how many members each tree has."""
    size = 0
    for tree in range(len(sizes)):
        t, first = size, grown.first_forks[tree]
        forks[t] = first if first < grown.first_forks[tree + 1] else LEAF
        spans[t, 0], spans[t, 1], size = 0, sizes[tree], size + 1
        while t < size:  # The nodes from t on are a queue, to which each fork adds its children.
            default[t] = LEFT
            if forks[t] != LEAF:
                fork = grown.forks[index(forks[t])]
                default[t] = fork["default"]
                forks[size] = fork["left"] if fork["left"] else LEAF
                forks[size + 1] = fork["right"] if fork["right"] else LEAF
                spans[size, 0], spans[size, 1] = spans[t, 0], fork["middle"]
                spans[size + 1, 0], spans[size + 1, 1] = fork["middle"], spans[t, 1]
                size += 2
            t += 1


@entry
def add_up_nodes(
    samples: Samples,
    criterion: int,
    bounds: Ints,
    forks: SmallInts,
    spans: SmallIntTable,
    n: Ints,
    weight: Floats,
    cost: Floats,
    value: FloatTable,
) -> None:
    """Fill in the last four arrays, from zeros: a leaf from its rows, and a fork from its children.

    `bounds` is (trees + 1,): where each tree's nodes start. `value` is (nodes, classes or 1). Until
    the last step, a mean is measured from the y of the node's first row, to keep its digits.
    """
    y, has_classes = samples.y, criterion != SQUARED_ERROR
    for tree in range(len(bounds) - 1):
        members, counts, left = samples.members[tree], samples.counts[tree], bounds[tree + 1]
        for t in range(bounds[tree + 1] - 1, bounds[tree] - 1, -1):
            t, rows = index(t), members[index(spans[t, 0]) : index(spans[t, 1])]
            if forks[t] == LEAF:
                n[t], weight[t] = add_up_rows(rows, counts, samples, has_classes, value[t])
                if not has_classes and len(rows) > 1:
                    for row in rows:
                        residual = y[row] - y[rows[0]] - value[t, 0]
                        cost[t] += samples.weight[row] * counts[row] * residual**2
            else:
                left = index(left - 2)  # Going back, the pairs of children come in reverse too.
                n[t], weight[t] = n[left] + n[left + 1], weight[left] + weight[left + 1]
                if has_classes:
                    for k in range(value.shape[1]):
                        value[t, k] = value[left, k] + value[left + 1, k]
                else:  # `step` is how far the right child's mean lies above the left child's.
                    shift = y[members[index(spans[left + 1, 0])]] - y[rows[0]]
                    step = shift + value[left + 1, 0] - value[left, 0]
                    share = weight[left + 1] / weight[t]
                    value[t, 0] = value[left, 0] + step * share
                    cost[t] = cost[left] + cost[left + 1] + step**2 * weight[left] * share
        for t in range(index(bounds[tree]), index(bounds[tree + 1])):
            if has_classes:
                cost[t] = cost_of_classes(value[t], weight[t], criterion)
                equalise_ties(value[t])
            else:
                value[t, 0] += y[members[index(spans[t, 0])]]


@inlined
def add_up_rows(
    rows: Indices, counts: Floats, samples: Samples, has_classes: bool, value: Floats
) -> tuple[int, float]:
    """A leaf's count and weight. `value` gets each class's weight, or else the mean."""
    n = weight = total = 0.0
    for row in rows:
        w = samples.weight[row] * counts[row]
        n, weight = n + counts[row], weight + w
        if has_classes:
            value[index(int(samples.y[row]))] += w
        else:
            total += w * (samples.y[row] - samples.y[rows[0]])
    if not has_classes:
        value[0] = total / weight
    return int(n), weight


@inlined
def equalise_ties(classes: Floats) -> None:
    """Give one weight to all the classes that tie for heaviest, so that the first of them wins."""
    most = 0.0
    for x in classes:
        most = max(most, x)
    for k in range(len(classes)):
        classes[k] = most if classes[k] > most * (1 - TOLERANCE) else classes[k]


@entry
def copy_questions(
    grown: GrownForks,
    forks: SmallInts,
    first_slot: int,
    slots: int,
    doubles: UserDoubles,
    singles: UserSingles,
    midpoint: bool,
    widens: Flags,
    questions: QuestionArrays,
    neighbours: FloatTable,
) -> int:
    """Copy some slots of each fork into blank `questions`. Returns how many categories are listed.

    The training table is `doubles` or `singles`, whichever is not empty. Unless `neighbours` is
    empty, each question adds a row to it: the training values on either side of its threshold.
    """
    n_asked = n_listed = 0
    for t in range(len(forks)):
        if forks[t] == LEAF:
            continue
        for slot in range(slots):
            question = grown.questions[index(forks[t]), index(first_slot + slot)]
            if question["feature"] == NO_FEATURE:
                continue
            q, j, kind = index(t * slots + slot), index(question["feature"]), question["kind"]
            questions.feature[q] = j
            questions.flipped[q], questions.asks_gap[q] = kind == FLIPPED_THRESHOLD, kind == GAP
            first, last, low, high = index(question["low"]), index(question["high"]), nan, nan
            if kind == SUBSET:
                for i in range(first, last):
                    questions.listed[index(n_listed)] = q << 32 | grown.listed[i]
                    n_listed += 1
            elif kind != GAP:
                low = doubles[first, j] if len(doubles) else np.float64(singles[first, j])
                high = doubles[last, j] if len(doubles) else np.float64(singles[last, j])
                chosen = halfway(low, high) if midpoint else low
                questions.threshold[q] = widened(chosen, high) if widens[j] else chosen
            if len(neighbours):
                neighbours[n_asked, 0], neighbours[n_asked, 1], n_asked = low, high, n_asked + 1
    return n_listed


@inlined
def halfway(low: float, high: float) -> float:
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low  # Adjacent floats, or −∞ and ∞, have no middle.


@inlined
def widened(threshold: float, high: float) -> float:
    """The threshold, raised past every value that equals it in single precision.

    Then 0.1 goes left as a float32 too, which is 0.100000001. The next value, `high`, must still
    go right in either precision.
    """
    single = np.float64(np.float32(threshold))
    if single == threshold and np.floor(8 * single) == 8 * single:  # Such as 5 or 2.25.
        return threshold
    ceiling, wide = min(high, np.float64(np.float32(high))), single + abs(single) * 2.0**-24
    if threshold <= wide < ceiling:
        return wide
    return single if threshold <= single < ceiling else threshold
