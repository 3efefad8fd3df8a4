"""The code that a worker is given: everything needed to make one of a student's functions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from autograder.judge.reading.flow import Flow
from autograder.judge.reading.statements import CodeStatement, StatementKind


@dataclass(frozen=True)
class Snapshot:
    """A kernel's own objects, as they are now."""

    pickled: bytes
    files: tuple[tuple[str, str], ...]
    """The name and the text of each cell that the objects' functions come from."""


@dataclass(frozen=True)
class Code:
    statements: tuple[CodeStatement, ...] = ()
    package: tuple[tuple[str, str], ...] = ()
    """The name and the source of each function that `my_cartlib` has in place of the reference."""
    snapshot: Snapshot | None = None
    """A kernel's objects. A worker that can load them does not run the statements."""
    uses: frozenset[str] = field(default=frozenset(), compare=False)
    """The globals that a call may read."""
    variables: frozenset[str] = field(default=frozenset(), compare=False)
    """The names in `uses` that hold neither a function nor a module."""
    data: frozenset[str] = field(default=frozenset(), compare=False)
    """The names in `variables` that come from one of the lessons' data sets."""

    @classmethod
    def of(cls, flow: Flow, names: Iterable[str], package: Mapping[str, str]) -> "Code":
        """The code of these functions, at the point that the flow has reached."""
        statements, uses = flow.behind(names), frozenset(flow.reach(names))
        variables = frozenset(name for name in uses if flow[name].is_variable)
        data = frozenset(name for name in variables if flow[name].is_data)
        needed = mentioned(package, " ".join(statement.text for statement in statements))
        return cls(statements, needed, None, uses, variables, data)

    @property
    def source(self) -> str:
        """The statements as a module."""
        text = "".join(statement.text for statement in self.statements[:1])
        for above, statement in pairwise(self.statements):
            is_run_on = above.kind == statement.kind and "\n" not in above.text + statement.text
            text += ("\n" if is_run_on else "\n\n\n") + statement.text
        return f"{text}\n"

    def binding(self, name: str) -> CodeStatement | None:
        """The last statement that may bind a name."""
        return next((s for s in reversed(self.statements) if name in s.binds), None)

    @property
    def own_functions(self) -> set[str]:
        """The student's own functions that a call may use, in the notebook or in their package."""
        bindings = {name: self.binding(name) for name in self.uses}
        written = {
            name for name, found in bindings.items() if found and found.kind != StatementKind.IMPORT
        }
        saved = mentioned(dict(self.package), " ".join(self.uses - written))
        return written | dict(saved).keys()


def mentioned(package: Mapping[str, str], text: str) -> tuple[tuple[str, str], ...]:
    """The functions of a package that a text names, and the functions that they name in turn."""
    found: dict[str, str] = {}
    texts = [text]
    for source in texts:
        for name in sorted(package.keys() & set(re.findall(r"\w+", source)) - found.keys()):
            found[name] = package[name]
            texts.append(package[name])
    return tuple(sorted(found.items()))
