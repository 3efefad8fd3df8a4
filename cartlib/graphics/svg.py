"""The few SVG shapes that trees are drawn with, all of which convert.py can read. In pixels."""

from html import escape

from cartlib.graphics.chinese import with_font
from cartlib.graphics.labels import FACES, printable

INK = "#1a1a1a"


def element(tag: str, content: str = "", /, **attributes: str | float) -> str:
    """`content` is markup, and an underscore in an attribute's name stands for a hyphen."""
    texts = {name: v if isinstance(v, str) else f"{v:.1f}" for name, v in attributes.items()}
    pairs = (f' {name.replace("_", "-")}="{value}"' for name, value in texts.items())
    return f"<{tag}{''.join(pairs)}>{content}</{tag}>"


def text(words: str, x: float, y: float, size: float, **style: str) -> str:
    """One line, centred on x unless the style says otherwise, and standing on y."""
    return element("text", escape(printable(words)), x=x, y=y, font_size=size, **style)


def rect(x: float, y: float, width: float, height: float, fill: str, **style: str | float) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def polyline(corners: list[tuple[float, float]], fill: str = "none", **style: str | float) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
    return element("polyline", points=points, fill=fill, stroke_linejoin="round", **style)


def moved(markup: str, x: float, y: float) -> str:
    return markup and element("g", markup, transform=f"translate({x:.1f} {y:.1f})")


def document(markup: str, width: float, height: float) -> bytes:
    """A whole file, on white."""
    content = element(
        "g", markup, font_family=f"{FACES},sans-serif", text_anchor="middle", fill=INK
    )
    whole = element(
        "svg",
        rect(0, 0, width, height, "white") + content,
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width * 0.75:.1f}pt",
        height=f"{height * 0.75:.1f}pt",
        viewBox=f"0 0 {width:.1f} {height:.1f}",
    )
    return with_font(whole).encode()
