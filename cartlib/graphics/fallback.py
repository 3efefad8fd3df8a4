"""The system's fonts, for the characters of a user's table that cartlib's own fonts lack."""

from collections.abc import Sequence
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

UNASSIGNED = "\U000e0fff"
"""An unassigned character. A font that has it draws a box for every character."""


@cache
def characters_of(family: str) -> frozenset[int]:
    file = font_manager.findfont(font_manager.FontProperties(family=[family]))
    try:
        return frozenset(font_manager.get_font(file).get_charmap())
    except (OSError, RuntimeError):  # FreeType cannot open every font that a system lists.
        return frozenset()


def fallbacks_for(families: Sequence[str], text: str) -> list[str]:
    """The installed families, sans-serif first, that have characters which `families` lack."""
    chosen = []
    lacking = {ord(character) for character in text if character.isprintable()}
    for family in families:
        lacking -= characters_of(family)
    fonts = font_manager.fontManager.ttflist
    regular = {font.name for font in fonts if (font.weight, font.style) == (400, "normal")}
    for family in sorted(regular, key=lambda name: ("Sans" not in name, name)):
        if not lacking:
            break
        has = characters_of(family)
        if lacking & has and ord(UNASSIGNED) not in has:
            chosen.append(family)
            lacking -= has
    return chosen


def add_fallbacks(fig: Figure, families: Sequence[str]) -> None:
    """Let every text of a figure fall back on the fonts that it needs."""
    for ax in fig.axes:  # A tick has no text until it is asked for.
        ax.get_xticklabels()
        ax.get_yticklabels()
    texts = fig.findobj(Text)
    needed = fallbacks_for(families, "".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *needed])
