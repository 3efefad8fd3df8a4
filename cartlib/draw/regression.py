"""The figures of lesson 02: constants, their residuals, and the loss of a threshold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from cartlib.draw.plotting import ProblemTable, panels, plot_numbered
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Split

__all__ = ["constant_fit", "moving_threshold", "split_panels", "target_by_feature", "tree_and_line"]

LeafValue = Callable[[np.ndarray], float]
"""A function from a leaf's targets to its prediction."""


def plot_residuals(
    ax: Axes, x: np.ndarray, y: np.ndarray, c: float, span: Sequence[float], colour: str
) -> None:
    """The rows, a level line at c across the span, and a stalk from each row to that line."""
    ax.vlines(x, c, y, color=tint(colour, 0.55), linewidth=1.2)
    ax.plot(span, [c, c], color=colour, linewidth=2.5)
    marker = "s" if colour == ORANGE else "o"
    ax.plot(x, y, marker, color=colour, markersize=7 if len(y) < 7 else 4)


def plot_split(ax: Axes, x: np.ndarray, y: np.ndarray, s: float, value: LeafValue) -> None:
    """A threshold, and each side's rows around that side's prediction."""
    margin = 0.08 * np.ptp(x)
    low, high = x.min() - margin, x.max() + margin
    for side, span, colour in ((x <= s, (low, s), BLUE), (x > s, (s, high), ORANGE)):
        plot_residuals(ax, x[side], y[side], float(value(y[side])), span, colour)
    ax.axvline(s, color=RED, linestyle="--", linewidth=1.2, zorder=0)
    ax.set_xlim(low, high)


@styled
def constant_fit(y: np.ndarray, c: float, errors: Mapping[float, float]) -> Picture:
    """The residuals around a constant c, beside the squared error of every constant."""
    fig, (left, right) = figure(1, 2, size=(7.6, 2.9))
    rows = np.arange(len(y))
    plot_residuals(left, rows, y, c, (-0.5, len(y) - 0.5), BLUE)
    left.set(xlabel=_("row number"), ylabel="y", xticks=rows)
    left.set_ylim(min(errors) - 0.5, max(errors) + 0.5)
    left.set_title(_("Residuals around c = {c}").format(c=number(c)))
    right.plot(list(errors), list(errors.values()), color=GREY)
    right.plot(c, errors[c], "o", color=RED, markersize=8)
    right.set(xlabel="c", ylabel=_("squared error"), ylim=(0, None))
    right.set_title(f"L({number(c)}) = {number(errors[c])}")
    alt = _("Stalks join each target to the level c. Their squared error is a parabola in c.")
    return render(fig, f"{alt} {right.get_title()}")


@styled
def split_panels(
    X: np.ndarray, y: np.ndarray, losses: Mapping[tuple[int, float], float], value: LeafValue
) -> Picture:
    """A panel for each split (j, s), with its residuals and its loss."""
    fig, axes = panels(len(losses), (9, 2.7), "y")
    for ax, ((j, s), loss) in zip(axes, losses.items(), strict=True):
        plot_split(ax, X[:, j], y, s, value)
        ax.set(xlabel=f"x{j}", xticks=np.unique(X[:, j]))
        ax.set_title(loss_caption(Split(j, threshold=s).describe(), loss))
    return render(fig, "; ".join(ax.get_title() for ax in axes))


def loss_caption(question: str, loss: float) -> str:
    return _("{question}: loss {loss}").format(question=question, loss=number(float(loss)))


@styled
def moving_threshold(
    x: np.ndarray,
    y: np.ndarray,
    s: float,
    losses: Mapping[float, float],
    value: LeafValue,
    names: Sequence[str],
) -> Picture:
    """The residuals of the split x ≤ s, over every threshold's loss. `names` are x's and y's."""
    fig, (top, bottom) = figure(2, 1, size=(7, 4.8), sharex=True, height_ratios=(3, 2))
    plot_split(top, x, y, s, value)
    top.set(ylabel=names[1], title=loss_caption(Split(0, threshold=s).describe(names), losses[s]))
    heights = np.array(list(losses.values()), dtype=float)
    bottom.stairs(heights, [*losses, x.max()], baseline=None, color=GREY, linewidth=1.5)
    bottom.plot(list(losses), heights, ".", color=GREY)
    bottom.axvline(s, color=RED, linestyle="--", linewidth=1.2)
    bottom.plot(s, losses[s], "o", color=RED, markersize=8)
    bottom.set(xlabel=names[0], ylabel=_("loss"), ylim=(0, 1.1 * heights.max()))
    alt = _("Above, each side of a threshold has its own mean. Below, the loss of every threshold.")
    return render(fig, f"{alt} {top.get_title()}")


@styled
def tree_and_line(
    x: np.ndarray, y: np.ndarray, grid: np.ndarray, predicted: np.ndarray, names: Sequence[str]
) -> Picture:
    """A tree's predictions on a grid of x, and the least-squares line, in and beyond the data."""
    fig, ax = figure(size=(7, 3.2))
    ax.axvspan(x.min(), x.max(), color=tint(GREY, 0.12), label=_("range of the training rows"))
    ax.plot(x, y, "o", color=BLUE, markersize=3)
    ax.plot(grid, np.polyval(np.polyfit(x, y, 1), grid), "--", color=GREY, label=_("straight line"))
    ax.step(grid, predicted, where="post", color=RED, linewidth=2, label=_("the tree's prediction"))
    ax.set(xlabel=names[0], ylabel=names[1])
    ax.legend(loc="lower right")
    alt = _("Beyond the data, a straight line goes on rising but the tree stays flat.")
    return render(fig, alt)


@styled
def target_by_feature(table: ProblemTable) -> Picture:
    """A problem's numbered rows, in a panel for each feature. The target is the last column."""
    (_row, *features, target), *rows = table
    numbers, *columns, y = np.array(rows).T
    size = (3.6 if len(features) == 1 else 2.4 * len(features), 2.9)
    fig, axes = panels(len(features), size, target)
    for ax, feature, x in zip(axes, features, columns, strict=True):
        plot_numbered(ax, x, y, numbers, size=12)
        ax.set(xlabel=feature, xticks=np.unique(x), yticks=range(y.min(), y.max() + 1))
        ax.margins(0.12, 0.07)
        ax.grid(axis="y", color=tint(GREY, 0.2))
    return render(fig, _("The table's rows as numbered points: the target against each feature."))
