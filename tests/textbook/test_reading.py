"""Lesson 01's functions against scikit-learn's trees, and its map against its predictions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from autograder.exercises.reading import predicting as mistakes
from cartlib import Node, Split, count_leaves, predict, predict_one
from cartlib.draw.regions import boxes

YOUNG_OR_ADULT = Node(75, 54, 0, Split(1, threshold=18), Node(25, 46, 0), Node(50, 58, 0))
WEIGHT = Node(100, 60, 0, Split(0, threshold=175), YOUNG_OR_ADULT, Node(25, 78, 0))


def fitted(seed):
    """A scikit-learn tree on two features, the same tree as a Node, and new rows."""
    rng = np.random.default_rng(seed)
    model = DecisionTreeRegressor(random_state=0).fit(rng.integers(9, size=(30, 2)), rng.random(30))
    t = model.tree_

    def node(k):
        if t.children_left[k] < 0:
            return Node(1, t.value[k].item(), 0)
        split = Split(t.feature[k], threshold=t.threshold[k])
        return Node(1, 0, 0, split, node(t.children_left[k]), node(t.children_right[k]))

    return model, node(0), rng.integers(18, size=(40, 2)) / 2  # Many lie on a threshold.


def test_the_worked_example():
    assert count_leaves(WEIGHT) == 3
    assert predict(WEIGHT, [[168, 24], [175, 18], [176, 18]]).tolist() == [58, 46, 78]


@given(st.integers(0, 10_000))
@settings(derandomize=True, max_examples=20, deadline=None)
def test_a_tree_reads_as_in_scikit_learn(seed):
    model, root, rows = fitted(seed)
    assert count_leaves(root) == model.get_n_leaves()
    assert predict(root, rows).tolist() == model.predict(rows).tolist()


@given(st.integers(0, 10_000))
@settings(derandomize=True, max_examples=10, deadline=None)
def test_each_row_lies_in_one_drawn_region_and_gets_its_value(seed):
    model, root, rows = fitted(seed)
    regions = [(t.value, box) for t, box in boxes(root, np.array([[-1.0, 9]] * 2)) if t.is_leaf]
    for row, expected in zip(rows, model.predict(rows), strict=True):
        inside = [value for value, box in regions if all((box[:, 0] < row) & (row <= box[:, 1]))]
        assert inside == [expected]


def test_a_row_may_mix_numbers_and_categories_and_an_unseen_one_goes_right():
    tree = Node(3, 0, 0, Split(2, categories={"u", "v"}), WEIGHT, Node(1, "other", 0))
    assert [predict_one(tree, [168, 24, a]) for a in "uvw"] == [58, 58, "other"]


def test_what_the_known_mistakes_give():
    stump = Node(3, 0, 4 / 3, Split(0, threshold=1), Node(2, 0, 0), Node(1, 9, 0))
    row = np.array([1])
    assert predict_one(stump, row) == 0
    assert mistakes.strictly_less(stump, row) == 9
    with pytest.raises(AttributeError):
        mistakes.stops_at_a_true_value(stump, row)


@pytest.mark.parametrize(
    ("X", "complaint"), [([], "empty"), ([168, 24], "2-D"), ([[np.nan, 24]], "missing value")]
)
def test_bad_input_is_named(X, complaint):
    with pytest.raises(ValueError, match=complaint):
        predict(WEIGHT, X)
