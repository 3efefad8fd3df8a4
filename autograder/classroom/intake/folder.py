"""A student's folder under submitted/, and the earlier versions of its files under superseded/."""

import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.platforms.platform import TIMESTAMP, time_in
from autograder.classroom.records import Arrival, Receipt
from autograder.errors import UserError
from cartlib.i18n import _


class StudentFolder:
    """A student's folder for one assignment. No file in it is overwritten without a copy."""

    def __init__(self, course: Course, assignment: str, student: str) -> None:
        self.course, self.assignment, self.student = course, assignment, student
        self.path = course.folder("submitted", assignment, student)

    @property
    def notebooks(self) -> list[Path]:
        return sorted(self.path.glob("*.ipynb"))

    def notebook(self, name: str) -> Path:
        return self.path / f"{name}.ipynb"

    def content(self, name: str) -> bytes | None:
        return self.notebook(name).read_bytes() if self.notebook(name).is_file() else None

    def copy_of(self, data: bytes, suffix: str = ".ipynb") -> Path:
        folder = self.course.superseded(self.assignment, self.student)
        return folder / f"{storage.digest(data)}{suffix}"

    def supersede(self, data: bytes | None, suffix: str = ".ipynb") -> None:
        if data and not self.copy_of(data, suffix).exists():
            storage.write(self.copy_of(data, suffix), data)

    def put(self, name: str, data: bytes) -> None:
        if (old := self.content(name)) != data:
            self.supersede(old)
            storage.write(self.notebook(name), data)

    def put_other_file(self, name: str, data: bytes) -> None:
        """File a module or a data file. An earlier file in its way is superseded."""
        path = self.path / name
        if not path.resolve().is_relative_to(self.path.resolve()):  # A link leads elsewhere.
            return
        for old in filter(Path.is_file, [*path.parents, path, *path.glob("**/*")]):
            if old == path and old.read_bytes() == data:
                return
            self.remove_other_file(old)
        shutil.rmtree(path, ignore_errors=True)
        storage.write(path, data)

    def other_copy(self, name: str, digest: str) -> Path:
        """Where a superseded version of a module, a data file or a picture is kept."""
        return self.course.superseded(self.assignment, self.student) / f"{digest}-{Path(name).name}"

    def remove_other_file(self, path: Path) -> None:
        data = path.read_bytes()
        storage.write(self.other_copy(path.name, storage.digest(data)), data)
        path.unlink()

    def other_digests(self, receipt: Receipt) -> dict[str, str]:
        """By name: a digest of each module, data file and picture that was filed here."""
        names = [name for name in sorted(receipt.origins) if (self.path / name).is_file()]
        return {name: storage.digest((self.path / name).read_bytes()) for name in names}

    def go_back_to(self, digests: Mapping[str, str], receipt: Receipt, arrival: Arrival) -> None:
        """Leave just these versions of the modules and data, which superseded/ has."""
        now = self.other_digests(receipt)
        changed = [name for name in digests if now.get(name) != digests[name]]
        copies = {name: self.other_copy(name, digests[name]) for name in changed}
        if lost := [name for name in changed if not copies[name].is_file()]:
            text = _(
                "{name} came with this notebook, but is not in {folder}. Nothing was restored."
            )
            raise UserError(text.format(name=lost[0], folder=copies[lost[0]].parent))
        for name in now.keys() - digests.keys():
            self.remove_other_file(self.path / name)
        for name, copy in copies.items():
            self.put_other_file(name, copy.read_bytes())
        receipt.origins = dict.fromkeys([*receipt.origins, *digests], arrival)

    def set_time(self, time: str) -> None:
        """Write the time in timestamp.txt, or remove the file if there is no time."""
        if time:
            storage.write(self.path / TIMESTAMP, f"{time} UTC")
        else:
            (self.path / TIMESTAMP).unlink(missing_ok=True)

    def note_times(self, receipt: Receipt) -> None:
        """Copy timestamp.txt into a receipt, also as the time of each notebook that is new."""
        receipt.time = time_in(self.path / TIMESTAMP)
        for path in self.notebooks:
            digest = storage.digest(path.read_bytes())
            receipt.times.setdefault(digest, (receipt.time, receipt.is_late))

    def restore_command(self, data: bytes) -> str:
        """The command with which the instructor makes a superseded notebook count."""
        path = storage.from_disk(self.copy_of(data).relative_to(self.course.root).as_posix())
        return f"`{shlex.join(['cartlib', 'restore', self.assignment, self.student, path])}`"
