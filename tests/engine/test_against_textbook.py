"""The engine and the lessons' plain functions give the same trees, sequences and losses."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.model_selection import PredefinedSplit

import cartlib
from cartlib import Limits, datasets
from cartlib.engine import table, to_loops
from cartlib.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

TEXTBOOK = {
    "squared_error": (cartlib.squared_error, cartlib.leaf_value),
    "gini": (cartlib.gini_cost, cartlib.majority_class),
    "entropy": (lambda y: len(y) * cartlib.entropy(y), cartlib.majority_class),
}
LIMITS = st.just(Limits()) | st.builds(
    Limits,
    st.none() | st.integers(0, 4),
    st.integers(2, 6),
    st.integers(1, 3),
    st.sampled_from([0.0, 0.317]),
)
RANKS = st.sampled_from([0, 3, 400])
"""So that all columns are kept sorted, or only some."""


def random_table(rng, criterion, n):
    """Few distinct values, so that ties and duplicate rows are common."""
    X = pd.DataFrame()
    for j in range(rng.integers(1, 5)):
        x = rng.integers(rng.choice([1, 2, 3, 5, 40]), size=n)
        X[f"x{j}"] = [f"c{value % 6}" for value in x] if rng.random() < 0.35 else x / 10
    y = rng.integers(rng.choice([2, 3, 6]), size=n)
    return X, y / 10 if criterion == "squared_error" else y


def textbook_grower(X, criterion, limits):
    categorical = [j for j, name in enumerate(X) if X[name].dtype != float]
    return lambda X, y: cartlib.grow_tree(X, y, *TEXTBOOK[criterion], categorical, limits)


def estimator(criterion, limits=Limits(), **options):
    kind = TreeRegressor if criterion == "squared_error" else TreeClassifier
    return kind(criterion=criterion, categorical_split="one_vs_rest", **vars(limits), **options)


def assert_same_tree(ours, theirs):
    assert [(t.n, t.split) for t in ours.walk()] == [(t.n, t.split) for t in theirs.walk()]
    assert [t.value for t in ours.walk()] == approx([t.value for t in theirs.walk()])
    assert [t.cost for t in ours.walk()] == approx([t.cost for t in theirs.walk()])


@pytest.mark.parametrize("criterion", TEXTBOOK)
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 10**6), n=st.integers(1, 30), limits=LIMITS, max_ranks=RANKS)
def test_same_tree_and_pruning_sequence(criterion, seed, n, limits, max_ranks):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng, criterion, n)
    expected = textbook_grower(X, criterion, limits)(X.to_numpy(), y)
    with patch.object(table, "RANKS_WORTH_SORTING", max_ranks):
        tree = estimator(criterion, limits).fit(X, y)
    assert_same_tree(tree.to_node(), expected)

    sequence, path = cartlib.pruning_sequence(expected), tree.pruning_path()
    assert path.leaves.tolist() == [cartlib.count_leaves(t) for _alpha, t in sequence]
    assert path.alphas == approx([alpha for alpha, _t in sequence])
    assert path.costs == approx([cartlib.tree_cost(t, 0) for _alpha, t in sequence])

    alpha, subtree = sequence[rng.integers(len(sequence))]
    pruned = tree.set_params(alpha=alpha).fit(X, y)
    assert_same_tree(pruned.to_node(), subtree)
    assert pruned.predict(X) == approx(cartlib.predict(subtree, X.to_numpy()))


def costing_errors(node, X, y):
    """The same tree, in which a node costs its wrong rows."""
    node = replace(node, cost=float(np.sum(y != node.value)))
    if node.is_leaf:
        return node
    yes = node.split.left_rows(X)
    return node.with_children(
        costing_errors(node.left, X[yes], y[yes]), costing_errors(node.right, X[~yes], y[~yes])
    )


@pytest.mark.filterwarnings("ignore:Cross-validation chose the root")
@pytest.mark.parametrize("criterion", TEXTBOOK)
@pytest.mark.parametrize("seed", range(6))
def test_same_cross_validation(criterion, seed):
    X, y = random_table(np.random.default_rng(seed), criterion, 26)
    folds = np.arange(len(y)) % 3
    tree = estimator(criterion, alpha="1se", cv=PredefinedSplit(folds), prune_cost="error").fit(
        X, y
    )
    results = tree.cv_results_
    loss = cartlib.squared_loss if criterion == "squared_error" else cartlib.zero_one_loss
    grower, alphas = (
        textbook_grower(X, criterion, Limits()),
        cartlib.candidate_alphas(results["alpha"]),
    )

    def grow(X, y):
        return grower(X, y) if criterion == "squared_error" else costing_errors(grower(X, y), X, y)

    losses = cartlib.cv_losses(X.to_numpy(), y, folds, alphas, grow, loss)
    errors, ses = losses.mean(axis=0), losses.std(axis=0) / np.sqrt(len(y))
    assert results["loss"] == approx(errors)
    assert results["se"] == approx(ses)
    assert tree.alpha_ == results["alpha"][cartlib.one_se_rule(results["leaves"], errors, ses)]


@pytest.mark.parametrize("missing", ["split", "surrogates"])
@pytest.mark.parametrize("target", ["species", "sex", "body_mass_g"])
def test_bins_sorting_and_sorted_columns_give_one_forest(target, missing, monkeypatch):
    penguins = datasets.penguins(complete=False, target=target)
    frame = penguins.frame.dropna(subset=target).sample(5000, replace=True, random_state=0)
    noise = np.random.default_rng(0).random((2, 5000))
    X = frame[penguins.features].assign(noise=np.where(noise[0] < 0.1, np.nan, noise[1]))
    y = np.where(noise[0] > 0.8, frame[target].iloc[::-1], frame[target])
    kind, forests = ForestRegressor if target == "body_mass_g" else ForestClassifier, []
    for max_ranks, max_bins in (10**6, 10**6), (10**6, 0), (0, 10**6):
        monkeypatch.setattr(table, "RANKS_WORTH_SORTING", max_ranks)
        monkeypatch.setattr(to_loops, "MAX_BINS", max_bins)
        forest = kind(2, min_samples_leaf=3, missing=missing, random_state=0).fit(X, y)
        forests.append(forest.apply(X.mask(X.isna().shift(1, fill_value=False))).tolist())
    assert forests[0] == forests[1] == forests[2]


def test_the_worked_examples():
    t0, loan = datasets.pruning_t0(), datasets.loan()
    path = TreeRegressor().fit(t0.X, t0.y).pruning_path()
    assert path.alphas == approx([0, 1, 2, 3, 30])
    assert path.costs == approx([21, 22, 24, 27, 57])
    assert TreeClassifier().fit(loan.X, loan.y).get_n_leaves() == 3
