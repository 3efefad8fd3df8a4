"""Lesson 05: entropy, and the multiway trees of ID3 and C4.5."""

from collections.abc import Callable, Collection

import numpy as np

from cartlib.checks import checked
from cartlib.textbook.classification import majority_class
from cartlib.ties import TOLERANCE, first_best
from cartlib.tree import Label, MultiNode


@checked()
def entropy(y: np.ndarray) -> float:
    """The entropy of these labels, in bits."""
    ### BEGIN SOLUTION
    _labels, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return float(np.sum(shares * np.log2(1 / shares)))
    ### END SOLUTION


@checked()
def information_gain(x: np.ndarray, y: np.ndarray) -> float:
    """How far the entropy of y falls when the rows are grouped by the value of x."""
    ### BEGIN SOLUTION
    groups = [y[x == a] for a in np.unique(x)]
    return entropy(y) - sum(len(group) / len(y) * entropy(group) for group in groups)
    ### END SOLUTION


@checked()
def gain_ratio(x: np.ndarray, y: np.ndarray) -> float:
    """The information gain divided by the entropy of x itself; 0 if x has one value."""
    ### BEGIN SOLUTION
    split_information = entropy(x)
    return information_gain(x, y) / split_information if split_information > 0 else 0.0
    ### END SOLUTION


@checked()
def tsallis(y: np.ndarray, q: float) -> float:
    """The Tsallis entropy of order q. At q = 1 it is its limit, the entropy in nats."""
    ### BEGIN SOLUTION
    if q == 1:
        return entropy(y) * float(np.log(2))
    _labels, counts = np.unique(y, return_counts=True)
    return float((1 - np.sum((counts / len(y)) ** q)) / (q - 1))
    ### END SOLUTION


@checked()
def grow_multiway(
    X: np.ndarray,
    y: np.ndarray,
    score: Callable[[np.ndarray, np.ndarray], float] = information_gain,
    used: Collection[int] = (),
) -> MultiNode:
    """The tree that branches on the best-scoring unused feature, for as long as one scores."""
    ### BEGIN SOLUTION
    leaf = MultiNode(len(y), majority_class(y), len(y) * entropy(y))
    scores = {j: score(x, y) for j, x in enumerate(X.T) if j not in used}
    j = first_best({j: -gain for j, gain in scores.items() if gain > TOLERANCE})
    if j is None:
        return leaf
    x, values = X[:, j], np.unique(X[:, j]).tolist()
    children = {a: grow_multiway(X[x == a], y[x == a], score, [*used, j]) for a in values}
    return MultiNode(leaf.n, leaf.value, leaf.cost, j, children)
    ### END SOLUTION


def multiway_cost(node: MultiNode, alpha: float) -> float:
    """C_α(T): every leaf pays its own cost, plus α."""
    return sum(t.cost + alpha for t in node.walk() if t.is_leaf)


@checked()
def prune_multiway(node: MultiNode, alpha: float) -> MultiNode:
    """The smallest subtree with the lowest C_α, found from the leaves up."""
    ### BEGIN SOLUTION
    kept = node.with_children({a: prune_multiway(t, alpha) for a, t in node.children.items()})
    saving = multiway_cost(node.as_leaf(), alpha) - multiway_cost(kept, alpha)
    return kept if saving > TOLERANCE * node.cost else node.as_leaf()
    ### END SOLUTION


def predict_multiway(node: MultiNode, row: np.ndarray) -> Label:
    """Follow the row's values down. A value with no branch gets that node's majority."""
    while not node.is_leaf and row[node.feature] in node.children:
        node = node.children[row[node.feature]]
    return node.value
