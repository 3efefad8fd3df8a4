"""Weakest-link pruning against the worked example, exhaustive search and scikit-learn."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from autograder.exercises import exercise
from autograder.exercises.pruning.trees import grown, with_costs
from cartlib import (
    Limits,
    Node,
    Split,
    count_leaves,
    datasets,
    gini_cost,
    grow_tree,
    link_strength,
    majority_class,
    predict,
    prune_weakest,
    pruning_sequence,
    subtree_at,
    tree_cost,
)

T0 = grow_tree(datasets.pruning_t0().X, datasets.pruning_t0().y)
quickly = settings(derandomize=True, deadline=None, max_examples=80)
targets = st.lists(st.integers(0, 6), min_size=1, max_size=9)


def subtrees(node):
    yield node.as_leaf()
    if not node.is_leaf:
        for left, right in product(subtrees(node.left), subtrees(node.right)):
            yield node.with_children(left, right)


def exact_cost(tree, alpha):
    """C_α in fractions. The costs of a few whole numbers have small denominators."""
    leaves = [t for t in tree.walk() if t.is_leaf]
    return sum(Fraction(t.cost).limit_denominator(1000) + alpha for t in leaves)


def alphas_of(sequence):
    return [alpha for alpha, _tree in sequence]


def sizes_of(sequence):
    return [count_leaves(tree) for _alpha, tree in sequence]


def test_the_worked_example():
    assert [t.cost for t in T0.walk()] == [57, 11, 4, 4, 16, 4, 10, 4.5, 4.5]
    assert [link_strength(t) for t in T0.inner_nodes()] == [9, 3, 1.5, 1]
    assert [
        (alpha, count_leaves(tree), tree_cost(tree, 0), tree_cost(tree, alpha))
        for alpha, tree in pruning_sequence(T0)
    ] == [(0, 5, 21, 21), (1, 4, 22, 26), (2, 3, 24, 30), (3, 2, 27, 33), (30, 1, 57, 87)]


@quickly
@given(targets, st.booleans())
def test_the_sequence_holds_the_smallest_best_subtree_at_every_alpha(y, as_classes):
    full = grown(*("abc"[value % 3] for value in y)) if as_classes else grown(*y)
    sequence = pruning_sequence(full)
    corners = [Fraction(alpha).limit_denominator(100_000) for alpha in alphas_of(sequence)]
    just_before = [corner * Fraction(999_999, 1_000_000) for corner in corners]
    for alpha in [*corners, *just_before, corners[-1] + 100]:
        best = min(subtrees(full), key=lambda tree: (exact_cost(tree, alpha), count_leaves(tree)))
        assert subtree_at(sequence, float(alpha)) == best
    assert all(a < b for a, b in pairwise(corners))


@quickly
@given(targets, st.sampled_from([1e-9, 0.1, 1e9 / 7]))
def test_the_unit_of_the_costs_changes_only_the_unit_of_alpha(y, unit):
    def scaled(t):
        t = t if t.is_leaf else t.with_children(scaled(t.left), scaled(t.right))
        return replace(t, cost=t.cost * unit)

    plain, other = pruning_sequence(grown(*y)), pruning_sequence(scaled(grown(*y)))
    assert sizes_of(other) == sizes_of(plain)
    assert np.divide(alphas_of(other), unit) == pytest.approx(alphas_of(plain))


@pytest.mark.parametrize("seed", range(3))
def test_regression_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 1000, (60, 3))
    y = X[:, 0] / 200 + rng.normal(size=60)
    sequence = pruning_sequence(grow_tree(X, y, limits=Limits(min_samples_leaf=2)))
    peer = DecisionTreeRegressor(min_samples_leaf=2, random_state=0)
    path = peer.cost_complexity_pruning_path(X, y)
    assert alphas_of(sequence) == pytest.approx(path.ccp_alphas * 60)
    for alpha in (0.3, 1, 3, 10):
        theirs = peer.set_params(ccp_alpha=alpha / 60).fit(X, y).predict(X)
        assert predict(subtree_at(sequence, alpha), X) == pytest.approx(theirs)


def test_classification_agrees_with_scikit_learn():
    wine = datasets.wine()
    tree = grow_tree(wine.X, wine.y, gini_cost, majority_class, limits=Limits(max_depth=3))
    peer = DecisionTreeClassifier(max_depth=3, random_state=0)
    path, sequence = peer.cost_complexity_pruning_path(wine.X, wine.y), pruning_sequence(tree)
    assert alphas_of(sequence) == pytest.approx(path.ccp_alphas * len(wine))
    assert [tree_cost(t, 0) for _a, t in sequence] == pytest.approx(path.impurities * len(wine))


@pytest.mark.parametrize(
    ("tree", "alphas", "sizes"),
    [
        (grown(5), [0], [1]),
        (grown(0, 1, 0), [0, 1 / 3], [3, 1]),
        (grown(0, 1, 9), [0, 0.5, 289 / 6], [3, 2, 1]),
        (grown(0, 1, 10, 11), [0, 0.5, 100], [4, 2, 1]),
        (grown(0.1, 0.2, 10.1, 10.2), [0, 0.005, 100], [4, 2, 1]),
        (with_costs((4, (0.3, 0.1, 0.2), 2)), [0, 1.7], [2, 1]),
        (with_costs((0.8, 0.1, 0.7)), [0], [1]),
    ],
)
def test_ties_rounding_and_links_that_save_nothing(tree, alphas, sizes):
    assert alphas_of(pruning_sequence(tree)) == pytest.approx(alphas)
    assert sizes_of(pruning_sequence(tree)) == sizes


MIXED = Node(6, "a", 3.0, Split(0, threshold=1), Node(2, "a", 1.0), Node(4, "a", 2.0))


@pytest.mark.parametrize(
    ("name", "mistake", "arguments", "measure", "wrong"),
    [
        ("tree_cost", "without_row_counts", (MIXED, 0), float, 1),
        ("tree_cost", "divided_by_rows", (grown(0, 2).as_leaf(), 0), float, 1),
        ("tree_cost", "alpha_per_node", (grown(0, 2), 1), float, 3),
        ("link_strength", "divides_by_all_leaves", (grown(0, 2),), float, 1),
        ("link_strength", "wrong_way_round", (grown(0, 2),), float, -2),
        ("link_strength", "children_for_leaves", (grown(0, 1, 10, 11),), float, 100),
        ("prune_weakest", "twigs_only", (grown(0, 1, 0),), count_leaves, 2),
        ("prune_weakest", "one_at_a_time", (grown(0, 1, 10, 11),), count_leaves, 3),
        ("prune_weakest", "exact_comparison", (grown(0.1, 0.2, 10.1, 10.2),), count_leaves, 3),
        ("prune_weakest", "nothing_cut", (grown(0, 2),), count_leaves, 2),
        ("pruning_sequence", "stops_before_the_root", (grown(0, 1, 9),), sizes_of, [3, 2]),
        ("pruning_sequence", "same_tree_each_time", (grown(0, 1, 9),), sizes_of, [3, 3, 3]),
        ("pruning_sequence", "stale_strengths", (grown(0, 1, 9),), alphas_of, [0, 0.5, 73 / 3]),
    ],
)
def test_what_the_mistakes_give(name, mistake, arguments, measure, wrong):
    function = next(m.function for m in exercise(name).mistakes if m.name == mistake)
    assert measure(function(*arguments)) == pytest.approx(wrong)
    assert measure(exercise(name).reference(*arguments)) != pytest.approx(wrong)


def test_a_leaf_has_nothing_to_cut():
    assert prune_weakest(T0.as_leaf()) == T0.as_leaf()
    with pytest.raises(ValueError, match="leaf"):
        link_strength(T0.as_leaf())


@pytest.mark.parametrize("alpha", [-1, float("nan")])
def test_an_impossible_alpha_is_refused(alpha):
    with pytest.raises(ValueError, match="alpha must be at least 0"):
        tree_cost(T0, alpha)
    with pytest.raises(ValueError, match="alpha must be at least 0"):
        subtree_at(pruning_sequence(T0), alpha)
