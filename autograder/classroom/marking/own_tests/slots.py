"""The instructor's notebook as a row of slots, and where a student's cells belong in it.

Tests and read-only cells always come from the source. A student's copies of them only show where
the student's own cells stand.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.classroom.assignment import Notebook, Part, Role
from autograder.judge.reading.cells import as_python, is_python
from autograder.judge.reading.statements import CodeStatement, Names, StatementKind, statements
from autograder.notebooks import editions
from autograder.notebooks.saved import SavedCell

ANSWERS = (Role.EXERCISE, Role.CODE, Role.WRITTEN)
ASSIGNS_OR_DEFINES = re.compile(r"^(def |class |\w+ *=)", re.MULTILINE)


@dataclass(frozen=True)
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
    """The names that an answer is to give a value, for the cells below it."""

    @property
    def is_answer(self) -> bool:
        return self.is_code and self.part is not None and self.part.role in ANSWERS

    @property
    def is_exercise(self) -> bool:
        return self.part is not None and self.part.role == Role.EXERCISE

    @property
    def is_test(self) -> bool:
        return self.is_code and self.part is not None and self.part.role == Role.TEST

    @property
    def points(self) -> float:
        return (self.part and self.part.points) or 0

    @property
    def is_locked(self) -> bool:
        """Does nbgrader put the source's text back, whatever the student has made of the cell?"""
        return bool(self.label) and not self.is_answer

    @cached_property
    def code(self) -> tuple[CodeStatement, ...]:
        return code_of(self.whole) if self.is_code else ()


@dataclass
class Placed:
    """The texts of a student's own cells, by the place of a slot."""

    answers: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By slot: the cells that count as the answer."""
    tries: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Every cell that might be the answer, wherever it stands."""
    seen: set[int] = field(default_factory=set)
    """The slots of which the student's notebook has a copy."""
    cells: list[str] = field(default_factory=list)
    """All of the student's own cells, from the top."""
    in_order: list[tuple[int, str | None]] = field(default_factory=list)
    """Each cell that nbgrader would run: the slot that it is or follows, and the student's text.
    None stands for the source's text."""


def code_of(text: str) -> tuple[CodeStatement, ...]:
    """A cell's statements. One that Python cannot read is tried whole too, for its error."""
    python = as_python(text)
    return statements(text) + (
        () if is_python(python) else (CodeStatement(StatementKind.BROKEN, python),)
    )


def reads(code: Iterable[CodeStatement]) -> Names:
    return Names().union(*(statement.reads | statement.reads_later for statement in code))


def makes(code: Iterable[CodeStatement]) -> Names:
    """The names that this code gives a value of its own making."""
    return Names().union(*(s.binds | s.changes for s in code if s.kind != StatementKind.IMPORT))


def slots_of(notebook: Notebook) -> list[SourceSlot]:
    parts = {part.id: part for part in notebook.parts}
    stock = editions.notebook(notebook.lesson, "graded").cells if notebook.lesson else []
    texts, slots = {cell.source for cell in stock}, []
    for whole, given in zip(notebook.source, notebook.cells, strict=True):
        label = given["metadata"].get("nbgrader", {}).get("grade_id", "")
        is_code, is_lessons = given["cell_type"] == "code", whole["source"] in texts
        slot = SourceSlot(
            whole["source"], given["source"], is_code, label, parts.get(label), is_lessons
        )
        slots.append(slot)
    return [
        replace(slot, asked=asked(slot, slots[place + 1 :])) if slot.is_answer else slot
        for place, slot in enumerate(slots)
    ]


def asked(slot: SourceSlot, below: Sequence[SourceSlot]) -> Names:
    """The names that the cells below take from an answer. A loop's own variable does not count."""
    made, used = makes(slot.code), set[str]()
    for other in below:
        waiting = set(made)
        for statement in other.code:
            used |= waiting & (reads([statement]) - (statement.binds - changed(statement)))
            waiting -= statement.binds
    functions = Names().union(*(s.binds for s in slot.code if s.kind == StatementKind.DEFINITION))
    return Names(used) or functions


def changed(statement: CodeStatement) -> Names:
    """The names that a statement needs in order to bind them again, as `a` in `a = a + 1`."""
    is_assignment = re.match(r"\w+ \S?= ", statement.text)
    return statement.binds & statement.reads if is_assignment else Names()


def place(cells: Sequence[SavedCell], slots: Sequence[SourceSlot]) -> Placed:
    placed, at = Placed(), -1
    own: list[tuple[str, int | None, bool]] = []
    found: list[tuple[SavedCell, int, int | None]] = []
    for cell in cells:
        copied = original(cell, slots, at)
        if copied is not None:
            at = copied
            placed.seen.add(at)
        found.append((cell, at, copied))
        if is_own_code(cell, None if copied is None else slots[copied]):
            target = answered(cell, slots, at, copied)
            is_in_place = target is not None and (target == copied or at < tested(slots, target))
            own.append((cell.text, target, is_in_place))
    for target in {target for _text, target, _is_in_place in own if target is not None}:
        tries = [(text, is_in_place) for text, to, is_in_place in own if to == target]
        placed.tries[target] = list(dict.fromkeys(text for text, _is_in_place in tries))
        placed.answers[target] = chosen(tries, slots[target])
    placed.cells = [text for text, _target, _is_in_place in own]
    placed.in_order = list(as_nbgrader_runs(found, slots))
    return placed


def as_nbgrader_runs(
    found: Sequence[tuple[SavedCell, int, int | None]], slots: Sequence[SourceSlot]
) -> Iterator[tuple[int, str | None]]:
    """Of the copies of a labelled slot, the last with the label gets its type and locked text back.

    Each cell comes with the slot that it is or follows, and the slot that it is a copy of.
    """
    copies = [(cell, slot) for cell, _at, slot in found if slot is not None and slots[slot].label]
    copies.sort(key=lambda copy: copy[0].label == slots[copy[1]].label)
    restored = {slot: cell for cell, slot in copies}
    for cell, at, _copied in found:
        if restored.get(at) is not cell:
            if cell.is_code:
                yield at, cell.text
        elif slots[at].is_code:
            yield at, None if slots[at].is_locked else cell.text


def original(cell: SavedCell, slots: Sequence[SourceSlot], at: int) -> int | None:
    """The slot that a cell is a copy of. Of several with its text, the next below `at`."""
    labelled = [k for k, slot in enumerate(slots) if slot.label and slot.label == cell.label]
    words = cell.text.split()
    same = [k for k, slot in enumerate(slots) if words and slot.given.split() == words]
    return next(iter(labelled or [k for k in same if k > at] or same), None)


def is_own_code(cell: SavedCell, slot: SourceSlot | None) -> bool:
    """Code in a cell whose type was changed counts too."""
    if slot and not slot.is_answer and cell.text.split() == slot.given.split():
        return False
    if cell.is_code or (slot and slot.is_answer):
        return bool(cell.text.strip())
    return bool(ASSIGNS_OR_DEFINES.search(cell.text)) and is_python(cell.text)


def answered(
    cell: SavedCell, slots: Sequence[SourceSlot], at: int, copied: int | None
) -> int | None:
    """The slot that a cell answers: by its names, by its label, or else by where it stands."""
    names = makes(statements(cell.text))
    named = [k for k, slot in enumerate(slots) if slot.asked & names]
    if copied is not None and slots[copied].is_answer:
        return copied if copied in named or not named else nearest(named, at)
    if named:
        return None if copied is not None and slots[copied].is_code else nearest(named, at)
    beside = [k for k in range(max(at, 0), len(slots)) if slots[k].is_code]
    beside = [k for k in beside if k > at or slots[k].is_answer][:1]
    is_answer = cell.is_code and copied is None and beside and slots[beside[0]].is_answer
    return beside[0] if is_answer and not slots[beside[0]].asked else None


def nearest(places: list[int], at: int) -> int:
    return next((place for place in places if place >= at), places[-1])


def tested(slots: Sequence[SourceSlot], answer: int) -> int:
    """The place of the first test below an answer."""
    return next((k for k in range(answer, len(slots)) if slots[k].is_test), len(slots))


def chosen(tries: list[tuple[str, bool]], slot: SourceSlot) -> list[str]:
    """The tries that stand where the answer belongs or, if all are blank, the other tries."""
    blank = [text for text, _is_in_place in tries if text.split() == slot.given.split()]
    started = [(text, is_in_place) for text, is_in_place in tries if text not in blank]
    in_place = [text for text, is_in_place in started if is_in_place]
    return list(dict.fromkeys([*blank, *(in_place or (text for text, _is_in_place in started))]))
