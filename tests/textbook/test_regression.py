"""Lesson 02's functions against exact fractions and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from autograder.exercises.regression import leaves, loss, search
from cartlib import datasets, find_split, leaf_value, split_loss, squared_error
from tests.exercises.variants import variant

ROWS = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(-5, 5)), min_size=1, max_size=10
)


def exact_error(y):
    """The squared error by another road: from the differences of all pairs, with no mean."""
    return Fraction(sum((a - b) ** 2 for a in y for b in y), 2 * len(y))


def test_the_worked_example():
    X, y = datasets.regression_split().X, datasets.regression_split().y
    table = {(0, 2): 33.5, (0, 3): 18.5, (1, 3): 33.5, (1, 6): 10.75}
    assert squared_error(y) == pytest.approx(209 / 6)
    assert {(j, s): split_loss(X[:, j], y, s) for j, s in table} == table
    assert find_split(X, y) == (1, 6)
    assert (leaf_value(y[X[:, 1] <= 6]), leaf_value(y[X[:, 1] > 6])) == (7.25, 3)


@given(ROWS, st.sampled_from([(1, 0), (1e-9, 0), (1e9, 0), (1, 1e8)]))
@settings(derandomize=True, deadline=None)
def test_the_split_is_the_first_of_the_exactly_best_in_any_units(rows, units):
    exact = {}
    for j in (0, 1):
        for s in range(4):
            sides = [[row[2] for row in rows if (row[j] <= s) == yes] for yes in (True, False)]
            if all(sides):
                exact[j, s] = sum(map(exact_error, sides))
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    assert {(j, s): split_loss(X[:, j], y, s) for j, s in exact} == pytest.approx(exact)
    assert find_split(X, y * units[0] + units[1]) == min(exact, key=exact.get, default=None)


def test_the_split_of_the_abalone_is_scikit_learns():
    table = datasets.abalone().divide(150)[0]
    X, y = table.X[:, 1:].astype(float), table.y
    stump = DecisionTreeRegressor(max_depth=1).fit(X, y)
    j, s = find_split(X, y)
    assert np.array_equal(X[:, j] <= s, stump.apply(X) == 1)
    assert split_loss(X[:, j], y, s) == pytest.approx(np.sum((y - stump.predict(X)) ** 2))


def test_an_empty_side_adds_nothing():
    assert split_loss([1, 2], [0, 2], 2) == split_loss([1, 2], [0, 2], 0) == 2


def test_narrow_types_lose_nothing():
    assert squared_error(np.array([0, 200], dtype=np.uint8)) == 20_000
    assert squared_error(np.array([2**24 - 1, 2**24], dtype=np.float32)) == 0.5


@pytest.mark.parametrize(
    ("mistake", "reference", "arguments", "wrong", "right"),
    [
        (variant(leaves.whole_number, 2), leaf_value, [[1, 2]], 1, 1.5),
        (leaves.middle_target, leaf_value, [[0, 0, 3]], 0, 1),
        (leaves.mean_of_squares, squared_error, [[0, 2]], 1, 2),
        (leaves.sample_variance, squared_error, [[0, 2]], 4, 2),
        (leaves.uncentred, squared_error, [[1e9, 1e9 + 1]], 0, 0.5),
        (loss.dict_by_row, split_loss, [[1, 1, 2, 3], [10, 0, 0, 3], 1], 4.5, 54.5),
        (loss.dict_by_row, split_loss, [[1, 1, 2, 3], [10, 0, 0, 3], 2], 0, 200 / 3),
        (search.adds_variances, find_split, [[[1], [2], [3], [4]], [0, 0, 1, 2]], (0, 3), (0, 2)),
        (search.largest_threshold, find_split, [[[1], [1]], [0, 2]], (0, 1), None),
        (search.cuts_between_equals, find_split, [[[1], [1]], [0, 2]], (0, 1), None),
        (search.midpoints, find_split, [[[1], [3]], [0, 2]], (0, 2), (0, 1)),
        (search.fixed_smallest_gain, find_split, [[[1], [2]], [0, 1e-4]], None, (0, 1)),
        (search.sorts_x_alone, find_split, [[[3], [1], [2]], [9, 0, 0]], (0, 1), (0, 2)),
        (search.highest_loss, find_split, [[[1], [2], [3]], [0, 0, 9]], (0, 1), (0, 2)),
    ],
)
def test_what_the_known_mistakes_give(mistake, reference, arguments, wrong, right):
    assert mistake(*map(np.array, arguments)) == pytest.approx(wrong)
    assert reference(*arguments) == pytest.approx(right)


@pytest.mark.parametrize(
    ("X", "y", "complaint"),
    [
        ([], [], "empty"),
        ([[1], [2]], [1], "lengths"),
        ([[1], [2]], [1, np.nan], "missing value"),
        ([["u"], ["v"]], [1, 2], "text"),
    ],
)
def test_bad_input_is_named(X, y, complaint):
    with pytest.raises(ValueError, match=complaint):
        find_split(X, y)
