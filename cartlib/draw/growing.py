"""The figures of lesson 04: a tree as it grows, and the effect of growing on its errors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cartlib.draw.plotting import class_styles, panels, plot_series
from cartlib.draw.regions import boxes, leaf_boxes, paint_regions, rectangle, visible_box
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, RED
from cartlib.graphics.picture import Picture, side_by_side
from cartlib.graphics.trees import tree
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import MultiNode, Node, Tree

__all__ = ["error_curves", "growth", "lettered_tree", "staircases"]

FEW_ROWS = 20
"""Up to this many rows are drawn large, with room around them."""


def cost_saved(node: Node) -> float:
    """How far an inner node's own question lowers the cost."""
    return float(node.cost - node.left.cost - node.right.cost)


def first_splits(root: Node, count: int) -> list[Node]:
    """`count` inner nodes, in the order of always splitting the leaf that saves most."""
    made: list[Node] = []
    waiting = [root]
    while len(made) < count and (waiting := [node for node in waiting if not node.is_leaf]):
        waiting.sort(key=cost_saved, reverse=True)
        made.append(waiting.pop(0))
        waiting += [made[-1].left, made[-1].right]
    return made


def with_only(node: Node, made: Sequence[Node]) -> Node:
    """The tree with only the splits in `made`."""
    if id(node) not in map(id, made):
        return node.as_leaf()
    return node.with_children(with_only(node.left, made), with_only(node.right, made))


def scatter_classes(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    size, margin = (16, 0.05) if len(y) > FEW_ROWS else (120, 0.6)
    for label, colour, marker in class_styles(y):
        x0, x1 = X[y == label].T
        ax.scatter(x0, x1, size, colour, marker=marker, label=str(label), linewidths=0)
    ax.margins(margin)
    ax.locator_params(integer=True, nbins=6)


def mark_split(ax: Axes, root: Node, newest: Node) -> None:
    """Draw an inner node's threshold across that node's own region."""
    box = next(box for node, box in boxes(root, visible_box(ax)) if node is newest)
    box[newest.split.feature] = newest.split.threshold
    ax.add_artist(rectangle(box, edgecolor=RED, linewidth=3, zorder=0.5))


def cost_alone(node: Node) -> str:
    return _("cost = {cost}").format(cost=number(node.cost))


@styled
def growth(root: Node, splits: int, X: np.ndarray, y: np.ndarray, names: Sequence[str]) -> Picture:
    """A class tree on two numeric features after `splits` splits, with the newest split lit."""
    made, classes = first_splits(root, splits), np.unique(y).tolist()
    shown = with_only(root, made)
    fig, ax = figure(size=(4.2, 4))
    scatter_classes(ax, X, y)
    paint_regions(ax, shown, classes)
    title, lit = _("No split yet"), []
    if made:
        newest, text = made[-1], _("Split {count}: {question} saves {saving}")
        saved = number(cost_saved(newest), 3)
        title = text.format(count=len(made), question=newest.question(names), saving=saved)
        mark_split(ax, root, newest)
        originals = [id(node) for node in root.inner_nodes() if id(node) in map(id, made)]
        lit = [shown.inner_nodes()[originals.index(id(newest))]]
    ax.set(xlabel=names[0], ylabel=names[1], title=title)
    fig.legend(loc="outside lower center", ncols=len(classes))
    alt = _("The rows as points, over regions in the colour of the class that the tree predicts.")
    outline = tree(shown, names, classes=classes, lit=lit, note=cost_alone)
    return side_by_side(render(fig, f"{title}\n{alt}"), outline)


@styled
def staircases(
    trees: Mapping[str, Node], x: np.ndarray, y: np.ndarray, names: Sequence[str]
) -> Picture:
    """Regression trees on one feature, each drawn over the rows. `names` labels the two axes."""
    fig, axes = panels(len(trees), (9, 3), names[1])
    for ax, (title, root) in zip(axes, trees.items(), strict=True):
        ax.scatter(x, y, 10, BLUE, alpha=0.6, linewidths=0)
        ax.margins(x=0.1)
        ax.set(title=title, xlabel=names[0], xlim=ax.get_xlim())
        leaves = leaf_boxes(root, np.array([ax.get_xlim()]))
        edges = np.concatenate([box[0] for _leaf, box in leaves])
        heights = np.repeat([float(leaf.value) for leaf, _box in leaves], 2)
        ax.plot(edges, heights, color=RED, linewidth=1.2)
    alt = _("Each tree's prediction as a staircase over the rows, flat beyond both ends: {trees}.")
    return render(fig, alt.format(trees="; ".join(trees)))


@styled
def error_curves(
    errors: Mapping[Any, Sequence[float]],
    setting: str,
    measure: str,
    title: str = "",
    top: float | None = None,
) -> Picture:
    """Training and test error for each value of a setting. `top` fixes the end of the y-axis."""
    fig, ax = figure(size=(4.6, 3.3))
    ticks = list(map(str, errors))
    facts = [title, measure, f"{setting}: " + ", ".join(ticks).replace("\n", " ")]
    training, test = np.array(list(errors.values()), dtype=float).T
    curves = {_("training rows"): training, _("test rows"): test}
    plot_series(ax, ticks, curves, size=4, clip_on=False)
    for label, curve in curves.items():
        facts.append(f"{label}: {', '.join(number(error, 2) for error in curve)}")
    ax.set(xlabel=setting, ylabel=measure, title=title, ylim=(0, top))
    ax.legend()
    return render(fig, "\n".join(facts).strip())


def lettered_tree(root: Tree, features: Sequence[str]) -> Picture:
    """A problem's tree, binary or multiway, whose nodes' values are the letters that name them."""
    headings: list[str] = []

    def headed(node: Tree) -> MultiNode:
        """`tree` shows only the question of an inner node, so the letter joins the question."""
        if node.is_leaf:
            return MultiNode(node.n, node.value, node.cost)
        children = {answer: headed(child) for answer, child in node.branches}
        headings.append(f"{node.value}: {node.question(features)}")
        return MultiNode(node.n, node.value, node.cost, len(headings) - 1, children)

    return tree(headed(root), headings, classes=[], note=lambda t: f"n = {t.n}\n{cost_alone(t)}")
