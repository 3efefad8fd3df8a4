"""`cartlib release` and `compose`. Each imports what it needs, as nbgrader is slow to load."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from autograder.classroom.commands import Lesson
from autograder.errors import UserError
from autograder.site.command import say_how_to_serve
from autograder.terminal import console
from cartlib.i18n import _


def release(
    assignment: Lesson,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Also write an autograder zip for Gradescope.")
    ] = False,
    site: Annotated[
        bool, typer.Option("--site", help="Also write the handout as a website.")
    ] = False,
) -> None:
    """In a course: write release/ASSIGNMENT/, and a zip of it to hand out."""
    from autograder.classroom.assignment import read_assignment
    from autograder.classroom.course import Course
    from autograder.classroom.marking.own_tests import rehearsal
    from autograder.classroom.release import handout

    course = Course.here()
    name = course.assignment(assignment)
    with course.locked(), handout.drafted(course, found := read_assignment(course, name)) as draft:
        rehearsal.require_gradable(course, found)
        if site:
            from autograder.site.assignment import write_class_site

            website = write_class_site(course, found, draft)
        archive = handout.release_draft(course, draft)
    console.print(_("Hand out {path}.").format(path=os.path.relpath(archive)))
    if site:
        say_how_to_serve(Path(os.path.relpath(website)))
    if gradescope:
        from autograder.classroom.gradescope.bundle import write_bundle

        bundle = write_bundle(course, found)
        by_hand = sum(part.points or 0 for part in found.parts if part.is_manual)
        text = _(
            "Upload {path} to Gradescope as the autograder, with {points:g} points. Keep it from "
            "students. Points to mark there by hand: {by_hand:g}."
        )
        path, points = os.path.relpath(bundle), found.max_score - by_hand
        console.print(text.format(path=path, points=points, by_hand=by_hand))


def compose(
    name: Annotated[str, typer.Argument(help="The homework's name, such as week3.")] = "",
    exercises: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Such as gini,link_strength.")
    ] = None,
    problems: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Such as gini_index.")
    ] = None,
) -> None:
    """In a course: make a homework from any lessons. With no names, list what there is."""
    from autograder.classroom.course import Course
    from autograder.classroom.release import composing

    chosen, kinds = names_in(exercises), names_in(problems)
    if not (chosen or kinds):
        with suppress(UserError):  # A course sets the language, but the list needs none.
            Course.here()
        for title, of_exercises, of_problems in composing.catalogue():
            table = Table("--exercises", "--problems", box=None)
            table.add_row("\n".join(of_exercises), "\n".join(of_problems))
            table.columns[0].width = 34
            console.print(f"\n{title}", style="bold")
            console.print(table, soft_wrap=False)
        return
    course = Course.here()
    composing.compose(course, name, chosen, kinds)
    for line in composing.give_aways(course, name):
        console.print(line, style="yellow")
    text = _("Wrote {path}: about {minutes} minutes of work. Edit it if you like. Next: {command}")
    path, minutes = (
        os.path.relpath(course.notebook("source", name)),
        composing.minutes(chosen, kinds),
    )
    console.print(text.format(path=path, minutes=minutes, command=f"cartlib release {name}"))


def names_in(options: list[str] | None) -> list[str]:
    """The different names in an option, which may be repeated, or typed with Chinese commas."""
    return list(dict.fromkeys(re.findall(r"[^\s,，、;]+", ",".join(options or []))))
