"""All that the rest of the classroom knows of a platform, and of the files in its download."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from nbgrader.utils import parse_utc

from autograder import storage
from autograder.classroom.platforms.sheet import Sheet
from autograder.classroom.records import PLAIN, Receipt
from cartlib.i18n import _

NOTEBOOKS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # Some browsers add the second suffix.
TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class File:
    name: PurePosixPath
    """The file's path within the download."""
    path: Path
    """Where to read the file. A zip's entry is unpacked there only if it `is_needed`."""
    modified: float = 0
    """When the file was last changed, in seconds, or 0 if that is not known."""
    is_from_zip: bool = False
    fault: str = ""
    """Why the file may not be read."""
    upload: int = 0
    """The file's number, if the platform numbers files in the order of their upload."""
    size: int = 0
    packed: tuple[Path, ZipInfo] | None = None
    """The zip and the entry that hold the file, if it was not unpacked."""

    @property
    def is_notebook(self) -> bool:
        return self.name.name.lower().endswith(NOTEBOOKS)

    @property
    def is_zip(self) -> bool:
        return self.name.suffix.lower() == ".zip"

    @property
    def is_timestamp(self) -> bool:
        return self.name.name == TIMESTAMP

    @property
    def is_needed(self) -> bool:
        return self.is_notebook or self.is_zip or self.is_timestamp


@dataclass(frozen=True)
class Delivery:
    """One student's files in a download."""

    platform: "Platform"
    id: str
    files: list[File]
    name: str = ""
    feedback: str = ""
    """The path under which the platform takes the student's feedback."""
    is_late: bool = False
    group: str = ""
    """The group that handed the files in. Each member has a delivery with the same files."""

    @property
    def student(self) -> str:
        """The id in the gradebook and in the course's folders."""
        return storage.harmless(self.id)


class Platform:
    """A platform sets `name` and `title`, and writes `claims_on`. The rest is optional."""

    name = PLAIN
    """Receipts store the name, so it must never change."""
    sheet: type[Sheet] = Sheet
    has_sure_names = True
    """False if a person might give a file a name that reads like one of the platform's."""

    @property
    def title(self) -> str:
        return _("files named by student")

    def claims_on(self, file: File) -> list[Delivery]:
        """A delivery of the file for each student whom its name may mean, the likeliest first.

        There is none if the platform would not have named the file so.
        """
        return []

    def is_download(self, files: list[File], sheet: Sheet | None) -> bool:
        return any(map(self.claims_on, files))

    def deliveries(
        self, files: list[File], sheet: Sheet | None, filed: Collection[str]
    ) -> list[Delivery]:
        """Settle the claims on files that the platform has named. A file may be left out.

        `filed` has the ids of the students who have handed in before.
        """
        return [self.claims_on(file)[0] for file in files]

    def own_paths(self, file: File) -> list[PurePosixPath]:
        """The paths that the student may have given a renamed file, the likeliest first."""
        return [file.name]

    def check_takes_sheet(self, files: list[File]) -> None:
        """Raise UserError if no sheet can match these files."""

    def check(
        self, lesson: str, sheet: Sheet | None, earlier: list[Receipt], new: list[Delivery]
    ) -> list[str]:
        """Notes for the instructor on the work from this platform. May raise UserError."""
        return []

    def feedback_file(self, receipt: Receipt, page: str) -> tuple[str, bytes] | None:
        """A student's entry in feedback.zip, or None if the platform could not deliver one."""
        return receipt.feedback or f"{storage.harmless(receipt.id)}.html", page.encode()


NO_PLATFORM = Platform()
"""For files and folders that are named for their students, as in nbgrader's submitted/."""


def time_in(timestamp: Path) -> str:
    """The time in one of nbgrader's timestamp.txt files, in UTC and ISO format, or ""."""
    with suppress(FileNotFoundError, ValueError, AttributeError, OverflowError):
        return str(parse_utc(timestamp.read_text(encoding="utf-8").strip()) or "")
    return ""
