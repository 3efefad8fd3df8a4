"""The rulings on code that has been judged, so that the same code is judged only once."""

from pathlib import Path
from typing import NamedTuple, Self

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.records import Ruling
from autograder.judge.running.sandboxes import Sandbox


class RulingCache(NamedTuple):
    """A key is a digest of the code, and of all else that its ruling depends on."""

    folder: Path
    sandbox: Sandbox

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        return cls(course.records(assignment) / "rulings", course.sandbox)

    def get(self, key: str) -> Ruling | None:
        paths = (self.folder / f"{key}-{sandbox}.json" for sandbox in self.sandbox.trusted)
        return next(filter(None, (storage.load(path, Ruling) for path in paths)), None)

    def put(self, key: str, ruling: Ruling) -> None:
        storage.save(self.folder / f"{key}-{self.sandbox}.json", ruling)
