"""Marking whatever is new or has changed. `cartlib grade` and `nbgrader autograde` both do."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

from joblib import cpu_count
from rich.progress import Progress

from autograder.classroom.assignment import Assignment, Part
from autograder.classroom.course import Course
from autograder.classroom.gradebook.cells import add_rows
from autograder.classroom.gradebook.entries import Book
from autograder.classroom.intake.folder import StudentFolder
from autograder.classroom.marking.marker import AutoMarker
from autograder.classroom.marking.parallel import spread
from autograder.classroom.records import Entry, Result, Submission
from cartlib.i18n import _

MIN_PER_PROCESS = 4
"""With fewer students than this for each, more processes save no time."""


def mark_changed(
    course: Course, book: Book, marker: AutoMarker, students: Collection[str], progress: Progress
) -> int:
    """Store a new result for each of these students who needs one. Returns how many did."""
    name, submissions, folders = book.assignment, {}, {}
    add_rows(course.store, book, students)
    for student in sorted(students):
        submission = course.store.current(name, student)
        folder, receipt = StudentFolder(course, name, student), deepcopy(submission.receipt)
        folder.note_times(submission.receipt)  # nbgrader's commands fill the folder too.
        if submission.receipt != receipt:
            course.store.save(name, submission)
        if not (submission.result and submission.result.digest == marker.digest(folder.path)):
            submissions[student], folders[student] = submission, folder.path
    results = spread(marker.mark, folders, min(cpu_count(), len(folders) // MIN_PER_PROCESS))
    for student, result in progress.track(results, len(folders), description=_("Grading")):
        submission = submissions.pop(student)
        submission.result = next_result(submission, result, marker.assignment, book)
        course.store.save(name, submission)
    return len(folders)


def next_result(submission: Submission, new: Result, assignment: Assignment, book: Book) -> Result:
    """The result to store. Each manual mark that the result outdates is flagged in the gradebook.

    The mark itself is never touched, and "Resolve" in the formgrader clears the flag.
    """
    old = submission.result
    if new.fault and old and old.rulings:
        new = replace(old, digest=new.digest, fault=new.fault, traceback=new.traceback)
    new.changed, new.out_of = [], {part.key: part.points or 0 for part in assignment.graded}
    if old:
        with book.editing(submission.student) as entries:
            for part in assignment.graded:
                entry = entries[submission.student].parts[part.row]
                if entry.manual_score is not None and is_outdated(part, entry, old, new):
                    entry.needs_manual_grade = True
                    new.changed.append(part.key)
    return new


def is_outdated(part: Part, entry: Entry, old: Result, new: Result) -> bool:
    """Is a manual mark still flagged, or have its part's points or answer changed since?"""
    is_open = entry.needs_manual_grade and part.key in old.changed
    is_rescaled = entry.manual_score != 0 and old.out_of.get(part.key) not in (None, part.points)
    return is_open or is_rescaled or has_changed(part, old, new)


def has_changed(part: Part, old: Result, new: Result) -> bool:
    """Did the student change the answer? A new source can also change what we take for one."""
    if part.work_in(old) == part.work_in(new):
        return False
    before, after = old.cells.get(part.notebook, []), new.cells.get(part.notebook, [])
    if not part.is_manual:
        return before != after
    is_kept = set(old.origins.get(part.key, [])) <= set(after)
    was_there = set(new.origins.get(part.key, [])) <= set(before)
    return not (is_kept and was_there)
