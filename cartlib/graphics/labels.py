"""Users' words made to fit in a picture: measured, wrapped or counted, and never cut mid-word."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cartlib.i18n import _

FACE = "DejaVu Sans"
"""The font in which text is measured, which comes with matplotlib."""
FACES = f"{FACE},Verdana"
"""The fonts that an SVG asks its viewer for. No substitute is wider than the first."""
CHINESE = r"\u3000-\u9fff\uff00-\uffef"
WORD = re.compile(rf"[{CHINESE}] ?|(?:[≤>] )?[^ _/{CHINESE}]+[ _/]*|[ _/]+")
"""A line may end after a space, an underscore, a slash or a Chinese character, but not "≤ "."""
UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def advances(bold: bool) -> dict[str, int]:
    """The common characters' widths in FACE, in hundredths of the font size."""
    table = json.loads((Path(__file__).with_name("fonts") / "widths.json").read_bytes())
    return dict(zip(table["characters"], table["bold" if bold else "regular"], strict=True))


def width(text: str, size: float, bold: bool = False) -> float:
    """A text's width. A character that was not measured counts as square, like a Chinese one."""
    widths = advances(bold)
    return size * sum(widths.get(character, 100) for character in text) / 100


def printable(text: str) -> str:
    """The text on one line, without the characters that XML forbids."""
    return UNPRINTABLE.sub(" ", text)


def wrap(pieces: Sequence[str], room: float) -> list[str]:
    """Whole pieces, in lines at most `room` font sizes wide unless one piece is wider."""
    lines: list[str] = []
    for piece in pieces:
        if lines and width(lines[-1] + piece.rstrip(), 1) <= room:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.rstrip() for line in lines]


def name_lines(name: str, room: float, max_lines: int = 3) -> list[str]:
    """A name as a few lines. An ellipsis stands for the words that do not fit."""
    words = WORD.findall(printable(name)) if name.strip() else [f'"{printable(name)}"']
    lines = wrap([word if width(word, 1) <= 4 * room else "… " for word in words], room)
    if len(lines) > max_lines:
        lines[max_lines - 1] += " …"
    return lines[:max_lines]


def list_lines(names: Sequence[str], room: float, max_lines: int) -> list[str]:
    """As many whole names as fit in the lines, and then a count of the others."""
    if len(names) == 1:
        return name_lines(names[0], room, max_lines)
    shown = [_("{count} categories").format(count=len(names))]
    pieces: list[str] = []
    for count, name in enumerate(names, 1):
        *start, end = name_lines(name, 1.25 * room)
        pieces += [*(f"{line} " for line in start), end + (", " if count < len(names) else "")]
        more = _("+ {count} more").format(count=len(names) - count)
        lines = wrap(pieces if count == len(names) else [*pieces, more], room)
        if len(lines) <= max_lines:
            shown = lines
        elif len(wrap(pieces, room)) > max_lines:
            break
    return shown
