"""The modules, data and pictures that a student hands in beside a notebook.

An instructor's own tests run with these files, as in nbgrader. Without such tests only the pictures
are kept, for a marker to open.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from mimetypes import guess_type
from pathlib import Path, PurePosixPath
from typing import Self

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.intake.download import contents_of, files_in_folder
from autograder.classroom.platforms.platform import TIMESTAMP, File, Platform
from autograder.judge.reading.cells import imports_in
from autograder.judge.running.shortfalls import is_installed

MAX_BYTES, MAX_FILES = 50 * 2**20, 1000
MAX_NAME_BYTES = 200
MODULE_SUFFIXES = (".py", ".so", ".pyd")
OUR_NAMES = ("cartlib", "autograder")


@dataclass(frozen=True)
class OtherFiles:
    """Which of a student's files count in an assignment, by their paths from the notebook."""

    source: Path
    """The instructor's folder, whose files take the place of a student's."""
    editable: Sequence[str]
    """The instructor's files that a student may replace: nbgrader's `exclude_overwriting`."""
    code: Sequence[str]
    """The instructor's code cells, if there are own tests."""

    @classmethod
    def of(cls, course: Course, assignment: Assignment) -> Self:
        editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment.name, [])
        tested = [notebook for notebook in assignment.notebooks if notebook.has_own_tests]
        cells = [cell for notebook in tested for cell in notebook.source]
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        return cls(course.folder("source", assignment.name), editable, code)

    @cached_property
    def libraries(self) -> set[str]:
        """The installed packages that the instructor's code imports."""
        names = {full.partition(".")[0] for cell in self.code for _name, full in imports_in(cell)}
        return {name for name in names if is_installed(name) and not (self.source / name).is_dir()}

    def in_folder(self, folder: Path) -> dict[str, Path]:
        """The files that count in a student's folder under submitted/, by name."""
        files = files_in_folder(folder) if self.code else []
        picked = self.picked({file.name: file for file in files})
        return {name: file.path for name, file in picked.items()}

    def beside(self, notebook: File, files: list[File], platform: Platform) -> dict[str, bytes]:
        """The contents of the files that count. `files` has both the zips and the files in them.

        A zipped notebook also has the files beside its zip, and the modules in any other zip.
        """
        paths = [
            (rank, -file.upload, path, file)
            for file in (files if self.code else filter(is_picture, files))
            for rank, path in enumerate(platform.own_paths(file))
        ]
        paths.sort(key=lambda found: found[:2])
        home, named = platform.own_paths(notebook)[0].parent, dict[PurePosixPath, File]()
        for *_order, path, file in paths:
            if home in path.parents and not is_zipped(path.relative_to(home).parent):
                named.setdefault(path.relative_to(home), file)
        for *_order, path, file in paths:
            is_wanted = path.suffix == ".py" or not is_zipped(path)
            if is_wanted and unzipped(home) in unzipped(path).parents:
                named.setdefault(unzipped(path).relative_to(unzipped(home)), file)
        return contents_of(self.picked(named))

    def picked(self, named: Mapping[PurePosixPath, File]) -> dict[str, File]:
        """The files that count, within the limits. The nearest and smallest come first."""
        picked, room = dict[str, File](), MAX_BYTES
        for path in sorted(named, key=lambda path: (len(path.parts), named[path].size, path)):
            file = named[path]
            is_work = not (file.fault or file.is_notebook) and named.keys().isdisjoint(path.parents)
            if is_work and file.size <= room and len(picked) < MAX_FILES and self.is_free(path):
                picked[storage.on_disk(str(path))], room = file, room - file.size
        return picked

    def is_free(self, path: PurePosixPath) -> bool:
        """Can a file lie here, and take the place of nothing of ours or of the instructor's?"""
        if str(path) in self.editable:
            return True
        parts, is_module = path.parts, path.suffix in MODULE_SUFFIXES
        top, package = parts[0].lower(), parts[0].partition(".")[0]
        if package.lower() in OUR_NAMES or top == TIMESTAMP or top.endswith(".ipynb"):
            return False
        if is_module and package in self.libraries:
            return False
        if os.name == "nt" and any(storage.harmless(part) != part for part in parts):
            return False
        if path.suffix == ".pyc" or len(str(path).encode()) > MAX_NAME_BYTES:
            return False
        place = self.source / storage.on_disk(str(path))
        folders = place.parents[: len(parts) - 1]
        # Python prefers a package or a compiled module to the instructor's .py of that name.
        modules = [*folders, place] if is_module else []
        twins = [each.parent / f"{each.name.partition('.')[0]}.py" for each in modules]
        return not (place.exists() or any(map(Path.is_file, [*folders, *twins])))


def unzipped(path: PurePosixPath) -> PurePosixPath:
    """The path without the names of the zips on it."""
    return PurePosixPath(*(part for part in path.parts if not part.lower().endswith(".zip")))


def is_zipped(path: PurePosixPath) -> bool:
    return path != unzipped(path)


def is_picture(file: File) -> bool:
    return (guess_type(file.name.name)[0] or "").startswith("image/")
