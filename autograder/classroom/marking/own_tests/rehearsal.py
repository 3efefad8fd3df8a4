"""Setting up the instructor's own tests, and trying them on the instructor's own solution.

So a test that cannot work in the sandbox stops the grading, and never gives a class of zeros.
"""

import compileall
import re
import shutil
from dataclasses import replace
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Assignment, Notebook
from autograder.classroom.course import Course
from autograder.classroom.marking.own_tests.marking import OwnTests, partial_credit
from autograder.classroom.marking.own_tests.runs import ScriptRun, error_report
from autograder.classroom.marking.own_tests.scripts import Scripts, Way
from autograder.classroom.marking.own_tests.slots import SourceSlot, slots_of
from autograder.classroom.marking.ruling_cache import RulingCache
from autograder.classroom.release import handout
from autograder.classroom.version import code_digest
from autograder.errors import UserError
from autograder.judge.reading.cells import is_python
from autograder.judge.running.jobs import Job
from autograder.judge.running.processes import WorkerError
from autograder.judge.worker.values import WITHHELD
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
    tested = [notebook for notebook in assignment.notebooks if notebook.has_own_tests]
    files = course.records(assignment.name) / "handed_out"
    if tested:  # Tests see no more of the course than students have beside their notebooks.
        shutil.rmtree(files, ignore_errors=True)
        handout.copy_files(course, assignment.name, files)
        handout.write_blanked(course, assignment, files)
        compileall.compile_dir(files / "cartlib", quiet=2)
    return {each.name: rehearse(course, assignment.name, each, files) for each in tested}


def require_gradable(course: Course, assignment: Assignment) -> None:
    """Before an assignment is handed out, raise any error that would stop its grading."""
    try:
        own_tests(course, assignment)
    except WorkerError as error:
        raise UserError(str(error)) from error


def rehearse(course: Course, assignment: str, notebook: Notebook, files: Path) -> OwnTests:
    slots, seconds = slots_of(notebook), course.config.Cartlib.get("seconds")
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise UserError(_("`c.Cartlib.seconds` must be a number above 0."))
    tests = {place: slot for place, slot in enumerate(slots) if slot.is_test}
    for slot in tests.values():
        refuse_magic(slot, notebook)
    modules = [path.read_text("utf-8", "replace") for path in files.glob("*.py")]
    code = "".join([slot.whole for slot in slots if slot.is_code] + modules)
    preload = tuple(name for name, signs in SLOW_TO_LOAD.items() if any(s in code for s in signs))
    job = Job(notebook.name, course.sandbox, seconds or MAX_SECONDS, files=files, preload=preload)
    cells = [SavedCell(s.whole if s.is_answer else s.given, s.is_code, s.label, {}) for s in slots]
    run, lacks = ScriptRun(job, Scripts(slots, cells).script(Way())), {}
    for test, slot in tests.items():
        if run.points(test, slot.points) != slot.points:
            lacks[test] = run.lack_for(test)
            if not lacks[test]:
                raise UserError(complaint(run, test, slot, notebook, assignment))
    slowest = max((outcome.seconds for outcome in run.outcomes if not outcome.error), default=0)
    needed = max(MIN_SECONDS, SLOWER * slowest / course.sandbox.slowness)
    readable = sorted(p for p in files.rglob("*") if p.is_file() and p.suffix != ".pyc")
    digest = storage.digest(
        [[s.whole, s.given, s.is_code, s.label, s.points] for s in slots],
        [storage.digest(path.name, path.read_bytes()) for path in readable],
        [notebook.prefix, seconds, course.settings.language, code_digest()],
    )
    job, patience = replace(job, step_seconds=seconds or needed), max(needed, NBGRADER_SECONDS)
    cache = RulingCache.of(course, assignment)
    return OwnTests(slots, job, seconds or patience, digest, cache, lacks)


def refuse_magic(test: SourceSlot, notebook: Notebook) -> None:
    """Magics do nothing here, so a test that rests on one would pass everybody."""
    if not is_python(test.whole) and MAGIC.search(test.whole):
        text = _(
            "`{test}` in {notebook} has a shell command or a magic, which is not run. "
            "Write the test in Python."
        )
        raise UserError(text.format(test=test.label, notebook=f"{notebook.name}.ipynb"))


def complaint(
    run: ScriptRun, test: int, slot: SourceSlot, notebook: Notebook, assignment: str
) -> str:
    """Why the solution does not earn a test's points, and what the instructor can do."""
    text = _(
        "Your own solution does not earn the points of `{test}` in {notebook}, "
        "so nobody can be marked by it."
    )
    parts = [text.format(test=slot.label, notebook=f"{notebook.name}.ipynb")]
    if (points := run.points(test, slot.points)) is None:
        parts.append(error_report(*run.errors_in(test)[0]))
    else:
        parts.append(partial_credit(points, slot.points))
    if run.errors and run.errors[0][0].cell < test:
        parts += [_("Before that, this failed:"), error_report(*run.errors[0])]
    advice = _(
        "Mend the solution or the test. Tests run in the sandbox: with no network and no other "
        "programs, and reading only installed packages and the files that are handed out."
    )
    if any(error.kind == WITHHELD and step.cell <= test for step, error in run.errors):
        advice = _(
            "The handout's cartlib leaves the lessons' functions blank. To hand out those up to a "
            'lesson, set `c.Cartlib.solved = {{"{assignment}": "03_gini"}}` in nbgrader_config.py.'
        ).format(assignment=assignment)
    return "\n\n".join([*parts, advice])
