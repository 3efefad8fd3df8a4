"""Marking a number that was worked out by hand.

A count must be exact. Any other answer is right if it is no further off than rounding to two
significant digits could put it, unless a known mistake is nearer. Only an answer's value matters,
and not how it was written.
"""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from autograder.judge.bank import Question
from autograder.judge.report import Report
from cartlib.i18n import _

FLOAT_ERROR = 1e-9
MAX_LENGTH = 100
PUNCTUATION = str.maketrans({"−": "-", "。": ".", "、": "/"})
"""A typeset minus, and the signs that a Chinese input method types for the keys . and /."""


@dataclass(frozen=True)
class Marking:
    status: Literal["right", "rounding", "mistake", "wrong", "unreadable", "blank"]
    """A "rounding" is under twice the tolerance away. A "mistake" is a known wrong number."""
    advice: str = ""

    @property
    def report(self) -> Report:
        match self.status:
            case "right":
                return Report(_("Right."), "passed")
            case "blank":
                return Report(_("Not answered yet."), "not_started")
            case "mistake" | "wrong":
                return Report(_("Not quite. {reply}").format(reply=self.advice), "failed")
        return Report(self.advice, "failed")


def tolerance(number: float, is_count: bool = False) -> float:
    """How far an answer may be from a number: half a unit of its second significant digit."""
    if abs(number) < FLOAT_ERROR or (is_count and float(number).is_integer()):
        return 0
    first_digit = Decimal(f"{number:.9g}").adjusted()  # 0.3 - 0.2 is 0.1, and not 0.0999….
    return 10.0 ** (first_digit - 1) / 2


def can_be_told_apart(a: float, b: float, is_count: bool = False) -> bool:
    """Is every answer within the tolerance of one number nearer to that number than to the other?

    Neighbours such as 17 and 18 qualify too: rounding moves neither, and only 17.5 is in doubt.
    """
    room = abs(a - b) - 2 * max(tolerance(a, is_count), tolerance(b, is_count))
    are_round = all(abs(number - float(f"{number:.2g}")) < FLOAT_ERROR for number in (a, b))
    return abs(a - b) > FLOAT_ERROR and room > (-FLOAT_ERROR if are_round else 2 * FLOAT_ERROR)


def accepted_range(question: Question) -> tuple[float, float]:
    """The lowest and the highest right answer."""
    right, margin = question.right, tolerance(question.right, question.is_count)
    halfways = [(right + wrong) / 2 for wrong in question.wrong]
    low = max([right - margin, *(halfway for halfway in halfways if halfway < right)])
    high = min([right + margin, *(halfway for halfway in halfways if halfway > right)])
    return low, high


def mark(question: Question, answer: object) -> Marking:
    if answer is ... or not str(answer).strip():
        return Marking("blank")
    try:
        number = read_number(answer)
    except (ValueError, ArithmeticError):
        text = _("Give a number such as `0.25`, or a fraction such as `1/4`.")
        return Marking("unreadable", text)
    low, high = accepted_range(question)
    if low - FLOAT_ERROR <= number <= high + FLOAT_ERROR:
        return Marking("right")
    nearest = min([question.right, *question.wrong], key=lambda known: abs(known - number))
    distance, margin = abs(number - nearest), tolerance(nearest, question.is_count)
    if nearest != question.right and distance <= margin + FLOAT_ERROR:
        return Marking("mistake", question.wrong[nearest])
    if nearest == question.right and distance < 2 * margin - FLOAT_ERROR:
        text = _("Nearly: check the rounding. Keep at least two significant digits.")
        return Marking("rounding", text)
    if not question.is_count and number == float(f"{question.right:.1g}"):
        text = _("{nudge} If you rounded, keep at least two significant digits.")
        return Marking("wrong", text.format(nudge=question.nudge))
    return Marking("wrong", question.nudge)


def reply(question: Question, answer: object) -> Report:
    """The reply of `work_out` to an answer."""
    marking = mark(question, answer)
    if marking.status == "blank":
        text = _("Work it out, then put your number or fraction in place of the three dots.")
        return Report(text, "not_started")
    if marking.status == "right":
        return Report(_("Right. {why}").format(why=question.why), "passed")
    return marking.report


def read_number(answer: object) -> float:
    """Read 0.48, "12/25", "0,48" or "48%". A vast number is refused: it would take hours."""
    text = unicodedata.normalize("NFKC", str(answer)).translate(PUNCTUATION).strip()
    if re.search(r"\d +\d+ */", text):  # 1 1/2 is not 11/2.
        raise ValueError(text)
    text = text.replace(" ", "")
    text = text if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text) else text.replace(",", ".")
    if len(text) > MAX_LENGTH or re.search(r"[eE][-+]?[\d_]{4}", text):
        raise ValueError(text)
    return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
