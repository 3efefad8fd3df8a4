"""Answers to the exercises of lesson 03."""

import statistics
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd

from cartlib import gini, gini_index


def gini__right_with_fractions(y):
    shares = [Fraction(count, len(y)) for count in Counter(y).values()]
    return sum(p * (1 - p) for p in shares)


def gini__right_by_comparing_all_pairs(y):
    return np.mean(y[:, None] != y[None, :])


def gini__right_with_pandas(y):
    return 1 - (pd.Series(y).value_counts(normalize=True) ** 2).sum()


def gini__wrong_two_class_form(y):
    first = np.unique(y, return_counts=True)[1][0]
    return 2 * first * (len(y) - first) / len(y) ** 2


def gini__wrong_purity(y):
    return np.mean(y[:, None] == y[None, :])


def gini__wrong_wired_label(y):
    p = sum(label == "yes" for label in y) / len(y)
    return 1 - p**2 - (1 - p) ** 2


def gini__wrong_not_summed(y):
    return [1 - np.mean(y == label) ** 2 for label in sorted(set(y))]


def gini__unlisted_cubes(y):
    return 1 - sum((count / len(y)) ** 3 for count in Counter(y).values())


def gini_index__right_with_lists(x, y, a):
    groups = {}
    for value, label in zip(x, y, strict=True):
        groups.setdefault(value == a, []).append(label)
    return sum(Fraction(len(group), len(y)) * gini(np.array(group)) for group in groups.values())


def gini_index__right_with_an_early_return(x, y, a):
    share = np.mean(x == a)
    if share in (0, 1):
        return gini(y)
    return share * gini(y[x == a]) + (1 - share) * gini(y[x != a])


def gini_index__wrong_unweighted(x, y, a):
    return gini(y[x == a]) + gini(y[x != a])


def gini_index__wrong_one_side_only(x, y, a):
    for side in (y[x == a], y[x != a]):
        term = len(side) / len(y) * gini(side)
    return term


def gini_index__wrong_empty_side(x, y, a):
    share = np.mean(x == a)
    return share * gini(y[x == a]) + (1 - share) * gini(y[x != a])


def gini_index__unlisted_worse_side(x, y, a):
    return max(gini(side) for side in (y[x == a], y[x != a]) if len(side))


def find_category_split__right_with_the_first_value(X, y):
    best, lowest = None, 2
    for j in range(X.shape[1]):
        for a in np.unique(X[:, j]):
            if any(X[:, j] != a) and gini_index(X[:, j], y, a) < lowest:
                best, lowest = [j, a], gini_index(X[:, j], y, a)
    return best


def find_category_split__right_with_the_last_tie(X, y):
    pairs = [(j, a) for j, x in enumerate(X.T) for a in dict.fromkeys(x) if len(set(x)) > 1]
    return min(pairs[::-1], key=lambda pair: gini_index(X[:, pair[0]], y, pair[1]), default=None)


def find_category_split__wrong_highest_index(X, y):
    pairs = [(j, a) for j, x in enumerate(X.T) for a in dict.fromkeys(x) if len(set(x)) > 1]
    return max(pairs[::-1], key=lambda pair: gini_index(X[:, pair[0]], y, pair[1]), default=None)


def find_category_split__wrong_constant_column(X, y):
    by_index = {gini_index(x, y, a): (j, a) for j, x in enumerate(X.T) for a in x}
    return by_index[min(by_index)]


def find_category_split__wrong_demands_gain(X, y):
    best, lowest = None, gini(y)
    for j, x in enumerate(X.T):
        for a in np.unique(x):
            if gini_index(x, y, a) < lowest - 1e-12:
                best, lowest = (j, a), gini_index(x, y, a)
    return best


def find_category_split__wrong_not_the_pair(X, y):
    pairs = [(a, j) for j, x in enumerate(X.T) for a in dict.fromkeys(x) if len(set(x)) > 1]
    return min(pairs[::-1], key=lambda pair: gini_index(X[:, pair[1]], y, pair[0]), default=None)


def find_category_split__unlisted_purest_yes_side(X, y):
    pairs = [(j, a) for j, x in enumerate(X.T) for a in np.unique(x) if len(set(x)) > 1]
    return min(pairs, key=lambda pair: gini(y[X[:, pair[0]] == pair[1]]), default=None)


def majority_class__right_with_the_first_seen(y):
    return statistics.mode(y)


def majority_class__right_with_the_largest_tie(y):
    return max((np.sum(y == label), label) for label in set(y))[1]


def majority_class__wrong_largest_label(y):
    return sorted(y)[-1]


def majority_class__wrong_count_for_label(y):
    return pd.Series(y).value_counts().iloc[0]


def majority_class__unlisted_middle_label(y):
    return sorted(y)[len(y) // 2]
