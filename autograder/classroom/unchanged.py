"""Knowing, as `make` does, that `cartlib grade` has nothing to do. This loads no nbgrader."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from autograder import storage
from autograder.classroom.course import CONFIG, Course, Step
from autograder.classroom.records import LastRun
from autograder.classroom.version import code_digest

Lines = list[tuple[str, str]]


def recall(course: Course, name: str, arguments: Sequence[object]) -> Lines | None:
    """The summary of a run with these arguments, if nothing has changed since the last run."""
    with course.lock():
        last = course.store.load(name, LastRun)
        lines = last.summaries.get(fingerprint(arguments))
        return lines if lines and last.stamp == course_stamp(course, last.watched) else None


@dataclass(frozen=True)
class Watch:
    """A run's inputs as they were at its start."""

    course: Course
    name: str
    arguments: Sequence[object]
    before: str

    @classmethod
    def start(cls, course: Course, name: str, arguments: Sequence[object]) -> Self:
        inputs = course.folder("source", "."), course.root / CONFIG
        return cls(course, name, arguments, fingerprint([*arguments, *inputs]))

    def finish(self, again: Lines, bare: Lines) -> None:
        """Store the summary of the same command given again, and of one with no arguments."""
        course, name = self.course, self.name
        is_in_sight = course.directory.db_url == f"sqlite:///{course.root / 'gradebook.db'}"
        if is_in_sight and self == Watch.start(course, name, self.arguments):
            students = course.store.counting(name)
            steps: list[Step] = ["submitted", "autograded", "feedback"]
            folders = [course.folder(step, name, id) for step in steps for id in students]
            folders += [course.folder("source", "."), course.grades(name)]
            watched = list(map(str, [*folders, course.records(name) / "problems"]))
            summaries = {fingerprint([]): bare, fingerprint(self.arguments): again}
            course.store.save(name, LastRun(watched, course_stamp(course, watched), summaries))


def fingerprint(arguments: Sequence[object]) -> str:
    """A digest of the arguments, the files that they name, and the working directory."""
    paths = [argument for argument in arguments if isinstance(argument, Path)]
    return storage.digest(str(Path.cwd()), list(map(repr, arguments)), stamps(paths))


def course_stamp(course: Course, watched: Iterable[str]) -> str:
    """A fingerprint of these folders, of the files at the course's root, and of the software."""
    top = [path for path in sorted(course.root.glob("[!.]*")) if path.is_file()]
    paths = [*(path for path in top if path != course.store.path), *map(Path, watched)]
    installed = sys.version, Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
    gradebook = [path.read_bytes() for path in top if path.name == "gradebook.db"]
    return storage.digest(str(course.root), stamps(paths), *gradebook, installed, code_digest())


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """The name, the size and the times of every file at or below these paths."""
    found = []
    for path in paths:
        below = [Path(folder, name) for folder, _inner, names in os.walk(path) for name in names]
        for file in filter(Path.is_file, [path, *sorted(below)]):
            facts = file.stat()
            found.append((str(file), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))
    return found
