"""The scikit-learn interface, forests, and a fitted tree's account of itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, RepeatedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import cartlib
from cartlib import datasets
from cartlib.estimators import (
    ForestClassifier,
    ForestRegressor,
    TreeClassifier,
    TreeRegressor,
    progress,
)


def penguins(**options):
    table = datasets.penguins(**options)
    return table.frame[table.features], table.y


@pytest.mark.parametrize(
    "estimator",
    [TreeRegressor(), TreeClassifier(), ForestRegressor(3), ForestClassifier(3)],
    ids=repr,
)
def test_scikit_learns_checks(estimator):
    unmet = {"check_sample_weight_equivalence_on_dense_data": "A bootstrap draws rows."}
    unmet = unmet if hasattr(estimator, "n_estimators") else {}
    results = check_estimator(estimator, on_skip=None, expected_failed_checks=unmet)
    assert sum(result["status"] == "passed" for result in results) > 45


def test_pipeline_grid_search_and_pickle():
    X, y = penguins(complete=False)
    pipeline = make_pipeline(FunctionTransformer(), TreeClassifier())
    search = GridSearchCV(pipeline, {"treeclassifier__max_depth": [1, 3]}, cv=3).fit(X, y)
    assert search.best_params_ == {"treeclassifier__max_depth": 3}
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_a_pruned_tree_keeps_its_surrogates():
    X, y = penguins(complete=False)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    path = TreeClassifier().fit(X, y).pruning_path()
    for alpha, leaves in zip(path.alphas[::4], path.leaves[::4], strict=True):
        tree = TreeClassifier(alpha=alpha).fit(X, y)
        sizes = tree.tree_.n[~tree.tree_.is_inner]
        assert len(sizes) == leaves
        assert np.unique(tree.apply(X), return_counts=True)[1].tolist() == sizes.tolist()
        assert tree.pruning_path().leaves.tolist() == path.leaves.tolist()


def test_folds_are_shuffled_so_that_a_sorted_table_is_fine():
    x = np.arange(100.0)
    tree = TreeRegressor(alpha="cv", cv=2).fit(x[:, None], x)
    assert tree.cv_results_["loss"].min() < 20  # Each half predicting the other would give 850.


def test_repeating_the_folds_does_not_shrink_the_standard_error():
    X, y = penguins(target="body_mass_g")
    folds = list(RepeatedKFold(n_splits=3, n_repeats=1, random_state=0).split(X))
    once, twice = (TreeRegressor(max_depth=2, alpha="cv", cv=folds * k).fit(X, y) for k in (1, 2))
    assert twice.cv_results_["se"] == approx(once.cv_results_["se"])


def test_a_forest_of_pure_leaves_votes_and_is_judged_as_in_the_lessons():
    X, y = penguins()
    forest = ForestClassifier(6, categorical_split="one_vs_rest", random_state=0)
    nodes = [tree.to_node() for tree in forest.fit(X, y).estimators_]
    assert (forest.predict(X) == cartlib.predict_forest(nodes, X.to_numpy())).all()
    expected = cartlib.oob_error(nodes, forest.estimators_samples_, X.to_numpy(), y)
    assert forest.oob_error_ == approx(expected)


def test_a_regression_forest_is_the_mean_of_trees_on_bootstrap_samples():
    X, y = penguins(target="body_mass_g")
    options = {"max_depth": 4, "alpha": 1e6}
    forest = ForestRegressor(4, max_features=None, random_state=0, **options).fit(X, y)
    samples = forest.estimators_samples_
    votes = np.array([TreeRegressor(**options).fit(X.iloc[s], y[s]).predict(X) for s in samples])
    assert forest.predict(X) == approx(votes.mean(axis=0))
    unseen = np.ma.array(votes, mask=[np.isin(np.arange(len(y)), rows) for rows in samples])
    assert forest.oob_error_ == approx(((unseen.mean(axis=0) - y) ** 2).mean())


def test_each_node_draws_its_own_columns():
    X = np.random.default_rng(0).random((60, 4))
    forest = ForestRegressor(100, max_features=1, max_depth=2, random_state=0).fit(X, X[:, 0])
    roots = [tree.to_node() for tree in forest.estimators_]
    assert {root.split.feature for root in roots} == {0, 1, 2, 3}
    assert any(len({t.split.feature for t in root.inner_nodes()}) == 3 for root in roots)
    assert forest.feature_importances_.argmax() == 0


def test_a_node_that_draws_only_constant_columns_draws_again():
    X, y = np.c_[np.zeros((30, 9)), np.arange(30)], np.arange(30) // 10
    forest = ForestClassifier(5, max_features=2, random_state=0).fit(X, y)
    assert [tree.get_n_leaves() for tree in forest.estimators_] == [3] * 5


def test_n_jobs_does_not_change_the_forest():
    X, y = penguins(complete=False)
    one, two = (ForestClassifier(4, n_jobs=n, random_state=0).fit(X, y) for n in (1, 2))
    assert (one.apply(X) == two.apply(X)).all()
    assert one.oob_error_ == two.oob_error_


@pytest.mark.parametrize(
    ("patience", "wanted", "shown"), [(0, True, True), (0, False, False), (1000, True, False)]
)
def test_only_a_long_fit_shows_progress(patience, wanted, shown, monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    forest = ForestClassifier(3, progress=wanted).fit([[0], [1]], [0, 1])
    assert len(forest.estimators_) == 3
    assert ("Growing trees" in capsys.readouterr().err) == shown


def test_rules_merge_the_questions_about_a_column():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 4, 4], "c": list("ppppqr")})
    assert TreeRegressor().fit(X, [0, 1, 1, 10, 20, 20]).rules().splitlines() == [
        "if c = p and x ≤ 1 then 0  (n = 1, 17% of rows; sd 0)",
        "if c = p and 1 < x ≤ 3 then 1  (n = 2, 33% of rows; sd 0)",
        "if c = p and x > 3 then 10  (n = 1, 17% of rows; sd 0)",
        "if c ∈ {q, r} then 20  (n = 2, 33% of rows; sd 0)",
    ]
    assert (
        TreeRegressor(max_depth=0).fit(X, X.x).rules() == "always 3  (n = 6, 100% of rows; sd 1.15)"
    )


def test_explain_says_what_decided_each_step():
    X, y = penguins(complete=False)
    tree = TreeClassifier(max_depth=1).fit(X, y)
    assert tree.explain(X.iloc[0]).splitlines() == [
        "flipper_length_mm ≤ 206? yes (it is 181)",
        "→ Adelie  (n = 214, 62% of rows; Adelie: 70%, Chinstrap: 29%, Gentoo: 0.5%)",
    ]
    blank = dict.fromkeys(X)
    assert tree.explain(blank | {"bill_depth_mm": 15}).splitlines() == [
        "flipper_length_mm ≤ 206? unknown: the value is missing",
        '    surrogate bill_depth_mm ≤ 16.3? yes (it is 15), so go to "no"',
        "→ Gentoo  (n = 130, 38% of rows; Gentoo: 95%, Chinstrap: 4%, Adelie: 2%)",
    ]
    assert 'follow the majority to "yes"' in tree.explain(blank)
    assert "Mars was not seen here" in tree.fit(X[["island"]], y).explain(["Mars"])
    with pytest.raises(ValueError, match="one row"):
        tree.explain(X)


def test_a_tree_shows_itself_once_it_is_fitted():
    tree = TreeClassifier(alpha="1se", cv=3)
    assert tree._repr_mimebundle_()["text/plain"] == repr(tree)
    with pytest.raises(NotFittedError):
        tree.rules()
    assert "flipper_length_mm" in tree.fit(*penguins())._repr_mimebundle_()[0]["image/svg+xml"]
    assert f"The chosen tree has |T| = {tree.get_n_leaves()} " in tree.plot_cv().alt
    with pytest.raises(ValueError, match='alpha="cv"'):
        tree.set_params(alpha=None).fit(*penguins()).plot_cv()
