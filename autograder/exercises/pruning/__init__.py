"""The exercises of lesson 06."""

# ruff: noqa: F401, F403, I001
from autograder.exercises.pruning.costs import TREE_COST, LINK_STRENGTH
from autograder.exercises.pruning.cutting import PRUNE_WEAKEST
from autograder.exercises.pruning.sequence import PRUNING_SEQUENCE
from autograder.exercises.pruning.questions import *
