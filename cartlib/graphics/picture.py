"""Finished pictures. Making and showing an SVG picture loads nothing heavier than NumPy."""

import base64
import html
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from cartlib.graphics import svg
from cartlib.i18n import _


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG or SVG image with its alt text. It shows itself in a notebook."""

    data: bytes
    alt: str
    source: Any = field(default=None, compare=False)
    """The matplotlib figure that a PNG was made from, which can be saved without loss."""

    @property
    def mime(self) -> str:
        return "image/png" if self.data.startswith(b"\x89PNG") else "image/svg+xml"

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in pixels."""
        if self.mime == "image/png":
            return struct.unpack(">II", self.data[16:24])
        width, height = re.findall(rb'(?:width|height)="([\d.]+)pt"', self.data)[:2]
        return float(width) * 4 / 3, float(height) * 4 / 3

    @property
    def uri(self) -> str:
        return f"data:{self.mime};base64,{base64.b64encode(self.data).decode()}"

    @property
    def html(self) -> str:
        return f'<img src="{self.uri}" alt="{html.escape(self.alt)}" style="max-width:100%">'

    def save(self, path: str | Path) -> None:
        """Write an SVG, a PNG or a PDF file, as the path's suffix says."""
        kind: Any = Path(path).suffix.lower().removeprefix(".")
        if kind not in ("svg", "png", "pdf"):
            text = _("Cannot save a picture as {path}. End the name with .svg, .png or .pdf.")
            raise ValueError(text.format(path=path))
        Path(path).write_bytes(self.encoded(kind))

    def encoded(self, kind: Literal["svg", "png", "pdf"]) -> bytes:
        """The bytes of the file that `save` writes."""
        from cartlib.graphics import convert

        if self.source:
            return convert.from_figure(self.source, kind)
        markup = self.data if self.mime == "image/svg+xml" else side_by_side(self).data
        return markup if kind == "svg" else convert.from_svg(markup, self.size, kind)

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        # JupyterLab keeps alt text only in HTML; other viewers may show only the plain image.
        image = self.uri.partition(",")[2] if self.mime == "image/png" else self.data.decode()
        bundle = {"text/html": self.html, self.mime: image, "text/plain": self.alt}
        return bundle, {self.mime: {"alt": self.alt}}


def side_by_side(*pictures: Picture, gap: float = 16) -> Picture:
    """Several pictures in a row, with their tops in line."""
    parts, x = [], 0.0
    for picture in pictures:
        parts.append(svg.moved(as_element(picture), x, 0))
        x += picture.size[0] + gap
    width, height = x - gap, max(picture.size[1] for picture in pictures)
    alt = "\n".join(picture.alt for picture in pictures)
    return Picture(svg.document("".join(parts), width, height), alt)


def as_element(picture: Picture) -> str:
    """A picture as part of an SVG. An SVG goes in whole: in an <image>, it would lose its font."""
    if picture.mime == "image/svg+xml":
        return picture.data[picture.data.index(b"<svg") :].decode()
    width, height = picture.size
    return svg.element("image", x=0, y=0, width=width, height=height, href=picture.uri)
