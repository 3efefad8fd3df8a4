"""The figures of lesson 01: a tree, alone and beside its regions."""

from collections.abc import Sequence

import numpy as np

from cartlib.draw.regions import boxes, paint_regions, rectangle
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import RED
from cartlib.graphics.picture import Picture, side_by_side
from cartlib.graphics.trees import tree
from cartlib.i18n import _
from cartlib.text import number, rows_and_cost
from cartlib.tree import Node

__all__ = ["bare_tree", "tree_and_grid", "tree_and_regions"]

Ranges = Sequence[tuple[float, float]]
"""The lowest and highest value that is shown of each of the two features."""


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


def bare_tree(root: Node, features: Sequence[str]) -> Picture:
    """A problem's tree, with its questions and predictions alone. It holds no rows or costs."""
    picture = tree(root, features, note=lambda node: "", classes=[])
    return Picture(picture.data, picture.alt.replace(f"  ({rows_and_cost(root)})", ""))


@styled
def tree_and_grid(root: Node, features: Sequence[str], ranges: Ranges) -> Picture:
    """A problem's tree, beside a grid of whole numbers on which to draw its regions."""
    fig, ax = figure(size=(2.7, 2.7))
    xticks, yticks = (np.arange(low, high + 1) for low, high in ranges)
    ax.set(xlim=ranges[0], ylim=ranges[1], xticks=xticks, yticks=yticks, aspect="equal")
    ax.set(xlabel=features[0], ylabel=features[1])
    ax.spines[:].set_visible(True)
    ax.grid()
    grid = render(fig, _("An empty grid, on which to draw the regions."))
    return side_by_side(bare_tree(root, features), grid)
