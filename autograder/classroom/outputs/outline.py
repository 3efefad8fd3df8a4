"""An assignment as its reader sees it: questions, each with its text and its parts.

All of it comes from the handout, so it holds no model answer, mark scheme or hidden test.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from autograder.classroom.assignment import Assignment, Cells, Notebook, Part, Role, part_id
from autograder.classroom.course import Course
from autograder.rendering import markup
from cartlib.i18n import _

MAX_HEADING = 100
TESTS = (Role.CHECK, Role.TEST)
BLOCKS = MarkdownIt().disable("inline")
HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
PICTURE_ADDRESS = re.compile(r"""(?:\]\(|src=["'])([^\s"')]{1,200})""")
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!])(?<!etc\.)\s+(?=[A-Z])|(?<=[。？！])")


@dataclass
class OutlineQuestion:
    notebook: str
    heading: Markup
    text: Markup
    parts: list[Part]
    prefaces: dict[str, Markup] = field(default_factory=dict)
    """By the key of a test cell: the prose between it and the part above."""

    @property
    def graded(self) -> list[Part]:
        return [part for part in self.parts if part.points is not None]


def questions_of(course: Course, assignment: Assignment) -> list[OutlineQuestion]:
    folder = course.folder("source", assignment.name)
    return [found for notebook in assignment.notebooks for found in questions_in(notebook, folder)]


def questions_in(notebook: Notebook, folder: Path) -> list[OutlineQuestion]:
    questions: list[OutlineQuestion] = []
    for part, cells in with_prose(notebook):
        text = HTML_COMMENT.sub("", "\n\n".join(cell["source"] for cell in cells)).strip()
        pictures = attached_pictures(cells) | picture_files(text, folder)
        if questions and continues(questions[-1], part, text):
            questions[-1].parts.append(part)
            if text and part.role == Role.TEST:
                questions[-1].prefaces[part.key] = markup.markdown(text, pictures)
            continue
        heading, text = headed(text, is_exercise=part.role == Role.EXERCISE)
        heading = heading or Markup.escape(_("Question {n}").format(n=len(questions) + 1))
        shown = markup.markdown(text, pictures) if text else Markup()
        questions.append(OutlineQuestion(notebook.name, heading, shown, [part]))
    return questions


def with_prose(notebook: Notebook) -> Iterator[tuple[Part, Cells]]:
    """Each part with the Markdown cells that ask its question."""
    parts = {part.id: part for part in notebook.parts}
    prose: list[Mapping[str, Any]] = []
    for cell in notebook.cells:
        part = parts.get(part_id(cell) or "")
        if part is None and cell["cell_type"] == "markdown":
            follows_title = len(prose) == 1 and prose[0]["source"].startswith("# ")
            # A lesson teaches between its questions, so only the last cell asks.
            prose = [cell] if notebook.lesson or follows_title else [*prose, cell]
        elif part:
            yield part, [cell] if part.role == Role.TASK else prose
            prose = []


def continues(question: OutlineQuestion, part: Part, text: str) -> bool:
    """Does the part belong to the question above it?"""
    if part.role in TESTS:
        return part.role == Role.CHECK or not headings(text)
    return not text and question.parts[-1].role != Role.CHECK


def headings(text: str) -> list[tuple[str, int, str]]:
    """The tag of each heading, the number of the line below it, and its words."""
    tokens = BLOCKS.parse(text)
    return [
        (token.tag, token.map[1], tokens[i + 1].content)
        for i, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]


def headed(text: str, is_exercise: bool) -> tuple[Markup, str]:
    """A question's heading, and the rest of its text. With no heading, the first words serve."""
    if found := headings(text)[::-1]:
        # An exercise follows a lesson's prose. Other questions may have subheadings, as "Hint".
        _tag, below, words = found[0] if is_exercise else min(found, key=lambda h: h[0])
        return markup.line(words), "\n".join(text.split("\n")[below:]).strip()
    first_line = text.partition("\n")[0]
    sentence = SENTENCE_END.split(first_line)[0]
    is_whole = sentence != first_line or text[len(sentence) :][:2] in ("", "\n\n")
    cuts_markup = any(sentence.count(sign) % 2 for sign in ("**", "$", "`"))
    has_picture = bool(PICTURE_ADDRESS.search(sentence))
    if is_whole and len(sentence) <= MAX_HEADING and not cuts_markup and not has_picture:
        return markup.line(sentence), text.removeprefix(sentence).strip()
    words = " ".join(markup.markdown(text).striptags().split())
    return Markup.escape(f"{words[: MAX_HEADING // 2].strip()}…" if words else ""), text


def attached_pictures(cells: Cells) -> dict[str, str]:
    return {
        name: data_uri(kind, data.encode())
        if data.startswith("<")
        else f"data:{kind};base64,{data}"
        for cell in cells
        for name, forms in cell.get("attachments", {}).items()
        for kind, data in forms.items()
        if kind.startswith("image/")
    }


def picture_files(text: str, folder: Path) -> dict[str, str]:
    """The pictures that the text shows from the assignment's folder."""
    paths = {name: folder / name for name in map(unquote, PICTURE_ADDRESS.findall(text))}
    return {
        name: data_uri(kind, path.read_bytes())
        for name, path in paths.items()
        if (kind := guess_type(path.name)[0] or "").startswith("image/") and path.is_file()
    }


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
