"""The SQL for databases that the tests cannot start: sqlglot reads it, and it keeps to limits."""

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

from cartlib.estimators import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor
from cartlib.estimators.export.dialects import DIALECTS
from tests.estimators.export.awkward import WORDS, pools
from tests.estimators.export.databases import START

NOT_RUN = sorted(set(DIALECTS) - {*START, "mariadb"})
TIMES = pd.to_datetime(["2024-02-28 09:30:00.25", "2024-02-28 09:30:00.75"])


def parsed(x, dialect, name="x", y=None):
    tree = TreeClassifier().fit(pd.DataFrame({name: x}), range(len(x)) if y is None else y)
    return sqlglot.parse_one(tree.to_sql(dialect), read=dialect)


@pytest.mark.parametrize("dialect", NOT_RUN)
def test_names_and_text_read_back_as_they_were(dialect):
    no_dots = {"size.x"} if dialect == "bigquery" else set()  # Its columns cannot have one.
    for name in {*pools(np.random.default_rng(0)), "a]b"} - no_dots:
        assert {c.name for c in parsed([0.1, 0.7], dialect, name).find_all(exp.Column)} == {name}
    words = [word for word in WORDS if word or dialect != "oracle"]
    query = parsed(words, dialect, y=words)
    answers = [branch.args["true"] for branch in query.find_all(exp.If)]
    answers += [case.args["default"] for case in query.find_all(exp.Case)]
    assert {answer.name for answer in answers if not isinstance(answer, exp.Case)} == set(words)
    listed = {item.name for found in query.find_all(exp.In) for item in found.expressions}
    assert set() < listed <= {word + DIALECTS[dialect].text_end for word in words}


@pytest.mark.parametrize("dialect", sorted(set(NOT_RUN) - {"presto"}))
@pytest.mark.parametrize("zone", [None, "UTC"])
def test_a_time_keeps_its_microseconds(dialect, zone):
    assert "09:30:00.250001" in parsed(TIMES.tz_localize(zone), dialect).sql()
    sql = TreeClassifier().fit(pd.DataFrame({"x": TIMES.tz_localize(zone)}), [0, 1]).to_sql(dialect)
    needs = {"trino": "TIMESTAMP(6)", "athena": "TIMESTAMP(6)", "clickhouse": "', 6)"}
    assert needs.get(dialect, "") in sql


@pytest.mark.parametrize("dialect", ["tsql", "oracle"])
def test_booleans_are_bits_where_there_are_none(dialect):
    assert not parsed([False, True], dialect, y=[True, False]).find(exp.Boolean)


def nesting(node):
    return isinstance(node, exp.Case) + max(map(nesting, node.iter_expressions()), default=0)


def test_sql_server_gets_case_at_most_ten_deep():
    x = np.arange(2**11)
    deepest = TreeRegressor(max_depth=10).fit(x[:, None], x).to_sql("tsql")
    assert nesting(sqlglot.parse_one(deepest, read="tsql")) == 10
    with pytest.raises(ValueError, match="tsql nests CASE at most 10 deep.* max_depth"):
        TreeRegressor().fit(x[:, None], x).to_sql("tsql")


def test_a_query_that_is_too_long_is_refused():
    x = np.arange(1000)
    assert len(ForestRegressor(2).fit(x[:, None], x).to_sql("athena")) < 262_144
    with pytest.raises(ValueError, match="limited to 262,144 bytes"):
        ForestRegressor(8).fit(x[:, None], x).to_sql("athena")


@pytest.mark.parametrize(
    ("dialect", "columns", "message"),
    [
        ("sqlite", {"x": pd.period_range("2024-01", periods=2, freq="M")}, "'x' holds periods"),
        ("sqlite", {"x": pd.cut([1, 2], 2)}, "'x' holds Interval"),
        ("sqlite", {"x": pd.Categorical([1, "1"])}, "'x' holds text mixed"),
        ("sqlite", {"x": ["a\0", "b"]}, "'x' holds 'a"),
        ("sqlite", {"x": [1, 2], "X": [2, 1]}, "cannot tell 'x'"),
        *[
            (dialect, {"x": pd.to_timedelta([1, 2], "D")}, "'x' holds durations")
            for dialect in ("sqlite", "mysql", "tsql")
        ],
        ("mysql", {"x": TIMES.strftime("%Y-%m-%d %H:%M:%S.%fZ")}, "'x' holds times with a"),
        ("presto", {"x": TIMES}, "'x' holds times"),
        ("clickhouse", {"x": pd.to_datetime(["1850-01-01", "2000-01-01"])}, "'x' holds .*1850"),
        ("oracle", {"x": ["", "a"]}, "'x' holds ''"),
        ("oracle", {"x": pd.Categorical([0, 1001], range(1002), True)}, "1001 categories"),
        ("tsql", {"x": ["a\\\nb", "a"]}, "'x' holds 'a"),
        ("tsql", {"x": [5e-324, 1]}, "'x' holds 5e-324"),
    ],
)
def test_what_a_dialect_cannot_say_is_refused(dialect, columns, message):
    with pytest.raises(ValueError, match=message):
        TreeClassifier().fit(pd.DataFrame(columns), [0, 1]).to_sql(dialect)


@pytest.mark.parametrize("model", [ForestRegressor(2), ForestClassifier(2), TreeRegressor()])
def test_the_limit_on_length_counts_the_whole_expression(model, monkeypatch):
    x = np.arange(20)
    size = len(model.fit(x[:, None], x % 2).to_sql("postgres"))
    monkeypatch.setattr(DIALECTS["postgres"], "max_bytes", size)
    assert len(model.to_sql("postgres")) == size
    monkeypatch.setattr(DIALECTS["postgres"], "max_bytes", size - 1)
    with pytest.raises(ValueError, match="limited to"):
        model.to_sql("postgres")
