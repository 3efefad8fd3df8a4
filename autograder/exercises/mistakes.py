"""From a catalogued mistake's source to its variants, as functions and as students' answers."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeGuard

from autograder.judge.reading.program import Program, Request


@dataclass(frozen=True)
class Mistake:
    """One variant of a wrong function, as a student might write it."""

    name: str
    explanation: str
    written: Callable[..., Any]
    """The function as the catalogue has it."""
    option: int
    """Which of the expressions in `either(…)` this variant takes."""

    @cached_property
    def definition(self) -> ast.FunctionDef:
        return TakeOption(self.option).visit(deepcopy(definition_of(self.written)))

    @cached_property
    def function(self) -> Callable[..., Any]:
        module, names = ast.Module([self.definition], []), dict(self.written.__globals__)
        exec(compile(module, inspect.getfile(self.written), "exec"), names)
        return names[self.definition.name]

    def as_answer(self, exercise: str) -> str:
        """The variant as a student's answer to the exercise, with the helpers that it needs."""
        cells = [*bare_sources(self.written.__module__), ast.unparse(self.definition)]
        return renamed_code(cells, self.definition.name, exercise)


def variants(function: Callable[..., Any], explained_by: Callable[..., Any]) -> list[Mistake]:
    """The variants of a wrong function, under the name and the docstring of `explained_by`."""
    calls = filter(is_either, ast.walk(definition_of(function)))
    count = max((len(call.args) for call in calls), default=1)
    explanation = " ".join(str(explained_by.__doc__).split())
    return [Mistake(explained_by.__name__, explanation, function, k) for k in range(count)]


def is_either(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "either"


@dataclass
class TakeOption(ast.NodeTransformer):
    """Replaces `either(…)` with one of its arguments."""

    option: int

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return node.args[self.option] if is_either(node) else self.generic_visit(node)


def as_answer(function: Callable[..., Any], exercise: str) -> str:
    """Any function's code as a student's answer to an exercise, with the helpers that it needs."""
    return renamed_code(bare_sources(function.__module__), function.__name__, exercise)


def renamed_code(cells: list[str], name: str, new_name: str) -> str:
    """The last definition of a name in the cells, and the code that it needs, under a new name."""
    code = Program(cells).code(Request(name, cautious=False)).source
    return re.sub(rf"(?<!\.)\b{name}\b", new_name, code)


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef:
    body = bare_module(function.__module__).body
    return next(n for n in body if isinstance(n, ast.FunctionDef) and n.name == function.__name__)


@cache
def bare_module(name: str) -> ast.Module:
    """A module's syntax tree, in which no function has decorators or a docstring."""
    module = ast.parse(inspect.getsource(sys.modules[name]))
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    return module


@cache
def bare_sources(name: str) -> list[str]:
    """A module's bare source, after the sources that it imports from its own package."""
    package, imported, own = name.rpartition(".")[0], [], []
    for node in bare_module(name).body:
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith(package):
            imported += bare_sources(str(node.module))
        else:
            own.append(node)
    return [*imported, ast.unparse(ast.Module(own, []))]
