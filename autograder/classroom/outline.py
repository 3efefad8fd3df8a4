"""An assignment as its reader sees it: questions, each with its text and its parts.

All but `guide_of` comes from the handout, and so holds no model answer or hidden test.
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
from autograder.classroom.pictures import KINDS, Album, uri_of
from autograder.classroom.text import fenced
from autograder.rendering import markup
from cartlib.i18n import _

MAX_HEADING = 100
TESTS = (Role.CHECK, Role.TEST)
BLOCKS = MarkdownIt().disable("inline")
HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
PICTURE_ADDRESS = re.compile(r"""(?:\]\(|src=["'])([^\s"')]{1,200})""")
FENCES = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME|HIDDEN TESTS).*\n?", re.MULTILINE)
MARK_SCHEME = re.compile(r"BEGIN MARK SCHEME.*?\n(.*?)^[^\n]*END MARK SCHEME", re.M | re.DOTALL)
LAST_HEADING = re.compile(r".*^(?=#+ )", re.MULTILINE | re.DOTALL)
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


def outline_of(course: Course, assignment: Assignment) -> list[OutlineQuestion]:
    folder = course.folder("source", assignment.name)
    return [found for notebook in assignment.notebooks for found in questions_in(notebook, folder)]


def questions_in(notebook: Notebook, folder: Path) -> list[OutlineQuestion]:
    questions: list[OutlineQuestion] = []
    for part, cells in with_prose(notebook):
        text = HTML_COMMENT.sub("", "\n\n".join(cell["source"] for cell in cells)).strip()
        pictures = pictures_in(cells, folder)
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


def pictures_in(cells: Cells, folder: Path) -> dict[str, str]:
    """By name, the data URI of each picture that the cells show: attached, or from the folder."""
    found: dict[str, str] = {}
    for cell in cells:
        found |= {name: uri_of(forms) for name, forms in cell.get("attachments", {}).items()}
        for name in map(unquote, PICTURE_ADDRESS.findall(cell["source"])):
            if (kind := guess_type(name)[0]) in KINDS and (folder / name).is_file():
                found[name] = uri_of({kind: b64encode((folder / name).read_bytes()).decode()})
    return found


def question_of(part: Part, notebook: Notebook, album: Album) -> str:
    """As Markdown: a task's own text, or the prose above an answer from its last heading on."""
    if part.role == Role.TASK:
        return part_markdown(part.cell["source"], part, album)
    cell = next((cell for cell in notebook.cells if cell["source"] == part.question), {})
    question = album.pasted(LAST_HEADING.sub("", part.question, count=1), cell)
    kept = [line for line in part.cell["source"].splitlines() if line in part.model]
    inside = "" if part.cell["cell_type"] == "code" else "\n".join(kept)
    return f"{question}\n\n{album.pasted(inside, part.cell)}".strip()


def guide_of(part: Part, album: Album) -> str:
    """As Markdown: a task's mark scheme, or the model answer."""
    guide = "\n".join(MARK_SCHEME.findall(part.model)) if part.role == Role.TASK else part.model
    return part_markdown(FENCES.sub("", guide).strip(), part, album)


def part_markdown(text: str, part: Part, album: Album) -> str:
    is_code = part.cell["cell_type"] == "code"
    return fenced(text, "python") if text and is_code else album.pasted(text, part.cell)
