"""AdaBoost's loop."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import column
from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.reweighting.stumps import stump_errors
from autograder.exercises.reweighting.weighted_rows import signs
from autograder.judge.worker.values import Between, OneOf, Raised
from cartlib import (
    adaboost,
    best_stump,
    predict_stump,
    reweight,
    stump_alpha,
    weighted_error,
)
from cartlib.i18n import _
from cartlib.text import number


def adaboost_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    yield column(1, 2), signs("+-"), 1
    yield column(1, 2, 3), signs("+-+"), 0
    yield column(1, 2), signs("-+"), 3
    yield column(1, 2, 3), signs("++-"), 2
    yield column(1, 2, 3), signs("+-+"), 1  # Two stumps tie.
    yield column(1, 1, 2), signs("+--"), 1
    yield column(1, 1, 2, 2), signs("+-+-"), 2  # No stump is better than a coin.
    for rounds in (1, 2, 3):
        yield column(1, 2, 3, 4, 5), signs("++--+"), rounds
    yield np.arange(10)[:, None], signs("+++---+++-"), 4  # The vote is right after three rounds.
    for k in range(12):
        yield clear_case(rng, 7 + 2 * k, 1 + k % 2, 2 + k % 4)
    yield clear_case(rng, 30, 2, 15)


def clear_case(
    rng: np.random.Generator, n: int, columns: int, rounds: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Random rows that no stump gets all right, and on which no two stumps ever tie."""
    while True:
        X = rng.integers(6, size=(n, columns))
        X[:2, 0] = 0, 5
        y = np.where(X.sum(axis=1) + rng.normal(0, 2, n) > 2.5 * columns, 1, -1)
        (stumps, _alphas), *others = islice(runs(X, y, rounds, equal_weights(y)), 2)
        if not others and len(stumps) == rounds:
            return X, y, rounds


def equal_weights(y: np.ndarray) -> np.ndarray:
    return np.full(len(y), 1 / len(y))


def runs(X: np.ndarray, y: np.ndarray, rounds: int, w: np.ndarray) -> Iterator[tuple[list, list]]:
    """Every right answer. A choice among tied stumps changes all the later weights."""
    if rounds == 0:
        yield [], []
        return
    errors = stump_errors(X, y, w)
    for stump in (all_best(errors) or OneOf([])).options:
        if errors[stump] == 0:
            yield [stump], [1.0]
            continue
        alpha = stump_alpha(errors[stump])
        next_w = reweight(y, predict_stump(stump, X), w, alpha)
        for stumps, alphas in runs(X, y, rounds - 1, next_w):
            yield [stump, *stumps], [alpha, *alphas]


def all_runs(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    options = list(runs(X, y, rounds, equal_weights(y)))
    return OneOf(options) if len(options) > 1 else options[0]


def any_stumps_if_lost(answer: Any, X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Once α is not finite, the weights are 0 or NaN. A later round may end in any way."""
    match answer:
        case [stumps, [float(first), *_later]] if not np.isfinite(first):
            any_stump, any_alpha = [Between(-np.inf, np.inf)] * 3, OneOf([np.nan, np.inf, -np.inf])
            lost = [[any_stump] * len(stumps), [any_alpha] * len(stumps)]
            in_round_two = [Raised("TypeError"), Raised("ZeroDivisionError"), [[any_stump], [1.0]]]
            return OneOf([answer, lost, *in_round_two] if rounds > 1 else [answer, lost])
    return answer


def adaboost_working(X: np.ndarray, y: np.ndarray, rounds: int) -> str:
    if np.all(predict_stump(best_stump(X, y, equal_weights(y)), X) == y):
        return _("The first stump gets every row right, so it stands alone, with α = 1.")
    if len(y) > 6 or not 2 <= rounds <= 4:
        return ""
    (stumps, alphas), *others = runs(X, y, rounds - 1, equal_weights(y))
    sentences, w = [], equal_weights(y)
    for m, (stump, alpha) in enumerate(zip(stumps, alphas, strict=True), 2):
        w = reweight(y, predict_stump(stump, X), w, alpha)
        text = _("Stump {m} is chosen under the weights [{weights}].")
        sentences.append(text.format(m=m, weights=", ".join(map(number, w))))
    return "" if others else " ".join(sentences)


ADABOOST = Exercise(
    adaboost,
    cases=adaboost_cases,
    accepted=all_runs,
    admits=lambda X, y, rounds: 1 <= rounds <= 3,  # With each round, tied answers multiply.
    equivalents=any_stumps_if_lost,
    working=adaboost_working,
    points=3,
    hints=(
        "`X` and `y` never change. All that passes from one round to the next is `w`.",
        "`np.full(len(y), 1 / len(y))` gives the first weights. A round calls `best_stump`, "
        "`predict_stump`, `weighted_error`, `stump_alpha` and `reweight`, in that order.",
        "Start with equal weights and two empty lists. In each round, find the best stump and its "
        "weighted error. If that is 0, return `[stump], [1.0]`. Otherwise work out α, add the "
        "stump and α to the lists, and replace the weights with the new ones. Return both lists.",
    ),
)


def boosted(
    X: np.ndarray,
    y: np.ndarray,
    rounds: int,
    error_of: Callable[..., Any] = weighted_error,
    update: Callable[..., Any] = reweight,
) -> Any:
    """AdaBoost, with other functions in place of `weighted_error` or `reweight`."""
    stumps, alphas, w = [], [], equal_weights(y)
    for _round in range(rounds):
        stumps.append(best_stump(X, y, w))
        predicted = predict_stump(stumps[-1], X)
        if np.all(predicted == y):
            return stumps, [1.0]
        alphas.append(stump_alpha(error_of(y, predicted, w)))
        w = update(y, predicted, w, alphas[-1])
    return stumps, alphas


@ADABOOST.mistake
def weights_never_change(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Every round finds the same stump, because your weights never change. `reweight` returns new
    weights: store them in `w`, and set the equal weights only once, before the loop."""
    return boosted(X, y, rounds, update=lambda _y, _predicted, w, _alpha: w)


@ADABOOST.mistake
def from_equal_weights(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Your first two rounds are right. But you hand `reweight` the equal weights every time, so
    only the newest stump is remembered. Hand it the weights of this round."""
    equal = equal_weights(y)
    return boosted(X, y, rounds, update=lambda y, said, _w, alpha: reweight(y, said, equal, alpha))


@ADABOOST.mistake
def plain_error(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Your α comes from the share of the rows that the stump gets wrong. It must come from their
    weight in this round: use `weighted_error`."""
    return boosted(X, y, rounds, error_of=lambda y, predicted, _w: np.mean(y != predicted))


@ADABOOST.mistake
def error_for_alpha(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """You hand `reweight` the stump's error. Its last argument is α."""
    return boosted(
        X, y, rounds, update=lambda y, said, w, _a: reweight(y, said, w, weighted_error(y, said, w))
    )


@ADABOOST.mistake
def weights_of_one(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Your first weighted error is a count of rows, as it is when every weight starts at 1. The
    formula for α has no value for an error of 1 or more. Start each weight at `1 / len(y)`."""
    # The textbook's functions refuse such weights, and a student's own functions take them.
    stumps, alphas, w = [], [], np.ones(len(y))
    for _round in range(rounds):
        errors = stump_errors(X, y, w)
        from_one = errors | {(j, s, -1): 1 - errors[j, s, 1] for j, s, _sign in errors}
        stump = min(errors, key=either(errors, from_one).get)
        if (error := np.float64(errors[stump])) == 0:
            return [stump], [1.0]
        stumps.append(stump)
        alphas.append(np.log((1 - error) / error) / 2)
        w = w * np.exp(-alphas[-1] * y * predict_stump(stump, X))
        w = w / np.sum(w)
    return stumps, alphas


@ADABOOST.mistake
def perfect_stump(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """You are right unless one stump gets every row right. Its error is then 0, and its α would be
    infinite. Test for that before you work out α, and return `[stump], [1.0]`."""
    stumps, alphas = boosted(X, y, rounds)
    if stumps and np.all(predict_stump(stumps[0], X) == y):
        return either((stumps, [stump_alpha(0.0)]), (stumps, [1 / 0]), ([], []))
    return stumps, alphas


@ADABOOST.mistake
def pairs(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Your stumps and αs are right, but not in the form that is asked for. Return two lists, the
    stumps first: `return stumps, alphas`."""
    stumps, alphas = boosted(X, y, rounds)
    return either(list(zip(stumps, alphas, strict=True)), (alphas, stumps))


@ADABOOST.mistake
def one_round_only(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """You stop after the first round. See that `return stumps, alphas` comes after the loop."""
    return boosted(X, y, 1)


@ADABOOST.mistake
def rounds_off_by_one(X: np.ndarray, y: np.ndarray, rounds: int) -> Any:
    """Your stumps are right, but there is one too many or too few. Each round chooses one stump,
    and `range(rounds)` counts them."""
    return boosted(X, y, rounds + either(1, -1))
