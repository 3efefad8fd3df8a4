"""The platforms that give downloads, and telling which platform a download or a sheet is from.

Each platform has `title`, `arrival_of` and `feedback_file`. A platform that takes uploads also has
`upload_steps`, and `reached`, which picks the students whom its bulk upload of feedback reaches.
"""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from autograder import storage
from autograder.classroom.platforms import canvas, moodle, plain
from autograder.classroom.platforms.download import File
from autograder.classroom.platforms.sheet import Options, Sheet, SheetColumns
from autograder.classroom.records import KeptSheet, Platform
from autograder.errors import UserError
from cartlib import delimited

PLATFORMS: dict[Platform, ModuleType] = {"canvas": canvas, "moodle": moodle, "plain": plain}


def platform_of(files: list[File]) -> Platform:
    """The platform whose pattern most of the handed-in files follow."""
    if any(map(moodle.delivery_of, files)):
        return "moodle"
    return "canvas" if canvas.is_download(files) else "plain"


def read_columns(path: Path) -> SheetColumns:
    try:
        table = delimited.read_delimited(path)
    except ValueError as error:
        raise UserError(str(error)) from error
    return SheetColumns(path, path.read_bytes(), table)


def open_sheet(
    columns: SheetColumns, lesson: str, options: Options, ids: Collection[str], by: Platform
) -> Sheet:
    kind = canvas.CanvasSheet if canvas.CanvasSheet.fits(columns) else Sheet
    if by == "moodle" or moodle.MoodleSheet.fits(columns):
        kind = moodle.MoodleSheet
    return kind(columns, lesson, options, ids, by)


def to_keep(sheet: Sheet | None) -> KeptSheet:
    if sheet is None:
        return KeptSheet()
    content, source = sheet.columns.content, storage.from_disk(str(sheet.path.resolve()))
    columns = sheet.names[sheet.column], sheet.names[sheet.id_column]
    told = sheet.options.id_column, sheet.options.out_of
    return KeptSheet(
        content.decode("latin-1"), source, sheet.names, *columns, *told, sheet.platform
    )


def kept_columns(kept: KeptSheet) -> SheetColumns:
    with TemporaryDirectory() as folder:
        storage.write(copy := Path(folder, "sheet.csv"), kept.content.encode("latin-1"))
        found = read_columns(copy)
    return SheetColumns(Path(storage.on_disk(kept.source)), found.content, found.table)


def kept_sheet(kept: KeptSheet, lesson: str, ids: Collection[str]) -> Sheet | None:
    """The sheet just as it was read before, even if nobody is left to match it with."""
    if not kept.content:
        return None
    options = Options(kept.column, kept.id_column, kept.out_of)
    sheet = open_sheet(kept_columns(kept), lesson, options, ids, kept.platform)
    sheet.options = Options(kept.column, kept.told_ids, kept.out_of)
    return sheet
