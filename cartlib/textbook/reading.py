"""Lesson 01: reading a tree."""

import numpy as np

from cartlib.checks import checked
from cartlib.tree import Label, Node


def count_leaves(node: Node) -> int:
    """The number of leaves in the tree that starts at this node."""
    ### BEGIN SOLUTION
    if node.is_leaf:
        return 1
    return count_leaves(node.left) + count_leaves(node.right)
    ### END SOLUTION


@checked()
def predict_one(node: Node, row: np.ndarray) -> Label:
    """The value of the leaf that this row reaches."""
    ### BEGIN SOLUTION
    while not node.is_leaf:
        node = node.left if node.split.goes_left(row) else node.right
    return node.value
    ### END SOLUTION


@checked()
def predict(node: Node, X: np.ndarray) -> np.ndarray:
    """The tree's prediction for every row of X."""
    return np.array([predict_one(node, row) for row in X])
