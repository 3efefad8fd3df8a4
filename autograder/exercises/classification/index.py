"""The impurity of the two groups that a question makes."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from autograder.exercises.classification.impurity import (
    counted_once,
    gini_of_zeros_and_ones,
    mean_as_share,
    two_classes,
)
from autograder.exercises.classification.labels import (
    CATEGORIES,
    LONG_NAMES,
    many_classes,
    many_rows,
    random_labels,
)
from autograder.exercises.kit import Exercise, either
from cartlib import Label, gini, gini_index
from cartlib.i18n import _


def gini_index_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, Label]]:
    for x, y, a in (
        ("u", "a", "u"),
        ("uv", "ab", "v"),
        ("uuv", "aba", "u"),
        ("uvw", "aba", "u"),
        ("uvw", "aab", "v"),
        ("uuvv", "aabb", "v"),
        ("uvvw", "abcc", "v"),
        ("uuvvv", "abaab", "u"),
        ("uuuuuu", "aabbbb", "u"),
        ("uuuvvv", "ababcc", "w"),
    ):
        yield np.array(list(x)), np.array(list(y)), a
    yield np.array(list("uuv")), np.array([0, 1, 1]), "u"
    for k, n in enumerate((7, 9, 12, 15, 40, 150)):
        for c, categories in enumerate(CATEGORIES):
            column = rng.permutation([*categories, *rng.choice(categories, n - len(categories))])
            kind = object if n == 15 else column.dtype  # As a column of the loan table comes.
            yield column.astype(kind), random_labels(rng, n, k + c), rng.choice(categories)
    names, numbers = many_classes(rng)
    yield rng.permutation(LONG_NAMES * 5), names, LONG_NAMES[0]
    yield rng.permutation(len(numbers)) // 10, numbers, rng.integers(35, 40)
    rows = many_rows(rng)
    yield rng.integers(3, size=len(rows)), rows, 1


def sides(x: np.ndarray, y: np.ndarray, a: Label) -> list[np.ndarray]:
    """The labels of the rows that answer yes and of the rows that answer no, if there are any."""
    return [side for side in (y[x == a], y[x != a]) if len(side)]


def gini_index_working(x: np.ndarray, y: np.ndarray, a: Label) -> str:
    if len(y) > 9:
        return ""
    groups = sides(x, y, a)
    terms = [f"{len(g)}/{len(y)} · {Fraction(gini(g)).limit_denominator(100)}" for g in groups]
    return _("The labels fall into {groups}, which gives {sum}.").format(
        groups=" | ".join(f"`{group.tolist()}`" for group in groups), sum=" + ".join(terms)
    )


GINI_INDEX = Exercise(
    gini_index,
    cases=gini_index_cases,
    working=gini_index_working,
    hints=(
        "`x` decides who goes to which side. The impurity of a side comes from its labels in `y`.",
        "`x == a` is a mask: an array of `True` and `False`. Use it to pick each side out of `y`.",
        "Make the mask and take the two sides of `y`. For each side that has rows, multiply its "
        "`gini` by its share of all the rows. Return the sum.",
    ),
)


@GINI_INDEX.mistake
def unweighted(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your two sides count equally, whatever their sizes. Then splitting off one row, which is
    always pure, would look like a fine question. Weight each side by its share of the rows."""
    return sum(gini(side) for side in sides(x, y, a)) / either(1, 2)


@GINI_INDEX.mistake
def one_side_only(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Only one of the two sides reaches your answer. Both count. If you use a loop, see that the
    adding happens inside it and the `return` after it."""
    side = sides(x, y, a)[either(-1, 0)]
    return len(side) / len(y) * gini(side)


@GINI_INDEX.variant(one_side_only)
def gini_of_yes_side(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    return gini(sides(x, y, a)[0])


@GINI_INDEX.mistake
def swapped_weights(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Each of your sides is weighted by the size of the other one. Weight each by its own share of
    the rows."""
    return sum((1 - len(side) / len(y)) * gini(side) for side in sides(x, y, a))


@GINI_INDEX.mistake
def counts_for_weights(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your results are `len(y)` times too large. The weights of a mean are shares that add up to
    1, not numbers of rows."""
    return sum(len(side) * gini(side) for side in sides(x, y, a))


@GINI_INDEX.mistake
def branch_per_value(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """You make one group for each value of `x`, as the algorithm ID3 does. A CART question makes
    just two: the rows with `a`, and all the others together."""
    return sum(np.mean(x == value) * gini(y[x == value]) for value in set(x))


@GINI_INDEX.mistake
def ordered_categories(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your sides are those of the question x ≤ a. Categories have no order, even when they are
    written as numbers: ask whether x equals a."""
    return sum(len(side) / len(y) * gini(side) for side in sides(x <= a, y, True))


@GINI_INDEX.mistake
def impurity_of_x(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """You measure how mixed the feature `x` is on each side. What matters is how mixed the labels
    `y` are."""
    return sum(len(side) / len(x) * gini(side) for side in sides(x, x, a))


@GINI_INDEX.mistake
def fall_in_impurity(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your results are how far the impurity falls, which some books call the Gini gain. The Gini
    index is the impurity that is left after the question."""
    return gini(y) - sum(len(side) / len(y) * gini(side) for side in sides(x, y, a))


@GINI_INDEX.mistake
def empty_side(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your function is right until a side has no rows. An empty group has no shares, and so no
    Gini. Its weight is 0, so leave it out."""
    return sum(len(side) / len(y) * gini(side) for side in (y[x == a], y[x != a]))


@GINI_INDEX.mistake
def zero_one_sides(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    total = 0
    for side in sides(x, y, a):
        impurity = either(gini_of_zeros_and_ones(side), mean_as_share(side), two_classes(side, 1))
        total += len(side) / len(y) * impurity
    return total


@GINI_INDEX.mistake
def counted_once_a_side(x: np.ndarray, y: np.ndarray, a: Label) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    return sum(len(side) / len(y) * counted_once(side) for side in sides(x, y, a))
