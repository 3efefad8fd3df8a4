"""Finding a student's answers to the questions that a person marks.

An answer is what was typed in the question's cell or next to it. All else that the student wrote
is kept as notes, and while there are any, no question is taken to be plainly unanswered.
"""

import re

from autograder.classroom import pictures
from autograder.classroom.assignment import Notebook, Part, Role
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.given import Given, is_prose
from autograder.classroom.records import MAX_TEXT, Result, clipped
from autograder.classroom.text import fenced
from autograder.notebooks.saved import SavedCell
from autograder.syllabus import exercises
from cartlib.i18n import _

MAX_PRINTED = 2000
"""Characters of a code cell's saved output."""
DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)

Pieces = dict[int, str]
"""Text that the student typed, by the position of its cell."""


def add_written_answers(result: Result, notebook: Notebook, found: StudentNotebook) -> None:
    digests = result.cells[notebook.name] = [pictures.digest_of(cell) for cell in found.cells]
    parts = [part for part in notebook.parts if part.is_manual]
    if not parts:
        return
    finder, album = AnswerFinder(notebook, found.cells), pictures.Album(result.pictures)
    answers, notes = finder.answers(parts)
    for part in parts:
        pieces = answers[part.key]
        text = as_markdown(pieces, found.cells, album, part.cell["cell_type"] == "code")
        result.answers[part.key] = clipped(text)
        result.origins[part.key] = [digests[k] for k in pieces or notes]
        if not pieces and (doubt := finder.doubt(part, notes)):
            result.doubts[part.key] = doubt
        if len(text) > MAX_TEXT:
            concern = _("Only the first {count:,} characters of `{part}` are shown.")
            result.concerns.append(concern.format(count=MAX_TEXT, part=part.title))
    if notes:
        result.notes[notebook.name] = clipped(as_markdown(notes, found.cells, album, True))
    if album.is_full:
        concern = _("Only {count} pictures, of {size} MB in all, are shown.")
        limits = {"count": pictures.MAX_PICTURES, "size": pictures.MAX_MEGABYTES}
        result.concerns.append(concern.format(**limits))


class AnswerFinder:
    def __init__(self, notebook: Notebook, cells: list[SavedCell]) -> None:
        self.notebook, self.cells, self.given = notebook, cells, Given(notebook, cells)
        self.typed = {k: text for k in range(len(cells)) if (text := self.given.typed(k))}
        ids = {part.id for part in notebook.parts}
        names = set(exercises(notebook.lesson) if notebook.lesson else notebook.exercises)
        self.new = [
            k
            for k in self.typed
            if k not in self.given.originals and cells[k].label not in ids
            if not (cells[k].is_code and names.intersection(DEFINITION.findall(cells[k].text)))
        ]
        """The positions of the student's own cells, except cells that answer something else."""

    def answers(self, parts: list[Part]) -> tuple[dict[str, Pieces], Pieces]:
        """Each part's answer by its key, and the notes."""
        places = {part.key: self.places(part) for part in parts}
        taken = {k for part in parts if self.has_question(part) for k in places[part.key]}
        for part in parts:
            if not self.has_question(part):
                places[part.key] = [k for k in places[part.key] if k not in taken]
        taken = taken.union(*places.values())
        blank = [part for part in parts if not places[part.key]]
        stray = [k for k in self.new if k not in taken and not self.cells[k].is_code]
        if len(blank) == 1 and (len(parts) == 1 or self.has_question(blank[0])):
            places[blank[0].key] = stray
            taken.update(stray)
        wants_code = any(p.role == Role.TASK or p.cell["cell_type"] == "code" for p in blank)
        notes = {k: self.note(k, wants_code) for k in self.typed if k not in taken}
        answers = {key: {k: self.typed[k] for k in found} for key, found in places.items()}
        return answers, {k: text for k, text in notes.items() if text}

    def places(self, part: Part) -> list[int]:
        """The positions of a part's cell and the new cells beside it, or else of its question."""
        gap = self.gap(part)
        own = [k for k in self.typed if self.cells[k].label == part.id]
        question = [k for k in self.typed if k == gap.start - 1 and not self.cells[k].is_code]
        return own + [k for k in self.new if k in gap] or question

    def gap(self, part: Part) -> range:
        """The positions between the last given cell above the part and the first below it."""
        start = 0
        for k, original in sorted(self.given.originals.items()):
            if original.above is not None and part.id in original.above:
                return range(start, k)
            start = start if original.above is None else k + 1
        return range(start, len(self.cells))

    def has_question(self, part: Part) -> bool:
        """Does the notebook have the question? A handout from before it was added does not."""
        if any(cell.label == part.id for cell in self.cells):
            return True
        above = self.given.originals.get((gap := self.gap(part)).start - 1)
        if above is None:
            return False
        if part.role == Role.TASK:
            return above.label == part.id
        is_translation = above not in self.given.handout and part.id == "written"
        return bool(gap) and (above.text == part.question or is_translation)

    def note(self, k: int, wants_code: bool) -> str:
        """The text that might be an answer, in a cell that is far from every question."""
        cell, text = self.cells[k], self.typed[k]
        is_work = k in self.new and (wants_code or any(pictures.plots(cell.stored)))
        is_code = cell.is_code or DEFINITION.match(cell.text)
        return self.given.prose_in(text) if is_code and not is_work else text

    def doubt(self, part: Part, notes: Pieces) -> str:
        """Any reason not to give 0 to a part that has no answer in its place."""
        if not self.has_question(part):
            return _("This question's cell is not in the notebook, which may be an older handout.")
        if notes:
            return _("Nothing is in the answer's place. See what else the student wrote.")
        if part.role == Role.TASK:
            return _("Nothing was added under this task. The notebook is in submitted/.")
        return ""


def as_markdown(
    pieces: Pieces, cells: list[SavedCell], album: pictures.Album, wants_code: bool
) -> str:
    blocks = []
    for k, text in pieces.items():
        cell = cells[k]
        if not cell.is_code or not (wants_code or looks_like_code(text)):
            blocks.append(album.pasted(text, cell.stored))
            continue
        blocks.append(fenced(text, "python"))
        if text == cell.text:
            output = pictures.printed(cell.stored)[:MAX_PRINTED]
            blocks += [fenced(output, "output")] if output else []
            blocks += map(album.add, pictures.plots(cell.stored))
    return "\n\n".join(dict.fromkeys(blocks))


def looks_like_code(text: str) -> bool:
    """Students also type sentences in code cells."""
    first = text.strip().partition("\n")[0]
    has_signs = any(sign in first for sign in "=(") or first.startswith(("import ", "from ", "%"))
    return first.startswith("#") or "\n    " in text or (has_signs and not is_prose(first))
