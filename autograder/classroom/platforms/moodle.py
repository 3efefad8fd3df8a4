"""Moodle: its folders' names, its worksheet in any language, and the feedback that it takes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from autograder.classroom.platforms.delivery import Delivery, by_file_times, merged
from autograder.classroom.platforms.download import File
from autograder.classroom.platforms.sheet import Ids, Sheet, SheetColumns, simplified
from autograder.classroom.records import Platform, Receipt
from autograder.classroom.text import points
from autograder.errors import UserError
from cartlib.i18n import _
from cartlib.numerals import float_in

FOLDER = re.compile(
    r"(?P<folder>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+)(?:[_/].*)?"
)
"""The id is a participant's or a group's. Students who are in no group share a folder with none."""
MEMBERS_PAGE = "/feedback-"
"""In a group's folder, a member's feedback is named with this prefix and the member's id."""
PARTICIPANT = re.compile(r"(\D*)(\d+)")
SCALES = ("scale", "量表", "等级")
GROUPS = ("group", "小组")
STATUSES = ("status", "状态")
LATE = re.compile(r"\blate\b|迟\s*\d|\d\D*之后", re.IGNORECASE)
DRAFT = re.compile(r"(Draft|草稿|Entwurf|Borrador|Brouillon|Kladwerk|下書き|مسودة)\s*[(（]")
TIME = re.compile(r"'?-|(?=.{12,60}$).*\d ?[:.h时] ?\d\d.*")
"""Matches a cell of the two columns "Last modified". The importer needs one of those columns."""
ZERO = "0.000001"
"""The newest importer passes over a mark of 0. Moodle keeps five places, so it stores this as 0."""

arrival_of = by_file_times


def title() -> str:
    return "Moodle"


def delivery_of(file: File) -> Delivery | None:
    if not (found := FOLDER.fullmatch(str(file.name))):
        return None
    feedback = f"{found['folder']}_/feedback.html"
    return Delivery(found["id"] or found["name"], "moodle", feedback, found["name"], files=[file])


def deliveries(files: list[File], sheet: Sheet | None) -> tuple[list[Delivery], list[File]]:
    """A delivery for each student, and the files in Moodle's folders that are nobody's.

    A group's folder has the group's id, which a participant may have too.
    """
    folders = merged(filter(None, map(delivery_of, files)))
    if not isinstance(sheet, MoodleSheet):
        return folders, []
    groups, found, unmatched = sheet.groups(folder.name for folder in folders), [], []
    for folder in folders:
        rows = sheet.rows_of(folder.id)
        if members := groups.get(as_spelt(folder.name)):
            found += [member(folder, sheet, k) for k in members]
        elif not rows and not groups:
            found.append(folder)  # The student has left the class.
        elif rows and sheet.may_be_called(rows[0], folder.name):
            found.append(folder)
        else:
            unmatched += folder.files
    seen: dict[str, str] = {}
    for delivery in found:
        if seen.setdefault(delivery.id, delivery.feedback) != delivery.feedback:
            text = _("Two groups are called {name}. Rename one in Moodle, and download again.")
            raise UserError(text.format(name=delivery.group))
    return found, unmatched


def member(folder: Delivery, sheet: Sheet, k: int) -> Delivery:
    id, files = sheet.students[k], list(folder.files)
    feedback = folder.feedback.replace("/feedback.html", f"{MEMBERS_PAGE}{id}.html")
    return Delivery(id, "moodle", feedback, sheet.name_in(k), files=files, group=folder.name)


def group_of(receipt: Receipt) -> str:
    """The group's folder, if the student's work is a group's."""
    return receipt.feedback.rpartition(MEMBERS_PAGE)[0]


def as_spelt(group: str) -> str:
    """A group's name without the signs that Moodle drops from, or changes in, a folder's name."""
    return " ".join(re.sub(r"""&?amp;|[&<>"`|':\\/]""", "", group).replace("_", " ").split())


def check_groups(
    lesson: str, sheet: Sheet | None, receipts: list[Receipt], new: list[Delivery]
) -> list[str]:
    """Refuse to take a group's id for a participant's. Returns notes for the instructor."""
    if sheet is None and any(delivery.platform == "moodle" for delivery in new):
        if any(map(group_of, receipts)):
            text = _("This assignment is done in groups. Give Moodle's worksheet with --sheet.")
            raise UserError(text)
        return [_("Without --sheet, a Moodle group counts as one student.")]
    if isinstance(sheet, MoodleSheet):
        receipts = [receipt for receipt in receipts if receipt.platform == "moodle"]
        groups = sheet.groups(receipt.name for receipt in receipts)
        for receipt in receipts:
            members = groups.get(as_spelt(receipt.name))
            if members and not set(sheet.rows_of(receipt.id)) & set(members):
                text = _(
                    "The work of the group {name} was filed as student {id}'s, for want of a "
                    "sheet. Take it back with `cartlib withdraw {lesson}`, and grade again with "
                    "--sheet."
                )
                raise UserError(text.format(name=receipt.name, id=receipt.id, lesson=lesson))
    return []


class MoodleSheet(Sheet):
    """A grading worksheet. Its headings are translated, but their order is fixed."""

    platform = "moodle"

    @staticmethod
    def fits(columns: SheetColumns) -> bool:
        has_layout = len(columns.headings) >= 6 and bool(scales(columns) or grades(columns))
        return has_layout and participants(columns) is not None

    def find_column(self, lesson: str) -> int:
        if scales(self.columns):
            text = _(
                "{path} grades on a scale of words, not in points. In Moodle, set the "
                "assignment's grade type to Point, and download the worksheet again."
            )
            raise UserError(text.format(path=self.path))
        return super().find_column(lesson)

    def likely_columns(self, lesson: str) -> list[int]:
        return super().likely_columns(lesson) or grades(self.columns)

    def ids_in(self, column: int, ids: Collection[str]) -> Ids:
        found = super().ids_in(column, ids)
        if column != participants(self.columns) or not set(found.cells.values()).isdisjoint(ids):
            return found
        return Ids({k: PARTICIPANT.sub(r"\2", cell) for k, cell in found.cells.items()})

    def is_platforms(self, column: int) -> bool:
        return column == participants(self.columns) or super().is_platforms(column)

    def find_id_column(self, ids: Collection[str], by: Platform) -> int:
        """A download's numbers mean nothing in another column, and may all be groups'."""
        if by != "moodle" or self.options.id_column is not None:
            return super().find_id_column(ids, by)
        if not (own := list(filter(self.is_platforms, self.ids))):
            raise self.lacks_ids(next(iter(ids), ""))
        return max(own, key=lambda j: sum(bool(self.ids[j].rows(id)) for id in ids))

    def common_maximum(self) -> float | None:
        is_grade = self.column in grades(self.columns)
        return float_in(self.columns.shared(self.column + 1)) if is_grade else None

    def find_name_column(self) -> int | None:
        """The names are second, unless marking is blind and the status takes their place."""
        if (found := super().find_name_column()) is not None:
            return found
        if self.column <= 2 or 1 in self.columns.headed(STATUSES):
            return None
        return 1 if 2 * len(set(self.columns.cells(1))) > len(self.rows) else None

    def may_be_called(self, k: int, name: str) -> bool:
        """Under blind marking, every folder is named with the word for "Participant"."""
        word = simplified(self.rows[k][self.id_column]).rstrip("0123456789")
        return word == simplified(name) or super().may_be_called(k, name)

    def groups(self, names: Iterable[str]) -> dict[str, list[int]]:
        """Each group's rows. In any language, the groups' column is the one with these names."""
        spelt = set(map(as_spelt, names))
        columns = self.columns.headed(GROUPS) or [
            j
            for j in range(2, self.column)
            if not spelt.isdisjoint(map(as_spelt, self.columns.cells(j)))
        ]
        members = defaultdict(list)
        for k in self.students if columns else ():
            members[as_spelt(self.rows[k][columns[-1]])].append(k)
        return dict(members)

    def is_late(self, k: int) -> bool:
        return any(LATE.search(self.rows[k][j]) for j in self.columns.headed(STATUSES))

    def concerns(self, k: int, mark: float | None) -> list[str]:
        found = []
        if any(map(DRAFT.match, self.rows[k][: self.column])):
            found.append(_("Moodle has it as a draft that was never submitted."))
        if mark and mark > self.maxima[k]:
            text = _("With extra credit this is {new}. The sheet has {most}: Moodle takes no more.")
            found.append(text.format(new=points(mark), most=points(self.maxima[k])))
        return found

    def accepted(self, k: int, mark: float) -> float:
        return min(mark, self.maxima[k])

    def filled(self, marks: Mapping[int, float | None]) -> bytes:
        """An excerpt with only the new marks.

        Moodle would also take any old comments and old marks.
        """
        later = range(self.column + 1, len(self.names))
        times = [j for j in later if all(map(TIME.fullmatch, self.columns.cells(j)))]
        identity = [j for j in (participants(self.columns), self.name_column) if j is not None]
        cells = {k: points(mark) if mark else ZERO for k, mark in marks.items() if mark is not None}
        return self.excerpt([*identity, *times], cells)


def participants(columns: SheetColumns) -> int | None:
    """The first column, if it is all `Participant 12` in some language."""
    column = next(iter(columns.headed(["identifier", "标识符"])), 0)
    found = [PARTICIPANT.fullmatch(cell) for cell in columns.cells(column) if cell]
    words = {match[1] if match else "" for match in found}
    return column if len(words) == 1 and "" not in words else None


def scales(columns: SheetColumns) -> list[int]:
    """The columns of scales.

    A scale's words are listed in every row, a line each, beside the grade.
    """
    listing = [j for j in range(1, len(columns.headings)) if "\n" in columns.shared(j)]
    words = {j: {"", *map(str.strip, columns.shared(j).splitlines())} for j in listing}
    return columns.headed(SCALES) or [j for j in listing if set(columns.cells(j - 1)) <= words[j]]


def grades(columns: SheetColumns) -> list[int]:
    """The columns that may be grades.

    The order is: the grade, its maximum, and a word such as Yes.
    """
    return [
        j
        for j in range(2, len(columns.headings) - 2)
        if all(not cell or float_in(cell) is not None for cell in columns.cells(j))
        and float_in(columns.shared(j + 1))
        and all(cell and float_in(cell) is None for cell in columns.cells(j + 2))
    ]


def reached(receipts: Collection[Receipt], marks: Mapping[str, object]) -> list[Receipt]:
    """A group's files go to all of its members, so only a group with equal marks gets any."""
    folders = defaultdict(list)
    for receipt in receipts:
        folders[PurePosixPath(receipt.feedback).parent].append(receipt)
    return [
        receipt
        for folder, members in folders.items()
        for receipt in members
        if re.search(r"_\d+_assignsubmission_", folder.name)
        and all(marks[other.id] == marks[receipt.id] for other in members)
    ]


def feedback_file(receipt: Receipt, page: str) -> tuple[str, bytes]:
    return receipt.feedback, page.encode()


def upload_steps() -> str:
    return _(
        "To upload to Moodle: the worksheet first, and feedback.zip after it. Moodle skips "
        "a student whose mark or feedback is newer than the worksheet. So to upload again, "
        "grade with a fresh worksheet, and tick “Allow updating records that have been "
        "modified more recently”."
    )
