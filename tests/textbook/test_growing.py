"""Lesson 04's functions against exact fractions and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from autograder.exercises.growing import asking, stopping, whole_tree
from autograder.exercises.growing.tables import XOR, column
from autograder.judge.matching import matches
from autograder.judge.worker.values import plain
from cartlib import (
    Limits,
    Split,
    best_question,
    count_leaves,
    datasets,
    gini_cost,
    grow_tree,
    leaf_value,
    majority_class,
    predict,
    should_stop,
    squared_error,
)
from tests.exercises.variants import variant

CLASSES, NUMBERS = (gini_cost, majority_class), (squared_error, leaf_value)
ROW = st.tuples(st.integers(0, 3), st.sampled_from("uvw"), st.integers(0, 3))
ROWS = st.lists(ROW, min_size=1, max_size=9)
QUESTIONS = [Split(0, threshold=s) for s in range(4)] + [Split(1, categories={a}) for a in "uvw"]


def arrays(rows):
    return np.array([row[:2] for row in rows], dtype=object), np.array([row[2] for row in rows])


def exact_cost(rows):
    """The squared error, from the distances between all pairs of targets."""
    return Fraction(sum((a[2] - b[2]) ** 2 for a in rows for b in rows), 2 * len(rows))


def sides(rows, split):
    return [[row for row in rows if split.goes_left(row) == yes] for yes in (True, False)]


def assert_is_cart(node, rows, least):
    losses = {
        split: sum(map(exact_cost, sides(rows, split)))
        for split in QUESTIONS
        if min(map(len, sides(rows, split))) >= least
    }
    assert (node.n, node.cost) == (len(rows), pytest.approx(exact_cost(rows)))
    assert node.value == pytest.approx(Fraction(sum(row[2] for row in rows), len(rows)))
    assert node.is_leaf == (not losses or exact_cost(rows) == 0)
    if not node.is_leaf:
        assert losses[node.split] == min(losses.values())
        for child, side in zip((node.left, node.right), sides(rows, node.split), strict=True):
            assert_is_cart(child, side, least)


@given(ROWS, st.integers(1, 3))
@settings(derandomize=True, deadline=None)
def test_every_node_asks_an_exactly_best_question(rows, least):
    tree = grow_tree(*arrays(rows), categorical=[1], limits=Limits(min_samples_leaf=least))
    assert_is_cart(tree, rows, least)


@pytest.mark.parametrize(
    "limits", [{}, {"max_depth": 3}, {"min_samples_leaf": 4}, {"min_samples_split": 9}]
)
def test_a_regression_tree_parts_the_rows_as_scikit_learns_does(limits):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.normal(size=60)
    ours, theirs = grow_tree(X, y, limits=Limits(**limits)), DecisionTreeRegressor(**limits)
    assert predict(ours, X) == pytest.approx(theirs.fit(X, y).predict(X))
    assert count_leaves(ours) == theirs.get_n_leaves()


def test_the_penguins_tree_is_scikit_learns():
    table = datasets.penguins().select("bill_length_mm", "bill_depth_mm")
    ours = grow_tree(table.X, table.y, *CLASSES, limits=Limits(max_depth=3))
    theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(table.X, table.y).tree_
    assert [node.n for node in ours.walk()] == theirs.n_node_samples.tolist()
    assert [node.cost / node.n for node in ours.walk()] == pytest.approx(theirs.impurity)


def test_the_loan_tree():
    loan = datasets.loan()
    tree = grow_tree(loan.X, loan.y, *CLASSES, loan.categorical)
    asked = [node.question(loan.features) for node in tree.inner_nodes()]
    assert asked == ["owns_house = yes", "has_job = yes"]
    assert [node.cost for node in tree.walk()] == pytest.approx([7.2, 0, 4, 0, 0])


def test_xor_is_learnt_though_its_first_split_gains_nothing():
    tree = grow_tree(XOR, list("abba"), *CLASSES)
    assert tree.cost == tree.left.cost + tree.right.cost
    assert predict(tree, XOR).tolist() == list("abba")


@pytest.mark.parametrize(
    ("y", "leaves"),
    [([100.1] * 4, 1), ([0, 0, 1e-9, 1e-9], 2), ([1e8, 1e8, 1e8 + 1, 1e8 + 1], 2)],
)
def test_the_scale_of_the_targets_does_not_matter(y, leaves):
    assert count_leaves(grow_tree(column(1, 2, 3, 4), y)) == leaves


@pytest.mark.parametrize(
    ("limits", "stops"),
    [
        (Limits(), False),
        (Limits(max_depth=1), True),
        (Limits(max_depth=2), False),
        (Limits(min_samples_split=3), True),
        (Limits(min_impurity=1), False),
        (Limits(min_impurity=1.5), True),
    ],
)
def test_each_limit_at_its_edge(limits, stops):
    assert should_stop([0, 2], squared_error, 1, limits) == stops


@pytest.mark.parametrize("feature", [0, 1])
@pytest.mark.parametrize("category", [0, 1])
def test_any_tied_feature_and_either_category_is_accepted(feature, category):
    def other_ties(X, y, rules, path):
        return Split((feature + len(path)) % 2, categories={category}) if len(path) < 2 else None

    y, rules = np.array(list("abba")), (*CLASSES, [0, 1], Limits())
    tree = whole_tree.grown(XOR, y, rules, other_ties)
    assert matches(whole_tree.all_trees(XOR, y, *rules), plain(tree), 1e-9)


@pytest.mark.parametrize(
    ("mistake", "x", "y", "categorical", "least", "wrong", "right"),
    [
        (asking.highest_cost, [1, 2, 3], [0, 0, 9], [], 1, "x0 ≤ 1", "x0 ≤ 2"),
        (asking.cost_per_row, [1, 2, 3, 4], [0, 0, 1, 2], [], 1, "x0 ≤ 3", "x0 ≤ 2"),
        (asking.midpoints, [1, 3], [0, 1], [], 1, "x0 ≤ 2", "x0 ≤ 1"),
        (asking.codes_as_numbers, [0, 1, 2], [0, 9, 0], [0], 1, "x0 ≤ 0", "x0 = 1"),
        (asking.integers_as_categories, [1, 2, 3, 4], [0, 0, 1, 1], [], 1, "x0 = 1", "x0 ≤ 2"),
        (variant(asking.fixed_tolerance, 1), [1, 2], [0, 1e-4], [], 1, None, "x0 ≤ 1"),
        (asking.leaf_size_afterwards, [1, 2, 3, 4], [9, 0, 0, 0], [], 2, None, "x0 ≤ 2"),
    ],
)
def test_the_questions_of_the_known_mistakes(mistake, x, y, categorical, least, wrong, right):
    arguments = column(*x), np.array(y), squared_error, categorical, least
    found = [function(*arguments) for function in (mistake, best_question)]
    assert [split and split.describe() for split in found] == [wrong, right]


@pytest.mark.parametrize(
    ("mistake", "X", "y", "categorical", "max_depth", "wrong", "right"),
    [
        (variant(whole_tree.depth_off_by_one, 1), column(1, 2, 3, 4), [0, 1, 10, 11], [], 1, 4, 2),
        (whole_tree.depth_stands_still, column(1, 2, 3, 4), [0, 1, 10, 11], [], 1, 4, 2),
        (variant(whole_tree.discards_the_feature, 1), column(*"uvw"), [0, 1, 5], [0], None, 2, 3),
        (whole_tree.stops_at_zero_gain, XOR, [0, 1, 1, 0], [], None, 1, 4),
    ],
)
def test_the_leaves_of_the_known_mistakes(mistake, X, y, categorical, max_depth, wrong, right):
    arguments = X, np.array(y), *NUMBERS, categorical, Limits(max_depth)
    assert [count_leaves(grow(*arguments)) for grow in (mistake, grow_tree)] == [wrong, right]


@pytest.mark.parametrize(
    ("mistake", "limits", "right"),
    [
        (stopping.zero_means_no_limit, Limits(max_depth=0), True),
        (stopping.size_off_by_one, Limits(min_samples_split=2), False),
    ],
)
def test_the_stops_of_the_known_mistakes(mistake, limits, right):
    arguments = np.array([0, 1]), squared_error, 0, limits
    assert (mistake(*arguments), should_stop(*arguments)) == (not right, right)


@pytest.mark.parametrize(
    ("X", "y", "categorical", "complaint"),
    [
        ([], [], [], "empty"),
        ([1, 2], [0, 1], [], "2-D"),
        ([[1], [2]], [0], [], "lengths"),
        ([[1], [np.nan]], [0, 1], [], "missing value"),
        ([["u"], ["v"]], [0, 1], [], "List it in categorical"),
        ([[1], [2]], [0, 1], [1], "column numbers"),
        ([[1], [2]], ["a", "b"], [], "finite numbers"),
    ],
)
def test_bad_input_is_named(X, y, categorical, complaint):
    with pytest.raises(ValueError, match=complaint):
        grow_tree(X, y, categorical=categorical)
