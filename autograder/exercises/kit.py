"""The classes that define an exercise, and make its bank from a seed."""

import inspect
import json
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any, Literal, TypeVar

import numpy as np

from autograder.exercises.mistakes import Mistake, variants
from autograder.exercises.traits import traits_of
from autograder.exercises.variations import varied
from autograder.judge.bank import Bank, Case, KnownMistake, summarise
from autograder.judge.worker.calls import call
from autograder.judge.worker.values import OneOf, Raised, decode, encode, plain
from cartlib.i18n import _
from cartlib.ties import TOLERANCE

WrongFunction = TypeVar("WrongFunction", bound=Callable[..., Any])

FRESH_CASES, MIN_FRESH_CASES = 150, 24
"""How many fresh cases a bank has. A random function, which is called often, has fewer."""
MAX_FRESH_SIZE, MAX_TRIES = 300, 600
GUARDS = (1e-10, 1e-9, 1e-8, 1e-7, float(np.finfo(np.float32).eps), 1e-6, 1e-5, 1e-4, 1e-3)
"""Small numbers that students add to keep clear of 0. A smaller guard makes no answer fail."""


@dataclass(frozen=True)
class Within:
    """A case's arguments, with the absolute error that its answer may have in place of 1e-9."""

    tolerance: float
    arguments: tuple[Any, ...]


def with_tolerance(drawn: tuple[Any, ...] | Within) -> Within:
    return drawn if isinstance(drawn, Within) else Within(1e-9, drawn)


def either(first: Any, *_others: Any) -> Any:
    """In a mistake, the expressions that students write at one place. Each makes a variant.

    A variant is the mistake's code with one expression in place of this call, so the other
    expressions are never evaluated. Only a mistake's own body may call `either`, and only once.
    """
    return first


@dataclass(eq=False)
class Exercise:
    """Everything that the judge and the student need to know of one textbook function."""

    reference: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...] | Within]]
    """Yields the arguments of each case: some fixed and tiny, and others drawn at random."""
    hints: tuple[str, str, str]
    """A nudge, a pointer and an outline."""
    points: int = 1
    accepted: Callable[..., Any] | None = None
    """From the arguments to all right answers, with OneOf for ties. By default, the reference."""
    admits: Callable[..., bool] | None = None
    """Do these arguments keep a promise that the lesson makes and the reference does not check?"""
    equivalents: Callable[..., Any] | None = None
    """From a mistake's answer and the arguments to all answers that are wrong in the same way."""
    working: Callable[..., str] | None = None
    """From the arguments to a sentence that works the answer out; empty if that would be long."""
    split: Literal["threshold", "category"] | None = None
    """Set if the answer is a Split of X and y, or a pair (j, s) or (j, a), so that it is drawn."""
    answered_by: Sequence[str] = ()
    """Earlier functions that would do the job, and so are blank while this exercise is checked."""
    seconds: float = 4
    too_slow: str = ""
    """The reply if only the last and largest case runs out of time."""
    one_pass: bool = False
    """Does the last case fail a function that sums its rows over and over? See sum_counter.py."""
    calls: int = 1
    summary: Callable[..., dict[str, Any]] | None = None
    """For a random function: from the answers of several `calls`, and the arguments, to facts."""
    catalogue: list[tuple[Callable[..., Any], Callable[..., Any]]] = field(default_factory=list)
    """Each wrong function, with the function that gives it its name and its feedback."""

    @property
    def name(self) -> str:
        return self.reference.__name__

    def mistake(self, function: WrongFunction) -> WrongFunction:
        """Add a known mistake. Its docstring explains it to the student."""
        return self.variant(function)(function)

    def variant(self, of: Callable[..., Any]) -> Callable[[WrongFunction], WrongFunction]:
        """Add another way to make a mistake, whose code differs in more than one expression."""

        def add(function: WrongFunction) -> WrongFunction:
            self.catalogue.append((function, of))
            return function

        return add

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Every variant of every known mistake."""
        return [each for function, of in self.catalogue for each in variants(function, of)]

    def bank(self, seed: int) -> Bank:
        """The bank for a seed, in the current language."""
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        cases = sorted(map(self.case, self.cases(rng)), key=lambda case: size(case.inputs))
        mistakes = [
            KnownMistake(m.name, _(m.explanation), OnDemand(partial(self.answer_of, m), cases))
            for m in self.mistakes
        ]
        return Bank(
            self.name,
            list(inspect.signature(self.reference).parameters),
            cases,
            mistakes,
            [_(hint) for hint in self.hints],
            self.seconds,
            list(self.answered_by),
            self.calls,
            self.summary,
            self.split,
            self.too_slow and _(self.too_slow),
            self.one_pass,
            Deferred(partial(self.fresh_cases, seed, cases)),
        )

    def fresh_cases(self, seed: int, known: list[Case]) -> list[Case]:
        """Small cases that a bank lacks: new draws, and variations on the new draws."""
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode()), 1])
        drawn = [with_tolerance(case) for _draw in range(2) for case in self.cases(rng)]
        small = [case for case in drawn if size(encode(list(case.arguments))) <= MAX_FRESH_SIZE]
        parameters = list(inspect.signature(self.reference).parameters)

        def mixed() -> Within:
            base, other = (small[k] for k in rng.integers(len(small), size=2))
            arguments = varied(parameters, base.arguments, other.arguments, rng)
            return Within(max(base.tolerance, other.tolerance), arguments)

        seen, found = {repr(case.inputs) for case in known}, []
        for case in chain(small, (mixed() for _try in range(MAX_TRIES))):
            if (key := repr(encode(list(case.arguments)))) not in seen:
                seen.add(key)
                found += self.if_sound(case)
            if len(found) == max(FRESH_CASES // self.calls, MIN_FRESH_CASES):
                break
        return found

    def if_sound(self, drawn: Within) -> list[Case]:
        """The case, unless its arguments make no sense: the reference then raises or warns."""
        with suppress(Exception), warnings.catch_warnings(action="error"):
            if self.admits is None or self.admits(*drawn.arguments):
                self.reference(*decode(encode(list(drawn.arguments))))
                return [replace(self.case(drawn), working="")]
        return []

    def case(self, drawn: tuple[Any, ...] | Within) -> Case:
        inputs = encode(list(with_tolerance(drawn).arguments))
        answer = (self.accepted or self.reference)(*decode(inputs))
        right = decode(encode(answer)) if self.accepted else plain(answer)
        working = self.working(*decode(inputs)) if self.working else ""
        described = traits_of(self.reference, decode(inputs), right)
        return Case(inputs, right, with_tolerance(drawn).tolerance, working, described)

    def answer_of(self, mistake: Mistake, case: Case) -> Any:
        outcome = call(mistake.function, case.inputs, self.calls)
        answer = summarise(self.summary, case.inputs, outcome.answer)
        if self.equivalents is None or isinstance(answer, Raised):
            return answer
        return decode(encode(self.equivalents(answer, *decode(case.inputs))))


class OnDemand(Sequence[Any]):
    """A mistake's answers, each computed when first needed. Most checks need few or none."""

    def __init__(self, answer: Callable[[Case], Any], cases: list[Case]) -> None:
        self.answer, self.length = cache(lambda k: answer(cases[k])), len(cases)

    def __getitem__(self, k: Any) -> Any:
        return self.answer(k)

    def __len__(self) -> int:
        return self.length


class Deferred(Sequence[Case]):
    """Cases that are made when first needed. A check that passes never needs them."""

    def __init__(self, make: Callable[[], list[Case]]) -> None:
        self.cases = cache(make)

    def __getitem__(self, k: Any) -> Any:
        return self.cases()[k]

    def __len__(self) -> int:
        return len(self.cases())


def size(inputs: list[Any]) -> int:
    """Roughly how many values a case holds."""
    return json.dumps(inputs).count(",")


def all_best(losses: Mapping[Any, float], scale: float = 1.0) -> OneOf | None:
    """Every option that ties for the lowest loss at this scale; None if there are no options."""
    limit = min(losses.values(), default=0.0) + TOLERANCE * scale
    return OneOf([option for option, loss in losses.items() if loss <= limit]) if losses else None


def any_guard(*mistakes: Callable[..., float]) -> Callable[..., Any]:
    """The `equivalents` under which these mistakes are known whatever their `guard` is."""

    def equivalents(answer: Any, *arguments: Any) -> Any:
        for mistake in mistakes:
            if answer == mistake(*arguments):
                return OneOf([mistake(*arguments, guard=guard) for guard in GUARDS])
        return answer

    return equivalents
