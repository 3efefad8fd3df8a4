"""Two splits of the same rows, side by side: the picture of a wrong answer."""

import numpy as np

from cartlib.draw.plotting import panels, plot_sides
from cartlib.graphics.figures import render, styled
from cartlib.graphics.palette import RED
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import feature_name
from cartlib.tree import Split

__all__ = ["two_splits"]


@styled
def two_splits(X: np.ndarray, y: np.ndarray, yours: Split, best: Split) -> Picture:
    """Each split's feature against y, with the rows coloured by the side that they go to."""
    fig, axes = panels(2, (6.6, 2.7), "y")
    titles = [_("Your split: {question}"), _("A best split: {question}")]
    for ax, split, title in zip(axes, (yours, best), titles, strict=True):
        x, left = X[:, split.feature], split.left_rows(X)
        x = x.astype(str if split.categories else float)
        ax.xaxis.update_units(np.unique(x))  # Categories and classes stand in sorted order.
        ax.yaxis.update_units(np.unique(y))
        plot_sides(ax, x, y, left, (_("yes"), _("no")), alpha=0.6, markersize=8)
        if not split.categories:
            ax.axvline(split.threshold, color=RED, linestyle="--")
        ax.set_title(title.format(question=split.describe()[:40]))
        ax.set_xlabel(feature_name(split.feature, None))
        ax.margins(0.2)
    axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return render(fig, "; ".join(ax.get_title() for ax in axes))
