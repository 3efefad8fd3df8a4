"""The `cartlib` command. Each subcommand imports its own libraries, so that --help is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autograder import own_package
from autograder.classroom import commands as classroom
from autograder.errors import UserError
from autograder.exam.command import exam
from autograder.judge.reading.program import Program
from autograder.judge.report import LOOKS, Report
from autograder.judge.verdict import Verdict
from autograder.learner import answer_file, practice_record
from autograder.learner.checking import check_exercise
from autograder.learner.launch import run_jupyterlab
from autograder.learner.workspace import Workspace
from autograder.problems.mastery import Level
from autograder.release_commands import compose, release
from autograder.site.command import site
from autograder.syllabus import LESSONS, exercises
from autograder.terminal import Commands, Language, console
from cartlib.i18n import _, set_language

Folder = Annotated[
    Path | None, typer.Argument(metavar="[DIR]", help="By default, ./cartlib-workspace.")
]


app = typer.Typer(
    cls=Commands,
    help="Learn, check and grade a course on CART decision trees.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.command()
def learn(
    folder: Folder = None,
    lang: Annotated[Language | None, typer.Option(help="By default, the one used last.")] = None,
    launch: Annotated[bool, typer.Option(help="Open JupyterLab.")] = True,
    portable: Annotated[
        bool, typer.Option("--portable", help="Write the lessons for Colab, VS Code or JupyterHub.")
    ] = False,
) -> None:
    """Make or reopen your workspace, and open JupyterLab on the next unfinished lesson."""
    workspace = Workspace(folder)
    workspace.fill(lang and lang.value)
    if portable:
        from autograder.learner.portable import write_portable

        text = _("Open a notebook from {folder}, put {zip} beside it, and run its first cell.")
        archive = write_portable(workspace)
        console.print(text.format(folder=archive.parent, zip=archive.name))
        return
    console.print(_("Your workspace is {folder}.").format(folder=workspace.folder))
    say_what_is_next(workspace)
    if launch:
        run_jupyterlab(workspace.notebook(workspace.next_lesson()), workspace.record.language)


@app.command()
def check(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A notebook or a .py file.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON for a program to read.")
    ] = False,
) -> None:
    """Check a notebook's exercises, or those that a .py file defines. Exits 0 only if all pass."""
    found, package = answer_file.read_answers(file), own_package.find(file.parent)
    set_language(found.language or (Workspace(package.parent).record.language if package else "en"))
    verdicts = []
    for name in found.exercises:
        verdict = check_exercise(Program(found.cells, own_package.sources(package)), name, package)
        verdicts.append(verdict)
        if not as_json:
            print_verdict(verdict)
    if as_json:
        keys = ("name", "status", "mistake", "pattern", "message")
        print(json.dumps({"exercises": [{key: getattr(v, key) for key in keys} for v in verdicts]}))
    raise typer.Exit(0 if all(verdict.status == "passed" for verdict in verdicts) else 1)


@app.command()
def progress(folder: Folder = None) -> None:
    """Show what is done, what is mastered and what is next."""
    from autograder.exercises import kinds

    workspace = Workspace(folder)
    if not workspace.package.exists():
        text = _(
            "There is no workspace in {folder}. Name its folder, or make one: "
            "run this command with `learn` in place of `progress`."
        )
        raise UserError(text.format(folder=workspace.folder))
    if workspace.record.languages:  # A portable zip has no record, and its notebook has chosen.
        set_language(workspace.record.language)
    mastery = practice_record.mastery_in(workspace.folder)
    table = Table(_("Exercises"), _("Practice"), box=None)
    for lesson in LESSONS:
        done = [workspace.has_passed(name) for name in exercises(lesson)]
        marks = [progress_mark(workspace, name) for name in exercises(lesson)]
        levels = Text("\n").join(level_mark(mastery.level(kind), kind) for kind in kinds(lesson))
        table.add_row(f"{lesson}  {sum(done)}/{len(done)}", style="bold")
        table.add_row(Padding(Text("\n").join(marks), (0, 0, 0, 2)), levels)
    console.print(table, soft_wrap=False)
    say_what_is_next(workspace)


for command in (
    classroom.teach,
    compose,
    release,
    classroom.grade,
    classroom.withdraw,
    classroom.restore,
):
    app.command()(command)


app.command()(exam)
app.command()(site)


def print_verdict(verdict: Verdict) -> None:
    colour, _sign = LOOKS[verdict.status]
    head, _newline, rest = repr(Report(verdict.message, verdict.status)).partition("\n")
    console.print(Text.assemble((head, f"bold {colour}"), rest and f"\n{rest}\n"))


def progress_mark(workspace: Workspace, name: str) -> Text:
    if workspace.has_passed(name):
        return Text(f"✓ {name}", "green")
    return Text(f"✗ {name}", "red") if workspace.damage(name) else Text(f"○ {name}", "dim")


def level_mark(level: Level, kind: str) -> Text:
    words, colour = {
        Level.MISSED: (_("{kind}: missed"), "red"),
        Level.UNTRIED: (_("{kind}: not tried"), "dim"),
        Level.STARTED: (_("{kind}: right once"), "yellow"),
        Level.MASTERED: (_("{kind}: mastered"), "green"),
    }[level]
    return Text(words.format(kind=kind), colour)


def say_what_is_next(workspace: Workspace) -> None:
    for damage in filter(None, map(workspace.damage, exercises())):
        console.print(damage, style="red")
    text = _("You have passed every exercise. Well done!")
    if name := workspace.next_exercise():
        notebook = workspace.notebook(workspace.next_lesson()).name
        text = _("Next: `{name}`, in {notebook}.").format(name=name, notebook=notebook)
    console.print(text, style="bold")
