"""Listing the answers that are still to be marked in written.csv."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markupsafe import Markup

from autograder import storage
from autograder.classroom.assignment import Assignment, Part, Role
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outline import guide_of, question_of
from autograder.classroom.pictures import SHOWN, Album
from autograder.classroom.records import Entry, Ledger
from autograder.classroom.text import as_csv
from autograder.classroom.written_csv.reading import ID_SIGN
from autograder.rendering.markup import markdown
from cartlib.i18n import _

COLUMNS = "id student part answer mark points comment replaces note page question guide"
MAX_CELL = 30_000
"""Excel holds 32,767 characters in a cell, and spills the rest over the rows below."""
PAGE = Markup("""<!doctype html>
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }}
img {{ max-width: 100% }} pre {{ white-space: pre-wrap }}
main {{ border: 1px solid #888; padding: 0 1em }}
</style>
<h1>{title}</h1>
{question}
<main>{answer}</main>
{guide}
""")


@dataclass(frozen=True)
class WrittenAnswer:
    """One student's answer to a question that a person marks, or to a problem."""

    assignment: str
    part: Part
    mark: Mark

    @property
    def student(self) -> str:
        return self.mark.student

    @property
    def entry(self) -> Entry:
        return self.mark.entry(self.part)

    @cached_property
    def id(self) -> str:
        """The answer's id. It starts with a letter, so that a spreadsheet leaves it alone."""
        return "w" + storage.digest(self.assignment, self.student, self.part.key)[:10]

    @property
    def text(self) -> str:
        return self.part.work_in(self.mark.result)

    @cached_property
    def version(self) -> str:
        """A digest that changes with the answer and with its points."""
        return storage.digest(self.text, float(self.part.points or 0))[:6]

    @property
    def is_pending(self) -> bool:
        return self.mark.counted(self.part) is None

    @property
    def is_outdated(self) -> bool:
        """Does the answer have a manual mark that no longer counts?"""
        return self.is_pending and self.entry.manual_score is not None


def written_answers(assignment: Assignment, marks: list[Mark]) -> list[WrittenAnswer]:
    """The answers, question by question, which is the fair order to mark them in."""
    parts = [part for part in assignment.parts if part.is_manual or part.role == Role.PROBLEM]
    return [
        WrittenAnswer(assignment.name, part, mark)
        for part in parts
        for mark in marks
        if mark.student
    ]


def is_filled_in(path: Path, ledger: Ledger) -> bool:
    return path.is_file() and storage.digest(path.read_bytes()) not in ledger.files


def kept_name(path: Path) -> Path:
    """The name under which written.csv is kept if a marker has filled it in without copying it."""
    return path.with_name(f"written-filled-{storage.digest(path.read_bytes())[:8]}.csv")


def write_written_csv(course: Course, assignment: Assignment, marks: list[Mark]) -> list[Path]:
    """Write written.csv. A copy that someone has edited is first given another name."""
    folder, ledger = course.grades(assignment.name), course.store.load(assignment.name, Ledger)
    path, album = folder / "written.csv", Album({})
    kept = [path.replace(kept_name(path))] if is_filled_in(path, ledger) else []
    pending = [a for a in written_answers(assignment, marks) if a.is_pending]
    pending = [answer for answer in pending if answer.text or not answer.mark.result.fault]
    if not pending and not ledger.files:
        return kept
    texts = {
        part.key: (question_of(part, notebook, album), guide_of(part, album))
        for notebook in assignment.notebooks
        for part in notebook.parts
        if part.is_manual
    }
    rows = [COLUMNS.split()]
    for answer in pending:
        ruling = answer.mark.result.rulings.get(answer.part.key)
        own = (ruling.question, ruling.key) if ruling else ("", "")
        question, guide = texts.get(answer.part.key, own)
        page = write_page(folder, answer, question, guide, album)
        rows.append([cut_for_excel(cell) for cell in (*row_start(answer), page, question, guide)])
        ledger.versions[answer.id] = sorted({*ledger.versions.get(answer.id, []), answer.version})
    content = as_csv(rows)
    ledger.files = sorted({*ledger.files, storage.digest(content)})
    course.store.save(assignment.name, ledger)
    if not path.exists() or path.read_bytes() != content:
        storage.write(path, content)
    return [*kept, path] if pending else kept


def row_start(answer: WrittenAnswer) -> list[str]:
    """The cells of an answer's row, from `id` to `note`."""
    who = [answer.id + ID_SIGN + answer.version, answer.student, answer.part.key]
    return [*who, answer.text, "", f"{answer.part.points:g}", "", "", note_on(answer)]


def note_on(answer: WrittenAnswer) -> str:
    result, part = answer.mark.result, answer.part
    notes = [result.fault, result.doubts.get(part.key, "")]
    if part.role == Role.PROBLEM:
        notes = [result.fault, answer.mark.doubt(part), answer.mark.worth(part)]
    if answer.is_outdated:
        text = _("It had {mark:g}, but the answer or its points have changed.")
        notes.append(text.format(mark=answer.entry.manual_score))
    if comment := answer.entry.manual_comment:
        notes.append(_("Its comment so far: {comment}").format(comment=comment))
    if part.is_manual and result.answers.get(part.key) and part.notebook in result.notes:
        notes.append(f"{_('What else the student wrote')}:\n{result.notes[part.notebook]}")
    return "\n".join(filter(None, notes))


def write_page(folder: Path, answer: WrittenAnswer, question: str, guide: str, album: Album) -> str:
    """A page for an answer with pictures, which a cell cannot show. Returns its path, if any."""
    text = f"{answer.text}\n\n{note_on(answer)}"
    if not SHOWN.search(text + question + guide):
        return ""
    name = f"written/{answer.id}-{answer.version}.html"
    page = PAGE.format(
        title=f"{answer.student}: {answer.part.key}",
        question=markdown(question, album.pictures),
        answer=markdown(text, answer.mark.result.pictures),
        guide=markdown(guide, album.pictures),
    )
    storage.write(folder / name, str(page))
    return name


def cut_for_excel(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    units = text.replace("\0", "").encode("utf-16-le", errors="replace")
    return units[: 2 * MAX_CELL].decode("utf-16-le", errors="ignore")
