"""A counter-example in words. Paragraphs are text with `code`; indented blocks are verbatim."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.judge.bank import Bank, Case
from autograder.judge.explaining.formatting import as_code, block, labelled, show
from autograder.judge.matching import Difference, differences, matches, settled
from autograder.judge.worker.sum_counter import MAX_PASSES
from autograder.judge.worker.values import (
    CRASH,
    FORBIDDEN,
    TIMEOUT,
    TOO_MANY_SUMS,
    WITHHELD,
    Raised,
    decode,
)
from cartlib.i18n import _


@dataclass(frozen=True)
class Example:
    """A case, and the student's answer to it."""

    bank: Bank
    case: Case
    yours: Any

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(self.bank.parameters, decode(self.case.inputs), strict=False))

    @property
    def number(self) -> int:
        """The case's position in the bank."""
        return next(k for k, case in enumerate(self.bank.cases) if case is self.case)

    @property
    def can_be_typed(self) -> bool:
        """Is the input shown as code that makes it exactly?"""
        return all(map(as_code, self.arguments.values()))

    @cached_property
    def right(self) -> Any:
        return settled(self.case.right, self.yours, self.case.tolerance)

    @cached_property
    def difference(self) -> Difference | None:
        return next(differences(self.right, self.yours, self.case.tolerance), None)


def describe_example(example: Example) -> str:
    """The input, the student's answer and the right answer, in words."""
    pairs = example.arguments.items()
    inputs = block("\n".join(labelled(f"{name} =", as_code(v) or show(v, 12)) for name, v in pairs))
    if isinstance(example.yours, Raised):
        outcome = error_in_words(example.yours, example.bank.seconds)
    elif example.difference is None:
        outcome = [_("the values in your answer are right, but one thing must change.")]
    elif example.bank.summary:
        outcome = [wrong_fact(example), example.case.working]
    else:
        outcome = [*wrong_answer(example, example.difference), example.case.working]
    if re.search(r"…(?!\))", inputs):
        outcome.append(
            _("The input is cut short above, and the part that is shown may give another answer.")
        )
    return "\n\n".join(filter(None, [_("For this input:"), inputs, *outcome]))


def wrong_fact(example: Example) -> str:
    """The first fact that is untrue of a random function's answers."""
    yours, right = example.yours, example.right
    if not isinstance(yours, Mapping):
        text = _("you returned `{yours}`, but the answer is an array of numbers.")
        return text.format(yours=show(yours))
    fact = next(fact for fact in right if not matches(right[fact], yours.get(fact), 0))
    text = _(
        "your function was called {calls} times, to find {fact}. That came out as {yours}, but it "
        "should be {right}."
    )
    values = {"yours": show(yours.get(fact)), "right": show(right[fact])}
    return text.format(calls=example.bank.calls, fact=_(fact), **values)


def wrong_answer(example: Example, difference: Difference) -> list[str]:
    """Both answers, with enough digits to tell them apart."""
    telling = (d for d in range(4, 17) if show(difference.yours, d) != show(difference.right, d))
    digits = next(telling, 4)
    yours = show(example.yours, digits)
    right = show(example.right, digits)
    if "\n" not in yours + right and len(yours + right) < 70:
        text = _("you returned `{yours}`, but the answer is `{right}`.")
        return [text.format(yours=yours, right=right)]
    parts = [_("you returned"), block(yours), _("but the answer is"), block(right)]
    yours, right = show(difference.yours, digits), show(difference.right, digits)
    if difference.path and "\n" not in yours + right:
        text = _(
            "The first difference is in `answer{path}`: yours is `{yours}`, and the right one is "
            "`{right}`."
        )
        parts.append(text.format(path=difference.path, yours=yours, right=right))
    return parts


def error_in_words(raised: Raised, seconds: float) -> list[str]:
    """The error or the limit that ended a call, with the student's own line."""
    if raised.kind == TIMEOUT:
        text = _("your function was still running after {seconds:g} seconds, so it was stopped.")
        return [text.format(seconds=seconds)]
    if raised.kind == TOO_MANY_SUMS:
        text = _("your function was stopped here, after adding up the rows {count} times over:")
        return [text.format(count=MAX_PASSES), block(raised.line)]
    if raised.kind == CRASH:
        return [_("your function stopped the process that was running it.")]
    lines = [raised.line]
    if raised.kind not in (WITHHELD, FORBIDDEN):
        lines.append(f"{raised.kind}: {raised.message}".rstrip(": "))
    return [_("your code stopped:"), block("\n".join(lines))]
