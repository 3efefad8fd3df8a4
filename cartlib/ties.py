"""When two losses count as equal, and which of the tied options wins."""

from collections.abc import Mapping
from typing import TypeVar

Option = TypeVar("Option")

TOLERANCE = 1e-10
"""Losses that differ by less than this share of their node's cost differ only by rounding."""


def first_best(losses: Mapping[Option, float], scale: float = 1.0) -> Option | None:
    """The first option within TOLERANCE × scale of the lowest loss, or None if there are none."""
    limit = min(losses.values(), default=0.0) + TOLERANCE * scale
    return next((option for option, loss in losses.items() if loss <= limit), None)
