"""The figures of lesson 08: subsets of categories, and rows with gaps."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cartlib.draw.plotting import ProblemTable, panels, plot_sides, shared_legend, write_on_marker
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, GREY, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.graphics.trees import leaf_colours
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Label, Node, Split

__all__ = [
    "categories_in_order",
    "losses_by_family",
    "path_with_gaps",
    "rows_in_order",
    "split_and_surrogate",
    "targets_by_category",
]

Fallbacks = Mapping[Node, tuple[Any, bool]]
"""For each inner node: its surrogate or None, and whether its majority goes left."""

RUNG, LEVEL = 1.0, 3.7
"""The drop from one of a node's questions to the next, and from a node to its children."""


@styled
def losses_by_family(losses: Mapping[str, Sequence[float]]) -> Picture:
    """A row of dots for each family of questions, with its lowest loss marked."""
    fig, ax = figure(size=(7.5, 2.4))
    facts = []
    for k, (family, values) in enumerate(losses.items()):
        lowest = float(min(values))
        ax.plot(values, [k] * len(values), "o", color=BLUE, alpha=0.45)
        ax.plot(lowest, k, "o", color=RED)
        ax.text(lowest, k - 0.2, f"{lowest:.0f}", color=RED, ha="center")
        facts.append(f"{family}: {lowest:.0f}")
    labels = [f"{family} ({len(values)})" for family, values in losses.items()]
    ax.set_yticks(range(len(losses)), labels)
    ax.set(xlabel=_("loss of the split"), xlim=(0, None), ylim=(len(losses) - 0.5, -0.7))
    return render(fig, "\n".join([_("The lowest loss in each family of questions:"), *facts]))


def plot_left_and_right(ax: Axes, x: np.ndarray, y: np.ndarray, left: np.ndarray) -> None:
    plot_sides(ax, x, y, left, (_("goes left"), _("goes right")), alpha=0.55, markersize=4)


@styled
def categories_in_order(
    x: np.ndarray,
    y: np.ndarray,
    orders: Mapping[str, Sequence[Label]],
    subset: Collection[Label],
    target: str,
) -> Picture:
    """The rows of each category, in each named order, with a cut wherever the side changes."""
    fig, axes = panels(len(orders), (9.4, 3.6), target)
    subset = set(subset)  # In a Series, `in` would search the index.
    jitter, facts = np.random.default_rng(0).uniform(-0.22, 0.22, len(x)), []
    for ax, (title, order) in zip(axes, orders.items(), strict=True):
        places = np.array([list(order).index(a) for a in x])
        plot_left_and_right(ax, places + jitter, y, np.isin(x, list(subset)))
        for k, a in enumerate(order):
            ax.hlines(y[x == a].mean(), k - 0.35, k + 0.35, color="black", zorder=3)
        cuts = np.flatnonzero(np.diff([a in subset for a in order]))
        for cut in cuts:
            ax.axvline(cut + 0.5, color=RED, linestyle="--")
        ax.set_xticks(range(len(order)), [str(a).replace(" ", "\n") for a in order], fontsize=9)
        ax.set_title(_("{order}. Cuts needed: {cuts}").format(order=title, cuts=len(cuts)))
        facts.append(f"{ax.get_title()} ({', '.join(map(str, order))})")
    shared_legend(fig, axes[0], "outside lower center")
    return render(fig, "\n".join(facts))


def surrogate_words(surrogate: Any, features: Sequence[str]) -> str:
    """A surrogate as a question whose "yes" goes left."""
    j, s, flipped = surrogate
    return f"{features[j]} {'>' if flipped else '≤'} {number(float(s))}"


@styled
def split_and_surrogate(
    X: np.ndarray, split: Split, surrogate: Any, features: Sequence[str]
) -> Picture:
    """The rows in the plane of two columns, with a ring where the two cuts disagree."""
    fig, ax = figure(size=(7.6, 3.9))
    j, s, flipped = surrogate
    x, other, left = X[:, split.feature], X[:, j], split.left_rows(X)
    plot_left_and_right(ax, x, other, left)
    differ = np.where(left == flipped, other <= s, other > s) & ~np.isnan(x)
    ax.plot(x[differ], other[differ], "o", color=RED, mfc="none", ms=10, label=_("they disagree"))
    ax.axvline(split.threshold, color="black", label=split.describe(features))
    ax.axhline(s, color="black", linestyle="--", label=surrogate_words(surrogate, features))
    title = _("The split and its surrogate disagree on {count} of {n} rows")
    ax.set_title(title.format(count=differ.sum(), n=len(X)))
    ax.set(xlabel=features[split.feature], ylabel=features[j])
    fig.legend(loc="outside right center")
    return render(fig, f"{ax.get_title()}: {surrogate_words(surrogate, features)}")


@styled
def path_with_gaps(
    path: Sequence[Node], fallbacks: Fallbacks, row: np.ndarray, features: Sequence[str]
) -> Picture:
    """A row above a small tree. Each node is a ladder of its split, surrogate and majority."""
    fig, (cells, ax) = figure(2, size=(9.4, 4.4), height_ratios=(1, 6))
    draw_row(cells, row, features)
    places, fill, steps = node_places(path[0]), leaf_colours(path[0], None), []
    for node, place in places.items():
        if node.is_leaf:
            draw_box(ax, place, str(node.value), node in path, facecolor=fill(node))
            continue
        rungs = ladder(node, *fallbacks[node], row, features)
        used = [can_answer for _words, can_answer in rungs].index(True) if node in path else -1
        draw_ladder(ax, place, [words for words, _can_answer in rungs], used)
        for child, answer in ((node.left, _("yes")), (node.right, _("no"))):
            is_larger = fallbacks[node][1] == (child is node.left)
            answers = [answer] * (len(rungs) - 1) + ([""] if is_larger else [])
            draw_rail(ax, place, places[child], answers, used if child in path else -1)
        if node in path:
            steps.append(rungs[used][0])
    lowest = min(y for _x, y in places.values())
    ax.set(xlim=(-0.45, len(places) - 0.55), ylim=(lowest - 0.5, 0.5))
    ax.set_axis_off()
    return render(fig, " → ".join([*steps, str(path[-1].value)]))


def node_places(node: Node, start: int = 0, depth: int = 0) -> dict[Node, tuple[float, float]]:
    """Each node's place, parents first. Every node has a column to itself."""
    if node.is_leaf:
        return {node: (start, -LEVEL * depth)}
    left = node_places(node.left, start, depth + 1)
    right = node_places(node.right, start + len(left) + 1, depth + 1)
    return {node: (start + len(left), -LEVEL * depth)} | left | right


def ladder(
    node: Node, surrogate: Any, majority_left: bool, row: np.ndarray, features: Sequence[str]
) -> list[tuple[str, bool]]:
    """A node's ways to decide, in order, each with whether the row can be decided that way."""
    known = ~np.isnan(row)
    rungs = [(f"{node.question(features)}?", known[node.split.feature])]
    if surrogate is not None:
        rungs.append((f"{surrogate_words(surrogate, features)}?", known[surrogate[0]]))
    return [*rungs, (_("majority: left") if majority_left else _("majority: right"), True)]


def line_style(is_lit: bool) -> dict[str, Any]:
    return {"color": RED, "linewidth": 2.5, "zorder": 2.5} if is_lit else {"color": tint(GREY, 0.6)}


def draw_box(ax: Axes, place: tuple[float, float], words: str, is_lit: bool, **style: Any) -> None:
    edge = {"edgecolor": RED, "linewidth": 2} if is_lit else {"edgecolor": GREY}
    box = {"boxstyle": "round,pad=0.35", "facecolor": "white"} | edge | style
    ax.text(*place, words, ha="center", va="center", fontsize=9, bbox=box)


def draw_row(ax: Axes, row: np.ndarray, features: Sequence[str]) -> None:
    for j, value in enumerate(row):
        is_gap = bool(np.isnan(value))
        words = f"{features[j]}\n{_('missing') if is_gap else number(value)}"
        draw_box(ax, (j, 0), words, is_gap, facecolor=tint(RED if is_gap else GREY, 0.12))
    ax.set(xlim=(-1.5, len(row) + 0.5), ylim=(-1, 1))
    ax.set_axis_off()


def draw_ladder(ax: Axes, place: tuple[float, float], rungs: Sequence[str], used: int) -> None:
    """A node's questions, one under another, lit down to the question that is used."""
    x, top = place
    for k, words in enumerate(rungs):
        y = top - RUNG * k
        draw_box(ax, (x, y), words, k == used, linestyle="--" if k else "-")
        if k:
            ax.plot([x, x], [y + RUNG, y], **line_style(k <= used))
            colour = RED if k <= used else GREY
            ax.text(x + 0.04, y + RUNG / 2, _("missing"), va="center", fontsize=8, color=colour)


def draw_rail(
    ax: Axes, start: tuple[float, float], end: tuple[float, float], answers: list[str], used: int
) -> None:
    """The lines from a node's questions to one child. The line from question `used` is lit."""
    (x, top), (child_x, child_y) = start, end
    for k, answer in enumerate(answers):
        y = top - RUNG * k
        ax.plot([x, child_x, child_x], [y, y, child_y], **line_style(k == used))
        ax.text(child_x + 0.13 * np.sign(x - child_x), y + 0.12, answer, ha="center", fontsize=8)


@styled
def targets_by_category(table: ProblemTable) -> Picture:
    """A problem's numbered rows, each with a category and a target."""
    (_row, feature, target), *rows = table
    _numbers, x, y = zip(*rows, strict=True)
    fig, ax = figure(size=(3.6, 2.6))
    ax.plot(x, y, "o", ms=8, color=BLUE)
    ax.set(xlabel=feature, ylabel=target, xmargin=0.12, ymargin=0.1)
    ax.locator_params(axis="y", integer=True)
    ax.grid(axis="y", color=tint(GREY))
    return render(fig, _("The targets of each category."))


@styled
def rows_in_order(table: ProblemTable) -> Picture:
    """A problem's numbered rows, sorted by each feature but the first. A cell of text is a gap."""
    (_row, _own, *others), *rows = table
    fig, axes = figure(len(others), size=(4.4, 0.4 + len(others)))
    for j, (ax, name) in enumerate(zip(axes, others, strict=True), 2):
        known = sorted((row[j], row[0]) for row in rows if not isinstance(row[j], str))
        ax.plot([0] * len(known), "o", ms=18, color=tint(BLUE, 0.15), mec="black", clip_on=False)
        for k, (_value, row) in enumerate(known):
            write_on_marker(ax, k, 0, row)
        ax.set_xticks(range(len(known)), [str(value) for value, _row in known])
        ax.set(xlabel=name, yticks=[], frame_on=False)
    axes[0].set_title(_("The row numbers, in the order of each column"))
    return render(fig, axes[0].get_title())
