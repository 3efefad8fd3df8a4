"""A limit by the clock on all the runs for one submission, where a platform sets such a limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

SHARE = 1 / 3
"""The largest share of the remaining time that one part may take, so later parts get their turn."""


@dataclass
class Budget:
    end: float
    left: dict[str, float] = field(default_factory=dict)
    """The seconds that each part, once it has begun, may still take."""
    runs: dict[str, Any] = field(default_factory=dict)
    """The run of each job so far, by the job's JSON. Within a budget no job is run twice."""

    @contextmanager
    def spending(self, part: str) -> Iterator[float]:
        """The deadline for a run, whose time is then taken from the part's share."""
        start = time.monotonic()
        left = self.left.setdefault(part, SHARE * (self.end - start))
        try:
            yield min(start + left, self.end)
        finally:
            self.left[part] -= time.monotonic() - start


BUDGET: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """In this block, a part that runs out of time raises LeftToMarker."""
    earlier = BUDGET.set(Budget(time.monotonic() + seconds))
    try:
        yield
    finally:
        BUDGET.reset(earlier)
