"""The whole plan of a run, worked out before anything is filed. An uncertain plan is refused."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder import storage
from autograder.classroom.course import SETTINGS, Course
from autograder.classroom.intake.layout import Layout
from autograder.classroom.intake.owners import Owners
from autograder.classroom.platforms import canvas, download, moodle, plain
from autograder.classroom.platforms.delivery import Delivery
from autograder.classroom.platforms.download import File
from autograder.classroom.platforms.known import (
    kept_columns,
    kept_sheet,
    open_sheet,
    platform_of,
    read_columns,
)
from autograder.classroom.platforms.sheet import Options, Sheet
from autograder.classroom.records import KeptSheet, Platform, Receipt, Sent
from autograder.classroom.text import first_few
from autograder.errors import UserError
from autograder.syllabus import LESSONS
from cartlib.i18n import _


@dataclass(frozen=True)
class GradeRequest:
    """The arguments that the instructor gave on the command line."""

    source: Path | None = None
    sheet: Path | None = None
    options: Options = Options()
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
        named = (s.platform for s in self.deliveries if s.platform != "plain")
        return next(named, "plain")


def make_plan(course: Course, lesson: str, request: GradeRequest, scratch: Path) -> Plan:
    rows, layout = course.store.submissions(lesson), layout_of(course, lesson)
    receipts = [row.receipt for row in rows if row.counts]
    filed, files = {r.id for r in receipts}, read_files(course, layout, request, scratch)
    if not files and not rows:
        text = _("Nothing has been handed in for {lesson} yet. Name the download after it.")
        raise UserError(text.format(lesson=lesson))
    known = receipts if files or receipts else [row.receipt for row in rows]  # All are withdrawn.
    sheet = read_sheet(course, layout, request, files, known)
    owners = Owners(layout, sheet, filed)
    deliveries = read_deliveries(owners, request, files)
    notes = moodle.check_groups(lesson, sheet, receipts, deliveries)
    if sheet:
        deliveries = check_rows(owners, sheet, request, deliveries)
    if files and not deliveries:
        raise unmatched_error(owners, advise_skipping=False)
    if any(file.is_needed for file in owners.unmatched) and not request.skip_unmatched:
        raise unmatched_error(owners, advise_skipping=True)
    check_folders_differ(course, filed | {delivery.id for delivery in deliveries})
    if owners.unmatched:
        text = _("Left out, as no student's: {names}.")
        notes.insert(0, text.format(names=first_few(file.name for file in owners.unmatched)))
    return Plan(deliveries, sheet, [*notes, *canvas.notes_on(deliveries)])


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


def layout_of(course: Course, lesson: str) -> Layout:
    sources = course.folder("source", lesson).parent.iterdir()
    others = {*LESSONS, *(path.name for path in sources if path.is_dir())} - {lesson}
    return Layout(lesson, course.notebook_names(lesson), others)


def read_files(course: Course, layout: Layout, request: GradeRequest, scratch: Path) -> list[File]:
    if (source := request.source) is None:
        if request.student is not None:
            raise UserError(_("--student needs that student's notebook, zip or folder."))
        return []
    is_course = course.root.is_relative_to(source.resolve()) or is_made_by(course, source)
    files = [] if is_course else download.files_in(source, scratch)
    if is_course or any(file.name.name == SETTINGS for file in files):
        text = _("{path} holds the course's own files. Name the zip or folder of submissions.")
        raise UserError(text.format(path=source))
    if not layout.relevant(files):
        raise UserError(_("There are no submissions in {path}.").format(path=source))
    return files


def is_made_by(course: Course, source: Path) -> bool:
    """Is the source a folder that the course fills with its own notebooks and pages?"""
    steps = ("source", "release", "autograded", "feedback")
    names = [getattr(course.directory, f"{step}_directory") for step in steps]
    folders = [course.root / name for name in [*names, "grades", "records", "superseded"]]
    return source.is_dir() and any(map(source.resolve().is_relative_to, folders))


def read_sheet(
    course: Course,
    layout: Layout,
    request: GradeRequest,
    files: list[File],
    receipts: list[Receipt],
) -> Sheet | None:
    """The sheet that was given or, failing that, the sheet of the last run."""
    lesson, path = layout.assignment, request.sheet
    kept = course.store.load(lesson, KeptSheet)
    if request.no_sheet and path:
        raise UserError(_("Give --sheet or --no-sheet, not both."))
    if request.no_sheet or not (path or kept.content):
        if request.options != Options():
            raise UserError(_("--column, --id-column and --out-of need a --sheet."))
        return None
    if path and storage.digest(path.read_bytes()) == course.store.load(lesson, Sent).digest:
        path = None if kept.content else path  # Our filled copy may lack most of the class.
    inside = layout.relevant(layout.unwrapped(files, lambda _name: False))
    canvas.check_not_anonymous(inside)
    named = [request.student] if request.student else layout.possible_ids(inside + files)
    ids = dict.fromkeys([*named, *(receipt.id for receipt in receipts)])
    if request.source and not request.student:
        ids |= dict.fromkeys(layout.possible_ids([named_after(request.source)]))
    seen = {platform_of(inside), *(receipt.platform for receipt in receipts)}
    platform: Platform = "moodle" if "moodle" in seen else "canvas" if "canvas" in seen else "plain"
    if not (path or files) and request.options == Options():
        return kept_sheet(kept, lesson, ids)
    columns, options = read_columns(path) if path else kept_columns(kept), request.options
    if columns.table.names == kept.headings:
        options = remembered(kept, options)
    return open_sheet(columns, lesson, options, ids, platform)


def remembered(kept: KeptSheet, options: Options) -> Options:
    """The options that the same sheet was given before, unless new ones replace them."""
    is_same_column = options.column in (None, kept.column)
    out_of = options.out_of or (kept.out_of if is_same_column else None)
    return Options(options.column or kept.column, options.id_column or kept.told_ids, out_of)


def named_after(source: Path) -> File:
    """A stand-in that has the name of the download, which may be a student's."""
    name = storage.from_disk(source.resolve().name)
    return File(PurePosixPath(f"{name}/-.ipynb" if source.is_dir() else name), source)


def read_deliveries(owners: Owners, request: GradeRequest, files: list[File]) -> list[Delivery]:
    if request.source is None:
        return []
    layout = owners.layout
    files = layout.relevant(layout.unwrapped(files, lambda name: bool(owners.known(name))))
    if request.student is not None:
        return [told_student(owners, request.student, files)]
    notebooks = [file for file in files if file.is_notebook]
    is_nameless = all(all(map(layout.is_nameless, layout.labels(file))) for file in notebooks)
    if notebooks and is_nameless and not any(file.is_zip for file in files):
        return one_student(owners, request.source, files)
    deliveries = owners.deliveries(files)
    check_not_crowded(owners, deliveries)
    return deliveries


def told_student(owners: Owners, name: str, files: list[File]) -> Delivery:
    named = [moodle.delivery_of(file) for file in files]
    ids = {delivery.id for delivery in named if delivery}
    ids |= {reading.id for file in files for reading in canvas.readings(file.name)[:1]}
    labels = {owners.layout.labels(file)[0] for file in files if file.is_notebook}
    if len(ids) > 1 or len(set(filter(None, map(owners.known, labels)))) > 1:
        raise UserError(_("--student is for one student's work, and this is that of several."))
    id = owners.known(name) or (name if owners.sheet is None or name in owners.filed else "")
    if owners.layout.is_nameless(id):
        text = _("No student has the id {id}. Look it up on the sheet or in marks.csv.")
        raise UserError(text.format(id=name))
    return plain.delivery_of(id, files)


def one_student(owners: Owners, source: Path, files: list[File]) -> list[Delivery]:
    """The delivery of files that name nobody. Their zip or folder may name a known student."""
    whole = named_after(source)
    if source.is_file() and platform_of([whole]) != "plain":
        return owners.deliveries([download.single(source)])
    id = owners.plain_id(whole)
    if id is None or not owners.known(id):
        text = _("{path} looks like one student's work. Say whose, with --student ID.")
        raise UserError(text.format(path=source))
    return [plain.delivery_of(id, files)]


def check_not_crowded(owners: Owners, deliveries: list[Delivery]) -> None:
    """Refuse a reading in which most students have handed in a class's worth of notebooks."""

    def is_vouched_for(delivery: Delivery) -> bool:
        if delivery.platform == "plain":
            return bool(owners.known(owners.layout.labels(delivery.files[0])[0]))
        return delivery.platform == "moodle" or bool(owners.known(delivery.id))

    crowded = [s for s in owners.layout.crowded(deliveries) if not is_vouched_for(s)]
    if crowded and 2 * len(crowded) > len(deliveries):
        text = _(
            "These would all count as the work of one student, {id}: {names}. If they are "
            "several students', name the folder that holds them, or give a --sheet with the ids "
            "in their names. If they are one student's, use --student ID."
        )
        names = first_few(file.name for file in crowded[0].files if file.is_notebook)
        raise UserError(text.format(id=crowded[0].id, names=names))


def check_rows(
    owners: Owners, sheet: Sheet, request: GradeRequest, deliveries: list[Delivery]
) -> list[Delivery]:
    """A student who is not on the sheet is graded and pointed out.

    If most students are not, the sheet is wrong.
    """
    earlier = owners.filed if request.sheet else ()
    for id in sorted({*(delivery.id for delivery in deliveries), *earlier}):
        if (rows := sheet.rows_of(id)) and not sheet.is_one_student(rows):
            text = _("Rows {rows} of {path} have the same id, {id}. Keep one of them.")
            numbers = first_few(k + 1 for k in rows)
            raise UserError(text.format(rows=numbers, path=sheet.path, id=id))
    present = [s for s in deliveries if sheet.rows_of(s.id) or s.id in owners.filed]
    is_unrelated = request.sheet and owners.filed and not any(map(sheet.rows_of, owners.filed))
    if is_unrelated and not any(sheet.rows_of(s.id) for s in deliveries):
        raise sheet.lacks_ids(min(owners.filed))
    if 2 * len(present) >= len(deliveries):
        return deliveries
    owners.unmatched += [file for s in deliveries if s not in present for file in s.files]
    return present


def unmatched_error(owners: Owners, advise_skipping: bool) -> UserError:
    names = first_few(
        file.name for file in owners.unmatched if file.is_needed or not advise_skipping
    )
    text = _("It is not clear whose these are: {names}.").format(names=names)
    if owners.sheet:
        text = _("These match no one student on {path}: {names}. Is it the sheet of this class?")
        text = text.format(path=owners.sheet.path, names=names)
    advice = [_("To grade one of them, name it alone, with --student ID.")]
    if advise_skipping:
        advice.append(_("To go on without them, add --skip-unmatched."))
    if owners.sheet:
        advice.append(_("To grade without a sheet, use --no-sheet."))
    return UserError(" ".join([text, *advice]))
