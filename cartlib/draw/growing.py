"""The figures of lesson 04: a tree as it grows, and the effect of growing on its errors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cartlib.draw.regions import boxes, paint_regions, rectangle
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, COLOURS, MARKERS, RED
from cartlib.graphics.picture import Picture, side_by_side
from cartlib.graphics.trees import tree
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import MultiNode, Node, Tree

__all__ = ["error_curves", "growth", "lettered_tree", "staircases"]

FEW_ROWS = 20
"""Up to this many rows are drawn large, with room around them."""


def saving(node: Node) -> float:
    """How far an inner node's own question lowers the cost."""
    return float(node.cost - node.left.cost - node.right.cost)


def first_splits(root: Node, count: int) -> list[Node]:
    """`count` inner nodes, in the order of always splitting the leaf that saves most."""
    made: list[Node] = []
    waiting = [root]
    while len(made) < count and (waiting := [node for node in waiting if not node.is_leaf]):
        waiting.sort(key=saving, reverse=True)
        made.append(waiting.pop(0))
        waiting += [made[-1].left, made[-1].right]
    return made


def only(node: Node, made: Sequence[Node]) -> Node:
    """The tree with only the splits in `made`."""
    if id(node) not in map(id, made):
        return node.as_leaf()
    return node.with_children(only(node.left, made), only(node.right, made))


def scatter_classes(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    size, margin = (16, 0.05) if len(y) > FEW_ROWS else (120, 0.6)
    for label, colour, marker in zip(np.unique(y), COLOURS, MARKERS, strict=False):
        x0, x1 = X[y == label].T
        ax.scatter(x0, x1, size, colour, marker=marker, label=str(label), linewidths=0)
    ax.margins(margin)
    ax.locator_params(integer=True, nbins=6)


def mark_split(ax: Axes, root: Node, newest: Node) -> None:
    """Draw an inner node's threshold across that node's own region."""
    for node, box in boxes(root, np.array([ax.get_xlim(), ax.get_ylim()])):
        if node is newest:
            box[node.split.feature] = node.split.threshold
            ax.add_artist(rectangle(box, edgecolor=RED, linewidth=3, zorder=0.5))


def cost_alone(node: Node) -> str:
    return _("cost = {cost}").format(cost=number(node.cost))


@styled
def growth(root: Node, splits: int, X: np.ndarray, y: np.ndarray, names: Sequence[str]) -> Picture:
    """A class tree on two numeric features after so many splits, with the newest lit."""
    made, classes = first_splits(root, splits), np.unique(y).tolist()
    shown = only(root, made)
    fig, ax = figure(size=(4.2, 4))
    scatter_classes(ax, X, y)
    paint_regions(ax, shown, classes)
    title, lit = _("No split yet"), []
    if made:
        newest, text = made[-1], _("Split {count}: {question} saves {saving}")
        saved = number(saving(newest), 3)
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
    fig, axes = figure(1, len(trees), size=(9, 3), sharey=True, squeeze=False)
    for ax, (title, root) in zip(axes[0], trees.items(), strict=True):
        ax.scatter(x, y, 10, BLUE, alpha=0.6, linewidths=0)
        ax.margins(x=0.1)
        ax.set(title=title, xlabel=names[0], xlim=ax.get_xlim())
        leaves = [pair for pair in boxes(root, np.array([ax.get_xlim()])) if pair[0].is_leaf]
        edges = np.concatenate([box[0] for _leaf, box in leaves])
        heights = np.repeat([float(leaf.value) for leaf, _box in leaves], 2)
        ax.plot(edges, heights, color=RED, linewidth=1.2)
    axes[0, 0].set_ylabel(names[1])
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
    curves = np.array(list(errors.values()), dtype=float).T
    labels = _("training rows"), _("test rows")
    for label, curve, marker in zip(labels, curves, MARKERS, strict=False):
        ax.plot(ticks, curve, marker=marker, markersize=4, label=label, clip_on=False)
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
