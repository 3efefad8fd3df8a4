"""Every way in which the browser's cartlib and judge differ from a notebook's."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from autograder import exercise_data
from autograder.judge import report
from autograder.judge.reading.student_code import Code
from autograder.judge.running import runner
from autograder.judge.running.shortfalls import lack_in
from autograder.judge.verdict import Judge, Verdict
from autograder.judge.worker.values import decode, encode
from autograder.learner import checking
from autograder.problems import variants
from autograder.problems.problem import Sketch
from autograder.site.browser import jobs
from autograder.site.browser.host import HOST
from autograder.site.browser.shell import HTML
from cartlib import i18n
from cartlib.graphics import svg
from cartlib.i18n import _

BESIDE = "/files"
"""The folder of the data and the modules that an instructor put beside a notebook."""


def substitute(owner: Any, **replacements: Any) -> None:
    """Fails if a name is not there, so that a renaming elsewhere stops the build."""
    for name, replacement in replacements.items():
        getattr(owner, name)
        setattr(owner, name, replacement)


def adapt() -> None:
    prepared = json.loads(Path("/course/prepared.json").read_bytes())  # See `bundle.make_bundle`.
    substitute(i18n, translations=lambda _language: prepared["translations"])
    i18n.set_language(prepared["language"])
    substitute(svg, with_font=lambda markup: markup)  # The reader's own Chinese font serves.
    substitute(runner, execute=jobs.execute_here)
    substitute(checking, Judge=BrowserJudge)
    substitute(report, picture=unless_it_needs_matplotlib(report.picture))
    substitute(Sketch, draw=fetching_sketches(Sketch.draw, prepared["sketches"]))
    substitute(np, bincount=with_32_bit_labels(np.bincount))
    if banks := prepared.get("banks"):  # A handout has its banks and questions in its package.
        substitute(
            exercise_data,
            bank=cache(lambda name: decode(HOST.read(banks[name]))),
            checkable=lambda: list(banks),
            question=decode(prepared["questions"]).get,
        )
    sys.path.append(BESIDE)


class BrowserJudge(Judge):
    def failure(self, code: Code) -> Verdict:
        verdict = super().failure(code)
        if self.broken(code) or not (lack := lack_in(self.attempt(code))):
            return verdict
        text = _(
            "This may be the browser's fault: your code may need `{lack}`. Python here has no "
            "pandas, and NumPy's integers have 32 bits. Try floats and NumPy alone."
        )
        return verdict.adding(text.format(lack=lack))


def unless_it_needs_matplotlib(picture: Callable) -> Callable:
    def if_possible(example: Any) -> Any:
        with suppress(ModuleNotFoundError):
            return picture(example)

    return if_possible


def fetching_sketches(draw: Callable, drawn_ahead: list[str]) -> Callable:
    """`drawn_ahead` names the drawing functions whose pictures are files of the site."""

    def fetch_or_draw(sketch: Sketch) -> Any:
        if sketch.function not in drawn_ahead:
            return draw(sketch)
        return HTML(HOST.read(f"sketches/{variants.variant_digest(encode(sketch))}.json.gz"))

    return fetch_or_draw


def with_32_bit_labels(bincount: Callable) -> Callable:
    """A 32-bit NumPy refuses to count 64-bit labels, and every case has such labels."""

    def count(labels: Any, *arguments: Any, **options: Any) -> Any:
        if getattr(labels, "dtype", None) == np.int64:
            labels = labels.astype(np.intp)
        return bincount(labels, *arguments, **options)

    return count
