"""A fitted tree in the user's own terms: node by node, and as a Node."""

from collections.abc import Collection
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal
from functools import cached_property
from typing import Any

import numpy as np

from cartlib.engine.questions import LEFT, Questions
from cartlib.engine.tree import ArrayTree
from cartlib.estimators.columns import PLAIN, Categories, Empty
from cartlib.estimators.inputs import Schema
from cartlib.i18n import _
from cartlib.text import number, percent
from cartlib.tree import Node, Split

DIGITS = 6
"""A number in a rule has this many digits, or more if it needs them."""
MAX_CATEGORIES = 8
"""By default, a condition names at most this many categories."""
WIDENING = 2**-22
"""The engine raises a threshold by less than this share of its size."""
MAX_SHARES = 4
"""A line of text gives at most this many classes' shares."""


class TreeView:
    """Turns the engine's numbers back into columns, categories and classes."""

    def __init__(self, tree: ArrayTree, schema: Schema, classes: np.ndarray | None) -> None:
        self.tree, self.schema, self._classes = tree, schema, classes
        self.columns, self.names = schema.columns, schema.names
        self.classes = None if classes is None else classes.tolist()

    @cached_property
    def values(self) -> list[Any]:
        """Each node's prediction."""
        prediction = self.tree.prediction
        return (prediction if self._classes is None else self._classes[prediction]).tolist()

    @cached_property
    def is_weighted(self) -> bool:
        """Do some rows weigh more than others? Then a share of weight is no share of rows."""
        n, weight = self.tree.n, self.tree.weight
        return bool((abs(weight - n) > 1e-9 * n).any())

    def split(self, t: int) -> Split:
        """Node t's question."""
        splits = self.tree.forks.splits
        column = self.columns[j := int(splits.feature[t])]
        assert not isinstance(column, Empty)
        if splits.asks_gap[t]:
            return Split(j, missing=True)
        if isinstance(column, Categories):
            return Split(j, categories=set(self.categories(t, LEFT)))
        return Split(j, threshold=column.decode(self._unwidened(t)))

    def node(self) -> Node:
        """The whole tree. Children have higher numbers than parents, so it is built backwards."""
        tree, built = self.tree, dict[int, Node]()
        n, cost = tree.n.tolist(), tree.cost.tolist()
        for t, left in reversed(list(enumerate(tree.left.tolist()))):
            if left == t:
                built[t] = Node(n[t], self.values[t], cost[t])
            else:
                split, yes, no = self.split(t), built.pop(left), built.pop(left + 1)
                built[t] = Node(n[t], self.values[t], cost[t], split, yes, no)
        return built[0]

    def categories(self, q: int, side: int, questions: Questions | None = None) -> list[Any]:
        """The categories that a question sends to one side. By default, q is a node's split."""
        questions = questions or self.tree.forks.splits
        column = self.columns[questions.feature[q]]
        assert isinstance(column, Categories)
        if not column.ordered:
            return [column.values[code] for code in questions.categories(q, side).tolist()]
        cut = int(questions.threshold[q]) + 1
        return column.values[:cut] if side == LEFT else column.values[cut:]

    def threshold(self, t: int, digits: int) -> Any:
        """Node t's threshold, with `digits` digits, or as many more as part its rows the same."""
        column, threshold = self.columns[self.tree.forks.splits.feature[t]], self._unwidened(t)
        assert not isinstance(column, Categories | Empty)
        if column == PLAIN:
            return rounded_between(threshold, *self._neighbours(t), digits)
        return column.decode(threshold)

    def _unwidened(self, t: int) -> float:
        """Node t's threshold as it was chosen, before the engine allowed for single precision."""
        threshold, (low, high) = float(self.tree.forks.splits.threshold[t]), self._neighbours(t)
        if threshold != (middle := low / 2 + high / 2):
            for chosen in (low, middle):
                if 0 <= threshold - chosen <= abs(chosen) * WIDENING:
                    return chosen
        return threshold

    def _neighbours(self, t: int) -> tuple[float, float]:
        low, high = self.tree.forks.neighbours[self.tree.left[t] // 2].tolist()  # See ArrayTree.
        return low, high

    def shares(self, nodes: Any) -> np.ndarray:
        """Each class's share of the weight, at one node or at several."""
        weights = self.tree.value[nodes]
        return weights / weights.sum(axis=-1, keepdims=True)

    def spread(self, nodes: Any) -> np.ndarray:
        """The standard deviation of the targets, at one node or at several."""
        return np.sqrt(self.tree.impurity[nodes] / self.tree.weight[nodes])

    def outcome(self, t: int) -> str:
        """Node t's prediction, its number of rows, and how well the rows agree."""
        n, prediction = int(self.tree.n[t]), self.tree.prediction[t]
        rows = _("{share} of rows").format(share=percent(n / int(self.tree.n[0])))
        if self.classes is None:
            mix = _("sd {spread}").format(spread=number(self.spread(t), digits=3))
        else:
            prediction = self.classes[prediction]
            mix = self._largest_shares(self.shares(t), self.classes)
        if self.is_weighted:
            mix = _("by weight, {shares}").format(shares=mix)
        return f"{number(prediction)}  (n = {n}, {rows}; {mix})"

    @staticmethod
    def _largest_shares(shares: np.ndarray, classes: list[Any]) -> str:
        order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        named = order if len(order) <= MAX_SHARES else order[: MAX_SHARES - 1]
        parts = [f"{number(classes[k])}: {percent(shares[k])}" for k in named]
        if len(others := order[len(named) :]):
            text = _("{count} others: {share}")
            parts.append(text.format(count=len(others), share=percent(shares[others].sum())))
        return ", ".join(parts)


def membership(name: str, categories: Collection[Any], limit: int | None, own: Any = None) -> str:
    """The condition that a column has one of these categories. A long list starts with `own`."""
    names = sorted(map(str, categories))
    if limit is not None and len(names) > limit:
        if own in categories:
            names.sort(key=str(own).__ne__)
        names[limit:] = [_("+ {count} more").format(count=len(names) - limit)]
    return f"{name} = {names[0]}" if len(categories) == 1 else f"{name} ∈ {{{', '.join(names)}}}"


def rounded_between(threshold: float, low: float, high: float, digits: int) -> float:
    """The threshold, rounded to the fewest digits from `digits` up that stay in [low, high)."""
    if float(f"{threshold:.{digits}g}") == threshold:
        return threshold
    for precision in range(digits, 17):
        for rounding in (ROUND_HALF_EVEN, ROUND_CEILING):
            candidate = float(Context(precision, rounding).plus(Decimal(threshold)))
            if low <= candidate < high:
                return candidate
    return threshold
