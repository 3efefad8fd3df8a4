"""A progress bar that appears only once a fit has turned out to be long."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from cartlib.i18n import _

Item = TypeVar("Item")

PATIENCE = 5.0
"""Seconds before the bar appears."""


def with_progress(items: Iterable[Item], total: int, wanted: bool) -> Iterator[Item]:
    """The same items. The bar shows in a terminal or a notebook, and clears itself at the end."""
    remaining, start, done = iter(items), monotonic(), 0
    for item in remaining:
        yield item
        done += 1
        if wanted and monotonic() - start > PATIENCE:
            break
    else:
        return
    console = Console(stderr=True)
    is_hidden = not (console.is_terminal or console.is_jupyter)
    title = _("Growing trees")
    yield from track(
        remaining, title, total, done, console=console, transient=True, disable=is_hidden
    )
