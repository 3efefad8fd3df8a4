"""The autograder zip: Gradescope's two scripts, cartlib itself, and a course of one assignment."""

import json
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder import storage
from autograder.classroom.assignment import Assignment, Role
from autograder.classroom.course import CONFIG, SETTINGS, Course
from autograder.classroom.gradescope.run import ASSIGNMENT, not_graded
from autograder.classroom.intake.other_files import OtherFiles
from autograder.classroom.problem_pools import pool_file
from autograder.classroom.release import handout
from autograder.notebooks.editions import SOURCES
from autograder.portable import requirements
from autograder.syllabus import AUTOGRADER, LIBRARY
from cartlib.i18n import _

SCRIPTS = ("setup.sh", "run_autograder")


def write_bundle(course: Course, assignment: Assignment) -> Path:
    """The zip is not put in release/, which students may be shown: it holds the secrets."""
    name = assignment.name
    archive = course.root / "gradescope" / f"{name}-autograder.zip"
    with course.locked(), TemporaryDirectory(dir=course.root, prefix=".release") as temporary:
        folder = Path(temporary)
        write_small_course(course, assignment, folder / "course")
        handout.copy(LIBRARY, folder / "cartlib")
        handout.copy(AUTOGRADER, folder / "autograder")
        handout.copy(SOURCES, folder / "autograder" / "lessons")
        needed = requirements.for_gradescope(course.folder("source", name))
        storage.write(folder / "requirements.txt", "\n".join([*needed, ""]))
        storage.write(folder / "python-version", "{}.{}".format(*sys.version_info))
        unfinished = not_graded(_("The autograder did not finish."))
        storage.write(folder / "unfinished.json", json.dumps(unfinished))
        zip_with_scripts(folder, archive)
    return archive


def write_small_course(course: Course, assignment: Assignment, root: Path) -> None:
    """A course of one assignment. It copies only the settings for marking, so its sandbox is on."""
    name, config = assignment.name, course.config.Cartlib
    rules = [f"c.Cartlib.{key} = {config[key]!r}" for key in ("seconds", "solved") if key in config]
    editable = {name: list(OtherFiles.of(course, assignment).editable)}
    rules.append(f"c.Autograde.exclude_overwriting = {editable!r}")
    storage.write(root / CONFIG, "\n".join(["c = get_config()", *rules, ""]))
    storage.save(root / SETTINGS, replace(course.settings, digests={}))
    storage.write(root / ASSIGNMENT, pickle.dumps(assignment))
    source = course.folder("source", name)
    handout.copy(source, Course(root).folder("source", name), *course.directory.ignore)
    for kind in {part.kind for part in assignment.parts if part.role == Role.PROBLEM}:
        pool = pool_file(course, name, kind)
        storage.write(root / pool.relative_to(course.root), pool.read_bytes())


def zip_with_scripts(folder: Path, archive: Path) -> None:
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
