"""Lesson 03's functions against exact fractions and scikit-learn."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from autograder.exercises.classification import impurity, index, voting
from cartlib import datasets, find_category_split, gini, gini_cost, gini_index, majority_class
from tests.exercises.variants import variant

ROWS = st.lists(st.tuples(*map(st.sampled_from, ("uvw", "pq", "abc"))), min_size=1, max_size=12)


def exact_gini(y):
    """The chance that two draws differ, by counting the pairs."""
    return Fraction(sum(a != b for a in y for b in y), len(y) ** 2)


def test_the_worked_shares():
    assert gini(list("aaabbbbccc")) == pytest.approx(0.66)
    assert gini(list("aaa")) == 0
    assert gini(datasets.loan().y) == pytest.approx(12 / 25)


def test_the_eight_loan_questions():
    X, y = datasets.loan().X, datasets.loan().y
    table = {(0, "young"): 11 / 25, (0, "middle"): 12 / 25, (0, "old"): 11 / 25}
    table |= {(1, "yes"): 8 / 25, (2, "yes"): 4 / 15}
    table |= {(3, "excellent"): 4 / 11, (3, "good"): 64 / 135, (3, "fair"): 8 / 25}
    assert {(j, a): gini_index(X[:, j], y, a) for j, a in table} == pytest.approx(table)


def test_the_loan_tree_asks_about_a_house_and_then_a_job():
    X, y = datasets.loan().X, datasets.loan().y
    rest = X[:, 2] == "no"
    assert find_category_split(X, y) == (2, "yes")
    assert find_category_split(X[rest], y[rest]) == (1, "yes")
    assert gini_index(X[rest, 1], y[rest], "yes") == 0
    assert (majority_class(y[rest]), gini_cost(y[rest])) == ("no", pytest.approx(4))


@given(ROWS)
@settings(derandomize=True, deadline=None)
def test_the_question_is_exactly_best_and_never_raises_the_impurity(rows):
    exact = {}
    for j, a in {(j, row[j]) for row in rows for j in (0, 1)}:
        sides = [[row[2] for row in rows if (row[j] == a) == yes] for yes in (True, False)]
        if all(sides):
            exact[j, a] = sum(len(side) * exact_gini(side) for side in sides) / len(rows)
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    indexes = {(j, a): gini_index(X[:, j], y, a) for j, a in exact}
    best = [pair for pair in exact if exact[pair] == min(exact.values())]
    assert indexes == pytest.approx(exact)
    assert all(index <= gini(y) + 1e-12 for index in indexes.values())
    assert find_category_split(X, y) in (best or [None])


def test_the_penguins_question_is_scikit_learns_on_one_hot_columns():
    table = datasets.penguins().select("island", "sex")
    one_hot = pd.get_dummies(table.frame[table.features])
    stump = DecisionTreeClassifier(max_depth=1).fit(one_hot, table.y).tree_
    j, a = find_category_split(table.X, table.y)
    costs = stump.impurity * stump.n_node_samples
    assert one_hot.columns[stump.feature[0]] == f"{table.features[j]}_{a}"
    assert gini_cost(table.y) == pytest.approx(costs[0])
    assert gini_index(table.X[:, j], table.y, a) == pytest.approx(costs[1:].sum() / len(table))


def test_a_tied_majority_goes_to_the_smallest_label_in_any_order():
    assert majority_class(["b", "a"]) == majority_class(["a", "b"]) == "a"


@pytest.mark.parametrize(
    ("mistake", "reference", "arguments", "wrong", "right"),
    [
        (impurity.two_class_form, gini, [list("abc")], 4 / 9, 2 / 3),
        (impurity.purity, gini, [list("aa")], 1, 0),
        (variant(impurity.wired_label, 2), gini, [["yes", "no"]], 0, 1 / 2),
        (index.unweighted, gini_index, [list("uuv"), list("aba"), "u"], 1 / 2, 1 / 3),
        (index.one_side_only, gini_index, [list("uuv"), list("aba"), "u"], 0, 1 / 3),
        (index.branch_per_value, gini_index, [list("uvw"), list("aba"), "u"], 0, 1 / 3),
        (voting.largest_label, majority_class, [list("aab")], "b", "a"),
        (voting.position_for_label, majority_class, [[5, 7, 7]], 1, 7),
    ],
)
def test_what_the_known_mistakes_give(mistake, reference, arguments, wrong, right):
    assert mistake(*map(np.array, arguments)) == pytest.approx(wrong)
    assert reference(*arguments) == pytest.approx(right)


@pytest.mark.parametrize(
    ("x", "y", "complaint"),
    [
        ([], [], "empty"),
        (["u", "v"], ["a"], "lengths"),
        (["u", None], ["a", "b"], "missing value"),
        (["u", "v"], [1, "1"], "mixes text and numbers"),
    ],
)
def test_bad_input_is_named(x, y, complaint):
    with pytest.raises(ValueError, match=complaint):
        gini_index(x, y, "u")
