"""The exercise best_question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import XOR, column, large_tasks, random_table, random_task
from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.regression.search import ROUNDED_UP
from autograder.judge.worker.case_functions import absolute_error
from autograder.judge.worker.values import OneOf
from cartlib import Cost, Split, best_question, first_best, gini_cost, questions, squared_error
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    yield column(1), np.array([4]), squared_error, [], 1
    yield column(1, 2), np.array([5, 5]), squared_error, [], 1
    yield column("u", "v"), np.array([0, 1]), gini_cost, [0], 1
    yield column(2, 1, 2), np.array(["a", "a", "a"]), gini_cost, [], 1
    yield column(1, 2, 2), np.array([1, 1, 1]), gini_cost, [0], 1
    yield column(1, 1), np.array([0, 1]), squared_error, [], 1
    yield column(1, 3), np.array([0, 1e-4]), squared_error, [], 1
    yield column(3, 1, 2), np.array([9, 0, 0]), squared_error, [], 1
    yield column(1, 2, 3), np.array([0, 0, 9]), squared_error, [], 2
    yield column(1, 2, 3), np.array([0, 0, 1e-6]), squared_error, [], 1
    yield column(0, 1, 2), np.array([0, 9, 0]), squared_error, [0], 1
    yield column("u", "v", "w"), np.array(["a", "b", "a"]), gini_cost, [0], 1
    yield column(1, 2, 3, 4), np.array([0, 0, 1, 1]), squared_error, [], 1
    yield column(1, 2, 3, 4), np.array([9, 0, 0, 0]), squared_error, [], 2
    yield column(1, 2, 3, 4), np.array([0, 1, 0, 9]), squared_error, [], 2
    yield column(1, 2, 3, 4), np.array([0, 1, 1, 9]), gini_cost, [], 1
    yield column(1, 1, 2, 2), np.array([3, 5, 5, 3]), squared_error, [], 1
    yield column(1, 2, 3, 4, 5), np.array([0, 0, 0, 2, 5]), squared_error, [], 1
    yield column(5, 6, 7, 5, 7), np.array([1, 8, 2, 2, 1]), squared_error, [0], 1
    yield XOR, np.array(["a", "b", "b", "a"]), gini_cost, [], 1
    for k, n in enumerate([5, 6, 6, 7, 7, 8, 8, 9, 10, 10, 12, 12, 14, 16, 20, 24, 30, 60]):
        X, categorical = random_table(rng, n, layout=k)
        y, cost, _value = random_task(rng, n, classes=k % 2 == 0)
        yield X, y, cost, categorical, 1 + k % 3
    for k, (scale, offset) in enumerate([(1e-8, 0), (1e-8, 0), (1e6, 0), (1, 1e8)]):
        X, categorical = random_table(rng, 8, layout=k)
        yield X, rng.permutation(8) * scale + offset, squared_error, categorical, 1
    for k in range(3):
        X, categorical = random_table(rng, 11, layout=k)
        yield X, rng.integers(1, 7, 11) ** 3, absolute_error, categorical, 1
    for repeated, left, right in ROUNDED_UP:
        x = np.repeat([1, 2], [left * len(repeated), right * len(repeated)])
        yield column(*x), np.tile(repeated, left + right), squared_error, [], 1
    for X, y, categorical in large_tasks(rng):
        yield X, y, squared_error, categorical, 1 + len(y) // 20
    x = rng.permutation(120)
    yield column(*x), np.where(x > rng.integers(102, 110), 12, x % 12), gini_cost, [], 5


def losses(
    X: np.ndarray, y: np.ndarray, cost: Cost, splits: list[Split], least: int
) -> dict[Split, float]:
    """The total cost of each split that leaves at least so many rows on both sides."""
    masks = {split: split.left_rows(X) for split in splits}
    return {
        split: cost(y[left]) + cost(y[~left])
        for split, left in masks.items()
        if least <= left.sum() <= len(y) - least
    }


def allowed_losses(
    X: np.ndarray, y: np.ndarray, cost: Cost, categorical: list[int], least: int
) -> dict[Split, float]:
    """The total cost of each allowed question, from the arguments of best_question."""
    return losses(X, y, cost, questions(X, categorical), least)


def best_questions(
    X: np.ndarray, y: np.ndarray, cost: Cost, categorical: list[int], least: int
) -> OneOf | None:
    """Every right answer. With two categories, the question may ask about either."""
    either = [Split(j, categories={a}) for j in categorical for a in np.unique(X[:, j]).tolist()]
    return all_best(losses(X, y, cost, questions(X, categorical) + either, least), cost(y))


def working(X: np.ndarray, y: np.ndarray, *rest: Any) -> str:
    if len(y) > 6:
        return ""
    found = allowed_losses(X, y, *rest)
    if not found:
        return _("No question leaves enough rows on both sides.")
    costs = "; ".join(f"{split.describe()}: {number(loss)}" for split, loss in found.items())
    return _("The allowed questions and their total costs are {costs}.").format(costs=costs)


BEST_QUESTION = Exercise(
    best_question,
    cases=cases,
    accepted=best_questions,
    working=working,
    split="threshold",
    points=2,
    hints=(
        "Try every question and keep the best. `questions` lists the candidates for you, and "
        "`cost` scores a side.",
        "`split.left_rows(X)` is a mask. It picks one side's targets out of `y`, `~` turns it into "
        "the other side's, and its sum counts the rows that go left.",
        "Start an empty dict. For each question, make its mask, and skip it if either side has too "
        "few rows. Otherwise store the sum of both sides' costs under the question. Hand the dict "
        "to `first_best`, with the node's own cost as the scale.",
    ),
)


def cheapest(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """The right search, for mistakes that lie in its input or in the use of its result."""
    return first_best(allowed_losses(X, y, cost, *rest), cost(y))


@BEST_QUESTION.mistake
def weighs_twice(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your results match weighting each side's cost by its size. That is right for an impurity,
    which is a mean. A cost is already a sum over the side's rows, so its size counts twice."""
    return cheapest(X, y, lambda side: len(side) * cost(side), *rest)


@BEST_QUESTION.mistake
def cost_per_row(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your results match adding the two sides' costs per row. Then a side with one row counts as
    much as a side with a hundred. A cost already gives each row an equal say."""
    return cheapest(X, y, lambda side: cost(side) / len(side), *rest)


@BEST_QUESTION.mistake
def own_cost(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your results match one fixed cost, or a cost guessed from the type of `y`. Integers can be
    classes or amounts, and only the caller knows which. That is why `cost` is a parameter."""
    guessed = gini_cost if y.dtype.kind == "U" else squared_error
    return cheapest(X, y, either(squared_error, gini_cost, guessed), *rest)


@BEST_QUESTION.mistake
def highest_cost(*arguments: Any) -> Split | None:
    """Your results match the question that costs most. The cost is the error that is left after
    the split, so less is better."""
    found = allowed_losses(*arguments)
    return max(found, key=lambda split: found[split], default=None)


@BEST_QUESTION.mistake
def codes_as_numbers(
    X: np.ndarray, y: np.ndarray, cost: Cost, categorical: list[int], least: int
) -> Split | None:
    """Your function puts thresholds on a column of category codes. The codes are only names, and
    their order means nothing. `categorical` says which columns these are; their type does not."""
    of_text = [j for j, a in enumerate(X[0]) if isinstance(a, str)]
    return cheapest(X, y, cost, either([], of_text), least)


@BEST_QUESTION.mistake
def integers_as_categories(
    X: np.ndarray, y: np.ndarray, cost: Cost, categorical: list[int], least: int
) -> Split | None:
    """Your function treats a column of whole numbers as categories. A test for `int` or `float`
    misses NumPy's integers, and no test is needed: `categorical` lists the columns."""
    others = [j for j, a in enumerate(X[0]) if not isinstance(a, int | float)]
    return cheapest(X, y, cost, others, least)


@BEST_QUESTION.mistake
def ignores_leaf_size(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your function can choose a question that leaves fewer than `min_samples_leaf` rows on a
    side. Both sides must have at least that many."""
    categorical, least = rest
    splits = questions(X, categorical)
    enough_on_the_left = [split for split in splits if split.left_rows(X).sum() >= least]
    return first_best(losses(X, y, cost, either(splits, enough_on_the_left), 1), cost(y))


@BEST_QUESTION.mistake
def leaf_size_off_by_one(*arguments: Any) -> Split | None:
    """Your function refuses a side with exactly `min_samples_leaf` rows. That many is enough."""
    *others, least = arguments
    return cheapest(*others, least + 1)


@BEST_QUESTION.mistake
def leaf_size_afterwards(*arguments: Any) -> Split | None:
    """Your function chooses first, and gives up if the winner has too small a side. Another
    question may still be allowed, so the sizes must be looked at before the choice."""
    *others, _least = arguments
    split = cheapest(*others, 1)
    return split if split in allowed_losses(*arguments) else None


@BEST_QUESTION.mistake
def must_gain(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your function gives None when no question lowers the cost. R's rpart does so too. This
    course still takes the cheapest question, because the splits below it may gain a great deal."""
    found, own = allowed_losses(X, y, cost, *rest), cost(y)
    return first_best({split: loss for split, loss in found.items() if loss < own}, own)


@BEST_QUESTION.mistake
def gain_rounds_below_zero(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """You return None for some splits that gain nothing, because rounding makes their gain a
    little less than 0. Do not measure them against the node itself: start the best gain at
    `-np.inf`, or the lowest loss at `np.inf`."""
    found, own = allowed_losses(X, y, cost, *rest), cost(y)
    return first_best({split: loss for split, loss in found.items() if loss <= own}, own)


@BEST_QUESTION.mistake
def none_when_pure(X: np.ndarray, y: np.ndarray, *rest: Any) -> Split | None:
    """You return None when all the targets are equal. A tree does stop there, but `should_stop`
    will see to that. Here None means only that no question is allowed."""
    return None if len(set(y)) == 1 else cheapest(X, y, *rest)


@BEST_QUESTION.mistake
def fixed_tolerance(X: np.ndarray, y: np.ndarray, cost: Cost, *rest: Any) -> Split | None:
    """Your function goes wrong when the targets are tiny, as if any small difference in cost were
    no difference. What is small depends on the node's own cost: see the `scale` of `first_best`."""
    found, own = allowed_losses(X, y, cost, *rest), cost(y)
    gaining = {split: loss for split, loss in found.items() if own - loss > 1e-7}
    return either(first_best(found), first_best(gaining, own))


@BEST_QUESTION.mistake
def best_of_nothing(*arguments: Any) -> Split:
    """Your function takes the best of an empty collection. There may be no allowed question at
    all, and then the answer is None."""
    found = allowed_losses(*arguments)
    return min(found, key=lambda split: found[split])


@BEST_QUESTION.mistake
def midpoints(X: np.ndarray, *rest: Any) -> Split | None:
    """Your threshold lies halfway between two values. scikit-learn does that, and it parts these
    rows in the same way. This course follows Li Hang, and uses the observed value itself."""
    split = cheapest(X, *rest)
    if split is None or split.categories:
        return split
    above = X[~split.left_rows(X), split.feature].min()
    return replace(split, threshold=(split.threshold + above) / 2)


@BEST_QUESTION.mistake
def returns_a_pair(X: np.ndarray, *rest: Any) -> tuple[int, Any] | None:
    """You found the right question, but returned a pair as `find_split` did. A pair cannot say
    whether it means ≤ or =, so this function returns the `Split` itself."""
    split = cheapest(X, *rest)
    if split is None:
        return None
    return split.feature, min(split.categories) if split.categories else split.threshold
