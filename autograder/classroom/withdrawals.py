"""Withdrawing and restoring. Each changes a row of the store, and `catch_up` does the rest."""

import shutil
from collections import ChainMap
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.gradebook.entries import Book
from autograder.classroom.intake.choosing import examine
from autograder.classroom.intake.download import digest_of_files, single_file
from autograder.classroom.intake.folder import StudentFolder
from autograder.classroom.records import Arrival, Entries, Submission
from autograder.classroom.text import as_csv, first_few
from autograder.errors import UserError
from cartlib.i18n import _

MANUAL_MARKS = "manual-marks.csv"


@contextmanager
def opened(course: Course, name: str) -> Iterator[Book]:
    """Lock the course, and finish any withdrawal that a killed run began."""
    with course.locked() as gradebook:
        book = Book(gradebook, name)
        catch_up(course, book)
        yield book


def students_of(course: Course, book: Book) -> set[str]:
    """Everyone whose work counts, including work that only nbgrader's commands have seen."""
    return book.students() | course.store.counting(book.assignment).keys()


def withdraw(course: Course, book: Book, student: str | None) -> None:
    """Take out one student's submission, or everyone's. To do it twice is harmless."""
    name, present = book.assignment, students_of(course, book)
    ever = present | {row.student for row in course.store.submissions(name)}
    nobody = _("{assignment} has no submissions to withdraw.").format(assignment=name)
    rows = [course.store.current(name, id) for id in present & named_or_all(student, ever, nobody)]
    for row in rows:
        row.state, row.is_moved = "withdrawn", False
    course.store.save(name, *rows)


def restore(course: Course, book: Book, student: str | None) -> None:
    """Undo the last withdrawal of one student's submission, or of everyone's."""
    name, counting = book.assignment, course.store.counting(book.assignment)
    last = {row.student: row for row in course.store.submissions(name) if row.state != "current"}
    nobody = _("Nothing of {assignment} was withdrawn.").format(assignment=name)
    chosen = [last[id] for id in sorted(named_or_all(student, last, nobody))]
    changed = []
    for row in (row for row in chosen if row.state == "withdrawn"):
        check_unmarked(course, book, row)
        # Newer work takes over the marks, as a resubmission does.
        if newer := counting.get(row.student):
            newer.result, newer.set_aside = row.result, row.set_aside.with_manual(newer.set_aside)
            row.state = "merged"
            changed += [row, newer]
        else:
            row.state, row.is_moved = "restored", False
            changed.append(row)
    course.store.save(name, *changed)


def restore_notebook(
    course: Course, book: Book, assignment: Assignment, student: str, path: Path
) -> None:
    """Make a notebook count, as of the time when it first came, and with its files of that time."""
    nobody = _("{assignment} has no submissions.").format(assignment=assignment.name)
    (id,) = named_or_all(student, students_of(course, book), nobody)
    file, data = single_file(path), path.read_bytes()
    found, folder = examine(file, assignment), StudentFolder(course, assignment.name, id)
    if found.fault:
        raise UserError(found.fault)
    submission = course.store.current(assignment.name, id)
    receipt, place = submission.receipt, folder.notebook(found.notebook)
    folder.note_times(receipt)
    course.store.save(assignment.name, submission)
    notebooks = [data, *(other.read_bytes() for other in folder.notebooks if other != place)]
    now = receipt.time, receipt.is_late
    digests = [storage.digest(notebook) for notebook in notebooks]
    times = [receipt.times.get(digest, now) for digest in digests]
    arrival = Arrival(digest_of_files([file]), "restored")
    if digests[0] in receipt.companions:
        sets = [receipt.companions.get(digest, {}) for digest in digests]
        folder.go_back_to(ChainMap(*sets), receipt, arrival)
    folder.put(found.notebook, data)
    folder.set_time(max(time for time, _is_late in times))
    receipt.is_late = any(is_late for _time, is_late in times)
    receipt.history.append(arrival)
    receipt.fault, receipt.doubt, receipt.notes, receipt.concerns = "", "", [], []
    course.store.save(assignment.name, submission)


def named_or_all(student: str | None, ids: Collection[str], if_nobody: str) -> set[str]:
    """The one student that was named, or else all students."""
    if not ids:
        raise UserError(if_nobody)
    if student is None:
        return set(ids)
    id = storage.harmless(storage.from_disk(student))
    if id not in ids:
        text = _("There is no such work of {student}. Give an id, such as: {ids}")
        raise UserError(text.format(student=student, ids=first_few(sorted(ids))))
    return {id}


def check_unmarked(course: Course, book: Book, row: Submission) -> None:
    """Marks that come back must not overwrite marks that were given since."""
    entries = book.read(row.student).get(row.student, Entries())
    if any(entry.is_by_hand for entry in entries.parts.values()):
        text = _(
            "{student} has handed in again and been marked by hand, so nothing was restored. "
            "The withdrawn work and its marks are in {folder}. Name any other student to restore."
        )
        folder = course.withdrawn(row.assignment, row.student, row.number)
        raise UserError(text.format(student=row.student, folder=folder.relative_to(course.root)))


def catch_up(course: Course, book: Book) -> None:
    """Move the files and marks of each row whose state has changed. Every step may be repeated."""
    for row in course.store.unmoved(book.assignment):
        folder = StudentFolder(course, row.assignment, row.student)
        away = course.withdrawn(row.assignment, row.student, row.number)
        if row.counts:
            move_files(away / "submitted", folder.path, folder)
        else:
            take_out(course, book, row)
            # So that a withdrawn notebook is recognised under any other name.
            for notebook in folder.notebooks:
                folder.supersede(notebook.read_bytes())
            storage.write(away / MANUAL_MARKS, manual_marks(row.set_aside))
            move_files(folder.path, away / "submitted", folder)
        row.is_moved = True
        course.store.save(row.assignment, row)


def take_out(course: Course, book: Book, row: Submission) -> None:
    row.set_aside = row.set_aside.with_manual(book.read(row.student).get(row.student, Entries()))
    course.store.save(row.assignment, row)
    book.remove(row.student)
    for step in ("autograded", "feedback"):
        if (folder := course.folder(step, row.assignment, row.student)).exists():
            shutil.rmtree(folder)


def move_files(source: Path, target: Path, folder: StudentFolder) -> None:
    """Move a student's files. A file whose place another file has taken goes to superseded/."""
    if source.exists():
        for path in filter(Path.is_file, source.rglob("*")):
            if not (place := target / path.relative_to(source)).exists():
                storage.write(place, path.read_bytes())
            elif place.read_bytes() != path.read_bytes():
                folder.supersede(path.read_bytes(), path.suffix)
        shutil.rmtree(source)


def manual_marks(entries: Entries) -> bytes:
    """The manual marks, for a person to read. Restoring takes the marks from the store."""
    rows = [
        [row, e.manual_score, e.extra_credit, e.manual_comment] for row, e in entries.parts.items()
    ]
    return as_csv([["part", "mark", "extra_credit", "comment"], *rows])
