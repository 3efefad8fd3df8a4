"""Lesson 10: the same split, found with running sums."""

import numpy as np

from cartlib.checks import checked
from cartlib.textbook.regression import squared_error
from cartlib.ties import TOLERANCE, first_best


@checked(numbers=["sorted_y"])
def scan_losses(sorted_y: np.ndarray) -> np.ndarray:
    """The n − 1 losses of sending the first 1, 2, …, n − 1 rows left."""
    ### BEGIN SOLUTION
    centred = sorted_y - np.mean(sorted_y, dtype=float)
    n, k = len(centred), np.arange(1, len(centred))
    left_sum = np.cumsum(centred)[:-1]
    right_sum = np.sum(centred) - left_sum
    return np.sum(centred**2) - left_sum**2 / k - right_sum**2 / (n - k)
    ### END SOLUTION


@checked(numbers=["X", "y"])
def find_split_fast(X: np.ndarray, y: np.ndarray) -> tuple[int, float] | None:
    """What find_split returns, from one sort and one scan of each column."""
    ### BEGIN SOLUTION
    finalists, scale = {}, squared_error(y)
    for j, x in enumerate(X.T):
        order = np.argsort(x)
        sorted_x, losses = x[order], np.array(scan_losses(y[order]))
        allowed = sorted_x[:-1] < sorted_x[1:]  # Never cut between equal values.
        lowest = np.min(losses[allowed], initial=np.inf)
        for i in np.flatnonzero(allowed & (losses <= lowest + TOLERANCE * scale)):
            finalists[j, sorted_x[i].item()] = losses[i]
    return first_best(finalists, scale)
    ### END SOLUTION
