"""The instructor's notebook as a row of slots, and where a student's cells belong in that row.

Tests and read-only cells always come from the source. A student's copies of them only show where
the student's own cells stand. A slot's index in the row is its *place*.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from autograder.classroom.assignment import Notebook, Part, Role
from autograder.judge.reading.cells import as_python, is_python
from autograder.judge.reading.statements import CodeStatement, Names, StatementKind, statements
from autograder.notebooks import editions
from autograder.notebooks.saved import SavedCell

ASSIGNS_OR_DEFINES = re.compile(r"^(def |class |\w+ *=)", re.MULTILINE)


@dataclass
class SourceSlot:
    """One of the instructor's cells."""

    whole: str
    """The cell's text, with the solution or the hidden tests."""
    given: str
    """The cell's text as students got it."""
    is_code: bool
    label: str
    part: Part | None
    is_lessons: bool
    """Is the cell a lesson's, and not the instructor's own? Such a cell runs only if needed."""
    asked: Names = Names()
    """For an answer: the names that it must give a value, for the cells below."""
    subjects: Sequence[int] = ()
    """For a test: the places of the answers that it is about."""

    def __post_init__(self) -> None:
        role = self.part.role if self.part and self.is_code else None
        self.is_answer = role in (Role.EXERCISE, Role.CODE, Role.WRITTEN)
        self.is_exercise, self.is_test = role == Role.EXERCISE, role == Role.TEST
        self.is_locked = bool(self.label) and not self.is_answer
        self.points = (self.part and self.part.points) or 0
        self.code = cell_code(self.whole) if self.is_code else ()

    def is_as_given(self, text: str) -> bool:
        return text.split() == self.given.split()


Slots = Sequence[SourceSlot]


def slots_of(notebook: Notebook) -> list[SourceSlot]:
    parts = {part.id: part for part in notebook.parts}
    stock = editions.notebook(notebook.lesson, "graded").cells if notebook.lesson else []
    lesson, slots = {cell.source for cell in stock}, []
    for whole, given in zip(notebook.source, notebook.cells, strict=True):
        label = given["metadata"].get("nbgrader", {}).get("grade_id", "")
        texts, is_code = (whole["source"], given["source"]), given["cell_type"] == "code"
        slots.append(SourceSlot(*texts, is_code, label, parts.get(label), texts[0] in lesson))
    for place, slot in enumerate(slots):
        if slot.is_answer:
            slot.asked = names_asked(slot, slots[place + 1 :])
        elif slot.is_test:
            slot.subjects = subjects_of(slot, slots[:place])
    return slots


def names_asked(answer: SourceSlot, below: Slots) -> Names:
    """The names that the cells below take from an answer. A loop's own variable does not count."""
    used = set[str]()
    for slot in below:
        waiting = set(names_made(answer.code))
        for statement in slot.code:
            rebound = statement.binds
            if re.match(r"\w+ \S?= ", statement.text):  # `a = a + 1` needs the answer's `a`.
                rebound -= statement.reads
            used |= waiting & (names_read([statement]) - rebound)
            waiting -= statement.binds
    return Names(used) or names_made(s for s in answer.code if s.kind == StatementKind.DEFINITION)


def subjects_of(test: SourceSlot, above: Slots) -> list[int]:
    """The answers that a test names, and the nearest above if that has no name and no test yet."""
    answers = [place for place, slot in enumerate(above) if slot.is_answer]
    given = [s for slot in [*above, test] if not slot.is_answer for s in slot.code]
    names = names_behind(names_read(test.code), given)
    makers = {name: place for place in answers for name in above[place].asked & names}
    nameless = [k for k in answers[-1:] if not (above[k].asked or has_test(above[k:]))]
    return sorted({*makers.values(), *nameless}) or answers[-1:]


def has_test(slots: Slots) -> bool:
    return any(slot.is_test for slot in slots)


class Placement:
    """The texts of a student's own cells, by the places of the slots."""

    def __init__(self, cells: Iterable[SavedCell], slots: Slots) -> None:
        self.cells: list[str] = []
        """All of the student's own cells, from the top."""
        self.tries = defaultdict[int, list[str]](list)
        """Every cell that might be a slot's answer, wherever the cell stands."""
        in_place, found, at = defaultdict(list), [], -1
        for cell in cells:
            copied = slot_copied(cell, slots, at)
            at = at if copied is None else copied
            found.append((cell, at, copied))
            if is_own_code(cell, None if copied is None else slots[copied]):
                self.cells.append(cell.text)
                if (answer := slot_answered(cell, slots, at, copied)) is not None:
                    self.tries[answer].append(cell.text)
                    if not has_test(slots[answer : at + 1]):
                        in_place[answer].append(cell.text)
        self.answers: dict[int, list[str]] = {}
        """The tries that count: any blank, and the tries above the test, or else all the rest."""
        for answer, tries in self.tries.items():
            started = [text for text in in_place[answer] if not slots[answer].is_as_given(text)]
            blank = filter(slots[answer].is_as_given, tries)
            self.answers[answer] = list(dict.fromkeys([*blank, *(started or tries)]))
            self.tries[answer] = list(dict.fromkeys(tries))
        self.seen = sorted({copied for _cell, _at, copied in found if copied is not None})
        """The slots of which the student's notebook has a copy."""
        self.in_order = as_nbgrader_runs(found, slots)


def as_nbgrader_runs(
    found: Sequence[tuple[SavedCell, int, int | None]], slots: Slots
) -> list[tuple[int, str | None]]:
    """The place and the text of each cell that nbgrader would run. None is the source's text.

    `found` has each cell, the slot that it is or follows, and the slot that it is a copy of. Of the
    copies of a labelled slot, the last with the label gets its type and its locked text back.
    """
    copies = [(cell, slot) for cell, _at, slot in found if slot is not None and slots[slot].label]
    copies.sort(key=lambda copy: copy[0].label == slots[copy[1]].label)
    restored = {slot: cell for cell, slot in copies}
    return [
        (at, None if restored.get(at) is cell and slots[at].is_locked else cell.text)
        for cell, at, _copied in found
        if (slots[at].is_code if restored.get(at) is cell else cell.is_code)
    ]


def slot_copied(cell: SavedCell, slots: Slots, at: int) -> int | None:
    """The slot that a cell is a copy of. Of several with its text, the next below `at`."""
    labelled = [k for k, slot in enumerate(slots) if slot.label and slot.label == cell.label]
    words = cell.text.split()
    same = [k for k, slot in enumerate(slots) if words and slot.given.split() == words]
    return next(iter(labelled or [k for k in same if k > at] or same), None)


def is_own_code(cell: SavedCell, copied: SourceSlot | None) -> bool:
    """Code in a cell whose type was changed counts too."""
    if copied and not copied.is_answer and copied.is_as_given(cell.text):
        return False
    if cell.is_code or (copied and copied.is_answer):
        return bool(cell.text.strip())
    return bool(ASSIGNS_OR_DEFINES.search(cell.text)) and is_python(cell.text)


def slot_answered(cell: SavedCell, slots: Slots, at: int, copied: int | None) -> int | None:
    """The slot that a cell answers: by its names, by its label, or else by where it stands."""
    names = names_made(statements(cell.text))
    named = [k for k, slot in enumerate(slots) if slot.asked & names]
    if copied is not None and slots[copied].is_code and not slots[copied].is_answer:
        return None
    if named:
        return next((place for place in named if place >= at), named[-1])
    if copied is not None or not cell.is_code:
        return at if copied is not None and slots[at].is_answer else None
    for place, slot in enumerate(slots):
        if slot.is_code and (place > at or (place == at and slot.is_answer)):
            return place if slot.is_answer and not slot.asked else None
    return None


def cell_code(text: str) -> tuple[CodeStatement, ...]:
    """A cell's statements. A cell that Python cannot read is tried whole too, for its error."""
    if is_python(python := as_python(text)):
        return statements(text)
    return *statements(text), CodeStatement(StatementKind.BROKEN, python)


def statements_of_cells(cells: Iterable[str]) -> list[CodeStatement]:
    return [statement for text in cells for statement in statements(text)]


def names_read(code: Iterable[CodeStatement]) -> Names:
    return Names().union(*(statement.reads | statement.reads_later for statement in code))


def names_made(code: Iterable[CodeStatement]) -> Names:
    """The names that the code gives a value, other than by an import."""
    return Names().union(*(s.binds | s.changes for s in code if s.kind != StatementKind.IMPORT))


def names_behind(names: Names, code: Iterable[CodeStatement]) -> set[str]:
    """These names, and every name from which the code may make their values."""
    sources = defaultdict[str, set[str]](set)
    for statement in code:
        for name in statement.binds | statement.changes:
            sources[name] |= names_read([statement])
    return reachable(names, sources)


def reachable(names: Names, sources: Mapping[str, Set[str]]) -> set[str]:
    found, waiting = set(names), list(names)
    while waiting:
        new = sources.get(waiting.pop(), Names()) - found
        found |= new
        waiting += new
    return found
