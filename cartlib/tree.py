"""The parts of a tree: splits, nodes and the limits on growth.

None of them can be changed once it is made. To change a tree, make new nodes, with `as_leaf` and
`with_children`. Start with `Split`, `Tree` and `Node`. The methods whose names begin with an
underscore only let Python print, compare and copy a tree, and no exercise needs them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np

from cartlib.i18n import _
from cartlib.text import as_text, feature_name, number

Label: TypeAlias = Any
"""A class or a category: a string or an integer."""

Cost: TypeAlias = Callable[[np.ndarray], float]
"""A function from the targets in a node to the cost of making that node a leaf."""

MAX_NESTING = 50
"""A tree deeper than this is pickled as a flat list, or Python's recursion would overflow."""


@dataclass(frozen=True)
class Split:
    """A yes-or-no question about one feature. The answer "yes" goes left.

    Split(0, threshold=175) asks whether x0 ≤ 175, and Split(2, categories={"old"}) asks whether x2
    is "old". Split(1, missing=True) asks whether x1 is missing. Only cartlib.estimators makes
    such a split.
    """

    feature: int
    """The number of the column that is asked about, from 0."""
    threshold: Any = None
    categories: frozenset[Label] | set[Label] | None = None
    missing: bool = False

    def __post_init__(self) -> None:
        unwrap_arrays(self, "feature", "threshold", "missing")
        if (self.threshold is not None) + (self.categories is not None) + self.missing != 1:
            raise ValueError(_("A Split needs either threshold= or categories=, and not both."))
        if isinstance(self.threshold, str) or isinstance(self.categories, str):
            raise TypeError(_("To ask about a category a, write Split(j, categories={a})."))
        if self.categories is not None:
            object.__setattr__(self, "categories", frozenset(self.categories))

    def goes_left(self, row: Sequence[Any] | np.ndarray) -> bool:
        """Does this row answer "yes"?"""
        x = row[self.feature]
        if self.missing:
            return bool(is_missing(x))
        return bool(x <= self.threshold if self.categories is None else x in self.categories)

    def left_rows(self, X: np.ndarray) -> np.ndarray:
        """For each row of X, True if the row answers "yes"."""
        x = X[:, self.feature]
        if self.missing:
            return is_missing(x)
        if self.categories is None:
            return x <= self.threshold
        return np.array([value in self.categories for value in x.tolist()], dtype=bool)

    def describe(self, features: Sequence[str] | None = None) -> str:
        """The question in words, such as "height ≤ 175"."""
        name = feature_name(self.feature, features)
        if self.missing:
            return _("{name} is missing").format(name=name)
        if self.categories is None:
            return f"{name} ≤ {number(self.threshold, digits=12)}"
        members = ", ".join(sorted(map(str, self.categories)))
        return f"{name} = {members}" if len(self.categories) == 1 else f"{name} ∈ {{{members}}}"

    def __repr__(self) -> str:
        if self.missing:
            return f"Split({self.feature}, missing=True)"
        if self.categories is None:
            return f"Split({self.feature}, threshold={number(self.threshold, digits=12)})"
        members = ", ".join(sorted(repr(np.asarray(a).item()) for a in self.categories))
        return f"Split({self.feature}, categories={{{members}}})"


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """The part that `Node` and `MultiNode` share. A tree is given by its root node."""

    n: int
    """How many training rows reach this node."""
    value: Any
    """The node's prediction, which is used only if the node is a leaf."""
    cost: float
    """C(t): the cost of the node's training rows if the node were a leaf."""

    @property
    def branches(self) -> list[tuple[Label, Self]]:
        """Each answer to this node's question, with the child that the answer leads to."""
        raise NotImplementedError

    def question(self, features: Sequence[str] | None = None) -> str:
        """This node's question in words. For a leaf, the text is empty."""
        raise NotImplementedError

    @property
    def is_leaf(self) -> bool:
        """Is this node without children?"""
        return not self.branches

    def as_leaf(self) -> Self:
        """A copy of this node without its question and its children."""
        return type(self)(self.n, self.value, self.cost)

    def walk(self) -> Iterator[Self]:
        """Every node of the subtree that starts here: parents first, and left before right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [child for _answer, child in reversed(node.branches)]

    def inner_nodes(self) -> list[Self]:
        """The subtree's nodes that are not leaves, in the order of `walk`."""
        return [node for node in self.walk() if not node.is_leaf]

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """The picture that a notebook shows for the tree."""
        from cartlib.graphics.trees import tree  # Here, because the checker runs without pictures.

        return tree(self)._repr_mimebundle_()


@dataclass(frozen=True, eq=False, repr=False)
class Node(Tree):
    """A node of a CART tree: a leaf, or a split with a left ("yes") and a right ("no") child."""

    # A leaf has None for all three. With Any in the types, lesson code need not test for None.
    split: Split | Any = None
    left: Node | Any = None
    right: Node | Any = None

    def __post_init__(self) -> None:
        unwrap_arrays(self, "n", "value", "cost")
        if not (self.split is None) == (self.left is None) == (self.right is None):
            raise ValueError(_("A Node needs all of split, left and right, or none of them."))

    @property
    def is_leaf(self) -> bool:
        return self.split is None

    @property
    def branches(self) -> list[tuple[Label, Any]]:
        return [] if self.is_leaf else [(_("yes"), self.left), (_("no"), self.right)]

    def question(self, features: Sequence[str] | None = None) -> str:
        return "" if self.is_leaf else self.split.describe(features)

    def with_children(self, left: Node, right: Node) -> Node:
        """A copy of this node with other children."""
        return Node(self.n, self.value, self.cost, self.split, left, right)

    def _contents(self) -> tuple[tuple[Any, ...], ...]:
        return tuple((t.n, t.value, t.cost, t.split) for t in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._contents() == other._contents()

    def __hash__(self) -> int:
        return hash((self.n, self.cost, self.split))

    def __copy__(self) -> Node:
        return replace(self)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Have pickle and deepcopy take a tree as nested nodes, or as a list if it is deep."""
        level: Collection[Node] = [self]
        for _depth in range(MAX_NESTING):
            children = (child for t in level for child in (t.left, t.right))
            level = {id(t): t for t in children if isinstance(t, Node)}.values()
            if not level:
                return super().__reduce_ex__(protocol)
        return from_contents, (self._contents(),)


@dataclass(frozen=True, repr=False)
class MultiNode(Tree):
    """A node of an ID3 or C4.5 tree: a leaf, or a feature with one child for each of its values."""

    feature: int | Any = None
    children: Mapping[Label, MultiNode] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        unwrap_arrays(self, "n", "value", "cost", "feature")
        if (self.feature is None) != (not self.children):
            raise ValueError(_("A MultiNode needs both a feature and children, or neither."))
        object.__setattr__(self, "children", MappingProxyType(dict(self.children)))

    @property
    def branches(self) -> list[tuple[Label, Any]]:
        return list(self.children.items())

    def question(self, features: Sequence[str] | None = None) -> str:
        return "" if self.is_leaf else feature_name(self.feature, features)

    def with_children(self, children: Mapping[Label, MultiNode]) -> MultiNode:
        """A copy of this node with other children."""
        return replace(self, children=children)

    def __reduce__(self) -> tuple[Any, ...]:
        return MultiNode, (self.n, self.value, self.cost, self.feature, dict(self.children))


@dataclass(frozen=True)
class Limits:
    """The rules that stop a tree from growing. The defaults let it grow in full."""

    max_depth: int | None = None
    """A node this deep is a leaf. The root has depth 0, and None means no limit."""
    min_samples_split: int = 2
    """A node with fewer rows than this is a leaf."""
    min_samples_leaf: int = 1
    """A question that leaves fewer rows than this on a side is not asked."""
    min_impurity: float = 0.0
    """A node with a lower cost per row than this is a leaf."""

    def __post_init__(self) -> None:
        least = {"max_depth": 0, "min_samples_split": 2, "min_samples_leaf": 1, "min_impurity": 0}
        for name, bound in least.items():
            if (value := getattr(self, name)) is not None and not value >= bound:
                message = _("{name} must be at least {bound}, but it is {value}.")
                raise ValueError(message.format(name=name, bound=bound, value=value))


def unwrap_arrays(record: object, *names: str) -> None:
    """In the named fields, replace a 0-D array, as `np.where` gives, with the number inside."""
    for name in names:
        if isinstance(value := getattr(record, name), np.ndarray) and value.ndim == 0:
            object.__setattr__(record, name, value.item())


def is_missing(values: Any) -> Any:
    """Is each value None, NaN, NA or NaT?"""
    import pandas as pd  # Here, because pandas is slow to load.

    return pd.isna(values)


def from_contents(contents: Sequence[tuple[Any, ...]]) -> Node:
    """A tree from each node's (n, value, cost, split), in the order of `walk`.

    Stored pickles name this function, so it must not be renamed.
    """
    built: list[Node] = []
    for n, value, cost, split in reversed(contents):
        children = () if split is None else (built.pop(), built.pop())
        built.append(Node(n, value, cost, split, *children))
    return built.pop()
