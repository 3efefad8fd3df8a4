"""The traits of particular arguments, such as a tree or its limits, the more telling traits first.

A function whose name ends in `_traits` describes each case that has all of its parameters.
`traits_of`, in traits.py, says what a parameter can name besides an exercise's arguments.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from cartlib import Limits, MultiNode, Node, Split, link_strength
from cartlib.i18n import _
from cartlib.ties import TOLERANCE
from cartlib.tree import Tree

Traits: TypeAlias = Iterator[tuple[str, Any]]

FAR = 1e6


def distinct(values: np.ndarray) -> int:
    """How many different values there are. A gap is no value."""
    return len({value for value in values.tolist() if value == value})


def tree_height(tree: Tree) -> int:
    """The most questions that a row can be asked."""
    level, height = [tree], 0
    while level := [child for node in level for _answer, child in node.branches]:
        height += 1
    return height


def stopping_traits(
    y: np.ndarray, cost: Callable, depth: int, limits: Limits, right: Any
) -> Traits:
    reasons = {
        _("the purity of `y`"): distinct(y) == 1,
        "`limits.max_depth`": limits.max_depth is not None and depth >= limits.max_depth,
        "`limits.min_samples_split`": len(y) < limits.min_samples_split,
        "`limits.min_impurity`": cost(y) / len(y) < limits.min_impurity * (1 - TOLERANCE),
    }
    if not isinstance(right, bool):
        return
    for reason, holds in reasons.items():
        others = sum(reasons.values()) - holds
        yield _("{reason} is the only reason to stop").format(reason=reason), holds and not others
        yield _("nothing but {reason} could be a reason to stop").format(reason=reason), not others


def growing_traits(X: np.ndarray, limits: Limits, depth: int, right: Tree) -> Traits:
    is_at_limit = not right.is_leaf and depth + tree_height(right) == limits.max_depth
    yield _("the right tree grows until it reaches `limits.max_depth`"), is_at_limit


def limits_traits(y: np.ndarray, limits: Limits, depth: int) -> Traits:
    for name, value in vars(limits).items():
        yield _("`{name}` is set").format(name=f"limits.{name}"), value != getattr(Limits, name)
    yield _("no limit is set"), limits == Limits()
    yield _("`depth` equals `limits.max_depth`"), depth == limits.max_depth
    yield _("`y` has exactly `limits.min_samples_split` rows"), len(y) == limits.min_samples_split


def routing_traits(row: np.ndarray, split: Split, surrogate: tuple | None) -> Traits:
    is_missing = np.isnan(row[split.feature])
    yield _("the row has a gap in the split's column"), is_missing
    yield _("there is no surrogate"), surrogate is None
    if surrogate and is_missing:
        yield _("there is a surrogate and the row has a gap in the split's column"), True
        j, s, flipped = surrogate
        decides = not np.isnan(row[j])
        yield _("the surrogate decides"), decides
        yield _("a flipped surrogate decides"), decides and flipped
        yield _("a surrogate that is not flipped decides"), decides and not flipped
        yield _("the surrogate decides and the row is exactly on its threshold"), row[j] == s
    is_blind = is_missing and (not surrogate or np.isnan(row[surrogate[0]]))
    yield _("neither the split nor a surrogate can decide"), is_blind


def threshold_traits(x: np.ndarray, s: float) -> Traits:
    yield _("one side is empty"), distinct(x <= s) == 1
    yield _("a value of `x` equals `s`"), s in x


def category_traits(x: np.ndarray, a: Any) -> Traits:
    yield _("one side is empty"), distinct(x == a) == 1
    yield _("the two sides have equally many rows"), 2 * np.sum(x == a) == len(x)


def links_traits(node: Tree, arguments: dict[str, Any], right: Any) -> Traits:
    is_pruned = isinstance(right, Node | list) and len(arguments) == 1
    if is_pruned and isinstance(node, Node) and not node.is_leaf:
        inner = node.inner_nodes()
        strengths = [link_strength(t) for t in inner]
        slack = [TOLERANCE * t.cost for t in inner]
        weakest = np.subtract(strengths, min(strengths)) <= slack
        yield _("the root is the weakest link"), weakest[0]
        yield _("several links tie for the weakest"), weakest.sum() > 1
        yield _("some branch saves no cost"), np.less_equal(strengths, slack).any()


def samples_traits(samples: list[np.ndarray], y: np.ndarray) -> Traits:
    in_all = set(range(len(y))).intersection(*(rows.tolist() for rows in samples))
    yield _("some row is in every sample"), bool(in_all)
    yield _("no row is out of bag"), len(in_all) == len(y)


def predictions_traits(y: np.ndarray, predicted: np.ndarray) -> Traits:
    yield _("a class is missing from `y` or `predicted`"), min(map(distinct, (y, predicted))) == 1
    yield _("there are as many misses as false alarms"), y.sum() == predicted.sum()
    yield _("every prediction is right"), (y == predicted).all()


def error_costs_traits(p: float, miss_cost: float, alarm_cost: float) -> Traits:
    yield _("the two costs are equal"), miss_cost == alarm_cost
    yield _("`p` is 0 or 1"), p in (0, 1)


def scores_traits(y: np.ndarray, scores: np.ndarray) -> Traits:
    yield _("a 1 and a 0 have the same score"), np.isin(scores[y == 1], scores[y == 0]).any()
    yield _("every score is from 0 to 1"), ((scores >= 0) & (scores <= 1)).all()
    gaps = np.diff(np.unique(scores))
    yield _("two scores differ by less than a millionth"), (gaps < 1 / FAR).any()


def weight_traits(weight: float) -> Traits:
    yield _("`weight` is 1"), weight == 1
    yield _("`weight` is a whole number"), weight % 1 == 0


def errors_traits(errors: np.ndarray, right: int) -> Traits:
    yield _("several trees tie for the lowest error"), np.sum(errors == errors.min()) > 1
    yield _("the right tree has the lowest error"), errors[right] == errors.min()


def labels_traits(labels: np.ndarray) -> Traits:
    counts = np.unique(labels, return_counts=True)[1]
    yield _("every label is 0 or 1"), set(labels.tolist()) <= {0, 1}
    yield _("the number of classes"), len(counts)
    yield _("the labels are text"), isinstance(labels[0], str)
    yield _("all classes are equally common"), distinct(counts) == 1


def targets_traits(targets: np.ndarray, name: str, arguments: dict[str, Any]) -> Traits:
    yield _("all values of `{name}` are equal").format(name=name), distinct(targets) == 1
    if len(arguments) == 1:
        mean = np.mean(targets, dtype=float)
        yield _("the mean of `{name}` is 0").format(name=name), mean == 0
        yield _("the mean of `{name}` is a whole number").format(name=name), mean % 1 == 0


def tree_traits(node: Tree) -> Traits:
    inner: list[Any] = node.inner_nodes()
    yield _("the tree is a single leaf"), node.is_leaf
    yield _("the depth of the tree"), tree_height(node)
    yield _("the number of leaves"), sum(t.is_leaf for t in node.walk())
    yield _("the number of inner nodes"), len(inner)
    if isinstance(node, Node):
        asks_category = any(t.split.categories is not None for t in inner)
        yield _("the tree asks about a category"), asks_category
        yield _("some right child is not a leaf"), any(not t.right.is_leaf for t in inner)
        yield _("some left child is not a leaf"), any(not t.left.is_leaf for t in inner)
    if isinstance(node, MultiNode):
        yield _("some node has more than two children"), any(len(t.branches) > 2 for t in inner)


def path_traits(node: Node, row: np.ndarray) -> Traits:
    turns, is_on_threshold = [], False
    while not node.is_leaf:
        is_on_threshold |= bool(row[node.split.feature] == node.split.threshold)
        turns.append(node.split.goes_left(row))
        node = node.left if turns[-1] else node.right
    yield _("the row is exactly on a threshold"), is_on_threshold
    yield _("the row never goes right"), all(turns)
    yield _("the row never goes left"), not any(turns)
    yield _("the number of questions that the row is asked"), len(turns)


def folds_traits(folds: np.ndarray) -> Traits:
    sizes = np.unique(folds, return_counts=True)[1]
    yield _("the folds are equally large"), distinct(sizes) == 1
    yield _("the number of folds"), len(sizes)


def surrogate_traits(X: np.ndarray, split: Split, right: Any) -> Traits:
    left = split.left_rows(X[~np.isnan(X[:, split.feature])])
    lead = left.sum() - (~left).sum()
    yield _("most rows go left and the right answer is `None`"), lead > 0 and right is None
    yield _("most rows go right and the right answer is `None`"), lead < 0 and right is None


def setting_traits(arguments: dict[str, Any]) -> Traits:
    """A rate of 1, or a λ or a γ of 0, hides the mistakes that leave it out."""
    for name, value in (("rate", 1), ("lam", 0), ("lam", 1), ("gamma", 0)):
        if name in arguments:
            yield (
                _("`{name}` is `{value}`").format(name=name, value=value),
                arguments[name] == value,
            )


def rounds_traits(rounds: int, limits: Limits) -> Traits:
    yield _("`limits` asks for stumps and nothing more"), limits == Limits(max_depth=1)


def curve_traits(curve: np.ndarray, patience: int, right: int) -> Traits:
    waited = curve[right + 1 : right + 1 + patience]
    yield _("the curve ends before the patience does"), len(waited) < patience
    yield _("a later round equals the best one"), curve[right] in waited
    yield _("the curve falls lower after the search has ended"), curve.min() < curve[right]
    yield _("some round before the best one fails"), (np.diff(curve[: right + 1]) >= 0).any()


def row_weights_traits(w: np.ndarray) -> Traits:
    yield _("all values of `{name}` are equal").format(name="w"), distinct(w) == 1


def stump_traits(X: np.ndarray, w: np.ndarray, options: list[Any]) -> Traits:
    yield _("the right stump predicts −1 on the left"), all(sign < 0 for _j, _s, sign in options)


def scores_so_far_traits(f: np.ndarray) -> Traits:
    yield _("every score in `f` is 0"), not f.any()


def cut_traits(bin_G: np.ndarray, options: list[Any]) -> Traits:
    cuts = {k for k, _gain in options}
    yield _("no cut has a gain above 0"), options[0][1] <= 0
    yield _("the best cut is the first one"), cuts == {0}
    yield _("the best cut is the last one"), cuts == {len(bin_G) - 2}
