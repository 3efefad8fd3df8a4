"""The instructor's sheet, filled with the final marks."""

from pathlib import Path

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.whole_class import Facts
from autograder.classroom.platforms.sheet import Sheet
from autograder.classroom.records import Sent
from cartlib.i18n import _

OTHER_OUTPUTS = (
    "marks.csv changes.csv written written.csv written-filled-* report.html feedback.zip errors.log"
)


def write_sheet(course: Course, facts: Facts, marks: list[Mark]) -> tuple[list[Path], list[str]]:
    """Write the filled sheet. Returns its file, if any, and any note for the instructor."""
    name, sheet, sent = facts.assignment.name, facts.sheet, facts.sent
    folder = course.grades(name)
    path, earlier = sheet and place_for(sheet, folder, sent), folder / storage.on_disk(sent.name)
    is_ours = earlier.is_file() and storage.digest(earlier.read_bytes()) == sent.digest
    if is_ours and earlier != path:
        earlier.unlink()  # The earlier copy would go stale.
    if not (sheet and path):
        note = _("The filled sheet is not up to date. Give --sheet once more to refresh it.")
        return [], [note] if earlier.is_file() else []
    content = sheet.filled({k: cell for mark in marks for k, cell in mark.cells.items()})
    values = dict(sent.values)
    for mark in marks:
        new = {cell for cell in mark.cells.values() if cell is not None}
        values[mark.receipt.id] = sorted({*values.get(mark.receipt.id, []), *new})
    course.store.save(name, Sent(values, storage.from_disk(path.name), storage.digest(content)))
    storage.write(path, content)
    return [path], []


def place_for(sheet: Sheet, folder: Path, sent: Sent) -> Path:
    """The sheet's own name, unless another output or the instructor's original has that place."""
    path = folder / sheet.path.name
    if any(map(Path(path.name.lower()).match, OTHER_OUTPUTS.split())):
        return folder / f"sheet-{path.name}" if "-filled-" in path.name else filled(path)
    is_original = path.resolve() == sheet.path.resolve() and path.name != storage.on_disk(sent.name)
    return filled(path) if is_original else path


def filled(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-filled")
