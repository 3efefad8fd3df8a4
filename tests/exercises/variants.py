"""One variant of a catalogued mistake, for tests that call it on an input of their own."""

from autograder.exercises.mistakes import variants


def variant(mistake, option):
    """The mistake with the expression of this number in place of its `either(…)`."""
    return variants(mistake, mistake)[option].function
