"""Finding the earlier statements that could have made or changed a name's value.

Nothing here decides what code means. It only leaves out statements that cannot matter, and Python
runs the rest, whole and in order.
"""

from collections.abc import Iterable
from copy import deepcopy
from typing import NamedTuple

from autograder.judge.reading.statements import ANY, CodeStatement, Names, StatementKind


class Value(NamedTuple):
    """The facts that are known of a name's value without running anything."""

    step: int = -1
    """The last statement that may have made or changed the value."""
    reads: Names = Names()
    """The globals that a call of the value may read or assign."""
    binds: Names = Names()
    """The globals that a call of the value may assign."""
    is_inert: bool = True
    is_variable: bool = False
    is_data: bool = False
    """Does the value come from one of the lessons' data sets?"""


UNKNOWN = Value()


class Flow:
    """Follows statements in order.

    A cautious flow takes any use of a list, an array or an object as a possible change, to that
    value and to every value that may share a part with it. An incautious flow sees only plain
    changes.
    """

    def __init__(self, cautious: bool = True) -> None:
        self.cautious = cautious
        self.statements: list[CodeStatement] = []
        self.needs: list[set[int]] = []
        """For each statement, the earlier statements that it builds on."""
        self.values: dict[str, Value] = {}
        self.sharing: dict[str, set[str]] = {}
        """For each name, the names whose values may have a part in common with its own."""

    def copy(self) -> "Flow":
        other = Flow(self.cautious)
        other.statements, other.needs = list(self.statements), list(self.needs)
        other.values, other.sharing = dict(self.values), deepcopy(self.sharing)
        return other

    def __getitem__(self, name: str) -> Value:
        return self.values.get(name, UNKNOWN)

    def add(self, statement: CodeStatement) -> None:
        reached = self.reach(statement.reads)
        binds, changes = self.effects(statement, reached)
        replaced = statement.binds if statement.replaces else Names()
        self.needs.append(self.steps(reached | changes | (binds - replaced) | (binds & {ANY})))
        made = self.made_by(statement)
        for name in replaced:
            self.sharing.pop(name, set()).discard(name)
            self.values.pop(name, None)
        for name in binds | changes:
            old = self[name]
            new = made._replace(reads=made.reads | old.reads, binds=made.binds | old.binds)
            if name not in binds:
                new = new._replace(is_variable=old.is_variable, is_data=old.is_data)
            self.values[name] = new
        if not statement.is_inert:
            self.share(binds | changes)
        elif held := {name for name in statement.reads if not self[name].is_inert}:
            self.share(binds | held)  # A default argument.
            self.values |= {name: self[name]._replace(is_inert=False) for name in binds}
        self.statements.append(statement)

    def effects(self, statement: CodeStatement, reached: set[str]) -> tuple[set[str], set[str]]:
        """The names that a statement may bind, and the names whose values it may change."""
        binds, changes = set(statement.binds), set(statement.changes)
        if self.cautious and not statement.is_inert:
            binds.update(*(self[name].binds for name in reached))
            changes.update(name for name in reached if not self[name].is_inert)
            changes.update(*(self.sharing.get(name, ()) for name in changes))
        return binds, changes

    def made_by(self, statement: CodeStatement) -> Value:
        """A statement's result may be, or hold, any function that it defines or reads."""
        parts = [self[name] for name in statement.reads]
        return Value(
            step=len(self.statements),
            reads=statement.reads_later.union(statement.binds_later, *(p.reads for p in parts)),
            binds=statement.binds_later.union(*(part.binds for part in parts)),
            is_inert=statement.is_inert,
            is_variable=statement.kind in (StatementKind.LITERAL, StatementKind.OTHER),
            is_data="datasets" in statement.reads or any(part.is_data for part in parts),
        )

    def share(self, names: set[str]) -> None:
        group = names.union(*(self.sharing.get(name, ()) for name in names))
        self.sharing |= dict.fromkeys(group, group)

    def reach(self, names: Iterable[str]) -> set[str]:
        """These names, and every name that their values may use when called."""
        reached = set(names)
        waiting = list(reached)
        while waiting:
            new = self[waiting.pop()].reads - reached
            reached |= new
            waiting += new
        return reached

    def steps(self, names: set[str]) -> set[int]:
        """The last statements that may have touched these names."""
        steps = {self[name].step for name in names}
        if steps and self[ANY].step > min(steps):
            steps.add(self[ANY].step)
        return steps - {-1}

    def behind(self, names: Iterable[str]) -> tuple[CodeStatement, ...]:
        """The statements that must run for these functions to do what they would do now."""
        needed = self.steps(self.reach(names))
        for step in reversed(range(len(self.statements))):
            if step in needed:
                needed |= self.needs[step]
        return tuple(self.statements[step] for step in sorted(needed))
