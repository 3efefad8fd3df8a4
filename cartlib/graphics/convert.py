"""A picture as the bytes of a file, which matplotlib writes.

Of SVG, only the few elements that `svg.py` and `side_by_side` write are read.
"""

import base64
import io
import re
from collections.abc import Iterator
from math import sqrt
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.patches import FancyBboxPatch, Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from cartlib.graphics.fallback import add_fallbacks
from cartlib.graphics.style import STYLE
from cartlib.i18n import _

SCREEN_DPI, SLIDE_DPI = 96, 288
MAX_PIXELS = 50_000_000
POINTS_PER_PIXEL = 72 / SCREEN_DPI
INHERITED = ("fill", "text-anchor")

Style = dict[str, str]


def from_figure(fig: Figure, kind: str, dpi: float = 300) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        fig.savefig(file, format=kind, dpi=dpi)
    return file.getvalue()


def from_svg(svg: bytes, size: tuple[float, float], kind: str) -> bytes:
    """A PNG or a PDF. `size` is in a screen's pixels, and a large PNG is made less fine."""
    dpi = min(SLIDE_DPI, SCREEN_DPI * sqrt(MAX_PIXELS / (size[0] * size[1])))
    if kind == "png" and dpi < SCREEN_DPI:
        text = _("This picture is too large for a PNG. Save it as SVG or PDF, or set max_depth.")
        raise ValueError(text)
    with matplotlib.rc_context(STYLE):
        fig = as_figure(svg, size)
    add_fallbacks(fig, STYLE["font.family"])
    return from_figure(fig, kind, dpi)


def as_figure(svg: bytes, size: tuple[float, float]) -> Figure:
    width, height = size
    fig = Figure(figsize=(width / SCREEN_DPI, height / SCREEN_DPI), facecolor="white")
    to_inches = Affine2D().translate(0, -height).scale(1 / SCREEN_DPI, -1 / SCREEN_DPI)
    elements = placed(ElementTree.fromstring(svg), to_inches, {})
    for order, (element, style, place) in enumerate(elements):
        fig.add_artist(as_artist(element, style, place, fig.dpi_scale_trans)).set_zorder(order)
    return fig


def placed(
    element: Element, place: Transform, outer: Style
) -> Iterator[tuple[Element, Style, Transform]]:
    """An element's shapes from the bottom up, each with its style and its transform to inches."""
    style = {name: outer[name] for name in INHERITED if name in outer} | element.attrib
    if tag(element) in ("svg", "g"):
        inside = Affine2D().translate(*numbers_in(style.get("transform", "0 0"))) + place
        for child in element:
            yield from placed(child, inside, style)
    elif tag(element) != "style":
        yield element, style, place


def as_artist(element: Element, style: Style, place: Transform, inches: Transform) -> Artist:
    at = place + inches
    match tag(element):
        case "text":
            return Text(
                float(style["x"]),
                float(style["y"]),
                element.text or "",
                color=style["fill"],
                fontsize=float(style["font-size"]) * POINTS_PER_PIXEL,
                fontweight=style.get("font-weight", "normal"),
                horizontalalignment="center" if style["text-anchor"] == "middle" else "left",
                transform=at,
            )
        case "rect":
            x, y, width, height = bounds(style)
            radius = min(float(style.get("rx", 0)), width / 2, height / 2)
            shape = f"round,pad=0,rounding_size={radius}"
            return FancyBboxPatch((x, y), width, height, shape, transform=at, **paint(style))
        case "polyline":
            corners = numbers_in(style["points"]).reshape(-1, 2)
            return Polygon(corners, closed=False, transform=at, joinstyle="round", **paint(style))
        case "image":
            x, y, width, height = bounds(style)
            upright = Bbox(place.transform([[x, y + height], [x + width, y]]))
            image = BboxImage(TransformedBbox(upright, inches))
            png = base64.b64decode(style["href"].partition(",")[2])
            image.set_data(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")))
            return image
    raise ValueError(f"Only cartlib's own pictures can be converted, not <{tag(element)}>.")


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def numbers_in(text: str) -> np.ndarray:
    return np.array(re.findall(r"-?[\d.]+", text), dtype=float)


def bounds(style: Style) -> list[float]:
    return [float(style[name]) for name in ("x", "y", "width", "height")]


def paint(style: Style) -> dict:
    """A shape's fill and outline, as matplotlib names them."""
    thickness = float(style.get("stroke-width", 1))
    dashes = numbers_in(style.get("stroke-dasharray", "")) / thickness
    return {
        "facecolor": style["fill"],
        "edgecolor": style.get("stroke", "none"),
        "linewidth": thickness * POINTS_PER_PIXEL,
        "linestyle": (0, tuple(dashes)) if len(dashes) else "solid",
        "snap": False,
    }
