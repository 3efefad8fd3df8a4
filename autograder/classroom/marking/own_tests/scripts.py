"""The ways in which a student's cells and the instructor's can be put together and run.

One way is nbgrader's own, so a test that passes there passes here. The other ways put the answers
into a fresh handout, so that scratch work and the order of the cells cost nothing.
"""

import builtins
import io
import tokenize
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from autograder.classroom.marking.own_tests.slots import Placed, SourceSlot, code_of, makes, reads
from autograder.judge.reading.flow import Flow
from autograder.judge.reading.statements import CodeStatement, Names, StatementKind, statements
from autograder.judge.running.jobs import Step

MAX_TRIES = 3
"""How many definitions of one function are tried, from the last up."""


@dataclass(frozen=True)
class ScriptReading:
    is_as_handed_in: bool = False
    """Does the whole notebook run as nbgrader runs it, or only the answers and what they need?"""
    definition: int = 0
    """Which definition of each function counts, from the last up. 0 is the one in the answer's
    slot."""
    models: frozenset[int] = frozenset()
    """The slots in which the instructor's solution takes the place of the student's."""
    is_visible: bool = False
    """Are only the tests that students were given run?"""


AS_HANDED_IN = ScriptReading(is_as_handed_in=True)
READINGS = [
    ScriptReading(),
    AS_HANDED_IN,
    *(ScriptReading(definition=k + 1) for k in range(MAX_TRIES)),
]


@dataclass(frozen=True)
class Scripts:
    slots: Sequence[SourceSlot]
    placed: Placed
    made: dict[ScriptReading, list[Step]] = field(default_factory=dict)

    def script(self, reading: ScriptReading) -> list[Step]:
        if reading not in self.made:
            make = self.as_handed_in if reading.is_as_handed_in else self.in_fresh_handout
            steps = make(reading)
            while steps and not steps[-1].is_test:
                steps.pop()
            self.made[reading] = self.without_the_lesson(steps)
        return self.made[reading]

    def as_handed_in(self, reading: ScriptReading) -> list[Step]:
        """The steps of nbgrader's own run.

        A cell ends at its first error, and a cell with a syntax error does nothing.
        """
        steps = []
        for place, own in self.placed.in_order:
            model = next((k for k in reading.models if own in self.placed.tries.get(k, [])), None)
            is_students = own is not None and model is None
            text = own if is_students else self.slots[place if model is None else model].whole
            code = code_of(text or "")
            code = code[-1:] if code and code[-1].kind == StatementKind.BROKEN else code
            is_test = own is None and self.slots[place].is_test
            cell = cell_steps(code, place, is_students, is_test, shows_value(text or ""))
            steps += cell[:1] + [replace(step, follows=True) for step in cell[1:]]
        return steps

    def in_fresh_handout(self, reading: ScriptReading) -> list[Step]:
        """The steps of a fresh handout with the answers in it.

        A statement that fails is passed over.
        """
        steps = []
        for place, slot in enumerate(self.slots):
            if slot.is_test:
                text = slot.given if reading.is_visible else slot.whole
                steps += cell_steps(code_of(text), place, False, True, shows_value(text))
            elif slot.is_answer and place not in reading.models:
                for text in self.answer(place, reading.definition):
                    own = [s for s in code_of(text) if not self.is_left_over(s)]
                    steps += cell_steps(own, place, True)
            elif slot.is_code:
                steps += cell_steps(slot.code if slot.is_answer else code_of(slot.given), place)
        return self.with_helpers(steps)

    def answer(self, place: int, definition: int) -> list[str]:
        """An answer's code. Only functions get several tries: with values, a student could list all
        of a quiz's choices."""
        cells, asked = self.placed.answers.get(place, []), self.slots[place].asked
        tries = [
            statement.text
            for text in self.placed.tries.get(place, [])
            for statement in statements(text)
            if statement.kind == StatementKind.DEFINITION and statement.binds & asked
        ]
        is_redefined = len(tries) > len(makes(s for text in tries for s in statements(text)))
        return (
            [*cells, tries[-definition]] if is_redefined and 0 < definition <= len(tries) else cells
        )

    def is_left_over(self, statement: CodeStatement) -> bool:
        """Is this the handout's blank for something that the student has written?"""
        return statement.kind == StatementKind.BLANK and statement.binds <= self.written

    @cached_property
    def written(self) -> Names:
        code = (s for text in self.placed.cells for s in statements(text))
        return makes(statement for statement in code if statement.kind != StatementKind.BLANK)

    @cached_property
    def helpers(self) -> dict[str, list[CodeStatement]]:
        """The statements that make each name, except the answers that are asked to make the
        name."""
        found: dict[str, list[CodeStatement]] = {}
        asked: dict[str, Names] = {}
        for place, tries in self.placed.tries.items():
            asked |= dict.fromkeys(tries, self.slots[place].asked)
        for text in dict.fromkeys(self.placed.cells):
            for statement in statements(text):
                for name in (statement.binds | statement.changes) - asked.get(text, Names()):
                    if not self.is_left_over(statement):
                        found.setdefault(name, []).append(statement)
        return found

    def with_helpers(self, steps: list[Step]) -> list[Step]:
        """Add the statements that a step needs and no earlier step supplies, wherever they
        stand."""
        script: list[Step] = []
        uses: dict[str, Names] = dict.fromkeys(vars(builtins), Names())

        def add(step: Step) -> None:
            statement = step.statement
            for name in sorted(reach(statement.reads, uses) - statement.binds):
                if name not in uses and name in self.helpers:
                    uses[name] = Names()
                    for helper in self.helpers[name]:
                        add(Step(helper, step.cell))
                    add(step)  # The helpers may need others in their turn.
                    return
            script.append(step)
            uses.update(dict.fromkeys(statement.binds, reads([statement])))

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

    def readings(self, test: int, failed: Collection[int]) -> Iterator[ScriptReading]:
        """The student's work alone, and then on top of the right answers to earlier questions."""
        is_there = (test, None) in self.placed.in_order
        readings = [reading for reading in READINGS if is_there or not reading.is_as_handed_in]
        yield from readings
        tested = subjects(self.slots, test)
        wrong = {answer for earlier in failed for answer in subjects(self.slots, earlier)}
        models = frozenset(wrong | self.exercises_behind(tested)) - set(tested)
        if models and not self.is_blank(tested):
            yield from (replace(reading, models=models) for reading in readings)

    def exercises_behind(self, answers: list[int]) -> set[int]:
        """The lesson's exercises that these answers use. They have marks of their own."""
        code = [s for text in self.placed.cells for s in statements(text)]
        texts = [text for answer in answers for text in self.placed.answers.get(answer, [])]
        reached = reach(reads(s for text in texts for s in statements(text)), uses_in(code))
        return {k for k, slot in enumerate(self.slots) if slot.is_exercise and slot.asked & reached}

    def replaced_data(self, test: int, reading: ScriptReading) -> list[str]:
        """The names that a read-only cell makes for a test, and that the student binds anew."""
        fixed = [s for slot in self.slots if slot.is_locked and not slot.is_test for s in slot.code]
        above = takewhile(lambda s: not (s.is_test and s.cell == test), self.script(reading))
        own = Names().union(*(step.statement.binds for step in above if step.is_students))
        names = makes(fixed) & own & reach(reads(self.slots[test].code), uses_in(fixed))
        return sorted(names.difference(*(slot.asked for slot in self.slots)))

    def is_blank(self, answers: list[int]) -> bool:
        """Are these answers as they were handed out, or gone, and made nowhere else?"""
        cells = [(text, k) for k in answers for text in self.placed.answers.get(k, [])]
        is_untouched = all(text.split() == self.slots[k].given.split() for text, k in cells)
        is_elsewhere = any(self.slots[k].asked & self.helpers.keys() for k in answers)
        return bool(answers) and is_untouched and not is_elsewhere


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


def subjects(slots: Sequence[SourceSlot], test: int) -> list[int]:
    """The answers that a test is about: the nearest above it, and any others that it names."""
    answers = [place for place in range(test) if slots[place].is_answer]
    given = [s for slot in slots[: test + 1] if not slot.is_answer for s in slot.code]
    names = reach(reads(slots[test].code), uses_in(given))
    makers = {name: place for place in answers for name in slots[place].asked & names}
    is_new = answers and not any(slot.is_test for slot in slots[answers[-1] : test])
    nearest = answers[-1:] if is_new and not slots[answers[-1]].asked else []
    return sorted({*makers.values(), *nearest}) or answers[-1:]


def uses_in(code: Iterable[CodeStatement]) -> dict[str, Names]:
    """For each name, the names that its value may be made from."""
    uses: dict[str, Names] = {}
    for statement in code:
        for name in statement.binds | statement.changes:
            uses[name] = uses.get(name, Names()) | reads([statement])
    return uses


def reach(names: Collection[str], uses: dict[str, Names]) -> set[str]:
    found, seen = list(names), set(names)
    for name in found:
        new = uses.get(name, Names()) - seen
        found += new
        seen |= new
    return seen
