"""Lesson 09: many trees and their vote."""

import numpy as np

from cartlib.checks import checked
from cartlib.textbook.reading import predict, predict_one
from cartlib.tree import Node


@checked()
def bootstrap(n: int, rng: np.random.Generator) -> np.ndarray:
    """n row numbers, drawn from 0 … n − 1 with replacement."""
    ### BEGIN SOLUTION
    return rng.integers(n, size=n)
    ### END SOLUTION


@checked()
def majority_vote(votes: np.ndarray) -> np.ndarray:
    """The winning label for each row. votes[t, i] is tree t's vote for row i."""
    ### BEGIN SOLUTION
    labels = np.unique(votes)
    counts = [np.sum(votes == label, axis=0) for label in labels]
    return labels[np.argmax(counts, axis=0)]
    ### END SOLUTION


def predict_forest(trees: list[Node], X: np.ndarray) -> np.ndarray:
    """The trees' vote for every row of X."""
    return np.array(majority_vote(np.array([predict(tree, X) for tree in trees])))


@checked()
def oob_error(trees: list[Node], samples: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> float:
    """The error rate when each row is judged only by the trees whose sample left it out."""
    ### BEGIN SOLUTION
    wrong = []
    for i in range(len(y)):
        judges = [tree for tree, rows in zip(trees, samples, strict=True) if i not in rows]
        if judges:
            votes = np.array([[predict_one(tree, X[i])] for tree in judges])
            wrong.append(majority_vote(votes)[0] != y[i])
    return float(np.mean(wrong)) if wrong else np.nan
    ### END SOLUTION


@checked()
def permutation_importance(
    trees: list[Node], X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For each feature, how far the forest's error rate rises when that column is shuffled."""
    ### BEGIN SOLUTION
    baseline = np.mean(predict_forest(trees, X) != y)
    rises = []
    for j in range(X.shape[1]):
        shuffled = X.copy()
        shuffled[:, j] = rng.permutation(X[:, j])
        rises.append(np.mean(predict_forest(trees, shuffled) != y) - baseline)
    return np.array(rises)
    ### END SOLUTION
