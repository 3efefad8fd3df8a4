"""The ways in which a saved notebook can be read as an answer to one exercise.

A notebook may hold several tries, and its cells need not have been run from the top. So each
definition is read as it would stand after its own cell, at each `check` of it, and at the end: with
the cells in the notebook's order, in the order in which they were last run, and without the scratch
work that gets in its way. Execution counts start again at each restart, so they cannot settle which
try at a helper or a constant was meant: each try gets its turn. The best reading counts.
"""

import builtins
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice, product
from typing import NamedTuple

from autograder.errors import Undecided
from autograder.judge.reading.cells import CodeCell
from autograder.judge.reading.flow import Flow
from autograder.judge.reading.statements import CodeStatement, StatementKind, statements
from autograder.judge.reading.student_code import Code
from autograder.syllabus import before, functions, withheld
from cartlib.i18n import _

MAX_DEFINITIONS = 100
MAX_MIXES = 16
"""The most combinations that are read of one try at each of several helpers and constants."""
MAX_STATEMENTS = 20_000
PRELUDE = {"np": "import numpy as np"} | {
    name: f"from cartlib import {name}"
    for name in ("Node", "MultiNode", "Split", "Limits", "TOLERANCE", "first_best")
}
"""The imports of the lessons' first cells. A file that has lost those lines is not marked down."""
ASSIGNMENT = re.compile(r"[\w, ()]+(: [^=]+)? = ")
STANDARD_NAMES = {*vars(builtins), *PRELUDE}


class PlacedStatement(NamedTuple):
    """A statement, with its cell and its position."""

    position: int
    cell: CodeCell
    statement: CodeStatement


@dataclass(frozen=True)
class Request:
    """The function to be read, and the source of the earlier functions that it calls."""

    name: str
    also: Collection[str] = ()
    """Other functions of the student's that the exercise's cases pass as arguments."""
    replaced: Collection[str] = ()
    """Earlier functions for which my_cartlib's take the place of the notebook's."""
    use_package: bool = True
    """Does my_cartlib hold the learner's own functions, or the reference's?"""
    cautious: bool = True

    @property
    def names(self) -> list[str]:
        return [self.name, *self.also]


class Reading(NamedTuple):
    code: Code
    which: str = ""
    """A sentence that says which definition was read, if there are several."""


class Program:
    """A student's cells, and the sources of the functions in their own package."""

    def __init__(self, cells: Iterable[CodeCell | str], package: Mapping[str, str] | None = None):
        self.package = package or {}
        self.lines: list[PlacedStatement] = []
        for number, given in enumerate(cells, start=1):
            cell = CodeCell(given, number) if isinstance(given, str) else given
            for statement in statements(cell.source):
                self.lines.append(PlacedStatement(len(self.lines), cell, statement))

    def as_saved(self) -> "Program":
        """The cells alone, as a file would hold them."""
        return self

    def defined(self, names: Iterable[str]) -> list[str]:
        """The names, among these, that the notebook defines, even as a blank or with an error."""
        kinds = (StatementKind.BLANK, StatementKind.BROKEN, StatementKind.DEFINITION)
        own = [line.statement.binds for line in self.lines if line.statement.kind in kinds]
        return [name for name in names if any(name in binds for binds in own)]

    def function_names(self) -> set[str]:
        """The names of the functions that the student has written."""
        written = (
            line.statement for line in self.lines if line.statement.kind == StatementKind.DEFINITION
        )
        return {name for statement in written for name in statement.binds}

    def definitions(self, name: str) -> list[PlacedStatement]:
        """The statements that may make the function, from the top down."""
        found: list[PlacedStatement] = []
        for line in self.lines:
            statement = line.statement
            if name in statement.binds | statement.binds_later:
                is_result = not found and name in statement.reads - statement.reads_later
                if (
                    statement.kind not in (StatementKind.BLANK, StatementKind.LITERAL)
                    and not is_result
                ):
                    found.append(line)
        return found

    def is_started(self, name: str) -> bool:
        return bool(self.definitions(name))

    def readings(self, request: Request) -> Iterator[Reading]:
        """Each different reading, starting with the readings of the last definition."""
        definitions = self.definitions(request.name)
        seen: set[Code] = set()

        def unseen(
            definition: PlacedStatement, lines: list[PlacedStatement], note: str = ""
        ) -> Iterator[Reading]:
            note = f"{note_on_choice(request.name, definition, definitions)} {note}".strip()
            for code in self.moments(request, definition, lines):
                if code not in seen:
                    seen.add(code)
                    yield Reading(code, note)

        if len(definitions) > MAX_DEFINITIONS or len(self.lines) > MAX_STATEMENTS:
            text = _(
                "The notebook has over {statements:,} statements, or defines `{name}` over {count} "
                "times. Delete the old tries."
            )
            sizes = {"statements": MAX_STATEMENTS, "count": MAX_DEFINITIONS}
            raise Undecided(text.format(name=request.name, **sizes))
        for definition in reversed(definitions):
            for lines in self.orders(definition):
                yield from unseen(definition, lines)
        helpers = {name for code in seen for name in code.uses} - {request.name, *request.replaced}
        helpers -= {name for code in seen for name in code.data}
        for lines, note in self.helper_tries(helpers):
            for definition in reversed(definitions):
                yield from unseen(definition, lines, note)

    def helper_tries(self, helpers: Iterable[str]) -> Iterator[tuple[list[PlacedStatement], str]]:
        """The statements with only one try at a helper or a constant, and then at each of them.

        A sentence says which tries were kept.
        """
        tries = {name: self.tries(name) for name in sorted(helpers)}
        different = {name: {t.statement.text: t for t in tries[name]}.values() for name in tries}
        choices = [[(n, kept) for kept in reversed(found)] for n, found in different.items()]
        choices = [choice for choice in choices if len(choice) > 1]
        mixes = islice(product(*choices), MAX_MIXES) if len(choices) > 1 else ()
        for mix in chain(([each] for choice in choices for each in choice), mixes):
            others = {line.position for name, _kept in mix for line in tries[name]}
            others -= {kept.position for _name, kept in mix}
            lines = [line for line in self.lines if line.position not in others]
            yield lines, " ".join(note_on_choice(name, kept, tries[name]) for name, kept in mix)

    def tries(self, name: str) -> list[PlacedStatement]:
        """Each definition of a name, and each cell's last assignment that makes it afresh."""
        lines = [line for line in self.lines if name in line.statement.binds]
        assigned = {line.cell: line for line in lines if is_constant(name, line.statement)}
        return [
            line
            for line in lines
            if line.statement.kind == StatementKind.DEFINITION or line in assigned.values()
        ]

    def orders(self, definition: PlacedStatement) -> Iterator[list[PlacedStatement]]:
        """The statements as they may have been run."""
        yield self.lines
        run = [line for line in self.lines if line.cell.turn is not None]
        if definition.cell.turn is not None:
            yield sorted(run, key=lambda line: line.cell.turn or 0)
        tidy = [line for line in self.lines if line.cell == definition.cell or not is_clutter(line)]
        if len(tidy) < len(self.lines):
            yield tidy

    def moments(
        self, request: Request, definition: PlacedStatement, lines: list[PlacedStatement]
    ) -> Iterator[Code]:
        """A definition's code after its own cell, at each check of it, and at the end."""
        name, flow, is_defined = request.name, self.start(request), False
        for cell, group in groupby(lines, key=lambda line: line.cell):
            for line in group:
                if not (is_defined and name in line.statement.binds):
                    self.follow(flow, line.statement, request)
                is_defined = is_defined or line.position == definition.position
                if is_defined and is_check_of(name, line.statement):
                    yield self.code_at(flow, request)
            if cell == definition.cell:
                yield self.code_at(flow, request)
        yield self.code_at(flow, request)

    def code(self, request: Request) -> Code:
        """The function as the last cell leaves it."""
        flow = self.start(request)
        for line in self.lines:
            self.follow(flow, line.statement, request)
        return self.code_at(flow, request)

    def start(self, request: Request) -> Flow:
        return prelude_flow(request.name, request.cautious).copy()

    def follow(self, flow: Flow, statement: CodeStatement, request: Request) -> None:
        """Add a statement to a flow, or else the imports that take its place."""
        replaced = (
            importable(request.name) if statement.kind == StatementKind.BLANK else request.replaced
        )
        imported = statement.binds.intersection(replaced)
        if not imported or imported != statement.binds:
            flow.add(statement)
        for name in sorted(imported):
            flow.add(*statements(import_of(name)))

    def code_at(self, flow: Flow, request: Request) -> Code:
        return Code.of(flow, request.names, self.package_for(request))

    def package_for(self, request: Request) -> dict[str, str]:
        earlier = importable(request.name) if request.use_package else []
        return {name: self.package[name] for name in earlier if name in self.package}


@cache
def prelude_flow(name: str, cautious: bool) -> Flow:
    """A flow that has begun with the prelude, and with the functions that precede an exercise."""
    flow = Flow(cautious)
    for text in [*PRELUDE.values(), *map(import_of, importable(name))]:
        flow.add(*statements(text))
    return flow


@cache
def importable(name: str) -> list[str]:
    """The earlier functions that cartlib can supply. A handout lacks its own lesson's functions."""
    earlier = before(name) if name in functions() else []
    return earlier[: min(map(earlier.index, withheld(earlier)), default=len(earlier))]


def import_of(name: str) -> str:
    return f"from my_cartlib import {name}"


def is_check_of(name: str, statement: CodeStatement) -> bool:
    return statement.text.startswith((f"check('{name}'", f"check({name})", f"check({name},"))


def is_constant(name: str, statement: CodeStatement) -> bool:
    """Is this a plain assignment to the name, which does not build on the name's last value?"""
    return name not in statement.reads and bool(ASSIGNMENT.match(statement.text))


def is_clutter(line: PlacedStatement) -> bool:
    """Did the line's cell fail, or does the line reuse a name such as `abs` or `np`?"""
    statement = line.statement
    shadows = statement.kind != StatementKind.IMPORT and bool(statement.binds & STANDARD_NAMES)
    return shadows or statement.is_rescued or line.cell.has_error


def note_on_choice(
    name: str, definition: PlacedStatement, definitions: list[PlacedStatement]
) -> str:
    """A sentence that says which of several definitions was read."""
    if len(definitions) == 1:
        return ""
    text = _("`{name}` is defined {count} times, and the best counts: number {k} from the top.")
    if definition.cell.number:
        text = _(
            "`{name}` is defined {count} times, and the best counts: number {k} from the top, in "
            "cell {cell}."
        )
    place = sorted(definitions, key=lambda line: line.cell.number).index(definition) + 1
    return text.format(name=name, count=len(definitions), k=place, cell=definition.cell.number)
