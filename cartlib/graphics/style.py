"""The settings and fonts of every matplotlib figure."""

from dataclasses import replace
from typing import Any

from matplotlib import font_manager
from matplotlib.rcsetup import cycler

from cartlib.graphics.chinese import CHINESE_FONT
from cartlib.graphics.palette import COLOURS

font_manager.fontManager.addfont(CHINESE_FONT)
# The Chinese font has one weight. It serves as its own bold, or matplotlib would warn.
font_manager.fontManager.ttflist.append(replace(font_manager.fontManager.ttflist[-1], weight=700))

STYLE: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", font_manager.get_font(CHINESE_FONT).family_name],
    "font.size": 10,
    "text.parse_math": False,  # A column called "price in $" is text, not a formula.
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "text.usetex": False,
    "savefig.bbox": "standard",
    "svg.fonttype": "path",  # A saved figure needs no font where it is shown.
}
