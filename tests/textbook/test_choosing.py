"""Choosing a subtree, against rpart, scikit-learn and sums by hand."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from autograder.exercises.choosing import candidates, folds, one_se, selecting
from autograder.exercises.pruning.trees import grown
from cartlib import (
    Limits,
    candidate_alphas,
    count_leaves,
    cv_losses,
    datasets,
    grow_tree,
    make_folds,
    one_se_rule,
    pruning_sequence,
    select_subtree,
    standard_error,
    zero_one_loss,
)

RPART = Path(__file__).parents[1] / "engine" / "oracles" / "penguins_rpart_mass_cv.json"
THREE = pruning_sequence(grown(0, 2, 10))
X = np.array([[1], [2], [3], [4]])


def test_cross_validation_reproduces_rparts_table():
    oracle = json.loads(RPART.read_text(encoding="utf-8"))
    table = datasets.penguins(target=oracle["target"]).select(*oracle["features"])
    limits = Limits(max_depth=3, min_samples_split=20, min_samples_leaf=7)
    grow = partial(grow_tree, categorical=table.categorical, limits=limits)
    alphas, trees = zip(*pruning_sequence(grow(table.X, table.y)), strict=True)
    assert alphas == pytest.approx([step["alpha"] for step in oracle["pruning"]])

    losses = cv_losses(table.X, table.y, oracle["folds"], candidate_alphas(alphas), grow)
    ses, rpart = np.array([standard_error(column) for column in losses.T]), oracle["cv_midpoint"]
    assert losses.sum(axis=0) == pytest.approx(rpart["cv_loss_sum"])
    assert ses * len(table) == pytest.approx(rpart["cv_se_sum"])
    leaves = [count_leaves(tree) for tree in trees]
    assert leaves[one_se_rule(leaves, losses.mean(axis=0), ses)] == rpart["leaves_1se"]


def test_each_rows_loss_is_scikit_learns_in_folds_of_different_sizes():
    """Every x occurs in every fold, so that observed and midpoint thresholds agree."""
    fold_of_row = np.repeat([0, 1, 2], [8, 16, 32])
    X = np.tile(np.arange(8), 7)[:, None]
    y = X[:, 0] / 2 + np.random.default_rng(0).normal(size=56)
    alphas = [0, 0.5, 2, 4, 8, 16, 32, 64]
    losses = cv_losses(X, y, fold_of_row, alphas, grow_tree)
    for alpha, column in zip(alphas, losses.T, strict=True):
        peer = DecisionTreeRegressor(ccp_alpha=alpha / 56)
        theirs = cross_val_predict(peer, X, y, cv=PredefinedSplit(fold_of_row))
        assert column == pytest.approx((y - theirs) ** 2)


@given(st.integers(2, 12), st.integers(0, 60))
@settings(derandomize=True, deadline=None)
def test_every_row_has_a_fold_and_the_folds_are_even(k, extra):
    sizes = np.bincount(make_folds(k + extra, k, np.random.default_rng(extra)))
    assert (len(sizes), sizes.sum()) == (k, k + extra)
    assert sizes.max() - sizes.min() <= 1


def test_candidates_lie_inside_their_ranges_at_any_scale():
    for unit in (1, 1e-200, 1e200):
        found = candidate_alphas(np.array([0, 1, 4, 9]) * unit)
        assert found / unit == pytest.approx([0, 2, 6, 90])


def test_a_validation_set_picks_the_smallest_of_the_best_trees():
    assert select_subtree(THREE, X[:3], [0, 2, 10]) == 0
    assert select_subtree(THREE, X[2:], [10, 10]) == 1
    assert select_subtree(THREE, X[:3], [4, 4, 4]) == 2
    assert select_subtree(pruning_sequence(grown(*"abb")), X[:2], ["b", "b"], zero_one_loss) == 1


def arrays(*columns):
    return tuple(map(np.array, columns))


TABLE = arrays([4, 3, 2, 1], [1, 0.9, 1.1, 1.5], [0.1, 0.25, 0.1, 0.7])
TWO_ROWS = (X[:2], *arrays([0, 2], [0, 1], [0]), grow_tree)
FOUR_ROWS = (X, *arrays([0, 0, 4, 4], [0, 1, 0, 1], [10]), grow_tree)


@pytest.mark.parametrize(
    ("mistake", "reference", "arguments", "wrong", "right"),
    [
        (selecting.skips_the_first_tree, select_subtree, (THREE, X[:3], [0, 2, 10]), 1, 0),
        (candidates.at_the_corners, candidate_alphas, arrays([0, 1, 4]), [0, 1, 4], [0, 2, 40]),
        (folds.grown_on_all_rows, cv_losses, TWO_ROWS, [0, 0], [4, 4]),
        (folds.unscaled_alpha, cv_losses, FOUR_ROWS, [4, 4, 4, 4], [0, 16, 0, 0]),
        (one_se.standard_deviation, standard_error, arrays([0, 0, 2, 2]), 1, 0.5),
        (one_se.binomial_formula, standard_error, arrays([0.25, 0.75]), 8**-0.5, 32**-0.5),
        (one_se.largest_in_the_band, one_se_rule, TABLE, 0, 2),
        (one_se.own_standard_error, one_se_rule, TABLE, 3, 2),
        (one_se.lowest_error, one_se_rule, TABLE, 1, 2),
    ],
)
def test_what_the_known_mistakes_give(mistake, reference, arguments, wrong, right):
    assert np.squeeze(mistake(*arguments)) == pytest.approx(wrong)
    assert np.squeeze(reference(*arguments)) == pytest.approx(right)


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (make_folds, (5, 1, np.random.default_rng(0)), "number of folds"),
        (make_folds, (5, 6, np.random.default_rng(0)), "number of folds"),
        (cv_losses, (X, [1, 2, 3, 4], [0, 1], [0], grow_tree), r"len\(folds\) = 2"),
        (select_subtree, (THREE, X, [1, 2]), "lengths must be equal"),
        (candidate_alphas, ([],), "alphas is empty"),
        (standard_error, ([1, np.nan],), "missing value"),
        (one_se_rule, ([2, 1], [1, 2], [1]), "lengths must be equal"),
    ],
)
def test_bad_input_is_named(function, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(*arguments)
