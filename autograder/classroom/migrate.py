"""Bringing a course of format 1 or 2 to format 3. No other file knows an older format.

Those formats kept their records as JSON files under records/ and withdrawn/. The files are zipped
as a backup and read into a new store. Only then do the settings get the new number, so a killed
migration starts over from files that it has not touched.
"""

import csv
import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from nbgrader.coursedir import CourseDirectory

from autograder import storage
from autograder.classroom import records
from autograder.classroom.gradebook.entries import Book, open_gradebook
from autograder.classroom.pictures import digest_of
from autograder.classroom.platforms.canvas import Canvas
from autograder.classroom.platforms.platform import TIMESTAMP, File, time_in
from autograder.classroom.platforms.sheet import read_sheet
from autograder.classroom.records import (
    MAX_TEXT,
    Arrival,
    Entries,
    Entry,
    Receipt,
    Result,
    Ruling,
    Submission,
)
from autograder.classroom.store import STORE, Store
from autograder.errors import UserError
from autograder.notebooks.saved import SavedCell, SavedNotebook
from cartlib.i18n import _

FORMAT = 3
OLD_FILES = """records/*/*.json records/*/receipts/*.json records/*/results/*.json
    records/*/sheets/*.csv withdrawn/*/*/*/*.json"""
STATES: dict[str, Any] = {
    "leaving": ("withdrawn", False),
    "withdrawn": ("withdrawn", True),
    "returning": ("withdrawn", True),  # `cartlib restore` was killed, and is to be given again.
    "restored": ("merged", True),
}
CLOCKS: dict[str, Any] = {"canvas": "uploads", "moodle": "download", "plain": "files"}


def migrate(settings: Path, directory: CourseDirectory) -> None:
    root, old = settings.parent, old_record(settings)
    if (version := json.loads(settings.read_bytes())["format"]) == FORMAT:
        return  # Another run has just migrated the course.
    files = sorted(path for pattern in OLD_FILES.split() for path in root.glob(pattern))
    back_up(root, [settings, *root.glob("gradebook.db"), *files], f"backup-format-{version}.zip")
    with open_gradebook(directory) as gradebook, storage.replacing(root / STORE) as draft:
        store, names = Store(draft), {found.name for found in gradebook.assignments}
        store.save("")
        for name in sorted(names | {path.relative_to(root).parts[1] for path in files}):
            store.save(name, *OldAssignment(root, directory, Book(gradebook, name)).rows())
    old.pop("has_problems", None)
    storage.write(settings, json.dumps({"format": FORMAT} | old, indent=1))
    for path in files:
        # withdrawal.json lists the manual marks, for a person to read.
        if path.name != "withdrawal.json":
            path.unlink()


def back_up(root: Path, files: list[Path], name: str) -> None:
    with (
        storage.replacing(root / name) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed,
    ):
        for path in files:
            packed.write(path, storage.from_disk(path.relative_to(root).as_posix()))


def old_record(path: Path) -> dict[str, Any]:
    """The fields of an old record, under today's names. A file that is not there has none."""
    try:
        fields = json.loads(path.read_bytes()) if path.exists() else {"format": 0}
        del fields["format"]
    except (ValueError, TypeError, KeyError) as error:
        text = _("{path} is damaged. Restore it from a backup, or delete it to start it afresh.")
        raise UserError(text.format(path=path)) from error
    if "problem" in fields:
        fields["fault"] = fields.pop("problem")
    return dict(fields)


class OldAssignment:
    def __init__(self, root: Path, directory: CourseDirectory, book: Book) -> None:
        self.root, self.directory, self.book, self.name = root, directory, book, book.assignment
        self.kept, self.grades = root / "records" / self.name, root / "grades" / self.name

    def rows(self) -> Iterator[Any]:
        filed = [*self.kept.glob("receipts/*.json"), *self.kept.glob("results/*.json")]
        present = self.book.students() | {storage.from_disk(path.stem) for path in filed}
        gone = (self.root / "withdrawn" / self.name).glob("*/")
        removed = old_record(self.kept / "removed_questions.json").get("entries", {})
        for student in sorted(present | {storage.from_disk(path.name) for path in gone}):
            rows = list(self.withdrawn(student))
            if student in present and all(row.is_moved for row in rows):
                rows.append(self.current(student, max((r.number for r in rows), default=0) + 1))
            for row in rows[-1:]:
                self.add_removed(removed, row)
            yield from rows
        yield from (self.sheet(), self.sent(), self.standings())
        yield records.Ledger(**old_record(self.kept / "written.json"))
        handouts = self.folder("release", ".").glob("*.ipynb")
        yield records.GivenTexts([cell.text for path in handouts for cell in saved_cells(path)])

    def add_removed(self, removed: dict[str, dict[str, Any]], submission: Submission) -> None:
        """Add a student's marks for removed questions, from keys such as `ann/essay/why/Grade`."""
        present = self.book.read(submission.student).get(submission.student) if removed else None
        for key, fields in removed.items():
            student, _slash, row = key.rpartition("/")[0].partition("/")
            if student == submission.student and not (present and row in present.parts):
                entry = submission.set_aside.parts.setdefault(row, Entry())
                vars(entry).update({n: v for n, v in fields.items() if getattr(entry, n) is None})

    def folder(self, step: str, student: str) -> Path:
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, storage.on_disk(student), self.name))

    def withdrawn(self, student: str) -> Iterator[Submission]:
        folder = self.root / "withdrawn" / self.name / storage.on_disk(student)
        for path in sorted(folder.glob("*/withdrawal.json")):
            old, copy = old_record(path), path.parent
            receipt = self.receipt(student, old_record(copy / "receipts.json"), copy / "submitted")
            result = self.result(student, old_record(copy / "results.json"), copy / "submitted")
            entries = Entries(old["grades"], old["flagged"], old["extension"])
            for row, comment in old["comments"].items():
                entries.parts.setdefault(row, Entry()).manual_comment = comment
            state, is_moved = STATES[old["state"]]
            number = int(copy.name)
            yield Submission(self.name, student, number, receipt, result, state, is_moved, entries)

    def current(self, student: str, number: int) -> Submission:
        name, folder = storage.on_disk(f"{student}.json"), self.folder("submitted", student)
        receipt = self.receipt(student, old_record(self.kept / "receipts" / name), folder)
        old = old_record(self.kept / "results" / name) or self.marked_by_nbgrader(student)
        return Submission(self.name, student, number, receipt, self.result(student, old, folder))

    def receipt(self, student: str, old: dict[str, Any], folder: Path) -> Receipt:
        is_format_1, arrivals = bool(old) and "history" not in old, old.pop("history", [])
        receipt = Receipt(**old) if old else Receipt(student)
        receipt.time = time_in(folder / TIMESTAMP)
        for each in arrivals:
            clock = CLOCKS.get(each["clock"], each["clock"])
            receipt.history += [Arrival(each["fingerprint"], clock, each["reading"], each["tick"])]
        if is_format_1:  # Canvas's upload number was only in the name of the feedback.
            claims = Canvas().claims_on(File(PurePosixPath(receipt.feedback), folder))
            upload = claims[0].files[0].upload if claims and receipt.platform == "canvas" else 0
            receipt.history = [Arrival("", CLOCKS[receipt.platform], upload)]
        if receipt.platform == "canvas" and not receipt.fault:
            receipt.feedback = receipt.feedback.replace("_feedback.html", "_feedback.ipynb")
        receipt.group = receipt.feedback.rpartition("/feedback-")[0]  # As Moodle's members had it.
        receipt.times = self.earlier_times(student, receipt, folder)
        return receipt

    def earlier_times(self, student: str, receipt: Receipt, folder: Path) -> dict[str, Any]:
        """No record says which arrival brought a superseded notebook, so their order must.

        Where the counts differ, each notebook gets the latest time that it can have had.
        """
        now = {storage.digest(path.read_bytes()) for path in folder.glob("*.ipynb")}
        superseded = self.root / "superseded" / storage.on_disk(student) / self.name
        paths = sorted(superseded.glob("*.ipynb"), key=lambda path: path.stat().st_mtime)
        digests = [path.stem for path in paths if path.stem not in now]
        times = [time_of(arrival) for arrival in receipt.history[:-1]]
        if len(times) != len(digests):
            times = [max(times, default=receipt.time)] * len(digests)
        return {digest: (time, False) for digest, time in zip(digests, times, strict=True)}

    def result(self, student: str, old: dict[str, Any], folder: Path) -> Result | None:
        if not old:
            return None
        old.pop("id_doubt", None)
        result = Result(**old)
        for key, ruling in result.rulings.items():
            if key.startswith("problem_"):
                result.rulings[key] = replace(ruling, id=result.typed_id)
        if not result.cells:
            self.add_origins(result, student, folder)
        return result

    def add_origins(self, result: Result, student: str, folder: Path) -> None:
        """Format 1 did not record the cells that an answer came from, or the points it had."""
        for path in folder.glob("*.ipynb"):
            cells = saved_cells(path)
            result.cells[path.stem] = list(map(digest_of, cells))
            for key, answer in result.answers.items():
                inside = [c for c in cells if c.text.strip() and c.text[:MAX_TEXT] in answer]
                result.origins[key] = list(map(digest_of, inside))
            for cell in saved_cells(self.folder("autograded", student) / path.name):
                about = cell.stored.get("metadata", {}).get("nbgrader", {})
                if "points" in about:
                    result.out_of[cell.label] = about["points"]

    def marked_by_nbgrader(self, student: str) -> dict[str, Any]:
        """Format 1 let plain nbgrader mark an assignment that was no lesson. Its scores stay."""
        rulings = {}
        for row, entry in self.book.read(student)[student].parts.items():
            if (score := entry.auto_score) is not None:
                status = "passed" if score else "failed"
                rulings[row.removeprefix(f"{self.name}/")] = Ruling(status, None, "", "", score)
        return {"digest": "", "rulings": rulings} if rulings else {}

    def sheet(self) -> records.KeptSheet:
        if not (old := old_record(self.kept / "sheet.json")):
            return records.KeptSheet()
        old["id_column"] = old.pop("headings").index(old["id_column"])
        return replace(read_sheet(self.kept / old.pop("copy")), **old)

    def sent(self) -> records.Sent:
        """Format 1 kept neither the sheet nor the name of its filled copy."""
        sent = records.Sent(**old_record(self.kept / "sent.json"))
        filled = [path.name for path in self.grades.glob("*.csv") if path.name != "marks.csv"]
        if sent.values and not sent.name and filled:
            sent.name = storage.from_disk(min(filled))
        return sent

    def standings(self) -> records.Standings:
        """Format 1 has no record of the last run, so its marks.csv serves as one."""
        if old := old_record(self.kept / "last-run.json"):
            return records.Standings(old["standings"], old["log"])
        path, found = self.grades / "marks.csv", records.Standings()
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
        rows = csv.DictReader(text.splitlines(keepends=True))
        scores = {storage.harmless(row.get("student") or ""): row.get("score") for row in rows}
        for student in self.book.students() & scores.keys():
            found.students[student] = self.standing(student, scores[student] or "")
        return found

    def standing(self, student: str, score: str) -> dict[str, Any]:
        work = self.book.gradebook.find_submission(self.name, student)
        grades = {g.name.removeprefix("check_"): g for row in work.notebooks for g in row.grades}
        notebooks = sorted(self.folder("submitted", student).glob("*.ipynb"))
        return {
            "student": student,
            "score": score,
            "state": "review" if not score else "pending" if work.needs_manual_grade else "final",
            "work": storage.digest(*(path.read_bytes() for path in notebooks)),
            "penalty": work.late_submission_penalty or 0,
            "maxima": {title: grade.max_score for title, grade in grades.items()},
            "automatic": {title: grade.auto_score for title, grade in grades.items()},
        }


def time_of(arrival: Arrival) -> str:
    if arrival.clock != "nbgrader":
        return ""
    return str(datetime.fromtimestamp(arrival.moment, UTC).replace(tzinfo=None))


def saved_cells(path: Path) -> list[SavedCell]:
    return SavedNotebook.read(path).cells
