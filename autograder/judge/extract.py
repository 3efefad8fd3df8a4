"""Reading one function out of a student's cells, with all that it needs and nothing else."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import Any

LONGEST_CELL = 200_000
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
STATEMENT_START = re.compile(
    r"^(?=@|(?:def|class|import|from) |(?!return\b)[\w.]+ ?[(=])", re.MULTILINE
)
PRELUDE = {"np": "import numpy as np"} | {
    name: f"from cartlib import {name}"
    for name in ("Node", "MultiNode", "Split", "Limits", "TOLERANCE", "first_best")
}
"""What every lesson's first cell imports, and so what students may count on."""

Kind = Enum("Kind", "VARIABLE BLANK BROKEN ALIAS IMPORT DEFINITION")
"""Ways to bind a name, from the least to the most likely to be the function that was meant."""


@dataclass(frozen=True)
class Statement:
    """A top-level statement that binds a name."""

    name: str
    kind: Kind
    text: str
    uses: frozenset[str] = frozenset()
    error: str = ""
    """For a broken definition: Python's complaint, and the line that it is about."""


@dataclass
class Code:
    """A function's source, with the helpers, constants and imports that it needs."""

    statements: list[Statement] = field(default_factory=list)

    @property
    def source(self) -> str:
        imports = [s.text for s in self.statements if s.kind == Kind.IMPORT]
        others = [s.text for s in self.statements if s.kind != Kind.IMPORT]
        return "\n\n\n".join(filter(None, ["\n".join(imports), *dict.fromkeys(others)])) + "\n"

    def named(self, *kinds: Kind) -> list[str]:
        return [s.name for s in self.statements if s.kind in kinds]


class Program:
    """What a student's cells define. `live` says that they are a kernel's history, not a file."""

    def __init__(self, cells: Iterable[str], live: bool = False) -> None:
        self.live = live
        self.bindings: dict[str, list[tuple[int, Statement]]] = {}
        for number, cell in enumerate(cells):
            for statement in statements(cell):
                self.bindings.setdefault(statement.name, []).append((number, statement))

    def find(self, name: str, near: int | None = None) -> tuple[int, Statement] | None:
        """The statement that a name means, and its cell, as seen from the cell `near`."""
        found = self.bindings.get(name, [])
        if hasattr(builtins, name):
            found = [(cell, s) for cell, s in found if cell == near or s.kind == Kind.IMPORT]

        def rank(entry: tuple[int, Statement]) -> tuple[int, bool]:
            cell, kind = entry[0], entry[1].kind
            if near is not None and kind in (Kind.VARIABLE, Kind.ALIAS):
                return (
                    (Kind.DEFINITION.value, True) if cell == near else (Kind.VARIABLE.value, False)
                )
            return (Kind.DEFINITION if self.live and kind == Kind.BROKEN else kind).value, False

        return max(reversed(found), key=rank, default=None)

    def defined(self, names: Iterable[str]) -> list[str]:
        """Those of the names that have a function of their own here, even a blank or broken one."""
        kinds = (Kind.BLANK, Kind.BROKEN, Kind.DEFINITION)
        return [
            name
            for name in names
            if any(s.kind in kinds for _cell, s in self.bindings.get(name, []))
        ]

    def is_started(self, name: str) -> bool:
        found = self.find(name)
        return found is not None and found[1].kind not in (Kind.BLANK, Kind.VARIABLE)

    def code(self, name: str, supplied: Collection[str] = ()) -> Code:
        """The function of this name. Those in `supplied` are imported, whatever the cells say."""
        code, seen = Code(), set()
        waiting: list[tuple[str, int | None] | Statement] = [(name, None)]
        while waiting:  # Depth first, so that a statement comes after those that it uses.
            step = waiting.pop()
            if isinstance(step, Statement):
                code.statements.append(step)
            elif step[0] not in seen:
                seen.add(step[0])
                for cell, statement in self.meaning(*step, supplied):
                    waiting += [statement, *((used, cell) for used in sorted(statement.uses))]
        return code

    def meaning(
        self, name: str, near: int | None, supplied: Collection[str]
    ) -> list[tuple[int, Statement]]:
        if name in supplied:
            return [(-1, Statement(name, Kind.IMPORT, f"from my_cartlib import {name}"))]
        if found := self.find(name, near):
            return [found]
        if name in PRELUDE:
            return [(-1, Statement(name, Kind.IMPORT, PRELUDE[name]))]
        return [] if hasattr(builtins, name) else self.bindings.get("*", [])


def cells_of(notebook: Mapping[str, Any]) -> list[str]:
    """A notebook's code. Code in a cell whose type was changed counts too, but comes first."""
    cells = [
        (cell.get("cell_type") == "code", "".join(cell.get("source") or ""))
        for cell in notebook["cells"]
    ]
    retyped = [text for is_code, text in cells if not is_code and "def " in text and parse(text)]
    return retyped + [text for is_code, text in cells if is_code]


def parse(text: str) -> ast.Module | None:
    try:
        return compiled(text)
    except UNREADABLE:
        return None


def compiled(text: str) -> ast.Module:
    if len(text) > LONGEST_CELL:
        raise ValueError(f"the cell has more than {LONGEST_CELL:,} characters")
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<cell>", "exec", dont_inherit=True)
        return ast.parse(text)


@lru_cache(maxsize=1024)
def statements(cell: str) -> tuple[Statement, ...]:
    """What a cell binds. If it has an error, the statements around the error still count."""
    cell = re.sub(r"\r\n?", "\n", cell)
    if not parse(cell) and len(cell) <= LONGEST_CELL:
        cell = without_magics(cell)
    pieces = [cell] if parse(cell) or len(cell) > LONGEST_CELL else STATEMENT_START.split(cell)
    return tuple(statement for piece in pieces for statement in read(piece))


def without_magics(cell: str) -> str:
    """The cell as IPython would run it, with `%pip` and `!ls` turned into plain calls."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(re.sub(r"\A\s*%%.*", "", cell))
    except (*UNREADABLE, RuntimeError, IndexError):
        return cell


def read(text: str) -> list[Statement]:
    try:
        lines = text.split("\n")
        return [statement for node in compiled(text).body for statement in bound_by(node, lines)]
    except UNREADABLE as error:
        lines = [*text.split("\n"), ""]
        line = lines[min(getattr(error, "lineno", None) or len(lines), len(lines)) - 1].strip()
        complaint = f"{line[:200]}\n{type(error).__name__}: {getattr(error, 'msg', error)}".strip()
        names = re.findall(r"^ *def +(\w+)", text, re.MULTILINE)
        return [Statement(name, Kind.BROKEN, "", error=complaint) for name in names]


def bound_by(node: ast.stmt, lines: list[str]) -> Iterator[Statement]:
    """A Statement for each name that this top-level statement binds."""
    match node:
        case ast.Import() | ast.ImportFrom():
            for alias in node.names:
                one = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
                yield Statement(
                    alias.asname or alias.name.partition(".")[0], Kind.IMPORT, ast.unparse(one)
                )
        case ast.FunctionDef() | ast.ClassDef():
            first = min(part.lineno for part in [node, *node.decorator_list])
            text = "\n".join(lines[first - 1 : node.end_lineno])
            yield Statement(
                node.name, Kind.BLANK if is_blank(node) else Kind.DEFINITION, text, uses(text)
            )
        case ast.Assign() | ast.AnnAssign() if node.value:
            text = ast.unparse(node)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for part in ast.walk(target):
                    if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                        yield Statement(part.id, kind_of(node.value, part.id), text, uses(text))
        case ast.If() | ast.Try() | ast.With():
            for inner in node.body:  # Take what it defines, and leave whatever else it does.
                text = ast.unparse(inner)
                yield from bound_by(ast.parse(text).body[0], text.split("\n"))


def kind_of(value: ast.expr, name: str) -> Kind:
    if isinstance(value, ast.Lambda):
        return Kind.DEFINITION
    may_be_function = isinstance(value, ast.Name | ast.Attribute | ast.Call)
    return Kind.ALIAS if may_be_function and name not in uses(ast.unparse(value)) else Kind.VARIABLE


def is_blank(node: ast.FunctionDef | ast.ClassDef) -> bool:
    """Is there nothing but a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(part, ast.Pass)
        or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
        or ast.unparse(part).startswith("raise NotImplementedError")
        for part in node.body
    )


def uses(text: str) -> frozenset[str]:
    """The global names that a statement reads, at any depth."""
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(text, "<cell>", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    return frozenset(s.get_name() for s in symbols if s.is_global() and s.is_referenced())
