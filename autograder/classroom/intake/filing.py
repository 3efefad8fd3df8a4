"""Taking in a download: is it this assignment's, and does each student's work in it count?"""

import shlex
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.intake.choosing import CandidateFile, Choice, choose, opened
from autograder.classroom.intake.folder import StudentFolder
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.platforms.delivery import Delivery, time_in
from autograder.classroom.platforms.download import File
from autograder.classroom.platforms.known import PLATFORMS
from autograder.classroom.records import Arrival, Receipt
from autograder.errors import UserError
from cartlib.i18n import _


def check_download(
    course: Course, assignment: Assignment, deliveries: list[Delivery], scratch: Path
) -> None:
    """Raise UserError if the deliveries cannot be a class's answers to the assignment."""
    check_notebooks(assignment, deliveries, scratch)
    if deliveries and all(is_withdrawn(course, assignment, found) for found in deliveries):
        text = _("All of this work was withdrawn, so nothing was graded. To undo that: {command}")
        student = [deliveries[0].student] if len(deliveries) == 1 else []
        command = shlex.join(["cartlib", "restore", assignment.name, *student])
        raise UserError(text.format(command=command))


def check_notebooks(assignment: Assignment, deliveries: list[Delivery], scratch: Path) -> None:
    """One student may send the wrong file, or a few may. Over two thirds of a class do not."""
    causes, fitting = [], 0
    for delivery in deliveries:
        with TemporaryDirectory(dir=scratch) as unpacked:
            choice = choose(opened(delivery.files, Path(unpacked)), assignment)
        if any(chosen.is_damaged or not chosen.fault for chosen in choice.chosen):
            fitting += 1
        else:
            causes.append(f"{delivery.id}: {choice.fault}")
        if 3 * fitting >= len(deliveries):
            return
    if len(causes) > 1:
        text = _(
            "{count} of the {total} submissions have no notebook of {assignment}, so nothing was "
            "graded. Check the assignment's name and the download. For example, {cause}"
        )
        about = {"count": len(causes), "total": len(deliveries), "assignment": assignment.name}
        raise UserError(text.format(cause=causes[0], **about))


def withdrawn_receipt(course: Course, assignment: Assignment, student: str) -> Receipt | None:
    """The receipt of a student's last withdrawn work, unless other work of theirs counts."""
    rows = course.store.submissions(assignment.name, student)
    withdrawn = [row.receipt for row in rows if row.state == "withdrawn"]
    return withdrawn[-1] if withdrawn and not any(row.counts for row in rows) else None


def is_withdrawn(course: Course, assignment: Assignment, delivery: Delivery) -> bool:
    """Is the delivery the very work that was withdrawn, or earlier work?"""
    receipt = withdrawn_receipt(course, assignment, delivery.student)
    arrival = PLATFORMS[delivery.platform].arrival_of(delivery)
    return receipt is not None and (receipt.has_seen(arrival) or receipt.is_past(arrival))


def receive(course: Course, assignment: Assignment, delivery: Delivery, scratch: Path) -> str:
    """File a student's notebooks, unless later work is there already.

    The receipt is saved last, so a killed run starts over. Returns a note for the instructor if the
    work stays withdrawn, because withdrawn work has no row in marks.csv.
    """
    submission = course.store.current(assignment.name, delivery.student)
    withdrawn = withdrawn_receipt(course, assignment, delivery.student)
    old = withdrawn or submission.receipt
    folder = StudentFolder(course, assignment.name, delivery.student)
    arrival = PLATFORMS[delivery.platform].arrival_of(delivery)
    with TemporaryDirectory(dir=scratch) as unpacked:
        files = opened(delivery.files, Path(unpacked))
        receipt = Filing(folder, assignment, delivery, files, arrival, old).take_in()
    if withdrawn and receipt.history == withdrawn.history:
        return _("{student}: this work was withdrawn, and is left out.").format(student=receipt.id)
    if receipt != submission.receipt:
        submission.receipt = receipt
        course.store.save(assignment.name, submission)
    return ""


@dataclass(frozen=True)
class Filing:
    """A student's new files, beside the student's earlier work."""

    folder: StudentFolder
    assignment: Assignment
    delivery: Delivery
    files: list[File]
    arrival: Arrival
    old: Receipt

    def take_in(self) -> Receipt:
        """File the new notebooks, and return the new receipt."""
        receipt, choice = deepcopy(self.old), choose(self.files, self.assignment)
        if choice.fault and self.arrival.fingerprint in receipt.refused:
            return receipt  # The instructor has been told, and may have mended the file since.
        stale = list(filter(self.is_stale, choice.chosen))
        concerns = [text for chosen in stale if (text := self.pass_over(chosen, receipt))]
        if self.old.is_past(self.arrival) or (stale and stale == choice.chosen):
            if receipt.platform == "plain":
                self.identify(receipt)
            receipt.concerns = list(dict.fromkeys([*receipt.concerns, *concerns]))
            return receipt
        self.renew(receipt, choice)
        receipt.concerns += concerns
        for chosen in choice.chosen:
            if chosen not in stale:
                self.file(chosen, receipt)
        if not receipt.fault:
            receipt.notes += self.not_sent_again(choice)
        self.folder.note_times(receipt)
        return receipt

    def is_stale(self, chosen: CandidateFile) -> bool:
        """A student may go back to an earlier notebook, but only by handing it in again."""
        old, arrival = self.old, self.arrival
        is_superseded = self.folder.has_superseded(chosen.notebook, chosen.file.path.read_bytes())
        return old.is_past(arrival) or (is_superseded and not old.is_new_upload(arrival))

    def pass_over(self, chosen: CandidateFile, receipt: Receipt) -> str:
        """Keep a copy of earlier work, and say so, unless it equals the work that counts."""
        data = chosen.file.path.read_bytes()
        if chosen.fault or self.folder.has(chosen.notebook, data):
            return ""
        self.folder.supersede(data)
        receipt.times.setdefault(storage.digest(data), (self.time(chosen), self.delivery.is_late))
        text = _("Later work counts, not {name}. To go back to that: {command}")
        return text.format(name=chosen.file.name.name, command=self.folder.restore_command(data))

    def time(self, chosen: CandidateFile) -> str:
        """The time in the timestamp.txt above a notebook.

        In a platform's download, such a file would be a forgery.
        """
        stamps = [file for file in self.files if file.is_timestamp and not file.fault]
        times = [time_in(f.path) for f in stamps if f.name.parent in chosen.file.name.parents]
        is_trusted = self.delivery.platform == "plain"
        return str(max(filter(None, times), default="")) if is_trusted else ""

    def identify(self, receipt: Receipt) -> None:
        """Record whose work this is. A file that came by hand leaves a platform's details alone."""
        new = self.delivery
        if new.platform != "plain" or not receipt.history:
            receipt.id, receipt.feedback, receipt.platform = new.id, new.feedback, new.platform
            receipt.name, receipt.is_late = new.name, new.is_late

    def renew(self, receipt: Receipt, choice: Choice) -> None:
        self.identify(receipt)
        receipt.fault = choice.fault
        receipt.notes, receipt.concerns = list(choice.notes), list(choice.concerns)
        if not receipt.is_current(self.arrival):
            receipt.history.append(self.arrival)
            receipt.doubt = ""
        if choice.fault:
            receipt.refused.append(self.arrival.fingerprint)

    def file(self, chosen: CandidateFile, receipt: Receipt) -> None:
        if not chosen.fault:
            self.folder.keep_pictures(chosen.file, self.files)
        if self.is_wanted(chosen):
            receipt.doubt = self.doubt(chosen) or receipt.doubt
            if time := self.time(chosen):
                self.folder.set_time(time)
            self.folder.keep(self.folder.notebook(chosen.notebook), chosen.file.path.read_bytes())

    def is_wanted(self, chosen: CandidateFile) -> bool:
        """A notebook that cannot be graded never replaces a notebook that can."""
        kept = self.folder.notebook(chosen.notebook)
        if self.old.is_current(self.arrival) and not self.old.fault and kept.exists():
            return False  # This notebook was filed before, so any other notebook there is newer.
        notebook = next(n for n in self.assignment.notebooks if n.name == chosen.notebook)
        return not chosen.fault or bool(StudentNotebook.read(kept).fault(notebook))

    def doubt(self, chosen: CandidateFile) -> str:
        """A warning, if nothing shows that a notebook is later than the notebook that it
        replaces."""
        old, kept = self.old, self.folder.notebook(chosen.notebook)
        if old.fault or not kept.exists() or kept.read_bytes() == chosen.file.path.read_bytes():
            return ""
        if old.history and self.arrival.is_surely_after(old.history[-1]):
            return ""
        text = _(
            "Nothing shows which is the later, so the one graded last counts. To go back: {command}"
        )
        return text.format(command=self.folder.restore_command(kept.read_bytes()))

    def not_sent_again(self, choice: Choice) -> list[str]:
        """Of several notebooks, a student may send only the one that has changed."""
        sent = {chosen.notebook for chosen in choice.chosen}
        names = [notebook.name for notebook in self.assignment.notebooks]
        kept = [name for name in names if name not in sent and self.folder.notebook(name).exists()]
        text = _("{name}.ipynb was not handed in again, so the earlier one counts.")
        return [text.format(name=name) for name in kept]
