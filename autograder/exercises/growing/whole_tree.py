"""The exercise grow_tree."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from autograder.exercises.growing.asking import best_questions
from autograder.exercises.growing.tables import XOR, column, large_tasks, random_table, random_task
from autograder.exercises.kit import Exercise, either
from autograder.judge.worker.case_functions import absolute_error
from autograder.judge.worker.values import OneOf
from cartlib import (
    Cost,
    Label,
    Limits,
    Node,
    Split,
    best_question,
    gini_cost,
    grow_tree,
    leaf_value,
    majority_class,
    should_stop,
    squared_error,
)


class GrowthRules(NamedTuple):
    """The arguments of grow_tree that every call hands on unchanged."""

    cost: Cost
    value: Callable[[np.ndarray], Label]
    categorical: Collection[int]
    limits: Limits


def cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    numbers, classes = (squared_error, leaf_value), (gini_cost, majority_class)
    four, steps = column(1, 2, 3, 4), np.array([0, 1, 10, 11])
    yield column(1), np.array([5]), *numbers, [], Limits()
    yield column(1, 2), np.array([5, 5]), *numbers, [], Limits()
    yield column(1, 2), np.array([0, 1]), *numbers, [], Limits()
    yield column(1, 2), np.array([0, 1]), *numbers, [], Limits(max_depth=0)
    yield column(1, 2), np.array([0, 1e-9]), *numbers, [], Limits()
    yield column(1, 1), np.array([0, 1]), *numbers, [], Limits()
    yield column(1, 1, 1), np.array([0, 0, 1]), *classes, [], Limits()
    yield column(1, 2, 3), np.array(["a", "b", "a"]), *classes, [], Limits()
    yield column("u", "v", "w"), np.array([0, 1, 5]), *numbers, [0], Limits()
    yield column(0, 1, 2), np.array([0, 9, 1]), *numbers, [0], Limits()
    yield four, steps, *numbers, [], Limits(max_depth=1)
    yield four, steps, *numbers, [], Limits(min_samples_split=3)
    yield four, steps, *numbers, [], Limits(min_impurity=1)
    yield four, np.array([9, 0, 0, 0]), *numbers, [], Limits(min_samples_leaf=2)
    yield column(1, 1, 2, 2), np.array([3, 5, 5, 3]), *numbers, [], Limits()
    yield XOR, np.array(["a", "b", "b", "a"]), *classes, [], Limits()
    yield column(*range(14)), 3 ** np.arange(14), *numbers, [], Limits()
    yield column(*range(7)), 3 ** np.arange(7)[::-1], *numbers, [], Limits()
    yield column(1, 2, 3), np.array([0, 1, 1]), *classes, [], Limits()
    yield column(1, 2, 3), np.array([1, 1, 0]), *classes, [], Limits()
    yield column(*range(7)), 3 ** np.arange(7), absolute_error, leaf_value, [], Limits(max_depth=3)
    # Ties multiply from level to level, so only small tables are grown in full.
    sizes = [(n, Limits()) for n in (4, 5, 5, 6, 6, 6, 7, 7)] + [
        (8, Limits(min_samples_split=4)),
        (9, Limits(min_samples_leaf=2)),
        (9, Limits(max_depth=3, min_impurity=0.41)),
        (10, Limits(max_depth=2)),
        (12, Limits(max_depth=3, min_samples_leaf=3)),
        (30, Limits(max_depth=2, min_samples_leaf=4)),
    ]
    for k, (n, limits) in enumerate(sizes):
        X, categorical = random_table(rng, n, layout=k)
        yield X, *random_task(rng, n, classes=k % 2 == 0), categorical, limits
    for X, y, categorical in large_tasks(rng):
        yield X, y, *numbers, categorical, Limits(max_depth=3 if len(y) > 100 else 1)
    x = np.repeat(np.arange(7), rng.permutation(7) + 3)
    yield column(*x), np.char.add("variety ", x.astype(str)), *classes, [], Limits()


def all_trees(X: np.ndarray, y: np.ndarray, *given: Any) -> Any:
    """Every tree that some choice among tied questions gives."""
    cost, value, categorical, limits = given

    @cache
    def trees(rows: tuple[int, ...], depth: int) -> Any:
        here = np.array(rows)
        leaf = Node(len(here), value(y[here]), cost(y[here]))
        if should_stop(y[here], cost, depth, limits):
            return leaf
        best = best_questions(X[here], y[here], cost, categorical, limits.min_samples_leaf)
        options = []
        for split in best.options if best else []:
            yes = split.left_rows(X[here])
            left, right = (trees(tuple(side), depth + 1) for side in (here[yes], here[~yes]))
            options.append(replace(leaf, split=split, left=left, right=right))
        if len(options) == 1:  # Each OneOf on a path doubles the time that a comparison takes.
            return options[0]
        return OneOf(options) if options else leaf

    return trees(tuple(range(len(y))), 0)


GROW_TREE = Exercise(
    grow_tree,
    cases=cases,
    accepted=all_trees,
    points=3,
    hints=(
        "Write the work of one node only. Trust that a call on fewer rows returns the right "
        "subtree for them.",
        "A node is a leaf in two cases: `should_stop` says so, or `best_question` gives None. "
        "Otherwise one mask, `split.left_rows(X)`, divides both `X` and `y`.",
        "Work out the node's rows, value and cost. Return a leaf if it should stop. Find the best "
        "question, with `limits.min_samples_leaf`, and return a leaf if there is none. Call "
        "`grow_tree` on each side, one level deeper and with every other argument handed on. "
        "Return a `Node` with the question and both subtrees.",
    ),
)


def ask(X: np.ndarray, y: np.ndarray, rules: GrowthRules, path: list[Split]) -> Split | None:
    """The right question for the node that lies below the questions of `path`; None for a leaf."""
    if should_stop(y, rules.cost, len(path), rules.limits):
        return None
    return best_question(X, y, rules.cost, rules.categorical, rules.limits.min_samples_leaf)


def grown(
    X: np.ndarray, y: np.ndarray, given: tuple[Any, ...], choose: Callable = ask, **below: Any
) -> Node:
    """The tree in which `choose` stands for `ask`, and `below` replaces rules under the root."""

    def grow(X: np.ndarray, y: np.ndarray, path: list[Split]) -> Node:
        rules = GrowthRules(*given)._replace(**below) if path else GrowthRules(*given)
        facts = len(y), rules.value(y), rules.cost(y)
        if (split := choose(X, y, rules, path)) is None:
            return Node(*facts)
        yes, path = split.left_rows(X), [*path, split]
        return Node(*facts, split, grow(X[yes], y[yes], path), grow(X[~yes], y[~yes], path))

    return grow(X, y, [])


def rebuilt(node: Node, join: Callable[[Node, Node, Node], Node]) -> Node:
    """The tree in which join(node, left, right) has made each inner node."""
    if node.is_leaf:
        return node
    return join(node, rebuilt(node.left, join), rebuilt(node.right, join))


@GROW_TREE.mistake
def depth_stands_still(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your tree grows past `max_depth`, as if every node were at depth 0. A call knows how deep it
    is only if its parent tells it."""
    return grown(X, y, given, lambda X, y, rules, path: ask(X, y, rules, []))


@GROW_TREE.mistake
def depth_off_by_one(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your tree misses `max_depth` by one level. The root has depth 0, so `max_depth=1` allows one
    question and two leaves."""
    *others, limits = given
    if limits.max_depth is not None:
        limits = replace(limits, max_depth=max(limits.max_depth + either(-1, 1), 0))
    return grown(X, y, (*others, limits))


@GROW_TREE.mistake
def rules_not_handed_on(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your root obeys the arguments that it was given, but the nodes below it do not. An argument
    that is left out of a recursive call falls back to its default."""
    defaults = GrowthRules(squared_error, leaf_value, (), Limits())
    left_out = either(
        ["limits"],
        ["categorical"],
        ["cost", "value", "categorical", "limits"],
        ["cost", "value", "categorical"],
        ["cost", "value"],
    )
    return grown(X, y, given, **{name: getattr(defaults, name) for name in left_out})


@GROW_TREE.mistake
def leaf_size_not_handed_on(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your tree has leaves with fewer rows than `limits.min_samples_leaf`. `should_stop` does not
    look at that limit, and `best_question` knows it only if you pass it."""
    *others, limits = given
    return grown(X, y, (*others, replace(limits, min_samples_leaf=1)))


@GROW_TREE.mistake
def no_question_left(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your function expects a question wherever `should_stop` lets it go on. But equal rows can
    have different targets, and a leaf size can rule every question out. Such a node is a leaf."""

    def choose(X: np.ndarray, y: np.ndarray, rules: GrowthRules, path: list[Split]) -> Split | None:
        split: Any = ask(X, y, rules, path)
        if not should_stop(y, rules.cost, len(path), rules.limits):
            split.left_rows(X)
        return split

    return grown(X, y, given, choose)


@GROW_TREE.mistake
def stops_at_zero_gain(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your tree stops where the best question does not lower the cost. R's rpart does so too. This
    course goes on, as scikit-learn does, because the splits below may gain a great deal."""

    def choose(X: np.ndarray, y: np.ndarray, rules: GrowthRules, path: list[Split]) -> Split | None:
        if (split := ask(X, y, rules, path)) is None:
            return None
        yes = split.left_rows(X)
        return split if rules.cost(y[yes]) + rules.cost(y[~yes]) < rules.cost(y) else None

    return grown(X, y, given, choose)


def without(X: np.ndarray, columns: list[int]) -> np.ndarray:
    """X with these columns made constant, so that they offer no question."""
    X = X.copy()
    X[:, columns] = X[0, columns]
    return X


@GROW_TREE.mistake
def discards_the_feature(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your tree never returns to a feature that it has asked about. That is the rule of ID3. One
    yes-or-no question seldom uses a feature up, so CART offers every feature at every node."""

    def choose(X: np.ndarray, y: np.ndarray, rules: GrowthRules, path: list[Split]) -> Split | None:
        spent = either(path, [split for split in path if split.categories])
        return ask(without(X, [split.feature for split in spent]), y, rules, path)

    return grown(X, y, given, choose)


@GROW_TREE.mistake
def own_value(X: np.ndarray, y: np.ndarray, cost: Cost, value: Callable, *rest: Any) -> Node:
    """Your nodes predict a mean where the labels are classes. Integers can be classes too, and only
    the caller knows. That is why `value` is a parameter."""
    guessed = majority_class if y.dtype.kind == "U" else leaf_value
    return grown(X, y, (cost, either(guessed, leaf_value), *rest))


@GROW_TREE.mistake
def sides_swapped(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your children have changed places. The rows that answer "yes" belong on the left, which is
    where `predict_one` will send them."""
    return rebuilt(grown(X, y, given), lambda node, left, right: node.with_children(right, left))


@GROW_TREE.mistake
def cost_after_the_split(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your inner nodes record the cost that is left after splitting. Each should record what it
    would cost as a leaf: pruning will need that to judge whether the split was worth making."""

    def join(node: Node, left: Node, right: Node) -> Node:
        return replace(node.with_children(left, right), cost=node.left.cost + node.right.cost)

    return rebuilt(grown(X, y, given), join)


@GROW_TREE.mistake
def only_leaves_have_values(X: np.ndarray, y: np.ndarray, *given: Any) -> Node:
    """Your inner nodes have no value. They need one too, because pruning may turn any of them into
    a leaf."""
    return rebuilt(
        grown(X, y, given), lambda node, *sides: replace(node.with_children(*sides), value=None)
    )
