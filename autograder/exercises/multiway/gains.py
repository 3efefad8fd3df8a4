"""The exercises information_gain and gain_ratio."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.exercises.classification.labels import (
    CATEGORIES,
    LONG_NAMES,
    many_classes,
    many_rows,
    random_labels,
)
from autograder.exercises.kit import Exercise, Within, any_guard, either
from autograder.exercises.multiway.entropies import (
    MANY_TERMS,
    MAX_TERMS,
    bits,
    counted_once,
    guarded_logarithm,
)
from cartlib import entropy, gain_ratio, gini, information_gain
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray] | Within]:
    pairs = ("uv ab", "uu ab", "uv aa", "uuu abb", "uuv abb", "uvw aba", "uuvv abab", "uvwz aabb")
    for x, y in map(str.split, (*pairs, "u a", "uuv aab", "uuuv aaab", "vuvv abab", "uuvvw abbbc")):
        yield np.array(list(x)), np.array(list(y))
    yield np.array([4, 4, 4, 4]), np.array([-1, 0, 1, 1])
    for x, labels in (("uv", [0, 1]), ("uuv", [0, 1, 1]), ("uvvw", [1, 0, 1, 1])):
        yield np.array(list(x)), np.array(labels)
    yield rng.permutation(12), random_labels(rng, 12, kind=0)
    for k, n in enumerate((5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 30, 50, 80, 200)):
        yield rng.choice(CATEGORIES[k % len(CATEGORIES)], n), random_labels(rng, n, k)
    names, numbers = many_classes(rng)
    yield Within(MANY_TERMS, (rng.choice(LONG_NAMES, len(names)), names))
    yield Within(MANY_TERMS, (rng.integers(70, size=len(numbers)), numbers))
    rows = many_rows(rng)
    yield rng.integers(3, size=len(rows)) + rows, rows


def groups(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    return [y[x == a] for a in np.unique(x)]


def entropy_left(x: np.ndarray, y: np.ndarray) -> float:
    return sum(len(group) / len(y) * entropy(group) for group in groups(x, y))


def gain_working(x: np.ndarray, y: np.ndarray) -> str:
    if len(set(x)) > MAX_TERMS:
        return ""
    terms = " + ".join(f"{len(g)}/{len(y)} · {number(entropy(g))}" for g in groups(x, y))
    return _("That is {sum}.").format(sum=f"{number(entropy(y))} − ({terms})")


INFORMATION_GAIN = Exercise(
    information_gain,
    cases=cases,
    working=gain_working,
    hints=(
        "You need the entropy before the split, and the weighted mean entropy after it.",
        "`np.unique(x)` lists the values, and `y[x == a]` holds the labels of the group with value "
        "`a`.",
        "For each value of `x`, take its group's labels and multiply their entropy by the group's "
        "share of the rows. Add these up, and take the total from the entropy of all of `y`.",
    ),
)


@INFORMATION_GAIN.mistake
def conditional_entropy(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match H(D | A), the entropy that is left after the split. The gain is how much
    of it has gone."""
    return entropy_left(x, y)


@INFORMATION_GAIN.mistake
def subtracts_backwards(x: np.ndarray, y: np.ndarray) -> float:
    """Your results have the right size and the wrong sign. A gain is the entropy before the split
    less the entropy after it."""
    return entropy_left(x, y) - entropy(y)


@INFORMATION_GAIN.mistake
def unweighted_groups(x: np.ndarray, y: np.ndarray) -> float:
    """Your results give every group the same weight. A row is more likely to land in a large group,
    so each counts by its share of the rows."""
    return entropy(y) - either(sum, np.mean)([entropy(group) for group in groups(x, y)])


@INFORMATION_GAIN.mistake
def sizes_for_shares(x: np.ndarray, y: np.ndarray) -> float:
    """Your results weight each group by its number of rows. The weights must be shares that add up
    to 1, or the two entropies are not on one scale."""
    return entropy(y) - len(y) * entropy_left(x, y)


@INFORMATION_GAIN.mistake
def term_per_row(x: np.ndarray, y: np.ndarray) -> float:
    """Your sum has a term for every row, so a group of three rows enters it three times. Loop over
    the distinct values of `x`."""
    return entropy(y) - sum(len(g) * len(g) / len(y) * entropy(g) for g in groups(x, y))


@INFORMATION_GAIN.mistake
def last_group_only(x: np.ndarray, y: np.ndarray) -> float:
    """Only one group enters your result. See whether the running total is updated inside the loop,
    and whether the `return` comes after it."""
    group = groups(x, y)[either(-1, 0)]
    return entropy(y) - len(group) / len(y) * entropy(group)


@INFORMATION_GAIN.mistake
def one_against_the_rest(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match two groups, one value against the rest, as in CART. Here every value of
    `x` has a group of its own."""
    return entropy(y) - entropy_left(x == either(min(x), x[0]), y)


@INFORMATION_GAIN.mistake
def gini_gain(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match the fall in Gini impurity. That is a fair score too, but information gain
    is the fall in entropy."""
    return gain_by(gini, x, y)


def gain_by(measure: Callable[[np.ndarray], float], x: np.ndarray, y: np.ndarray) -> float:
    """The right formula, with another measure in place of the entropy."""
    return measure(y) - sum(len(group) / len(y) * measure(group) for group in groups(x, y))


def bits_of_zeros_and_ones(y: np.ndarray) -> float:
    return bits(np.mean(y == 0), np.mean(y == 1))


@INFORMATION_GAIN.mistake
def zero_one_gain(x: np.ndarray, y: np.ndarray) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return either(gain_by(bits_of_zeros_and_ones, x, y), gain_by(entropy, x, y == 1))


@INFORMATION_GAIN.mistake
def classes_counted_once(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    return gain_by(counted_once, x, y)


@INFORMATION_GAIN.mistake
def values_counted_once(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match counting every value of `x` once, however often it occurs. If you count in
    a dict, see whether `+= 1` is indented under the `if` that meets a new value. It must run for
    every row."""
    return entropy(y) - sum(map(entropy, groups(x, y))) / len(y)


@INFORMATION_GAIN.mistake
def guarded_gain(x: np.ndarray, y: np.ndarray, guard: float = 1e-6) -> float:
    """Your results match adding a small number inside the logarithm, to keep clear of log 0. That
    shifts every answer a little, and gives a pure node an entropy below 0. A class that occurs
    never has a share of 0, so leave the guard out."""
    return gain_by(lambda labels: guarded_logarithm(labels, guard), x, y)


INFORMATION_GAIN.equivalents = any_guard(guarded_gain)


def ratio_working(x: np.ndarray, y: np.ndarray) -> str:
    text = _("The gain is {gain}, and the split information is {information}.")
    gain = abs(round(information_gain(x, y), 12))
    return text.format(gain=number(gain), information=number(entropy(x)))


GAIN_RATIO = Exercise(
    gain_ratio,
    cases=cases,
    working=ratio_working,
    hints=(
        "You have already written both the top and the bottom of this fraction.",
        "`entropy` does not mind whether it is given labels or a feature's values.",
        "Find the entropy of `x`. If it is 0, return 0. Otherwise divide the information gain by "
        "it.",
    ),
)


def gain_over(divisor: float, x: np.ndarray, y: np.ndarray) -> float:
    return information_gain(x, y) / divisor if divisor else 0


@GAIN_RATIO.mistake
def zero_split_information(x: np.ndarray, y: np.ndarray) -> float:
    """A feature with one value has a split information of 0, and your function divides by it. Such
    a feature tells you nothing, so its ratio is taken to be 0."""
    return information_gain(x, y) / either(entropy(x), np.float64(entropy(x)))  # An error, or NaN.


@GAIN_RATIO.mistake
def over_label_entropy(x: np.ndarray, y: np.ndarray) -> float:
    """Your results divide by the entropy of the labels. That is the same for every feature, so it
    cannot change their order. The divisor should measure how finely the feature cuts the rows."""
    return gain_over(entropy(y), x, y)


@GAIN_RATIO.mistake
def over_number_of_values(x: np.ndarray, y: np.ndarray) -> float:
    """Your divisor depends only on how many values the feature has. The split information also
    depends on how evenly the rows are spread among them."""
    return gain_over(either(len(set(x)), np.log2(len(set(x)))), x, y)


@GAIN_RATIO.mistake
def divisor_in_nats(x: np.ndarray, y: np.ndarray) -> float:
    """Your gain is in bits and your divisor in nats. Both need the same logarithm, so that the
    units cancel."""
    return gain_over(entropy(x) * np.log(2), x, y)


@GAIN_RATIO.mistake
def plain_gain(x: np.ndarray, y: np.ndarray) -> float:
    """Your results are the information gain itself, so a feature still pays nothing for having
    many values."""
    return information_gain(x, y)


@GAIN_RATIO.mistake
def zero_one_ratio(x: np.ndarray, y: np.ndarray) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return gain_by(bits_of_zeros_and_ones, x, y) / entropy(x) if entropy(x) else 0


@GAIN_RATIO.mistake
def divisor_counted_once(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match counting every value of `x` once, however often it occurs. If you count in
    a dict, see whether `+= 1` is indented under the `if` that meets a new value. It must run for
    every row."""
    return gain_over(counted_once(x), x, y)


@GAIN_RATIO.mistake
def guarded_divisor(x: np.ndarray, y: np.ndarray, guard: float = 1e-6) -> float:
    """Your results match a split information with a small number added, to it or inside its
    logarithm, to keep clear of 0. That shifts the other answers a little. Test for a feature with
    one value instead, and return 0 for it."""
    return gain_over(entropy(x) + guard, x, y)


@GAIN_RATIO.variant(guarded_divisor)
def guarded_split_information(x: np.ndarray, y: np.ndarray, guard: float = 1e-6) -> float:
    return gain_over(guarded_logarithm(x, guard), x, y)


GAIN_RATIO.equivalents = any_guard(guarded_divisor, guarded_split_information)
