"""Curves of error rates and other shares."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import MARKERS
from cartlib.graphics.picture import Picture
from cartlib.text import number

__all__ = ["rate_curves"]

ROUND_STEPS = (1, 2, 5, 10)


def plot_rates(ax: Axes, xs: Sequence[float], rates: Mapping[str, Sequence[float]]) -> str:
    """A line for each named series of rates. Gives their last values, for the alt text."""
    for (name, values), marker in zip(rates.items(), MARKERS, strict=False):
        ax.plot(xs, np.array(values, dtype=float), marker=marker, markersize=4, label=name)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.locator_params(steps=ROUND_STEPS)
    return "; ".join(f"{name}: {float(values[-1]):.1%}" for name, values in rates.items())


@styled
def rate_curves(
    xs: Sequence[float], rates: Mapping[str, Sequence[float]], xlabel: str, ylabel: str
) -> Picture:
    """Named series of rates, such as error rates, as lines over the same xs."""
    fig, ax = figure(size=(7, 3.6))
    ends = plot_rates(ax, xs, rates)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    fig.legend(loc="outside upper center", ncols=len(rates))
    return render(fig, f"{ylabel} ({xlabel} = {number(xs[-1])}): {ends}")
