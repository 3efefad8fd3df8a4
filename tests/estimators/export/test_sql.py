"""Real databases run `to_sql`'s expression, and must give exactly what `predict` does."""

import gzip
import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from cartlib import datasets
from cartlib.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor
from cartlib.estimators.export import dialects, sql
from tests.estimators.export.awkward import case
from tests.estimators.export.databases import START
from tests.estimators.pickles.table import table


@pytest.fixture(scope="module", params=START)
def database(request):
    with START[request.param]() as started:
        yield started


@pytest.fixture
def sqlite():
    with START["sqlite"]() as started:
        yield started


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(k, marks=pytest.mark.slow) for k in range(quick, slow))]


@pytest.mark.parametrize("seed", seeds(20, 100))
def test_awkward_tables(database, seed):
    tree, X = case(seed, infinite=database.dialect != "mysql")
    assert database.answers(tree, X) == tree.predict(X).tolist()
    assert database.select(tree.to_sql(database.dialect, "leaf")) == tree.apply(X).tolist()


@pytest.mark.parametrize("seed", seeds(4, 24))
def test_forests_on_awkward_tables(database, seed):
    forest, X = case(seed, infinite=database.dialect != "mysql", n_trees=4)  # Four often tie.
    if not hasattr(forest, "classes_"):
        assert database.answers(forest, X) == approx(forest.predict(X), rel=1e-12)
        return
    assert database.answers(forest, X) == forest.predict(X).tolist()
    shares = database.select(forest.to_sql(database.dialect, f"share_{forest.classes_[-1]}"))
    assert shares == approx(forest.predict_proba(X)[:, -1], abs=1e-12)


@pytest.mark.parametrize(
    "model", [TreeRegressor(max_depth=5), ForestRegressor(2, max_depth=5, random_state=0)], ids=str
)
def test_hundreds_of_categories_some_of_them_new(sqlite, model):
    rng = np.random.default_rng(0)
    codes = rng.zipf(1.3, 3000) % 400
    X = pd.DataFrame({"town": [f"t{code}" for code in codes], "x": rng.random(3000)})
    X = X.mask(rng.random(X.shape) < 0.05)
    model.fit(X[:2000], (codes % 7 + rng.normal(size=3000))[:2000])
    assert sqlite.answers(model, X[2000:]) == approx(model.predict(X[2000:]), rel=1e-12)
    assert (model.from_json(model.to_json()).predict(X) == model.predict(X)).all()


@pytest.mark.parametrize("name", ["tree", "forest"])
def test_a_stored_model_keeps_its_answers(sqlite, name):
    stored = Path(__file__).parents[1] / "pickles" / "format_1.pickle.gz"
    models, gave = pickle.loads(gzip.decompress(stored.read_bytes()))
    assert sqlite.answers(models[name], table()[0]) == gave[name]["predict"]


def test_a_rare_class_has_its_shares_and_every_other_column_of_leaves(database):
    abalone = datasets.abalone()
    X, y = abalone.frame[abalone.features], abalone.y >= 19
    tree = TreeClassifier(max_depth=2).fit(X, y)
    assert not tree.predict(X).any()
    database.load(X := X[::20])
    leaves = tree.leaves().loc[tree.apply(X)]
    assert leaves.share_True.tolist() == tree.predict_proba(X)[:, 1].tolist()
    for column in leaves:
        assert database.select(tree.to_sql(database.dialect, column)) == leaves[column].tolist()


@pytest.mark.parametrize("model", [TreeRegressor(), ForestRegressor(3, random_state=0)], ids=str)
def test_the_training_rows_may_be_in_single_precision(database, model):
    penguins = datasets.penguins(complete=False).frame
    X = penguins[["bill_length_mm", "bill_depth_mm"]].assign(third=lambda X: X.bill_depth_mm / 3)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.1)
    model.fit(X, np.arange(len(X)))
    assert database.answers(model, X.astype("float32")) == approx(model.predict(X), rel=1e-12)


def test_fractions_of_a_second_and_accents_matter(database):
    times = pd.Timestamp("2024-02-28 09:30") + pd.to_timedelta([1, 2, 400_000, 600_000], "us")
    for x in (times, times.tz_localize("Asia/Shanghai"), ["e", "é", "E", "e "]):
        tree = TreeRegressor().fit(X := pd.DataFrame({"x": x}), range(4))
        assert database.answers(tree, X) == [0, 1, 2, 3]


def test_floats_are_right_to_the_last_bit(database):
    rng = np.random.default_rng(0)
    x = rng.random(150) * 10.0 ** rng.integers(-320, 308, 150) * rng.choice([-1, 1], 150)
    X = pd.DataFrame({"x": np.append(x, np.nextafter(x, np.inf))})
    tree = TreeRegressor().fit(X, rng.random(300))
    assert database.answers(tree, X) == tree.predict(X).tolist()


@pytest.mark.parametrize("database", ["duckdb", "postgres"], indirect=True, scope="module")
def test_nan_is_a_gap_and_durations_are_intervals(database):
    tree = TreeRegressor().fit(X := pd.DataFrame({"x": [1.0, 2, 3]}), [0, 0, 1])
    database.load(X)
    database.run("UPDATE t SET x = 'NaN'")
    assert database.select(tree.to_sql(database.dialect)) == [0, 0, 0]
    X = pd.DataFrame({"x": pd.to_timedelta([-1500, -1, 0, 1, 10**13], unit="us")})
    assert database.answers(TreeRegressor().fit(X, range(5)), X) == [0, 1, 2, 3, 4]


def test_nanoseconds_are_dropped_as_predict_drops_them():
    steps = pd.to_timedelta([-1500, -1, 500, 999, 1000, 1700, 2200, 10**16], unit="ns")
    X = pd.DataFrame({"place": range(8), "x": pd.Timestamp("2024-01-01") + steps})
    tree = TreeRegressor().fit(X[["x"]], range(8))
    with START["duckdb"]() as database:
        database.cursor.register("t", X)
        assert database.select(tree.to_sql("duckdb")) == tree.predict(X).tolist()
    assert tree.get_n_leaves() == 6


def test_a_very_deep_tree(database):
    X, y = pd.DataFrame({"x": np.arange(1100)}), np.arange(1100) % 2
    tree = TreeClassifier().fit(X, y)
    assert tree.get_depth() > 1000 and database.answers(tree, X[::7]) == y[::7].tolist()


@pytest.mark.slow
def test_a_forest_of_very_many_trees(database):
    X = pd.DataFrame({"x": np.arange(6)})
    forest = ForestRegressor(1, max_depth=1, random_state=0).fit(X, range(6))
    forest.estimators_ *= 1100
    assert database.answers(forest, X) == approx(forest.estimators_[0].predict(X))


def test_the_deepest_nest_fits_in_sqlites_parser(sqlite):
    """The longest conditions that we write, as deep as they may stand, in a forest's brackets."""
    times = pd.date_range("2024-01-01", periods=5, tz="Asia/Shanghai")
    X = pd.DataFrame({"a": times, "b": times.where(times < times[4])})
    stump = TreeRegressor(max_depth=1, missing="surrogates").fit(X, [0, 0, 1, 1, 1])
    nested = stump.to_sql("sqlite")
    assert nested.count("CASE") == 2
    for _level in range(dialects.SQLite.max_nesting - 3):
        nested = f"CASE WHEN 0 THEN 0 WHEN 1 THEN {nested} ELSE 0 END"
    sqlite.load(X)
    total = sql.sum_of(["0"] * (sql.MAX_TERMS + 1) + [nested])
    assert sqlite.select(f"CASE MAX(0, {total}) WHEN 1 THEN 1 ELSE 0 END") == [0, 0, 1, 1, 1]


def test_splits_that_change_no_answer_are_left_out():
    tree = TreeClassifier(max_depth=1).fit([[1], [1], [2], [2], [2]], list("aaaab"))
    assert tree.get_n_leaves() == 2 and tree.to_sql("sqlite") == "'a'"


def test_a_column_that_the_table_lacks_is_an_error_in_sqlite(sqlite):
    tree = TreeClassifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1])
    with pytest.raises(sqlite3.OperationalError, match="no such column: x"):
        sqlite.answers(tree, pd.DataFrame({"z": [1, 2]}))


def test_an_unknown_dialect_or_column_is_named():
    tree, forest = (kind().fit([[1], [2]], [0, 1]) for kind in (TreeClassifier, ForestClassifier))
    with pytest.raises(ValueError, match="Unknown dialect 'duckbd'.* duckdb"):
        tree.to_sql("duckbd")
    with pytest.raises(ValueError, match="no column 'share'.*'leaf'.*'share_1'"):
        tree.to_sql("duckdb", column="share")
    with pytest.raises(ValueError, match="no column 'leaf'.*'share_1'"):
        forest.to_sql("duckdb", column="leaf")
