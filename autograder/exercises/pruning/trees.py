"""Trees to prune, in which two links are either tied or far apart."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.exercises.kit import Within
from cartlib import Node, Split, gini_cost, grow_tree, majority_class

TINY, HUGE = 2.0**-50, 2.0**30
"""Powers of two, which change the scale of the costs without adding rounding errors."""


def grown(*y: Any) -> Node:
    """The full tree for x = 1, 2, 3, … and these targets or labels."""
    X = np.arange(1, len(y) + 1)[:, None]
    if isinstance(y[0], str):
        return grow_tree(X, np.array(y), gini_cost, majority_class)
    return grow_tree(X, np.array(y))


def with_costs(costs: Any, labels: Sequence[Any] = (), first: int = 1) -> Node:
    """A tree from a leaf's cost or a triple (cost, left, right). Its leaves are numbered on x0."""
    if not isinstance(costs, tuple):
        return Node(4, labels[first % len(labels)] if labels else float(first), costs)
    left = with_costs(costs[1], labels, first)
    middle = first + left.n // 4
    right = with_costs(costs[2], labels, middle)
    value = left.value if labels else first + ((left.n + right.n) / 4 - 1) / 2
    return Node(left.n + right.n, value, costs[0], Split(0, threshold=middle - 1), left, right)


def random_costs(rng: np.random.Generator, leaves: int, savings: range, unit: float) -> Any:
    """Costs for `with_costs`, in whole units. A split saves a multiple of one of `savings`."""

    def draw(leaves: int) -> tuple[int, Any]:
        if leaves == 1:
            units = int(rng.integers(1, 9))
            return units, units * unit
        on_left = int(rng.integers(1, leaves))
        (left_units, left), (right_units, right) = draw(on_left), draw(leaves - on_left)
        units = left_units + right_units + int(rng.choice(savings)) * int(rng.integers(1, leaves))
        return units, (units * unit, left, right)

    return draw(leaves)[1]


def inner_cases(rng: np.random.Generator) -> Iterator[Within]:
    """Trees with at least one split: ties, ties up to rounding, useless links and odd scales."""
    fixed = [grown(0, 2), grown(0, 1, 9), grown(0, 1, 0), grown(0, 1, 10, 11), grown(*"aba")]
    fixed += [grown(0.1, 0.2, 10.1, 10.2), grown(0.1, 0.4, 7.1, 7.4), grown(*"aabc")]
    costs = [(8, 3, 5), (9, 1, 4), (12, 2, (8, 1, 3)), (20, (7, 3, 4), 5), (9, (6, 1, 1), 2)]
    costs += [(9, 1, (6, 1, 3)), (30, (7, 3, 4), (5, 1, 4)), (40, (9, 2, 4), (8, 3, 4))]
    yield from (Within(1e-9, (tree,)) for tree in [*fixed, *map(with_costs, costs)])
    kinds = [(1, range(1, 9)), (0.5, range(4)), (0.1, range(1, 3))]
    for leaves in (4, 5, 6, 8, 13):
        for unit, savings in kinds:
            labels = [(), ("no", "yes"), (-1, 4, 7)][rng.integers(3)]
            yield Within(1e-9, (with_costs(random_costs(rng, leaves, savings, unit), labels),))
    for leaves, unit in ((5, TINY), (7, TINY), (9, TINY), (6, HUGE)):
        yield Within(1e-9 * unit, (with_costs(random_costs(rng, leaves, range(1, 9), unit)),))


def tree_cases(rng: np.random.Generator) -> Iterator[Within]:
    """The same, and trees that are one leaf."""
    yield from (Within(1e-9, (leaf,)) for leaf in (Node(2, 1.0, 2.0), Node(3, "a", 0.0)))
    yield from inner_cases(rng)
