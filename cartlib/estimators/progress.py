"""A progress bar that appears only once a fit has turned out to be long."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

from cartlib.i18n import _

Item = TypeVar("Item")

PATIENCE = 5.0
"""Seconds before the bar appears."""


def with_progress(items: Iterable[Item], total: int, wanted: bool) -> Iterator[Item]:
    """The same items. The bar shows in a terminal or a notebook, and clears itself at the end."""
    console, start = Console(stderr=True), monotonic()
    bar = Progress(console=console, transient=True)
    task = bar.add_task(_("Growing trees"), total=total)
    visible = wanted and (console.is_terminal or console.is_jupyter)
    try:
        for item in items:
            yield item
            bar.advance(task)
            if visible and monotonic() - start > PATIENCE:
                bar.start()
    finally:
        if bar.live.is_started:
            bar.stop()
