"""The whole explanation for a function that fails the public cases. Start reading here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from autograder.judge.attempt import Attempt, Diagnosis, is_stop
from autograder.judge.bank import Case
from autograder.judge.explaining.counterexample import Example, describe_example
from autograder.judge.explaining.diagnosis import diagnose
from autograder.judge.explaining.patterns import find_pattern
from autograder.judge.matching import matches
from autograder.judge.worker.values import Raised
from cartlib.i18n import _

Retry: TypeAlias = Callable[[Sequence[Case]], Attempt]
"""Runs the same code on other cases, in a new process."""


@dataclass(frozen=True)
class Explanation:
    example: Example
    diagnosis: Diagnosis | None
    pattern: str | None = None
    caveat: str = ""
    """Why the example may come out otherwise for the student, if the diagnosis does not say so."""

    @property
    def paragraphs(self) -> list[str]:
        cause = self.diagnosis.explanation if self.diagnosis else self.pattern
        return [describe_example(self.example), cause or "", self.caveat]


def explain(attempt: Attempt, retry: Retry) -> Explanation:
    """The counter-example, and its cause or else the pattern of the failures."""
    bank, diagnosis = attempt.bank, diagnose(attempt)
    k = attempt.failed[0] if diagnosis is None or diagnosis.case is None else diagnosis.case
    example = Example(bank, bank.cases[k], attempt.answers[k])
    is_settled = diagnosis and (not attempt.wrong or (k == 0 and isinstance(example.yours, Raised)))
    if is_settled or not attempt.is_complete:
        return Explanation(example, diagnosis)
    # One process tries the counter-example twice, as the student would, and then the fresh cases.
    fresh = [] if diagnosis else list(bank.fresh)
    again = retry([example.case, example.case, *fresh])
    caveat = unrepeatable(example, again)
    if diagnosis:
        return Explanation(example, diagnosis, caveat=caveat)
    if caveat:
        return Explanation(example, Diagnosis("unrepeatable", caveat))
    on_fresh = Attempt(attempt.code, bank.with_cases(fresh), again.calls[2:])
    return Explanation(example, None, find_pattern(attempt, on_fresh))


def unrepeatable(example: Example, again: Attempt) -> str:
    """Why a call on the counter-example alone does not give the same answer; empty if it does."""
    if example.bank.summary:
        return ""  # The example already speaks of many calls, and of chance.
    answers = [answer for answer in again.answers[:2] if not is_stop(answer)]
    tolerance = example.case.tolerance
    if all(repr(a) == repr(example.yours) or matches(example.yours, a, tolerance) for a in answers):
        return ""
    if any("random" in statement.text for statement in again.code.statements):
        return _(
            "You may get another answer when you try this input: called on it again, your function "
            "gave something else. Its answer depends on random numbers or on earlier calls, and "
            "must depend on its arguments alone."
        )
    return _(
        "You may get another answer when you try this input, because your function's answer "
        "depends on earlier calls. Look for a dict or a list that it changes, and that is made "
        "outside the function or as a parameter's default. Make it inside the function."
    )
