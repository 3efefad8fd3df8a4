"""The figures of lesson 07: folds, and their errors against α."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from cartlib.draw.plotting import ProblemTable
from cartlib.graphics.figures import figure, log_scale, render, styled
from cartlib.graphics.palette import BLUE, GREEN, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

__all__ = ["alpha_ranges", "errors_with_bars", "fold_plan", "fold_staircases", "held_out_misses"]

MAX_ALPHA_RATIO = 2000
"""The α axis spans at most this factor, or a few tiny values would take up most of the axis."""


@styled
def fold_plan(folds: np.ndarray) -> Picture:
    """Which rows grow the tree and which test it, in each round of a small cross-validation."""
    names = np.unique(folds)
    fig, ax = figure(size=(7.5, 2.5))
    colours = {_("grows the tree"): tint(BLUE, 0.35), _("held out"): ORANGE}
    held = folds == names[:, None]
    palette = ListedColormap(list(colours.values()))
    ax.pcolormesh(np.arange(len(folds)), names, held, cmap=palette, edgecolor="white")
    ax.set(xlabel=_("row of the table"), ylabel=_("fold"), yticks=names, frame_on=False)
    ax.invert_yaxis()
    keys = [Patch(color=colour, label=label) for label, colour in colours.items()]
    fig.legend(handles=keys, loc="outside upper center", ncols=2)
    alt = _("A grid of {n} rows in {k} folds. Each row is held out in exactly one round.")
    return render(fig, alt.format(n=len(folds), k=len(names)))


@styled
def fold_staircases(
    alphas: np.ndarray,
    leaves: np.ndarray,
    losses: np.ndarray,
    folds: np.ndarray,
    ses: Sequence[float] | None = None,
    chosen: int | None = None,
) -> Picture:
    """Each fold's error over each tree's range of α, and the mean over all rows.

    `alphas` are the starts of the ranges. `ses` adds the 1-SE band, and `chosen` marks a tree.
    """
    starts = np.asarray(alphas, dtype=float)
    edges = np.array([starts[1] / 2, *starts[1:], starts[-1] * 3])  # A log scale has no 0.
    errors = losses.mean(axis=0)
    best = int(np.argmin(errors))
    fig, ax = figure(size=(9.2, 4.4))
    for k, fold in enumerate(np.unique(folds)):
        label = None if k else _("one fold")
        steps = losses[folds == fold].mean(axis=0)
        ax.stairs(steps, edges, baseline=None, color=tint(GREY, 0.7), label=label)
    ax.stairs(errors, edges, baseline=None, color=BLUE, linewidth=3, label=_("mean of all rows"))

    def mark(k: int, text: str, shape: str, colour: str) -> str:
        label = text.format(error=number(errors[k], 3), leaves=number(leaves[k]))
        ax.plot(log_middles(edges)[k], errors[k], shape, color=colour, markersize=8, label=label)
        return label

    facts = [mark(best, _("lowest: {error}, with {leaves} leaves"), "o", "black")]
    if ses is not None:
        limit = errors[best] + float(ses[best])
        facts.append(_("1-SE band, up to {limit}").format(limit=number(limit, 3)))
        ax.axhspan(errors[best], limit, color=tint(GREEN), zorder=0, label=facts[-1])
    if chosen is not None:
        facts.append(mark(chosen, _("chosen: {error}, with {leaves} leaves"), "D", RED))
    log_scale(ax, "x")
    ax.set(xlabel="α", ylabel=_("error on held-out rows"))
    ax.set_xlim(min(edges[best], max(edges[0], edges[-1] / MAX_ALPHA_RATIO)), edges[-1])
    name_steps(ax, edges, leaves)
    fig.legend(loc="outside right upper")
    alt = _("Each fold's error is a staircase over α, and so is their mean; {facts}.")
    return render(fig, alt.format(facts="; ".join(facts)))


def log_middles(edges: np.ndarray) -> np.ndarray:
    """Where the middle of each step lies on a log scale."""
    return np.exp(np.log(edges[:-1]) + np.diff(np.log(edges)) / 2)


def name_steps(ax: Axes, edges: np.ndarray, leaves: np.ndarray) -> None:
    """Give the trees' sizes along the top, as many as there is room for."""
    places, shown = log_middles(edges), [len(leaves) - 1]
    for k in reversed(range(len(leaves))):
        if ax.get_xlim()[0] < places[k] < places[shown[-1]] / 1.35:
            shown.append(k)
    top = ax.secondary_xaxis("top", xlabel=_("leaves"))
    top.set_ticks(places[shown], [number(leaves[k]) for k in shown])
    top.minorticks_off()


@styled
def alpha_ranges(starts: Sequence[float]) -> Picture:
    """The range of α in which each tree of a sequence is the best, not to scale."""
    fig, ax = figure(size=(4.2, 1.2))
    for k in range(len(starts)):
        bar = ax.barh(0, 1, left=k, color=tint(BLUE, 0.15 + 0.2 * (k % 2)), edgecolor="black")
        ax.bar_label(bar, [f"T{k}"], label_type="center")
    ax.set_xticks(range(len(starts) + 1), [*map(number, starts), "∞"])
    ax.set(xlabel=_("α (not to scale)"), yticks=[], frame_on=False)
    return render(fig, _("Each tree is the best from its own α to that of the next."))


@styled
def held_out_misses(table: ProblemTable) -> Picture:
    """A problem's rows, each with its fold, its target and its prediction."""
    (row, _fold, target, prediction), *body = table
    rows, folds, y, predictions = np.array(body).T
    fig, ax = figure(size=(4.2, 2.8))
    ax.vlines(rows, y, predictions, color=GREY)
    ax.plot(rows, predictions, "_", ms=15, mew=2, color="black", label=prediction)
    ax.plot(rows, y, "o", color=BLUE, label=_("true value"))
    for border in rows[1:][np.diff(folds) > 0]:
        ax.axvline(border - 0.5, color=GREY, linestyle=":")
    ax.set(xlabel=row, ylabel=target, xticks=rows)
    ax.locator_params(axis="y", integer=True)
    fig.legend(loc="outside upper center", ncols=2)
    return render(fig, _("Each row's target and prediction, with dotted lines between the folds."))


@styled
def errors_with_bars(table: ProblemTable) -> Picture:
    """A problem's subtrees, each with its leaves, its error and its standard error."""
    (leaves, error, _se), *body = table
    sizes, errors, ses = zip(*body, strict=True)
    fig, ax = figure(size=(4.2, 2.8))
    ax.errorbar(list(map(str, sizes)), errors, ses, fmt="o-", capsize=3, label=_("± 1 SE"))
    ax.set(xlabel=leaves, ylabel=error)
    ax.legend(loc="upper left")
    return render(fig, _("Each subtree's error, with a bar of one standard error either way."))
