"""A cell's top-level statements, and the names that each may read, bind or change."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from autograder.judge.reading.cells import MAX_CELL_LENGTH, UNREADABLE, as_python, is_python, parse

Names = frozenset[str]

ANY = "*"
"""Among the names that a statement binds: any name at all, as after `from math import *`."""
REFLECTION = {"exec", "eval", "globals", "locals", "vars"}
STATEMENT_START = re.compile(
    r"^(?=@|(?:def|class|import|from) |(?!return\b)[\w.]+ ?[(=])", re.MULTILINE
)

StatementKind = Enum("StatementKind", "IMPORT DEFINITION BLANK BROKEN LITERAL OTHER")


@dataclass(frozen=True)
class CodeStatement:
    """A top-level statement. Its sets of names err on the large side, which only costs time."""

    kind: StatementKind
    text: str
    binds: Names = Names()
    reads: Names = Names()
    changes: Names = Names()
    """The names plainly changed in place: `a` in `a[0] = 1`, `a.b = 1` or `a += b`."""
    reads_later: Names = Names()
    """The globals that the statement's functions read when they are called."""
    binds_later: Names = Names()
    """The globals that the statement's functions assign when they are called."""
    is_inert: bool = False
    """Is the statement's only effect a fixed value: a module, a plain function, a constant?"""
    is_rescued: bool = False
    """Is the statement in a cell that Python cannot read as a whole?"""

    @property
    def replaces(self) -> bool:
        """Is the statement sure to bind its names, so that their earlier values do not matter?"""
        return self.kind not in (StatementKind.BROKEN, StatementKind.OTHER)


@lru_cache(maxsize=1024)
def statements(cell: str) -> tuple[CodeStatement, ...]:
    """A cell's statements. In a cell with a syntax error, the statements around the error count."""
    text = as_python(cell)
    if len(text) > MAX_CELL_LENGTH or is_python(text):
        return tuple(statements_in_piece(text))
    pieces = STATEMENT_START.split(text)
    return tuple(
        replace(found, is_rescued=True) for piece in pieces for found in statements_in_piece(piece)
    )


def statements_in_piece(text: str) -> list[CodeStatement]:
    try:
        lines = text.split("\n")
        return [analyse(part, lines) for node in parse(text).body for part in one_by_one(node)]
    except UNREADABLE:
        names = re.findall(r"^ *def +(\w+)", text, re.MULTILINE)
        return [CodeStatement(StatementKind.BROKEN, text, Names(names))] if names else []


def one_by_one(node: ast.stmt) -> Iterator[ast.stmt]:
    """An import for each name, since a refused import must not take the other names with it."""
    match node:
        case ast.Import(names):
            yield from (ast.Import([name]) for name in names)
        case ast.ImportFrom(module, names, level):
            yield from (ast.ImportFrom(module, [name], level) for name in names)
        case _:
            yield node


def analyse(node: ast.stmt, lines: list[str]) -> CodeStatement:
    text, kind = text_of(node, lines), statement_kind(node)
    with warnings.catch_warnings(action="ignore"):
        top = symtable.symtable(text, "<cell>", "exec")
    reads, binds = globals_in([top])
    reads_later, binds_later = globals_in(scopes_below(top))
    if is_plain_function(node):
        return CodeStatement(kind, text, binds, reads, Names(), reads_later, binds_later, True)
    changes = Names(filter(None, map(changed_by, ast.walk(node))))
    reads |= reads_later | changes
    binds |= binds_later
    if reads & REFLECTION or text.endswith("import *"):
        binds |= {ANY}
    is_inert = kind == StatementKind.IMPORT or (
        kind == StatementKind.LITERAL and not has_container(node)
    )
    return CodeStatement(kind, text, binds, reads, changes, reads_later, binds_later, is_inert)


def text_of(node: ast.stmt, lines: list[str]) -> str:
    """A block as it was written, with its comments. A simple statement may share its line."""
    if not hasattr(node, "body"):
        return ast.unparse(node)
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(lines[first - 1 : node.end_lineno])


def statement_kind(node: ast.stmt) -> StatementKind:
    match node:
        case ast.Import() | ast.ImportFrom():
            return StatementKind.IMPORT
        case ast.FunctionDef() if is_blank(node):
            return StatementKind.BLANK
        case ast.FunctionDef() | ast.ClassDef() | ast.Assign([ast.Name()], ast.Lambda()):
            return StatementKind.DEFINITION
        case ast.Assign([ast.Name()], value) if is_literal(value):
            return StatementKind.LITERAL
    return StatementKind.OTHER


def is_blank(node: ast.FunctionDef) -> bool:
    """Is there nothing but a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    return all(
        isinstance(part, ast.Pass)
        or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
        or (isinstance(part, ast.Raise) and "NotImplementedError" in ast.unparse(part))
        for part in node.body
    )


def is_literal(value: ast.expr) -> bool:
    try:
        ast.literal_eval(value)
    except (ValueError, TypeError):
        return False
    return True


def is_plain_function(node: ast.stmt) -> bool:
    """Does the statement define a function that is not yet called and keeps no state?"""
    match node:
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            return not has_container(arguments)
        case ast.Assign([ast.Name()], ast.Lambda(arguments)):
            return not has_container(arguments)
    return False


def has_container(node: ast.AST) -> bool:
    """Does the syntax write out a list, a dict or a set? An annotation does not count."""
    if isinstance(node, ast.arguments):
        return any(map(has_container, filter(None, [*node.defaults, *node.kw_defaults])))
    return any(isinstance(part, ast.List | ast.Dict | ast.Set) for part in ast.walk(node)) or (
        "set()" in ast.unparse(node)
    )


def changed_by(node: ast.AST) -> str | None:
    """The name whose value this piece of syntax changes in place, if it looks as if it does."""
    match node:
        case ast.AugAssign(target):
            return root_of(target)
        case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
            return root_of(node)
        case ast.Call(ast.Name("setattr"), [target, *_others]):
            return root_of(target)
    return None


def root_of(node: ast.AST) -> str | None:
    """The name at the start of an expression: `a` in `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def scopes_below(table: symtable.SymbolTable) -> list[symtable.SymbolTable]:
    scopes = list(table.get_children())
    for scope in scopes:
        scopes += scope.get_children()
    return scopes


def globals_in(scopes: list[symtable.SymbolTable]) -> tuple[Names, Names]:
    """The global names that these scopes read, and the global names that they bind."""
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()]
    bound = Names(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    read = Names(s.get_name() for s in symbols if s.is_referenced())
    return read, bound
