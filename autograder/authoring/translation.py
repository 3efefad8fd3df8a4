"""Keeping translations in step with their English."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from autograder.exercises import Exercise, Question, defined_in, exercise, kinds
from autograder.notebooks import editions
from autograder.syllabus import AUTOGRADER, LESSONS, LIBRARY, exercises, functions
from autograder.translated_code import COMMENT, DOCSTRING, MARKED_STRING
from cartlib.datasets import vocabulary
from cartlib.i18n import translations


def catalogues(language: str) -> dict[Path, list[str]]:
    """Each .po file with its English messages. Handouts omit exercises.po, which has the hints."""
    definitions = set((AUTOGRADER / "exercises").rglob("*.py"))
    random = [e for e in map(exercise, exercises()) if e.summary]
    facts = [fact for e in random for fact in e.bank(0).cases[0].right]
    lessons = [text for lesson in LESSONS for text in lesson_messages(lesson)]
    messages = marked_in(set(AUTOGRADER.rglob("*.py")) - definitions) + marked_in_templates()
    wanted = [
        (LIBRARY, "cartlib", marked_in(LIBRARY.rglob("*.py")) + vocabulary()),
        (AUTOGRADER, "autograder", messages + facts),
        (AUTOGRADER, "exercises", marked_in(definitions) + lessons),
    ]
    found, seen = {}, set[str]()
    for package, name, messages in wanted:
        path = package / "locale" / language / f"{name}.po"
        found[path] = [message for message in dict.fromkeys(messages) if message not in seen]
        seen.update(messages)
    return found


def marked_in(paths: Iterable[Path]) -> list[str]:
    """The text of each `_("…")`. Babel's own extractor misses those inside f-strings."""
    found = []
    for path in sorted(paths):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name("_"), args=[ast.Constant(str(text))]):
                    found.append(text)
    return found


def marked_in_templates() -> list[str]:
    paths = sorted(AUTOGRADER.rglob("templates/*.html"))
    trees = [Environment().parse(path.read_text(encoding="utf-8")) for path in paths]
    return [str(text) for tree in trees for _line, _call, text in extract_from_ast(tree, ["_"])]


def lesson_messages(lesson: str) -> Iterator[str]:
    """A lesson's hints, diagnoses and replies, and the words in its code."""
    for item in map(defined_in(lesson, Exercise).__getitem__, exercises(lesson)):
        yield from (*item.hints, *(mistake.explanation for mistake in item.mistakes))
        yield from filter(None, [item.too_slow])
    for question in defined_in(lesson, Question).values():
        yield from (question.why, question.nudge, *question.wrong.values())
    yield from (kind.title for kind in kinds(lesson).values())
    code = [function.source for function in functions().values() if function.lesson == lesson]
    code += [cell.source for cell in editions.source_cells(lesson) if cell.cell_type == "code"]
    for words in (DOCSTRING, COMMENT):
        yield from words.findall("\n".join(code))
    yield from map(ast.literal_eval, MARKED_STRING.findall("\n".join(code)))


def update_catalogues(language: str) -> Iterator[str]:
    """Rewrite the catalogues for today's English, and yield each missing translation."""
    known = translations(language)
    for path, messages in catalogues(language).items():
        catalogue = Catalog(locale=language, fuzzy=False)
        for message in messages:
            catalogue.add(message, known.get(message, "")).flags.clear()
        with path.open("wb") as file:
            write_po(file, catalogue, width=100, omit_header=True)
        yield from (f"{path}: {message}" for message in messages if message not in known)


def update_prose(lesson: str, language: str) -> Iterator[str]:
    """Put a translation in the order of its English, and yield each missing or outdated block."""
    path = editions.SOURCES / language / f"{lesson}.md"
    english = english_prose(lesson)
    blocks = dict.fromkeys(english, "") | {
        k: text for k, text in editions.translation_blocks(path).items() if text
    }
    path.write_text(
        "\n".join(f"<!-- en:{k} -->\n{text}\n" for k, text in blocks.items()), encoding="utf-8"
    )
    for key, text in blocks.items():
        if not text or key not in english:
            yield f"{path}, {key}: {english.get(key, 'Its English is gone. Delete it.')}"


def english_prose(lesson: str) -> dict[str, str]:
    """A lesson's Markdown cells, by their stamps."""
    cells = editions.source_cells(lesson)
    return {editions.stamp(cell): cell.source for cell in cells if cell.cell_type == "markdown"}
