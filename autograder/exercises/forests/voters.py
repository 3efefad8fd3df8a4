"""Small trees to make forests of, and their labels."""

from collections.abc import Sequence

import numpy as np

from cartlib import Label, Node, Split, gini_cost, majority_class

LABELS: tuple[list[Label], ...] = (["no", "yes"], [0, 1], [-1, 7, 3], ["ash", "birch", "elm"])


def leaf(label: Label) -> Node:
    return Node(1, label, 0.0)


def fork(j: int, s: float, left: Node, right: Node) -> Node:
    """A node over two trees whose leaves hold one row each."""
    y = np.array([t.value for side in (left, right) for t in side.walk() if t.is_leaf])
    return Node(len(y), majority_class(y), gini_cost(y), Split(j, threshold=s), left, right)


def stump(j: int, s: float, left: Label, right: Label) -> Node:
    return fork(j, s, leaf(left), leaf(right))


def random_voter(columns: Sequence[int], labels: list[Label], rng: np.random.Generator) -> Node:
    """A tree of three leaves, for rows whose values run from 0 to 9."""
    j, k = rng.choice(columns, 2).tolist()
    first, second, third = rng.permutation(labels).tolist()[:2] + [labels[-1]]
    low, high = int(rng.integers(2, 5)), int(rng.integers(5, 8))
    return fork(j, high, stump(k, low, first, second), leaf(third))
