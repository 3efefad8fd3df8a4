"""The exercises of lesson 05, in its order."""

# ruff: noqa: I001
from autograder.exercises.multiway.entropies import ENTROPY
from autograder.exercises.multiway.gains import INFORMATION_GAIN, GAIN_RATIO
from autograder.exercises.multiway.entropies import TSALLIS
from autograder.exercises.multiway.branching import GROW_MULTIWAY
from autograder.exercises.multiway.retracting import PRUNE_MULTIWAY
from autograder.exercises.multiway.by_hand import (
    HOUSE_GAIN,
    ID_GAIN,
    ID_RATIO,
    LOAN_ENTROPY,
    LOWEST_LOAN_COST,
)

__all__ = [
    "ENTROPY",
    "GAIN_RATIO",
    "GROW_MULTIWAY",
    "HOUSE_GAIN",
    "ID_GAIN",
    "ID_RATIO",
    "INFORMATION_GAIN",
    "LOAN_ENTROPY",
    "LOWEST_LOAN_COST",
    "PRUNE_MULTIWAY",
    "TSALLIS",
]
