"""A node's targets, in the form that the scans take, and their sums.

Each function leaves the targets of the node's members in `NodeRoom.targets`.
"""

from math import log2
from typing import NamedTuple

from cartlib.engine.loops.arrays import Floats, Indices, Ints, index
from cartlib.engine.loops.compiling import inlined, loop, spliced
from cartlib.engine.loops.records import Growth, Tallies
from cartlib.engine.loops.scans import RowGroup, sum_of_terms
from cartlib.engine.settings import GINI, SQUARED_ERROR
from cartlib.ties import TOLERANCE


class NodeSums(NamedTuple):
    n: float
    weight: float
    total: float
    """Σ weight·target."""
    cost: float
    """Weight × impurity."""
    scaled_cost: float
    """The cost in the unit in which the scans measure gains. It is 0 if the node is pure."""


@spliced
def summarise_node(members: Indices, tree: int, growth: Growth) -> tuple[RowGroup, float]:
    """The node's rows as a group, and their scaled cost, or 0 if the node must be a leaf."""
    settings, room, y = growth.settings, growth.room, growth.samples.y
    criterion, n_present, classes = SQUARED_ERROR, 0, room.class_weights[0]
    if settings.criterion == SQUARED_ERROR:
        n, weight, total, cost, scaled_cost = summarise_numbers(members, y, room.targets)
    elif settings.criterion == GINI and settings.n_classes == 2:
        n, weight, total, cost, scaled_cost = summarise_two_classes(members, room.targets)
    else:
        (n, weight, total, cost, scaled_cost), n_present = summarise_classes(
            members, y, room.targets, settings.criterion, room.present, room.class_place, classes
        )
        # A node that is left with two classes takes the quicker scan of squares. But where every
        # column is tried and some have categories, it goes on trying all subsets, as rpart does.
        as_rpart = len(growth.category_room.runs) > 0 and settings.max_features == len(room.drawn)
        if settings.criterion == GINI and n_present == 2 and not as_rpart:
            scaled_cost /= 2
        else:
            criterion = settings.criterion
            total = sum_of_terms(classes[:n_present], criterion, room.entropy_terms)
    if n < settings.min_split or cost < weight * settings.min_impurity * (1 - TOLERANCE):
        scaled_cost = 0.0
    sums = n, weight, total, classes[:n_present]
    limits = settings.min_leaf, growth.samples.min_weights[tree], TOLERANCE * scaled_cost
    group = RowGroup(criterion, *sums, *limits, room.class_weights[2], room.entropy_terms)
    return group, scaled_cost


@inlined
def summarise_numbers(members: Indices, y: Floats, targets: Tallies) -> NodeSums:
    """Targets are residuals, scaled to lie within ±1, so that tiny and huge y are scanned alike."""
    first = y[index(members[0])]  # Measured from this y, a pure node's residuals are exactly zero.
    n = weight = total = reach = 0.0
    for i in range(len(members)):
        target, shifted = targets[index(members[i])], y[index(members[i])] - first
        n, weight = n + target["n"], weight + target["weight"]
        total, reach = total + target["weight"] * shifted, max(reach, abs(shifted))
    if reach < 1e-300:
        return NodeSums(n, weight, 0.0, 0.0, 0.0)
    mean, unit, scaled_cost, total = total / weight, 0.5 / reach, 0.0, 0.0
    for i in range(len(members)):
        target, residual = targets[index(members[i])], (y[index(members[i])] - first - mean) * unit
        target["total"] = weighted = target["weight"] * residual
        scaled_cost, total = scaled_cost + weighted * residual, total + weighted
    return NodeSums(n, weight, total, scaled_cost * (2 * reach) ** 2, scaled_cost)


@inlined
def summarise_two_classes(members: Indices, targets: Tallies) -> NodeSums:
    """For Gini. The targets are 0 and 1 at every node, as `begin_tree` wrote them."""
    n = zeros = ones = 0.0
    for i in range(len(members)):
        target = targets[index(members[i])]
        n, ones = n + target["n"], ones + target["total"]
        zeros += target["weight"] - target["total"]
    squared_error = zeros * ones / (zeros + ones)
    return NodeSums(n, zeros + ones, ones, 2 * squared_error, squared_error)


@loop
def summarise_classes(
    members: Indices,
    y: Floats,
    targets: Tallies,
    criterion: int,
    present: Ints,
    place: Ints,
    classes: Floats,
) -> tuple[NodeSums, int]:
    """The sums, and how many classes the node has. `classes` gets the weight of each.

    The classes are numbered afresh, so that a small node pays nothing for the classes that it
    lacks. If y has only two classes, they keep their numbers, which decide the order of categories.
    """
    n_present = 2 if len(place) == 2 else 0
    for k in range(n_present):
        present[k], place[k], classes[k] = k, k, 0
    n = weight = 0.0
    for i in range(len(members)):
        target, label = targets[index(members[i])], index(int(y[index(members[i])]))
        if place[label] < 0:
            present[n_present], place[label], classes[n_present] = label, n_present, 0
            n_present += 1
        target["total"], target["label"] = target["weight"] * place[label], place[label] + 1
        classes[index(place[label])] += target["weight"]
        n += target["n"]
    for k in range(n_present):
        weight += classes[k]
        place[present[k]] = -1
    cost = cost_of_classes(classes[:n_present], weight, criterion)
    return NodeSums(n, weight, classes[1], cost, cost), n_present


@inlined
def cost_of_classes(classes: Floats, weight: float, criterion: int) -> float:
    """Weight × impurity, from the weight of each class."""
    cost = 0.0
    for x in classes:
        if criterion == GINI:
            cost += x * (weight - x) / weight
        elif x > 0:
            cost += x * log2(weight / x)
    return cost
