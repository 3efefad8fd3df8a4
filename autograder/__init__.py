"""The course's checker, its notebooks and its command line."""

from autograder.notebook import check, hint, solution, work_out

__all__ = ["check", "hint", "solution", "work_out"]
