"""Lesson 03: Gini impurity and questions about categories."""

import numpy as np

from cartlib.checks import checked
from cartlib.ties import first_best
from cartlib.tree import Label


@checked()
def gini(y: np.ndarray) -> float:
    """The Gini impurity of these labels, for any number of classes."""
    ### BEGIN SOLUTION
    _labels, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return float(1 - np.sum(shares**2))
    ### END SOLUTION


@checked()
def gini_index(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """The size-weighted mean Gini of the rows with x = a and of the other rows."""
    ### BEGIN SOLUTION
    yes = x == a
    return sum(len(side) / len(y) * gini(side) for side in (y[yes], y[~yes]) if len(side))
    ### END SOLUTION


@checked()
def find_category_split(X: np.ndarray, y: np.ndarray) -> tuple[int, Label] | None:
    """The feature j and category a with the lowest Gini index; None if none parts the rows."""
    ### BEGIN SOLUTION
    indexes = {}
    for j, x in enumerate(X.T):
        values = np.unique(x).tolist()
        for a in values if len(values) > 2 else values[1:]:  # Two values make one question.
            indexes[j, a] = gini_index(x, y, a)
    return first_best(indexes, scale=gini(y))
    ### END SOLUTION


@checked()
def majority_class(y: np.ndarray) -> Label:
    """The most frequent label."""
    ### BEGIN SOLUTION
    labels, counts = np.unique(y, return_counts=True)
    return labels.tolist()[np.argmax(counts)]
    ### END SOLUTION


def gini_cost(y: np.ndarray) -> float:
    """The cost of a class node: its number of rows times its Gini impurity."""
    return len(y) * gini(y)
