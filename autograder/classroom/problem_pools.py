"""The variants of an assignment's problems. They are drawn from the secret seed once, and kept:
a later cartlib might draw other numbers than the students saw."""

import gzip
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder import storage
from autograder.classroom.course import Course
from autograder.errors import UserError
from autograder.exercises import kinds
from autograder.judge.worker.values import decode, encode
from autograder.problems import migration, variants
from autograder.problems.problem import Problem
from cartlib.i18n import _

FORMAT = 2
POOL_SIZE = 1000


@dataclass(frozen=True)
class Pool:
    """Each variant's statement and questions, as `encode` gives them."""

    kind: str
    statements: list[Any]
    questions: list[Any]

    def position(self, id: str) -> int:
        return variants.position(id, self.kind, len(self.statements))

    def problem(self, id: str) -> Problem:
        k = self.position(id)
        return Problem(self.kind, decode(self.statements[k]), decode(self.questions[k]))

    def fingerprint(self, id: str) -> str:
        return variants.variant_digest(self.statements[self.position(id)])


def pool_file(course: Course, assignment: str, kind: str) -> Path:
    """The file of a problem's pool. The first call draws the pool."""
    path = course.records(assignment) / "problems" / f"{kind}.json.gz"
    if not path.exists():
        if kind not in kinds():
            text = _("{assignment} asks for a problem called {name}. The problems are: {names}")
            raise UserError(text.format(assignment=assignment, name=kind, names=", ".join(kinds())))
        seeds = (f"{course.settings.seed}:{assignment}:{k}" for k in range(POOL_SIZE))
        problems = list(map(kinds()[kind].problem, seeds))
        statements = [encode(problem.statement) for problem in problems]
        pool = Pool(kind, statements, [encode(problem.questions) for problem in problems])
        storage.write(path, storage.gzipped_json({"format": FORMAT} | vars(pool)))
    return path


def read_pool(path: Path) -> Pool:
    try:
        return unpacked(path.read_bytes(), path)
    except (ValueError, TypeError, KeyError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        text = _("{path} is damaged. It holds the students' numbers, so restore it from a backup.")
        raise UserError(text.format(path=path)) from error


@lru_cache(maxsize=8)
def unpacked(data: bytes, path: Path) -> Pool:
    stored = json.loads(gzip.decompress(data))
    version = stored.pop("format")
    if version > FORMAT:
        text = _("{path} was made by a newer cartlib. Upgrade cartlib to open it.")
        raise UserError(text.format(path=path))
    if version == 1:
        old = map(decode, stored["questions"])
        stored["questions"] = [encode(migration.from_version_1(stored["kind"], q)) for q in old]
    return Pool(**stored)


def write_statements(course: Course, assignment: str, names: Iterable[str], handout: Path) -> None:
    folder = handout / "autograder" / "problems" / variants.STATEMENTS.name
    for kind in names:
        pool = read_pool(pool_file(course, assignment, kind))
        storage.write(folder / f"{kind}.json.gz", storage.gzipped_json(pool.statements))
