"""The figures of lesson 11: a rare class, the verdicts of leaves, and curves over cut-offs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from cartlib.datasets import Table
from cartlib.draw.plotting import ProblemTable, panels
from cartlib.draw.regions import leaf_boxes, rectangle, visible_box
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, GREY, MARKERS, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Node

__all__ = [
    "confusion_matrices",
    "flagged_regions",
    "leaf_counts",
    "precision_recall",
    "roc_curves",
    "verdicts",
]


@styled
def flagged_regions(table: Table, trees: Mapping[str, Node], cut_off: float = 0.5) -> Picture:
    """A table's rows over each named tree's regions, shaded where the value is over the cut-off."""
    fig, axes = panels(len(trees), (2.2 + 3.7 * len(trees), 3.9), table.features[1], sharex=True)
    facts = []
    for ax, (name, root) in zip(axes, trees.items(), strict=True):
        ax.plot(*table.X[table.y == 0].T, ".", color=tint(BLUE, 0.6), ms=2, label=_("class 0"))
        ax.plot(*table.X[table.y == 1].T, "s", color=ORANGE, ms=3.5, mec="black", mew=0.4)
        ax.lines[-1].set_label(_("class 1, the rare one"))
        ax.set(title=name, xlabel=table.features[0])
        flags = []
        for leaf, box in leaf_boxes(root, visible_box(ax)):
            flags.append(float(leaf.value) > cut_off)
            fill = tint(ORANGE, 0.3) if flags[-1] else "white"
            ax.add_artist(rectangle(box, facecolor=fill, zorder=0))
            ax.add_artist(rectangle(box, fill=False, edgecolor=GREY, zorder=3))
        fact = _("{name}: {flagged} of {leaves} leaves are flagged.")
        facts.append(fact.format(name=name, flagged=sum(flags), leaves=len(flags)))
    shade = Rectangle((0, 0), 1, 1, fc=tint(ORANGE, 0.3), ec=GREY, label=_("flagged"))
    fig.legend(handles=[*axes[0].lines, shade], loc="outside lower center", ncols=3)
    alt = _("The rows of both classes, and the regions of a tree.")
    return render(fig, " ".join([alt, *facts]))


def plot_matrix(ax: Axes, matrix: Any) -> str:
    """Draw a confusion matrix with its errors tinted, and give the matrix in words."""
    names = [[_("rightly passed"), _("false alarms")], [_("misses"), _("hits")]]
    facts = []
    for (a, b), count in np.ndenumerate(np.array(matrix, dtype=int)):
        fill = "white" if a == b else tint(RED, 0.18)
        ax.add_artist(Rectangle((b - 0.5, a - 0.5), 1, 1, fc=fill, ec=GREY, clip_on=False))
        ax.text(b, a - 0.08, str(count), ha="center", va="center", fontsize=15)
        ax.text(b, a + 0.2, names[a][b], ha="center", va="center", fontsize=9)
        facts.append(f"{names[a][b]} {count}")
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xticks=[0, 1], yticks=[0, 1], frame_on=False)
    ax.set(xlabel=_("predicted class"), ylabel=_("true class"))
    ax.tick_params(length=0)
    return _(", ").join(facts)


@styled
def confusion_matrices(matrices: Mapping[str, Any]) -> Picture:
    """Named confusion matrices side by side."""
    fig, axes = figure(1, len(matrices), size=(3.3 * len(matrices), 2.7), squeeze=False)
    facts = []
    for ax, (name, matrix) in zip(axes[0], matrices.items(), strict=True):
        ax.set_title(name)
        facts.append(f"{name}: {plot_matrix(ax, matrix)}")
    return render(fig, "\n".join(facts))


def roc_axes(ax: Axes) -> None:
    """The square of an ROC curve, with the diagonal that guessing gives."""
    ax.plot([0, 1], [0, 1], ":", color=GREY)
    ax.set(xlabel=_("false alarm rate"), ylabel=_("recall"), xlim=(0, 1), ylim=(0, 1))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks([0, 0.5, 1])
        axis.set_major_formatter(PercentFormatter(1))


def plot_leaves(ax: Axes, leaves: Sequence[Node], flags: Sequence[bool], cut_off: float) -> None:
    """A bar for each leaf's probability, from the highest down, against the cut-off."""
    order = sorted(range(len(leaves)), key=lambda k: -float(leaves[k].value))
    shares = [float(leaves[k].value) for k in order]
    colours = [ORANGE if flags[k] else tint(BLUE, 0.45) for k in order]
    ax.barh(range(len(order)), shares, color=colours)
    for place, k in enumerate(order):
        word = _("flag") if flags[k] else _("pass")
        ax.text(1, place, word, ha="right", va="center", transform=ax.get_yaxis_transform())
    ax.axvline(cut_off, color=RED, linestyle="--", zorder=2)
    ax.set_yticks(range(len(order)), [f"n = {int(leaves[k].n)}" for k in order])
    # The verdicts stand clear of the longest bar, and of the highest cut-off, which is 0.5.
    ax.set(xlim=(0, 1.3 * max(0.5, shares[0])), xlabel=_("a leaf's probability"))
    ax.set_title(_("cut-off {cut_off}").format(cut_off=number(cut_off, 2)))
    ax.invert_yaxis()


@styled
def verdicts(
    leaves: Sequence[Node],
    flags: Sequence[bool],
    matrix: Any,
    curve: np.ndarray,
    miss_cost: float,
) -> Picture:
    """The leaves' verdicts when a false alarm costs 1, their matrix, and their ROC point."""
    fig, (bars, cells, roc) = figure(1, 3, size=(9.4, 3.4), width_ratios=(1.1, 1, 1))
    plot_leaves(bars, leaves, flags, 1 / (1 + miss_cost))
    counts = plot_matrix(cells, matrix)
    (passed, false_alarms), (misses, hits) = np.array(matrix, dtype=int)
    working = f"{miss_cost} × {misses} + {false_alarms} = {miss_cost * misses + false_alarms}"
    cells.set_title(_("cost: {working}").format(working=working))
    roc_axes(roc)
    roc.plot(*curve.T, "o-", color=BLUE, markersize=4, clip_on=False)
    here = (false_alarms / (passed + false_alarms), hits / (misses + hits))
    roc.plot(*here, "o", color=RED, markersize=10, clip_on=False, zorder=5)
    roc.set_title(_("ROC curve"), pad=8)
    title = _("A miss costs {miss_cost}: {flagged} of {leaves} leaves are flagged.")
    fig.suptitle(title.format(miss_cost=miss_cost, flagged=sum(flags), leaves=len(leaves)))
    return render(fig, f"{fig.get_suptitle()} {counts}; {cells.get_title()}")


@styled
def roc_curves(curves: Mapping[str, tuple[np.ndarray, Any]]) -> Picture:
    """Named ROC curves, each given with its area."""
    fig, ax = figure(size=(7.4, 3.7))
    roc_axes(ax)
    labels = []
    for k, (name, (curve, area)) in enumerate(curves.items()):
        labels.append(_("{name}: area {area:.2f}").format(name=name, area=float(area)))
        ax.plot(*curve.T, marker=MARKERS[k], markersize=4, clip_on=False, label=labels[-1])
    fig.legend(loc="outside right center")
    return render(fig, f"{_('ROC curve')}: {'; '.join(labels)}")


@styled
def precision_recall(points: Sequence[tuple[float, float, float]], rare_share: float) -> Picture:
    """Each cut-off's recall, precision and F1. Between cut-offs, precision goes in steps."""
    recalls, precisions, f1s = np.array(sorted(points, key=lambda p: (p[0], -p[1])), dtype=float).T
    best = int(f1s.argmax())
    label = _("highest F1: {f1:.2f}").format(f1=f1s[best])
    fig, ax = figure(size=(7.4, 3.4))
    ax.step(recalls, precisions, "o-", where="pre", color=BLUE, clip_on=False, label=_("cut-offs"))
    ax.plot(recalls[best], precisions[best], "D", color=RED, ms=9, clip_on=False, label=label)
    ax.axhline(rare_share, linestyle=":", color=GREY, label=_("flagging at random"))
    ax.set(xlabel=_("recall"), ylabel=_("precision"), xlim=(0, 1), ylim=(0, 1))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    fig.legend(loc="outside right center")
    text = _("Precision against recall. The highest precision is {precision:.0%}; {label}.")
    return render(fig, text.format(precision=precisions.max(), label=label))


@styled
def leaf_counts(table: ProblemTable) -> Picture:
    """A problem's leaves as bars. A row names a leaf, and ends with its counts of 1s and of 0s."""
    (leaf, *_others, rare, common), *rows = table
    names, ones, zeros = ([row[j] for row in rows] for j in (0, -2, -1))
    fig, ax = figure(size=(5.6, 0.9 + 0.35 * len(rows)))
    ax.barh(names, ones, color=ORANGE, label=rare)
    ax.barh(names, zeros, left=ones, color=tint(BLUE, 0.45), label=common)
    ax.set(xlabel=_("number of rows"), ylabel=leaf)
    ax.locator_params("x", integer=True)
    ax.invert_yaxis()
    fig.legend(loc="outside right center")
    return render(fig, _("A bar for each leaf of the table, divided by class."))
