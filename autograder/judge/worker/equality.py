"""Making an instructor's test refuse an answer that claims to be equal to everything."""

import ast
from itertools import islice
from typing import Any

import numpy as np

GUARD = "_cartlib_guard"
MAX_ITEMS = 100
"""How many items of a container are looked at. A test may compare large containers in a loop."""
HONEST = ("builtins", "numpy", "pandas", "scipy")


def guard(value: Any) -> Any:
    """Return the value, or raise if the value or one of its items claims to equal a new object."""
    found = [value]
    for item in found:
        if isinstance(item, dict):
            found += islice(dict.values(item), MAX_ITEMS - len(found))
        elif type(item) in (list, tuple, set, frozenset):
            found += islice(item, MAX_ITEMS - len(found))
        elif type(item) is np.ndarray and item.dtype == object:
            found += islice(item.flat, MAX_ITEMS - len(found))
        if type(item).__module__.partition(".")[0] not in HONEST and equals_anything(item):
            raise AssertionError(f"a {type(item).__name__} that is equal to everything")
    return value


def equals_anything(item: Any) -> bool:
    try:
        return (item == object()) is True
    except Exception:
        return False


def guarded(tree: ast.Module) -> ast.Module:
    """A test in which each value that is compared passes through `guard`."""
    return ast.fix_missing_locations(Guarding().visit(tree))


class Guarding(ast.NodeTransformer):
    depth = 0
    """How many comparisons, or calls such as `assert_equal`, lie around this node."""

    def visit(self, node: ast.AST) -> Any:
        is_assertion = isinstance(node, ast.Call) and "assert" in ast.unparse(node.func)
        compares = is_assertion or isinstance(node, ast.Compare)
        self.depth += compares
        self.generic_visit(node)
        self.depth -= compares
        match node:
            case ast.Name("ANY"):  # The instructor's own, from unittest.mock.
                return node
            case ast.Call() | ast.Name(ctx=ast.Load()) if self.depth:
                return ast.Call(ast.Name(GUARD, ast.Load()), [node], [])
        return node
