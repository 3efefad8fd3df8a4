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
    remaining, start = iter(items), monotonic()
    for done, item in enumerate(remaining, start=1):
        yield item
        if wanted and monotonic() - start > PATIENCE:
            console = Console(stderr=True)
            if console.is_terminal or console.is_jupyter:
                label = _("Growing trees")
                remaining = iter(
                    track(remaining, label, total, completed=done, console=console, transient=True)
                )
            break
    yield from remaining
