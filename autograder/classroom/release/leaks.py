"""Searching a handout for anything that students must not see.

A secret is whatever nbgrader cut from a source notebook, and the course's seed. A fence that is
still there, in any spelling, shows a secret that nbgrader did not know to cut.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from traitlets.config import Config

from autograder.classroom.assignment import Assignment, Notebook
from autograder.classroom.course import Course
from autograder.classroom.release.texts import cell_place, texts_in
from autograder.errors import UserError
from cartlib.i18n import _

SUBJECT = (
    r"(?:solutions?|model[ _-]*answers?|hidden[ _-]*tests?|rubric|(?:mark(?:ing)?|grading)[ _-]*"
    r"(?:scheme|guide)|(?:参考)?答案|解答|隐藏测试|评分(?:标准|细则|指南))"
)
EDGE = r"(?:begin|start|end|开始|结束)"
FENCE = re.compile(
    rf"^(?:[^\w\n]|_)*(?:{EDGE}(?:[ _:-]|of\b)*{SUBJECT}|{SUBJECT}[ _:-]*{EDGE}s?)(?! *[^\W_]).*",
    re.IGNORECASE | re.MULTILINE,
)
"""A line that begins with a fence. "Start solution here" is a sentence, and no fence."""
LAYOUT = re.compile(r"(?m)^\s*(?:[-+]|\d+\.) |[\s\"'`*_#$,\\]+")
"""The characters that change when a notebook is exported or reformatted."""
TELLING_CELL, TELLING_LINES = 15, 30
"""Texts shorter than these lengths may be alike by chance: a whole cell, and lines of a cell."""
OUR_PACKAGES = ("cartlib", "autograder")
"""These packages are made for the handout, and hold earlier lessons' solutions on purpose."""


@dataclass(frozen=True)
class Secret:
    """A source cell from which something was cut. Its texts are without their layout."""

    place: str
    whole: str
    lines: list[str]
    """The lines that were cut, and that its notebook shows students nowhere else."""

    def is_in(self, text: str) -> bool:
        if len(self.whole) >= TELLING_CELL and self.whole in text:
            return True
        found = sum(len(line) for line in self.lines if line in text)
        return found >= TELLING_LINES and 2 * found > sum(map(len, self.lines))


def secrets_in(notebook: Notebook) -> Iterator[Secret]:
    shown = without_layout("\n".join(cell["source"] for cell in notebook.cells))
    for number, (whole, blank) in enumerate(zip(notebook.source, notebook.cells, strict=True), 1):
        lines = list(map(without_layout, FENCE.sub("", whole["source"]).splitlines()))
        left = list(map(without_layout, blank["source"].splitlines()))
        changes = SequenceMatcher(None, lines, left).get_opcodes()
        cut = [line for tag, i, j, _k, _l in changes if tag != "equal" for line in lines[i:j]]
        if any(cut):
            place = cell_place(f"{notebook.name}.ipynb", number)
            yield Secret(place, "".join(lines), [line for line in cut if line not in shown])


def refuse_secrets(course: Course, assignment: Assignment, folder: Path) -> None:
    """Raise UserError, naming each file and cell, if anything in the folder holds a secret."""
    secrets = [secret for notebook in assignment.notebooks for secret in secrets_in(notebook)]
    seed, leaks = course.settings.seed, []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder)
        for place, text in texts_in(name.as_posix(), path.read_bytes()):
            is_ours = any(f"/{package}/" in f"/{place}" for package in OUR_PACKAGES)
            if leak := leak_in(text, [] if is_ours else secrets, seed, is_ours):
                leaks.append(f"- {place}: {leak}")
    if leaks:
        text = _(
            "Nothing was released. Students would see:\n{leaks}\nMove such files out of the "
            "assignment's folder. In a notebook, delete the copy, or write the fences as "
            "`### BEGIN SOLUTION`, `### BEGIN HIDDEN TESTS` or `BEGIN MARK SCHEME`, each with "
            "its `END`."
        )
        raise UserError(text.format(leaks="\n".join(leaks[:20])))
    for notebook in assignment.notebooks:
        refuse_lone_ends(notebook, course.config)


def refuse_lone_ends(notebook: Notebook, config: Config) -> None:
    """nbgrader drops a closing fence whose opening one is misspelt, and cuts nothing."""
    tests, guides = ClearHiddenTests(config=config), ClearMarkScheme(config=config)
    solutions = ClearSolutions(config=config)
    for begin, end in [
        (tests.begin_test_delimeter, tests.end_test_delimeter),
        (guides.begin_mark_scheme_delimeter, guides.end_mark_scheme_delimeter),
        (solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
    ]:
        for number, cell in enumerate(notebook.source, 1):
            if cell["source"].count(end) > cell["source"].count(begin):
                text = _("Students would see what is above `{end}` in {place}. Add `{begin}`.")
                place = cell_place(f"{notebook.name}.ipynb", number)
                raise UserError(text.format(end=end, place=place, begin=begin))


def leak_in(text: str, secrets: list[Secret], seed: int, may_have_fences: bool) -> str:
    if len(str(seed)) >= TELLING_CELL and str(seed) in text:
        return _("the course's secret seed")
    if not may_have_fences and (fence := FENCE.search(text)):
        return _("the text beside `{line}`").format(line=fence[0].strip()[:60])
    text = without_layout(text) if secrets else ""
    found = next((secret for secret in secrets if secret.is_in(text)), None)
    return _("a copy of what is hidden in {place}").format(place=found.place) if found else ""


def without_layout(text: str) -> str:
    return LAYOUT.sub("", text)
