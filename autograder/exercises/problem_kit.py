"""The parts of a kind of problem. A kind turns a seed into a fair problem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import combinations
from random import Random
from typing import Any

from autograder.judge.bank import Question
from autograder.problems.marking import can_be_told_apart
from autograder.problems.problem import Problem, Sketch, Statement
from cartlib.i18n import _

MAX_DRAWS = 5_000

Exact = Fraction | float


class Unfair(Exception):
    """These numbers tie, are too easy or too hard, or let a mistake pass. Others are drawn."""


def require(is_fair: object) -> None:
    if not is_fair:
        raise Unfair


class Blank:
    """One number that a problem asks for. Raises Unfair if a wrong number could pass for another.

    The `prompt` must make sense without the other blanks, because a quiz asks each on its own.
    Each of the `mistakes` is a wrong number with its reply. A reply is the same for every seed, so
    that a class's mistakes can be counted. `shortcuts` are the results of other wrong methods,
    which get no reply of their own. `Question` explains the other arguments.
    """

    def __init__(
        self,
        name: str,
        prompt: str,
        right: Exact,
        why: str,
        nudge: str,
        *mistakes: tuple[Exact, str],
        is_count: bool = False,
        shortcuts: Sequence[Exact] = (),
    ) -> None:
        numbers = [right, *(value for value, _reply in mistakes)]
        pairs = [*combinations(numbers, 2), *((right, other) for other in shortcuts)]
        require(all(can_be_told_apart(float(a), float(b), is_count) for a, b in pairs))
        wrong = {float(value): reply for value, reply in mistakes}
        self.prompt = prompt
        self.question = Question(name, float(right), why, nudge, wrong, is_count)


@dataclass(frozen=True)
class Draft:
    """A problem as a kind's function returns it."""

    text: str
    blanks: Sequence[Blank]
    sketch: Sketch
    table: Sequence[Sequence[Any]] = ()


@dataclass(frozen=True)
class Kind:
    """Decorates a function that drafts a problem, whose docstring is the kind's title."""

    draft: Callable[[Random], Draft]

    @property
    def name(self) -> str:
        return self.draft.__name__

    @property
    def title(self) -> str:
        """The kind's title, in English."""
        return str(self.draft.__doc__).removesuffix(".")

    def problem(self, seed: int | str) -> Problem:
        """The problem of this seed, in the current language.

        Its numbers are the same in every language.
        """
        rng = Random(f"{self.name}:{seed}")
        for _try in range(MAX_DRAWS):
            try:
                draft = self.draft(rng)
            except Unfair:
                continue
            prompts, table = [blank.prompt for blank in draft.blanks], list(map(list, draft.table))
            statement = Statement(draft.text, prompts, draft.sketch, table)
            return Problem(self.name, statement, [blank.question for blank in draft.blanks])
        raise RuntimeError(f"{self.name} drew no fair problem in {MAX_DRAWS} tries.")


def typeset(number: Exact) -> str:
    """A result in a worked solution: 3, 10.75, 4/15 ≈ 0.267, or 0.971 for a float."""
    decimal = f"{float(number):.3f}".rstrip("0").removesuffix(".")
    if Fraction(decimal) == number or isinstance(number, float):
        return decimal.replace("-", "−")
    return f"{number} ≈ {decimal}".replace("-", "−")


def commas(items: Iterable[object]) -> str:
    """One or more items in a sentence. Chinese has a comma of its own for lists."""
    pair = _("{items}, {item}")
    return reduce(lambda before, item: pair.format(items=before, item=item), map(str, items))


def best_question_blank(scores: Mapping[str, Fraction], why: str, nudge: str, worst: str) -> Blank:
    """The choice of the question with the lowest score.

    `why` has the fields {score}, {question} and {k}. `worst` is the reply to the highest score.
    """
    require(len(set(scores.values())) == len(scores))
    numbers = {question: k for k, question in enumerate(scores, 1)}
    best, *_others, last = sorted(scores, key=scores.__getitem__)
    choices = "; ".join(f"({k}) {question}" for question, k in numbers.items())
    return Blank(
        "best",
        _("Which question does CART ask? Give its number: {choices}.").format(choices=choices),
        numbers[best],
        why.format(score=typeset(scores[best]), question=best, k=numbers[best]),
        nudge,
        (numbers[last], worst),
        is_count=True,
    )
