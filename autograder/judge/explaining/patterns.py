"""Finding a pattern in the failures, where no known mistake explains them.

A pattern is a claim about the student's function, so it must hold of fresh cases as well as of the
bank's. Its sentence counts both sets. It says nothing of the cause.
"""

from collections import defaultdict
from collections.abc import Collection
from math import isclose
from typing import Any

import numpy as np

from autograder.judge.attempt import Attempt
from autograder.judge.explaining.boundaries import error_boundary, failure_boundary
from autograder.judge.explaining.claims import Answer, Pattern, as_array, has_fresh
from autograder.judge.explaining.formatting import quoted
from autograder.judge.explaining.relations import asks_for_split, find_relation, split_parts
from autograder.judge.matching import tied
from cartlib.i18n import _

MIN_ODD = 3
"""How many answers must share a feature that no right answer has."""
MIN_GROUPS = 4
"""How many groups of failing cases, alike but for one parameter, must show that parameter idle."""


def find_pattern(attempt: Attempt, fresh: Attempt) -> str | None:
    """A sentence or two that are true of the bank's cases and of the fresh cases, if any are."""
    return "\n\n".join(pattern.text for pattern in patterns(attempt, fresh).values()) or None


def patterns(attempt: Attempt, fresh: Attempt) -> dict[str, Pattern]:
    """The "boundary" between right and wrong, the answers' "relation", or a common "crash"."""
    if not (attempt.wrong and attempt.is_complete and fresh.is_complete):
        return {}  # If a run was stopped, nothing is known of the other cases.
    answers = answers_of(attempt, is_fresh=False) + answers_of(fresh, is_fresh=True)
    if relation := relation_in_all(answers):
        return {"relation": relation}
    relation = relation_when_wrong(answers) or never_right(answers) or idle_parameters(answers)
    line = failure_boundary(answers, is_sharp=True) or error_boundary(answers)
    if not (line or relation):  # A blurred line is the least sure, so it is a last resort.
        line = failure_boundary(answers, is_sharp=False)
    found = {"boundary": line, "relation": relation}
    found = found if line or relation else {"crash": common_error(answers)}
    return {kind: pattern for kind, pattern in found.items() if pattern}


def answers_of(attempt: Attempt, is_fresh: bool) -> list[Answer]:
    pairs, wrong = zip(attempt.bank.cases, attempt.answers, strict=False), set(attempt.wrong)
    return [Answer(attempt.bank, *pair, k not in wrong, is_fresh) for k, pair in enumerate(pairs)]


def common_error(answers: list[Answer]) -> Pattern | None:
    """A pattern, if every failure is an error. Without it a student would blame the input."""
    wrong = [answer for answer in answers if not answer.is_right]
    if not has_fresh(wrong) or not all(answer.is_error for answer in wrong):
        return None
    first, count, others = wrong[0].yours, len(wrong), len(answers) - len(wrong)

    def stops_alike(a: Answer) -> bool:
        return a.is_error and (a.yours.kind, a.yours.line) == (first.kind, first.line)

    if not (first.line and all(map(stops_alike, wrong))):
        text = _(
            "Your function stops with an error in all {count} cases, and not only in this one."
        )
        return None if others else Pattern(text.format(count=count), lambda a: a.is_error)
    if others:
        text = _(
            "All {count} cases that fail stop at this line with the same kind of error. In the "
            "other {others}, your answer is right."
        )
        text = text.format(count=count, others=others)
        return Pattern(text, lambda a: a.is_right or stops_alike(a))
    text = _(
        "All {count} cases stop at this line with the same kind of error, so there is nothing "
        "special about this input. Print the values that the line uses."
    )
    return Pattern(text.format(count=count), stops_alike)


def relation_in_all(answers: list[Answer]) -> Pattern | None:
    """A right answer fits many relations, so counting right answers in would hide a rare fault."""
    is_mostly_right = 2 * sum(answer.is_right for answer in answers) > len(answers)
    if is_mostly_right or any(answer.is_error for answer in answers):
        return None
    if (relation := find_relation(answers)) is None:
        return None
    text = _("In all {count} cases, {relation}.")
    return Pattern(text.format(count=len(answers), relation=relation.text), relation.holds)


def relation_when_wrong(answers: list[Answer]) -> Pattern | None:
    wrong = [answer for answer in answers if not (answer.is_right or answer.is_error)]
    if (relation := find_relation(wrong)) is None:
        return None
    text = _("In all {count} cases where your function returns a wrong answer, {relation}.")
    return Pattern(
        text.format(count=len(wrong), relation=relation.text),
        lambda answer: answer.is_right or answer.is_error or relation.holds(answer),
    )


def never_right(answers: list[Answer]) -> Pattern | None:
    """A feature of several of the student's answers that no right answer has."""

    def right_features(answer: Answer) -> set[str]:
        return {f for right in tied(answer.case.right) for f in features(right, answer)}

    rights = [right for answer in answers for right in tied(answer.case.right)]
    if not asks_for_split(answers[0]) and any(as_array(right) is None for right in rights):
        return None  # A label, a tree or a range has no features to compare.
    of_any_right, having = set().union(*map(right_features, answers)), defaultdict(list)
    for answer in (answer for answer in answers if not answer.is_right):
        for feature in features(answer.yours, answer):
            having[feature].append(answer)
    common = [f for f, found in having.items() if len(found) >= MIN_ODD and has_fresh(found)]
    if (odd := next((feature for feature in common if feature not in of_any_right), None)) is None:
        return None
    text = _("In {count} of the {total} cases, {feature}. None of the right answers does that.")
    text = text.format(count=len(having[odd]), total=len(answers), feature=odd)
    return Pattern(text, lambda answer: odd not in right_features(answer))


def features(value: Any, answer: Answer) -> list[str]:
    """The striking statements that are true of a split or of numbers, the most striking first."""
    found: dict[str, Any] = {}
    if asks_for_split(answer):
        X = answer.arguments["X"]
        match split_parts(value):
            case [int(j), int(s) | float(s), *_rest] if (
                0 <= j < X.shape[1] and X.dtype.kind in "if"
            ):
                column = X[:, j][~np.isnan(X[:, j])].tolist()
                found = {
                    _("you split at a value that is not in the column"): s not in column,
                    _("you split at the column's largest value"): s == max(column, default=None),
                }
    elif (numbers := as_array(value)) is not None:
        found = {
            _("you return `nan`"): np.isnan(numbers).any(),
            _("you return an infinity"): np.isinf(numbers).any(),
            _("you return a negative number"): (numbers < -answer.case.tolerance).any(),
            _("you return a number above 1"): (numbers > 1 + answer.case.tolerance).any(),
        }
    return [text for text, holds in found.items() if holds]


def idle_parameters(answers: list[Answer]) -> Pattern | None:
    """The parameters that a formula's error does not change with. The fault lies in other terms."""
    if not all(isinstance(a.yours, float | int) and isinstance(a.right, float) for a in answers):
        return None
    names = [name for name in answers[0].bank.parameters if is_idle(name, answers)]
    errors: dict[str, float] = {}

    def holds(a: Answer) -> bool:
        if not isinstance(a.yours, float | int):
            return False
        error = a.yours - a.right
        return are_equal([error, errors.setdefault(other_inputs(a, names), error)])

    text = _(
        "In the cases that differ only in {names}, your answer is off by the same amount. So look "
        "first at the parts of your formula that use the other parameters."
    )
    is_found = names and all(map(holds, answers))
    return Pattern(text.format(names=quoted(names)), holds) if is_found else None


def is_idle(name: str, answers: list[Answer]) -> bool:
    """Does this parameter alone change the right answer, and yet never the error?"""
    groups = defaultdict(list)
    for answer in answers:
        groups[other_inputs(answer, [name])].append(answer)
    failing = [group for group in groups.values() if not group[0].is_right]
    telling = [group for group in failing if not are_equal([a.right for a in group])]
    is_steady = all(are_equal([a.yours - a.right for a in group]) for group in groups.values())
    return is_steady and len(telling) >= MIN_GROUPS


def other_inputs(answer: Answer, names: Collection[str]) -> str:
    pairs = zip(answer.bank.parameters, answer.case.inputs, strict=False)
    return repr([value for name, value in pairs if name not in names])


def are_equal(numbers: list[float]) -> bool:
    return all(isclose(number, numbers[0], rel_tol=1e-6, abs_tol=1e-9) for number in numbers)
