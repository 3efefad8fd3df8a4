"""Advice on code that Python cannot read, and on names that it cannot find."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from importlib import import_module

from autograder.judge.explaining.formatting import block
from autograder.judge.reading.cells import UNREADABLE, parse
from autograder.judge.reading.program import PRELUDE, importable
from autograder.syllabus import before, functions, withheld
from cartlib.i18n import _

USUAL_MODULES = "collections itertools functools math fractions decimal statistics dataclasses copy"
"""Where to look for a name that was never imported, the likeliest module first."""
CHINESE_SIGNS = {"。": ".", "、": ",", "“": '"', "”": '"', "‘": "'", "’": "'", "【": "[", "】": "]"}
"""The signs that a Chinese input method types for these keys, besides the full-width forms."""


def syntax_error(name: str, source: str) -> str:
    """Python's complaint about a definition, with its line."""
    parts = [_("Python cannot read the definition of `{name}`:").format(name=name)]
    try:
        parse(source)
    except UNREADABLE as error:
        number = getattr(error, "lineno", None) or 0
        line = "".join(source.split("\n")[number - 1 : number]).strip()[:200]
        message = str(getattr(error, "msg", error))
        parts += [block(f"{line}\n{type(error).__name__}: {message}"), input_mode(error)]
    return "\n\n".join(filter(None, parts))


def input_mode(error: BaseException) -> str:
    """Advice, if Python stopped at a sign that a Chinese input method types.

    Early releases of Python 3.11 stop at the number before the sign, and do not name the sign.
    """
    line, offset = getattr(error, "text", None) or "", getattr(error, "offset", None) or 1
    sign = re.sub(r"^[0-9._]*", "", line[offset - 1 :])[:1] or " "
    meant = CHINESE_SIGNS.get(sign, unicodedata.normalize("NFKC", sign))
    if sign not in CHINESE_SIGNS and unicodedata.east_asian_width(sign) != "F":
        return ""
    text = _(
        "`{sign}` is a full-width sign, and Python needs `{meant}`. Switch your input method to "
        "English (half-width), and type it again."
    )
    return text.format(sign=sign, meant=meant)


def how_to_get(name: str, exercise: str) -> str | None:
    """Advice on getting a name that the notebook lacks, if we know the name."""
    if name in before(exercise) and functions()[name].lesson == functions()[exercise].lesson:
        text = _("`{name}` is not defined yet. Run the cell that defines it, further up.")
        return text.format(name=name)
    text = _(
        "This notebook has not imported `{name}`. To use it, add `{line}` above your function, and "
        "run the cell."
    )
    line = import_for(name, exercise)
    return line and text.format(name=name, line=line)


def import_for(name: str, exercise: str) -> str | None:
    if name in importable(exercise):
        return f"from {'cartlib' if withheld(functions()) else 'my_cartlib'} import {name}"
    if line := (PRELUDE | {"pd": "import pandas as pd"}).get(name):
        return line
    if name in ("numpy", "pandas", "random", "heapq", "bisect", "operator", *USUAL_MODULES.split()):
        return f"import {name}"
    homes = (module for module in USUAL_MODULES.split() if is_exported(module, name))
    return next((f"from {module} import {name}" for module in homes), None)


def is_exported(module: str, name: str) -> bool:
    """Is the name a function or a class of the module? A constant like `e` is more often a typo."""
    return not name.startswith("_") and callable(getattr(import_module(module), name, None))


def near_name(name: str, written: Collection[str]) -> str:
    """Advice, if one of the student's functions has nearly an exercise's name."""
    others = {other.lower(): other for other in sorted(written) if other not in functions()}
    text = _("You have a function called `{near}`. If that is your answer, call it `{name}`.")
    near = get_close_matches(name, others, n=1, cutoff=0.72)
    return text.format(near=others[near[0]], name=name) if near else ""
