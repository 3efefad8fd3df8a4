"""The figures of lesson 12: stumps on residuals, their sum, and its error round by round."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cartlib.draw.plotting import ProblemTable, panels, plot_numbered, plot_series, shared_legend
from cartlib.draw.regression import plot_residuals
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Node

__all__ = [
    "error_by_depth",
    "errors_by_round",
    "rounds_of_boosting",
    "rows_and_sum",
    "stopping_points",
    "stumps_in_a_row",
    "sums_of_trees",
]


def plot_stump(ax: Axes, x: np.ndarray, residuals: np.ndarray, stump: Node) -> None:
    """The residuals on each side of a stump, around that side's leaf."""
    s = float(stump.split.threshold)
    ax.axhline(0, color=tint(GREY, 0.6), linewidth=0.8)
    left, right = (x <= s, (x.min() - 0.4, s + 0.4)), (x > s, (s + 0.6, x.max() + 0.4))
    for (side, span), leaf, colour in ((left, stump.left, BLUE), (right, stump.right, ORANGE)):
        plot_residuals(ax, x[side], residuals[side], float(leaf.value), span, colour)
    for line in ax.lines:
        line.set_markersize(4)


@styled
def rounds_of_boosting(
    x: np.ndarray, y: np.ndarray, stumps: Sequence[Node], sums: Sequence[Any]
) -> Picture:
    """Each stump on the residuals that it fits, beside the new sum. sums[m] is the sum of m stumps.

    x must rise in steps of 1.
    """
    rows = (len(stumps) + 1) // 2
    fig, axes = figure(rows, 4, size=(9.6, 2.1 * rows), sharex=True)
    pairs = [*axes[:, :2], *axes[:, 2:]]  # Down the left half, and then down the right.
    residuals = y - np.array(sums, dtype=float)
    reach = 1.15 * np.abs(residuals[1:]).max()
    for m, (stump, (fitted, total)) in enumerate(zip(stumps, pairs, strict=False), 1):
        plot_stump(fitted, x, residuals[m - 1], stump)
        title = _("round {m}: {question}").format(m=m, question=stump.question(["x"]))
        fitted.set(title=title, ylabel=_("residual"), xticks=x)
        total.plot(x, y, "o", color=GREY, markersize=4)
        total.step(x, y - residuals[m], where="mid", color=RED, linewidth=2)
        total.set(title=_("sum after round {m}").format(m=m), ylabel="y")
        if m > 1:  # One scale for all the corrections shows how they shrink.
            fitted.set_ylim(-reach, reach)
    for ax in axes[-1]:
        ax.set_xlabel("x")
        ax.tick_params("x", labelsize=8)
    alt = _("Each stump fits the residuals of those before it, and the sum closes in on the rows.")
    return render(fig, alt)


@styled
def sums_of_trees(
    x: np.ndarray, y: np.ndarray, sums: Mapping[str, Any], names: Sequence[str]
) -> Picture:
    """A panel for each named prediction, drawn over the rows. `names` are x's and y's."""
    fig, axes = panels(len(sums), (9.4, 3), names[1])
    order = np.argsort(x)
    for ax, (title, predicted) in zip(axes, sums.items(), strict=True):
        ax.plot(x, y, "o", color=tint(BLUE, 0.6), markersize=3)
        # A threshold is an observed value, so each step ends at its row.
        ax.step(x[order], np.array(predicted, dtype=float)[order], where="pre", color=RED)
        ax.set(title=title, xlabel=names[0])
    alt = _("The rows as points, and the model's prediction as steps: {titles}.")
    return render(fig, alt.format(titles="; ".join(sums)))


@styled
def stopping_points(
    training: Mapping[float, Any], validation: Mapping[float, Any], kept: Mapping[float, int]
) -> Picture:
    """For each learning rate, both errors by round, and the round that is kept."""
    fig, axes = panels(len(kept), (9.4, 3.3), _("mean squared error"))
    for ax, (rate, m) in zip(axes, kept.items(), strict=True):
        held = np.array(validation[rate], dtype=float)
        ax.plot(np.array(training[rate], dtype=float), "--", color=BLUE, label=_("training rows"))
        ax.plot(held, color=ORANGE, label=_("validation rows"))
        ax.plot(m, held[m], "o", color=RED, markersize=7, label=_("the round that is kept"))
        title = _("ν = {rate}: {error:.2f} at round {m}")
        ax.set(title=title.format(rate=number(rate), error=held[m], m=m), xlabel=_("round"))
    axes[0].set_ylim(0, None)
    shared_legend(fig, axes[0], "outside upper center")
    return render(fig, "; ".join(ax.get_title() for ax in axes))


def plot_errors(ax: Axes, xs: Sequence[int], errors: Mapping[str, Sequence[float]]) -> None:
    plot_series(ax, xs, errors, size=5)
    ax.set(xticks=xs, ylabel=_("mean squared error"))
    ax.legend()


@styled
def error_by_depth(depths: Sequence[int], errors: Mapping[str, Sequence[float]]) -> Picture:
    """Each named model's held-out error against the depth of its trees."""
    fig, ax = figure(size=(6.4, 3.4))
    best = _("{name}: lowest {error:.3g}, at depth {depth}")
    facts = [
        best.format(name=name, error=min(curve), depth=depths[int(np.argmin(curve))])
        for name, curve in errors.items()
    ]
    plot_errors(ax, depths, dict(zip(facts, errors.values(), strict=True)))
    ax.set(xlabel=_("depth of each tree"), title=_("held-out rows"))
    return render(fig, "; ".join(facts))


@styled
def errors_by_round(table: ProblemTable) -> Picture:
    """A problem's table of errors, whose first column is the round."""
    (xlabel, *names), *rows = table
    rounds, *columns = zip(*rows, strict=True)
    fig, ax = figure(size=(4.4, 2.9))
    plot_errors(ax, rounds, dict(zip(names, columns, strict=True)))
    ax.set_xlabel(xlabel)
    return render(fig, _("The table's errors against the round."))


@styled
def rows_and_sum(table: ProblemTable) -> Picture:
    """A problem's numbered rows, from a table of a feature, the target and the sum so far."""
    (_row, feature, target, name), *rows = table
    numbers, x, y, predicted = np.array(rows).T
    fig, ax = figure(size=(3.8, 3.1))
    ax.hlines(predicted, x - 0.4, x + 0.4, color=RED, linewidth=2, label=name, zorder=1)
    plot_numbered(ax, x, y, numbers, size=11)
    ax.set(xlabel=feature, ylabel=target, xticks=np.unique(x), ymargin=0.1)
    ax.locator_params(axis="y", integer=True)
    fig.legend(loc="outside upper center")
    return render(fig, _("The table's rows as numbered points, and the sum so far as level lines."))


@styled
def stumps_in_a_row(stumps: Sequence[Sequence[Any]]) -> Picture:
    """A problem's stumps, each given as its question and its two leaves."""
    fig, axes = figure(1, len(stumps), size=(1.9 * len(stumps), 1.5))
    for ax, (question, *leaves) in zip(axes, stumps, strict=True):
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": GREY}
        ax.text(0, 1, question, ha="center", va="center", fontsize=9, bbox=box)
        for side, answer, value in zip((-1, 1), (_("yes"), _("no")), leaves, strict=True):
            ax.plot([0, side], [1, 0], color=GREY, linewidth=1)
            ax.text(0.85 * side, 0.5, answer, ha="center", va="center", fontsize=9)
            words, filled = str(value).replace("-", "−"), box | {"facecolor": tint(BLUE)}
            ax.text(side, 0, words, ha="center", va="center", bbox=filled)
        ax.set(xlim=(-1.7, 1.7), ylim=(-0.25, 1.25))
        ax.set_axis_off()
    return render(fig, _("The table's stumps, drawn side by side."))
