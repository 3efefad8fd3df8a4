"""written.csv: the answers that are still to be marked, for markers who work in a spreadsheet."""

from pathlib import Path

from markupsafe import Markup

from autograder import storage
from autograder.classroom.assignment import Assignment, Role
from autograder.classroom.course import Course
from autograder.classroom.markers.answers import WrittenAnswer, answers_in, is_edited, kept_name
from autograder.classroom.markers.table import ID_SIGN
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs.formgrader import guide_of, question_of
from autograder.classroom.pictures import SHOWN, Album
from autograder.classroom.records import Ledger
from autograder.classroom.text import as_csv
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


def write_written_csv(course: Course, assignment: Assignment, marks: list[Mark]) -> list[Path]:
    """Write written.csv. A copy that someone has edited is first given another name."""
    folder, ledger = course.grades(assignment.name), course.store.load(assignment.name, Ledger)
    path, album = folder / "written.csv", Album({})
    kept = [path.replace(kept_name(path))] if is_edited(path, ledger) else []
    pending = [a for a in answers_in(assignment, marks) if a.is_pending]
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
        rows.append([cut(cell) for cell in (*cells_of(answer), page, question, guide)])
        ledger.versions[answer.id] = sorted({*ledger.versions.get(answer.id, []), answer.version})
    content = as_csv(rows)
    ledger.files = sorted({*ledger.files, storage.digest(content)})
    course.store.save(assignment.name, ledger)
    if not path.exists() or path.read_bytes() != content:
        storage.write(path, content)
    return [*kept, path] if pending else kept


def cells_of(answer: WrittenAnswer) -> list[str]:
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
    if (
        part.is_manual
        and result.answers.get(part.key)
        and (more := result.notes.get(part.notebook))
    ):
        notes.append(f"{_('What else the student wrote')}:\n{more}")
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


def cut(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    units = text.replace("\0", "").encode("utf-16-le", errors="replace")
    return units[: 2 * MAX_CELL].decode("utf-16-le", errors="ignore")
