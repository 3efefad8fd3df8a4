"""`to_json` holds the whole tree, for `from_json` and for a reader that knows only the manual."""

import copy
import gzip
import json
import pickle
import re
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from cartlib.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor
from tests.estimators.export.awkward import case, records
from tests.estimators.pickles.table import table
from tests.estimators.test_tables import COLUMNS

STORED = Path(__file__).parents[1] / "pickles"
X, Y, MASS = table()


def strictly(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def as_number(column, value):
    """The manual's table of kinds."""
    if value is None or column["kind"] == "number":
        return value if value is None else float(value)
    if column["kind"] == "integer":
        return float(value - int(column["origin"]))
    if column["kind"] == "time":
        origin = pd.Timestamp(column["origin"].get("time") or column["origin"]["date"])
        return float((pd.Timestamp(value) - origin) // pd.Timedelta(np.timedelta64(1, "us")))
    if value in column["values"]:
        return column["values"].index(value)
    return -1 if column["kind"] == "category" else None


def predict(nodes, row):
    return leaf(nodes, row)["prediction"]


def leaf(nodes, row):
    """The manual's steps."""
    node = nodes[0]
    while "questions" in node:
        sides = (side(question, row[question["column"]]) for question in node["questions"])
        node = nodes[node[next(filter(None, sides), node["default"])]]
    return node


def side(q, x):
    if "missing" in q or x is None:
        return ("left" if x is None else "right") if "missing" in q else None
    if "threshold" in q:
        return "left" if (x <= float(q["threshold"])) != q["flipped"] else "right"
    return "left" if x in q["left"] else "right" if x in q["right"] or q["rest"] else None


def assert_same(tree, rows):
    loaded = type(tree).from_json(text := tree.to_json())
    assert loaded.predict(rows).tolist() == tree.predict(rows).tolist()
    assert (loaded.apply(rows) == tree.apply(rows)).all()
    assert loaded.rules() == tree.rules() and loaded.explain(rows[:1]) == tree.explain(rows[:1])
    assert (loaded.feature_importances_ == tree.feature_importances_).all()
    assert (loaded.pruning_path().alphas == tree.pruning_path().alphas).all()
    assert loaded.to_json() == text
    return loaded


@pytest.mark.parametrize("seed", range(24))
def test_awkward_tables(seed):
    tree, rows = case(seed)
    assert_same(tree, rows)
    document = strictly(tree.to_json())
    numbers = [list(map(as_number, document["columns"], row)) for row in records(rows)]
    assert [predict(document["nodes"], row) for row in numbers] == tree.predict(rows).tolist()


@pytest.mark.parametrize("kind", COLUMNS)
def test_each_kind_of_column(kind):
    rows = pd.DataFrame({("two", 2): COLUMNS[kind][0]})
    assert_same(TreeClassifier().fit(rows, [date(2024, 1, k) for k in (1, 1, 2, 2)]), rows)


def test_a_loaded_tree_draws_and_prints_the_same():
    tree = TreeClassifier(alpha="cv", cv=5, min_samples_leaf=8, class_weight={"low": 2.5}).fit(X, Y)
    loaded = assert_same(tree, X)
    assert (loaded.predict_proba(X) == tree.predict_proba(X)).all()
    assert repr(loaded) == repr(tree) and loaded.alpha_ == tree.alpha_
    assert loaded.feature_names_in_.tolist() == list(X)
    assert loaded.draw()._repr_mimebundle_() == tree.draw()._repr_mimebundle_()
    assert loaded.plot_cv()._repr_mimebundle_() == tree.plot_cv()._repr_mimebundle_()
    assert loaded.to_sql("duckdb") == tree.to_sql("duckdb")


def test_the_targets_name_is_kept():
    tree = TreeClassifier(max_depth=1).fit(X, pd.Series(Y, name="grade"))
    assert b"grade:" in TreeClassifier.from_json(tree.to_json()).draw().data


@pytest.mark.parametrize("seed", range(8))
def test_a_forest_comes_back_and_follows_the_manual(seed):
    forest, rows = case(seed, n_trees=3)
    loaded = type(forest).from_json(text := forest.to_json())
    assert loaded.predict(rows).tolist() == forest.predict(rows).tolist()
    assert (loaded.apply(rows) == forest.apply(rows)).all() and loaded.to_json() == text
    assert loaded.estimators_[1].rules() == forest.estimators_[1].rules()
    assert loaded.get_params() == forest.get_params() and loaded.oob_error_ == forest.oob_error_
    document = strictly(text)
    numbers = [list(map(as_number, document["columns"], row)) for row in records(rows)]
    leaves = [[leaf(tree["nodes"], row) for tree in document["trees"]] for row in numbers]
    if document["classes"] is None:
        means = np.mean([[node["prediction"] for node in row] for row in leaves], axis=1)
        assert means == pytest.approx(forest.predict(rows))
    else:
        weights = np.array([[node["class_weights"] for node in row] for row in leaves])
        shares = (weights / weights.sum(axis=2, keepdims=True)).mean(axis=1)
        assert shares == pytest.approx(forest.predict_proba(rows))


def test_a_stored_forest_still_counts_votes_after_json():
    models, gave = pickle.loads(gzip.decompress((STORED / "format_1.pickle.gz").read_bytes()))
    loaded = ForestClassifier.from_json(models["forest"].to_json())
    assert loaded.predict_proba(X).tolist() == gave["forest"]["proba"]
    with pytest.raises(AttributeError, match="from JSON does not know its samples"):
        len(loaded.estimators_samples_)


def test_a_damaged_forest_is_refused():
    document = strictly(ForestRegressor(2, max_depth=2).fit(X, MASS).to_json())
    document["trees"][1]["nodes"].pop()
    for damaged in (document, document | {"trees": []}):
        with pytest.raises(ValueError, match="damaged"):
            ForestRegressor.from_json(json.dumps(damaged))


def test_arrays_splitters_lone_roots_and_deep_trees():
    rows = np.arange(1100.0)[:, None]
    tree = TreeRegressor(alpha="cv", cv=KFold(2)).fit(X, MASS)
    assert TreeRegressor.from_json(tree.to_json()).rules() == tree.rules()
    assert_same(TreeRegressor(alpha=np.inf).fit(X, MASS), X)
    tree = TreeClassifier().fit(rows, rows[:, 0] % 2)
    assert (TreeClassifier.from_json(tree.to_json()).apply(rows) == tree.apply(rows)).all()


@pytest.mark.parametrize("name", ["tree", "regressor"])
def test_a_tree_of_the_first_release_can_be_written(name):
    models, _ = pickle.loads(gzip.decompress((STORED / "format_1.pickle.gz").read_bytes()))
    assert_same(models[name], X)


def test_version_1_still_loads():
    """The file is what version 1 wrote for TreeClassifier(max_depth=3) on this table."""
    document = json.loads(text := (STORED / "version_1.json").read_text(encoding="utf-8"))
    numbers = [list(map(as_number, document["columns"], row)) for row in records(X)]
    expected = [predict(document["nodes"], row) for row in numbers]
    assert TreeClassifier.from_json(text).predict(X).tolist() == expected


def test_the_wrong_text_is_named():
    text = TreeClassifier().fit(X, Y).to_json()
    for given, message in [
        (text[:-9], "no JSON"),
        ("tree.json", "whole text"),
        (Path("tree.json"), "whole text"),
        ("[]", "not a cartlib model"),
        (text.replace('"version":1', '"version":2'), "newer cartlib"),
        (re.sub('"column":.', '"column":-1', text), "damaged .*column"),
        (text.replace('"left":1,', '"left":0,'), "damaged .*nodes"),
        (ForestClassifier(2).fit(X, Y).to_json(), "Use ForestClassifier.from_json"),
        (TreeRegressor().fit(X, MASS).to_json(), "Use TreeRegressor.from_json"),
    ]:
        with pytest.raises(ValueError, match=message):
            TreeClassifier.from_json(given)


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def test_a_changed_file_is_refused_or_does_what_it_says():
    whole = strictly(TreeClassifier(max_depth=2, alpha=0.1).fit(X, Y).to_json())
    rng, paths, refused = np.random.default_rng(0), list(places(whole)), 0
    for _trial in range(250):
        document = part = copy.deepcopy(whole)
        *path, last = paths[rng.integers(len(paths))]
        for key in path:
            part = part[key]
        part[last] = [None, -1, 10**30, 0.5, "x", "NaN", [], {}, True, ...][rng.integers(10)]
        if part[last] is ...:
            del part[last]
        try:
            tree = TreeClassifier.from_json(json.dumps(document))
        except ValueError as error:
            assert "JSON" in str(error) or "newer" in str(error) or "from_json" in str(error)
            refused += 1
            continue
        if document["columns"] == whole["columns"]:
            rows = [list(map(as_number, document["columns"], row)) for row in records(X[:20])]
            assert tree.predict(X[:20]).tolist() == [predict(document["nodes"], r) for r in rows]
            tree.rules()
    assert refused > 125
