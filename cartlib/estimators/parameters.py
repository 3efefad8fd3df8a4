"""The values that each parameter may take."""

from collections.abc import Callable, Iterable, Mapping
from math import log2, sqrt
from numbers import Integral, Real
from typing import Any, TypeAlias

from numpy.random import RandomState

Choice: TypeAlias = tuple[str, Callable[[Any], bool]]
"""Some values that a parameter may take: in words, and as a test."""


def integer(least: int) -> Choice:
    return f"an integer from {least} up", lambda x: is_a(Integral, x) and x >= least


def the_text(text: str) -> Choice:
    return repr(text), lambda x: isinstance(x, str) and x == text


def is_a(kind: type, x: Any) -> bool:
    return isinstance(x, kind) and not isinstance(x, bool)


NONE: Choice = "None", lambda x: x is None
AMOUNT: Choice = "a number from 0 up", lambda x: is_a(Real, x) and x >= 0
SHARE: Choice = "a share above 0 and up to 1", lambda x: is_a(Real, x) and 0 < x <= 1
CLASS_WEIGHTS: Choice = (
    "a dict from classes to weights of 0 to 1e50",
    lambda x: isinstance(x, Mapping) and all(is_a(Real, w) and 0 <= w <= 1e50 for w in x.values()),
)
SPLITTER: Choice = (
    "a splitter or a list of (train, test) rows",
    lambda x: not isinstance(x, str) and (hasattr(x, "split") or isinstance(x, Iterable)),
)

ALLOWED: dict[str, list[Choice]] = {
    "max_depth": [NONE, integer(0)],
    "min_samples_split": [integer(2)],
    "min_samples_leaf": [integer(1)],
    "min_impurity": [AMOUNT],
    "min_weight_fraction_leaf": [
        ("a share from 0 to 0.5", lambda x: is_a(Real, x) and 0 <= x <= 0.5)
    ],
    "max_leaf_nodes": [NONE, integer(1)],
    "class_weight": [NONE, the_text("balanced"), CLASS_WEIGHTS],
    "missing": [the_text("split"), the_text("surrogates")],
    "alpha": [NONE, AMOUNT, the_text("cv"), the_text("1se")],
    "cv": [NONE, integer(2), SPLITTER],
    "threshold": [the_text("observed"), the_text("midpoint")],
    "categorical_split": [the_text("auto"), the_text("subset"), the_text("one_vs_rest")],
    "prune_cost": [the_text("impurity"), the_text("error")],
    "random_state": [NONE, integer(0), ("a RandomState", lambda x: isinstance(x, RandomState))],
    "n_estimators": [integer(1)],
    "max_features": [NONE, integer(1), SHARE, the_text("sqrt"), the_text("log2")],
    "n_jobs": [NONE, ("an integer other than 0", lambda x: is_a(Integral, x) and x != 0)],
}


def check_values(parameters: Mapping[str, Any], allowed: Mapping[str, list[Choice]]) -> None:
    """Refuse the first parameter whose value is none of its choices."""
    for name, value in parameters.items():
        if name in allowed and not any(test(value) for _words, test in allowed[name]):
            choices = ", or ".join(words for words, _test in allowed[name])
            raise ValueError(f"{name} must be {choices}, but it is {value!r}.")


def count_features(max_features: int | float | str | None, n: int) -> int:
    """How many of n columns a node draws."""
    if max_features is None:
        return n
    if isinstance(max_features, str):
        return max(1, int(sqrt(n) if max_features == "sqrt" else log2(n)))
    if not isinstance(max_features, Integral):
        return max(1, int(max_features * n))
    if max_features > n:
        raise ValueError(f"max_features is {max_features}, but X has only {n} feature(s).")
    return int(max_features)
