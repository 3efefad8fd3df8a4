"""The figures of lesson 13: rows as large as their weights, a stump's say, and the error bound."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from cartlib.draw.plotting import panels
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, GREEN, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

__all__ = [
    "error_under_bound",
    "errors_of_stumps",
    "exponential_loss",
    "noise_by_round",
    "rows_by_weight",
    "rows_under_stumps",
    "vote_regions",
]

CLASSES = {-1: (BLUE, "o", "−1"), 1: (ORANGE, "s", "+1")}
"""Each class's colour, marker and name."""


def plot_rows(ax: Axes, points: np.ndarray, y: np.ndarray, areas: np.ndarray, ringed: Any) -> None:
    """Each row as its class's marker. The ringed rows have a thick black edge."""
    for sign, (colour, marker, _name) in CLASSES.items():
        rows, widths = y == sign, np.where(ringed, 1.8, 0.0)
        sizes = areas * (np.pi / 4 if marker == "s" else 1)  # A square fills more of its box.
        across, up = points[rows].T
        ax.scatter(across, up, sizes[rows], colour, marker=marker, ec="k", lw=widths[rows])


def class_keys(ring: str = "") -> list[Line2D]:
    """A legend's entries for the two classes, and for the black edge if `ring` names the edge."""
    keys = [
        Line2D([], [], color=colour, marker=marker, ls="", label=_("class {c}").format(c=name))
        for colour, marker, name in CLASSES.values()
    ]
    if ring:
        keys.append(Line2D([], [], marker="o", mfc="white", mec="k", mew=1.8, ls="", label=ring))
    return keys


def plot_strip(ax: Axes, x: np.ndarray, y: np.ndarray, areas: np.ndarray, ringed: Any) -> None:
    """The rows along a line."""
    plot_rows(ax, np.column_stack([x, np.zeros(len(x))]), y, areas, ringed)
    ax.set(xticks=x, yticks=[], xlim=(x.min() - 0.5, x.max() + 0.5), ylim=(-1.3, 0.9))
    ax.spines["left"].set_visible(False)


@styled
def rows_under_stumps(
    x: np.ndarray, y: np.ndarray, weights: Sequence[Any], said: Mapping[str, Any]
) -> Picture:
    """A strip for each named prediction, with the rows as large as that strip's weights.

    x must rise in steps of 1.
    """
    fig, axes = figure(len(said), size=(8, 0.7 + 1.15 * len(said)), sharex=True, squeeze=False)
    facts = []
    for ax, w, (title, predicted) in zip(axes.flat, weights, said.items(), strict=True):
        w, predicted = np.array(w, dtype=float), np.array(predicted, dtype=int)
        for value, weight, sign in zip(x, w, predicted, strict=True):
            ax.axvspan(value - 0.5, value + 0.5, color=tint(CLASSES[sign][0], 0.2), lw=0, zorder=0)
            ax.text(value, -1.15, f"{weight:.3f}", ha="center", fontsize=9)
        plot_strip(ax, x, y, 3200 * w, predicted != y)
        ax.set_title(title, loc="left")
        fact = _("{title}. Wrong rows: {wrong}.")
        facts.append(fact.format(title=title, wrong=np.sum(predicted != y)))
    axes[-1, 0].set_xlabel("x")
    fig.legend(handles=class_keys(_("predicted wrongly")), loc="outside upper right", ncols=3)
    return render(fig, " ".join([_("Each row is as large as its weight."), *facts]))


@styled
def exponential_loss(error: float, alpha: Any) -> Picture:
    """The loss against the margin, and the factor Z against α, with the given α marked."""
    fig, (loss, factor) = figure(1, 2, size=(9, 3.3))
    margins = np.linspace(-1.5, 2.5)
    loss.plot(margins, np.exp(-margins), color=GREEN, label=_("exponential loss"))
    loss.plot([-1.5, 0, 0, 2.5], [1, 1, 0, 0], "--", color=GREY, label=_("1 if the vote is wrong"))
    loss.set(xlabel=_("margin y · f(x)"), ylabel=_("one row's loss"), ylim=(-0.1, 3))
    loss.legend()
    alphas, alpha = np.linspace(-0.25, 2), float(alpha)
    right, wrong = (1 - error) * np.exp(-alphas), error * np.exp(alphas)
    factor.plot(alphas, right + wrong, color=GREEN, label="Z")
    factor.plot(alphas, right, "--", color=GREY, label=_("the right rows' part"))
    factor.plot(alphas, wrong, ":", color="black", label=_("the wrong rows' part"))
    lowest = (1 - error) * np.exp(-alpha) + error * np.exp(alpha)
    factor.plot(alpha, lowest, "o", color=RED, markersize=8)
    title = _("e = {error}: your α = {alpha:.2f} gives Z = {Z:.2f}")
    title = title.format(error=number(error), alpha=alpha, Z=lowest)
    factor.set(xlabel="α", ylabel=_("factor on the loss"), ylim=(0, 2), title=title)
    factor.legend(loc="upper left")
    alt = _("The exponential loss is never below the count of errors. Z is a valley over α.")
    return render(fig, f"{alt} {title}")


def plot_by_round(ax: Axes, values: Any, style: str, colour: str, label: str) -> None:
    """A curve of shares, whose first entry is for round 1."""
    ax.plot(np.arange(1, len(values) + 1), values, style, color=colour, label=label)
    ax.set_xlabel(_("round"))
    ax.locator_params("x", integer=True)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


@styled
def error_under_bound(training: Any, bound: Any, held_out: Any) -> Picture:
    """The training error, its bound and the held-out error, from round 1 on."""
    fig, ax = figure(size=(7, 3.5))
    plot_by_round(ax, bound, "-", GREEN, _("the bound: the product of the Zs"))
    plot_by_round(ax, training, "--", BLUE, _("training rows"))
    plot_by_round(ax, held_out, "-.", ORANGE, _("held-out rows"))
    ax.set_ylabel(_("error rate"))
    ax.legend()
    alt = _(
        "The training error stays beneath its bound. In the last round they are {training:.1%} and "
        "{bound:.1%}, and the held-out error is {held_out:.1%}."
    )
    return render(fig, alt.format(training=training[-1], bound=bound[-1], held_out=held_out[-1]))


@styled
def vote_regions(
    X: np.ndarray,
    y: np.ndarray,
    models: Mapping[str, tuple[Callable[[np.ndarray], Any], np.ndarray, Any]],
    features: Sequence[str],
) -> Picture:
    """A panel for each named model: a function that votes, its training labels and their weights.

    A label that differs from `y` is ringed.
    """
    fig, axes = panels(len(models), (9, 4), features[1], sharex=True)
    margins = 0.06 * np.ptp(X, axis=0)
    across, up = np.linspace(X.min(axis=0) - margins, X.max(axis=0) + margins, 60).T
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    fills = [tint(colour, 0.2) for colour, _marker, _name in CLASSES.values()]
    for ax, (title, (vote, labels, w)) in zip(axes, models.items(), strict=True):
        said = np.array(vote(grid.reshape(-1, 2)), dtype=float).reshape(grid.shape[:2])
        ax.contourf(across, up, said, [-2, 0, 2], colors=fills)
        plot_rows(ax, X, labels, 5 + 3000 * np.array(w, dtype=float), labels != y)
        ax.set(title=title, xlabel=features[0])
    fig.legend(handles=class_keys(_("flipped label")), loc="outside lower center", ncols=3)
    alt = _("The regions of each vote, and the rows as large as their last weights: {titles}.")
    return render(fig, alt.format(titles="; ".join(models)))


@styled
def noise_by_round(flipped_weight: Any, errors: Mapping[str, Any]) -> Picture:
    """The weight that the flipped rows hold, beside two named curves of held-out error."""
    fig, (weight, held) = figure(1, 2, size=(9, 3))
    plot_by_round(weight, flipped_weight, "-", "black", "")
    weight.set(ylabel=_("share of all the weight"), title=_("the flipped rows"), ylim=(0, None))
    for (name, curve), look in zip(errors.items(), [("--", GREEN), ("-", RED)], strict=True):
        plot_by_round(held, curve, *look, name)
    held.set(ylabel=_("error rate"), title=_("held-out rows"), ylim=(0, None))
    held.legend(loc="lower right", ncols=2)
    alt = _("The flipped rows' weight goes from {first:.0%} to {last:.0%}. Last errors: {errors}.")
    last = "; ".join(f"{name} {curve[-1]:.1%}" for name, curve in errors.items())
    return render(fig, alt.format(first=flipped_weight[0], last=flipped_weight[-1], errors=last))


@styled
def rows_by_weight(feature: str, x: Sequence[int], y: Sequence[int], w: Sequence[float]) -> Picture:
    """A problem's rows along their feature, each as large as its weight."""
    fig, ax = figure(size=(4.6, 1.6))
    plot_strip(ax, np.array(x), np.array(y), 1100 * np.array(w), np.zeros(len(x), dtype=bool))
    ax.set(xlabel=feature, ylim=(-1, 1), xlim=(min(x) - 0.8, max(x) + 0.8))
    fig.legend(handles=class_keys(), loc="outside upper center", ncols=2)
    return render(fig, _("The table's rows along a line, each as large as its weight."))


@styled
def errors_of_stumps(errors: Sequence[float]) -> Picture:
    """A problem's weighted errors as bars, beneath the error of a coin."""
    fig, ax = figure(size=(3.4, 2.3))
    rounds = range(1, len(errors) + 1)
    ax.bar(rounds, errors, 0.6, color=tint(BLUE, 0.6))
    ax.axhline(0.5, color=GREY, linestyle="--")
    ax.text(2, 0.52, _("tossing a coin"), ha="center")
    ax.set(xlabel=_("round"), ylabel=_("weighted error"), xticks=rounds, ylim=(0, 0.6))
    return render(fig, _("The table's errors as bars, all lower than one half."))
