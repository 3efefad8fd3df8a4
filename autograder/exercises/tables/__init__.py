"""The exercises of lesson 08."""

# ruff: noqa: F401, I001
from autograder.exercises.tables.subsets import BEST_SUBSET, BUS_LINES, SIX_KINDS, SMALLEST_LEAF
from autograder.exercises.tables.surrogates import AGREEING_ROWS, BEST_SURROGATE, ROWS_WITH_NAN
from autograder.exercises.tables.routing import ROUTE_LEFT
