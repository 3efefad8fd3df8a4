"""A student's files under submitted/, and the earlier ones under superseded/."""

import shlex
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.platforms.canvas import upload_number
from autograder.classroom.platforms.delivery import time_in
from autograder.classroom.platforms.download import TIMESTAMP, File
from autograder.classroom.records import Receipt

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


@dataclass(frozen=True)
class StudentFolder:
    """A student's folder for one assignment. No file in it is overwritten without a copy."""

    course: Course
    assignment: str
    student: str

    @property
    def path(self) -> Path:
        return self.course.folder("submitted", self.assignment, self.student)

    @property
    def notebooks(self) -> list[Path]:
        return sorted(self.path.glob("*.ipynb"))

    def notebook(self, name: str) -> Path:
        return self.course.notebook("submitted", self.assignment, self.student, name)

    def has(self, name: str, data: bytes) -> bool:
        return self.notebook(name).is_file() and self.notebook(name).read_bytes() == data

    def has_superseded(self, name: str, data: bytes) -> bool:
        return self.copy_of(data).exists() and not self.has(name, data)

    def copy_of(self, data: bytes, suffix: str = ".ipynb") -> Path:
        folder = self.course.superseded(self.assignment, self.student)
        return folder / f"{storage.digest(data)}{suffix}"

    def supersede(self, data: bytes, suffix: str = ".ipynb") -> None:
        if data and not self.copy_of(data, suffix).exists():
            storage.write(self.copy_of(data, suffix), data)

    def keep(self, path: Path, data: bytes) -> None:
        old = path.read_bytes() if path.exists() else None
        if old != data:
            self.supersede(old or b"", path.suffix)
            storage.write(path, data)

    def keep_pictures(self, notebook: File, files: list[File]) -> None:
        """File each picture in its place beside the notebook.

        A replaced picture does not come back.
        """
        for file in files:
            is_picture = file.name.suffix.lower() in PICTURES
            if is_picture and not file.fault and file.path.is_file():
                parts = [storage.harmless(part) for part in place(file, notebook).parts]
                name = PurePosixPath(*parts).with_suffix(file.name.suffix)
                path, data = self.path / storage.on_disk(str(name)), file.path.read_bytes()
                if not (path.exists() and self.copy_of(data, path.suffix).exists()):
                    self.keep(path, data)

    def set_time(self, time: str) -> None:
        """Write the time in timestamp.txt, or remove the file if there is no time."""
        if time:
            storage.write(self.path / TIMESTAMP, f"{time} UTC")
        else:
            (self.path / TIMESTAMP).unlink(missing_ok=True)

    def note_times(self, receipt: Receipt) -> None:
        """Copy timestamp.txt into a receipt, also as the time of each notebook that is new."""
        receipt.time = str(time_in(self.path / TIMESTAMP) or "")
        for path in self.notebooks:
            digest = storage.digest(path.read_bytes())
            receipt.times.setdefault(digest, (receipt.time, receipt.is_late))

    def restore_command(self, data: bytes) -> str:
        """The command with which the instructor makes a superseded notebook count."""
        path = storage.from_disk(self.copy_of(data).relative_to(self.course.root).as_posix())
        return f"`{shlex.join(['cartlib', 'restore', self.assignment, self.student, path])}`"


def place(picture: File, notebook: File) -> PurePosixPath:
    """A picture's path from the notebook's folder, without Canvas's prefix to its name."""
    name, folder = picture.name, notebook.name.parent
    if len(name.parts) == 1 and (upload := upload_number(name)):
        return PurePosixPath(name.name.partition(f"_{upload}_")[2])
    return name.relative_to(folder) if name.is_relative_to(folder) else PurePosixPath(name.name)
