"""A notebook's code cells, and the Python that IPython would make of each."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

MAX_CELL_LENGTH = 200_000
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

CELL_MAGIC = re.compile(r"\A\s*%%(\w*).*")
RUN_THEIR_CELL = ("time", "capture", "prun")
"""The cell magics that run their cell as the notebook's own code. Others run it elsewhere."""
TIMED_LINE = re.compile(r"^( *(?:\w+ *= *)?)%(?:time|prun) +(?!-)", re.MULTILINE)


class CodeCell(NamedTuple):
    source: str
    number: int = 0
    """The cell's place in the notebook, from 1. The one cell of a .py file has none."""
    turn: int | None = None
    """The cell's execution count, if the cell has been run."""
    has_error: bool = False


def cells_of(notebook: Mapping[str, Any]) -> list[CodeCell]:
    """A notebook's code. Code in a cell whose type was changed counts too, but comes first."""
    retyped, code = [], []
    for number, cell in enumerate(notebook["cells"], start=1):
        source = "".join(cell.get("source") or "").encode(errors="replace").decode()
        if cell.get("cell_type") == "code":
            turn = cell.get("execution_count")
            code.append(
                CodeCell(source, number, turn if type(turn) is int else None, has_error(cell))
            )
        elif "def " in source and is_python(source):
            retyped.append(CodeCell(source, number))
    return retyped + code


def has_error(cell: Mapping[str, Any]) -> bool:
    outputs = cell.get("outputs")
    return isinstance(outputs, list) and any(
        isinstance(output, dict) and output.get("output_type") == "error" for output in outputs
    )


def parse(text: str) -> ast.Module:
    """The syntax tree. Raises one of UNREADABLE for code that Python would refuse to run."""
    if len(text) > MAX_CELL_LENGTH:
        raise ValueError(f"the cell has more than {MAX_CELL_LENGTH:,} characters")
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<cell>", "exec", dont_inherit=True)
        return ast.parse(text)


def is_python(text: str) -> bool:
    try:
        parse(text)
    except UNREADABLE:
        return False
    return True


def as_python(source: str) -> str:
    """The cell as IPython would run it, with `%pip` and `!ls` turned into plain calls."""
    source = re.sub(r"\r\n?", "\n", source)
    if len(source) > MAX_CELL_LENGTH or is_python(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    while magic := CELL_MAGIC.match(source):
        source = source[magic.end() :] if magic[1] in RUN_THEIR_CELL else ""
    try:
        with warnings.catch_warnings(action="ignore"):
            return TransformerManager().transform_cell(TIMED_LINE.sub(r"\1", source))
    except (*UNREADABLE, RuntimeError, IndexError):
        return source


def imports_in(source: str) -> Iterator[tuple[str, str]]:
    """Each name that an import in a cell or a module binds, and the dotted name of its value."""
    try:
        nodes = ast.walk(parse(as_python(source)))
    except UNREADABLE:
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((a.asname or a.name.partition(".")[0], a.name) for a in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
