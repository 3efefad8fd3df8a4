"""Marking one student's notebooks. This runs in many processes."""

import errno
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from autograder import exercise_data, storage
from autograder.classroom.assignment import Assignment, Notebook, Role
from autograder.classroom.course import Course
from autograder.classroom.intake.other_files import OtherFiles
from autograder.classroom.intake.student_notebook import StudentNotebook, internal_fault
from autograder.classroom.marking.own_tests.marking import Paper
from autograder.classroom.marking.own_tests.rehearsal import own_tests
from autograder.classroom.marking.problems import add_problems
from autograder.classroom.marking.ruling_cache import RulingCache
from autograder.classroom.marking.written import add_written_answers
from autograder.classroom.problem_pools import pool_file, read_pool
from autograder.classroom.records import Result, Ruling, clipped
from autograder.classroom.version import code_digest
from autograder.errors import LeftToMarker, Undecided, UserError
from autograder.judge.reading.program import Program, Reading
from autograder.judge.reading.student_code import Code
from autograder.judge.report import Report
from autograder.judge.running import runner
from autograder.judge.running.processes import WorkerError
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.verdict import MAX_READINGS, judge, readings
from autograder.judge.worker.values import encode
from cartlib.i18n import _, set_language

NOT_BY_FIRST = Ruling("failed", None, "", "")
"""Cached for a first reading that fails. The real ruling is under the key of all the readings."""


class AutoMarker:
    """All that is needed to mark any student's work on an assignment. It can be pickled."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        """Raises UserError if students' code cannot be run as the course asks."""
        self.assignment, self.sandbox = assignment, course.sandbox
        self.seed, self.language = course.settings.seed, course.settings.language
        self.cache = RulingCache.of(course, assignment.name)
        self.other_files = OtherFiles.of(course, assignment)
        names = [name for notebook in assignment.notebooks for name in notebook.exercises]
        self.cases = {name: cases_digest(name, self.seed) for name in names}
        with sandbox_explained(course):
            if names:
                runner.run(Code(), exercise_data.bank(names[0]), course.sandbox)
            self.tests = own_tests(course, assignment)
        kinds = [part.kind for part in assignment.parts if part.role == Role.PROBLEM]
        self.pools = {kind: pool_file(course, assignment.name, kind) for kind in kinds}
        self.rules = storage.digest(
            [self.cases, self.sandbox, code_digest()],
            [[part.cell, part.question, part.model] for part in assignment.parts],
            [notebook.given_texts for notebook in assignment.notebooks],
            [own.digest for own in self.tests.values()],
            [read_pool(path).questions for path in self.pools.values()],
        )
        """A digest of all that a result depends on, except the student's files."""

    def digest(self, folder: Path) -> str:
        """A digest of a student's files, and of all else that their result depends on."""
        files = [folder / f"{notebook.name}.ipynb" for notebook in self.assignment.notebooks]
        contents = [path.read_bytes() if path.is_file() else None for path in files]
        others = self.other_files.in_folder(folder)
        contents += [path.read_bytes() for path in others.values()]
        return storage.digest(*contents, list(others), self.rules)

    def mark(self, folder: Path) -> Result:
        """Mark a student's folder. No content makes this raise, so it stops no other student."""
        set_language(self.language)
        result = Result(self.digest(folder))
        paths = [folder / f"{notebook.name}.ipynb" for notebook in self.assignment.notebooks]
        try:
            for notebook, path in zip(self.assignment.notebooks, paths, strict=True):
                if path.exists() or not any(map(Path.exists, paths)):
                    self.mark_notebook(notebook, path, result)
                elif notebook.parts:
                    text = _(
                        "{name}.ipynb was not handed in. Ask for it, or mark its parts by hand."
                    )
                    keys = [part.key for part in notebook.parts]
                    result.waiting |= dict.fromkeys(keys, text.format(name=notebook.name))
        except Undecided as error:
            return Result("", str(error))  # A result with no digest is tried again.
        except Exception as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise
            return Result("", internal_fault(error), traceback=traceback.format_exc())
        return result

    def mark_notebook(self, notebook: Notebook, path: Path, result: Result) -> None:
        found = StudentNotebook.read(path)
        fault = found.fault(notebook)
        result.fault = result.fault or fault
        if fault and not found.damage:  # The notebook is another assignment's.
            found = StudentNotebook([])
        add_written_answers(result, notebook, found)
        for part in notebook.parts:
            if part.role == Role.CHECK:
                name = part.id.removeprefix("check_")
                result.answers[part.title] = clipped("\n\n\n".join(found.cells_for(name)))
                if not fault:
                    try:
                        result.rulings[part.title] = self.rule(found.program, name)
                    except LeftToMarker as error:
                        result.waiting[part.key] = str(error)
        if not fault:
            add_problems(result, notebook, found, self.pools, path.parent.parent.name)
        if tests := self.tests.get(notebook.name):
            paper = Paper(tests, found, self.other_files.in_folder(path.parent), result)
            paper.add_answers()
            if not fault:
                paper.add_rulings()
        if not fault and found.is_unrelated(notebook):
            text = _(
                "The notebook has none of the cells of {name}, only some of its names. "
                "See whether it is this assignment."
            )
            result.concerns.append(text.format(name=notebook.name))

    def rule(self, program: Program, name: str) -> Ruling:
        """The ruling on an exercise. The same code is judged only once.

        The first reading usually passes, and then the others need not even be worked out.
        """
        public = exercise_data.bank(name)
        found = islice(readings(program, public), MAX_READINGS + 1)
        first = list(islice(found, 1))
        first_key = self.key(name, first, "first")

        @cache
        def whole_key() -> str:
            # With no reading, a similar name is pointed out.
            near_names = sorted(program.function_names())
            return self.key(name, [*first, *found], [] if first else near_names)

        on_first = self.cache.get(first_key)
        if cached := (self.cache.get(whole_key()) if on_first == NOT_BY_FIRST else on_first):
            return cached
        verdict = judge(program, public, exercise_data.bank(name, self.seed), self.sandbox)
        html = Report.of(verdict)._repr_html_()
        ruling = Ruling(verdict.status, verdict.mistake, verdict.explanation, html)
        is_settled_by_first = verdict.status == "passed" and verdict.code == first[0].code
        if not is_settled_by_first:
            self.cache.put(whole_key(), ruling)
        self.cache.put(first_key, ruling if is_settled_by_first else NOT_BY_FIRST)
        return ruling

    def key(self, name: str, found: list[Reading], more: object) -> str:
        code = [[code.source, sorted(code.variables), which] for code, which in found]
        return storage.digest(self.cases[name], code, more)


@contextmanager
def sandbox_explained(course: Course) -> Iterator[None]:
    try:
        yield
    except WorkerError as error:
        if course.sandbox == Sandbox.NONE:
            raise UserError(str(error)) from error
        text = _(
            "Students' code cannot be confined here, so nothing was graded: {error}\n{other} Or, "
            "to let that code do all that you can, set `c.Cartlib.sandbox = False`."
        )
        other = _("Grade on another machine, best with Linux.")
        if course.sandbox == Sandbox.LANDLOCK:
            other = _("Try `c.Cartlib.sandbox = 'wasm'` in nbgrader_config.py.")
        raise UserError(text.format(error=error, other=other)) from error


def cases_digest(name: str, seed: int) -> str:
    """A digest that changes with an exercise's cases, its diagnoses or our code."""
    public, secret = exercise_data.bank(name), exercise_data.bank(name, seed)
    diagnoses = [[known.name, known.explanation] for known in public.mistakes]
    return storage.digest(
        name, encode(public.cases + secret.cases), public.seconds, diagnoses, code_digest()
    )
