"""Marking a number that the learner has worked out by hand."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from math import isclose

from autograder.judge.bank import Question
from autograder.judge.report import Report
from cartlib.i18n import _


def reply(question: Question, answer: object) -> Report:
    if answer is ...:
        text = _("Work it out, then put your number or fraction in place of the three dots.")
        return Report(text, "not_started")
    try:
        value, slack = read_number(answer)
    except (ValueError, ArithmeticError):
        return Report(_("Give a number such as `0.25`, or a fraction such as `1/4`."), "failed")
    closest = min([question.right, *question.wrong], key=lambda known: abs(known - value))
    if not isclose(closest, value, rel_tol=1e-9, abs_tol=slack + 1e-12):
        return Report(_("Not quite. {reply}").format(reply=question.nudge), "failed")
    if closest == question.right:
        return Report(_("Right. {why}").format(why=question.why), "passed")
    return Report(_("Not quite. {reply}").format(reply=question.wrong[closest]), "failed")


def read_number(answer: object) -> tuple[float, float]:
    """The value of 0.48, "12/25", "0,48" or "48%", and how far off its rounding may have put it."""
    text = unicodedata.normalize("NFKC", str(answer)).replace("−", "-").replace(" ", "")
    text = text if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text) else text.replace(",", ".")
    scale = 0.01 if text.endswith("%") else 1
    text = text.removesuffix("%")
    if "/" in text:
        return float(Fraction(text)) * scale, 0
    _sign, digits, exponent = Decimal(text).as_tuple()
    is_rounded = len(digits) >= 2 and (int(exponent) < 0 or scale < 1)  # 0.3 is too rough.
    return float(Fraction(text)) * scale, 0.5 * 10.0 ** int(exponent) * scale if is_rounded else 0
