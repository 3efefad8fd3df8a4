"""The impurity of a group, and of the two groups that a question makes."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from autograder.exercises.classification.labels import (
    CATEGORIES,
    CLASSES,
    LONG_NAMES,
    many_classes,
    many_rows,
    random_labels,
)
from autograder.exercises.kit import Exercise, any_guard, either
from cartlib import Label, gini, gini_index
from cartlib.i18n import _


def gini_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for letters in ("a", "ab", "aa", "abc", "aab", "baaa", "abcc"):
        yield (np.array(list(letters)),)
    for labels in (["yes", "no"], ["no", "yes", "no"], [-1, 1], [0, 1, 1], [0, 1, 2], [7, 7, 7]):
        yield (np.array(labels),)
    for numbers in ([0], [0, 1], [1, 1], [2, 1, 2]):
        yield (np.array(numbers),)
    for n in (5, 7, 10, 30, 200):
        for classes in CLASSES:
            yield (rng.choice(classes, n),)
    for y in (*many_classes(rng), many_rows(rng)):
        yield (y,)


def gini_working(y: np.ndarray) -> str:
    squares = [f"({count}/{len(y)})²" for count in Counter(y.tolist()).values()]
    return _("That is {sum}.").format(sum=" − ".join(["1", *squares])) if len(squares) < 6 else ""


GINI = Exercise(
    gini,
    cases=gini_cases,
    working=gini_working,
    hints=(
        "The formula needs only one thing from the labels: the share of each class.",
        "`np.unique(y, return_counts=True)` gives the classes and how often each occurs.",
        "Count each class, and divide the counts by `len(y)` to get the shares. Square the shares, "
        "add the squares, and take the sum from 1.",
    ),
)


@GINI.mistake
def two_class_form(y: np.ndarray) -> float:
    """Your results match 2p(1 − p), which holds only for two classes. With more, every class's
    share has to enter the sum."""
    return two_classes(y, either(min(y), y[0], max(y), Counter(y).most_common()[0][0]))


def two_classes(y: np.ndarray, positive: Label) -> float:
    p = y.tolist().count(positive) / len(y)
    return 2 * p * (1 - p)


@GINI.mistake
def purity(y: np.ndarray) -> float:
    """Your results match Σp², the chance that two draws agree. Impurity is the opposite chance."""
    return sum((count / len(y)) ** 2 for count in Counter(y).values())


@GINI.mistake
def wired_label(y: np.ndarray) -> float:
    """Your function looks for one particular label, and lumps all others together. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return two_classes(y, either("yes", 1, 0))


@GINI.variant(wired_label)
def wired_to_yes_and_no(y: np.ndarray) -> float:
    return 1 - sum((y.tolist().count(label) / len(y)) ** 2 for label in ("yes", "no"))


@GINI.mistake
def zero_one_labels(y: np.ndarray) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return either(
        gini_of_zeros_and_ones(y),
        2 * np.mean(y == 0) * np.mean(y == 1),
        mean_as_share(y),
        2 * (sum(y) / len(y)) * (1 - sum(y) / len(y)),
    )


def gini_of_zeros_and_ones(y: np.ndarray) -> float:
    return 1 - np.mean(y == 0) ** 2 - np.mean(y == 1) ** 2


def mean_as_share(y: np.ndarray) -> float:
    return 2 * np.mean(y) * (1 - np.mean(y))


@GINI.mistake
def counted_once(y: np.ndarray) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    return 1 - len(set(y)) / len(y) ** 2


@GINI.mistake
def guarded_divisor(y: np.ndarray, guard: float = 1e-6) -> float:
    """Your results match adding a small number to the divisor, which shifts every answer a little.
    `y` is never empty, so `len(y)` needs no such guard."""
    return 1 - sum((count / (len(y) + guard)) ** 2 for count in Counter(y).values())


GINI.equivalents = any_guard(guarded_divisor)


@GINI.mistake
def labels_as_positions(y: np.ndarray) -> float:
    """Your counting works only for the labels 0, 1, 2, …, as `np.bincount` does. Labels may also
    be strings or negative numbers."""
    return float(1 - np.sum((np.bincount(y) / len(y)) ** 2))


@GINI.mistake
def counts_for_shares(y: np.ndarray) -> float:
    """You square how often each class occurs. The formula squares its share of the rows, a number
    between 0 and 1."""
    return 1 - sum(count**2 for count in Counter(y).values())


@GINI.mistake
def term_per_row(y: np.ndarray) -> float:
    """Your sum has a term for every row, so a class with three rows enters it three times. It
    should have one term for each class."""
    counts = Counter(y)
    return 1 - sum((counts[label] / len(y)) ** 2 for label in y)


@GINI.mistake
def always_zero(y: np.ndarray) -> float:
    """Your function gives 0 for every input. The shares always add up to 1, so see that each one
    is squared before they are added."""
    return 1 - sum(count / len(y) for count in Counter(y).values()) ** 2


@GINI.mistake
def not_summed(y: np.ndarray) -> np.ndarray:
    """You return a number for each class. The answer is one number: add the squared shares before
    you take them from 1."""
    return 1 - (np.unique(y, return_counts=True)[1] / len(y)) ** 2


@GINI.mistake
def error_rate(y: np.ndarray) -> float:
    """Your results match 1 minus the largest share. That is the error rate, another measure of
    impurity. Gini uses the share of every class."""
    return 1 - max(Counter(y).values()) / len(y)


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
