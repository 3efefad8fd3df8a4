"""Telling when a failure may be the WebAssembly sandbox's fault. Such a failure is never a mark.

That sandbox has no package but NumPy, no threads, and a default integer of 32 bits in NumPy.
"""

import re
import sys
from importlib.util import find_spec
from typing import Any

import numpy as np

from autograder.errors import LeftToMarker
from autograder.judge.attempt import Attempt
from autograder.judge.explaining.diagnosis import diagnose
from autograder.judge.worker.values import FORBIDDEN, Raised, decode
from cartlib.i18n import _

MISSING_MODULE = re.compile(r"^ModuleNotFoundError: (?:No module named|The module) '(\w+)", re.M)
NARROW_INTEGER = re.compile(
    r"^OverflowError: .*(int32|C long|ssize_t)|^TypeError: .*int64.* to .*int32", re.M
)
INTEGERS = "int64"
MAX_HARMLESS = 215
"""The largest number whose fourth power fits in 32 bits."""


class Unsupported(LeftToMarker):
    """The code may need a feature that the WebAssembly sandbox lacks."""

    def __init__(self, part: str, lack: str) -> None:
        text = _(
            "`{part}` may need `{lack}`, which the WebAssembly sandbox lacks. Mark it by hand, "
            "or grade on Linux."
        )
        super().__init__(text.format(part=part, lack=lack))


def lack_behind(raised: Raised) -> str:
    """The missing feature that an error shows, if any. No text of the student's is returned."""
    error = f"{raised.kind}: {raised.message}"
    if (found := MISSING_MODULE.search(error)) and is_installed(found[1]):
        return found[1]
    if "can't start new thread" in error:
        return "threading"
    return INTEGERS if NARROW_INTEGER.search(error) else ""


def is_installed(module: str) -> bool:
    """Does our own Python have this module, which a worker does not start with?"""
    is_ours = module in ("cartlib", "autograder", "my_cartlib", "numpy", "__main__")
    return not is_ours and (module in sys.modules or find_spec(module) is not None)


def lack_in(attempt: Attempt) -> str:
    """A feature that the sandbox lacks, and whose lack may have failed this attempt."""
    errors = [a for a in attempt.answers if isinstance(a, Raised) and a.kind != FORBIDDEN]
    lacks = list(map(lack_behind, errors))
    if any("pandas" in statement.text for statement in attempt.code.statements):
        lacks.append("pandas")  # The code may have caught the error.
    return next(filter(None, lacks), INTEGERS if may_have_overflowed(attempt) else "")


def may_have_overflowed(attempt: Attempt) -> bool:
    """NumPy overflows in silence. The sign is an unknown mistake that only large cases show."""
    if not attempt.wrong or any(isinstance(attempt.answers[k], Raised) for k in attempt.wrong):
        return False
    cases = (decode(attempt.bank.cases[k].inputs) for k in attempt.wrong)
    return all(any(map(is_large, arguments)) for arguments in cases) and not diagnose(attempt)


def is_large(value: Any) -> bool:
    """Has the value so many rows, or so large an integer, that a product of a few may overflow?"""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return len(value) > MAX_HARMLESS or any(map(is_large, value))
    return isinstance(value, int) and abs(value) > MAX_HARMLESS
