"""Cross-validating the values of α."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.exercises.choosing.selecting import as_classes, noisy_slope
from autograder.exercises.kit import Exercise, Within, either
from autograder.judge.worker.case_functions import absolute_loss, grow_by_halves
from cartlib import (
    cv_losses,
    grow_tree,
    make_folds,
    predict,
    pruning_sequence,
    squared_loss,
    subtree_at,
    zero_one_loss,
)
from cartlib.i18n import _


def tiny_tables() -> Iterator[tuple[Any, ...]]:
    for y, folds, alphas in (
        ([0, 2], [0, 1], [0]),
        ([0, 1, 4], [0, 1, 0], [0]),
        ([0, 1, 4], [0, 1, 2], [0, 9]),
        ([0, 0, 4, 4], [0, 1, 0, 1], [10]),
        ([0, 0, 4, 4], [1, 0, 0, 1], [0, 6, 20]),
        ([0, 1, 6, 7], [0, 1, 1, 1], [31]),
        ([0, 0, 4, 4, 4], [0, 1, 0, 1, 0], [19]),
        ([1, 0, 5, 4, 9], [1, 1, 0, 1, 0], [0.1, 17]),
    ):
        X = np.arange(1, len(y) + 1)[:, None]
        yield X, np.array(y), np.array(folds), np.array(alphas), grow_tree


def fold_cases(rng: np.random.Generator) -> Iterator[Within | tuple[Any, ...]]:
    yield from tiny_tables()
    # The values of α are drawn from a continuum, so none falls on a corner of a fold's sequence.
    for n, k in ((7, 2), (9, 2), (11, 3), (17, 4)):
        X, y = noisy_slope(rng, n, noise=2)
        alphas = np.append(0, np.sort(np.exp(rng.uniform(0, 4.5, 4))))
        yield X, y, make_folds(n, k, rng), alphas, grow_by_halves
        uneven = np.minimum(make_folds(n, k + 1, rng), k - 1)
        yield X, y.astype(int) + 1000, uneven, alphas, grow_by_halves, absolute_loss
        yield X, as_classes(y), make_folds(n, k, rng), alphas / 20, grow_by_halves, zero_one_loss
    yield Within(1e-21, (X, y * 1e-6, make_folds(n, k, rng), alphas * 1e-12, grow_by_halves))
    X, y = noisy_slope(rng, 130, noise=2)
    yield X, y, make_folds(130, 12, rng), np.array([0, rng.uniform(60, 200)]), grow_by_halves
    alphas = np.append(0, np.geomspace(0.01, 200, 24) * rng.uniform(1, 2))
    yield X[:16, :1], y[:16], make_folds(16, 2, rng), alphas, grow_tree


def fold_working(X: np.ndarray, y: np.ndarray, folds: np.ndarray, *_others: Any) -> str:
    text = _("Fold {fold}'s tree is grown on the targets {targets}, and pruned at α × {share}.")
    outside = [y[folds != fold].tolist() for fold in np.unique(folds)] if len(y) <= 5 else []
    return " ".join(
        text.format(fold=fold, targets=targets, share=f"{len(targets)}/{len(y)}")
        for fold, targets in enumerate(outside)
    )


CV_LOSSES = Exercise(
    cv_losses,
    admits=lambda X, y, folds, *_others: len(set(folds)) == max(folds) + 1,
    cases=fold_cases,
    working=fold_working,
    points=3,
    hints=(
        "Write it for one fold first: which rows grow the tree, and which rows get their losses?",
        "`held = folds == fold` is a mask of the fold's rows, and `~held` of the others. "
        "`losses[held, m] = ...` fills the fold's places in column m, in the right order.",
        "Make a table of zeros. For each fold, grow a tree on the other rows and get its pruning "
        "sequence. For each α, look up the subtree at α times the share of rows that grew it, "
        "predict the fold's rows, and store their losses.",
    ),
)


def table(
    arguments: tuple[Any, ...],
    grown_on: Callable[[np.ndarray], np.ndarray] = np.logical_not,
    factor: Callable[[np.ndarray], float] = lambda held: float(np.mean(~held)),
) -> np.ndarray:
    """The losses, given which rows grow a fold's tree and what its α is multiplied by."""
    X, y, folds, alphas, grow, loss = with_default_loss(arguments)
    losses = np.zeros((len(y), len(alphas)))
    for held in folds == np.unique(folds)[:, None]:
        sequence = pruning_sequence(grow(X[grown_on(held)], y[grown_on(held)]))
        trees = [subtree_at(sequence, alpha * factor(held)) for alpha in alphas]
        losses[held] = np.transpose([loss(y[held], predict(tree, X[held])) for tree in trees])
    return losses


def with_default_loss(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*arguments, squared_loss)[:6]


@CV_LOSSES.mistake
def unscaled_alpha(*arguments: Any) -> np.ndarray:
    """Your results match pruning each fold's tree at α itself. That tree is grown on fewer rows,
    so its costs are smaller sums, and the same α would prune it harder. Scale α to its rows."""
    return table(arguments, factor=lambda held: 1)


@CV_LOSSES.mistake
def wrong_scale(*arguments: Any) -> np.ndarray:
    """You scale α, but by the wrong factor. It is the number of rows that grow this fold's tree
    over the number of all rows, and it differs between folds of different sizes."""
    k = len(set(arguments[2]))
    return table(
        arguments, factor=lambda held: either(held.mean(), 1 / (~held).mean(), (k - 1) / k)
    )


@CV_LOSSES.mistake
def grown_on_all_rows(*arguments: Any) -> np.ndarray:
    """Your results match pruning a tree that was grown on all the rows. It has seen the rows
    that test it, so large trees look far too good. Each fold needs a new tree, grown without it."""
    return table(arguments, np.ones_like, factor=lambda held: either(np.mean(~held), 1))


@CV_LOSSES.mistake
def grown_on_the_fold(*arguments: Any) -> np.ndarray:
    """Your results match growing each tree on the very rows that then test it. The fold is held
    out: the tree grows on all the other rows."""
    return table(arguments, np.copy, factor=lambda held: np.mean(either(~held, held)))


@CV_LOSSES.mistake
def rows_in_fold_order(*arguments: Any) -> np.ndarray:
    """Your losses are right, but listed fold after fold. Row i of the answer must belong to row
    i of the data, so put each fold's losses back in their own places."""
    return table(arguments)[np.argsort(arguments[2], kind="stable")]


@CV_LOSSES.mistake
def averaged(*arguments: Any) -> np.ndarray:
    """You return means of the losses. Keep one loss for each row and each α: the standard error
    needs them all, and folds of different sizes must not count alike."""
    losses, folds = table(arguments), arguments[2]
    means = {fold: losses[folds == fold].mean(axis=0) for fold in np.unique(folds)}
    return np.array(either(list(means.values()), losses.mean(axis=0), [means[k] for k in folds]))


@CV_LOSSES.mistake
def transposed(*arguments: Any) -> np.ndarray:
    """Your table is on its side. It needs a row for each row of the data, and a column for
    each α."""
    return table(arguments).T


@CV_LOSSES.mistake
def last_fold_missed(*arguments: Any) -> np.ndarray:
    """The rows of the last fold are never held out, so their losses stay 0. The folds are
    numbered from 0: there is one more of them than the largest number."""
    folds = arguments[2]
    return table(arguments) * (folds < folds.max())[:, None]


@CV_LOSSES.mistake
def always_squared(*arguments: Any) -> np.ndarray:
    """Your results match squared error, whatever `loss` is. Call the function that you are
    given, so that class trees can be judged too."""
    return table(arguments[:5])


@CV_LOSSES.mistake
def whole_numbers(*arguments: Any) -> np.ndarray:
    """Your losses, or the predictions behind them, lose their decimals. An array of integers cuts
    off what is stored in it, and an array made like `y` holds integers whenever `y` does. Use one
    of floats for the losses, and pass the predictions on as they are."""
    return table(arguments).astype(either(int, arguments[1].dtype))


@CV_LOSSES.variant(whole_numbers)
def predictions_of_the_targets_type(*arguments: Any) -> np.ndarray:
    *others, loss = with_default_loss(arguments)
    return table((*others, lambda y, predictions: loss(y, predictions.astype(y.dtype))))
