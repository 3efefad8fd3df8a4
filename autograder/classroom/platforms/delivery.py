"""One student's files in a download."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder import storage
from autograder.classroom.platforms.download import File
from autograder.classroom.records import Arrival, Platform

ZIP_TICK = 2
"""A zip rounds its files' times down, by up to this many seconds."""


@dataclass
class Delivery:
    id: str
    platform: Platform
    feedback: str
    """The path under which the platform takes the student's feedback."""
    name: str = ""
    is_late: bool = False
    files: list[File] = field(default_factory=list)
    group: str = ""
    """The group that handed the files in. Each member has a delivery with the same files."""

    @property
    def student(self) -> str:
        """The id in the gradebook and in the course's folders."""
        return storage.harmless(self.id)


def merged(deliveries: Iterable[Delivery]) -> list[Delivery]:
    """One delivery for each student, with all of their files."""
    found: dict[str, Delivery] = {}
    for delivery in deliveries:
        first = found.setdefault(delivery.student, replace(delivery, files=[]))
        first.files += delivery.files
        first.is_late |= delivery.is_late
        if first.platform == delivery.platform:
            first.feedback = max(first.feedback, delivery.feedback, key=opens_best)
    return list(found.values())


def opens_best(feedback: str) -> tuple[bool, bool]:
    return feedback.endswith("_feedback.ipynb"), feedback.endswith("_feedback.zip")


def fingerprint(files: list[File]) -> str:
    """A digest of the files. Receipts store it, so it must stay the same in every version."""
    work = [file for file in files if file.is_needed and not file.fault]
    contents = sorted(storage.digest(file.path.read_bytes()) for file in work)
    return storage.digest(sorted(str(file.name) for file in files), contents)


def by_file_times(delivery: Delivery) -> Arrival:
    files = delivery.files
    tick = ZIP_TICK if any(len(file.modified) > 1 for file in files) else 0
    latest = max((file.seconds for file in files), default=0)
    return Arrival(fingerprint(files), delivery.platform, latest, tick)


def time_in(path: Path) -> datetime | None:
    """The time in one of nbgrader's timestamp.txt files, in UTC, if it holds one."""
    with suppress(FileNotFoundError, ValueError, AttributeError, OverflowError):
        return parse_utc(path.read_text(encoding="utf-8").strip())
    return None
