"""Reading a student's id and answers from the text of a cell, without running it.

A handout and the grader share this module, so the grader marks the answers that the handout shows.
An answer is shown back with the digits that were typed.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from autograder.judge.reading.cells import UNREADABLE, as_python, parse
from autograder.problems.marking import read_number

MAX_CELL_LENGTH = 20_000
MAX_ID_LENGTH = 100
MAX_BITS = 1000
MAX_POWER = 10
MAX_DENOMINATOR = 10**6
PLACES = 12
"""The decimal places of a result that is neither a short decimal nor a simple fraction."""
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}

Answers = dict[str, str | None]
"""By a question's letter: a text that `marking` can read, "" for a blank, or None."""


@dataclass(frozen=True)
class Amount:
    """A number that was typed or calculated."""

    exact: Fraction
    places: int
    """The most decimal places of any number that was typed in the calculation."""

    def __post_init__(self) -> None:
        if max(map(int.bit_length, self.exact.as_integer_ratio())) > MAX_BITS:
            raise OverflowError

    def __str__(self) -> str:
        ends = [n for n in range(PLACES + 1) if (self.exact * 10**n).denominator == 1]
        if not ends and not self.places and self.exact.denominator < MAX_DENOMINATOR:
            return str(self.exact)
        places = max(self.places, min(ends, default=PLACES))
        return f"{Decimal(self.exact.numerator) / self.exact.denominator:.{places}f}"


@dataclass
class Scope:
    """The names that a cell has given a plain value so far."""

    lines: list[bytes]
    names: dict[str, Amount | str | None] = field(default_factory=dict)

    def follow(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                assigned = {name: self.value(value)}
            case _:
                assigned = {}
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self.names[node.id] = None
        self.names |= assigned

    def value(self, node: ast.expr) -> Amount | str | None:
        """A number, a text, or None if only running the code could tell the value."""
        try:
            match node:
                case ast.Constant(str(text)):
                    return text
                case ast.Constant(value) if value is ...:
                    return ""
                case ast.Constant():
                    digits = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]
                    return literal(digits.decode())
                case ast.Name(name):
                    return self.names.get(name)
                case ast.UnaryOp(sign, operand):
                    return calculate(sign, self.value(operand))
                case ast.BinOp(left, sign, right):
                    return calculate(sign, self.value(left), self.value(right))
        except (ValueError, ArithmeticError, RecursionError):
            return None
        return None


def literal(digits: str) -> Amount:
    read_number(digits)  # Raises for a vast number.
    return Amount(Fraction(digits), max(0, -int(Decimal(digits).as_tuple().exponent)))


def calculate(sign: ast.AST, *operands: Amount | str | None) -> Amount | None:
    amounts = [operand for operand in operands if isinstance(operand, Amount)]
    if len(amounts) < len(operands) or type(sign) not in OPERATORS:
        return None
    if isinstance(sign, ast.Pow) and amounts[1].exact not in range(-MAX_POWER, MAX_POWER + 1):
        return None
    exact = OPERATORS[type(sign)](*(amount.exact for amount in amounts))
    return Amount(exact, max(amount.places for amount in amounts))


def calls(cell: str, function: str) -> Iterator[tuple[ast.Call, Scope]]:
    """Each call of the function that is a statement of its own, with the names as they then are."""
    if function not in cell or len(cell) > MAX_CELL_LENGTH:
        return
    python = as_python(cell)
    try:
        statements = parse(python).body
    except UNREADABLE:
        return
    scope = Scope(python.encode().splitlines())
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name == function:
                yield call, scope
        scope.follow(statement)


def ids_in(cell: str) -> list[str]:
    """The id of each `my_id` call in the cell, except for ids that are blank or unreadable."""
    found = []
    for call, scope in calls(cell, "my_id"):
        match call.args:
            case [ast.Constant() | ast.Name() as id]:
                found.append(str(scope.value(id) or "").strip())
    return [id for id in found if 0 < len(id) <= MAX_ID_LENGTH]


def answers_in(cell: str, kind: str) -> list[Answers]:
    """The answers of each `my_answers` call for this kind of problem."""
    found = []
    for call, scope in calls(cell, "my_answers"):
        match call.args:
            case [ast.Constant(name)] if name == kind:
                found.append(
                    {k.arg or "**": if_readable(scope.value(k.value)) for k in call.keywords}
                )
    return found


def if_readable(value: Amount | str | None) -> str | None:
    if value is None:
        return None
    text = str(value).strip()
    if text in ("", "..."):
        return ""
    try:
        read_number(text)
    except (ValueError, ArithmeticError):
        return None
    return text
