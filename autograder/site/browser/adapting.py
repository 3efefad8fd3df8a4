"""Every way in which the browser's cartlib and judge differ from a notebook's."""

import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import cartlib
from autograder import exercise_data
from autograder.judge import report
from autograder.judge.bank import Bank, Question
from autograder.judge.reading.student_code import Code
from autograder.judge.running import runner
from autograder.judge.running.shortfalls import lack_in
from autograder.judge.verdict import Judge, Verdict
from autograder.judge.worker.values import decode, encode
from autograder.learner import checking
from autograder.problems import variants
from autograder.problems.problem import Sketch
from autograder.site.browser import jobs
from autograder.site.browser.absent import NotInBrowser
from autograder.site.browser.host import HOST
from autograder.site.browser.shell import HTML
from cartlib import i18n
from cartlib.graphics import svg
from cartlib.i18n import _

FILES = Path("/files")
"""The data and the modules that an instructor put beside a notebook."""


def replace(owner: Any, **replacements: Any) -> None:
    """Fails if a name is not there, so that a renaming elsewhere cannot go unnoticed."""
    for name, replacement in replacements.items():
        getattr(owner, name)
        setattr(owner, name, replacement)


def adapt() -> None:
    prepared = json.loads(Path(cartlib.__file__).parents[1].joinpath("prepared.json").read_bytes())
    replace(i18n, translations=lambda _language: prepared["translations"])
    cartlib.set_language(prepared["language"])
    replace(svg, with_font=lambda markup: markup)  # The reader's own Chinese font serves.
    replace(runner, execute=jobs.execute)
    replace(checking, Judge=BrowserJudge)
    replace(report, picture=without_matplotlib(report.picture))
    replace(np, bincount=narrowing(np.bincount))
    FILES.mkdir(exist_ok=True)
    sys.path.append(str(FILES))


def use(banks: dict[str, str], questions: dict[str, Question], drawn_ahead: list[str]) -> None:
    """Take banks and questions from the site's files, unless a handout's package has them."""

    @cache
    def bank(name: str) -> Bank:
        return decode(HOST.read(banks[name]))

    def draw(sketch: Sketch, here: Any = Sketch.draw) -> Any:
        if sketch.function not in drawn_ahead:
            return here(sketch)
        return HTML(HOST.read(f"sketches/{variants.variant_digest(encode(sketch))}.json.gz"))

    replace(Sketch, draw=draw)
    if not exercise_data.is_handout():
        replace(exercise_data, bank=bank, checkable=lambda: list(banks), question=questions.get)


class BrowserJudge(Judge):
    def failure(self, code: Code) -> Verdict:
        verdict = super().failure(code)
        if self.broken(code) or not (lack := lack_in(self.attempt(code))):
            return verdict
        text = _(
            "This may be the browser's fault: its Python lacks `{lack}`, as NumPy's integers "
            "have 32 bits here and there is no pandas. Try it with floats and NumPy alone."
        )
        return verdict.adding(text.format(lack=lack))


def without_matplotlib(picture: Any) -> Any:
    def if_possible(example: Any) -> Any:
        with suppress(NotInBrowser):
            return picture(example)

    return if_possible


def narrowing(bincount: Any) -> Any:
    """A 32-bit NumPy refuses to count 64-bit labels, which is what every case has."""

    def count(labels: Any, *arguments: Any, **options: Any) -> Any:
        if getattr(labels, "dtype", None) == np.int64:
            labels = labels.astype(np.intp)
        return bincount(labels, *arguments, **options)

    return count
