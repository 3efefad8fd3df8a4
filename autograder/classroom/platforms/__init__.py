"""The platforms that give a download and a grade sheet. Each is one file, named in `PLATFORMS`."""

from collections.abc import Collection

from autograder.classroom.platforms import canvas, moodle
from autograder.classroom.platforms.platform import NO_PLATFORM, Delivery, File, Platform
from autograder.classroom.platforms.sheet import Sheet, SheetColumns
from autograder.classroom.records import KeptSheet

PLATFORMS = {each.name: each for each in [moodle.Moodle(), canvas.Canvas(), NO_PLATFORM]}
"""If a download or a sheet fits two platforms, the earlier in this list takes it."""


def platform_of(files: list[File], sheet: Sheet | None = None) -> Platform:
    fitting = (platform for platform in PLATFORMS.values() if platform.is_download(files, sheet))
    return next(fitting, NO_PLATFORM)


def claims_on(file: File) -> list[Delivery]:
    """A delivery for each student whom a file's name may mean, on any platform."""
    return [claim for platform in PLATFORMS.values() for claim in platform.claims_on(file)]


def open_sheet(kept: KeptSheet, lesson: str, ids: Collection[str]) -> Sheet | None:
    """The assignment's sheet, if it has one, with its columns found for these students' ids."""
    if not kept.source:
        return None
    columns = SheetColumns(kept)
    fitting = (platform.sheet for platform in PLATFORMS.values() if platform.sheet.fits(columns))
    return next(fitting, Sheet)(columns, lesson, ids)
