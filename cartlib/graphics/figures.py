"""The making of a picture from a matplotlib figure."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, ParamSpec

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from cartlib.graphics.fallback import add_fallbacks
from cartlib.graphics.picture import Picture
from cartlib.graphics.style import STYLE

Arguments = ParamSpec("Arguments")


def styled(draw: Callable[Arguments, Picture]) -> Callable[Arguments, Picture]:
    """Run a drawing function in the course's style, leaving the user's own plots alone."""

    @wraps(draw)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with matplotlib.rc_context(STYLE):
            return draw(*args, **kwargs)

    return call


def figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6, 3.6), **options: Any
) -> tuple[Figure, Any]:
    """A new figure and its axes, for use inside a @styled function. The size is in inches."""
    fig = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    return fig, fig.subplots(rows, columns, **options)


def render(fig: Figure, alt: str) -> Picture:
    """The figure as a PNG with a small palette, which keeps notebooks light."""
    add_fallbacks(fig, STYLE["font.family"])
    full, small = io.BytesIO(), io.BytesIO()
    fig.savefig(full, format="tiff")
    Image.open(full).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(small, "png")
    return Picture(small.getvalue(), alt, fig)


def log_scale(ax: Axes, which: Literal["x", "y"]) -> None:
    """Make an axis logarithmic, with plain numbers on its ticks: the style has no formulas."""
    ax.set(**{f"{which}scale": "log"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_formatter("")
