"""The instructor's commands. Each has its own imports, because nbgrader takes seconds to load."""

import gc
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import MofNCompleteColumn, Progress

from autograder.terminal import Language, console
from cartlib.i18n import _

Lesson = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="A lesson, such as 03_gini.")]
Student = Annotated[
    str | None, typer.Argument(help="An id, as marks.csv has it. By default, every student.")
]


def teach(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    lang: Annotated[Language | None, typer.Option(help="By default, English.")] = None,
    example_class: Annotated[
        bool, typer.Option("--example-class", help="Add a made-up class of 30 to try grading on.")
    ] = False,
) -> None:
    """Make an nbgrader course with every lesson as an assignment, or bring one up to date."""
    from autograder.classroom import example, teach

    course, lessons = teach.teach(folder, lang and lang.value)
    text = _("The course is in {folder}. Lessons added or refreshed: {count}.")
    console.print(text.format(folder=folder, count=len(lessons)))
    command = f"cartlib release {next(iter(teach.LESSONS))}"
    if example_class:
        paths = example.write_example(course)
        submissions, sheet = (path.relative_to(course.root) for path in paths)
        command = f"cartlib grade {example.LESSON} {submissions} --sheet {sheet}"
    console.print(_("Next, in that folder: {command}").format(command=command), style="bold")


def grade(
    assignment: Lesson,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            help="A zip from a platform such as Canvas, a folder, or a notebook. "
            "Leave it out to bring the marks and outputs up to date.",
        ),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="The grade sheet to fill in. Later runs remember it."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The sheet's column for the marks, if that is not clear.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="The sheet's column of students' ids, if that is not clear.")
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(min=0.01, max=1e5, help="The sheet's maximum mark, if it does not say."),
    ] = None,
    no_sheet: Annotated[
        bool, typer.Option("--no-sheet", help="Forget the sheet of the earlier runs.")
    ] = False,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="SUBMISSIONS is this one student's work.")
    ] = None,
    skip_unmatched: Annotated[
        bool, typer.Option("--skip-unmatched", help="Leave out files that are no known student's.")
    ] = False,
    marks: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="A filled-in written.csv. May be repeated."),
    ] = None,
) -> None:
    """In a course: grade a folder or zip into nbgrader's gradebook and grades/ASSIGNMENT/."""
    from autograder.classroom import unchanged
    from autograder.classroom.course import Course

    course = Course.here()
    given = [submissions, sheet, column, id_column, out_of, student, skip_unmatched, no_sheet]
    arguments = given if any(value not in (None, False) for value in given) else []
    lines = None if marks else unchanged.recall(course, Path(assignment).name, arguments)
    if lines is None:
        gc.set_threshold(100_000)  # By default a sixth of the run would go on collecting garbage.
        from autograder.classroom.grade import grade
        from autograder.classroom.intake.plan import GradeRequest

        request = GradeRequest(
            submissions, sheet, column, id_column, out_of, student, skip_unmatched, no_sheet
        )
        with progress_bars() as progress:
            name = course.assignment(assignment)
            lines = grade(course, name, request, marks or [], arguments, progress)
    for text, style in lines:
        print_line(text, style)


def withdraw(assignment: Lesson, student: Student = None) -> None:
    """In a course: take back a student's submission, or everyone's, and keep a copy."""
    from autograder.classroom import withdrawals
    from autograder.classroom.course import Course

    course = Course.here()
    name = course.assignment(assignment)
    amend_and_report(
        course, name, lambda book, _assignment: withdrawals.withdraw(course, book, student)
    )
    text = _(
        "The work and its manual marks are kept in {folder}, and grading the same download leaves "
        "it out. Clear any mark that you have uploaded. To undo this: {command}"
    )
    folder = os.path.relpath(course.root / "withdrawn" / name)
    command = shlex.join(["cartlib", "restore", name, *filter(None, [student])])
    print_line(text.format(folder=folder, command=command), "bold")


def restore(
    assignment: Lesson,
    student: Student = None,
    notebook: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="An earlier notebook that is to count."),
    ] = None,
) -> None:
    """In a course: undo a withdrawal, or make a student's earlier notebook count."""
    from autograder.classroom import withdrawals
    from autograder.classroom.course import Course

    def change(book: Any, found: Any) -> None:
        if student and notebook:
            withdrawals.restore_notebook(course, book, found, student, notebook)
        else:
            withdrawals.restore(course, book, student)

    course = Course.here()
    amend_and_report(course, course.assignment(assignment), change)


def amend_and_report(course: Any, name: str, change: Callable[[Any, Any], None]) -> None:
    from autograder.classroom import grade

    with progress_bars() as progress:
        outputs = grade.amend(course, name, change, progress)
    for line in [*map(str, outputs.changes)] or [_("No mark has changed.")]:
        print_line(line)
    for path in outputs.files:
        print_line(os.path.relpath(path))


def progress_bars() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )


def print_line(text: str, style: str = "") -> None:
    """Print a line, without the control characters by which a student could steer the terminal."""
    console.print("".join(c if c.isprintable() else " " for c in text), style=style)
