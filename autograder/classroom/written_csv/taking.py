"""Taking back the marks and comments that markers have put in copies of written.csv."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder import storage
from autograder.classroom.records import Ledger
from autograder.classroom.text import squeezed
from autograder.classroom.written_csv.reading import FilledRow, MarksFile, could_be, folded
from autograder.classroom.written_csv.writing import WrittenAnswer, is_filled_in, kept_name
from cartlib.i18n import _
from cartlib.numerals import float_in

SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!")


class Refusal(Exception):
    """Why a row is not taken."""


@dataclass(frozen=True)
class Offer:
    """A valid row, for the current version of an answer."""

    place: str
    mark: float | None
    comment: str
    replaces: float | None

    def digest(self, answer: WrittenAnswer) -> str:
        return storage.digest(answer.id, answer.version, self.mark, self.comment, self.replaces)


def take_files(
    files: Sequence[MarksFile], answers: list[WrittenAnswer], ledger: Ledger
) -> list[str]:
    """Put the files' marks in the answers' entries. Returns the messages for the instructor."""
    ledger.read = sorted({*ledger.read, *(file.digest for file in files)})
    filled_rows = [filled for file in files for filled in file.filled_rows]
    return Taking({answer.id: answer for answer in answers}, ledger).take_all(filled_rows)


def reminders(folder: Path, ledger: Ledger) -> list[str]:
    """A reminder for each written.csv that was filled in where it lay, and is not yet taken."""
    edited = [path for path in [folder / "written.csv"] if is_filled_in(path, ledger)]
    paths = [*edited, *sorted(folder.glob("written-filled-*.csv"))]
    paths = [path for path in paths if storage.digest(path.read_bytes()) not in ledger.read]
    unread = {kept_name(path) if path in edited else path for path in paths}
    text = _("Someone edited written.csv. It is kept: to take its marks, add --marks {path}")
    return [text.format(path=os.path.relpath(path)) for path in sorted(unread)]


class Taking:
    """The entering of markers' rows, with the notes on each row that is not taken as it is."""

    def __init__(self, answers: dict[str, WrittenAnswer], ledger: Ledger) -> None:
        self.answers, self.ledger = answers, ledger
        self.notes: list[str] = []
        self.refused = 0

    def take_all(self, filled_rows: list[FilledRow]) -> list[str]:
        offers, taken = defaultdict[str, list[Offer]](list), 0
        for filled in filled_rows:
            try:
                answer = self.answer_for(filled)
                offers[answer.id].append(self.offer(filled, answer))
            except Refusal as refusal:
                self.refuse([filled.place], filled.student, refusal)
        for id, found in offers.items():
            try:
                taken += self.take(self.answers[id], found)
            except Refusal as refusal:
                self.refuse([offer.place for offer in found], self.answers[id].student, refusal)
        text = _("Rows from --marks: {taken} taken, {old} taken before, {refused} not taken.")
        counts = {"taken": taken, "old": len(filled_rows) - taken - self.refused}
        return [text.format(refused=self.refused, **counts), *self.notes]

    def refuse(self, places: list[str], student: str, refusal: Refusal) -> None:
        self.refused += len(places)
        self.tell(places, student, str(refusal))

    def tell(self, places: list[str], student: str, text: str) -> None:
        note = squeezed(f"{'; '.join(places)}: {student}: {text}".replace(": : ", ": "))
        self.notes.append("  " + "".join(filter(str.isprintable, note)))

    def answer_for(self, filled: FilledRow) -> WrittenAnswer:
        """The row's answer, by the row's id or, if that column was deleted, its other cells."""
        named = self.answers.get(re.split(r"\W", folded(filled.id))[0])
        if filled.id and not named:
            raise Refusal(_("No answer to this assignment has the row's id."))
        found = [a for a in ([named] if named else self.answers.values()) if fits(filled, a)]
        if named and not found:
            raise Refusal(_("The row's id is another answer's. Was one column sorted alone?"))
        if len(found) > 1:
            found = [a for a in found if a.id in self.ledger.versions]
        if len(found) > 1:
            found = [a for a in found if has_text(filled, a)]
        if len(found) != 1 or not (filled.id or filled.student):
            raise Refusal(_("It is not clear which answer this is. Put the column `id` back."))
        return found[0]

    def offer(self, filled: FilledRow, answer: WrittenAnswer) -> Offer:
        points, mark = answer.part.points or 0, float_in(filled.mark)
        if not self.is_current(filled, answer):
            text = _("The answer or its points have changed since. Mark it in the new written.csv.")
            raise Refusal(text)
        if filled.mark and (mark is None or not 0 <= mark <= points):
            text = _("The mark {mark} is not a number from 0 to {points:g}.")
            raise Refusal(text.format(mark=filled.mark[:40], points=points))
        if filled.comment in SPREADSHEET_ERRORS:
            text = _("The spreadsheet made {error} of the comment. Start it with a letter.")
            raise Refusal(text.format(error=filled.comment))
        comment = filled.comment.replace("\r\n", "\n")
        return Offer(filled.place, mark, comment, float_in(filled.replaces))

    def is_current(self, filled: FilledRow, answer: WrittenAnswer) -> bool:
        """Is the row about the current version of the answer?"""
        if filled.id:
            return folded(filled.id).endswith(answer.version)
        has_points = float_in(filled.points) == answer.part.points
        is_only_one = self.ledger.versions.get(answer.id) == [answer.version]
        return is_only_one or (has_points and has_text(filled, answer))

    def take(self, answer: WrittenAnswer, offers: list[Offer]) -> int:
        """Enter the rows for one answer, if they agree. Returns how many rows were new."""
        is_settled = answer.entry.manual_score is not None and not answer.is_outdated
        current = answer.entry.manual_score if is_settled else None
        old = [o for o in offers if o.digest(answer) in self.ledger.taken]
        new = [o for o in offers if o not in old or not (is_settled or o.mark is None)]
        corrections = [o for o in new if o.replaces is not None]
        standing = [o for o in new if o in corrections or not is_corrected(o, corrections)]
        if not standing:
            self.tell_of_later_mark(answer, old, current)
            return 0
        mark = agreed_mark(standing, current)
        comment = "\n\n".join(dict.fromkeys(o.comment for o in standing if o.comment))
        self.enter_comment(answer, comment, standing, current)
        if mark is not None:
            answer.entry.manual_score, answer.entry.needs_manual_grade = mark, False
        self.ledger.taken += [offer.digest(answer) for offer in new]
        return len(new)

    def tell_of_later_mark(
        self, answer: WrittenAnswer, old: list[Offer], current: float | None
    ) -> None:
        marks = {offer.mark for offer in old} - {None}
        if marks and current not in marks:
            text = _("The mark has since been changed to {mark:g}, which stays.")
            self.tell([offer.place for offer in old], answer.student, text.format(mark=current))

    def enter_comment(
        self, answer: WrittenAnswer, comment: str, offers: list[Offer], current: float | None
    ) -> None:
        """Enter a comment. An earlier comment is removed only with its mark, and is then quoted."""
        earlier = answer.entry.manual_comment or ""
        if paragraphs(comment) <= paragraphs(earlier):
            return
        if squeezed(earlier) in squeezed(comment):
            answer.entry.manual_comment = comment
        elif answer.is_outdated or any(offer.replaces is not None for offer in offers):
            text = _("This comment was replaced: {comment}").format(comment=earlier)
            self.tell([offer.place for offer in offers], answer.student, text)
            answer.entry.manual_comment = comment
        elif current is None:
            answer.entry.manual_comment = f"{earlier}\n\n{comment}"
        else:
            text = _("It has another comment. To change that, put {mark:g} under `replaces`.")
            raise Refusal(text.format(mark=current))


def paragraphs(comment: str) -> set[str]:
    """Comments are compared by paragraph, or "correct" would pass as a part of "incorrect"."""
    return set(map(squeezed, comment.split("\n\n"))) - {""}


def agreed_mark(offers: list[Offer], current: float | None) -> float | None:
    """The one mark that these rows give. `current` is the mark that already counts."""
    marks = sorted({offer.mark for offer in offers if offer.mark is not None})
    if len(marks) > 1:
        text = _("The marks differ: {marks}. Agree on one, and clear the others.")
        raise Refusal(text.format(marks=" / ".join(f"{mark:g}" for mark in marks)))
    if marks and current not in (None, marks[0], *(offer.replaces for offer in offers)):
        text = _("It already has {old:g}. To make that {new:g}, put {old:g} under `replaces`.")
        raise Refusal(text.format(old=current, new=marks[0]))
    return marks[0] if marks else None


def is_corrected(offer: Offer, corrections: list[Offer]) -> bool:
    return any(offer.mark == correction.replaces for correction in corrections)


def fits(filled: FilledRow, answer: WrittenAnswer) -> bool:
    is_student = not filled.student or could_be(filled.student, answer.student)
    return is_student and (not filled.part or could_be(filled.part, answer.part.key))


def has_text(filled: FilledRow, answer: WrittenAnswer) -> bool:
    theirs, ours = (squeezed(text).lstrip("' ") for text in (filled.answer, answer.text))
    return theirs == ours != ""
