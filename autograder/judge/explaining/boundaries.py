"""Finding the line between the cases that pass and the cases that fail."""

from collections.abc import Callable, Iterator, Sequence
from math import comb, inf
from typing import NamedTuple, TypeAlias

from autograder.judge.bank import Case
from autograder.judge.explaining.claims import MIN_FRESH, MIN_TOSSES, Answer, Pattern
from autograder.judge.explaining.formatting import show
from cartlib.i18n import _

MAX_CHANCE = 0.001
"""The highest chance that random failures would fit a line as well as the real failures do."""
MAX_RIVALS = 3
"""A line with exceptions is drawn only at a quantity's lowest values. Elsewhere it would mark no
more than the end of a trend in these cases, such as the largest case that is right by luck."""
MIN_CLEAR = 25
"""How many cases must pass on the clear side of a line with exceptions."""

Side: TypeAlias = set[int]
"""The positions of some answers."""


class BoundaryLine(NamedTuple):
    """A condition on a case's traits, which parts the cases in two."""

    condition: str
    is_met: Callable[[Case], bool]
    rivals: int = 1
    """How many plainer conditions the same quantity offers. Among many, one may fit by luck."""


def failure_boundary(answers: Sequence[Answer], is_sharp: bool) -> Pattern | None:
    """The line around the failures. A sharp line has few exceptions or none."""
    return boundary(answers, lambda answer: not answer.is_right, failure_wording, is_sharp)


def error_boundary(answers: Sequence[Answer]) -> Pattern | None:
    """The line around the errors, for a function that is wrong on both sides of the line."""
    return boundary(answers, lambda answer: answer.is_error, error_wording, is_sharp=True)


def boundary(
    answers: Sequence[Answer],
    is_marked: Callable[[Answer], bool],
    wording: Callable[[Side, Side, Side], str],
    is_sharp: bool,
) -> Pattern | None:
    """The line that has all the marked answers on one side, and is least likely to be luck.

    Of equal lines, the earlier trait's wins.
    """
    everything = set(range(len(answers)))
    marked = {k for k in everything if is_marked(answers[k])}
    fresh = {k for k in everything if answers[k].is_fresh}
    unmarked = everything - marked

    def sides_of(line: BoundaryLine) -> tuple[Side, Side]:
        inside = {k for k in everything if line.is_met(answers[k].case)}
        return inside, everything - inside

    def chance(line: BoundaryLine) -> float:
        sides = sides_of(line)
        mixed, clear = sides if marked <= sides[0] else sides[::-1]
        is_blurred = len(mixed) > min(2 * len(marked), len(clear))
        is_among_many = line.rivals > MAX_RIVALS
        if marked & clear or min(len(fresh & marked), len(fresh & clear)) < MIN_FRESH:
            return 1
        if len(clear) < MIN_TOSSES or (is_among_many and len(marked) < MIN_TOSSES):
            return 1  # So few cases may well share their outcome for another reason.
        has_exceptions = mixed != marked
        if has_exceptions and (
            is_among_many or len(clear) < MIN_CLEAR or (is_sharp and is_blurred)
        ):
            return 1
        return line.rivals * comb(len(unmarked), len(clear)) / comb(len(answers), len(clear))

    line = min(candidate_lines([answer.case for answer in answers]), key=chance, default=None)
    if line is None or chance(line) > MAX_CHANCE:
        return None
    inside, outside = sides_of(line)
    counts = {"inside": len(inside), "outside": len(outside), "failed": len(marked)}
    text = wording(inside, outside, marked).format(condition=line.condition, **counts)
    seen = {(k in inside, k in marked) for k in everything}
    return Pattern(text, lambda a: (line.is_met(a.case), is_marked(a)) in seen) if text else None


def candidate_lines(cases: Sequence[Case]) -> Iterator[BoundaryLine]:
    """A line for each statement about the cases, and for each value of each quantity."""
    for trait in dict.fromkeys(trait for case in cases for trait in case.traits):
        values = {case.traits[trait] for case in cases if trait in case.traits}
        if all(isinstance(value, bool) for value in values):
            yield BoundaryLine(trait, trait_between(trait, True, True))
            continue
        for rank, level in enumerate(sorted(values), start=1):
            words = {"quantity": trait, "value": show(level, 12)}
            if level in (0, 1, 2):
                text = _("{quantity} is {value}").format(**words)
                yield BoundaryLine(text, trait_between(trait, level, level))
            text = _("{quantity} is at most {value}").format(**words)
            yield BoundaryLine(text, trait_between(trait, -inf, level), rank)


def trait_between(trait: str, low: float, high: float) -> Callable[[Case], bool]:
    return lambda case: trait in case.traits and low <= case.traits[trait] <= high


def failure_wording(inside: Side, outside: Side, wrong: Side) -> str:
    if wrong == inside:
        return _(
            "Your function fails every case where {condition} ({inside} cases), "
            "and passes the other {outside}."
        )
    if wrong == outside:
        return _(
            "Your function passes every case where {condition} ({inside} cases), "
            "and fails the other {outside}."
        )
    if wrong <= inside:
        return _(
            "Your function fails only where {condition}: in {failed} of those {inside} cases. "
            "It passes the other {outside}."
        )
    return _(
        "Your function passes every case where {condition} ({inside} cases), "
        "but fails {failed} of the other {outside}."
    )


def error_wording(inside: Side, outside: Side, errors: Side) -> str:
    """Empty for a line with exceptions."""
    if errors == inside:
        return _(
            "Your function stops with an error in every case where {condition} ({inside} cases), "
            "and in none of the other {outside}."
        )
    if errors == outside:
        return _(
            "Your function returns an answer in every case where {condition} ({inside} cases), "
            "and stops with an error in the other {outside}."
        )
    return ""
