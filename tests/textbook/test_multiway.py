"""Lesson 05's functions against the worked example, exhaustive search and scikit-learn."""

from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from autograder.exercises.multiway import branching, entropies, gains, retracting
from autograder.judge.matching import matches
from autograder.judge.worker.values import plain
from cartlib import (
    datasets,
    entropy,
    gain_ratio,
    gini,
    grow_multiway,
    information_gain,
    multiway_cost,
    predict_multiway,
    prune_multiway,
    tsallis,
)
from tests.exercises.variants import variant

ROW = st.tuples(*map(st.sampled_from, ("uvw", "pq", "st", "abc")))
TABLES = st.lists(ROW, min_size=1, max_size=14).map(np.array)
LOAN = datasets.loan()
quickly = settings(derandomize=True, deadline=None, max_examples=50)


def leaves(tree):
    return sum(node.is_leaf for node in tree.walk())


def subtrees(node):
    """Every way to prune a tree."""
    yield node.as_leaf()
    if not node.is_leaf:
        for choice in product(*map(subtrees, node.children.values())):
            yield node.with_children(dict(zip(node.children, choice, strict=True)))


def test_the_worked_gains_and_ratios():
    def rounded(score):
        return [round(score(x, LOAN.y), 3) for x in [*LOAN.X.T, np.arange(15)]]

    assert round(entropy(LOAN.y), 3) == 0.971
    assert rounded(information_gain) == [0.083, 0.324, 0.420, 0.363, 0.971]
    assert rounded(gain_ratio) == [0.052, 0.352, 0.433, 0.232, 0.249]


@given(TABLES)
@quickly
def test_the_measures_agree_with_scikit_learn(table):
    x, y = table[:, 0], table[:, -1]
    nats_of_x, nats = mutual_info_score(x, x), mutual_info_score(y, y)
    shared = mutual_info_score(x, y)
    assert entropy(y) == pytest.approx(nats / log(2))
    assert information_gain(x, y) == pytest.approx(shared / log(2))
    assert gain_ratio(x, y) == pytest.approx(shared / nats_of_x if len(set(x)) > 1 else 0)
    assert tsallis(y, 2) == pytest.approx(gini(y))
    assert tsallis(y, 0) == len(set(y)) - 1
    assert [tsallis(y, 1 + step) for step in (-1e-6, 0, 1e-6)] == pytest.approx([nats] * 3, 1e-4)


def assert_is_id3(node, table):
    y = table[:, -1]
    shared = [mutual_info_score(x, y) for x in table.T[:-1]]
    assert (node.n, node.cost) == (len(y), pytest.approx(len(y) * entropy(y)))
    assert np.sum(y == node.value) == max(np.sum(y == label) for label in y)
    assert node.is_leaf == (max(shared) < 1e-9)
    if not node.is_leaf:
        assert shared[node.feature] == pytest.approx(max(shared))
        assert set(node.children) == set(table[:, node.feature])
    for a, child in node.children.items():
        assert_is_id3(child, table[table[:, node.feature] == a])


@given(TABLES)
@quickly
def test_every_node_branches_on_a_feature_with_the_most_information(table):
    assert_is_id3(grow_multiway(table[:, :-1], table[:, -1]), table)


def test_an_id_column_fools_the_gain_and_not_the_ratio():
    X, newcomer = np.column_stack([LOAN.X, np.arange(15)]), ["young", "no", "no", "fair", 15]
    trees = [grow_multiway(X, LOAN.y, score) for score in (information_gain, gain_ratio)]
    found = [(tree.feature, leaves(tree), predict_multiway(tree, newcomer)) for tree in trees]
    assert found == [(4, 15, "yes"), (2, 3, "no")]


def test_tied_features_and_majorities_are_accepted():
    X, y = np.array([list("up"), list("vq")]), np.array(["a", "b"])
    right = branching.all_trees(X, y, information_gain)
    second = branching.grown(X, y, lambda X, y, used: None if used else 1)
    assert matches(right, plain(second), 1e-9)
    assert right.options[0].value.options == ["a", "b"]


@given(st.integers(0, 999), st.integers(0, 20))
@quickly
def test_pruning_finds_the_smallest_of_the_cheapest_subtrees(seed, quarters):
    tree, alpha = retracting.random_tree(np.random.default_rng(seed), depth=3), quarters / 4
    best = min(subtrees(tree), key=lambda t: (round(multiway_cost(t, alpha), 9), leaves(t)))
    assert prune_multiway(tree, alpha) == best


def test_retracting_only_groups_of_leaves_misses_the_best_loan_tree():
    tree = grow_multiway(LOAN.X, LOAN.y)
    costs = {leaves(t): round(multiway_cost(t, 8), 2) for t in subtrees(tree)}
    assert costs == {3: 24, 2: 24.26, 1: 22.56}
    assert leaves(prune_multiway(tree, 8)) == 1
    assert leaves(retracting.groups_of_leaves_only(tree, 8)) == 3


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("mistake", "reference", "words", "wrong", "right"),
    [
        (entropies.other_base, entropy, "ab", 0.693147, 1),
        (entropies.no_minus_sign, entropy, "ab", -1, 1),
        (entropies.log_of_zero, entropy, "aa", np.nan, 0),
        (gains.last_group_only, information_gain, "uuv aba", 0.918296, 0.251629),
        (variant(gains.zero_split_information, 1), gain_ratio, "uu ab", np.nan, 0),
    ],
)
def test_what_the_known_mistakes_give(mistake, reference, words, wrong, right):
    arguments = [np.array(list(word)) for word in words.split()]
    found = [mistake(*arguments), reference(*arguments)]
    assert found == pytest.approx([wrong, right], abs=1e-6, nan_ok=True)


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (entropy, [[]], "empty"),
        (information_gain, [["u"], ["a", "b"]], "lengths"),
        (gain_ratio, [["u", None], ["a", "b"]], "missing value"),
        (tsallis, [["a"], -1], "q must be at least 0"),
        (grow_multiway, [["u", "v"], ["a", "b"]], "2-D"),
        (prune_multiway, [retracting.tree("a"), -1], "alpha must be at least 0"),
    ],
)
def test_bad_input_is_named(function, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(*arguments)
