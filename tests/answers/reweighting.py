"""Answers to the exercises of lesson 13."""

import math

import numpy as np

from cartlib import best_stump, predict_stump, reweight, stump_alpha, weighted_error


def weighted_error__right_by_a_loop(y, predicted, w):
    return sum(weight for a, b, weight in zip(y, predicted, w, strict=True) if a != b)


def weighted_error__right_from_the_products(y, predicted, w):
    return w @ (1 - y * predicted) / 2


def weighted_error__right_as_an_average(y, predicted, w):
    return np.average(y != predicted, weights=w)


def weighted_error__wrong_takes_a_mean(y, predicted, w):
    return sum(w[i] for i in range(len(y)) if y[i] != predicted[i]) / len(y)


def weighted_error__wrong_right_rows(y, predicted, w):
    return np.dot(w, y * predicted > 0)


def weighted_error__unlisted_misses_only(y, predicted, w):
    return np.sum(w[predicted < y])


def best_stump__right_three_loops(X, y, w):
    best, lowest = None, math.inf
    for j in range(X.shape[1]):
        for s in sorted(set(X[:, j]))[:-1]:
            for sign in (1, -1):
                error = weighted_error(y, predict_stump((j, s, sign), X), w)
                if error < lowest:
                    best, lowest = (j, s, sign), error
    return best


def best_stump__right_last_tie_by_running_sums(X, y, w):
    found = []
    for j, x in enumerate(X.T):
        values, place = np.unique(x, return_inverse=True)
        left = np.cumsum(np.bincount(place, w * y))
        for s, lead in zip(values[:-1], 2 * left[:-1] - left[-1], strict=True):
            found.append((round(abs(lead), 12), j, s, 1 if lead > 0 else -1))
    return list(max(found)[1:])


def best_stump__wrong_one_sign(X, y, w):
    stumps = [(j, s, 1) for j in range(X.shape[1]) for s in np.unique(X[:, j])[:-1]]
    return min(stumps, key=lambda stump: weighted_error(y, predict_stump(stump, X), w))


def best_stump__wrong_empty_side(X, y, w):
    stumps = [(j, s, sign) for j in range(X.shape[1]) for s in X[:, j] for sign in (-1, 1)]
    return min(stumps, key=lambda stump: weighted_error(y, predict_stump(stump, X), w))


def best_stump__wrong_sign_reversed(X, y, w):
    stumps = [(j, s, c) for j, x in enumerate(X.T) for s in np.unique(x)[:-1] for c in (1, -1)]
    return max(stumps, key=lambda stump: weighted_error(y, predict_stump(stump, X), w))


def best_stump__unlisted_squared_weights(X, y, w):
    stumps = [(j, s, c) for j, x in enumerate(X.T) for s in np.unique(x)[:-1] for c in (1, -1)]
    return min(stumps, key=lambda stump: np.sum(w[predict_stump(stump, X) != y] ** 2))


def stump_alpha__right_two_logarithms(error):
    return 0.5 * (math.log(1 - error) - math.log(error))


def stump_alpha__right_by_a_root(error):
    return np.log(np.sqrt(1 / error - 1))


def stump_alpha__wrong_no_half(error):
    return math.log(1 / error - 1)


def stump_alpha__wrong_other_base(error):
    return 0.5 * math.log((1 - error) / error, 2)


def stump_alpha__unlisted_no_logarithm(error):
    return (1 - error) / error / 2


def reweight__right_row_by_row(y, predicted, w, alpha):
    new = [w[i] * math.exp(-alpha if y[i] == predicted[i] else alpha) for i in range(len(w))]
    total = sum(new)
    return [weight / total for weight in new]


def reweight__right_wrong_rows_only(y, predicted, w, alpha):
    new = w.copy()
    new[y != predicted] *= np.exp(2 * alpha)
    return new / new.sum()


def reweight__wrong_not_normalised(y, predicted, w, alpha):
    return w * np.exp(-alpha * y * predicted) / np.sum(w)


def reweight__wrong_one_side_only(y, predicted, w, alpha):
    new = np.where(y == predicted, w * np.exp(-alpha), w)
    return new / new.sum()


def reweight__unlisted_adds_the_factor(y, predicted, w, alpha):
    new = w + np.exp(-alpha * y * predicted)
    return new / new.sum()


def weighted_vote__right_row_by_row(stumps, alphas, X):
    classes = []
    for row in X:
        votes = [sign if row[j] <= s else -sign for j, s, sign in stumps]
        classes.append(-1 if np.dot(alphas, votes) < 0 else 1)
    return classes


def weighted_vote__right_by_two_tallies(stumps, alphas, X):
    tally = {1: np.zeros(len(X)), -1: np.zeros(len(X))}
    for m, stump in enumerate(stumps):
        for sign in tally:
            tally[sign] += alphas[m] * (predict_stump(stump, X) == sign)
    return 2.0 * (tally[1] >= tally[-1]) - 1


def weighted_vote__wrong_draws(stumps, alphas, X):
    return np.sign(sum(alphas[m] * predict_stump(stump, X) for m, stump in enumerate(stumps)))


def weighted_vote__wrong_returns_the_score(stumps, alphas, X):
    return sum(alphas[m] * predict_stump(stump, X) for m, stump in enumerate(stumps))


def weighted_vote__unlisted_squared_alphas(stumps, alphas, X):
    score = sum(alphas[m] ** 2 * predict_stump(stump, X) for m, stump in enumerate(stumps))
    return np.where(score >= 0, 1, -1)


def adaboost__right_as_in_the_hint(X, y, rounds):
    w = np.ones(len(y)) / len(y)
    stumps, alphas = [], []
    while len(stumps) < rounds:
        stump = best_stump(X, y, w)
        error = weighted_error(y, predict_stump(stump, X), w)
        if error == 0:
            return [stump], [1]
        stumps.append(stump)
        alphas.append(stump_alpha(float(error)))
        w = np.array(reweight(y, predict_stump(stump, X), w, float(alphas[-1])), dtype=float)
    return stumps, alphas


def adaboost__right_from_the_loss_so_far(X, y, rounds):
    score, found = np.zeros(len(y)), []
    for _round in range(rounds):
        w = np.exp(-y * score) / np.sum(np.exp(-y * score))
        j, s, sign = best_stump(X[:, ::-1], y, w)
        stump = X.shape[1] - 1 - j, s, sign
        said = predict_stump(stump, X)
        if (said == y).all():
            return (stump,), np.ones(1)
        found.append((stump, np.log(w[said == y].sum() / w[said != y].sum()) / 2))
        score += found[-1][1] * said
    return tuple(zip(*found, strict=True)) or ((), ())


def adaboost__wrong_weights_never_change(X, y, rounds):
    stumps, alphas, w = [], [], np.ones(len(y)) / len(y)
    for _round in range(rounds):
        stumps.append(best_stump(X, y, w))
        said = predict_stump(stumps[-1], X)
        if weighted_error(y, said, w) == 0:
            return stumps, [1.0]
        alphas.append(stump_alpha(weighted_error(y, said, w)))
        reweight(y, said, w, alphas[-1])
    return stumps, alphas


def adaboost__wrong_perfect_stump(X, y, rounds):
    stumps, alphas, w = [], [], np.ones(len(y)) / len(y)
    for _round in range(rounds):
        stumps.append(best_stump(X, y, w))
        said = predict_stump(stumps[-1], X)
        alphas.append(stump_alpha(weighted_error(y, said, w)))
        w = reweight(y, said, w, alphas[-1])
    return stumps, alphas


def adaboost__wrong_weights_of_one(X, y, rounds):
    stumps, alphas, w = [], [], np.ones(len(y))
    for _round in range(rounds):
        best, lowest = None, math.inf
        for j, x in enumerate(X.T):
            for stump in [(j, s, sign) for s in np.unique(x)[:-1] for sign in (-1, 1)]:
                if (error := w @ (predict_stump(stump, X) != y)) < lowest:
                    best, lowest = stump, error
        if lowest == 0:
            return [best], [1.0]
        stumps.append(best)
        alphas.append(np.log(1 / lowest - 1) / 2)
        j, s, sign = best
        w = w * np.exp(-alphas[-1] * y * np.where(X[:, j] <= s, sign, -sign))
        w /= w.sum()
    return stumps, alphas


def adaboost__unlisted_half_steps(X, y, rounds):
    stumps, alphas, w = [], [], np.ones(len(y)) / len(y)
    for _round in range(rounds):
        stumps.append(best_stump(X, y, w))
        said = predict_stump(stumps[-1], X)
        if weighted_error(y, said, w) == 0:
            return stumps, [1.0]
        alphas.append(stump_alpha(weighted_error(y, said, w)) / 2)
        w = reweight(y, said, w, alphas[-1])
    return stumps, alphas
