"""A tree on two numeric features, seen as regions of the plane."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cartlib.graphics.palette import GREY
from cartlib.graphics.trees import leaf_colours
from cartlib.text import number
from cartlib.tree import Label, Node


def boxes(node: Node, box: np.ndarray) -> Iterator[tuple[Node, np.ndarray]]:
    """Each node with its part of a box, parents first. box[j] is feature j's (low, high]."""
    yield node, box
    if not node.is_leaf:
        j, below, above = node.split.feature, box.copy(), box.copy()
        below[j, 1] = above[j, 0] = np.clip(node.split.threshold, *box[j])
        yield from boxes(node.left, below)
        yield from boxes(node.right, above)


def rectangle(box: np.ndarray, **style: Any) -> Rectangle:
    (left, right), (bottom, top) = box
    return Rectangle((left, bottom), right - left, top - bottom, **style)


def visible_box(ax: Axes) -> np.ndarray:
    """The part of the plane that the axes show. Their limits stay fixed from now on."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    return np.array([ax.get_xlim(), ax.get_ylim()])


def leaf_boxes(root: Node, box: np.ndarray) -> list[tuple[Node, np.ndarray]]:
    """Each leaf with its part of a box, from left to right."""
    return [(node, part) for node, part in boxes(root, box) if node.is_leaf]


def paint_regions(
    ax: Axes, root: Node, classes: Sequence[Label] | None = None, labelled: bool = False
) -> None:
    """Fill the axes with the regions of a tree on features 0 and 1.

    Each region has the colour that `draw.tree` gives its leaf and, if `labelled`, shows its value.
    """
    colour = leaf_colours(root, classes)
    for leaf, box in leaf_boxes(root, visible_box(ax)):
        ax.add_artist(rectangle(box, facecolor=colour(leaf), edgecolor=GREY, zorder=0))
        if labelled:
            x, y = box.mean(axis=1)
            ax.text(x, y, number(leaf.value), ha="center", va="center", fontsize=12)
