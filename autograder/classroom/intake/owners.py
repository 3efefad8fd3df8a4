"""Whose each file of a download is. With a sheet, the sheet says who the students are."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.classroom.platforms import claims_on, platform_of
from autograder.classroom.platforms.platform import NO_PLATFORM, Delivery, File
from autograder.classroom.platforms.sheet import Sheet, loose
from autograder.classroom.text import first_few
from autograder.errors import UserError
from cartlib.i18n import _

SHEETS = (".csv", ".tsv", ".xls", ".xlsx")
SUFFIX = re.compile(r"(?i)(\.ipynb)?\.\w+$")
COPY = re.compile(r"(?i)(\s*[(（]\d{1,3}[)）]|-Copy\d+|-checkpoint|( -)? (copy|副本)( \d+)?)+$")
"""The suffix that browsers, Jupyter and file managers add to the name of a second copy."""
MIN_ID_LENGTH = 3
"""The least length of an id within a longer name. The 3 of `hw_3_bob` is nobody's."""
MAX_SPARE_NOTEBOOKS = 2


def labels_in(path: PurePosixPath) -> list[str]:
    """The names on a file's path, outermost first, without the suffix and any copy number."""
    return [COPY.sub("", label) for label in [*path.parent.parts, SUFFIX.sub("", path.name)]]


def is_surely_named(file: File) -> bool:
    """Has a platform named the file, in a way that no person would?"""
    return any(claim.platform.has_sure_names for claim in claims_on(file))


@dataclass(frozen=True)
class DownloadLayout:
    """The parts of a download's paths that name no student."""

    assignment: str
    notebooks: Collection[str]
    other_assignments: Collection[str]

    def is_nameless(self, label: str) -> bool:
        """Is the label empty, or a name that everybody's file has?"""
        common = [self.assignment, *self.notebooks, *self.other_assignments, ""]
        return label.strip(". ").casefold() in map(str.casefold, common)

    def names_on(self, file: File) -> list[str]:
        return [label for label in labels_in(file.name) if not self.is_nameless(label)]

    def words(self, label: str) -> list[str]:
        """The words that may be an id, within a name such as `class_2101_20210001_name`."""
        for name in [self.assignment, *self.notebooks]:
            label = label.replace(name, " ")
        words = re.findall(r"[^\W_]+", label) + re.findall(r"\d+", label)
        return [word for word in words if len(word) >= MIN_ID_LENGTH or not word.isascii()]

    def possible_ids(self, file: File) -> Iterator[str]:
        yield from (claim.id for claim in claims_on(file))
        if not is_surely_named(file):
            for name in self.names_on(file):
                yield from [name, *self.words(name)]

    def relevant(self, files: list[File]) -> list[File]:
        """The files, without a grade sheet among them or nbgrader's files of other assignments."""
        stamped = {file.name.parent for file in files if file.is_timestamp}
        is_nbgraders = any(self.assignment in file.name.parts[1:-1] for file in files)

        def is_other_assignment(folder: PurePosixPath) -> bool:
            if len(folder.parts) < 2 or self.assignment in folder.parts[1:]:
                return False
            is_stamped = is_nbgraders and len(folder.parts) == 2 and folder in stamped
            return is_stamped or folder.name in self.other_assignments

        def is_relevant(file: File) -> bool:
            if len(file.name.parts) == 1:
                return file.name.suffix.lower() not in SHEETS
            is_misplaced = file.is_notebook and labels_in(file.name)[-1] == self.assignment
            return is_misplaced or not any(map(is_other_assignment, file.name.parents))

        return [file for file in files if is_relevant(file) or claims_on(file)]

    def unwrapped(self, files: list[File], is_student: Callable[[str], object]) -> list[File]:
        """The files without the folders that hold them all, unless a folder is a student's."""
        work = [file for file in files if file.is_needed] or files
        tops = {file.name.parts[0] for file in work}
        if len(tops) != 1 or any(len(file.name.parts) < 2 or claims_on(file) for file in work):
            return files
        if is_student(top := tops.pop()):
            return files
        below = [file for file in files if file.name.parent.is_relative_to(top)]
        inside = [replace(file, name=file.name.relative_to(top)) for file in below]
        inside = self.unwrapped(inside, is_student)
        names = {labels_in(file.name)[0] for file in inside if file.is_notebook or file.is_zip}
        is_class = len(names) > MAX_SPARE_NOTEBOOKS and not any(map(self.is_nameless, names))
        is_wrapper = is_class or self.is_nameless(top) or platform_of(inside) is not NO_PLATFORM
        return inside if is_wrapper else files


class Owners:
    def __init__(self, layout: DownloadLayout, sheet: Sheet | None, filed: Collection[str]) -> None:
        """`filed` has the ids of the students who have handed this assignment in before."""
        self.layout, self.sheet, self.filed = layout, sheet, filed
        self.spellings = defaultdict[str, list[str]](list)
        for id in filed:
            self.spellings[loose(id)].append(id)

    def deliveries(self, files: list[File]) -> list[Delivery]:
        """A delivery for each student. A file that is nobody's is in no delivery."""
        platform = platform_of(files, self.sheet)
        found = platform.deliveries(list(filter(platform.claims_on, files)), self.sheet, self.filed)
        for file in files:
            is_stray = platform is not NO_PLATFORM and not (file.is_needed or self.sheet)
            if not (platform.claims_on(file) or is_stray) and (id := self.owner_of(file)):
                found.append(Delivery(NO_PLATFORM, id, [file]))
        by_student = defaultdict(list)
        for delivery in found:
            by_student[delivery.student].append(delivery)
        deliveries = list(map(merged, by_student.values()))
        self.check_not_crowded(deliveries)
        return deliveries

    def delivery_from(self, name: str, files: list[File]) -> Delivery:
        """The delivery of files that are all said to be one student's."""
        claims = {file: claim for file in files for claim in claims_on(file)[:1]}
        known = {self.known_id(labels_in(file.name)[0]) for file in files if file.is_notebook}
        if len({claim.id for claim in claims.values()}) > 1 or len(known - {None}) > 1:
            raise UserError(_("--student is for one student, but these files are from several."))
        id = self.known_id(name) or (name if self.sheet is None or name in self.filed else "")
        if self.layout.is_nameless(id):
            text = _("No student has the id {id}. Look it up on the sheet or in marks.csv.")
            raise UserError(text.format(id=name))
        numbered = [claims[file].files[0] if file in claims else file for file in files]
        return Delivery(NO_PLATFORM, id, numbered)

    def owner_of(self, file: File) -> str | None:
        """The student that a file's path names, if that is certain."""
        if self.sheet is None:
            outermost = labels_in(file.name)[0]
            return None if self.layout.is_nameless(outermost) else outermost
        names = self.layout.names_on(file)
        if id := next(filter(None, map(self.known_id, names)), None):
            return id
        words = [word for name in names for word in self.layout.words(name)]
        rows = {k for word in words for k in self.sheet.rows_of(word)}
        if len(rows) == 1:
            return self.id_in(self.sheet, rows.pop())
        return names[0] if names and names[0] in self.filed else None

    def known_id(self, name: str) -> str | None:
        """The id of the student of this name, on the sheet or, without one, in the gradebook."""
        if self.sheet is None:
            return name if name in self.filed else None
        rows = self.sheet.rows_called(name)
        return self.id_in(self.sheet, rows[0], name) if self.sheet.is_one_student(rows) else None

    def id_in(self, sheet: Sheet, k: int, name: str = "") -> str:
        """A row's id, spelt as it was first filed: a spreadsheet may have made 007 into 7."""
        cell = sheet.students.get(k, name)
        spellings = self.spellings[loose(cell)]
        if loose(name) == loose(cell):
            spellings.append(name)
        return next((id for id in spellings if k in sheet.rows_of(id)), cell)

    def check_not_crowded(self, deliveries: list[Delivery]) -> None:
        """Refuse deliveries of which most look like several students' work, by notebooks' names."""
        names = {d.id: [own_name(d, f) for f in d.files if f.is_notebook] for d in deliveries}
        senders = Counter(name for found in names.values() for name in set(found))

        def is_crowded(delivery: Delivery) -> bool:
            found, first = names[delivery.id], delivery.files[0]
            has_platform = delivery.platform is not NO_PLATFORM
            nameless = set(filter(self.layout.is_nameless, found))
            personal = {name for name in found if senders[name] == 1} - nameless
            is_many = len(found) > len(self.layout.notebooks) + MAX_SPARE_NOTEBOOKS
            if len(personal) - len(nameless) <= 1 and not (is_many and has_platform):
                return False
            sender = delivery.id if has_platform else labels_in(first.name)[0]
            return not (is_surely_named(first) or self.known_id(sender))

        crowded = list(filter(is_crowded, deliveries))
        if 2 * len(crowded) > len(deliveries):
            text = _(
                "These notebooks would all count as the work of one student, {id}: {names}. If "
                "they are several students', name the folder that holds them, or give a --sheet "
                "with the ids in their names. If they are one student's, use --student ID."
            )
            notebooks = first_few(file.name for file in crowded[0].files if file.is_notebook)
            raise UserError(text.format(id=crowded[0].id, names=notebooks))


def merged(parts: list[Delivery]) -> Delivery:
    """One student's deliveries as one. Feedback answers a notebook, if it can, or else a zip."""
    answered = max(parts, key=lambda d: (bool(d.feedback), d.files[0].is_notebook))
    files = [file for part in parts for file in part.files]
    is_late = any(part.is_late for part in parts)
    return replace(parts[0], files=files, feedback=answered.feedback, is_late=is_late)


def own_name(delivery: Delivery, file: File) -> str:
    """The name that follows the student's name in a file's path."""
    return labels_in(delivery.platform.own_paths(file)[-1])[:2][-1]
