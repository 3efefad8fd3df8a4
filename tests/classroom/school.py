"""A course, and its commands as an instructor gives them."""

import csv
import io
import itertools
import json
import os
import shutil
import subprocess
import sysconfig
import zipfile
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import Mock, patch

import nbformat
from nbgrader.apps.api import NbGraderAPI
from sqlalchemy.orm import Session
from typer.testing import CliRunner

from autograder.classroom import version
from autograder.classroom.blanking import student_version
from autograder.classroom.course import Course
from autograder.classroom.example import filled_in, reference
from autograder.classroom.store import Store
from autograder.cli import app
from autograder.exercises import exercise
from autograder.notebooks import editions
from autograder.syllabus import exercises

LESSON = "03_gini"
NOTEBOOK = f"{LESSON}.ipynb"
POINTS = {name: exercise(name).points for name in exercises(LESSON)}
FULL = sum(POINTS.values())
"""For the code. The written question has two more."""
POOL_SIZE = 40
PURITY = "def gini(y):\n    return sum(np.mean(y == k) ** 2 for k in set(y))"
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


def cartlib(*arguments, lessons=(LESSON,), cores=1, has_problems=True):
    """Run a command in this process, which has nbgrader and the banks loaded already."""
    notebook = partial(editions.notebook, has_problems=has_problems)
    with (
        patch("autograder.classroom.teach.editions", Mock(wraps=editions, notebook=notebook)),
        patch("autograder.classroom.teach.LESSONS", lessons),
        patch("autograder.classroom.problem_pools.POOL_SIZE", POOL_SIZE),
        patch("autograder.classroom.marking.changed.cpu_count", lambda: cores),
    ):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def as_bytes(content):
    content = json.dumps(content) if isinstance(content, dict) else content
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return packed.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def cell_of(notebook, part):
    return next(cell for cell in notebook["cells"] if cell["id"] == part)


def new_cell(source, kind="code"):
    cell = {"cell_type": kind, "id": f"new-{abs(hash(source))}", "metadata": {}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def stripped(notebook):
    """As Colab or nbstripout leave it."""
    cells = [cell | {"metadata": {}, "id": str(k)} for k, cell in enumerate(notebook["cells"])]
    return notebook | {"cells": cells, "metadata": {}}


WRITES = [(Path, "replace"), (shutil, "rmtree"), (Session, "commit"), (Store, "save")]


class Killed(BaseException):
    """Stands for the end of the process."""


@contextmanager
def interrupted(count):
    """End the block after this many writes to files or the gradebook. The list says if it did."""
    writes, killed = itertools.count(), []

    def failing(write):
        def written(*arguments, **options):
            if next(writes) == count:
                killed.append(True)
                raise Killed
            return write(*arguments, **options)

        return written

    with suppress(Killed), ExitStack() as patches:
        for owner, name in WRITES:
            patches.enter_context(patch.object(owner, name, failing(getattr(owner, name))))
        yield killed


@contextmanager
def upgraded():
    """Within the block, cartlib takes itself for another version, as it does with other code."""
    try:
        with patch.object(version, "CODE", (".py",)):
            version.code_digest.cache_clear()
            yield
    finally:
        version.code_digest.cache_clear()


class School:
    cores = 1

    def __init__(self, root):
        self.root, self.grades = root, root / "grades" / LESSON

    @classmethod
    def founded(cls, root, *options, has_problems=False):
        """Problems need each student's own id and answers, so only their own tests have them."""
        sources = root.glob("source/*/*.ipynb")
        has_problems |= any(b"my_answers" in path.read_bytes() for path in sources)
        done = cartlib("teach", root, *options, has_problems=has_problems)
        assert done.exit_code == 0, done.output
        return cls(root)

    def copied(self, folder):
        copy = School(shutil.copytree(self.root, folder / "my 决策树 course"))
        copy.handout = self.handout
        return copy

    @cached_property
    def handout(self):
        return student_version(Course(self.root), LESSON)

    def notebook(self, **answers):
        """The handout with the reference's code, but for these answers."""
        return filled_in(self.handout, {name: reference(name) for name in POINTS} | answers)

    def download(self, files):
        """A new folder of these files or, from bytes, a zip."""
        folder = Path(mkdtemp(dir=self.root.parent))
        if isinstance(files, bytes):
            return write_files(folder, {"submissions.zip": files}) / "submissions.zip"
        return write_files(folder, files)

    def run(self, *arguments):
        with chdir(self.root):
            return cartlib(*arguments, cores=self.cores)

    def grade(self, files, *options):
        """Grade a download, or these files, and return marks.csv by student."""
        source = files if isinstance(files, Path) else self.download(files)
        return self.do("grade", LESSON, source, *options)

    def do(self, *arguments):
        """Run a command that must succeed, and return marks.csv by student."""
        done = self.run(*arguments)
        assert done.exit_code == 0, done.output
        self.said = done.output
        return self.marks()

    def refusal(self, files, *options):
        done = self.run("grade", LESSON, self.download(files), *options)
        assert done.exit_code == 2, done.output
        assert not (self.root / "submitted").exists()
        return done.output

    def marks(self):
        return {row["student"]: row for row in rows_of(self.grades / "marks.csv")}

    def log(self):
        return rows_of(self.grades / "changes.csv")

    def changes(self):
        return [(row["student"].split()[0], row["old"], row["new"]) for row in self.log()]

    def put(self, name, content):
        write_files(self.root, {name: content})

    def edit(self, part, points=None, question=None):
        """Change a part's points in the source, or add to the prose above it."""
        path = self.root / "source" / LESSON / NOTEBOOK
        notebook = nbformat.read(path, as_version=4)
        cell = cell_of(notebook, part)
        if points is not None:
            cell.metadata.nbgrader.points = points
        if question is not None:
            notebook.cells[notebook.cells.index(cell) - 1].source += question
        nbformat.write(notebook, path)

    def feedback(self, student):
        path = self.root / "feedback" / student / LESSON / f"{LESSON}.html"
        return path.read_text(encoding="utf-8")

    def shown(self, student, part):
        """What the formgrader has in a part's cell."""
        cells = json.loads((self.root / "autograded" / student / LESSON / NOTEBOOK).read_bytes())
        ids = {c["metadata"].get("nbgrader", {}).get("grade_id"): c for c in cells["cells"]}
        return ids[part]["source"]

    def stored(self, student):
        return Course(self.root).store.current(LESSON, student)

    def gradebook(self):
        return Course(self.root).gradebook()

    def mark_by_hand(self, student, part, score, comment=None):
        """As the formgrader does."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(part, LESSON, LESSON, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(part, LESSON, LESSON, student).manual_comment = comment
            gradebook.db.commit()

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as file:
            print(line, file=file)

    def nbgrader(self, command, *arguments):
        """One of nbgrader's commands, as the formgrader gives it: in this process."""
        course = Course(self.root)
        done = getattr(NbGraderAPI(course.directory, config=course.config), command)(*arguments)
        assert done["success"], done

    def start(self, program, *arguments, **environment):
        """A command in a process of its own."""
        return subprocess.Popen(
            [shutil.which(program, path=PATH), *map(str, arguments)],  # Windows searches our PATH.
            cwd=self.root,
            env=os.environ | {"PATH": PATH} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def shell(self, *command, **environment):
        process = self.start(*command, **environment)
        output = process.communicate()[0].decode(errors="replace")
        assert process.returncode == 0, output
        return output
