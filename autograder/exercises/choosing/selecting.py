"""Choosing a subtree on a validation set."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.pruning.trees import CLASSES, TINY, class_tree, grown, lopsided
from autograder.judge.worker.case_functions import absolute_loss, grow_by_halves
from autograder.judge.worker.values import OneOf
from cartlib import (
    Node,
    count_leaves,
    predict,
    pruning_sequence,
    select_subtree,
    squared_loss,
    tree_cost,
    zero_one_loss,
)
from cartlib.i18n import _
from cartlib.text import number

Steps = list[tuple[float, Node]]
"""A pruning sequence: each α with its tree."""


def noisy_slope(rng: np.random.Generator, n: int, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """n rows of two columns, whose target rises with the first."""
    X = rng.integers(0, 30, (n, 2))
    return X, X[:, 0] / 3 + rng.normal(0, noise, n)


def as_classes(y: np.ndarray) -> np.ndarray:
    return np.array(["low", "mid", "high"])[np.digitize(y, [3, 7])]


def tiny_selections() -> Iterator[tuple[Any, ...]]:
    stump, three = pruning_sequence(grown(0, 4)), pruning_sequence(grown(0, 2, 10))
    X = np.array([[1], [2], [3]])
    for y in ([0, 4], [2, 2], [4, 0], [-1, 3]):
        yield stump, X[:2], np.array(y)
    for y in ([0, 2, 10], [1, 1, 9], [5, 4, 3], [2, 0, 11], [0, 2, 3]):
        yield three, X, np.array(y)
    yield pruning_sequence(grown(3)), X[:1], np.array([5])
    for y in ([0, 2, 2], [0, 2, 4], [0, 2, 1]):
        yield three, X, np.array(y), absolute_loss
    for labels in ("abb", "aaa"):
        yield pruning_sequence(grown(*"abb")), X, np.array(list(labels)), zero_one_loss


def selection_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    yield from tiny_selections()
    for n in (4, 7, 12):
        for noise, scale in ((1, 1), (6, 1), (4, TINY), (3, None)):
            X, y = noisy_slope(rng, 12 + n, noise)
            y, loss = (y * scale, squared_loss) if scale else (as_classes(y), zero_one_loss)
            yield pruning_sequence(grow_by_halves(X[n:], y[n:])), X[:n], y[:n], loss
    for labels in CLASSES:
        sequence = pruning_sequence(class_tree(rng, labels))
        yield sequence, rng.integers(3, size=(6, 2)), rng.choice(labels, 6), zero_one_loss
    yield from large_selections(rng)


def large_selections(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    """A long sequence whose best tree comes late, and many rows of which the first mislead."""
    sequence = pruning_sequence(lopsided(rng, 23))
    X = np.arange(1, sequence[0][1].n, 4)[:, None]
    yield sequence, X, predict(sequence[rng.integers(21, 23)][1], X).round(2)
    X = np.tile([1, 2], 150)[:, None]
    yield pruning_sequence(grown(0, 4)), X, np.append(np.tile([0, 4], 70), np.full(160, 2))


def errors_of(
    sequence: Steps, X: np.ndarray, y: np.ndarray, loss: Callable = squared_loss
) -> list[float]:
    return [float(np.mean(loss(y, predict(tree, X)))) for _alpha, tree in sequence]


def best_indexes(*arguments: Any) -> OneOf | None:
    errors = errors_of(*arguments)
    return all_best(dict(reversed(list(enumerate(errors)))), scale=max(errors))


def selection_working(*arguments: Any) -> str:
    if len(arguments[0]) > 8:
        return ""
    errors = ", ".join(map(number, errors_of(*arguments)))
    return _("The trees' mean losses are {errors}.").format(errors=errors)


SELECT_SUBTREE = Exercise(
    select_subtree,
    cases=selection_cases,
    accepted=best_indexes,
    working=selection_working,
    hints=(
        "Give every tree of the sequence one score on these rows. The values of α play no part.",
        "`predict(tree, X)` gives a tree's predictions, and `loss` turns the targets and the "
        "predictions into one loss for each row.",
        "Go through the pairs of the sequence, and collect each tree's mean loss in a list. "
        "Return the position of the lowest, which `np.argmin` finds.",
    ),
)


@SELECT_SUBTREE.mistake
def skips_the_first_tree(sequence: Steps, *held_out: Any) -> int:
    """You never choose the first tree. It is a candidate like the others: sometimes no pruning
    is best."""
    errors = errors_of(sequence, *held_out)
    return 1 + int(np.argmin(errors[1:])) if len(errors) > 1 else 0


@SELECT_SUBTREE.mistake
def skips_the_root(sequence: Steps, *held_out: Any) -> int:
    """You never choose the last tree, the root alone. It is the right choice when the splits
    have learnt only noise."""
    return int(np.argmin(errors_of(sequence, *held_out)[:-1] or [0]))


@SELECT_SUBTREE.mistake
def training_cost(sequence: Steps, *held_out: Any) -> int:
    """You always choose the first tree, as a comparison of training costs would. The largest
    tree always wins on the rows that grew it. Score the trees on the held-out rows."""
    return int(np.argmin([tree_cost(tree, 0) for _alpha, tree in sequence]))


@SELECT_SUBTREE.mistake
def adds_the_penalty(sequence: Steps, *held_out: Any) -> int:
    """Your results match adding α|T| to the held-out error. The penalty has done its job in
    making the sequence. On new rows a tree that is too large pays by its mistakes alone."""
    penalties = [alpha * count_leaves(tree) for alpha, tree in sequence]
    return int(np.argmin(np.add(errors_of(sequence, *held_out), penalties)))


@SELECT_SUBTREE.mistake
def highest_loss(sequence: Steps, *held_out: Any) -> int:
    """You choose the tree with the highest loss. A loss counts mistakes, so lower is better."""
    return int(np.argmax(errors_of(sequence, *held_out)))


@SELECT_SUBTREE.mistake
def ignores_the_loss(sequence: Steps, X: np.ndarray, y: np.ndarray, loss: Any = None) -> int:
    """Your results match squared error, whatever `loss` is. Call the function that you are
    given, so that class trees can be judged too."""
    return int(np.argmin(errors_of(sequence, X, y)))


@SELECT_SUBTREE.mistake
def no_mean(sequence: Steps, X: np.ndarray, y: np.ndarray, loss: Callable = squared_loss) -> int:
    """You find the lowest loss of any single row under any tree. `loss` gives an array, with a
    loss for each row: take its mean, so that each tree has one score."""
    return int(np.argmin([loss(y, predict(tree, X)) for _alpha, tree in sequence]))


@SELECT_SUBTREE.mistake
def not_the_index(sequence: Steps, *held_out: Any) -> Any:
    """You return the best tree, or its error. The task asks for its index in the sequence, from
    which the caller can get both the tree and its α."""
    errors = errors_of(sequence, *held_out)
    return either(sequence[int(np.argmin(errors))][1], min(errors))
