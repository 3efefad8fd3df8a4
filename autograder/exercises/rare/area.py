"""The area under the ROC curve."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.rare.labels import digits, rare_labels
from cartlib import roc_area
from cartlib.i18n import _


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for labels, scores in (
        ("01", [0.1, 0.4]),
        ("01", [0.4, 0.1]),
        ("01", [0.3, 0.3]),
        ("10", [0.3, 0.3]),
        ("001", [0.1, 0.4, 0.4]),
        ("011", [0.6, 0.2, 0.9]),
        ("1000", [0.2, 0.1, 0.2, 0.7]),
        ("0101", [0.0, 0.0, 1.0, 1.0]),
        ("00101", [-3, 12, 5, -8, 40]),  # Only the order matters.
        ("01001", [1e-12, 3e-12, 2e-12, 0, 2e-12]),  # Scores that are close do not tie.
        ("01010", [0.5, 0.5 + 1e-9, 0.5 - 1e-9, 0.7, 0.6]),
    ):
        yield digits(labels), np.array(scores)
    for k, n in enumerate([*range(6, 36, 2), 300, 2000]):
        y = rare_labels(rng, n, 0.05 if n > 100 else 0.3)
        noisy = rng.random(n) * 0.7 + 0.25 * y
        yield y, noisy.round(2) if k % 5 == 0 else np.floor(noisy * 5) / 5  # Five leaves.


def outcomes(y: np.ndarray, scores: np.ndarray) -> tuple[Any, Any, Any]:
    """How many pairs of a 1 and a 0 the 1 wins, ties and loses."""
    lead = scores[y == 1][:, None] - scores[y == 0]
    return np.sum(lead > 0), np.sum(lead == 0), np.sum(lead < 0)


def working(y: np.ndarray, scores: np.ndarray) -> str:
    won, tied, lost = outcomes(y, scores)
    text = _("Of the pairs of a 1 and a 0, the 1 wins {won}, ties {tied} and loses {lost}.")
    return text.format(won=won, tied=tied, lost=lost)


ROC_AREA = Exercise(
    roc_area,
    cases=cases,
    working=working,
    points=2,
    too_slow="Your function is right on the small cases, but too slow for 2,000 rows. Pair only "
    "the 1s with the 0s, and let NumPy compare one score with all the others at once.",
    hints=(
        "You need no curve. Let every row of class 1 play against every row of class 0.",
        "`scores[y == 1]` and `scores[y == 0]` are the two teams. For one score s, "
        "`np.sum(s > others)` counts its wins and `np.sum(s == others)` its ties.",
        "For each score of class 1, add up its wins and half of its ties against the scores of "
        "class 0. Divide the total by the number of pairs, which is the number of 1s times the "
        "number of 0s.",
    ),
)


@ROC_AREA.mistake
def ties_lose(y: np.ndarray, scores: np.ndarray) -> Any:
    """A tie earns nothing in your count, and it should earn a half. If you add up the area
    instead, the strip under a slanting piece is a trapezium, and you take its lower side."""
    won, tied, lost = outcomes(y, scores)
    return won / (won + tied + lost)


@ROC_AREA.mistake
def ties_win(y: np.ndarray, scores: np.ndarray) -> Any:
    """A tie counts as a win in your count, and it should earn a half. If you add up the area
    instead, the strip under a slanting piece is a trapezium, and you take its higher side."""
    won, tied, lost = outcomes(y, scores)
    return (won + tied) / (won + tied + lost)


@ROC_AREA.mistake
def ties_left_out(y: np.ndarray, scores: np.ndarray) -> Any:
    """You leave tied pairs out altogether. They are pairs too, and each earns a half."""
    won, _tied, lost = outcomes(y, scores)
    return int(won) / int(won + lost)


@ROC_AREA.mistake
def wrong_way_round(y: np.ndarray, scores: np.ndarray) -> Any:
    """You give the area above the curve: the chance that the 0 scores higher. A high score speaks
    for class 1."""
    won, tied, lost = outcomes(y, scores)
    return (lost + tied / 2) / (won + tied + lost)


@ROC_AREA.mistake
def not_divided(y: np.ndarray, scores: np.ndarray) -> Any:
    """You return the points that the 1s earn. Divide them by the number of pairs."""
    won, tied, _lost = outcomes(y, scores)
    return won + tied / 2


@ROC_AREA.mistake
def divided_by_rows(y: np.ndarray, scores: np.ndarray) -> Any:
    """You divide the points by the number of rows. Divide by the number of pairs: the number of
    1s times the number of 0s."""
    won, tied, _lost = outcomes(y, scores)
    return (won + tied / 2) / len(y)


@ROC_AREA.mistake
def ties_by_position(y: np.ndarray, scores: np.ndarray) -> Any:
    """You sort the rows and take them one at a time, so their order in the table decides each tie.
    No cut-off can part rows with equal scores. Take them together, or count a tie as a half."""
    rising = y[either(np.argsort(scores, kind="stable"), np.argsort(-scores, kind="stable")[::-1])]
    return np.mean(np.cumsum(rising == 0)[rising == 1]) / np.sum(rising == 0)


@ROC_AREA.mistake
def verdicts_for_scores(y: np.ndarray, scores: np.ndarray) -> Any:
    """You turn the scores into verdicts at 0.5 first, which leaves one point of the curve. Compare
    the scores themselves."""
    won, tied, lost = outcomes(y, (scores > 0.5).astype(int))
    return (won + tied / 2) / (won + tied + lost)
