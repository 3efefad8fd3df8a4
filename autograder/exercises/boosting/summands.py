"""Small regression trees to add up, and the rows to try them on."""

from collections.abc import Iterator

import numpy as np

from cartlib import Node, Split

RATES = (1, 0.5, 0.1, 0.3)


def leaf(value: float) -> Node:
    return Node(1, value, 0.0)


def fork(j: int, s: float, left: Node, right: Node) -> Node:
    n = left.n + right.n
    mean = (left.n * left.value + right.n * right.value) / n
    cost = sum(side.cost + side.n * (side.value - mean) ** 2 for side in (left, right))
    return Node(n, mean, cost, Split(j, threshold=s), left, right)


def stump(s: float, left: float, right: float) -> Node:
    return fork(0, s, leaf(left), leaf(right))


def random_tree(rng: np.random.Generator, columns: int, depth: int) -> Node:
    """A tree for rows whose values run from 0 to 9."""
    if depth == 0:
        return leaf(round(rng.normal(0, 3), 2))
    sides = [random_tree(rng, columns, depth - 1) for _side in range(2)]
    return fork(int(rng.integers(columns)), int(rng.integers(1, 8)), *sides)


def random_sums(rng: np.random.Generator) -> Iterator[tuple[list[Node], float, np.ndarray]]:
    """Trees, a rate and rows. The last two cases have many trees and many rows."""
    shapes = [(2 + k % 5, 2 + k) for k in range(14)] + [(120, 4), (5, 300)]
    for k, (size, n) in enumerate(shapes):
        columns = 1 + k % 3
        trees = [random_tree(rng, columns, 1 + k % 2) for _round in range(size)]
        X = rng.integers(10, size=(n, columns))
        yield trees, RATES[(k + k // 4) % 4], X if k % 3 else X / 1
