"""Filing each student's new work, unless the work on file is later."""

import shlex
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.intake.choosing import CandidateFile, choose_notebooks
from autograder.classroom.intake.download import digest_of_files, with_zips_opened
from autograder.classroom.intake.folder import StudentFolder
from autograder.classroom.intake.other_files import OtherFiles
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.platforms.platform import NO_PLATFORM, Delivery, File, time_in
from autograder.classroom.records import PLAIN, Arrival, Receipt
from autograder.errors import UserError
from cartlib.i18n import _

ZIP_TICK = 2
"""A zip rounds its files' times down, by up to this many seconds."""


def arrival_of(delivery: Delivery) -> Arrival:
    """A delivery's place in time, by the best clock that its files have."""
    files, digest = delivery.files, digest_of_files(delivery.files)
    has_platform = delivery.platform is not NO_PLATFORM
    if has_platform and (upload := max(file.upload for file in files)):
        return Arrival(digest, "uploads", upload)
    if time := stamped_time(delivery, files):
        return Arrival(digest, "nbgrader", datetime.fromisoformat(f"{time}Z").timestamp())
    tick = ZIP_TICK if any(file.is_from_zip for file in files) else 0
    latest = max((file.modified for file in files), default=0)
    return Arrival(digest, "download" if has_platform else "files", latest, tick)


def stamped_time(delivery: Delivery, files: Iterable[File]) -> str:
    """The latest time in any timestamp.txt. In a platform's download, that would be a forgery."""
    stamps = [file.path for file in files if file.is_timestamp and not file.fault]
    return max(map(time_in, stamps), default="") if delivery.platform is NO_PLATFORM else ""


class Filing:
    """A student's new work, beside the student's earlier work. Only `take_in` writes anything."""

    def __init__(
        self, course: Course, assignment: Assignment, delivery: Delivery, scratch: Path
    ) -> None:
        self.store, self.assignment, self.delivery = course.store, assignment, delivery
        self.folder = StudentFolder(course, assignment.name, delivery.student)
        self.files = with_zips_opened(delivery.files, scratch)
        self.choice = choose_notebooks(self.files, assignment)
        self.other_files = OtherFiles.of(course, assignment)
        digests = sorted((name, storage.digest(data)) for name, data in self.others().items())
        self.arrival = replace(arrival_of(delivery), others=storage.digest(digests))
        rows = course.store.submissions(assignment.name, delivery.student)
        counting = [row.receipt for row in rows if row.counts]
        withdrawn = [row.receipt for row in rows if row.state == "withdrawn"]
        self.was_withdrawn = bool(withdrawn and not counting)
        self.old = (counting or withdrawn or [Receipt(delivery.student)])[-1]

    @property
    def is_withdrawn_work(self) -> bool:
        """Is this the very work that was withdrawn, or earlier work?"""
        is_old = self.old.has_seen(self.arrival) or self.old.is_past(self.arrival)
        return self.was_withdrawn and is_old

    def take_in(self) -> str:
        """File the work. The receipt is saved last, so a killed run starts over.

        Returns a note if the work stays withdrawn, because withdrawn work has no row in marks.csv.
        """
        receipt = deepcopy(self.old)
        # After a refusal the instructor was told, and may have mended the file since.
        if not (self.choice.fault and self.arrival.fingerprint in receipt.refused):
            self.update(receipt)
        if self.was_withdrawn and receipt.history == self.old.history:
            text = _("{student}: this work was withdrawn, and is left out.")
            return text.format(student=receipt.id)
        if receipt != self.old:
            submission = self.store.current(self.assignment.name, self.delivery.student)
            self.store.save(self.assignment.name, replace(submission, receipt=receipt))
        return ""

    def update(self, receipt: Receipt) -> None:
        choice, new = self.choice, self.delivery
        stale = list(filter(self.is_stale, choice.chosen))
        concerns = [text for chosen in stale if (text := self.pass_over(chosen, receipt))]
        is_past = self.old.is_past(self.arrival) or (stale and stale == choice.chosen)
        # A file that came by hand, or earlier work, leaves a platform's details alone.
        if not receipt.history or (
            new.platform is not NO_PLATFORM and (receipt.platform == PLAIN or not is_past)
        ):
            receipt.platform, receipt.feedback = new.platform.name, new.feedback
            receipt.id, receipt.name, receipt.group = new.id, new.name, new.group
            receipt.is_late = new.is_late
        if not (is_past and self.was_withdrawn):
            concerns += self.put_other_files(receipt, bool(is_past))
        if is_past:
            receipt.concerns = list(dict.fromkeys([*receipt.concerns, *concerns]))
            return
        receipt.fault, receipt.notes = choice.fault, list(choice.notes)
        receipt.concerns = [*choice.concerns, *concerns]
        if not receipt.is_current(self.arrival):
            receipt.history.append(self.arrival)
            receipt.doubt = ""
        elif self.arrival.is_surely_after(receipt.history[-1]):
            receipt.history[-1] = self.arrival  # The work was still the same at this later time.
        else:
            receipt.history[-1] = replace(receipt.history[-1], others=self.arrival.others)
        for chosen in choice.chosen:
            if chosen not in stale and self.is_wanted(chosen):
                receipt.doubt = self.doubt(chosen) or receipt.doubt
                if time := self.time(chosen):
                    self.folder.set_time(time)
                self.folder.put(chosen.notebook, chosen.file.path.read_bytes())
        if choice.fault:
            receipt.refused.append(self.arrival.fingerprint)
        else:
            receipt.notes += self.not_sent_again()
        self.folder.note_times(receipt)

    def others(self) -> dict[str, bytes]:
        """The modules, data and pictures beside the chosen notebooks, by name."""
        files, platform = [*self.delivery.files, *self.files], self.delivery.platform
        sound = [chosen.file for chosen in self.choice.chosen if not chosen.fault]
        found = (self.other_files.beside(file, files, platform) for file in sound)
        return {name: data for beside in found for name, data in beside.items()}

    def put_other_files(self, receipt: Receipt, is_past: bool) -> Iterator[str]:
        """File each other file's latest version. Yields a concern if that version is in doubt."""
        arrival, others, folder = self.arrival, self.others(), self.folder
        sent = {name: storage.digest(data) for name, data in others.items()}
        on_file = folder.other_digests(receipt)
        for name, data in others.items():
            origin, copy = receipt.origins.get(name), folder.other_copy(name, sent[name])
            is_changed = name in on_file and on_file[name] != sent[name]
            if origin and self.is_older_than(origin, is_past):
                if on_file.get(name) != sent[name]:
                    storage.write(copy, data)
            elif origin and is_changed and origin.has_files_of(arrival):
                continue  # The instructor has edited the file since.
            elif origin and is_changed and copy.exists() and not self.is_surely_after(origin):
                text = _(
                    "{name} is an earlier version, and was not used. To use it, put it in {path}."
                )
                place = folder.path.relative_to(folder.course.root).as_posix()
                yield text.format(name=storage.from_disk(name), path=storage.from_disk(place))
            else:
                folder.put_other_file(name, data)
                receipt.origins[name] = arrival
        companions = sent if is_past else on_file | sent
        for chosen in self.choice.chosen if self.other_files.code else []:
            receipt.companions.setdefault(storage.digest(chosen.file.path.read_bytes()), companions)

    def is_older_than(self, origin: Arrival, is_past: bool) -> bool:
        """Work that does not count may still hold the latest version of a file, if it is dated."""
        is_between = self.old.is_past(self.arrival) and origin.is_before(self.arrival)
        return self.arrival.is_before(origin) or (is_past and not is_between)

    def is_surely_after(self, other: Arrival) -> bool:
        return self.arrival.is_surely_after(other) or self.old.is_new_upload(self.arrival)

    def is_stale(self, chosen: CandidateFile) -> bool:
        """A student may go back to an earlier notebook, but only by handing it in again."""
        old, arrival, data = self.old, self.arrival, chosen.file.path.read_bytes()
        is_filed = self.folder.content(chosen.notebook) == data
        is_superseded = self.folder.copy_of(data).exists() and not is_filed
        return old.is_past(arrival) or (is_superseded and not old.is_new_upload(arrival))

    def pass_over(self, chosen: CandidateFile, receipt: Receipt) -> str:
        """Keep a copy of earlier work, and say so, unless it equals the work that counts."""
        data = chosen.file.path.read_bytes()
        if chosen.fault or self.folder.content(chosen.notebook) == data:
            return ""
        self.folder.supersede(data)
        receipt.times.setdefault(storage.digest(data), (self.time(chosen), self.delivery.is_late))
        text = _("Later work counts, not {name}. To make that notebook count: {command}")
        return text.format(name=chosen.file.name.name, command=self.folder.restore_command(data))

    def time(self, chosen: CandidateFile) -> str:
        above = (file for file in self.files if file.name.parent in chosen.file.name.parents)
        return stamped_time(self.delivery, above)

    def is_wanted(self, chosen: CandidateFile) -> bool:
        """A notebook that cannot be graded never replaces a notebook that can."""
        kept = self.folder.notebook(chosen.notebook)
        if self.old.is_current(self.arrival) and not self.old.fault and kept.exists():
            return False  # This notebook was filed before, so any other notebook there is newer.
        notebook = next(n for n in self.assignment.notebooks if n.name == chosen.notebook)
        return not chosen.fault or bool(StudentNotebook.read(kept).fault(notebook))

    def doubt(self, chosen: CandidateFile) -> str:
        """A warning, if nothing shows that a notebook is later than the one that it replaces."""
        old, kept = self.old, self.folder.content(chosen.notebook)
        if old.fault or kept is None or kept == chosen.file.path.read_bytes():
            return ""
        if old.history and self.arrival.is_surely_after(old.history[-1]):
            return ""
        text = _(
            "Nothing shows which is the later of two notebooks, so the notebook graded last "
            "counts. To go back to the other: {command}"
        )
        return text.format(command=self.folder.restore_command(kept))

    def not_sent_again(self) -> list[str]:
        """Of several notebooks, a student may send only the one that has changed."""
        sent = {chosen.notebook for chosen in self.choice.chosen}
        names = [notebook.name for notebook in self.assignment.notebooks]
        kept = [name for name in names if name not in sent and self.folder.notebook(name).exists()]
        text = _("{name}.ipynb was not handed in again, so the earlier one counts.")
        return [text.format(name=name) for name in kept]


def read_work(
    course: Course, assignment: Assignment, deliveries: Iterable[Delivery], scratch: Path
) -> list[Filing]:
    """Choose each student's notebooks. Raises UserError if the download should not be graded.

    One student may send the wrong file, or a few may. Over two thirds of a class do not.
    """
    filings = [Filing(course, assignment, delivery, scratch) for delivery in deliveries]
    wrong = [f for f in filings if all(c.fault and not c.is_damaged for c in f.choice.chosen)]
    if len(wrong) > 1 and 3 * len(wrong) > 2 * len(filings):
        text = _(
            "{count} of the {total} submissions have no notebook of {assignment}, so nothing was "
            "graded. Check the assignment's name and the download. For example, {cause}"
        )
        cause = f"{wrong[0].delivery.id}: {wrong[0].choice.fault}"
        counts = {"count": len(wrong), "total": len(filings)}
        raise UserError(text.format(assignment=assignment.name, cause=cause, **counts))
    if filings and all(filing.is_withdrawn_work for filing in filings):
        text = _("All of this work was withdrawn, so nothing was graded. To undo that: {command}")
        student = [filings[0].delivery.student] if len(filings) == 1 else []
        command = shlex.join(["cartlib", "restore", assignment.name, *student])
        raise UserError(text.format(command=command))
    return filings
