"""Moodle: its folders' names, its worksheet in any language, and the feedback that it takes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.platforms.platform import Delivery, File, Platform
from autograder.classroom.platforms.sheet import Ids, Sheet, SheetColumns, simplified
from autograder.classroom.records import Receipt
from autograder.classroom.text import points
from autograder.errors import UserError
from cartlib.i18n import _
from cartlib.numerals import float_in

FOLDER = re.compile(
    r"(?P<folder>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+)(?:(?:_/|[_/])(?P<own>.*))?"
)
"""The id is a participant's or a group's. Students who are in no group share a folder with none."""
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


class MoodleSheet(Sheet):
    """A grading worksheet. Its headings are translated, but their order is fixed."""

    has_own_scale = True

    @staticmethod
    def fits(columns: SheetColumns) -> bool:
        if columns.kept.platform == Moodle.name:
            return True
        has_layout = len(columns.headings) >= 6 and participant_column(columns) is not None
        return has_layout and bool(scale_columns(columns) or grade_columns(columns))

    def find_column(self, lesson: str) -> int:
        if scale_columns(self.columns):
            text = _(
                "{path} grades on a scale of words, not in points. In Moodle, set the "
                "assignment's grade type to Point, and download the worksheet again."
            )
            raise UserError(text.format(path=self.path))
        return super().find_column(lesson)

    def likely_columns(self, lesson: str) -> list[int]:
        return super().likely_columns(lesson) or grade_columns(self.columns)

    def ids_in(self, column: int, ids: Collection[str]) -> Ids:
        found = super().ids_in(column, ids)
        if column != participant_column(self.columns) or set(found.cells.values()) & set(ids):
            return found
        return Ids({k: PARTICIPANT.sub(r"\2", cell) for k, cell in found.cells.items()})

    def holds_platform_ids(self, column: int) -> bool:
        return column == participant_column(self.columns) or super().holds_platform_ids(column)

    def find_id_column(self, ids: Collection[str]) -> int:
        """A download's numbers mean nothing in another column, and may all be groups'."""
        if self.columns.kept.platform != Moodle.name:
            return super().find_id_column(ids)
        if not (own := list(filter(self.holds_platform_ids, self.ids))):
            raise self.lacks_ids(next(iter(ids), ""))
        return max(own, key=lambda j: sum(bool(self.ids[j].rows(id)) for id in ids))

    def common_maximum(self) -> float | None:
        is_grade = self.column in grade_columns(self.columns)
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
            found.append(_("Moodle has the work as a draft that was never submitted."))
        if mark and mark > self.maxima[k]:
            text = _("With extra credit the mark is {new}. The sheet has {most}, Moodle's limit.")
            found.append(text.format(new=points(mark), most=points(self.maxima[k])))
        return found

    def accepted(self, k: int, mark: float) -> float:
        return min(mark, self.maxima[k])

    def filled(self, marks: Mapping[int, float | None]) -> bytes:
        """Only the new marks: Moodle would also take any old comment or mark in the file."""
        later = range(self.column + 1, len(self.names))
        times = [j for j in later if all(map(TIME.fullmatch, self.columns.cells(j)))]
        identity = [participant_column(self.columns), self.name_column]
        cells = {k: points(mark) if mark else ZERO for k, mark in marks.items() if mark is not None}
        return self.excerpt([j for j in identity + times if j is not None], cells)

    @property
    def upload_steps(self) -> str:
        return _(
            "To upload to Moodle: the worksheet first, and feedback.zip after it. Moodle skips "
            "a student whose mark or feedback is newer than the worksheet. So to upload again, "
            "grade with a fresh worksheet, and tick “Allow updating records that have been "
            "modified more recently”."
        )


class Moodle(Platform):
    name, title, sheet = "moodle", "Moodle", MoodleSheet

    def claims_on(self, file: File) -> list[Delivery]:
        if not (found := FOLDER.fullmatch(str(file.name))):
            return []
        feedback = f"{found['folder']}_/feedback.html"
        return [Delivery(self, found["id"] or found["name"], [file], found["name"], feedback)]

    def own_paths(self, file: File) -> list[PurePosixPath]:
        found = FOLDER.fullmatch(str(file.name))
        return [PurePosixPath(found["own"]) if found and found["own"] else file.name]

    def deliveries(
        self, files: list[File], sheet: Sheet | None, filed: Collection[str]
    ) -> list[Delivery]:
        """A group's folder has the group's id, which a participant may have too."""
        claims = super().deliveries(files, sheet, filed)
        if not isinstance(sheet, MoodleSheet):
            return claims
        groups, found = sheet.groups(claim.name for claim in claims), []
        folders: dict[str, str] = {}
        for claim in claims:
            has_left_the_class = not (groups or sheet.rows_of(claim.id))
            if members := groups.get(as_spelt(claim.name)):
                if folders.setdefault(as_spelt(claim.name), claim.id) != claim.id:
                    text = _(
                        "Two groups are called {name}. Rename one in Moodle, and download again."
                    )
                    raise UserError(text.format(name=claim.name))
                found += [for_member(claim, sheet.students[k], sheet.name_in(k)) for k in members]
            elif has_left_the_class or sheet.has_student(claim.id, claim.name):
                found.append(claim)
        return found

    def check(
        self, lesson: str, sheet: Sheet | None, earlier: list[Receipt], new: list[Delivery]
    ) -> list[str]:
        """Refuse to take a group's id for a participant's."""
        if new and not sheet:
            if any(receipt.group for receipt in earlier):
                text = _("This assignment is done in groups. Give Moodle's worksheet with --sheet.")
                raise UserError(text)
            return [_("Without --sheet, a Moodle group counts as one student.")]
        if isinstance(sheet, MoodleSheet):
            groups = sheet.groups(receipt.name for receipt in earlier)
            for receipt in earlier:
                members = groups.get(as_spelt(receipt.name))
                if members and set(members).isdisjoint(sheet.rows_of(receipt.id)):
                    text = _(
                        "The work of the group {name} was filed as student {id}'s, for want of a "
                        "sheet. Take it back with `cartlib withdraw {lesson}`, and grade again "
                        "with --sheet."
                    )
                    raise UserError(text.format(name=receipt.name, id=receipt.id, lesson=lesson))
        return []

    def feedback_file(self, receipt: Receipt, page: str) -> tuple[str, bytes] | None:
        has_id = re.search(r"_\d+_assignsubmission_", receipt.feedback)
        return super().feedback_file(receipt, page) if has_id else None


def for_member(group: Delivery, id: str, name: str) -> Delivery:
    folder = group.feedback.removesuffix("/feedback.html")
    return replace(group, id=id, name=name, feedback=f"{folder}/feedback-{id}.html", group=folder)


def as_spelt(group: str) -> str:
    """A group's name without the signs that Moodle drops from, or changes in, a folder's name."""
    return " ".join(re.sub(r"""&?amp;|[&<>"`|':\\/]""", "", group).replace("_", " ").split())


def participant_column(columns: SheetColumns) -> int | None:
    """The first column, if it is all `Participant 12` in some language."""
    column = next(iter(columns.headed(["identifier", "标识符"])), 0)
    found = [PARTICIPANT.fullmatch(cell) for cell in columns.cells(column) if cell]
    words = {match[1] if match else "" for match in found}
    return column if len(words) == 1 and "" not in words else None


def scale_columns(columns: SheetColumns) -> list[int]:
    """The columns of scales. Beside the grade, every row lists a scale's words, a line each."""
    listing = [j for j in range(1, len(columns.headings)) if "\n" in columns.shared(j)]
    words = {j: {"", *map(str.strip, columns.shared(j).splitlines())} for j in listing}
    return columns.headed(SCALES) or [j for j in listing if set(columns.cells(j - 1)) <= words[j]]


def grade_columns(columns: SheetColumns) -> list[int]:
    """The columns that may be grades: after a grade come its maximum, and a word such as Yes."""
    return [
        j
        for j in range(2, len(columns.headings) - 2)
        if all(not cell or float_in(cell) is not None for cell in columns.cells(j))
        and float_in(columns.shared(j + 1))
        and all(cell and float_in(cell) is None for cell in columns.cells(j + 2))
    ]
