"""A handout: the notebook with blanks, and as much of our packages as the notebook needs."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from autograder import exercise_data, storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.problem_pools import write_statements
from autograder.classroom.release.leaks import refuse_secrets
from autograder.errors import UserError
from autograder.judge.shipping import CHECKER, ship, write_library
from autograder.notebooks.problem_cells import ANSWERS, SHOWS
from autograder.portable import requirements
from autograder.portable.first_cell import GRADED_SCRIPT, write_script
from autograder.syllabus import AUTOGRADER, LESSONS, LIBRARY, exercises, functions
from cartlib.i18n import _, get_language

CLUTTER = (".*", "__pycache__")


def release_draft(course: Course, draft: Path) -> Path:
    """Make a draft the release folder, and return its zip. A failure leaves the old ones."""
    folder = course.folder("release", draft.name)
    archive = write_zip(draft, folder)
    if folder.exists():
        shutil.move(folder, draft.with_name(".old"))
    shutil.move(draft, folder)
    return archive


@contextmanager
def drafted(course: Course, assignment: Assignment) -> Iterator[Path]:
    """The whole handout in a temporary folder, once it has been searched for secrets."""
    with TemporaryDirectory(dir=course.root, prefix=".release") as temporary:
        draft = Path(temporary, assignment.name)
        copy_files(course, assignment.name, draft)
        for notebook in assignment.notebooks:
            nbformat.write(notebook.handout, draft / f"{notebook.name}.ipynb")
        write_needs(course, assignment, draft)
        refuse_secrets(course, assignment, draft)
        yield draft


def write_zip(draft: Path, folder: Path) -> Path:
    """Put a zip of the draft beside the release folder."""
    archive = shutil.make_archive(str(draft), "zip", draft.parent, draft.name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(archive, folder.with_name(f"{folder.name}.zip")))


def copy_files(course: Course, assignment: str, folder: Path) -> None:
    """Copy the data and the modules that lie beside the notebooks."""
    copy(course.folder("source", assignment), folder, "*.ipynb", *course.directory.ignore)


def write_needs(course: Course, assignment: Assignment, folder: Path) -> None:
    """Write the packages that a handout needs: both for exercises and problems, or else cartlib."""
    source, lesson = course.folder("source", assignment.name), lesson_of(course, assignment)
    cells = [cell for notebook in assignment.notebooks for cell in notebook.source]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    names, problems = checked_in(assignment), {*SHOWS.findall(code), *ANSWERS.findall(code)}
    if names or problems:
        write_checker(folder, names, lesson)
        write_statements(course, assignment.name, problems, folder)
    elif "cartlib" not in {name.partition(".")[0] for name in requirements.imported_in(source)}:
        return
    write_blanked(course, assignment, folder)
    write_set_up(source, GRADED_SCRIPT.findall(code), folder)


def lesson_of(course: Course, assignment: Assignment) -> str | None:
    lessons = {notebook.lesson for notebook in assignment.notebooks} - {None}
    if len(lessons) > 1:
        text = _("{folder} holds more than one lesson. Give each a folder of its own.")
        raise UserError(text.format(folder=course.folder("source", assignment.name)))
    return next(iter(lessons), None)


def checked_in(assignment: Assignment) -> list[str]:
    """The exercises that a handout can check. Its cartlib has them blank."""
    lessons = {notebook.lesson for notebook in assignment.notebooks}
    marked = {name for notebook in assignment.notebooks for name in notebook.exercises}
    return [name for name in exercises() if name in marked or functions()[name].lesson in lessons]


def write_blanked(course: Course, assignment: Assignment, folder: Path) -> None:
    """Write a cartlib in which only the lessons before the assignment's own are solved.

    A homework supplies the functions that it needs in its own cells. `c.Cartlib.solved` may hand
    out more.
    """
    solved = course.config.Cartlib.get("solved", {}).get(assignment.name)
    if solved not in (None, *LESSONS):
        text = _("`c.Cartlib.solved` names {name}, which is not a lesson.")
        raise UserError(text.format(name=solved))
    names, lessons = checked_in(assignment), list(LESSONS)
    own = lesson_of(course, assignment) or (names and functions()[names[0]].lesson)
    about = [notebook.whole.metadata.get("cartlib", {}) for notebook in assignment.notebooks]
    count = lessons.index(own) if own and not any("homework" in keys for keys in about) else 0
    later = lessons[max(count, lessons.index(solved) + 1 if solved else 0) :]
    write_cartlib(folder, exercises(later[0])[0] if later else None, names)


def write_checker(folder: Path, names: list[str], lesson: str | None) -> None:
    """An autograder package that holds these exercises' cases as data, and no solution."""
    ship(CHECKER, AUTOGRADER, folder)
    exercise_data.export(names, lesson, folder / "autograder")
    copy_catalogues(AUTOGRADER, folder)


def write_cartlib(folder: Path, blank_from: str | None, also_blank: Collection[str] = ()) -> None:
    copy(LIBRARY, folder / "cartlib", "locale")
    copy_catalogues(LIBRARY, folder)
    write_library(folder, blank_from, also_blank)


def copy_catalogues(package: Path, folder: Path) -> None:
    catalogues = Path("locale", get_language())
    if (package / catalogues).exists():
        copy(package / catalogues, folder / package.name / catalogues, "exercises*")


def write_set_up(source: Path, scripts: list[str], folder: Path) -> None:
    """The requirements, the scripts that the notebooks' first cells run, and a README."""
    ours = requirements.for_kernel(requirements.imported_in(source))
    listed = source / "requirements.txt"
    theirs = listed.read_bytes().splitlines() if listed.exists() else []
    storage.write(folder / listed.name, b"\n".join([*theirs, *map(str.encode, ours), b""]))
    for name in scripts:
        write_script(folder, name, True, [*requirements.listed_in(listed), *ours])
    if not (source / "README.md").exists():
        storage.write(folder / "README.md", readme(source.name, bool(scripts)))


def readme(assignment: str, has_first_cell: bool) -> str:
    start = _(
        "Run the first code cell before any other. It installs what is missing. In Colab or on "
        "JupyterHub, first upload {name}.zip beside the notebook; in Colab, do so in each session."
    )
    unpack = _("Work in this folder, after `python -m pip install -r requirements.txt` in it.")
    steps = [
        _("Open the notebook in Jupyter, VS Code or Colab, with Python 3.11 or newer."),
        start.format(name=assignment) if has_first_cell else unpack,
        _("Save the notebook, and hand in its .ipynb file."),
    ]
    return f"# {assignment}\n\n" + "".join(f"{k}. {step}\n" for k, step in enumerate(steps, 1))


def copy(source: Path, target: Path, *but: str) -> None:
    ignore = shutil.ignore_patterns(*CLUTTER, *but)
    shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)
