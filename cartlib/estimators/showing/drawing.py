"""The top of a fitted tree as the cards that cartlib.graphics makes a picture of."""

import numpy as np

from cartlib.engine.questions import LEFT, RIGHT
from cartlib.engine.tree import ArrayTree
from cartlib.estimators.columns import Categories
from cartlib.estimators.showing.view import TreeView
from cartlib.graphics.cards import Card
from cartlib.graphics.fitted import fitted_tree
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import threshold_text

MAX_NODES = 31
"""Unless a depth is chosen, a tree is drawn as deep as it goes with at most this many nodes."""
THRESHOLD_DIGITS = 4


def picture_of_levels(view: TreeView, target: str, max_depth: int | None) -> Picture:
    """The picture of the top levels, whose nodes have the lowest numbers."""
    tree = view.tree
    stops = [level.stop for level in tree.levels()]
    fitting = [stop for stop in stops if stop <= MAX_NODES]
    shown = (fitting if max_depth is None else stops[: max_depth + 1])[-1]
    cards, leaves = [node_card(view, t) for t in range(shown)], leaves_below(tree)
    for t in map(int, tree.is_inner[:shown].nonzero()[0]):
        if (left := int(tree.left[t])) < shown:
            cards[t].column = view.names[tree.forks.splits.feature[t]]
            cards[t].children = left, left + 1
            cards[left].answer, cards[left + 1].answer = branch_labels(view, t)
        else:
            cards[t].hidden_leaves = int(leaves[t])
    return fitted_tree(cards, view.classes, target, picture_in_words(view, cards))


def node_card(view: TreeView, t: int) -> Card:
    rows, weight = int(view.tree.n[t]), float(view.tree.weight[t])
    if view.classes is None:
        return Card(rows, weight, view.values[t], float(view.spread(t)))
    return Card(rows, weight, view.shares(t))


def leaves_below(tree: ArrayTree) -> np.ndarray:
    """(nodes,) How many leaves each node's subtree has."""
    counts = np.ones(len(tree.n), dtype=int)
    for level in reversed(list(tree.levels())):
        inner = level.start + tree.is_inner[level].nonzero()[0]
        counts[inner] = counts[tree.left[inner]] + counts[tree.left[inner] + 1]
    return counts


def branch_labels(view: TreeView, t: int) -> tuple[list[str], list[str]]:
    """The labels of node t's two branches."""
    splits = view.tree.forks.splits
    column = view.columns[splits.feature[t]]
    if splits.asks_gap[t]:
        return [_("missing")], [_("not missing")]
    if isinstance(column, Categories):
        yes, no = ([*map(as_list_item, view.categories(t, side))] for side in (LEFT, RIGHT))
        if not column.ordered or len(column.values) <= 2:
            return yes, no
        limit = yes[-1]
    else:
        limit = threshold_text(view.threshold(t, THRESHOLD_DIGITS), commas=True)
    return [f"≤ {limit}"], [f"> {limit}"]


def as_list_item(category: object) -> str:
    """A category as it stands in a list: quoted if it has a comma, or it would read as two."""
    return f'"{category}"' if "," in str(category) else str(category)


def picture_in_words(view: TreeView, cards: list[Card]) -> str:
    """The picture in words, with every category named."""
    lines, waiting = [], [(0, 0, "")]
    while waiting:
        t, depth, start = waiting.pop()
        more = " …" if cards[t].hidden_leaves else ""
        lines.append(f"{'  ' * depth}{start}{view.outcome(t)}{more}")
        for child in reversed(cards[t].children):
            answer = ", ".join(cards[child].answer)
            waiting.append((child, depth + 1, f"{cards[t].column}: {answer} → "))
    return "\n".join(lines)
