"""The figures of lesson 03: impurity, and rows regrouping under a question."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cartlib.datasets import Table
from cartlib.draw.plotting import ProblemTable, class_styles, write_on_marker
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import COLOURS, GREY, MARKERS, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.tree import Label, Split

__all__ = ["class_bars", "fraction", "impurity_curve", "regrouping", "rows_by_value"]

Impurity = Callable[[np.ndarray], float]


def fraction(value: float) -> str:
    """The fraction that a float stands for, such as 12/25, if its denominator is under 10,000."""
    return str(Fraction(float(value)).limit_denominator(9_999))


@styled
def impurity_curve(gini: Impurity, n: int = 10) -> Picture:
    """The impurity of every mix of two classes in n rows, above a stack of each mix's rows."""
    fig, (top, bottom) = figure(2, 1, size=(6, 3.9), sharex=True, height_ratios=(3, 2))
    p = np.linspace(0, 1, 101)
    top.plot(p, 2 * p * (1 - p), color=GREY, label="2p(1 − p)")
    groups = [np.repeat([1, 0], [k, n - k]) for k in range(n + 1)]
    top.plot([g.mean() for g in groups], [gini(g) for g in groups], "o", color=RED, label="gini(y)")
    top.set_ylabel(_("Gini impurity"))
    top.legend(loc="lower center")
    for group in groups:
        for label in (0, 1):
            rows = np.flatnonzero(group == label)
            x = np.full(len(rows), group.mean())
            bottom.plot(x, rows, MARKERS[label], color=COLOURS[label], markersize=5.5)
    bottom.set(xlabel=_("p, the share of the orange squares"), ylabel="y", yticks=[], ylim=(-1, n))
    return render(fig, _("Gini impurity is 0 for a pure group and peaks at 1/2 for an even mix."))


@styled
def regrouping(table: Table, split: Split, gini: Impurity, index: float) -> Picture:
    """The rows of a small table in one group, above the two groups that a question makes."""
    y, question = table.y, split.describe(table.features)
    fig, ax = figure(size=(8, 3.5))
    ax.set(xlim=(-2.8, len(y) + 1.8), ylim=(-1.5, 4.4))
    ax.set_axis_off()
    classes = np.unique(y, return_inverse=True)[1]
    rows, yes = np.arange(len(y)), split.left_rows(table.X)
    plot_group(ax, rows, classes, 0, 3)
    ax.text(rows.mean(), 3.65, f"Gini = {fraction(gini(y))}", ha="center")
    terms = []
    for name, side, start in ((question, yes, -2), (_("all the rest"), ~yes, yes.sum() + 2)):
        members = rows[side][np.argsort(classes[side], kind="stable")]
        plot_group(ax, members, classes, start, 0)
        places = start + np.arange(len(members))
        for row, place in zip(members, places, strict=True):
            ax.plot([row, place], [2.55, 0.45], color=tint(COLOURS[classes[row]], 0.45), zorder=0)
        impurity = fraction(gini(y[side]))
        ax.text(places.mean(), -0.65, f"{name}\nGini = {impurity}", ha="center", va="top")
        terms.append(f"{len(members)}/{len(y)} · {impurity}")
    working = f"{' + '.join(terms)} = {fraction(index)} ≈ {float(index):.2f}"
    ax.set_title(f"{question}?", fontsize=13)
    fig.supxlabel(_("Gini index: {working}").format(working=working), fontsize=12)
    for label, colour, marker in class_styles(y):
        ax.plot([], [], marker, color=colour, markersize=9, label=label)
    ax.legend(title=table.target, loc="upper right", borderaxespad=0)
    return render(fig, f"{ax.get_title()} {fig.get_supxlabel()}")


def plot_group(ax: Axes, rows: np.ndarray, classes: np.ndarray, start: int, height: float) -> None:
    """A box of numbered rows in a line, each in the colour and shape of its class."""
    corner = (start - 0.6, height - 0.45)
    ax.add_artist(Rectangle(corner, len(rows) + 0.2, 0.9, facecolor="white", edgecolor=GREY))
    for place, row in enumerate(rows, start):
        colour, marker = COLOURS[classes[row]], MARKERS[classes[row]]
        ax.plot(place, height, marker, color=colour, markerfacecolor=tint(colour, 0.5), ms=19)
        write_on_marker(ax, place, height, row)


@styled
def class_bars(groups: Mapping[str, np.ndarray], gini: Impurity) -> Picture:
    """A bar for each named group of labels, divided by class and marked with its impurity."""
    fig, ax = figure(size=(7.4, 2.4))
    counts: list[Counter[Label]] = [Counter(y.tolist()) for y in groups.values()]
    ends = np.zeros(len(groups))
    for label in sorted(set().union(*counts)):
        widths = [count[label] for count in counts]
        bars = ax.barh(list(groups), widths, left=ends, label=label)
        ends += widths
    notes = [f"Gini = {float(gini(y)):.3f}" for y in groups.values()]
    ax.bar_label(bars, notes, padding=5)
    ax.set(xlabel=_("number of rows"), xlim=(0, 1.3 * ends.max()))
    ax.invert_yaxis()
    ax.legend(loc="lower right")
    return render(fig, "; ".join(map(": ".join, zip(groups, notes, strict=True))))


@styled
def rows_by_value(table: ProblemTable) -> Picture:
    """A problem's numbered rows, in a group for each value of each feature. The class is last."""
    (_row, *features, target), *rows = table
    labels, classes = np.unique([row[-1] for row in rows], return_inverse=True)
    groups: dict[str, list[int]] = {}
    for j, feature in enumerate(features, 1):
        for value in sorted({row[j] for row in rows}):
            groups[f"{feature} = {value}"] = [k for k, row in enumerate(rows) if row[j] == value]
    widest = max(map(len, groups.values()))
    fig, ax = figure(size=(2.6 + 0.36 * widest, 0.2 + 0.45 * len(groups)))
    for height, members in enumerate(groups.values()):
        in_order = np.array(sorted(members, key=classes.__getitem__))
        plot_group(ax, in_order + 1, np.insert(classes, 0, 0), 0, height)  # Rows count from 1.
    for label, colour, marker in class_styles(labels):
        ax.plot([], [], marker, color=tint(colour, 0.5), mec=colour, ms=9, label=label)
    ax.set(xlim=(-0.7, widest - 0.3), ylim=(len(groups) - 0.5, -0.5), xticks=[], frame_on=False)
    ax.set_yticks(range(len(groups)), list(groups))
    ax.tick_params(length=0)
    fig.legend(title=target, loc="outside right center")
    return render(fig, _("The table's rows, grouped by their values and marked by their class."))
