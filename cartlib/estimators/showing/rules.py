"""A fitted tree's leaves, each with the rule that its rows follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cartlib.engine.questions import LEFT, RIGHT
from cartlib.estimators.columns import Categories
from cartlib.estimators.showing.view import DIGITS, TreeView, membership
from cartlib.i18n import _
from cartlib.text import threshold_text


@dataclass(frozen=True)
class Condition:
    """Everything that the questions on a path have found out about one column."""

    above: str | None = None
    at_most: str | None = None
    among: frozenset[Any] | None = None
    missing: bool | None = None

    def describe(self, name: str, max_categories: int | None) -> str:
        bounds = self._bounds(name, max_categories)
        if not self.missing:
            return bounds or _("{name} is not missing").format(name=name)
        # An earlier question about the column could not be answered, and sent the gap this way.
        text = _("{name} is missing (and taken as {bounds})") if bounds else _("{name} is missing")
        return text.format(name=name, bounds=bounds)

    def _bounds(self, name: str, max_categories: int | None) -> str:
        if self.among is not None:
            return membership(name, self.among, max_categories)
        if self.at_most is None:
            return "" if self.above is None else f"{name} > {self.above}"
        return ("" if self.above is None else f"{self.above} < ") + f"{name} ≤ {self.at_most}"


def narrowed_conditions(view: TreeView, t: int, known: Condition) -> tuple[Condition, Condition]:
    """The condition on node t's column after each of the node's two answers."""
    splits = view.tree.forks.splits
    column = view.columns[splits.feature[t]]
    if splits.asks_gap[t]:
        return replace(known, missing=True), replace(known, missing=False)
    if not isinstance(column, Categories):
        threshold = threshold_text(view.threshold(t, DIGITS))
        return replace(known, at_most=threshold), replace(known, above=threshold)
    yes, no = (frozenset(view.categories(t, side)) for side in (LEFT, RIGHT))
    if known.among is not None and column.ordered:
        yes, no = yes & known.among, no & known.among
    return replace(known, among=yes), replace(known, among=no)


def leaf_rules(view: TreeView, max_categories: int | None = None) -> Iterator[tuple[int, str]]:
    """Each leaf from left to right, with one condition for each column that its path asks about."""
    left, features = view.tree.left.tolist(), view.tree.forks.splits.feature.tolist()
    waiting: list[tuple[int, dict[int, Condition], dict[int, str]]] = [(0, {}, {})]
    while waiting:
        t, known, words = waiting.pop()
        if left[t] == t:
            yield t, _(" and ").join(words.values())
            continue
        j = features[t]
        yes, no = narrowed_conditions(view, t, known.get(j, Condition()))
        for child, condition in (left[t] + 1, no), (left[t], yes):
            text = condition.describe(view.names[j], max_categories)
            waiting.append((child, known | {j: condition}, words | {j: text}))


def rules_text(view: TreeView, max_categories: int | None) -> str:
    """A line for each leaf."""
    lines = []
    for t, conditions in leaf_rules(view, max_categories):
        rule = _("if {conditions} then {outcome}") if t else _("always {outcome}")
        line = rule.format(conditions=conditions, outcome=view.outcome(t))
        lines.append(" ".join(line.splitlines()))  # A name may have a line break in it.
    return "\n".join(lines)


def leaves_table(view: TreeView) -> pd.DataFrame:
    """A row for each leaf, under the number that `apply` gives it."""
    rules = dict(leaf_rules(view))
    table = {"rule": list(rules.values())} | leaf_columns(view, np.array(list(rules)))
    return pd.DataFrame(table, index=pd.Index(list(rules), name="leaf"))


def leaf_columns(view: TreeView, nodes: np.ndarray) -> dict[str, Any]:
    """The columns of `leaves()` but for the rule, for these nodes."""
    tree = view.tree
    table = {
        "rows": tree.n[nodes],
        "row_share": tree.n[nodes] / tree.n[0],
        "weight": tree.weight[nodes],
        "prediction": [view.values[t] for t in nodes],
    }
    if view.classes is None:
        return table | {"sd": view.spread(nodes)}
    names = [f"share_{label}" for label in view.classes]
    return table | dict(zip(names, view.shares(nodes).T, strict=True))
