"""The autograder zip: Gradescope's two scripts, cartlib itself, and a course of one assignment."""

import json
import pickle
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder import storage
from autograder.classroom.assignment import Assignment, Role
from autograder.classroom.course import CONFIG, SETTINGS, Course
from autograder.classroom.platforms.gradescope import unfinished
from autograder.classroom.problem_pools import pool_file
from autograder.classroom.release import handout
from autograder.notebooks.editions import SOURCES
from autograder.portable import requirements
from autograder.syllabus import AUTOGRADER, LIBRARY

SCRIPTS = ("setup.sh", "run_autograder")
ASSIGNMENT = "assignment.pickle"
"""The assignment as nbgrader blanked it here, where the instructor's config and headers are.
Only the cartlib in the same zip reads it."""


def write_bundle(course: Course, assignment: Assignment) -> Path:
    """The zip is not put in release/, which students may be shown: it holds the secrets."""
    name = assignment.name
    archive = course.root / "gradescope" / f"{name}-autograder.zip"
    with course.locked(), TemporaryDirectory(dir=course.root, prefix=".release") as temporary:
        folder = Path(temporary)
        write_course(course, assignment, folder / "course")
        handout.copy(LIBRARY, folder / "cartlib")
        handout.copy(AUTOGRADER, folder / "autograder")
        handout.copy(SOURCES, folder / "autograder" / "lessons")
        needed = requirements.for_gradescope(course.folder("source", name))
        storage.write(folder / "requirements.txt", "\n".join([*needed, ""]))
        storage.write(folder / "python-version", "{}.{}".format(*sys.version_info))
        storage.write(folder / "unfinished.json", json.dumps(unfinished()))
        write_zip(folder, archive)
    return archive


def write_course(course: Course, assignment: Assignment, root: Path) -> None:
    """Write a course of one assignment.

    Of the config, only the rules for marking are copied, so the sandbox is always on.
    """
    name, config = assignment.name, course.config.Cartlib
    rules = [f"c.Cartlib.{key} = {config[key]!r}" for key in ("seconds", "solved") if key in config]
    storage.write(root / CONFIG, "\n".join(["c = get_config()", *rules, ""]))
    storage.save(root / SETTINGS, replace(course.settings, digests={}))
    storage.write(root / ASSIGNMENT, pickle.dumps(assignment))
    copy = Course(root)
    handout.copy_files(course, name, copy.folder("source", name))
    for notebook in assignment.notebooks:
        source, target = (c.notebook("source", name, name=notebook.name) for c in (course, copy))
        shutil.copyfile(source, target)
    for kind in {part.kind for part in assignment.parts if part.role == Role.PROBLEM}:
        pool = pool_file(course, name, kind)
        storage.write(root / pool.relative_to(course.root), pool.read_bytes())


def bundled_assignment(course: Course) -> Assignment:
    return pickle.loads((course.root / ASSIGNMENT).read_bytes())


def write_zip(folder: Path, archive: Path) -> None:
    """Zip the folder so that its scripts can be run on Linux, even when zipped on Windows."""
    with (
        storage.replacing(archive) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as packed,
    ):
        for name in SCRIPTS:
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16
            packed.writestr(entry, Path(__file__).with_name(name).read_text(encoding="utf-8"))
        for path in sorted(folder.rglob("*")):
            packed.write(path, path.relative_to(folder))
