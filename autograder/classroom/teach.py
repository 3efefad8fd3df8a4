"""Making a course, or bringing one up to date without touching the instructor's work."""

import json
import secrets
from pathlib import Path

import nbformat

from autograder import storage
from autograder.classroom.blanking import student_version
from autograder.classroom.course import CONFIG, SETTINGS, Course, Settings
from autograder.classroom.gradebook.entries import Book
from autograder.errors import UserError
from autograder.notebooks import editions
from autograder.syllabus import LESSONS
from cartlib.i18n import _, set_language

PLUGINS = "autograder.classroom.plugins"
CONFIG_TEXT = """\
# This file is yours to edit: cartlib never writes it again.
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "cartlib"
c.ClearSolutions.code_stub = {{"python": "# {code_stub}\\nraise NotImplementedError()"}}
c.ClearSolutions.text_stub = "{text_stub}"

# Students' code runs in the best sandbox at hand. With False it can do all that you can.
c.Cartlib.sandbox = True

# For tests of your own: the CPU seconds that a statement may take. By default it is 30 in the
# notebook as handed in and 5 in a fresh handout, or ten times your solution's slowest.
# c.Cartlib.seconds = 30

# An assignment of your own is handed out with the lessons' functions blank, but for these.
# c.Cartlib.solved = {{"homework1": "03_gini"}}

# These make nbgrader's own commands, and the formgrader's buttons, work as cartlib's do.
c.GenerateAssignment.exporter_class = "{plugins}.Handout"
c.Autograde.exporter_class = "{plugins}.Grader"
c.GenerateFeedback.exporter_class = "{plugins}.Feedback"
c.ExportApp.plugin_class = "{plugins}.Export"
"""


def teach(folder: Path, language: str | None) -> tuple[Course, list[str]]:
    """The course in a folder, and the lessons that were added to it or refreshed."""
    if not (folder / SETTINGS).exists():
        create_settings(folder, language or "en")
    if not (folder / CONFIG).exists():
        write_config(folder)
    course = Course(folder)
    if language not in (None, course.settings.language):
        text = _("{folder} is a course in {old}. For one in {new}, name another folder.")
        raise UserError(text.format(folder=folder, old=course.settings.language, new=language))
    with course.locked():
        return course, [lesson for lesson in LESSONS if refresh_lesson(course, lesson)]


def write_config(folder: Path) -> None:
    set_language(json.loads((folder / SETTINGS).read_bytes())["language"])
    stubs = {"code_stub": _("YOUR CODE HERE"), "text_stub": editions.answer_prompt()}
    storage.write(folder / CONFIG, CONFIG_TEXT.format(plugins=PLUGINS, **stubs))


def create_settings(folder: Path, language: str) -> None:
    """Draw a new course's seed."""
    set_language(language)
    if set(str(folder.resolve())) & set("*?["):
        text = _("nbgrader cannot work in {folder}. Choose a path without *, ? or [.")
        raise UserError(text.format(folder=folder.resolve()))
    config = folder / CONFIG
    if config.exists() and PLUGINS.encode() not in config.read_bytes():
        text = _("{folder} holds another nbgrader course. Name a new folder.")
        raise UserError(text.format(folder=folder))
    storage.save(folder / SETTINGS, Settings(language, secrets.randbits(128)))


def refresh_lesson(course: Course, lesson: str) -> bool:
    """Write a lesson's source if it is missing, or out of date and neither edited nor in use."""
    path, digests = course.notebook("source", lesson), course.settings.digests
    notebook = editions.notebook(lesson, "graded")
    if path.exists() and is_in_use(course, lesson):
        return False
    if not storage.offer(path, nbformat.writes(notebook), digests, lesson):
        return False
    storage.save(course.root / SETTINGS, course.settings)
    student_version(course, lesson)
    return True


def is_in_use(course: Course, lesson: str) -> bool:
    if course.folder("release", lesson).exists() or course.store.submissions(lesson):
        return True
    with course.gradebook() as gradebook:
        return bool(Book(gradebook, lesson).students())
