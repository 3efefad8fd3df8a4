"""Keeping translations in step with their English."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from autograder import editions
from autograder.exercises import Exercise, Question, defined_in
from autograder.syllabus import LESSONS, LIBRARY, functions
from cartlib.i18n import translations

ROOT = LIBRARY.parent


def catalogue_of(path: Path, language: str) -> Path:
    """The catalogue that holds a source file's messages."""
    package, *parts = path.resolve().relative_to(ROOT).with_suffix("").parts
    return ROOT / package / "locale" / language / f"{'.'.join(parts)}.po"


def messages(path: Path) -> list[str]:
    """The English of a source file. An exercise module also answers for its lesson's code."""
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:  # Babel's own extractor misses calls inside f-strings.
            case ast.Call(func=ast.Name("_"), args=[ast.Constant(str(text))]):
                found.append(text)
    for lesson, module in LESSONS.items():
        if path.as_posix().endswith((f"exercises/{module}.py", f"exercises/{module}/__init__.py")):
            found += lesson_messages(lesson)
    return list(dict.fromkeys(found))


def lesson_messages(lesson: str) -> Iterator[str]:
    for exercise in defined_in(lesson, Exercise).values():
        yield from (*exercise.hints, *(mistake.explanation for mistake in exercise.mistakes))
        yield from filter(None, [exercise.too_slow])
        yield from exercise.bank(0).cases[0].right if exercise.summary else ()
    for question in defined_in(lesson, Question).values():
        yield from (question.why, question.nudge, *question.wrong.values())
    code = [function.source for function in functions().values() if function.lesson == lesson]
    code += [cell.source for cell in editions.source_cells(lesson) if cell.cell_type == "code"]
    found: list[str] = []
    editions.translated_code("\n".join(code), lambda text: found.append(text) or text)  # type: ignore[func-returns-value]
    yield from found


def update_catalogue(path: Path, language: str, new: dict[str, str]) -> list[str]:
    """Rewrite a source file's catalogue for today's English. Returns what is still untranslated."""
    known = translations(language) | new
    english = messages(path)
    catalogue = Catalog(locale=language, fuzzy=False)
    for message in english:
        catalogue.add(message, known.get(message, "")).flags.clear()
    if english:
        with catalogue_of(path, language).open("wb") as file:
            write_po(file, catalogue, width=100, omit_header=True)
    return [message for message in english if message not in known]


def update_prose(lesson: str, language: str) -> list[str]:
    """Put a translation in the order of its English, with a gap for each new or changed cell.

    Translations of English that has gone are kept at the end, to be reworked and then deleted.
    Returns the English that is still untranslated.
    """
    path = editions.SOURCES / language / f"{lesson}.md"
    prose = editions.prose(path)
    cells = {
        editions.stamp(c): c.source
        for c in editions.source_cells(lesson)
        if c.cell_type == "markdown"
    }
    blocks = dict.fromkeys(cells, "") | {key: text for key, text in prose.items() if text}
    path.write_text(
        "\n".join(f"<!-- en:{key} -->\n{text}\n" for key, text in blocks.items()), encoding="utf-8"
    )
    return [f"<!-- en:{key} -->\n{english}" for key, english in cells.items() if not blocks[key]]
