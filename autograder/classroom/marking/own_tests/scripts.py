"""The ways in which a student's cells and the instructor's can be put together and run.

One way is nbgrader's own, so a test that passes there passes here. The other ways put the answers
into a fresh handout, so that scratch work and the order of the cells cost nothing.
"""

import builtins
import io
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from autograder.classroom.marking.own_tests.slots import (
    Placement,
    Slots,
    cell_code,
    names_behind,
    names_made,
    names_read,
    reachable,
    statements_of_cells,
)
from autograder.judge.reading.flow import Flow
from autograder.judge.reading.statements import CodeStatement, Names, StatementKind
from autograder.judge.running.jobs import Step
from autograder.notebooks.saved import SavedCell

MAX_TRIES = 3
"""How many definitions of one function are tried, from the last up."""


class Way(NamedTuple):
    """How a script is put together."""

    is_as_handed_in: bool = False
    """Does the whole notebook run as nbgrader runs it, or only the answers and what they need?"""
    definition: int = 0
    """Which definition of each function counts, from the last up. 0 is the answer as it stands."""
    models: frozenset[int] = frozenset()
    """The slots in which the instructor's solution takes the place of the student's."""
    is_visible: bool = False
    """Are only the tests that students were given run?"""


AS_HANDED_IN = Way(is_as_handed_in=True)
WAYS = [Way(), AS_HANDED_IN, *(Way(definition=k + 1) for k in range(MAX_TRIES))]


class Scripts:
    """The scripts that can be made of one student's notebook."""

    def __init__(self, slots: Slots, cells: Iterable[SavedCell]) -> None:
        self.slots, self.placed = slots, Placement(cells, slots)
        self.code = statements_of_cells(self.placed.cells)
        self.written = names_made(s for s in self.code if s.kind != StatementKind.BLANK)
        self.helpers = defaultdict[str, list[CodeStatement]](list)
        """The statements that make each name, except in the answer that is asked to make it."""
        asked = {text: slots[k].asked for k, tries in self.placed.tries.items() for text in tries}
        for text in dict.fromkeys(self.placed.cells):
            for statement in self.without_blanks(statements_of_cells([text])):
                for name in (statement.binds | statement.changes) - asked.get(text, Names()):
                    self.helpers[name].append(statement)

    def script(self, way: Way) -> list[Step]:
        steps = self.as_handed_in(way) if way.is_as_handed_in else self.in_fresh_handout(way)
        while steps and not steps[-1].is_test:
            steps.pop()
        return self.without_the_lesson(steps)

    def as_handed_in(self, way: Way) -> list[Step]:
        """As in a kernel, a cell ends at its first error, and a syntax error stops all of it."""
        steps = []
        for place, own in self.placed.in_order:
            model = next((k for k in way.models if own in self.placed.tries.get(k, [])), None)
            is_students = own is not None and model is None
            source = self.slots[place if model is None else model].whole
            text = own if own is not None and is_students else source
            code = cell_code(text)
            code = code[-1:] if code and code[-1].kind == StatementKind.BROKEN else code
            is_test = own is None and self.slots[place].is_test
            cell = cell_steps(code, place, is_students, is_test, shows_value(text))
            steps += cell[:1] + [replace(step, follows=True) for step in cell[1:]]
        return steps

    def in_fresh_handout(self, way: Way) -> list[Step]:
        """A fresh handout with the answers in it. A statement that fails is passed over."""
        steps = []
        for place, slot in enumerate(self.slots):
            if slot.is_test:
                text = slot.given if way.is_visible else slot.whole
                steps += cell_steps(cell_code(text), place, False, True, shows_value(text))
            elif slot.is_answer and place not in way.models:
                for text in self.answer(place, way.definition):
                    steps += cell_steps(self.without_blanks(cell_code(text)), place, True)
            elif slot.is_code:
                steps += cell_steps(slot.code if slot.is_answer else cell_code(slot.given), place)
        return self.with_helpers(steps)

    def answer(self, place: int, definition: int) -> list[str]:
        """Only functions get several tries: with values, a student could list a quiz's choices."""
        cells, asked = self.placed.answers.get(place, []), self.slots[place].asked
        tried = statements_of_cells(self.placed.tries.get(place, []))
        tries = [s for s in tried if s.kind == StatementKind.DEFINITION and s.binds & asked]
        if len(tries) > len(names_made(tries)) and 0 < definition <= len(tries):
            return [*cells, tries[-definition].text]
        return cells

    def without_blanks(self, code: Iterable[CodeStatement]) -> list[CodeStatement]:
        """Leave out the handout's blank for any function that the student has written."""
        return [s for s in code if s.kind != StatementKind.BLANK or s.binds - self.written]

    def with_helpers(self, steps: list[Step]) -> list[Step]:
        """Add each statement that a step needs and no earlier step supplies, wherever it stands."""
        script: list[Step] = []
        sources: dict[str, Names] = dict.fromkeys(vars(builtins), Names())

        def add(step: Step) -> None:
            statement = step.statement
            for name in sorted(reachable(statement.reads, sources) - statement.binds):
                if name not in sources and name in self.helpers:
                    sources[name] = Names()
                    for helper in self.helpers[name]:
                        add(Step(helper, step.cell))
                    add(step)  # The helpers may need others in their turn.
                    return
            script.append(step)
            sources.update(dict.fromkeys(statement.binds, names_read([statement])))

        for step in steps:
            add(step)
        return script

    def without_the_lesson(self, steps: list[Step]) -> list[Step]:
        """Leave out the lesson's own figures and exercises, where nothing else builds on them."""
        optional = {place for place, slot in enumerate(self.slots) if slot.is_lessons}
        if not optional:
            return steps
        flow, needed = Flow(), set[int]()
        for step in steps:
            flow.add(step.statement)
        for count, step in reversed(list(enumerate(steps))):
            if count in needed or step.cell not in optional:
                needed |= {count, *flow.needs[count]}
        return [step for count, step in enumerate(steps) if count in needed]

    def ways(self, test: int, wrong: Iterable[int]) -> list[Way]:
        """The student's work alone, and then with the solutions in place of `wrong` answers.

        Any lesson's exercise that the test's answers use is replaced too: it has its own mark.
        """
        is_there = (test, None) in self.placed.in_order
        ways = [way for way in WAYS if is_there or not way.is_as_handed_in]
        subjects = self.slots[test].subjects
        answers = [text for k in subjects for text in self.placed.answers.get(k, [])]
        used = names_behind(names_read(statements_of_cells(answers)), self.code)
        exercises = [k for k, s in enumerate(self.slots) if s.is_exercise and s.asked & used]
        models = frozenset([*wrong, *exercises]).difference(subjects)
        if models and not self.is_blank(test):
            ways += [way._replace(models=models) for way in ways]
        return ways

    def is_blank(self, test: int) -> bool:
        """Are a test's answers as they were handed out, or gone, and made nowhere else?"""
        for place in self.slots[test].subjects:
            slot, cells = self.slots[place], self.placed.answers.get(place, [])
            if not all(map(slot.is_as_given, cells)) or slot.asked & self.helpers.keys():
                return False
        return bool(self.slots[test].subjects)

    def is_absent(self, test: int) -> bool:
        """Is there no trace of one of a test's answers, nor a sign that the student deleted it?"""
        subjects, placed = self.slots[test].subjects, self.placed
        if test in placed.seen and len(subjects) == 1:
            return False
        for place in subjects:
            others = [slot.asked for k, slot in enumerate(self.slots) if k != place]
            is_named = self.slots[place].asked.difference(*others) & names_made(self.code)
            if not (place in placed.seen or place in placed.tries or is_named):
                return True
        return False


def cell_steps(
    code: Sequence[CodeStatement],
    place: int,
    is_students: bool = False,
    is_test: bool = False,
    has_value: bool = False,
) -> list[Step]:
    steps = [Step(statement, place, is_students, is_test) for statement in code]
    return steps[:-1] + [replace(s, ends_cell=True, shows_value=has_value) for s in steps[-1:]]


def shows_value(cell: str) -> bool:
    """As in a kernel, a semicolon keeps a cell's last value from being its result."""
    last = ""
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(cell).readline):
            if token.string.strip() and token.type != tokenize.COMMENT:
                last = token.string
    return last != ";"
