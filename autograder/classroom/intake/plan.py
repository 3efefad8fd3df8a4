"""The whole plan of a run, worked out before anything is filed. An uncertain plan is refused."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder import storage
from autograder.classroom.course import SETTINGS, Course
from autograder.classroom.intake import download
from autograder.classroom.intake.owners import DownloadLayout, Owners
from autograder.classroom.platforms import PLATFORMS, claims_on, open_sheet, platform_of
from autograder.classroom.platforms.platform import NO_PLATFORM, Delivery, File, Platform
from autograder.classroom.platforms.sheet import Sheet, SheetColumns, read_sheet
from autograder.classroom.records import PLAIN, KeptSheet, Receipt, Sent
from autograder.classroom.text import first_few
from autograder.errors import UserError
from autograder.syllabus import LESSONS
from cartlib.i18n import _


@dataclass(frozen=True)
class GradeRequest:
    """The arguments that the instructor gave on the command line."""

    source: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    id_column: str | None = None
    out_of: float | None = None
    student: str | None = None
    skip_unmatched: bool = False
    no_sheet: bool = False


@dataclass(frozen=True)
class Plan:
    deliveries: list[Delivery]
    sheet: Sheet | None
    notes: list[str] = field(default_factory=list)

    @property
    def platform(self) -> Platform:
        """A platform's deliveries come before any that the instructor has put beside them."""
        return self.deliveries[0].platform if self.deliveries else NO_PLATFORM


def make_plan(course: Course, lesson: str, request: GradeRequest, scratch: Path) -> Plan:
    others = {*LESSONS, *(path.name for path in course.folder("source", ".").glob("*/"))} - {lesson}
    layout = DownloadLayout(lesson, course.notebook_names(lesson), others)
    files = requested_files(course, layout, request, scratch)
    rows = course.store.submissions(lesson)
    if not files and not rows:
        text = _("Nothing has been handed in for {lesson} yet. Add the download to the command.")
        raise UserError(text.format(lesson=lesson))
    receipts = [row.receipt for row in rows if row.counts]
    known = receipts if files or receipts else [row.receipt for row in rows]  # All are withdrawn.
    sheet = sheet_for(course, layout, request, files, known)
    owners = Owners(layout, sheet, {receipt.id for receipt in receipts})
    files, deliveries = deliveries_of(owners, request, files)
    notes = []
    for platform in PLATFORMS.values():
        earlier = [receipt for receipt in receipts if receipt.platform == platform.name]
        new = [delivery for delivery in deliveries if delivery.platform is platform]
        notes += platform.check(lesson, sheet, earlier, new)
    if sheet:
        deliveries = on_sheet(sheet, deliveries, owners, is_new_sheet=bool(request.sheet))
    delivered = {file.name for delivery in deliveries for file in delivery.files}
    unmatched = [file for file in files if file.name not in delivered]
    if request.source and not deliveries:
        raise unmatched_error(unmatched, sheet, can_skip=False)
    if (needed := [file for file in unmatched if file.is_needed]) and not request.skip_unmatched:
        raise unmatched_error(needed, sheet, can_skip=True)
    if unmatched:
        text = _("These files are no student's, and were left out: {names}.")
        notes.insert(0, text.format(names=first_few(file.name for file in unmatched)))
    check_folders_differ(course, {*owners.filed, *(delivery.id for delivery in deliveries)})
    return Plan(deliveries, sheet, notes)


def requested_files(
    course: Course, layout: DownloadLayout, request: GradeRequest, scratch: Path
) -> list[File]:
    if (source := request.source) is None:
        if request.student is not None:
            raise UserError(_("--student needs that student's notebook, zip or folder."))
        return []
    steps = ("source", "release", "autograded", "feedback")
    names = [getattr(course.directory, f"{step}_directory") for step in steps]
    ours = [course.root / name for name in [*names, "grades", "records", "superseded"]]
    is_ours = source.is_dir() and any(map(source.resolve().is_relative_to, ours))
    is_course = is_ours or course.root.is_relative_to(source.resolve())
    files = [] if is_course else download.list_download(source, scratch)
    if is_course or any(file.name.name == SETTINGS for file in files):
        text = _("{path} holds the course's own files. Name the zip or folder of submissions.")
        raise UserError(text.format(path=source))
    if not layout.relevant(files):
        raise UserError(_("There are no submissions in {path}.").format(path=source))
    return files


def sheet_for(
    course: Course,
    layout: DownloadLayout,
    request: GradeRequest,
    files: list[File],
    receipts: list[Receipt],
) -> Sheet | None:
    """The sheet that was given or, failing that, the sheet of the last run."""
    lesson, path = layout.assignment, request.sheet
    kept = course.store.load(lesson, KeptSheet)
    has_options = (request.column, request.id_column, request.out_of) != (None, None, None)
    if request.no_sheet and path:
        raise UserError(_("Give --sheet or --no-sheet, not both."))
    if request.no_sheet or not (path or kept.source):
        if has_options:
            raise UserError(_("--column, --id-column and --out-of need a --sheet."))
        return None
    filled = course.store.load(lesson, Sent).digest
    if path and kept.source and storage.digest(path.read_bytes()) == filled:
        path = None  # Our filled copy may lack most of the class.
    inside = layout.relevant(layout.unwrapped(files, lambda _name: False))
    platform_of(inside).check_takes_sheet(inside)
    named = [*inside, *files, named_after(request.source)] if request.source else []
    possible = (id for file in named for id in layout.possible_ids(file))
    ids = [*([request.student] if request.student else possible), *(r.id for r in receipts)]
    if path or files or has_options:
        seen = {platform_of(inside).name, *(receipt.platform for receipt in receipts)}
        kept = with_options(read_sheet(path) if path else kept, kept, request)
        kept.platform = next((name for name in PLATFORMS if name in seen - {PLAIN}), PLAIN)
    return open_sheet(kept, lesson, dict.fromkeys(ids))


def with_options(new: KeptSheet, old: KeptSheet, request: GradeRequest) -> KeptSheet:
    """The sheet with this run's options and, if its headings are as before, the earlier options."""
    if not old.source or SheetColumns(new).table.names != SheetColumns(old).table.names:
        old = KeptSheet()
    out_of = request.out_of or (old.out_of if request.column in (None, old.column) else None)
    column, told_ids = request.column or old.column, request.id_column or old.told_ids
    return replace(new, column=column, id_column=None, told_ids=told_ids, out_of=out_of)


def named_after(source: Path) -> File:
    """A stand-in that has the name of the download, which may be a student's."""
    name = storage.from_disk(source.resolve().name)
    return File(PurePosixPath(f"{name}/-.ipynb" if source.is_dir() else name), source)


def deliveries_of(
    owners: Owners, request: GradeRequest, files: list[File]
) -> tuple[list[File], list[Delivery]]:
    """The files that should be somebody's, and each student's share of those files."""
    layout, source, student = owners.layout, request.source, request.student
    files = layout.relevant(layout.unwrapped(files, owners.known_id))
    notebooks = [file for file in files if file.is_notebook]
    names_nobody = not any(map(layout.names_on, notebooks)) and not any(f.is_zip for f in files)
    if source and student is None and notebooks and names_nobody:
        whole = named_after(source)
        if source.is_file() and claims_on(whole):
            files = [download.single_file(source)]
        elif not ((student := owners.owner_of(whole)) and owners.known_id(student)):
            text = _("{path} looks like one student's work. Say whose, with --student ID.")
            raise UserError(text.format(path=source))
    if student is None:
        return files, owners.deliveries(files)
    return files, [owners.delivery_from(student, files)]


def on_sheet(
    sheet: Sheet, deliveries: list[Delivery], owners: Owners, is_new_sheet: bool
) -> list[Delivery]:
    """The deliveries to grade. A student may be missing from the sheet, but most may not."""
    earlier = owners.filed if is_new_sheet else ()
    ids = sorted({*(delivery.id for delivery in deliveries), *earlier})
    for id in ids:
        if (rows := sheet.rows_of(id)) and not sheet.is_one_student(rows):
            text = _("Rows {rows} of {path} have the same id, {id}. Keep one of them.")
            numbers = first_few(k + 1 for k in rows)
            raise UserError(text.format(rows=numbers, path=sheet.path, id=id))
    if earlier and not any(map(sheet.rows_of, ids)):
        raise sheet.lacks_ids(min(earlier))
    known = [each for each in deliveries if sheet.rows_of(each.id) or each.id in owners.filed]
    return deliveries if 2 * len(known) >= len(deliveries) else known


def unmatched_error(files: list[File], sheet: Sheet | None, can_skip: bool) -> UserError:
    names = first_few(file.name for file in files)
    text = _("It is not clear whose files these are: {names}.").format(names=names)
    if sheet:
        text = _(
            "These files match no one student on {path}: {names}. Is it the sheet of this class?"
        )
        text = text.format(path=sheet.path, names=names)
    advice = [_("To grade one file, name that file alone, with --student ID.")]
    if can_skip:
        advice.append(_("To go on without these files, add --skip-unmatched."))
    if sheet:
        advice.append(_("To grade without a sheet, use --no-sheet."))
    return UserError(" ".join([text, *advice]))


def check_folders_differ(course: Course, ids: set[str]) -> None:
    """On most disks of Windows and macOS, `Ab1` and `ab1` would share a student's folder."""
    if not (course.root / SETTINGS.upper()).exists():
        return
    spellings: dict[str, str] = {}
    for id in sorted(ids):
        if (other := spellings.setdefault(id.lower(), id)) != id:
            text = _(
                "This disk cannot tell the ids {one} and {other} apart. Rename the new work: "
                "to the same spelling if they are one student, or else to another id."
            )
            raise UserError(text.format(one=other, other=id))
