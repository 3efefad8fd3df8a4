"""Composing a homework in a course, from the exercises and problems of any lessons."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

import nbformat

from autograder import storage
from autograder.classroom.assignment import Cells, exercises_in
from autograder.classroom.blanking import student_version
from autograder.classroom.course import Course
from autograder.errors import UserError
from autograder.exercises import kinds
from autograder.notebooks import editions, homework
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import _

NAME = re.compile(r"[^\W_][\w-]{0,60}")


def compose(course: Course, name: str, chosen: list[str], problems: list[str]) -> None:
    """Write the source notebook of a new assignment."""
    if not NAME.fullmatch(name) or storage.on_disk(name) != name:
        raise UserError(_("Name the homework with letters, digits, - and _, such as week3."))
    refuse_unknown(chosen, exercises(), kinds(), "--problems")
    refuse_unknown(problems, kinds(), exercises(), "--exercises")
    with course.locked():
        taken = [*LESSONS, *course.assignment_names()]
        if name.casefold() in map(str.casefold, taken) or course.notebook("source", name).exists():
            text = _("The course already has an assignment called {name}. Choose another name.")
            raise UserError(text.format(name=name))
        notebook = homework.homework_notebook(name, chosen, problems)
        storage.write(course.notebook("source", name), nbformat.writes(notebook))
        student_version(course, name)


def refuse_unknown(
    names: list[str], known: Collection[str], others: Collection[str], their_option: str
) -> None:
    for name in names:
        if name in others and name not in known:
            text = _("{name} goes under {option}.")
            raise UserError(text.format(name=name, option=their_option))
        if name not in known:
            text = _("There is no {name!r}. Did you mean {nearest}? `cartlib compose` lists all.")
            nearest = get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
            raise UserError(text.format(name=name, nearest=nearest))


def give_aways(course: Course, name: str) -> Iterator[str]:
    """A warning wherever this assignment supplies a function that another sets, or the reverse."""
    text = _(
        "{giver} supplies the solution of {names}, which {setter} sets. If you use both, hand "
        "{giver} out only after {setter} is due."
    )
    cells = {other: cells_in_source(course, other) for other in course.assignment_names()}
    sets = {other: exercises_in(cells[other]) for other in cells}
    supplies = {other: supplied_in(cells[other]) for other in cells if other not in LESSONS}
    pairs = [(name, other) for other in sets] + [(other, name) for other in supplies]
    for giver, setter in pairs:
        if giver != setter and (shown := [e for e in sets[setter] if e in supplies.get(giver, ())]):
            yield text.format(giver=giver, setter=setter, names=_(", ").join(shown))


def cells_in_source(course: Course, assignment: str) -> Cells:
    paths = course.folder("source", assignment).glob("[!.]*.ipynb")
    return [cell for path in paths for cell in nbformat.read(path, as_version=4).cells]


def supplied_in(cells: Cells) -> list[str]:
    """The functions that are defined in the cells that students get whole."""
    given = [c["source"] for c in cells if not c["metadata"].get("nbgrader", {}).get("solution")]
    return re.findall(r"(?m)^def (\w+)", "\n".join(given))


def catalogue() -> Iterator[tuple[str, list[str], list[str]]]:
    """Each lesson's title, with its exercises and its problems and their rough minutes."""
    passages, entry = homework.passages(), _("{name} ({minutes} min)")
    for lesson in LESSONS:
        yield (
            editions.lesson_title(lesson),
            [entry.format(name=name, minutes=passages[name].minutes) for name in exercises(lesson)],
            [entry.format(name=name, minutes=homework.PROBLEM_MINUTES) for name in kinds(lesson)],
        )


def minutes(chosen: list[str], problems: list[str]) -> int:
    passages = homework.passages()
    return sum(passages[name].minutes for name in chosen) + homework.PROBLEM_MINUTES * len(problems)
