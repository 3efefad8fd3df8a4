"""The scan against exact fractions, the plain loop and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from autograder.exercises.speed import scanning, searching
from cartlib import datasets, find_split, find_split_fast, scan_losses
from tests.exercises.variants import variant

quick = settings(derandomize=True, deadline=None, max_examples=150)
small = st.integers(-3, 3)


def exact_error(targets):
    targets = [Fraction(target) for target in targets]
    return sum((target - sum(targets) / len(targets)) ** 2 for target in targets)


def test_the_worked_example():
    assert scan_losses([8, 5, 9, 7, 4, 2]) == pytest.approx([29.2, 33.5, 64 / 3, 10.75, 17.2])
    six = datasets.regression_split()
    assert find_split_fast(six.X, six.y) == (1, 6)


@quick
@given(st.lists(small, min_size=1), st.sampled_from([0, 1e9, -1e15]), st.sampled_from([1, 2**-40]))
def test_the_losses_are_exact_at_any_shift_and_scale(targets, shift, scale):
    y = [(target + shift) * scale for target in targets]
    exact = [float(exact_error(y[:k]) + exact_error(y[k:])) for k in range(1, len(y))]
    assert scan_losses(y) == pytest.approx(exact, rel=0, abs=1e-12 * exact_error(y) or 1e-300)


@quick
@given(st.lists(st.tuples(small, small, small, small), min_size=1), st.sampled_from([0, 0.1, 1e9]))
def test_the_scan_chooses_as_the_loop_does_even_among_ties(rows, shift):
    X, y = np.array(rows)[:, 1:], np.array(rows)[:, 0] + shift
    assert find_split_fast(X, y) == find_split(X, y)


def test_the_abalone_are_parted_as_by_scikit_learn():
    shells = datasets.abalone()
    X = shells.X[:, 1:].astype(float)
    j, s = find_split_fast(X, shells.y)
    theirs = DecisionTreeRegressor(max_depth=1).fit(X, shells.y).apply(X) == 1
    assert np.array_equal(X[:, j] <= s, theirs)


@pytest.mark.parametrize(
    ("mistake", "x", "y", "wrong", "right"),
    [
        (searching.sorts_x_but_not_y, [3, 1, 2], [9, 0, 0], (0, 1), (0, 2)),
        (searching.largest_loss, [1, 2, 3], [0, 0, 9], (0, 1), (0, 2)),
        (searching.midpoint, [1, 3], [0, 1], (0, 2), (0, 1)),
        (searching.cuts_between_equal_values, [1, 1, 2, 3], [0, 9, 7, 1], (0, 1), (0, 2)),
        (variant(searching.demands_a_gain, 1), [1, 2], [0, 1e-4], None, (0, 1)),
    ],
)
def test_a_mistake_gives_its_known_wrong_split(mistake, x, y, wrong, right):
    X, y = np.array([x]).T, np.array(y)
    assert (mistake(X, y), find_split_fast(X, y)) == (wrong, right)


def test_only_centring_keeps_the_loss_of_large_targets():
    y = np.array([1e9, 1e9 + 1, 1e9])
    assert scanning.not_centred(y).tolist() == [0, 0]
    assert scan_losses(y) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (scan_losses, ([],), "empty"),
        (scan_losses, ([1, np.nan],), "missing"),
        (find_split_fast, ([[1], [2]], [1]), "lengths"),
        (find_split_fast, ([["a"], ["b"]], [1, 2]), "numbers"),
    ],
)
def test_bad_input_gets_its_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
