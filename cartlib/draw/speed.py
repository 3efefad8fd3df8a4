"""The figures of lesson 10: running sums, their timing, and a learner's own target."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from cartlib.graphics.figures import figure, log_scale, render, styled
from cartlib.graphics.palette import BLUE, COLOURS, GREY, MARKERS, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

__all__ = ["cancellation", "rows_read", "scanned_cuts", "target_values", "timing_curves"]

MAX_BARS = 12


@styled
def rows_read(sorted_y: np.ndarray, left_sums: Sequence[float]) -> Picture:
    """The targets that each cut reads: all targets in the loop, and one with a running sum."""
    n = len(sorted_y)
    fig, (loop, scan) = figure(1, 2, size=(9, 3.1), width_ratios=[n, n + 3.2])
    for k in range(1, n):
        draw_cut(loop, sorted_y, k, read=range(n))
        draw_cut(scan, sorted_y, k, read=[k - 1])
        before = left_sums[k - 2] if k > 1 else 0
        step = f"S = {number(before)} + {number(sorted_y[k - 1])} = {number(left_sums[k - 1])}"
        scan.text(n - 0.2, k, step, va="center")
    for ax, width in ((loop, n), (scan, n + 3.2)):
        ax.set(xlim=(-0.6, width - 0.4), ylim=(n - 0.4, 0.4), xticks=[], yticks=range(1, n))
        ax.set_ylabel(_("k, the rows on the left"))
        ax.set_xlabel(_("targets in the order of x"), x=n / width / 2)
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    loop.set_title(_("The loop: every cut reads every row"), loc="left")
    scan.set_title(_("The running sum: one row crosses at each cut"), loc="left")
    alt = _(
        "Two grids with a line for each cut. The loop fills all {loop} cells. "
        "The running sum fills only the {scan} on the diagonal, and adds each to the sum before."
    )
    return render(fig, alt.format(loop=n * (n - 1), scan=n - 1))


def draw_cut(ax: Axes, sorted_y: np.ndarray, k: int, read: Sequence[int]) -> None:
    """A line of targets with a cut after the first k. The targets that are read are filled."""
    for i, target in enumerate(sorted_y):
        side = BLUE if i < k else ORANGE
        fill, ink = (tint(side, 0.5), "black") if i in read else ("white", GREY)
        ax.add_patch(Rectangle((i - 0.42, k - 0.38), 0.84, 0.76, fc=fill, ec=tint(side, 0.5)))
        ax.text(i, k, number(target), ha="center", va="center", color=ink)
    ax.plot([k - 0.5] * 2, [k - 0.42, k + 0.42], color=RED, linewidth=2.5)


@styled
def scanned_cuts(sorted_x: np.ndarray, losses: Sequence[Any]) -> Picture:
    """The loss in each gap of a sorted column. Gaps between equal values are crossed out."""
    fig, ax = figure(size=(6.4, 3.2))
    heights, gaps = np.array(losses, dtype=float), np.arange(len(sorted_x) - 1) + 0.5
    tied = sorted_x[:-1] == sorted_x[1:]
    ax.vlines(gaps, 0, heights, color=tint(GREY, 0.5))
    ax.plot(gaps[~tied], heights[~tied], "o", ms=9, color=BLUE, label=_("a question cuts here"))
    ax.plot(gaps[tied], heights[tied], "x", ms=9, mew=2, color=RED, label=_("between equal values"))
    for gap, height in zip(gaps, heights, strict=True):
        ax.annotate(number(height), (gap, height), (0, 9), ha="center", textcoords="offset points")
    ax.set_xticks(range(len(sorted_x)), [number(x) for x in sorted_x])
    ax.set(xlabel=_("the sorted column"), ylabel=_("loss of the cut"))
    ax.set_ylim(0, heights.max() * 1.25)
    ax.legend(loc="upper right")
    alt = _(
        "The losses of {all} cuts. {tied} of them lie between equal values, and are crossed out."
    )
    return render(fig, alt.format(all=len(gaps), tied=tied.sum()))


@styled
def cancellation(shifts: np.ndarray, errors: Mapping[str, Sequence[float]]) -> Picture:
    """The squared error that each method computes when the same targets are shifted."""
    fig, ax = figure(size=(7, 3.2))
    powers = np.log10(shifts).round().astype(int)
    for (label, values), colour, marker in zip(errors.items(), (RED, BLUE), "xo", strict=True):
        ax.plot(powers, values, marker=marker, ms=6, color=colour, label=label)
    ax.set_xticks(powers, [f"1e{power}" for power in powers])
    ax.set(xlabel=_("number added to both targets"), ylabel=_("computed squared error"))
    ax.legend(loc="center left")
    lines = [f"{label}: {', '.join(map(number, values))}." for label, values in errors.items()]
    return render(fig, " ".join([_("The computed squared error at each shift."), *lines]))


@styled
def timing_curves(times: Mapping[str, Mapping[int, float]]) -> Picture:
    """The seconds that each method took, by the number of rows, on logarithmic axes."""
    fig, ax = figure(size=(7, 4))
    for (label, seconds), colour, marker in zip(times.items(), COLOURS, MARKERS, strict=False):
        milliseconds = [1000 * taken for taken in seconds.values()]
        ax.plot(list(seconds), milliseconds, color=colour, marker=marker, label=label)
    log_scale(ax, "x")
    log_scale(ax, "y")
    ax.set(xlabel=_("number of rows"), ylabel=_("milliseconds to find one split"))
    ax.grid(color=tint(GREY))
    ax.legend(loc="lower right")
    line = _("{method} takes {seconds:.2g} seconds for {rows:,} rows.")
    ends = [line.format(method=m, seconds=t[max(t)], rows=max(t)) for m, t in times.items()]
    return render(fig, " ".join([_("Time against the number of rows."), *ends]))


@styled
def target_values(y: pd.Series, classes: bool) -> Picture:
    """How often the commonest classes occur, or the histogram of a numeric target."""
    fig, ax = figure(size=(6, 2.8))
    if classes:
        counts = y.value_counts().head(MAX_BARS).sort_index()
        places = np.searchsorted(np.unique(y), counts.index)
        colours = [COLOURS[place % len(COLOURS)] for place in places]
        ax.barh(range(len(counts)), counts, color=colours)
        ax.set_yticks(range(len(counts)), [str(label)[:30] for label in counts.index])
        ax.set(xlabel=_("number of rows"), ylabel=str(y.name))
        ax.invert_yaxis()
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        facts = ", ".join(f"{label}: {count}" for label, count in counts.items())
    else:
        ax.hist(y.astype(float), bins=25, color=BLUE, edgecolor="white")
        ax.set(xlabel=str(y.name), ylabel=_("number of rows"))
        facts = f"{number(y.min())} … {number(y.max())}"
    return render(fig, _("The values of {target}: {facts}.").format(target=y.name, facts=facts))
