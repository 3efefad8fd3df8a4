"""The exercises of lesson 09."""

# ruff: noqa: F401, I001
from autograder.exercises.forests.sampling import BOOTSTRAP, FEATURE_OFFERED, LEFT_OUT_OF_FOUR
from autograder.exercises.forests.voting import MAJORITY_VOTE, THREE_VOTERS
from autograder.exercises.forests.out_of_bag import OOB_BY_HAND, OOB_ERROR
from autograder.exercises.forests.importance import NOISE_SHARE, PERMUTATION_IMPORTANCE
