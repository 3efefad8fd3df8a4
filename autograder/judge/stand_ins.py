"""Functions that cases pass as arguments, and that are not in the textbook.

Workers and handouts carry this file, so nothing in it may answer an exercise.
"""

import numpy as np


def absolute_error(y: np.ndarray) -> float:
    """A cost that no lesson uses, to see that a function really takes any cost."""
    return float(np.sum(np.abs(y - np.median(y))))
