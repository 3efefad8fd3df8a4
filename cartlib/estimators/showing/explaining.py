"""One row's path down a fitted tree, in words."""

from typing import Any

import numpy as np
import pandas as pd

from cartlib.engine.questions import LEFT, NO_FEATURE, RIGHT, SURROGATES, UNKNOWN, Questions
from cartlib.estimators.columns import PLAIN, Categories, Empty
from cartlib.estimators.showing.view import DIGITS, MAX_CATEGORIES, TreeView, membership
from cartlib.i18n import _
from cartlib.text import number, threshold_text


def path_in_words(view: TreeView, values: list[Any], row: np.ndarray) -> str:
    """The path of a row, which is given both as the user's values and as the engine's numbers."""
    tree, lines, t = view.tree, [], 0
    while tree.is_inner[t]:
        side, said = step_in_words(view, t, values, row)
        lines += said
        t = int(tree.left[t]) + side
    return "\n".join([*lines, f"→ {view.outcome(t)}"])


def step_in_words(
    view: TreeView, t: int, values: list[Any], row: np.ndarray
) -> tuple[int, list[str]]:
    """The side that the row takes at node t, and the lines that say why."""
    forks, answers = view.tree.forks, {LEFT: _("yes"), RIGHT: _("no")}
    side, value = forks.splits.side(t, row), values[forks.splits.feature[t]]
    question, shown = question_in_words(view, forks.splits, t, values, row)
    if side == LEFT and forks.splits.asks_gap[t]:
        return side, [_("{question}? yes").format(question=question)]
    if side != UNKNOWN:
        line = _("{question}? {answer} (it is {value})")
        return side, [line.format(question=question, answer=answers[side], value=shown)]

    why = _("the value is missing") if pd.isna(value) else _("{value} was not seen here")
    first = _("{question}? unknown: {why}").format(question=question, why=why.format(value=shown))
    for q in range(t * SURROGATES, (t + 1) * SURROGATES):
        if not forks.surrogates or forks.surrogates.feature[q] == NO_FEATURE:
            break
        if (side := forks.surrogates.side(q, row)) != UNKNOWN:
            question, shown = question_in_words(view, forks.surrogates, q, values, row)
            answer = answers[side ^ int(forks.surrogates.flipped[q])]
            line = _('surrogate {question}? {answer} (it is {value}), so go to "{side}"')
            line = line.format(question=question, answer=answer, value=shown, side=answers[side])
            return side, [first, f"    {line}"]
    side = int(forks.majority[t])
    line = _('no surrogate can answer, so follow the majority to "{side}"')
    # In a forest without surrogates, the side may have been learnt from the gaps.
    if not forks.surrogates or (forks.surrogates.feature == NO_FEATURE).all():
        line = _('such rows go to "{side}" here')
    return side, [first, f"    {line.format(side=answers[side])}"]


def question_in_words(
    view: TreeView, questions: Questions, q: int, values: list[Any], row: np.ndarray
) -> tuple[str, str]:
    """A question, and the row's value of its column, as text."""
    j, threshold = int(questions.feature[q]), float(questions.threshold[q])
    name, column, shown = view.names[j], view.columns[j], number(values[j], DIGITS)
    assert not isinstance(column, Empty)
    if questions.asks_gap[q]:
        return _("{name} is missing").format(name=name), shown
    if isinstance(column, Categories):
        categories = set(view.categories(q, LEFT, questions))
        return membership(name, categories, MAX_CATEGORIES, own=values[j]), shown
    if column != PLAIN:
        return f"{name} ≤ {number(column.decode(threshold))}", shown
    if questions is view.tree.forks.splits:
        limit = view.threshold(q, DIGITS)
    else:
        limit = float(number(threshold, DIGITS))
    limit, x = rounded_truthfully(limit, threshold, float(row[j]))
    return f"{name} ≤ {threshold_text(limit)}", threshold_text(x)


def rounded_truthfully(limit: float, threshold: float, x: float) -> tuple[float, float]:
    """A rounded threshold and a value, with enough digits to compare as the true numbers do."""
    for digits in range(DIGITS, 18):
        shown = float(number(x, digits))
        for bound in (limit, float(number(threshold, digits))):
            if (shown <= bound) == (x <= threshold):
                return bound, shown
    return threshold, x
