"""The exercises of lesson 07."""

# ruff: noqa: F401, F403, I001
from autograder.exercises.choosing.selecting import SELECT_SUBTREE
from autograder.exercises.choosing.candidates import CANDIDATE_ALPHAS
from autograder.exercises.choosing.folds import CV_LOSSES
from autograder.exercises.choosing.one_se import STANDARD_ERROR, ONE_SE_RULE
from autograder.exercises.choosing.questions import *
