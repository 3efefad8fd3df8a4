"""The best cut of some sorted tallies, from one pass with running sums, as in lesson 10.

A scan moves the tallies from `first` up to `stop` from the right side of a group of rows to the
left, one at a time. It may cut after any tally, but never between equal ranks. A negative `first`
starts with the last tallies, which are the gaps.

A cut must gain more than the *bar*. A cut that does so raises the bar a little above its own gain,
so the first of several tied cuts wins, within a column and among columns.
"""

from math import log2
from typing import NamedTuple

from cartlib.engine.loops.arrays import Floats, Ints, index
from cartlib.engine.loops.compiling import inlined, loop
from cartlib.engine.loops.records import Tallies, rank_of
from cartlib.engine.settings import GINI, SQUARED_ERROR

LEAST_SHARE = 2.0**-52
"""A side's weight is found by subtracting, so below this share of the whole it is only rounding."""
NO_CUT = -2


class RowGroup(NamedTuple):
    """The rows that a question parts: all of a node's rows, or only the rows that have a value."""

    criterion: int
    """Two classes by Gini are scanned as SQUARED_ERROR of 0 and 1, which is half their cost."""
    n: float
    weight: float
    total: float
    """Σ weight·target for squared error. Otherwise Σ class_term(weight of a class)."""
    classes: Floats
    """The weight of each class that the node has."""
    min_leaf: float
    min_weight: float
    tolerance: float
    """Gains that differ by less than this are tied."""
    left_classes: Floats
    """Room for the weight of each class left of a cut. It is zero between scans."""
    entropy_terms: Floats
    """See `NodeRoom`."""


class Cut(NamedTuple):
    bar: float
    """The bar after the scan."""
    last: int
    """The last tally that goes left, or NO_CUT if no cut has passed the bar."""
    left_weight: float


@inlined
def scan_tallies(
    tallies: Tallies, keys: Ints, first: int, stop: int, bar: float, group: RowGroup
) -> Cut:
    if group.criterion == SQUARED_ERROR:
        return scan_squares(tallies, keys, first, stop, bar, group)
    return scan_classes(tallies, keys, first, stop, bar, group)


@inlined
def scan_squares(
    tallies: Tallies, keys: Ints, first: int, stop: int, bar: float, group: RowGroup
) -> Cut:
    """If the left rows' residuals add up to S, a cut gains S²·n / (n_left·n_right)."""
    weight = group.weight
    mean, least = group.total / weight, weight * LEAST_SHARE
    left_n = left_weight = left_sum = 0.0
    last, last_weight = NO_CUT, 0.0
    for i in range(first, stop):
        left_n += tallies[i]["n"]
        left_weight += tallies[i]["weight"]
        left_sum += tallies[i]["total"]
        above = (left_sum - mean * left_weight) ** 2 * weight
        below = left_weight * max(weight - left_weight, least)
        # The gain is above / below. Most cuts are not the best so far, and need no division.
        if above > bar * below and ends_value(keys, i) and is_allowed(left_n, left_weight, group):
            bar, last, last_weight = above / below + group.tolerance, i, left_weight
    return Cut(bar, last, last_weight)


@loop
def scan_classes(
    tallies: Tallies, keys: Ints, first: int, stop: int, bar: float, group: RowGroup
) -> Cut:
    """A tally that moves left changes only its own class's terms, so more classes cost no more."""
    weight, left, right_terms = group.weight, group.left_classes, group.total
    whole, least = cost_from_terms(weight, right_terms, group), weight * LEAST_SHARE
    left_n = left_weight = left_terms = 0.0
    last, last_weight = NO_CUT, 0.0
    for i in range(first, stop):
        moved, k = tallies[i]["weight"], index(keys[i])
        left_terms += rise_of_term(left[k], moved, group)
        left[k] += moved
        right_terms -= rise_of_term(group.classes[k] - left[k], moved, group)
        left_n, left_weight = left_n + tallies[i]["n"], left_weight + moved
        gain = whole - cost_from_terms(left_weight, left_terms, group)
        gain -= cost_from_terms(max(weight - left_weight, least), right_terms, group)
        if gain > bar and ends_value(keys, i) and is_allowed(left_n, left_weight, group):
            bar, last, last_weight = gain + group.tolerance, i, left_weight
    # Put `left` back to zero, by classes or by tallies, whichever are fewer.
    if len(group.classes) <= stop - first:
        left[: len(group.classes)] = 0
    else:
        for i in range(first, stop):
            left[index(keys[i])] = 0
    return Cut(bar, last, last_weight)


@inlined
def ends_value(keys: Ints, i: int) -> bool:
    """Is tally i the last of its rank?"""
    return i == len(keys) - 1 or rank_of(keys[i]) != rank_of(keys[i + 1])


@inlined
def is_allowed(left_n: float, left_weight: float, group: RowGroup) -> bool:
    """Has each side enough rows, and enough weight?"""
    lighter = min(left_weight, max(group.weight - left_weight, 0.0))
    return (min(left_n, group.n - left_n) >= group.min_leaf) & (lighter >= group.min_weight)


@inlined
def cost_from_terms(n: float, terms: float, group: RowGroup) -> float:
    """The cost of rows of weight n, from the sum of their classes' terms.

    n × Gini = n − Σ x²/n, and n × entropy = n·log₂ n − Σ x·log₂ x, where x is a class's weight.
    """
    if group.criterion == GINI:
        return min(max(n - terms / n, 0.0), n)  # Rounding cannot make much of a very light side.
    return class_term(n, group.criterion, group.entropy_terms) - terms


@inlined
def class_term(x: float, criterion: int, entropy_terms: Floats) -> float:
    """x² for Gini, and x·log₂ x for entropy."""
    if criterion == GINI:
        return x * x
    if len(entropy_terms):
        return entropy_terms[int(x)]
    return x * log2(x) if x > 0 else 0.0


@inlined
def rise_of_term(x: float, more: float, group: RowGroup) -> float:
    """How far a class's term rises when its weight goes from x to x + more."""
    criterion, table = group.criterion, group.entropy_terms
    if criterion == GINI:
        return more * (2 * x + more)
    return class_term(x + more, criterion, table) - class_term(x, criterion, table)


@loop
def sum_of_terms(classes: Floats, criterion: int, entropy_terms: Floats) -> float:
    total = 0.0
    for x in classes:
        total += class_term(x, criterion, entropy_terms)
    return total


@inlined
def subgroup(tallies: Tallies, keys: Ints, node: RowGroup, classes: Floats) -> RowGroup:
    """The rows of some of a node's tallies. `classes` is room for the weights of their classes."""
    n = weight = total = 0.0
    for i in range(len(keys)):
        n, weight = n + tallies[i]["n"], weight + tallies[i]["weight"]
        total += tallies[i]["total"]
    if node.criterion != SQUARED_ERROR:
        classes[:] = 0
        for i in range(len(keys)):
            classes[index(keys[i])] += tallies[i]["weight"]
        total = sum_of_terms(classes, node.criterion, node.entropy_terms)
    return RowGroup(node.criterion, n, weight, total, classes, *node[5:])  # With the same limits.
