"""Lesson 09's functions against exact chances and scikit-learn, and its checks against luck."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chisquare
from sklearn import inspection
from sklearn.ensemble import RandomForestClassifier

from autograder.exercises.forests import importance, out_of_bag, questions, sampling, voting
from autograder.exercises.forests.voters import fork, leaf, stump
from cartlib import (
    bootstrap,
    datasets,
    majority_vote,
    oob_error,
    permutation_importance,
    predict_forest,
)


def test_every_sample_is_equally_likely():
    rng = np.random.default_rng(0)
    counts = Counter(tuple(bootstrap(3, rng)) for _draw in range(2700))
    assert set(counts) == set(product(range(3), repeat=3))
    assert chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize(
    ("function", "rows", "left_out", "distinct"),
    [
        (bootstrap, 100, 0.366032, 500),
        (sampling.no_replacement, 100, 0, 1),
        (sampling.short_sample, 20, 0.8, 500),
    ],
)
def test_what_a_sample_of_100_rows_leaves_out(function, rows, left_out, distinct):
    rng = np.random.default_rng(0)
    samples = [tuple(sorted(function(100, rng))) for _draw in range(500)]
    assert ({len(sample) for sample in samples}, len(set(samples))) == ({rows}, distinct)
    assert np.mean([1 - len(set(s)) / 100 for s in samples]) == pytest.approx(left_out, abs=0.005)


def test_the_chances_that_are_worked_out_by_hand():
    missed = [0 not in sample for sample in product(range(4), repeat=4)]
    outvoted = [draws.count(0) >= 2 for draws in product(range(5), repeat=3)]
    offered = [0 in drawn for drawn in permutations(range(13), 3)]
    asked = [questions.LEFT_OUT_OF_FOUR, questions.THREE_VOTERS, questions.FEATURE_OFFERED]
    assert list(map(np.mean, [missed, outvoted, offered])) == [q.right for q in asked]


@settings(derandomize=True, deadline=None)
@given(arrays(int, st.tuples(st.integers(1, 7), st.integers(1, 5)), elements=st.integers(-2, 2)))
def test_the_smallest_of_the_commonest_labels_wins(votes):
    winners = [max(sorted(ballots), key=ballots.count) for ballots in votes.T.tolist()]
    assert majority_vote(votes).tolist() == winners


def test_what_the_mistaken_votes_give():
    assert voting.position_not_label(np.array([[5], [7], [7]])) == [1]
    assert len(voting.one_winner_per_tree(np.zeros((3, 2)))) == 3
    with pytest.raises(ValueError, match="negative"):
        voting.integer_votes(np.array([[-1], [-1], [1]]))


def peer(size, **options):
    """A forest of scikit-learn's with pure leaves, the same trees as Nodes, and its rows."""
    wine = datasets.wine().select("alcohol", "ash", "hue")
    X, y = wine.X.astype(np.float32).astype(float), wine.y
    forest = RandomForestClassifier(size, random_state=0, **options).fit(X, y)

    def as_node(tree, t=0):
        if tree.children_left[t] < 0:
            return leaf(forest.classes_[tree.value[t].argmax()])
        children = (as_node(tree, side[t]) for side in (tree.children_left, tree.children_right))
        return fork(tree.feature[t], tree.threshold[t], *children)

    return forest, [as_node(member.tree_) for member in forest.estimators_], X, y


def test_the_vote_and_its_out_of_bag_error_are_scikit_learns():
    forest, trees, X, y = peer(31, oob_score=True)
    assert predict_forest(trees, X + 0.1).tolist() == forest.predict(X + 0.1).tolist()
    error = oob_error(trees, forest.estimators_samples_, X, y)
    assert error == pytest.approx(1 - forest.oob_score_)


def test_importances_are_scikit_learns_on_average():
    forest, trees, X, y = peer(3)
    rng = np.random.default_rng(0)
    ours = np.mean([permutation_importance(trees, X, y, rng) for _repeat in range(30)], axis=0)
    theirs = inspection.permutation_importance(forest, X, y, n_repeats=100, random_state=0)
    assert ours == pytest.approx(theirs.importances_mean, abs=0.015)


def test_the_forest_that_is_judged_by_hand():
    trees = [stump(0, 1, "a", "b"), stump(0, 2, "a", "b"), stump(0, 0, "a", "b")]
    samples = list(np.array([[0, 0, 2, 2], [0, 3, 3, 3], [0, 2, 3, 3]]))
    forest = trees, samples, np.arange(4)[:, None], np.array(list("aabb"))
    assert oob_error(*forest) == questions.OOB_BY_HAND.right
    assert out_of_bag.counts_unjudged_rows(*forest) == 1 / 4
    assert out_of_bag.every_tree_votes(*forest) == 0
    assert out_of_bag.error_of_single_votes(*forest) == 2 / 5


def test_there_is_no_out_of_bag_error_without_a_judge():
    assert np.isnan(oob_error([leaf("a")], [[0]], [[1]], ["a"]))


@pytest.mark.parametrize("labels", ["aabbcc", "abbbbc", "cbcaba"])
def test_luck_cannot_fail_a_true_permutation_importance(labels):
    """From every shuffle of six rows, the exact chance that the calls' mean is out of range."""
    trees, draws = [fork(0, 1, stump(1, 0, "a", "b"), leaf("c"))], importance.CALLS - 1
    X, y = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [1, 0], [2, 1]]), np.array(list(labels))
    tables = (np.c_[x, X[:, 1]] for x in permutations(X[:, 0]))
    wrong = [np.sum(predict_forest(trees, table) != y) for table in tables]
    chances = (np.polynomial.Polynomial(np.bincount(wrong) / len(wrong)) ** draws).coef
    means = (np.arange(len(chances)) / draws - wrong[0]) / 6
    allowed = importance.mean_rise(trees, X, y, 0)
    assert (allowed.low + allowed.high) / 2 == pytest.approx(chances @ means)
    allowed = importance.possible(allowed, wrong[0] / 6)
    assert round(allowed.low * 6, 6) >= -wrong[0]
    assert round(allowed.high * 6, 6) <= 6 - wrong[0]
    assert chances[(means < allowed.low) | (means > allowed.high)].sum() < 1e-10


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (bootstrap, (-1, None), "at least 0"),
        (majority_vote, ([],), "empty"),
        (majority_vote, ([[1], ["1"]],), "mixes"),
        (oob_error, ([leaf("a")], [], [[1]], ["a"]), "lengths"),
        (permutation_importance, ([leaf("a")], [[np.nan]], ["a"], None), "missing value"),
    ],
)
def test_bad_input_is_refused(function, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(*arguments)
