"""The small pieces that two answers can have in common, wherever in them they stand."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from autograder.judge.reading.cells import UNREADABLE, parse

HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|(?<![\\A-Za-z])[^\W\d_{HAN}]{{2,}}")
"""A word. Numbers, symbols and LaTeX commands do not count: all right calculations share them."""
PHRASE = 6
"""The length of a phrase, where a Chinese character is 1 and a word is 2."""
COMMENT = re.compile(r"#.*")
MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
IGNORED = (ast.Import, ast.ImportFrom, ast.arguments, ast.Pass)
IGNORED_FIELDS = ("annotation", "returns", "decorator_list")


class Fragment(NamedTuple):
    key: str
    start: int
    end: int
    size: float = 1
    is_wording: bool = False
    """Is the fragment a name or a comment? Sharing such a fragment is evidence, but changing it is
    no sign of own work."""


def prose_fragments(text: str) -> Iterator[Fragment]:
    """The phrase that starts at each word, whatever its capitals and punctuation."""
    words = list(WORD.finditer(text))
    spelt = [unicodedata.normalize("NFKC", word[0]).casefold() for word in words]
    lengths = [min(len(word), 2) for word in spelt]
    for first, word in enumerate(words):
        totals = enumerate(accumulate(lengths[first : first + PHRASE]), start=first)
        last = next((k for k, total in totals if total >= PHRASE), None)
        if last is not None:
            phrase = " ".join(spelt[first : last + 1])
            yield Fragment(phrase, word.start(), words[last].end(), lengths[first] / 2)


@lru_cache(maxsize=1000)  # The report needs the fragments of a match again.
def code_fragments(code: str, others: frozenset[str] = frozenset()) -> list[Fragment]:
    """The fragments of code, without the functions in `others`. Unreadable code counts as prose."""
    try:
        tree = parse(MAGIC.sub(lambda magic: " " * len(magic[0]), code))
        tree.body = [node for node in tree.body if getattr(node, "name", None) not in others]
        fragments = list(Shapes(tree, code).fragments())
    except UNREADABLE:
        return list(prose_fragments(code))
    for comment in COMMENT.finditer(code):
        for phrase in prose_fragments(comment[0]):
            fragments.append(Fragment(f"#{phrase.key}", *comment.span(), phrase.size, True))
    return fragments


class Shapes:
    """Each node of a syntax tree, with its children and theirs, and with variables unnamed.

    No shape reaches from one statement into another, so moving or adding some leaves the rest.
    """

    def __init__(self, tree: ast.Module, code: str) -> None:
        self.lines = [0, 0, *(end.end() for end in re.finditer(r"\r\n?|\n|\Z", code))]
        self.children: dict[ast.AST, list[ast.AST]] = {}
        self.add(tree)
        self.bound = {name for node in self.children if (name := name_bound_by(node))}
        self.bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        self.called = {node.func for node in self.children if isinstance(node, ast.Call)}
        self.labels = {node: self.label(node) for node in self.children}

    def add(self, node: ast.AST) -> None:
        found = [
            child
            for field, value in ast.iter_fields(node)
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST) and field not in IGNORED_FIELDS and counts(child)
        ]
        self.children[node] = [child for child in found if not isinstance(child, ast.stmt)]
        for child in found:
            self.add(child)

    def label(self, node: ast.AST) -> str:
        match node:
            case ast.Name(name) if node in self.called and name not in self.bound:
                return name
            case ast.Attribute(attr=name) | ast.keyword(arg=name):
                return f".{name}"
            case ast.Constant(value):
                return "text" if isinstance(value, str) else repr(value)
        return type(node).__name__

    def shape(self, node: ast.AST, depth: int = 2) -> str:
        children = self.children[node] if depth else []
        inside = ",".join(self.shape(child, depth - 1) for child in children)
        return f"{self.labels[node]}({inside})"

    def fragments(self) -> Iterator[Fragment]:
        for node, children in self.children.items():
            if isinstance(node, ast.stmt | ast.expr):
                line = self.lines[node.lineno], self.lines[node.lineno + 1]
                if children:
                    yield Fragment(self.shape(node), *line)
                if name := name_bound_by(node):
                    yield Fragment(f"={name}", *line, is_wording=True)


def counts(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return not (is_docstring or isinstance(node, (*IGNORED, ast.expr_context)))


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
            return name
    return None
