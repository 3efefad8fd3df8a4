"""Trees and numbers as plain text."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from numbers import Integral, Real
from typing import Any

import numpy as np

from cartlib.i18n import _


def number(value: Any, digits: int = 4) -> str:
    """A value as text. A float is rounded to `digits` digits, but never before its point."""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    whole = len(f"{abs(float(value)):.0f}")
    return f"{float(value):z.{max(digits, whole) if whole < 16 else digits}g}"


def threshold_text(value: Any, commas: bool = False) -> str:
    """A threshold with all of its digits. Commas start at 10,000, so that years have none."""
    if not isinstance(value, int | float):
        return number(value)
    return f"{value + 0:{',' if commas and abs(value) >= 10_000 else ''}}".removesuffix(".0")


def percent(share: float) -> str:
    """A share in whole percents. Only exactly 0 reads 0%, and only exactly 1 reads 100%."""
    if share in (0, 1) or 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def feature_name(j: int, features: Sequence[str] | np.ndarray | None) -> str:
    """The name of column j, or x0, x1, … where there are no names."""
    return f"x{j}" if features is None else str(features[j])


def rows_and_cost(node: Any) -> str:
    """The facts that every node of a printed or drawn tree shows."""
    return _("n = {n}, cost = {cost}").format(n=node.n, cost=number(node.cost))


def as_text(tree: Any, features: Sequence[str] | None = None, max_depth: int | None = None) -> str:
    """A Node or MultiNode as an outline, one node to a line."""
    lines = []
    waiting = [(tree, 0, "", "")]  # A node, its depth, the start of its line, and its indent.
    while waiting:
        node, depth, start, indent = waiting.pop()
        what = f"→ {number(node.value)}" if node.is_leaf else f"{node.question(features)}?"
        cut_short = depth == max_depth and not node.is_leaf
        lines.append(f"{start}{what}  ({rows_and_cost(node)}){' …' if cut_short else ''}")
        if cut_short:
            continue
        for i, (answer, child) in enumerate(reversed(node.branches)):
            corner, bar = ("├─", "│  ") if i else ("└─", "   ")
            waiting.append((child, depth + 1, f"{indent}{corner} {answer}: ", indent + bar))
    return "\n".join(lines)
