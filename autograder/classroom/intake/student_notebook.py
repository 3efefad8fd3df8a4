"""Comparing a student's notebook with the assignment's: do they match, and how much is answered?"""

from functools import cached_property

from autograder.classroom.assignment import Notebook, Part, Role, Traits, traits_of
from autograder.judge.reading.program import Request
from autograder.judge.reading.statements import StatementKind, statements
from autograder.notebooks.saved import SavedNotebook
from autograder.syllabus import before, exercises
from cartlib.i18n import _


class StudentNotebook(SavedNotebook):
    @cached_property
    def traits(self) -> Traits:
        return traits_of(cell.stored for cell in self.cells)

    def fault(self, notebook: Notebook) -> str:
        """Why the student's notebook cannot be graded as the assignment's `notebook`, or ""."""
        lesson = notebook.lesson
        if self.damage:
            return self.damage
        shared = len(self.traits & notebook.traits)
        rivals = {name: len(self.traits & other) for name, other in notebook.rivals.items()}
        text = _("Wrong assignment: the notebook is {found}, not {lesson}.")
        if max(rivals.values(), default=0) > shared:
            return text.format(found=max(rivals, key=rivals.__getitem__), lesson=notebook.name)
        if lesson is None:
            text = _("The notebook has none of the questions of {name}.")
            return "" if shared or self.started(notebook) else text.format(name=notebook.name)
        if self.program.defined(exercises(lesson)) == exercises(lesson):
            return ""
        found = self.lesson
        if found is None:
            return _("The notebook has none of the exercises of {lesson}.").format(lesson=lesson)
        return "" if found == lesson else text.format(found=found, lesson=lesson)

    def started(self, notebook: Notebook) -> int:
        """The number of exercises, and of the instructor's own questions, with some answer."""
        own = [part for part in notebook.parts if part.role == Role.CODE]
        if notebook.lesson is None:
            own += [part for part in notebook.parts if part.role == Role.WRITTEN]
        return sum(map(self.program.is_started, notebook.exercises)) + sum(map(self.answers, own))

    def answers(self, part: Part) -> bool:
        """Has the part's cell been changed, or is one of its names given a value elsewhere?"""
        blank = part.cell["source"]
        if any(
            c.label == part.id and c.text.split() not in (blank.split(), []) for c in self.cells
        ):
            return True
        code = statements(part.model) if part.cell["cell_type"] == "code" else ()
        names = {name for s in code if s.kind != StatementKind.IMPORT for name in s.binds}
        written = {line.statement for line in self.program.lines} - set(statements(blank))
        return any(s.binds & names and s.kind != StatementKind.BLANK for s in written)

    def is_unrelated(self, notebook: Notebook) -> bool:
        """Does the notebook share only some names with the handout, as unrelated work may?"""
        given = {" ".join(cell["source"].split()) for cell in notebook.cells}
        same = (cell for cell in self.cells if " ".join(cell.text.split()) in given)
        labels = {cell.label for cell in self.cells} & {part.id for part in notebook.parts}
        answered = [part for part in notebook.parts if part.role in (Role.CHECK, Role.CODE)]
        is_related = labels or any(traits_of([cell.stored]) for cell in same)
        return not is_related and self.started(notebook) < len(answered)

    def cells_for(self, name: str) -> list[str]:
        """The cells that hold an exercise's function and its helpers, or else that import it."""
        binding = [line for line in self.program.lines if name in line.statement.binds]
        lines = [line for line in binding if line.statement.kind != StatementKind.IMPORT] or binding
        request = Request(name, replaced=before(name), cautious=False)
        needed = {
            s for s in self.program.code(request).statements if s.kind != StatementKind.IMPORT
        }
        lines += [line for line in self.program.lines if line.statement in needed]
        lines.sort(key=lambda line: line.position)
        written = [line for line in lines if line.statement.kind != StatementKind.BLANK]
        return list(dict.fromkeys(line.cell.source for line in written or lines))


def internal_fault(error: Exception) -> str:
    """The message for an error of ours in one notebook, which must not stop the other notebooks."""
    return _("cartlib failed on this notebook, with a {error}.").format(error=type(error).__name__)
