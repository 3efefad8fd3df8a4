"""Setting up the instructor's own tests, and trying them on the instructor's own solution.

So a test that cannot work in the sandbox stops the grading, and never gives a class of zeros.
"""

import compileall
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Assignment, Notebook, Role
from autograder.classroom.course import Course
from autograder.classroom.marking.own_tests.marking import OwnTests
from autograder.classroom.marking.own_tests.runs import (
    LEFT_BLANK,
    Run,
    explained,
    lack_for,
    results_of,
    score,
)
from autograder.classroom.marking.own_tests.scripts import ScriptReading, Scripts
from autograder.classroom.marking.own_tests.slots import SourceSlot, place, slots_of
from autograder.classroom.release import handout
from autograder.classroom.version import code_digest
from autograder.errors import UserError
from autograder.judge.reading.cells import is_python
from autograder.judge.running.jobs import Job
from autograder.judge.running.processes import WorkerError
from autograder.notebooks.saved import SavedCell
from cartlib.i18n import _

MIN_SECONDS, MAX_SECONDS = 5, 120
"""The least CPU time that a student's statement gets, and the most that the solution's gets."""
SLOWER = 10
"""How many times as long as the solution's slowest statement a student's may take."""
NBGRADER_SECONDS = 30
"""nbgrader's time for a cell. A notebook, as it was handed in, gets no less for each statement."""
SLOW_TO_LOAD = {
    "pandas": ("pandas", "cartlib"),
    "matplotlib.pyplot": ("matplotlib", "draw", "seaborn"),
    "scipy.stats": ("scipy",),
    "sklearn.ensemble": ("sklearn", "estimators"),
}
"""Modules to load once for all students, and the words in a notebook that call for each."""
MAGIC = re.compile(r"^ *(?:\w+ *= *)?(?:!|%(?!%?(?:time|capture|matplotlib)\b))", re.MULTILINE)


def own_tests(course: Course, assignment: Assignment) -> dict[str, OwnTests]:
    """The tests of each notebook that has any. Raises UserError if the solution fails one."""
    tested = [notebook for notebook in assignment.notebooks if has_tests(notebook)]
    if not tested:
        return {}
    files = lay_out_files(course, assignment)
    return {
        notebook.name: rehearse(course, assignment.name, notebook, files) for notebook in tested
    }


def require_gradable(course: Course, assignment: Assignment) -> None:
    """Before an assignment is handed out, raise any error that would stop its grading."""
    try:
        own_tests(course, assignment)
    except WorkerError as error:
        raise UserError(str(error)) from error


def has_tests(notebook: Notebook) -> bool:
    return any(p.role == Role.TEST and p.cell["cell_type"] == "code" for p in notebook.parts)


def lay_out_files(course: Course, assignment: Assignment) -> Path:
    """Copy the files that students have beside their notebooks. Tests see no more of the course."""
    folder = course.records(assignment.name) / "handed_out"
    shutil.rmtree(folder, ignore_errors=True)
    handout.copy_files(course, assignment.name, folder)
    handout.write_blanked(course, assignment, folder)
    compileall.compile_dir(folder / "cartlib", quiet=2)
    return folder


def rehearse(course: Course, name: str, notebook: Notebook, files: Path) -> OwnTests:
    slots, seconds = slots_of(notebook), configured_seconds(course)
    refuse_magics(slots, notebook.name)
    code = [slot.whole for slot in slots if slot.is_code]
    modules = [path.read_text("utf-8", "replace") for path in files.glob("*.py")]
    words = "".join(code + modules)
    preload = tuple(name for name, signs in SLOW_TO_LOAD.items() if any(s in words for s in signs))
    job = Job(notebook.name, course.sandbox, seconds or MAX_SECONDS, files=files, preload=preload)
    solution = [
        SavedCell(s.whole if s.is_answer else s.given, s.is_code, s.label, {}) for s in slots
    ]
    steps = Scripts(slots, place(solution, slots)).script(ScriptReading())
    run = list(zip(steps, results_of(steps, job), strict=True))
    lacks = {}
    for test, slot in enumerate(slots):
        if slot.is_test and score(run, test, slot.points) != slot.points:
            lacks[test] = lack_for(run, test)
            if not lacks[test]:
                raise UserError(complaint(run, test, slot, notebook.name, name))
    needed = max([MIN_SECONDS, *(SLOWER * done.seconds for _step, done in run)])
    job = replace(job, step_seconds=seconds or needed)
    patience = seconds or max(needed, NBGRADER_SECONDS)
    fingerprint = storage.digest(code, seconds, *digests(files), code_digest())
    return OwnTests(slots, job, patience, fingerprint, course.records(name) / "runs", lacks)


def configured_seconds(course: Course) -> float | None:
    seconds = course.config.Cartlib.get("seconds")
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise UserError(_("`c.Cartlib.seconds` must be a number above 0."))
    return seconds


def refuse_magics(slots: Sequence[SourceSlot], notebook: str) -> None:
    """Refuse a test that rests on a magic. Magics do nothing here, so it would pass everybody."""
    for slot in slots:
        if slot.is_test and not is_python(slot.whole) and MAGIC.search(slot.whole):
            text = _(
                "`{test}` in {notebook} has a shell command or a magic, which is not run. "
                "Write the test in Python."
            )
            raise UserError(text.format(test=slot.label, notebook=f"{notebook}.ipynb"))


def complaint(run: Run, test: int, slot: SourceSlot, notebook: str, assignment: str) -> str:
    text = _(
        "Your own solution does not earn the points of `{test}` in {notebook}, "
        "so nobody can be marked by it."
    )
    parts = [text.format(test=slot.label, notebook=f"{notebook}.ipynb")]
    failed = [(step, done) for step, done in run if done.error and step.cell <= test]
    in_test = [(step, done) for step, done in failed if step.cell == test]
    if in_test:
        parts.append(explained(*in_test[0]))
    else:
        text, most = _("The tests give {points} of {most} points."), slot.points
        parts.append(text.format(points=f"{score(run, test, most):g}", most=f"{most:g}"))
    if failed and failed[0][0].cell < test:
        parts += [_("Before that, this failed:"), explained(*failed[0])]
    advice = _(
        "Mend the solution or the test. Tests run in the sandbox: with no network and no other "
        "programs, and reading only installed packages and the files that are handed out."
    )
    if any(done.error.endswith(LEFT_BLANK) for _step, done in failed):
        advice = _(
            "The handout's cartlib leaves the lessons' functions blank. To hand out those up to a "
            'lesson, set `c.Cartlib.solved = {{"{assignment}": "03_gini"}}` in nbgrader_config.py.'
        ).format(assignment=assignment)
    return "\n\n".join([*parts, advice])


def digests(files: Path) -> list[str]:
    """A digest of each file that tests can read."""
    found = [path for path in files.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return [storage.digest(path.name, path.read_bytes()) for path in sorted(found)]
