"""The exercise count_leaves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.reading.trees import (
    HIGH,
    LOW,
    VALUES,
    chain,
    fork,
    leaf,
    random_rows,
    random_tree,
)
from cartlib import Node, count_leaves


def count_leaves_cases(rng: np.random.Generator) -> Iterator[tuple[Node]]:
    for y in ([7, 7, 7], [0], [1, 3], ["Adelie", "Adelie", "Gentoo"]):
        yield (leaf(np.array(y)),)
    for left, right in ((7, 9), (0, 4), (-1, 1), ("Adelie", "Gentoo")):
        yield (fork(LOW, left, right),)
    yield (fork(LOW, fork(HIGH, 1, 2), 9),)
    yield (fork(LOW, 1, fork(HIGH, 8, 9)),)
    yield (fork(LOW, fork(HIGH, 1, 2), fork(HIGH, 2, 1)),)
    for n in (6, 8, 10, 14, 20, 40):
        for values in VALUES:
            yield (random_tree(rng, random_rows(rng, n), rng.choice(values, n)),)
    for turn in (True, False):
        yield (chain(range(17), [turn] * 16),)
    yield (random_tree(rng, random_rows(rng, 500, largest=99), rng.integers(100, size=500)),)


COUNT_LEAVES = Exercise(
    count_leaves,
    cases=count_leaves_cases,
    hints=(
        "Ask the two questions of every recursion. What is the answer for a leaf? And if you knew "
        "the answers for both children, what would it be for their parent?",
        "A leaf is a tree with one leaf. In a larger tree, every leaf lies under exactly one of "
        "the root's two children.",
        "If `node.is_leaf`, return 1. Otherwise call `count_leaves` on the left child and on the "
        "right child, and return the sum.",
    ),
)


@COUNT_LEAVES.mistake
def counts_all_nodes(node: Node) -> int:
    """You count every node, the questions too. An internal node is not a leaf, so it adds nothing
    of its own to what its children have."""
    return len(list(node.walk()))


@COUNT_LEAVES.mistake
def counts_questions(node: Node) -> int:
    """Your count is always one too low: it is the number of questions. A leaf should count for
    one, and a question for nothing."""
    return len(node.inner_nodes())


@COUNT_LEAVES.mistake
def leaf_counts_nothing(node: Node) -> int:
    """Your function gives 0 for every tree. All that is added up comes from the leaves, so look at
    what you return for a leaf."""
    return 0 if node.is_leaf else leaf_counts_nothing(node.left) + leaf_counts_nothing(node.right)


@COUNT_LEAVES.mistake
def longest_path(node: Node) -> int:
    """You measure the longest path, which is the depth. That keeps only the larger of the two
    children's answers, but the leaves of both count."""
    if node.is_leaf:
        return either(1, 0)
    return 1 + max(longest_path(node.left), longest_path(node.right))


@COUNT_LEAVES.mistake
def always_one(node: Node) -> int:
    """Your function gives 1 for every tree. Either it takes every node for a leaf, so test
    `node.is_leaf`, or it keeps only one child's count where it needs both."""
    return 1 if node.is_leaf else max(always_one(node.left), always_one(node.right))


@COUNT_LEAVES.mistake
def same_child_twice(node: Node) -> int:
    """You visit one child twice and the other never. The two subtrees can differ in size."""
    return 1 if node.is_leaf else 2 * same_child_twice(either(node.left, node.right))


@COUNT_LEAVES.mistake
def counts_rows(node: Node) -> int:
    """You count training rows. `node.n` is how many rows reached a node, but a leaf is one leaf
    however many it holds."""
    return node.n


@COUNT_LEAVES.mistake
def drops_the_sum(node: Node) -> Any:
    """You get an answer only for a single leaf. For any other node, the function must also
    `return` what it works out from the children."""
    if node.is_leaf:
        return 1
    _total = drops_the_sum(node.left) + drops_the_sum(node.right)
    return None
