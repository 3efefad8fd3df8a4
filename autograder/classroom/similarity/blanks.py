"""The texts to compare: the places where students write, the given text, and the known answers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from autograder.classroom.assignment import DEFINED, Assignment, Notebook, Part, Role, part_id
from autograder.classroom.similarity.fragments import Fragment, code_fragments, prose_fragments
from autograder.exercises import exercise
from autograder.notebooks import editions
from autograder.syllabus import LESSONS, SOLUTION, functions, solved
from cartlib.i18n import LANGUAGES, get_language, speaking

FENCED = re.compile(r"^(`{3,})(\w*)\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"`([^`\n]+)`")
PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,200}\)")
MARKER = re.compile(r"^[ #]*(BEGIN|END) SOLUTION *\n?", re.MULTILINE)


@dataclass(frozen=True)
class ComparedBlank:
    """A part's code, or its prose. An answer that a person marks can have both."""

    part: Part
    is_code: bool
    given: frozenset[str]
    """The keys of the fragments in the handout and the hints."""
    others: frozenset[str]
    """The functions that other parts ask for. A student may have put them all in one cell."""
    references: list[str]
    """The code of the public worked notebook, in each language."""
    models: list[str]

    def text_in(self, answers: Mapping[str, str]) -> str:
        """The student's text in this blank, from their `Result.answers`."""
        answer = answers.get(self.part.title, "")
        if not self.part.is_manual:
            return answer
        return code_in(answer) if self.is_code else prose_in(answer)

    def fragments(self, text: str) -> list[Fragment]:
        found = code_fragments(text, self.others) if self.is_code else prose_fragments(text)
        return [fragment for fragment in found if fragment.key not in self.given]


def blanks_of(assignment: Assignment) -> list[ComparedBlank]:
    return [blank for notebook in assignment.notebooks for blank in blanks_in(notebook)]


def blanks_in(notebook: Notebook) -> Iterator[ComparedBlank]:
    lessons = {notebook.lesson, *(functions()[name].lesson for name in notebook.exercises)}
    spoken = get_language()
    public = [cell for name in LESSONS if name in lessons for cell in public_cells(name, spoken)]
    texts = [hint for name in notebook.exercises for hint in exercise(name).hints]
    texts += [*notebook.given_texts, *(cell["source"] for cell in notebook.cells)]
    texts += [cell.source for cell in public if not part_id(cell)]
    texts += [SOLUTION.sub("pass", cell.source) for cell in public if cell.cell_type == "code"]
    given = frozenset[str]().union(*map(keys_in, texts))
    asked = {part.id: set(DEFINED.findall(part.cell["source"])) for part in notebook.parts}
    for part in notebook.parts:
        others = frozenset().union(*asked.values()) - asked[part.id]
        known = [cell.source for cell in public if part_id(cell) == part.id]
        models = [MARKER.sub("", text).strip() for text in [*known, part.model]]
        if part.role in (Role.EXERCISE, Role.CODE):
            references = list(map(solved, known)) if part.role == Role.EXERCISE else []
            yield ComparedBlank(part, True, given, others, references, models[-1:])
        elif part.is_manual:
            is_code = part.cell["cell_type"] == "code"
            code = models[-1] if is_code else code_in(models[-1])
            prose = [] if is_code else list(map(prose_in, models))
            yield ComparedBlank(part, True, given, others, [], [code])
            yield ComparedBlank(part, False, given, others, [], prose)


@cache
def public_cells(lesson: str, spoken: str) -> list[Any]:
    """The lesson's cells with their solutions, in the course's language and then in the others."""
    found = []
    for language in sorted(LANGUAGES, key=spoken.__ne__):
        with speaking(language):
            found += editions.notebook(lesson, "graded", has_problems=False).cells
    return found


@lru_cache(maxsize=1000)
def keys_in(given: str) -> frozenset[str]:
    pieces = [given, code_in(given), *INLINE_CODE.findall(given)]
    code = [fragment for piece in pieces for fragment in code_fragments(piece)]
    return frozenset(fragment.key for fragment in [*prose_fragments(given), *code])


def code_in(markdown: str) -> str:
    return "\n\n".join(block[3] for block in FENCED.finditer(markdown) if block[2] == "python")


def prose_in(markdown: str) -> str:
    """The prose alone: without code, printed output and pictures."""
    text = FENCED.sub(lambda block: "" if block[2] in ("python", "output") else block[3], markdown)
    return PICTURE.sub("", text).strip()
