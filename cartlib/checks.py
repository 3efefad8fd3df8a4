"""The decorator that checks a textbook function's input, so that the body is just a formula."""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from numbers import Real
from typing import Any, TypeVar, cast

import numpy as np

from cartlib.i18n import _

Function = TypeVar("Function", bound=Callable[..., Any])

DIMENSIONS = {"X": 2, "votes": None} | dict.fromkeys(
    ["x", "y", "sorted_y", "row", "folds", "predicted", "scores", "w", "f", "g", "h"]
    + ["alphas", "leaves", "errors", "ses", "losses", "curve", "bin_G", "bin_H"],
    1,
)
"""The arguments that become arrays, each with its number of dimensions, or None for any."""
SAME_LENGTH = [
    ("X", "x", "y", "folds", "w", "f", "g", "h"),
    ("y", "predicted", "scores"),
    ("leaves", "errors", "ses"),
    ("trees", "samples"),
    ("stumps", "alphas"),
    ("bin_G", "bin_H"),
]
NOT_NEGATIVE = ("alpha", "q", "n", "rounds", "rate", "patience", "depth", "lam", "gamma")
POSITIVE = ("miss_cost", "alarm_cost", "weight", "bins")


def checked(
    numbers: Collection[str] = (),
    gaps: bool = False,
    inner: bool = False,
    zero_one: Collection[str] = (),
    both_classes: bool = False,
    signs: Collection[str] = (),
    separable: bool = False,
) -> Callable[[Function], Function]:
    """Turn arguments into arrays, and refuse bad input. An argument's name chooses its checks.

    `numbers` names the arguments that cannot hold text. `gaps` lets X have missing values. `inner`
    says that `node` cannot be a leaf. `zero_one` names the arguments that hold only 0s and 1s, and
    `both_classes` says that `y` needs some of each. `signs` names the arguments that hold only +1
    and −1. `separable` says that some question must part the rows of X.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        names = list(signature.parameters)
        arrays = [name for name in names if name in DIMENSIONS]
        groups = [[name for name in group if name in names] for group in SAME_LENGTH]
        groups = [group for group in groups if len(group) > 1]
        bounded = [name for name in (*NOT_NEGATIVE, *POSITIVE, "p", "error") if name in names]
        has_only_ranges = not (arrays or groups or inner)

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            is_in_order = len(args) == len(names) and not kwargs
            if is_in_order and has_only_ranges:  # As in a recursion, which calls at every node.
                for name in bounded:
                    check_range(name, args[names.index(name)])
                return function(*args)
            if is_in_order:  # `bind` is slow for an inner loop.
                given = dict(zip(names, args, strict=True))
            else:
                given = signature.bind(*args, **kwargs).arguments
            for name in arrays:
                given[name] = as_array(name, given[name], gaps=gaps and name == "X")
            for name in numbers:
                given[name] = as_numbers(name, given[name])
            for name in zero_one:
                check_zero_one(name, given[name], both_classes)
            for name in signs:
                check_signs(name, given[name])
            if separable and (given["X"] == given["X"][0]).all():
                raise ValueError(_("All the rows of X are the same, so no question parts them."))
            if "bin_G" in names and len(given["bin_G"]) < 2:
                raise ValueError(_("A cut needs at least two bins."))
            if "w" in names:
                check_shares(given["w"])
            if "categorical" in names:
                check_columns(given["X"], given.get("categorical", ()))
            if inner and given["node"].is_leaf:
                raise ValueError(_("This node is a leaf. Pass a node that has a split."))
            for group in groups:
                check_lengths({name: len(given[name]) for name in group})
            for name in bounded:
                if name in given:
                    check_range(name, given[name])
            return function(**given)

        return cast(Function, call)

    return decorate


def as_array(name: str, values: Any, gaps: bool) -> np.ndarray:
    """An array of the right shape, in which no number has been turned into text."""
    array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    if array.size == 0:
        raise ValueError(_("{name} is empty. It needs at least one row.").format(name=name))
    if DIMENSIONS[name] not in (array.ndim, None):
        message = _("{name} must be a {wanted}-D array, but its shape is {shape}.")
        raise ValueError(message.format(name=name, wanted=DIMENSIONS[name], shape=array.shape))
    if not gaps and has_gaps(array):
        message = _(
            "{name} has a missing value (NaN or None). Leave those rows out, "
            "or use cartlib.estimators, which accepts gaps in the features."
        )
        raise ValueError(message.format(name=name))
    if array.dtype != object:
        return array
    if len({isinstance(value, str) for value in array.flat}) == 1:
        return np.array(array.tolist())
    if name not in ("X", "row"):
        raise ValueError(_("{name} mixes text and numbers. Use one kind.").format(name=name))
    return array


def has_gaps(array: np.ndarray) -> bool:
    """Is any value None, NaN or pandas' NA? NaN == NaN is False, and NA == NA is no boolean."""
    if array.dtype == object:
        return any(
            v is None or not isinstance(v == v, bool | np.bool_) or v != v for v in array.flat
        )
    return array.dtype.kind == "f" and bool(np.isnan(array).any())


def as_numbers(name: str, array: np.ndarray) -> np.ndarray:
    """The array as numbers. Text and infinity are refused."""
    if array.dtype == object and all(isinstance(value, Real | None) for value in array.flat):
        array = array.astype(float)
    if array.dtype.kind not in "biuf" or (array.dtype.kind == "f" and np.isinf(array).any()):
        message = _("{name} must hold finite numbers here, but it has text or infinity.")
        raise ValueError(message.format(name=name))
    return array


def check_zero_one(name: str, labels: np.ndarray, needs_both: bool) -> None:
    """The rare class must be written 1, and the other 0."""
    if labels.dtype.kind not in "biuf" or not ((labels == 0) | (labels == 1)).all():
        message = _("{name} must hold only 0s and 1s. Pass `{name} == label` for the rare label.")
        raise ValueError(message.format(name=name))
    if needs_both and labels.min() == labels.max():
        raise ValueError(_("{name} needs at least one 0 and one 1.").format(name=name))


def check_signs(name: str, labels: np.ndarray) -> None:
    if labels.dtype.kind not in "if" or not (np.abs(labels) == 1).all():
        message = _("{name} must hold only +1 and −1. Pass `np.where({name} == label, 1, -1)`.")
        raise ValueError(message.format(name=name))


def check_shares(w: np.ndarray) -> None:
    if w.min() < 0 or abs(w.sum() - 1) > 1e-6:
        raise ValueError(_("The weights w must add up to 1, and none can be negative."))


def check_columns(X: np.ndarray, categorical: Collection[int]) -> None:
    """Every column of text must be marked as categorical, by its number."""
    if any(isinstance(j, bool | np.bool_) or j not in range(X.shape[1]) for j in categorical):
        message = _("categorical must list column numbers from 0 to {last}, but it is {given}.")
        raise ValueError(message.format(last=X.shape[1] - 1, given=categorical))
    if X.dtype.kind not in "OU":
        return
    for j in range(X.shape[1]):
        if j not in categorical and any(isinstance(value, str) for value in X[:, j]):
            raise ValueError(_("Column {j} of X holds text. List it in categorical.").format(j=j))


def check_lengths(lengths: dict[str, int]) -> None:
    """Arguments that describe the same rows must be equally long."""
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"len({name}) = {length}" for name, length in lengths.items())
        raise ValueError(_("The lengths must be equal, but {found}.").format(found=found))


def check_range(name: str, value: float) -> None:
    """A single number must lie in the range that its name implies."""
    if name in NOT_NEGATIVE and not value >= 0:
        message = _("{name} must be at least {bound}, but it is {value}.")
    elif name in POSITIVE and not 0 < value < np.inf:
        message = _("{name} must be a positive number, but it is {value}.")
    elif name == "p" and not 0 <= value <= 1:
        message = _("p must be from 0 to 1, but it is {value}.")
    elif name == "error" and not 0 < value < 1:
        message = _("error must be above 0 and below 1, but it is {value}.")
    else:
        return
    raise ValueError(message.format(name=name, bound=0, value=value))
