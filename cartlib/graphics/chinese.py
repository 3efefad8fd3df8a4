"""The Chinese font that travels with cartlib, so that figures need no font on the system."""

import base64
import io
import re
from functools import lru_cache
from pathlib import Path

from cartlib.graphics.labels import CHINESE, FACES

CHINESE_FONT = Path(__file__).with_name("fonts") / "NotoSansSC-subset.otf"


def with_font(svg: str) -> str:
    """The SVG with one embedded font that has its Chinese characters, and with no other font."""
    characters = "".join(sorted(set(re.findall(f"[{CHINESE}]", svg))))
    if not characters:
        return svg
    source = f"url(data:font/otf;base64,{glyphs(characters)})"
    face = f"@font-face{{font-family:Hanzi;font-display:swap;src:{source}}}"
    style = f"<style>{face} text{{font-family:{FACES},Hanzi,sans-serif}}</style>"
    unclosed = re.sub("<style>.*?</style>", "", svg).rpartition("</svg>")[0]
    return f"{unclosed}{style}</svg>"


@lru_cache
def glyphs(characters: str) -> str:
    """The font cut down to these characters, in base64."""
    from fontTools import subset, ttLib

    font, file = ttLib.TTFont(CHINESE_FONT, recalcTimestamp=False), io.BytesIO()
    cutter = subset.Subsetter(
        subset.Options(drop_tables=["BASE", "GPOS", "GSUB", "VORG", "vhea", "vmtx"])
    )
    cutter.populate(text=characters)
    cutter.subset(font)
    font.save(file)
    return base64.b64encode(file.getvalue()).decode()
