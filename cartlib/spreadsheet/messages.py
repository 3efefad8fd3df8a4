"""How `read_table` reports what it has left out or rewritten."""

import sys
from collections.abc import Iterable
from itertools import islice

from cartlib.i18n import _


def say(text: str, examples: Iterable[object], **facts: object) -> None:
    """Print a line with the first few cells or rows, if there are any, on standard error."""
    if first := list(map(str, islice(examples, 4))):
        shown = ", ".join(first[:3] + ["…"] if first[3:] else first)
        print(text.format(cells=shown, rows=shown, **facts), file=sys.stderr)


def say_left_out(rows: Iterable[int], what: str) -> None:
    say(_("Left out row {rows}: {what}."), rows, what=what)
