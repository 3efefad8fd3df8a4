"""Finding one simple relation between all of a student's answers and the right answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from autograder.judge.explaining.claims import MIN_TOSSES, Answer, Pattern, has_fresh
from autograder.judge.explaining.formatting import MAX_QUOTED, show
from autograder.judge.matching import RELATIVE, matches, tied
from autograder.judge.worker.values import plain
from cartlib.i18n import _
from cartlib.tree import Node, Split, Tree

MIN_ANSWERS = 4
DIGITS = 10
SAMPLE = 12
"""How many of the smallest cases suggest a constant, which is then tested on all cases."""

AnswerTest: TypeAlias = Callable[[Answer], Any]
Relations: TypeAlias = Iterator[tuple[str, AnswerTest]]
"""Relations in words, each with a test of one answer."""


def find_relation(answers: Sequence[Answer]) -> Pattern | None:
    """The first relation that holds of all the answers. More exact relations are tried first."""
    if len(answers) < MIN_ANSWERS or not has_fresh(answers) or answers[0].bank.summary:
        return None
    with np.errstate(all="ignore"):
        for relations in (constants, formulas, rearrangements, single_parts, tendencies):
            for text, test in relations(answers):
                if all(map(test, answers)):
                    return Pattern(text, test)
    return None


def asks_for_split(answer: Answer) -> bool:
    rights = (case.right for case in answer.bank.cases)
    return bool(answer.bank.split) or ("X" in answer.bank.parameters and None in rights)


def asks_for_amounts(answer: Answer) -> bool:
    """Is there sense in calling an answer too large? There is none for a label or a split."""

    def is_label(right: Any) -> bool:
        first = tied(right)[0]
        return any(map(is_label, first[:1])) if isinstance(first, list) else isinstance(first, str)

    return not (asks_for_split(answer) or any(is_label(case.right) for case in answer.bank.cases))


def constants(answers: Sequence[Answer]) -> Relations:
    def is_argument(name: str, answer: Answer) -> bool:
        return matches(plain(answer.arguments.get(name)), answer.yours, 0)

    first, is_yes_or_no = answers[0].yours, isinstance(answers[0].right, bool)
    if is_yes_or_no and len(answers) < MIN_TOSSES:
        return
    if not isinstance(first, Tree | dict) and len(show(first, DIGITS)) <= MAX_QUOTED:
        text = _("your answer is `{value}`").format(value=show(first, DIGITS))
        yield text, lambda a: type(a.yours) is type(first) and matches(first, a.yours, 0)
    for name, value in answers[0].arguments.items():
        if isinstance(value, Tree | np.ndarray):
            text = _("your answer is `{name}` itself, unchanged").format(name=name)
            yield text, partial(is_argument, name)
    if is_yes_or_no and len(answers) == len(answers[0].bank.cases) + len(answers[0].bank.fresh):
        yield _("your answer is the opposite of the right one"), lambda a: a.yours is (not a.right)


def formulas(answers: Sequence[Answer]) -> Relations:
    sample = [a.numbers for a in answers[:SAMPLE] if a.numbers]
    if not sample or not asks_for_amounts(answers[0]):
        return
    right, yours = np.hstack(sample)
    if len(set(right[np.isfinite(right)].round(9))) < 3:
        return  # Some formula or other passes through any two points.
    yield _("your answer is the right one with its sign turned"), gives(lambda r, _a: -r)
    yield _("your answer is 1 minus the right one"), gives(lambda r, _a: 1 - r)
    yield _("your answer is the square of the right one"), gives(lambda r, _a: r**2)
    yield _("your answer is the square root of the right one"), gives(lambda r, _a: np.sqrt(r))
    yield _("your answer is the right one rounded down"), gives(lambda r, _a: (r + 1e-12) // 1)
    for values in (yours / right, np.abs(yours - right)):
        if len(usable := values[np.isfinite(values) & (values != 0)]):
            constant = float(np.median(usable))
            yield from arithmetic(show(constant, DIGITS), lambda _a, constant=constant: constant)
    for trait, value in answers[0].case.traits.items():
        if not isinstance(value, bool):
            yield from arithmetic(trait, lambda a, trait=trait: a.case.traits.get(trait, np.nan))


def arithmetic(name: str, amount: Callable[..., float]) -> Relations:
    operations: dict[str, Callable[[np.ndarray, Answer], Any]] = {
        _("your answer is the right one times {amount}"): lambda r, a: r * amount(a),
        _("your answer is the right one divided by {amount}"): lambda r, a: r / amount(a),
        _("your answer is the right one plus {amount}"): lambda r, a: r + amount(a),
        _("your answer is the right one minus {amount}"): lambda r, a: r - amount(a),
        _("your answer is {amount}"): lambda r, a: amount(a),
    }
    for text, formula in operations.items():
        yield text.format(amount=name), gives(formula)


def gives(formula: Callable[[np.ndarray, Answer], Any]) -> AnswerTest:
    """A test that the student's numbers are a formula of the right numbers."""
    return lambda a: a.numbers and not error_signs(a, formula(a.numbers[0], a))


def error_signs(answer: Answer, wanted: Any = None) -> set[float]:
    """How the student's numbers miss the wanted numbers, which by default are the right numbers.

    1 stands for too large, -1 for too small, and 0 for any other fault.
    """
    if answer.numbers is None:
        return {0}
    right, yours = answer.numbers
    wanted = right if wanted is None else wanted
    is_close = np.isclose(yours, wanted, RELATIVE, answer.case.tolerance, equal_nan=True)
    return set(np.nan_to_num(np.sign(yours - wanted)[~is_close]))


def rearrangements(answers: Sequence[Answer]) -> Relations:
    def mirrored(tree: Any) -> Any:
        if not isinstance(tree, Node) or tree.is_leaf:
            return tree
        return replace(tree, left=mirrored(tree.right), right=mirrored(tree.left))

    def is_slice(part: slice, answer: Answer) -> bool:
        lists = [right for right in tied(answer.case.right) if isinstance(right, list | tuple)]
        return any(matches(right[part], answer.yours, answer.case.tolerance) for right in lists)

    text = _("your tree is the right one with left and right swapped")
    yield text, lambda a: matches(a.case.right, mirrored(a.yours), a.case.tolerance)
    yield _("your answer is the right one in reverse order"), partial(is_slice, np.s_[::-1])
    yield _("your answer is the right one without its last item"), partial(is_slice, np.s_[:-1])


def single_parts(answers: Sequence[Answer]) -> Relations:
    if asks_for_split(answers[0]):
        yield _("everything but the column is right"), partial(is_split_right_but_for, 0)
        if any(len(split_parts(a.yours)) > 2 for a in answers):
            yield _("everything but `flipped` is right"), partial(is_split_right_but_for, 2)
        if len(answers) >= MIN_TOSSES:
            text = _("everything but the value that you split at is right")
            yield text, partial(is_split_right_but_for, 1)
        return
    if sum(isinstance(a.yours, list) and len(a.yours) > 2 for a in answers) >= MIN_ANSWERS:
        yield _("every item but the first is right"), only_at(r"\[0\].*")
        yield _("every item but the last is right"), is_right_but_for_last_item
    for field in ("n", "value", "cost"):
        text = _("everything but the nodes' `{field}` is right").format(field=field)
        yield text, only_at(rf".*\.{field}")
    yield _("every question in your tree is right"), only_at(r".*\.(n|value|cost)")
    lengths = {len(a.right) if isinstance(a.right, list | tuple) else 0 for a in answers}
    if len(lengths) == 1 and (length := lengths.pop()) > 1:
        for k in range(length):
            yield _("everything but `answer[{k}]` is right").format(k=k), only_at(rf"\[{k}\].*")
    match answers[0].right:
        case [[_alpha, Tree()], *_others]:
            yield _("everything but the values of α is right"), only_at(r"\[\d+\]\[0\]")


def only_at(paths: str) -> AnswerTest:
    return lambda answer: answer.is_wrong_only_at(paths)


def is_right_but_for_last_item(answer: Answer) -> bool:
    items = answer.yours
    return isinstance(items, list) and answer.is_wrong_only_at(rf"\[{len(items) - 1}\].*")


def split_parts(split: Any) -> list[Any]:
    """The column, the value and whatever follows, however the split is written."""
    if isinstance(split, Split):
        return [split.feature, split.threshold if split.categories is None else split.categories]
    return list(split) if isinstance(split, list | tuple) else []


def is_split_right_but_for(k: int, answer: Answer) -> bool:
    def rest(split: Any) -> list[Any]:
        return [None if place == k else part for place, part in enumerate(split_parts(split))]

    return bool(rest(answer.yours)) and rest(answer.yours) in map(rest, tied(answer.case.right))


def tendencies(answers: Sequence[Answer]) -> Relations:
    yield _("your answer has too many items"), lambda a: surplus(a, list) > 0
    yield _("your answer has too few items"), lambda a: surplus(a, list) < 0
    if len(answers) < MIN_TOSSES or asks_for_split(answers[0]):
        return
    yield _("your tree is a single leaf"), lambda a: isinstance(a.yours, Tree) and a.yours.is_leaf
    yield _("your tree has too many nodes"), lambda a: surplus(a, Tree) > 0
    yield _("your tree has too few nodes"), lambda a: surplus(a, Tree) < 0
    if asks_for_amounts(answers[0]):
        yield _("what you return is too large, never too small"), lambda a: error_signs(a) == {1}
        yield _("what you return is too small, never too large"), lambda a: error_signs(a) == {-1}
    # A right start points to the step that follows: the recursive call, or the loop's update.
    below_root = only_at(r"\.(left|right|children\[.*?\])\..*")
    yield _("the root is right, and the fault lies further down"), below_root
    yield _("the first item is right, and a later one is wrong"), only_at(r"\[[1-9].*")


def surplus(answer: Answer, kind: type) -> int:
    """How many more nodes or items the answer has than the right answer; 0 for another kind."""
    if not (isinstance(answer.yours, kind) and isinstance(answer.right, kind)):
        return 0
    both: list[Any] = [answer.yours, answer.right]
    yours, right = (len(list(part.walk() if kind is Tree else part)) for part in both)
    return yours - right
