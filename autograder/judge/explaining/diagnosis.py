"""Why a function fails: a known mistake, or a slip that any exercise allows. Never a guess."""

import numpy as np

from autograder.judge.attempt import Attempt, Diagnosis
from autograder.judge.bank import KnownMistake
from autograder.judge.explaining import slips
from autograder.judge.explaining.shapes import returned_function, wrong_shape
from autograder.judge.matching import matches, settled
from autograder.judge.worker.values import OneOf, Raised
from cartlib.i18n import _

AGREEMENT = 0.9
"""A mistake must give the student's answer in this share of the cases that either gets wrong.
The rest is room for ties among wrong answers."""


def diagnose(attempt: Attempt) -> Diagnosis | None:
    """The first explanation that fits, trying the surest first."""
    finders = (
        return_type,
        slips.off_limits,
        slips.not_a_function,
        slips.notebook_variable,
        slips.missing_name,
        slips.no_return,
        known_mistake,
        slips.changed_input,
        slips.familiar_error,
        returned_function,
        slips.used_none,
        wrong_shape,
        slips.unused_parameter,
        rounding,
    )
    return next(filter(None, (finder(attempt) for finder in finders)), None)


def return_type(attempt: Attempt) -> Diagnosis | None:
    if not attempt.unusable:
        return None
    return Diagnosis("return_type", attempt.unusable[attempt.failed[0]])


def known_mistake(attempt: Attempt) -> Diagnosis | None:
    if all(isinstance(answer, Raised) for answer in attempt.answers):
        return None  # Any typo fails like this, so it tells nothing of what the student meant.
    scores = [
        (agreement(attempt, known), known) for known in attempt.bank.mistakes if attempt.wrong
    ]
    score, known = max(scores, key=lambda pair: pair[0], default=(0, None))
    if known is None or score < AGREEMENT:
        return None
    case = next(k for k in attempt.wrong if attempt.agrees(k, known.answers[k], attempt.answers[k]))
    return Diagnosis(known.name, known.explanation, case)


def agreement(attempt: Attempt, known: KnownMistake) -> float:
    """The share of the cases that the student or the mistake gets wrong on which the two agree."""
    spare = (1 - AGREEMENT) * len(attempt.answers)
    alike = unlike = 0
    for k in sorted(range(len(attempt.answers)), key=lambda k: k not in attempt.wrong):
        case, theirs = attempt.bank.cases[k], known.answers[k]
        if k in attempt.wrong and attempt.agrees(k, theirs, attempt.answers[k]):
            alike += 1
        elif k in attempt.wrong or not attempt.agrees(k, case.right, settled(theirs, None, 0)):
            unlike += 1
        # The mistake can no longer fit, so its other answers need not be computed.
        if unlike > spare:
            return 0
    return alike / (alike + unlike) if alike > 1 else 0


def rounding(attempt: Attempt) -> Diagnosis | None:
    def is_rounded(k: int, digits: int) -> bool:
        right = np.asarray(settled(attempt.bank.cases[k].right, attempt.answers[k], 0))
        if right.dtype.kind != "f":
            return False
        either_way = [(right + nudge).round(digits).tolist() for nudge in (0, -1e-12, 1e-12)]
        return matches(OneOf(either_way), attempt.answers[k], 1e-12)  # A last 5 may go up or down.

    if len(attempt.wrong) < 2:
        return None
    try:
        fits = any(all(is_rounded(k, digits) for k in attempt.wrong) for digits in range(10))
    except ValueError:  # The answer is not a number or an array of numbers.
        return None
    text = _(
        "Your numbers are the right ones, rounded. Return them in full: later code compares "
        "values that differ only slightly. Round only when you print."
    )
    return Diagnosis("rounding", text) if fits else None
