"""Lesson 08's functions against exhaustive search, and against surrogates that rpart found."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.exercises.tables import questions, routing, subsets
from cartlib import Split, best_subset, best_surrogate, datasets, route_left, surrogate_cuts
from tests.exercises.variants import variant

GAP = np.nan
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
LENGTH, DEPTH, FLIPPER, MASS = range(4)
EIGHT_PENGUINS = np.array(
    [[185, 190, 195, 200, 210, 215, 220, GAP], [19, 18, 17, GAP, 15, 18, 14, 16]]
).T
quick = settings(derandomize=True, max_examples=100, deadline=None)


def squares(y):
    return sum(v * v for v in y) - Fraction(sum(y) ** 2, len(y))


def rows_times_gini(y):
    return len(y) - Fraction(sum(y.count(label) ** 2 for label in set(y)), len(y))


def loss(subset, x, y, cost=squares):
    rows = list(zip(x, y, strict=True))
    return sum(cost([v for a, v in rows if (a in subset) == side]) for side in (True, False))


def every_subset(x):
    return [set(s) for k in range(1, len(set(x))) for s in combinations(set(x), k)]


@pytest.mark.parametrize(("cost", "top"), [(squares, 9), (rows_times_gini, 1)])
@quick
@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 9)), min_size=1, max_size=20))
def test_sorting_by_mean_finds_the_best_of_all_subsets(cost, top, rows):
    x, y = [a for a, _v in rows], [v % (top + 1) for _a, v in rows]
    best = best_subset(x, y)
    least = min((loss(subset, x, y, cost) for subset in every_subset(x)), default=None)
    assert (best and loss(best, x, y, cost)) == least


@pytest.mark.parametrize(
    "y", [[1, 9, 2, 8], [1e-9, 9e-9, 2e-9, 8e-9], 1e8 + np.array([1, 9, 2, 8])]
)
def test_the_bus_lines_at_any_scale(y):
    assert best_subset(list("ABCD"), y) == {"A", "C"}


def test_a_minimum_leaf_size_can_forbid_every_cut_of_the_order():
    x, y = "uvvw", [0, 1, 1, 9]
    allowed = [s for s in every_subset(x) if sum(a in s for a in x) == 2]
    assert {loss(subset, x, y) for subset in allowed} == {questions.SMALLEST_LEAF.right}
    assert not set(map(frozenset, allowed)) & set(subsets.cuts_of("uvw"))


@pytest.mark.parametrize(
    ("function", "x", "y", "wrong", "right"),
    [
        (subsets.ordered_by_name, "uvw", [0, 9, 0], Fraction(81, 2), 0),
        (subsets.one_against_the_rest, "uvwz", [0, 0, 1, 1], Fraction(2, 3), 0),
        (subsets.one_against_the_rest, "ABCD", [1, 9, 2, 8], Fraction(86, 3), 1),
    ],
)
def test_what_the_shortcuts_lose(function, x, y, wrong, right):
    assert loss(function(np.array(list(x)), np.array(y)), x, y) == wrong
    assert loss(best_subset(list(x), y), x, y) == right


def test_a_category_may_hold_a_comma():
    x, y = np.array(["a,b", "c"]), np.array([0, 1])
    assert (variant(subsets.joined_text, 1)(x, y), best_subset(x, y)) == ({"a", "b"}, {"a,b"})


def agreement(X, split, j, s, flipped):
    rows = [row for row in X if not np.isnan(row[[split.feature, j]]).any()]
    return sum(split.goes_left(row) == ((row[j] <= s) != flipped) for row in rows)


def rpart_nodes():
    """The rows and split of the first inner nodes of rpart 4.1.19's tree on all 344 penguins."""
    X = datasets.penguins(complete=False).select(*MEASUREMENTS).X
    for j, s in [(FLIPPER, 206), (LENGTH, 43.2), (LENGTH, 42.3), (DEPTH, 16.6)]:
        yield X, Split(j, threshold=s)
        X = X[X[:, j] <= s]


@pytest.mark.parametrize(
    ("depth", "j", "midpoint", "flipped", "agree"),
    [
        (0, DEPTH, 16.35, True, 319 / 342),
        (0, MASS, 4525, False, 310 / 342),
        (0, LENGTH, 43.25, False, 270 / 342),
        (1, FLIPPER, 195.5, False, 159 / 213),
        (2, MASS, 4687.5, False, 140 / 150),
        (3, LENGTH, 33.3, False, 130 / 139),
    ],
)
def test_each_column_gives_rparts_surrogate(depth, j, midpoint, flipped, agree):
    X, split = list(rpart_nodes())[depth]
    X = np.where(np.isin(range(4), [j, split.feature]), X, GAP)
    found = best_surrogate(X, split)
    assert found == (j, X[X[:, j] < midpoint, j].max(), flipped)
    assert agreement(X, split, *found) / np.sum(~np.isnan(X[:, split.feature])) == agree


def test_columns_are_ranked_and_rejected_as_rpart_does():
    def ranking(X, split):
        X = X.copy()
        while found := best_surrogate(X, split):
            yield found[0]
            X[:, found[0]] = GAP

    ranked = [list(ranking(*node)) for node in rpart_nodes()]
    assert ranked == [[DEPTH, MASS, LENGTH], [FLIPPER], [MASS], [LENGTH]]


@quick
@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 3, 4, GAP])] * 3), min_size=1, max_size=25))
def test_no_allowed_cut_agrees_more_often(rows):
    X, split = np.array(rows, dtype=float), Split(1, threshold=2)
    placed = X[X[:, 1] >= 0]
    majority = max(np.sum(X[:, 1] <= 2), np.sum(X[:, 1] > 2))
    counts = [
        agreement(X, split, j, s, flipped)
        for j in (0, 2)
        for s in range(5)
        for flipped in (False, True)
        if min(np.sum(placed[:, j] <= s), np.sum(placed[:, j] > s)) >= 2
    ]
    found = best_surrogate(X, split)
    most = max((count for count in counts if count > majority), default=None)
    assert (found and agreement(X, split, *found)) == most


def test_the_eight_penguins():
    split = Split(0, threshold=206)
    found = best_surrogate(EIGHT_PENGUINS, split)
    assert found == (1, 15, True)
    assert agreement(EIGHT_PENGUINS, split, *found) == questions.AGREEING_ROWS.right
    assert surrogate_cuts(EIGHT_PENGUINS[:7, 1]) == [15, 17]


@pytest.mark.parametrize(
    ("row", "surrogate", "sides"),
    [
        ([206, 15], (1, 15, True), [True, True]),
        ([210, 16], (1, 15, True), [False, False]),
        ([GAP, 16], (1, 15, True), [True, True]),
        ([GAP, 15], (1, 15, True), [False, False]),
        ([GAP, 15], (1, 15, False), [True, True]),
        ([GAP, GAP], (1, 15, True), [True, False]),
        ([GAP, 16], None, [True, False]),
    ],
)
def test_the_majority_decides_only_as_a_last_resort(row, surrogate, sides):
    split = Split(0, threshold=206)
    assert [route_left(row, split, surrogate, majority) for majority in (True, False)] == sides


def test_an_unnoticed_gap_goes_right():
    arguments = np.array([GAP]), Split(0, threshold=1), None, True
    assert (routing.gap_goes_right(*arguments), route_left(*arguments)) == (False, True)


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (best_subset, ([], []), "empty"),
        (best_subset, (["a", "b"], [1]), "lengths"),
        (best_subset, (["a", None], [1, 2]), "missing value"),
        (best_subset, (["a", "b"], ["no", "yes"]), "numbers"),
        (best_surrogate, ([1, 2], Split(0, threshold=1)), "2-D"),
        (best_surrogate, ([[1, "a"]], Split(0, threshold=1)), "numbers"),
    ],
)
def test_bad_input_is_refused(function, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(*arguments)
