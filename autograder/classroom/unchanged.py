"""Knowing, as `make` does, that `cartlib grade` has nothing to do. This loads no nbgrader."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from autograder import storage
from autograder.classroom.course import CONFIG, Course, Step
from autograder.classroom.records import LastRun, Lines
from autograder.classroom.version import code_digest


def recall(course: Course, name: str, arguments: Sequence[object]) -> Lines | None:
    """The summary of a run with these arguments, if nothing has changed since the last run."""
    with course.lock():
        last = course.store.load(name, LastRun)
        lines = last.summaries.get(inputs_stamp(course, arguments))
        return lines if lines and last.stamp == course_stamp(course, last.watched) else None


def start_watching(
    course: Course, name: str, arguments: Sequence[object]
) -> Callable[[Lines, Lines], None]:
    """Note a run's inputs. Returns a function that stores the summaries to repeat: the summary of
    the same command given again, and the summary of the command with no arguments."""
    source = course.folder("source", ".")
    bare_key, key = inputs_stamp(course, []), inputs_stamp(course, arguments)
    before = stamps([source])

    def remember(again: Lines, bare: Lines) -> None:
        is_in_sight = course.directory.db_url == f"sqlite:///{course.root / 'gradebook.db'}"
        if is_in_sight and before == stamps([source]):
            steps: list[Step] = ["submitted", "autograded", "feedback"]
            students = course.store.counting(name)
            folders = [course.folder(step, name, id) for step in steps for id in students]
            folders += [source, course.grades(name), course.records(name) / "problems"]
            watched, summaries = list(map(str, folders)), {bare_key: bare, key: again}
            course.store.save(name, LastRun(watched, course_stamp(course, watched), summaries))

    return remember


def inputs_stamp(course: Course, arguments: Sequence[object]) -> str:
    """A digest of the arguments, the files that they name, the config and the working directory."""
    paths = [course.root / CONFIG, *(path for path in arguments if isinstance(path, Path))]
    return storage.digest(str(Path.cwd()), list(map(repr, arguments)), stamps(paths))


def course_stamp(course: Course, watched: Iterable[str]) -> str:
    """A digest of these folders, of the files at the course's root, and of the software."""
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
