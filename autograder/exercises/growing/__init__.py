"""The exercises of lesson 04."""

from autograder.exercises.growing.asking import BEST_QUESTION
from autograder.exercises.growing.by_hand import CODED_LOSS, COUNT_QUESTIONS, NOT_CART, XOR_SAVING
from autograder.exercises.growing.stopping import SHOULD_STOP
from autograder.exercises.growing.whole_tree import GROW_TREE

__all__ = [
    "BEST_QUESTION",
    "CODED_LOSS",
    "COUNT_QUESTIONS",
    "GROW_TREE",
    "NOT_CART",
    "SHOULD_STOP",
    "XOR_SAVING",
]
