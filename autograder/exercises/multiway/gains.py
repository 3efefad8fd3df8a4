"""The exercises information_gain and gain_ratio."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.classification.impurity import CATEGORIES, random_labels
from autograder.exercises.kit import Exercise
from cartlib import entropy, gain_ratio, gini, information_gain
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    pairs = ("uv ab", "uu ab", "uv aa", "uuu abb", "uuv abb", "uvw aba", "uuvv abab", "uvwz aabb")
    for x, y in map(str.split, (*pairs, "vuvv abab", "uuvvw abbbc")):
        yield np.array(list(x)), np.array(list(y))
    yield np.array([4, 4, 4, 4]), np.array([-1, 0, 1, 1])
    yield rng.permutation(12), random_labels(rng, 12)
    for k, n in enumerate((5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 30, 50, 80, 200)):
        yield rng.choice(CATEGORIES[k % len(CATEGORIES)], n), random_labels(rng, n)


def groups(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    return [y[x == a] for a in np.unique(x)]


def entropy_left(x: np.ndarray, y: np.ndarray) -> float:
    return sum(len(group) / len(y) * entropy(group) for group in groups(x, y))


def gain_working(x: np.ndarray, y: np.ndarray) -> str:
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
    return entropy(y) - sum(map(entropy, groups(x, y)))


@INFORMATION_GAIN.variant(unweighted_groups)
def mean_of_groups(x: np.ndarray, y: np.ndarray) -> float:
    return entropy(y) - float(np.mean([entropy(group) for group in groups(x, y)]))


@INFORMATION_GAIN.mistake
def sizes_for_shares(x: np.ndarray, y: np.ndarray) -> float:
    """Your results weight each group by its number of rows. The weights must be shares that add up
    to 1, or the two entropies are not on one scale."""
    return entropy(y) - len(y) * entropy_left(x, y)


@INFORMATION_GAIN.mistake
def term_per_row(x: np.ndarray, y: np.ndarray) -> float:
    """Your sum has a term for every row, so a group of three rows enters it three times. Loop over
    the distinct values of `x`."""
    return entropy(y) - sum(np.mean(x == a) * entropy(y[x == a]) for a in x)


@INFORMATION_GAIN.mistake
def last_group_only(x: np.ndarray, y: np.ndarray) -> float:
    """Only one group enters your result. See whether the running total is updated inside the loop,
    and whether the `return` comes after it."""
    group = groups(x, y)[-1]
    return entropy(y) - len(group) / len(y) * entropy(group)


@INFORMATION_GAIN.variant(last_group_only)
def first_group_only(x: np.ndarray, y: np.ndarray) -> float:
    group = groups(x, y)[0]
    return entropy(y) - len(group) / len(y) * entropy(group)


@INFORMATION_GAIN.mistake
def one_against_the_rest(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match two groups, one value against the rest, as in CART. Here every value of
    `x` has a group of its own."""
    return entropy(y) - entropy_left(x == min(x), y)


@INFORMATION_GAIN.variant(one_against_the_rest)
def first_against_the_rest(x: np.ndarray, y: np.ndarray) -> float:
    return entropy(y) - entropy_left(x == x[0], y)


@INFORMATION_GAIN.mistake
def gini_gain(x: np.ndarray, y: np.ndarray) -> float:
    """Your results match the fall in Gini impurity. That is a fair score too, but information gain
    is the fall in entropy."""
    return gini(y) - sum(len(group) / len(y) * gini(group) for group in groups(x, y))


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
    return information_gain(x, y) / entropy(x)


@GAIN_RATIO.variant(zero_split_information)
def zero_over_zero(x: np.ndarray, y: np.ndarray) -> float:
    return information_gain(x, y) / np.float64(entropy(x))


@GAIN_RATIO.mistake
def over_label_entropy(x: np.ndarray, y: np.ndarray) -> float:
    """Your results divide by the entropy of the labels. That is the same for every feature, so it
    cannot change their order. The divisor should measure how finely the feature cuts the rows."""
    return gain_over(entropy(y), x, y)


@GAIN_RATIO.mistake
def over_number_of_values(x: np.ndarray, y: np.ndarray) -> float:
    """Your divisor depends only on how many values the feature has. The split information also
    depends on how evenly the rows are spread among them."""
    return gain_over(len(set(x)), x, y)


@GAIN_RATIO.variant(over_number_of_values)
def over_log_of_values(x: np.ndarray, y: np.ndarray) -> float:
    return gain_over(np.log2(len(set(x))), x, y)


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
