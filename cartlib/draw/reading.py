"""The figures of lesson 01: a tree on two numeric features, seen as regions of the plane."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cartlib.draw.picture import GREY, RED, Picture, figure, render, side_by_side, styled
from cartlib.draw.trees import leaf_colours, tree
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Label, Node

__all__ = ["tree_and_regions"]

Ranges = Sequence[tuple[float, float]]
"""The lowest and highest value that is shown of each of the two features."""


def boxes(node: Node, box: np.ndarray) -> Iterator[tuple[Node, np.ndarray]]:
    """Each node with its part of a box, parents first. box[j] is feature j's (low, high]."""
    yield node, box
    if not node.is_leaf:
        j, below, above = node.split.feature, box.copy(), box.copy()
        below[j, 1] = above[j, 0] = np.clip(node.split.threshold, *box[j])
        yield from boxes(node.left, below)
        yield from boxes(node.right, above)


def rectangle(box: np.ndarray, **style: object) -> Rectangle:
    (left, right), (bottom, top) = box
    patch = Rectangle((left, bottom), right - left, top - bottom)
    patch.update(style)
    return patch


def paint_regions(
    ax: Axes, root: Node, classes: Sequence[Label] | None = None, labelled: bool = False
) -> None:
    """Fill the axes, within their present limits, with the regions of a tree on features 0 and 1.

    Each region has the colour that `tree` gives its leaf and, if `labelled`, shows its value.
    """
    colour = leaf_colours(root, classes)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for node, box in boxes(root, np.array([ax.get_xlim(), ax.get_ylim()])):
        if node.is_leaf:
            ax.add_artist(rectangle(box, facecolor=colour(node), edgecolor=GREY, zorder=0))
            if labelled:
                x, y = box.mean(axis=1)
                ax.text(x, y, number(node.value), ha="center", va="center", fontsize=12)


@styled
def tree_and_regions(
    root: Node, features: Sequence[str], ranges: Ranges, row: Sequence[float] | None = None
) -> Picture:
    """A tree beside its regions. A row is drawn as a star, and its path is lit in both."""
    fig, ax = figure(size=(4.4, 3.3))
    ax.set(xlim=ranges[0], ylim=ranges[1], xlabel=features[0], ylabel=features[1])
    paint_regions(ax, root, labelled=True)
    alt = _("The plane is cut into rectangles, one for each leaf, and each shows its prediction.")
    path = []
    if row is not None:
        for node, box in boxes(root, np.array(ranges, dtype=float)):
            if np.all((box[:, 0] < row) & (row <= box[:, 1])):
                path.append(node)
                style = {"linewidth": 3} if node.is_leaf else {"linewidth": 1.2, "linestyle": "--"}
                ax.add_artist(rectangle(box, fill=False, edgecolor=RED, clip_on=False, **style))
        ax.plot(*row, "*", color=RED, markersize=17, markeredgecolor="white")
        title = _("The row {row} lands in the region of {value}")
        ax.set_title(title.format(row=list(row), value=number(path[-1].value)))
    regions = render(fig, f"{alt}\n{ax.get_title()}".strip())
    return side_by_side(tree(root, features, lit=path, note=lambda node: ""), regions)
