"""The pieces of matplotlib that several lessons' figures share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.graphics.figures import figure
from cartlib.graphics.palette import BLUE, COLOURS, MARKERS, ORANGE, tint

ProblemTable = Sequence[Sequence[Any]]
"""The table in a problem's statement: a row of headings, and then the rows."""


def panels(
    count: int, size: tuple[float, float], ylabel: str = "", sharex: bool = False
) -> tuple[Figure, list[Axes]]:
    """A row of panels that share one y-axis."""
    fig, (axes,) = figure(1, count, size, sharex=sharex, sharey=True, squeeze=False)
    axes[0].set_ylabel(ylabel)
    return fig, list(axes)


def shared_legend(fig: Figure, ax: Axes, loc: Any) -> None:
    """One panel's legend, in one line for all the panels."""
    handles, labels = ax.get_legend_handles_labels()
    fig.legend(handles, labels, loc=loc, ncols=len(labels))


def class_styles(y: np.ndarray) -> Iterator[tuple[Any, str, str]]:
    """Each class in sorted order, with its colour and its marker."""
    return zip(np.unique(y), COLOURS, MARKERS, strict=False)


def write_on_marker(ax: Axes, x: Any, y: Any, text: object, size: float = 9, **style: Any) -> None:
    ax.text(x, y, str(text), ha="center", va="center_baseline", fontsize=size, **style)


def plot_numbered(ax: Axes, x: np.ndarray, y: np.ndarray, numbers: np.ndarray, size: float) -> None:
    """Rows as circles, each with its row's number inside."""
    ax.plot(x, y, "o", color=BLUE, markerfacecolor=tint(BLUE), markersize=size)
    for across, up, row in zip(x, y, numbers, strict=True):
        write_on_marker(ax, across, up, row, size=8)


def plot_sides(
    ax: Axes, x: np.ndarray, y: np.ndarray, left: np.ndarray, names: Sequence[str], **style: Any
) -> None:
    """Rows as points, coloured by the side that they go to. `names` are the two sides'."""
    ax.plot(x[left], y[left], "o", color=BLUE, label=names[0], **style)
    ax.plot(x[~left], y[~left], "s", color=ORANGE, label=names[1], **style)


def plot_series(ax: Axes, xs: Any, series: Mapping[str, Any], size: float, **style: Any) -> None:
    """A line for each named series, each with a marker of its own."""
    for (name, values), marker in zip(series.items(), MARKERS, strict=False):
        heights = np.array(values, dtype=float)
        ax.plot(xs, heights, marker=marker, markersize=size, label=name, **style)
