"""A tree as one CASE expression, in which each question stands once, and a forest as their sum."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cartlib.engine.questions import LEFT, RIGHT
from cartlib.engine.tree import ArrayTree
from cartlib.estimators.export.dialects import dialect_named
from cartlib.estimators.export.questions import questions_of
from cartlib.estimators.export.sql_conditions import Conditions, naming_column, sql_constant
from cartlib.estimators.inputs import Schema
from cartlib.estimators.showing.rules import leaf_columns, leaf_rules
from cartlib.estimators.showing.view import TreeView
from cartlib.i18n import _
from cartlib.ties import TOLERANCE

MAX_TERMS = 200
"""A longer sum is put in brackets in parts. SQLite and DuckDB take expressions 1,000 deep."""


def tree_sql(view: TreeView, dialect: str, column: str) -> str:
    """The expression for one column of `leaves()`, or for the leaf's number."""
    nodes = np.arange(len(view.tree.n))
    columns = {"leaf": nodes, "rule": nodes} | leaf_columns(view, nodes)
    check_column(column, list(columns))
    if column == "rule":
        rules = dict(leaf_rules(view))
        columns["rule"] = np.array([rules.get(t) for t in range(len(nodes))], dtype=object)
    writer, values = SqlWriter(view.schema, dialect), np.asarray(columns[column])
    if values.dtype.kind != "f" or (column == "prediction" and view.classes):
        return writer.finished(writer.case(view.tree, values, writer.label))
    return writer.finished_float(writer.case(view.tree, values, writer.double))


def forest_sql(
    trees: Sequence[ArrayTree],
    answers: Callable[[ArrayTree], np.ndarray],
    schema: Schema,
    classes: list[Any] | None,
    dialect: str,
    column: str,
) -> str:
    """The expression for the prediction, or for one class's share.

    `answers(tree)` is (nodes, classes or 1): each node's contribution to the forest's mean.
    """
    shares = [f"share_{label}" for label in classes or []]
    check_column(column, ["prediction", *shares])
    writer = SqlWriter(schema, dialect)

    def total(part: Callable[[np.ndarray], np.ndarray], depth: int = 1) -> str:
        return sum_of([writer.case(t, part(answers(t)), writer.double, depth) for t in trees])

    if classes is None or column != "prediction":
        k = shares.index(column) if classes else 0
        return writer.finished_float(f"({total(lambda a: a[:, k])}) / {len(trees)}")
    labels, margin = [writer.label(label) for label in classes], TOLERANCE * len(trees)
    if len(classes) == 1:
        return labels[0]
    if len(classes) == 2:
        lead = total(lambda a: a[:, 1] - a[:, 0], depth=2)
        second_wins = f"{lead} > {writer.double(margin)}"
        return writer.finished(f"CASE WHEN {second_wins} THEN {labels[1]} ELSE {labels[0]} END")
    # Each class is set back by one more margin than the last, so a tie goes to the smallest.
    scores = [
        f"{total(lambda a: a[:, k], depth=2)} - {writer.double(k * margin)}"  # noqa: B023
        for k in range(len(classes))
    ]
    branches = [f"WHEN {score} THEN {label}" for score, label in zip(scores, labels, strict=True)]
    best = f"{writer.dialect.greatest}({', '.join(scores)})"
    return writer.finished(f"CASE {best} {' '.join(branches[:-1])} ELSE {labels[-1]} END")


def check_column(column: str, columns: list[str]) -> None:
    if column not in columns:
        text = _("to_sql has no column {column!r}. Choose from {columns}.")
        raise ValueError(text.format(column=column, columns=columns))


def sum_of(terms: list[str]) -> str:
    if len(terms) <= MAX_TERMS:
        return " + ".join(terms)
    starts = range(0, len(terms), MAX_TERMS)
    return " + ".join(f"({sum_of(terms[start : start + MAX_TERMS])})" for start in starts)


class SqlWriter:
    """Writes the trees of one expression, and stops at the limits of the dialect."""

    def __init__(self, schema: Schema, dialect: str) -> None:
        self.name, self.dialect = dialect, dialect_named(dialect)
        self.conditions = Conditions(schema, self.dialect)
        self.condition_bytes = 0
        """The size of the conditions so far, by which a model far too large is refused early."""

    def label(self, value: Any) -> str:
        with naming_column("y"):
            return sql_constant(value, self.dialect)

    def double(self, value: float) -> str:
        with naming_column("y"):
            return self.dialect.double(float(value))

    def case(
        self, tree: ArrayTree, values: np.ndarray, spell: Callable[[Any], str], depth: int = 1
    ) -> str:
        """The expression for the value of a row's leaf, nested `depth` CASEs deep."""
        left, majority = tree.left.tolist(), tree.forks.majority.tolist()
        sizes, outcomes = without_idle_splits(tree, list(values))
        questions = questions_of(tree.forks)

        def subtree(t: int, depth: int) -> str:
            """Only the smaller side nests, so CASEs go at most log₂(leaves) deep."""
            branches = []
            while sizes[t] > 1:
                side = LEFT if sizes[left[t]] <= sizes[left[t] + 1] else RIGHT
                condition = self.conditions.sends(questions[t], side, majority[t] == side)
                self.condition_bytes += len(condition.encode())
                self.check_limits(depth + condition.startswith("CASE "), self.condition_bytes)
                branches.append(f"WHEN {condition} THEN {subtree(left[t] + side, depth + 1)}")
                t = left[t] + 1 - side
            outcome = spell(outcomes[t])
            return f"CASE {' '.join(branches)} ELSE {outcome} END" if branches else outcome

        return subtree(0, depth)

    def finished(self, expression: str) -> str:
        """The whole expression, unless it is too long for the dialect."""
        self.check_limits(0, len(expression.encode()))
        return expression

    def finished_float(self, expression: str) -> str:
        return self.finished(self.dialect.float_result.format(expression))

    def check_limits(self, depth: int, size: int) -> None:
        if depth > self.dialect.max_nesting:
            text, limit = _("{dialect} nests CASE at most {limit} deep."), self.dialect.max_nesting
        elif size > self.dialect.max_bytes:
            text = _("SQL for {dialect} is limited to {limit} bytes.")
            limit = self.dialect.max_bytes
        else:
            return
        advice = _(
            "This model needs more. Fit it with max_leaf_nodes or max_depth, or use to_json."
        )
        raise ValueError(f"{text.format(dialect=self.name, limit=f'{limit:,}')} {advice}")


def without_idle_splits(tree: ArrayTree, values: list[Any]) -> tuple[list[int], list[Any]]:
    """Each node's count of leaves, and its value, after subtrees of one value become leaves."""
    sizes, left = [1] * len(values), tree.left.tolist()
    for t in tree.is_inner.nonzero()[0][::-1].tolist():
        a, b = left[t], left[t] + 1
        if sizes[a] == sizes[b] == 1 and values[a] == values[b]:
            values[t] = values[a]
        else:
            sizes[t] = sizes[a] + sizes[b]
    return sizes, values
