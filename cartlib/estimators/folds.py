"""The folds of a cross-validation, from `cv` and `groups`."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, check_cv
from sklearn.utils import check_random_state

from cartlib.engine.recipe import Recipe
from cartlib.engine.validation import Fold
from cartlib.estimators.frames import as_vector

FOLDS = 10


def deal_folds(cv: Any, recipe: Recipe, groups: Any, random_state: Any) -> Iterator[Fold]:
    """Each fold's training and held-out rows. A number of folds is dealt at random."""
    cv, count = FOLDS if cv is None else cv, recipe.count
    if recipe.settings.counts_cases and isinstance(cv, Integral) and groups is None:
        return deal_cases(int(cv), count, random_state)
    return (
        (count * np.bincount(train, None, len(count)), count * np.bincount(held, None, len(count)))
        for train, held in deal_rows(cv, recipe, groups, random_state)
    )


def deal_cases(n_folds: int, count: np.ndarray, random_state: Any) -> Iterator[Fold]:
    """The folds of a table of counts: each case goes to a fold by chance."""
    rng = np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
    dealt = rng.multinomial(count.astype(np.int64), np.full(n_folds, 1 / n_folds)).T.astype(float)
    if np.count_nonzero(dealt.any(axis=1)) < 2:
        raise ValueError(f"cv asks for {n_folds} folds, but X has only {count.sum():g} sample(s).")
    return ((count - held, held) for held in dealt)


def deal_rows(
    cv: Any, recipe: Recipe, groups: Any, random_state: Any
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The numbers of each fold's training rows, and of its held-out rows."""
    rows = np.arange(len(recipe.y))
    y = recipe.y.astype(int) if recipe.settings.n_classes else recipe.y
    if groups is not None and np.shape(groups) != rows.shape:
        raise ValueError(f"groups has the shape {np.shape(groups)}, but X has {len(rows)} rows.")
    if isinstance(cv, Integral):
        rows = recipe.count.nonzero()[0]
        groups = None if groups is None else group_numbers(groups)[rows]
        splitter = splitter_for(int(cv), y[rows], groups)
        pairs = splitter(cv, shuffle=True, random_state=random_state).split(rows, y[rows], groups)
    else:
        pairs = check_cv(cv).split(recipe.table.X, y, groups)
    try:
        folds = [(rows[train], rows[held]) for train, held in pairs]
    except (TypeError, ValueError, IndexError) as error:
        raise ValueError(f"cv must give pairs of (train, test) rows of X: {error}") from None
    if not folds or not all(len(train) and len(held) for train, held in folds):
        raise ValueError("cv must give at least one fold, with rows on both of its sides.")
    if not all(recipe.count[train].any() for train, _held in folds):
        raise ValueError("cv gives a fold whose training rows all have a weight of 0.")
    if not any(recipe.count[held].any() for _train, held in folds):
        raise ValueError("cv holds out only rows that have a weight of 0.")
    return folds


def splitter_for(n_folds: int, y: np.ndarray, groups: np.ndarray | None) -> Any:
    """Groups stay whole. Otherwise classes are spread evenly, if each has a row for every fold."""
    if groups is not None:
        if (n_groups := len(np.unique(groups))) < n_folds:
            raise ValueError(f"cv asks for {n_folds} folds, but there are only {n_groups} groups.")
        return GroupKFold
    if len(y) < n_folds:
        raise ValueError(f"cv asks for {n_folds} folds, but X has only {len(y)} sample(s).")
    is_classes = y.dtype.kind == "i"
    return StratifiedKFold if is_classes and np.bincount(y)[y].min() >= n_folds else KFold


def group_numbers(groups: Any) -> np.ndarray:
    numbers = pd.factorize(as_vector(groups))[0]
    if numbers.min() < 0:
        raise ValueError(f"groups is missing at position {numbers.argmin()}. Give each row one.")
    return numbers
