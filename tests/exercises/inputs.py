"""Random inputs to every exercise, written apart from the banks. They decide which mutants differ.

Most are small and drawn from few values, so that ties, repeats and exact limits are common.
"""

from functools import cache
from itertools import islice

import numpy as np

import cartlib
from autograder.exercises import exercise
from autograder.exercises.kit import with_tolerance
from cartlib import Limits, Split

COUNT = 200


class Draw:
    """One input's parts. Each method draws afresh, for the same number of rows."""

    def __init__(self, seed):
        self.rng = np.random.default_rng([2718, seed])
        self.n = self.pick(1, 2, 3, 3, 4, 4, 5, 6, 7, 9, 12, 17, 26)

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def numbers(self, *shape):
        pool = self.pick(np.arange(3), np.arange(-4, 9), np.arange(-6, 14) / 4, np.arange(400) / 8)
        return self.rng.choice(pool, shape or self.n)

    def labels(self, *shape):
        pool = self.pick([0, 1], [1, 2, 3], [-2, 0, 5, 6], ["no", "yes"], ["p", "qq", "rrr"])
        return self.rng.choice(pool, shape or self.n)

    def bits(self):
        return self.rng.integers(2, size=self.n)

    def signs(self):
        return 2 * self.bits() - 1

    def weights(self):
        w = self.rng.integers(1, 6, self.n)
        return w / w.sum()

    def table(self):
        return self.numbers(self.n, self.pick(1, 2, 3))

    def categories(self):
        return self.labels(self.n, self.pick(1, 2, 3))

    def with_gaps(self, *shape):
        return np.where(
            self.rng.random(shape) < self.pick(0, 0.2, 0.4), np.nan, self.numbers(*shape)
        )

    def limits(self):
        depth, impurity = self.pick(None, None, 0, 1, 2, 3), self.pick(0, 0, 0, 0.25, 0.5, 2)
        return Limits(depth, self.pick(2, 2, 3, 4), self.pick(1, 1, 2, 3), impurity)

    def task(self):
        """Targets or labels, with their cost, their leaf's value and their loss."""
        return self.pick(
            (self.numbers(), cartlib.squared_error, cartlib.leaf_value, cartlib.squared_loss),
            (self.labels(), cartlib.gini_cost, cartlib.majority_class, cartlib.zero_one_loss),
        )

    def tree(self):
        return cartlib.grow_tree(self.table(), *self.task()[:3], limits=Limits(self.pick(2, 4, 9)))

    def voter(self, X, y):
        return cartlib.grow_tree(X, y, cartlib.gini_cost, cartlib.majority_class, limits=Limits(2))

    def regressors(self, X):
        limits = Limits(self.pick(1, 2))
        return [
            cartlib.grow_tree(X, self.numbers(), limits=limits)
            for _ in range(self.pick(0, 1, 2, 4))
        ]

    def sums(self):
        """A node's G and H."""
        return self.pick(*range(-12, 13)) / 4, self.pick(*range(1, 13)) / 4

    def rate(self):
        return self.pick(0.1, 0.25, 0.5, 1)


def best_question(d):
    y, cost, *_ = d.task()
    return d.table(), y, cost, d.pick([], [0]), d.pick(1, 1, 2, 3)


def grow_tree(d):
    return d.table(), *d.task()[:3], d.pick([], [0]), d.limits()


def predict_one(d):
    X = d.table()
    return cartlib.grow_tree(X, d.numbers(), categorical=d.pick([], [0])), d.pick(*X) + d.pick(
        0, 0, 1
    )


def select_subtree(d):
    X, (y, cost, value, loss) = d.table(), d.task()
    sequence = cartlib.pruning_sequence(cartlib.grow_tree(X, y, cost, value))
    return sequence, X, d.pick(y, d.rng.permutation(y)), loss


def cv_losses(d):
    folds = d.rng.permutation(d.n) % d.pick(2, 3)
    alphas = np.unique(d.rng.uniform(0, d.pick(1, 30), d.pick(1, 3)))
    X, y = d.rng.normal(size=(d.n, 1)), d.rng.normal(size=d.n).round(3)
    return X, y, folds, alphas, cartlib.grow_tree


def one_se_rule(d):
    return d.rng.permutation(d.n) + 1, abs(d.numbers()) / 4, d.rng.integers(4, size=d.n) / 4


def best_surrogate(d):
    X = d.with_gaps(d.n + 3, d.pick(2, 3))
    return X, Split(d.pick(0, 1), threshold=float(np.median(np.nan_to_num(X))))


def route_left(d):
    surrogate = d.pick(None, *[(j, d.pick(0.0, 1.0), d.pick(False, True)) for j in (0, 2)])
    return d.with_gaps(3), Split(1, threshold=d.pick(0, 1, 2)), surrogate, d.pick(False, True)


def oob_error(d):
    X, y = d.table(), d.labels()
    samples = list(d.rng.integers(d.n, size=(d.pick(1, 2, 3, 5), d.n)))
    return [d.voter(X[rows], y[rows]) for rows in samples], samples, X, y


def permutation_importance(d):
    X, y = d.table(), d.labels()
    return [d.voter(X, y)], X, y, np.random.default_rng(d.n)


def probability_tree(d):
    X, y = d.table(), d.bits()
    return d.voter(X, y), X, y


def weighted_vote(d):
    X, rounds = d.table(), range(d.pick(1, 2, 3, 5))
    stumps = [
        (int(d.rng.integers(X.shape[1])), d.pick(*X.flat).item(), d.pick(1, -1)) for _ in rounds
    ]
    return stumps, [d.pick(0.25, 0.5, 1.0, 2.0) for _ in rounds], X


MAKERS = {
    "count_leaves link_strength prune_weakest pruning_sequence": lambda d: (d.tree(),),
    "leaf_value squared_error scan_losses": lambda d: (d.numbers(),),
    "split_loss": lambda d: (d.numbers(), d.numbers(), d.pick(0, 1, 2, 2.5, 20)),
    "find_split find_split_fast": lambda d: (d.table(), d.numbers()),
    "gini majority_class entropy": lambda d: (d.labels(),),
    "gini_index": lambda d: (x := d.labels(), d.labels(), d.pick(*x).item()),
    "find_category_split": lambda d: (d.categories(), d.labels()),
    "should_stop": lambda d: (*d.task()[:2], d.pick(0, 1, 2, 3), d.limits()),
    "information_gain gain_ratio": lambda d: (d.labels(), d.labels()),
    "tsallis": lambda d: (d.labels(), d.pick(0, 0.5, 1, 1, 2, 3)),
    "grow_multiway": lambda d: (
        d.categories(),
        d.labels(),
        d.pick(cartlib.information_gain, cartlib.gain_ratio),
    ),
    "prune_multiway": lambda d: (
        cartlib.grow_multiway(d.categories(), d.labels()),
        d.pick(0, 0.5, 1, 2, 5),
    ),
    "tree_cost": lambda d: (d.tree(), d.pick(0, 0.5, 1, 7)),
    "candidate_alphas": lambda d: (np.unique([0, *abs(d.numbers())]),),
    "standard_error": lambda d: (abs(d.numbers()) * 1.0,),
    "best_subset": lambda d: (d.labels(), d.numbers()),
    "bootstrap": lambda d: (d.n + 1, np.random.default_rng(d.pick(*range(99)))),
    "majority_vote": lambda d: (d.labels(d.pick(1, 2, 3, 6), d.n),),
    "confusion_matrix": lambda d: (d.bits(), d.bits()),
    "should_flag": lambda d: (d.pick(*range(17)) / 16, d.pick(0.5, 1, 3, 7), d.pick(0.5, 1, 3)),
    "roc_area": lambda d: (d.bits(), d.numbers()),
    "weighted_gini_cost": lambda d: (d.bits(), d.pick(0.5, 1, 2, 9)),
    "predict_boosted": lambda d: (d.regressors(X := d.table()), d.rate(), X),
    "boost": lambda d: (
        d.table(),
        d.rng.normal(size=d.n).round(3),
        d.pick(0, 1, 2, 3),
        d.rate(),
        d.limits(),
    ),
    "error_curve": lambda d: (d.regressors(X := d.table()), d.rate(), X, d.numbers()),
    "early_stop": lambda d: (abs(d.numbers()) * 1.0, d.pick(1, 2, 3, 5)),
    "weighted_error": lambda d: (d.signs(), d.signs(), d.weights()),
    "best_stump": lambda d: (d.table(), d.signs(), d.weights()),
    "stump_alpha": lambda d: (d.pick(*range(1, 200)) / 200,),
    "reweight": lambda d: (d.signs(), d.signs(), d.weights(), d.pick(0, 0.3, 1, 2.5)),
    "log_loss_derivatives": lambda d: (d.bits(), d.rng.integers(-12, 13, d.n) / 4),
    "leaf_step": lambda d: (*d.sums(), d.pick(0, 0.5, 1, 3)),
    "split_gain": lambda d: (*d.sums(), *d.sums(), d.pick(0, 0.5, 1, 3), d.pick(0, 0.25, 2)),
    "best_cut": lambda d: (
        d.numbers(d.n + 1) - 1.0,
        d.rng.integers(1, 9, d.n + 1) / 4,
        d.pick(0, 1, 3),
        d.pick(0, 0.25, 2),
    ),
    "boost_classes": lambda d: (
        *(d.table(), d.bits(), d.pick(0, 1, 2, 3), d.rate()),
        *(d.pick(1, 2), d.pick(0.5, 1, 2), d.pick(0, 0.1, 0.4)),
    ),
    "adaboost": lambda d: (d.table(), d.signs(), d.pick(0, 1, 2, 3, 4)),
}


def maker(name):
    return globals().get(name) or next(m for names, m in MAKERS.items() if name in names.split())


@cache
def independent_cases(name):
    """Cases with their right answers. An input that the reference refuses is left out."""
    drawn = (with_tolerance(maker(name)(Draw(seed))) for seed in range(5 * COUNT))
    cases = (case for arguments in drawn for case in exercise(name).if_sound(arguments))
    return list(islice(cases, COUNT if exercise(name).calls == 1 else COUNT // 8))
