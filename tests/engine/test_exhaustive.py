"""The engine's shortcuts against trying everything, and against scikit-learn on larger tables."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartlib.estimators import TreeClassifier, TreeRegressor

TASKS = [("squared_error", 50), ("gini", 2), ("gini", 4), ("entropy", 2), ("entropy", 4)]


def cost(y, criterion):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    impurities = {"gini": 1 - np.sum(shares**2), "entropy": -np.sum(shares * np.log2(shares))}
    return len(y) * impurities.get(criterion, np.var(y))


def gain(y, left, criterion):
    return cost(y, criterion) - cost(y[left], criterion) - cost(y[~left], criterion)


def all_gains(x, y, criterion):
    """Of every question about x's value, on the rows that have one."""
    x, y = x.dropna().to_numpy(), y[x.notna()]
    values = np.unique(x)
    if x.dtype == float:
        return [gain(y, x <= s, criterion) for s in values[:-1]]
    subsets = [s for size in range(1, len(values)) for s in combinations(values[1:], size)]
    return [gain(y, np.isin(x, subset), criterion) for subset in subsets]


def ours(criterion, **options):
    kind = TreeRegressor if criterion == "squared_error" else TreeClassifier
    return kind(criterion=criterion, **options)


@pytest.mark.parametrize(("criterion", "values"), TASKS)
@pytest.mark.parametrize(("gaps", "missing"), [(0, "split"), (0.2, "split"), (0.2, "surrogates")])
@pytest.mark.parametrize("seed", range(3))
def test_every_node_has_the_best_of_all_questions(criterion, values, gaps, missing, seed):
    rng, n = np.random.default_rng(seed), 80
    X = pd.DataFrame({name: rng.choice(list("abcdef"), n) for name in "ab"})
    X = X.assign(c=rng.integers(5, size=n) / 2).mask(rng.random((n, 3)) < gaps)
    y = rng.integers(values, size=n)
    tree = ours(criterion, max_depth=3, missing=missing).fit(X, y)
    nodes, paths = (
        [tree.to_node()],
        [ancestry(leaf, tree.tree_.parents()) for leaf in tree.apply(X)],
    )
    for t, node in enumerate(nodes):
        rows = [t in path for path in paths]
        here, targets = X[rows], y[rows]
        assert (node.n, node.cost) == approx((len(targets), cost(targets, criterion)))
        if not node.is_leaf:
            gains = [g for name in X for g in all_gains(here[name], targets, criterion)]
            masks = [gaps for _name, gaps in here.isna().items() if 0 < gaps.sum() < len(gaps)]
            gains += [gain(targets, mask, criterion) for mask in masks if missing == "split"]
            known = here.iloc[:, node.split.feature].notna() | node.split.missing
            left = node.split.left_rows(here[known].to_numpy())
            assert gain(targets[known], left, criterion) == approx(max(gains))
            nodes += [node.left, node.right]


def ancestry(t, parents):
    return [t, *ancestry(parents[t], parents)] if t else [0]


def test_beyond_ten_categories_they_are_ordered_by_the_majority_class():
    rng = np.random.default_rng(0)
    x, y = rng.choice(list("abcdefghijklmn"), 900), rng.choice(3, 900, p=[0.3, 0.4, 0.3])
    ordered = pd.Series(y == 1).groupby(x).mean().sort_values().index
    best = max((ordered[:k] for k in range(1, 14)), key=lambda s: gain(y, np.isin(x, s), "gini"))
    assert ours("gini", max_depth=1).fit(x[:, None], y).to_node().split.categories == set(best)


@pytest.mark.parametrize(("criterion", "values"), TASKS)
@pytest.mark.parametrize("distinct", [8, 10**5], ids=["few values", "many"])
def test_same_partition_and_importances_as_scikit_learn(criterion, values, distinct):
    rng, n = np.random.default_rng(1), 20_000
    X = rng.integers(distinct, size=(n, 4)).astype(float)
    y = ((X @ [4, 3, 2, 1] / distinct / 10 + rng.random(n) / 2) * values).astype(int) % values
    options = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 150}
    peer = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    tree, expected = ours(**options, threshold="midpoint").fit(X, y), peer(**options).fit(X, y)
    fresh = rng.random((n, 4)).round(2) * distinct
    assert np.allclose(tree.predict(fresh), expected.predict(fresh))
    assert tree.feature_importances_ == approx(expected.feature_importances_)
    assert (tree.get_depth(), tree.get_n_leaves()) == (4, expected.get_n_leaves())
