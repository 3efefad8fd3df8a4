"""The figures of lesson 09: bootstrap samples, votes, error rates and importances."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import PercentFormatter

from cartlib.datasets import Table
from cartlib.draw.plotting import class_styles, plot_series, shared_legend
from cartlib.draw.regions import leaf_boxes
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, COLOURS, GREY, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number
from cartlib.tree import Node

__all__ = ["bags", "bars_by_feature", "rate_curves", "trees_and_votes", "vote_so_far"]

Vote = Callable[[np.ndarray], Any]
"""From votes[tree, point] to the winner at each point."""

PIXELS = 110
"""How many points across and down a map of the vote has."""
ROUND_STEPS = (1, 2, 5, 10)


@styled
def bags(samples: Sequence[Sequence[int]], first: int = 0) -> Picture:
    """How often each row is in each sample. Rows and samples are numbered from `first`."""
    n = len(samples[0])
    rows, names = range(first, first + n), range(first, first + len(samples))
    counts = np.array(
        [np.bincount(list(sample), minlength=rows.stop)[first:] for sample in samples]
    )
    fig, ax = figure(size=(2.4 + 0.3 * n, 0.9 + 0.36 * len(samples)))
    shades = ListedColormap([tint(RED, 0.3), *(tint(BLUE, k / 7) for k in range(1, 5))])
    ax.pcolormesh(rows, names, counts, cmap=shades, vmin=0, vmax=4, ec="white")
    for (t, i), count in np.ndenumerate(counts):
        ax.text(rows[i], names[t], str(count), ha="center", va="center")
    title = _("Times each row is drawn. Out of bag (0): {share:.0%}")
    ax.set_title(title.format(share=np.mean(counts == 0)))
    ax.set(xlabel=_("row number"), ylabel=_("bootstrap sample"))
    ax.set(xticks=rows, yticks=names, ylim=(names.stop - 0.5, first - 0.5))
    return render(fig, ax.get_title())


def class_raster(root: Node, box: np.ndarray, classes: list[Any]) -> np.ndarray:
    """(PIXELS²,) The number of the class whose region holds each point of a grid over the box."""
    image = np.zeros((PIXELS, PIXELS), dtype=np.uint8)
    for leaf, part in leaf_boxes(root, box):
        edges = np.rint(PIXELS * (part - box[:, :1]) / np.diff(box)).astype(int)
        image[slice(*edges[1]), slice(*edges[0])] = classes.index(leaf.value)
    return image.ravel()


def paint_vote(ax: Axes, trees: Sequence[Node], vote: Vote, table: Table, rows: Any) -> None:
    """Colour the plane by the trees' vote, and scatter the given rows of the table on top."""
    classes, X, y = np.unique(table.y), table.X, table.y
    margin = 0.06 * np.ptp(X, axis=0)
    box = np.column_stack([X.min(axis=0) - margin, X.max(axis=0) + margin])
    votes = np.array([class_raster(root, box, classes.tolist()) for root in trees])
    # Most points get the same votes as their neighbours, so each pattern is counted once.
    patterns, inverse = np.unique(votes, axis=1, return_inverse=True)
    winners = classes.searchsorted(list(vote(classes[patterns])))
    ax.imshow(
        winners[inverse].reshape(PIXELS, PIXELS),
        ListedColormap([tint(colour, 0.3) for colour in COLOURS]),
        vmin=0,
        vmax=len(COLOURS) - 1,
        extent=tuple(box.ravel()),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    for label, colour, marker in class_styles(y):
        ax.plot(*X[rows][y[rows] == label].T, marker, color=colour, markersize=3, label=label)


@styled
def trees_and_votes(
    trees: Sequence[Node], samples: Sequence[Any], vote: Vote, sizes: Sequence[int], table: Table
) -> Picture:
    """The regions of the first few trees, above the regions of the vote of ever more trees."""
    fig, (alone, together) = figure(2, len(sizes), size=(9.4, 5), sharex=True, sharey=True)
    for t, k in enumerate(sizes):
        paint_vote(alone[t], [trees[t]], vote, table, samples[t])
        paint_vote(together[t], trees[:k], vote, table, slice(None))
        alone[t].set_title(_("tree {k} and its sample").format(k=t + 1))
        together[t].set_title(_("vote of the first {k}").format(k=k))
    fig.supxlabel(table.features[0], fontsize=10)
    fig.supylabel(table.features[1], fontsize=10)
    shared_legend(fig, together[0], "outside upper center")
    alt = _("Single trees cut the plane in different ways. Their vote changes less as more join.")
    return render(fig, alt)


def plot_rates(ax: Axes, xs: Sequence[float], rates: Mapping[str, Sequence[float]]) -> None:
    """A line for each named series of rates, on an axis of percents."""
    plot_series(ax, xs, rates, size=4)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.locator_params(steps=ROUND_STEPS)


@styled
def vote_so_far(
    trees: Sequence[Node],
    samples: Sequence[Any],
    vote: Vote,
    errors: Mapping[int, float],
    table: Table,
) -> Picture:
    """The newest tree, the vote of all trees so far, and that vote's place on the error curve."""
    fig, (newest, voted, curve) = figure(1, 3, size=(9.4, 3))
    k = len(trees)
    paint_vote(newest, trees[-1:], vote, table, samples[k - 1])
    paint_vote(voted, trees, vote, table, slice(None))
    newest.set_title(_("tree {k} and its sample").format(k=k))
    voted.set_title(_("vote of the first {k}").format(k=k))
    for ax in (newest, voted):
        ax.set(xlabel=table.features[0], ylabel=table.features[1])
    plot_rates(curve, list(errors), {_("held-out rows"): list(errors.values())})
    curve.plot(k, errors[k], "o", color=RED, markersize=8)
    curve.set(xlabel=_("number of trees"), ylabel=_("error rate"), ylim=(0, None))
    curve.set_title(_("held-out error: {error:.1%}").format(error=errors[k]))
    return render(fig, f"{voted.get_title()}; {curve.get_title()}")


@styled
def bars_by_feature(
    features: Sequence[str],
    panels: Mapping[str, Sequence[float]],
    xlabels: Sequence[str],
    lit: str = "",
) -> Picture:
    """A bar for each feature in each named panel. The feature `lit` stands out."""
    size = (9.2, 1.6 + 0.2 * len(features))
    fig, axes = figure(1, len(panels), size=size, sharex=True, sharey=True)
    colours, facts = [RED if name == lit else BLUE for name in features], []
    for ax, (title, values), xlabel in zip(axes, panels.items(), xlabels, strict=True):
        widths = np.array(values, dtype=float)
        labels = [number(width) for width in widths.round(2) + 0.0]
        bars = ax.barh(features, widths, color=colours)
        for bar, label in zip(bars, labels, strict=True):
            ax.text(max(bar.get_width(), 0), bar.get_center()[1], f" {label}", va="center")
        ax.locator_params(axis="x", steps=ROUND_STEPS)
        ax.axvline(0, color=GREY, linewidth=0.8)
        ax.set(title=title, xlabel=xlabel, xmargin=0.2, ylim=(len(features) - 0.4, -0.6))
        facts.append(f"{title}: {', '.join(map(' '.join, zip(features, labels, strict=True)))}")
    return render(fig, "\n".join(facts))


@styled
def rate_curves(
    xs: Sequence[float], rates: Mapping[str, Sequence[float]], xlabel: str, ylabel: str
) -> Picture:
    """Named series of rates, such as error rates, as lines over the same xs."""
    fig, ax = figure(size=(7, 3.6))
    plot_rates(ax, xs, rates)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    shared_legend(fig, ax, "outside upper center")
    ends = "; ".join(f"{name}: {float(values[-1]):.1%}" for name, values in rates.items())
    return render(fig, f"{ylabel} ({xlabel} = {number(xs[-1])}): {ends}")
