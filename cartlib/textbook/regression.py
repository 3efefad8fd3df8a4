"""Lesson 02: the least-squares split."""

import numpy as np

from cartlib.checks import checked
from cartlib.ties import first_best


@checked(numbers=["y"])
def leaf_value(y: np.ndarray) -> float:
    """The constant c that makes Σ(y − c)² smallest."""
    ### BEGIN SOLUTION
    return float(np.mean(y, dtype=float))
    ### END SOLUTION


@checked(numbers=["y"])
def squared_error(y: np.ndarray) -> float:
    """Σ(y − c)², where c is the best constant for these targets."""
    ### BEGIN SOLUTION
    residuals = y.astype(float) - leaf_value(y)
    return float(np.sum(residuals**2))
    ### END SOLUTION


@checked(numbers=["x", "y"])
def split_loss(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """The squared error of the rows with x ≤ s, plus that of the other rows."""
    ### BEGIN SOLUTION
    left = x <= s
    return sum(squared_error(side) for side in (y[left], y[~left]) if len(side))
    ### END SOLUTION


@checked(numbers=["X", "y"])
def find_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float] | None:
    """The feature j and observed value s with the lowest loss; None if no split parts the rows."""
    ### BEGIN SOLUTION
    losses = {}
    for j, x in enumerate(X.T):
        for s in np.unique(x)[:-1].tolist():  # The largest value would send every row left.
            losses[j, s] = split_loss(x, y, s)
    return first_best(losses, scale=squared_error(y))
    ### END SOLUTION
