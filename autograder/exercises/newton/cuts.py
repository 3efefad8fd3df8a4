"""The best cut of a histogram."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.newton.leaves import LAMBDAS
from cartlib import best_cut, split_gain
from cartlib.i18n import _
from cartlib.text import number


def cut_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, float, float]]:
    for bin_G, bin_H, lam, gamma in (
        ([-2, 2], [1, 1], 1, 0),
        ([-2, 4], [1, 2], 1, 1),
        ([2, 2], [1, 1], 1, 0),  # The only cut loses.
        ([-2, -2, 3], [1, 1, 2], 1, 0),
        ([3, -2, -2], [2, 1, 1], 1, 0),
        ([1, -2, 1], [1, 1, 1], 1, 0),  # Two cuts tie.
        ([1, 2, 3], [1, 1, 1], 2, 0),
        ([-1, -1, 2], [1, 1, 1], 1, 5),
        ([-1, -2, 2, 1], [0.5, 1, 1, 2], 0, 0),
        ([-1, 0.5, -2, 3], [0.01, 1, 1, 9], 0, 0),
        ([-1, 0.5, -2, 3], [0.01, 1, 1, 9], 5, 0),  # λ moves the best cut.
        ([1, -2, 1 + 1e-6], [1, 1, 1], 1, 0),
        ([1 + 1e-6, -2, 1], [1, 1, 1], 1, 0),
    ):
        yield np.array(bin_G, dtype=float), np.array(bin_H, dtype=float), lam, gamma
    for k, n in enumerate((*range(3, 17), 300)):
        trend = np.where(np.arange(n) < rng.integers(n // 2, n), -1, 1)
        sums = (trend + rng.normal(0, 1.5, n)).round(2), rng.uniform(0.2, 3, n).round(2)
        yield *sums, LAMBDAS[k % 5], (0, 0.5, 20)[k % 3]


def gains(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> list[float]:
    """The gain of each cut, from left to right."""
    return [
        split_gain(bin_G[:k].sum(), bin_H[:k].sum(), bin_G[k:].sum(), bin_H[k:].sum(), lam, gamma)
        for k in range(1, len(bin_G))
    ]


def all_cuts(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    return all_best({cut: -cut[1] for cut in enumerate(gains(bin_G, bin_H, lam, gamma))})


def cut_working(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> str:
    if not 2 < len(bin_G) <= 6:
        return ""
    each = ", ".join(number(gain, 7) for gain in gains(bin_G, bin_H, lam, gamma))
    return _("From left to right, the cuts gain [{gains}].").format(gains=each)


BEST_CUT = Exercise(
    best_cut,
    cases=cut_cases,
    accepted=all_cuts,
    working=cut_working,
    points=2,
    hints=(
        "Scan the cuts from left to right, with running sums. From one cut to the next, one bin "
        "changes sides.",
        "`np.cumsum(bin_G)[k]` is the left side's G for cut k, and the right side has the rest of "
        "the total. H goes the same way.",
        "For each k but the last bin's, find both sides' sums, and pass them to `split_gain`. "
        "Collect the gains. Return the position of the highest, and that gain.",
    ),
)


def highest(values: Any) -> tuple[int, float]:
    return int(np.argmax(values)), max(values)


@BEST_CUT.mistake
def lowest_gain(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """You pick the lowest gain. Earlier lessons looked for the lowest loss, but a gain is loss that
    is saved, so the highest wins."""
    each = gains(bin_G, bin_H, lam, gamma)
    return int(np.argmin(each)), min(each)


@BEST_CUT.mistake
def counts_bins(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """Your gain is right, but your k is the number of bins that go left. We want the index of the
    last of them, which is one less."""
    k, gain = highest(gains(bin_G, bin_H, lam, gamma))
    return k + 1, gain


@BEST_CUT.mistake
def bin_k_goes_right(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """Your left side stops before bin k, so your first cut has no bins there. Bin k goes left too,
    and a slice leaves out its end: use `[: k + 1]` and `[k + 1 :]`."""
    G, H = float(bin_G.sum()), float(bin_H.sum())
    # With λ = 0, an empty side is 0/0. Python raises, and NumPy's NaN wins or is passed over.
    nothing = either(
        split_gain(0.0, 0.0, G, H, lam, gamma),
        -gamma if lam else np.nan,
        -gamma if lam else -np.inf,
    )
    return highest([nothing, *gains(bin_G, bin_H, lam, gamma)[:-1]])


@BEST_CUT.mistake
def sums_out_of_order(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """You hand `split_gain` both Gs and then both Hs. It takes the left side's G and H, and then
    the right side's."""
    G, H = bin_G.sum(), bin_H.sum()
    left = zip(bin_G.cumsum()[:-1], bin_H.cumsum()[:-1], strict=True)
    return highest([split_gain(GL, G - GL, HL, H - HL, lam, gamma) for GL, HL in left])


@BEST_CUT.mistake
def empty_side(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """You also try a cut that leaves one side with no bins. That is no split at all, yet it wins
    when every real cut loses. With n bins, k runs from 0 to n − 2."""
    G, H = bin_G.sum(), bin_H.sum()
    # With λ = 0, an empty side is 0/0. Python raises, and NumPy's NaN wins or is passed over.
    nothing = either(
        split_gain(G, H, 0.0, 0.0, lam, gamma),
        -gamma if lam else np.nan,
        -gamma if lam else -np.inf,
    )
    each = [*gains(bin_G, bin_H, lam, gamma), nothing]
    return np.argmax(each), np.max(each)


@BEST_CUT.mistake
def starts_from_zero(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """You are right unless every cut has a negative gain. Then none beats the 0 that your search
    starts from. Start from `-np.inf`, and return the best cut even if it loses."""
    k, gain = highest(gains(bin_G, bin_H, lam, gamma))
    return (k, gain) if gain > 0 else either((0, 0), (None, 0), None)


@BEST_CUT.mistake
def one_bin_left(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """Your left side holds bin k alone. A threshold sends all the bins from 0 to k left, so keep
    running sums."""
    G, H, bins = bin_G.sum(), bin_H.sum(), zip(bin_G[:-1], bin_H[:-1], strict=True)
    return highest([split_gain(GL, HL, G - GL, H - HL, lam, gamma) for GL, HL in bins])


@BEST_CUT.mistake
def gamma_twice(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """Your cut is right, but its gain is out by γ. Pass `gamma` on to `split_gain`, which takes it
    away, and do not take it away again."""
    return highest(gains(bin_G, bin_H, lam, either(2 * gamma, 0)))


@BEST_CUT.mistake
def not_the_pair(bin_G: np.ndarray, bin_H: np.ndarray, lam: float, gamma: float) -> Any:
    """You have found the best cut. Return both its index and its gain, in that order: the tree
    needs the gain to compare the columns."""
    k, gain = highest(gains(bin_G, bin_H, lam, gamma))
    return either(k, (gain, k))
