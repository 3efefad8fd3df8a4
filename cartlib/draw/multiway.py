"""The figures of lesson 05: measures of impurity, and how features score under them."""

from collections.abc import Callable, Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cartlib.datasets import Table
from cartlib.draw.plotting import class_styles
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import GREY, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _

__all__ = ["feature_scores", "impurity_curves"]


@styled
def impurity_curves(measures: Mapping[str, Callable[[np.ndarray], float]]) -> Picture:
    """Each named measure of 100 labels of two classes, as the share of one class grows."""
    fig, ax = figure(size=(6.4, 3.2))
    mixes = [np.repeat([1, 0], [count, 100 - count]) for count in range(101)]
    peaks = []
    for (name, measure), line in zip(measures.items(), cycle(["-", "--", "-.", ":"])):
        curve = [float(measure(y)) for y in mixes]
        ax.plot(np.mean(mixes, axis=1), curve, line, linewidth=2, label=name)
        peaks.append(f"{name}: {max(curve):.2f}")
    ax.set(xlabel=_("share p of the first class"), ylabel=_("impurity"), ylim=(0, None))
    fig.legend(loc="outside right upper")
    alt = _("Arches that are 0 at p = 0 and p = 1, and highest at p = 0.5. Their peaks: {peaks}.")
    return render(fig, alt.format(peaks="; ".join(peaks)))


def plot_grouped_rows(ax: Axes, level: int, x: np.ndarray, y: np.ndarray) -> None:
    """One line of markers, one for each row, in a labelled box for each value of x."""
    start = 0.0
    for a in dict.fromkeys(x):
        group = np.sort(y[x == a])
        ax.add_patch(Rectangle((start, level - 0.3), len(group), 0.44, fill=False, edgecolor=GREY))
        ax.text(start + len(group) / 2, level + 0.19, str(a), ha="center", va="top", fontsize=8.5)
        for label, colour, marker in class_styles(y):
            places = start + 0.5 + np.flatnonzero(group == label)
            ax.scatter(places, np.full(len(places), level - 0.08), 45, colour, marker=marker)
        start += len(group) + 0.45


@styled
def feature_scores(
    table: Table,
    scores: Mapping[str, Callable[[np.ndarray, np.ndarray], float]],
) -> Picture:
    """The groups that each feature makes of a small table, and its score(x, y) under each name."""
    X, y, features = table.X, table.y, table.features
    size = (5.6 + 1.7 * len(scores), 0.9 + 0.62 * len(features))
    widths = [2.8] + [1] * len(scores)
    fig, (rows, *bar_axes) = figure(1, 1 + len(scores), size, sharey=True, width_ratios=widths)
    for level, x in enumerate(X.T):
        plot_grouped_rows(rows, level, x, y)
    rows.set(xticks=[], ylim=(len(features) - 0.4, -0.5), title=_("the rows, grouped by value"))
    rows.set_yticks(np.arange(len(features)) - 0.08, features)
    rows.spines[:].set_visible(False)
    rows.tick_params(length=0)
    keys = [f"{table.target}: {label}" for label in np.unique(y)]
    marks = rows.collections[: len(keys)]
    rows.legend(marks, keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(keys))
    facts = [_("Each feature's groups of rows, beside bars for its scores.")]
    for ax, (name, score) in zip(bar_axes, scores.items(), strict=True):
        values = [float(score(x, y)) for x in X.T]
        colours = [RED if value == max(values) else tint(GREY, 0.5) for value in values]
        ax.bar_label(ax.barh(rows.get_yticks(), values, 0.44, color=colours), fmt="%.3f", padding=3)
        ax.set(title=name, xlim=(0, 1.45 * max(values) or 1))
        scored = (f"{feature} {value:.3f}" for feature, value in zip(features, values, strict=True))
        facts.append(f"{name}: {', '.join(scored)}")
    return render(fig, "\n".join(facts))
