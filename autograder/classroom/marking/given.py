"""Telling the text that a student was given from the text that they typed, despite rewording."""

import keyword
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from functools import cache, cached_property
from itertools import count, islice, pairwise

from autograder.classroom.assignment import Cells, Notebook, Part, part_id
from autograder.classroom.text import squeezed
from autograder.notebooks import editions
from autograder.notebooks.saved import SavedCell
from cartlib.i18n import LANGUAGES, speaking

TOKEN = re.compile(r"[A-Za-z0-9]+|\n|\S")
"""A word, a line's end or any other character: Chinese has no spaces."""
COMMENT = re.compile(r"(^|\s)#+\s*\w")
TWO_LETTERS = re.compile(r"[^\W\x00-\x7f]{2}")
PRACTICE = re.compile(
    r'^(- `practice\("\w+"\)`: .*|from autograder import practice|practice\([^)\n]*\))$\n?',
    re.MULTILINE,
)
"""Our lines at the end of a public edition, which differ with the edition and the version."""
MIN_SHARED = 0.5
"""A cell that has this much of a given cell can be another wording of it."""
MAX_REWORDING = 6
"""Tokens that rewording may put in the middle of a line, beyond all that it takes out."""
MAX_TOKENS = 3000
MAX_COMPARISONS = 200
"""How many lines are compared with every given line. Further lines count as the student's."""

Pairs = set[tuple[str, str]]


@dataclass(frozen=True)
class GivenCell:
    text: str
    is_code: bool
    label: str
    above: frozenset[str] | None
    """The ids of the parts above the cell. None for a cell that students fill in: it marks no
    place."""


class Given:
    """Which of a student's cells came with the notebook. They may hand in any edition."""

    def __init__(self, notebook: Notebook, cells: list[SavedCell]) -> None:
        if notebook.lesson:
            cells = [replace(cell, text=PRACTICE.sub("", cell.text)) for cell in cells]
        self.notebook, self.cells = notebook, cells
        self.handout = given_cells(notebook.cells)
        self.editions = editions_of(notebook.lesson) if notebook.lesson else []
        self.known = dict.fromkeys(editions.OTHER_PROMPTS, GivenCell("", False, "", None))
        self.known |= {squeezed(t): GivenCell(t, False, "", None) for t in notebook.given_texts}
        for edition in [*self.editions, self.handout]:
            self.known |= {squeezed(cell.text): cell for cell in edition}
        self.texts = [squeezed(cell.text) for cell in cells]
        self.originals = {k: self.known[t] for k, t in enumerate(self.texts) if t in self.known}
        """By position: the given cell of which the student's cell is a copy, in any wording."""
        self.comparisons = count()
        self.match_blanks()
        self.match_reworded()

    def match_blanks(self) -> None:
        """An answer's cell may hold its question too, which may have been reworded."""
        for part in self.notebook.parts:
            blank, stub = part.cell["source"], stub_of(part)
            for k, cell in enumerate(self.cells) if part.is_manual and stub else ():
                has_stub = k not in self.originals and all(line in cell.text for line in stub)
                if has_stub and not added(blank, cell.text):
                    self.originals[k] = self.known[squeezed(blank)]

    def match_reworded(self) -> None:
        """Find each given cell that is not there word for word."""
        held, exact = set(self.texts), {squeezed(cell.text) for cell in self.handout}
        blanks = {cell.label for cell in self.handout if cell.above is None}
        free = {
            k: pairs(cell.text)
            for k, cell in enumerate(self.cells)
            if self.texts[k] and self.texts[k] not in exact and cell.label not in blanks
        }
        missing = [c for c in self.handout if c.above is not None and squeezed(c.text) not in held]
        unmatched = {given.label: given for given in missing if not self.match(given, free)}
        free = {k: found for k, found in free.items() if k not in self.originals}
        for given in max(self.editions, key=self.count_held, default=[]):
            is_fixed = given.above is not None or not (given.is_code or given.label == "written")
            if is_fixed and squeezed(given.text) not in held | exact:
                self.match(given, free)
        # The editions number their cells differently, so ids tell only in a copy of the handout.
        if any(cell.label in blanks for cell in self.cells):
            labels = {k: self.cells[k].label for k in free if self.cells[k].label}
            self.originals |= {k: unmatched[id] for k, id in labels.items() if id in unmatched}

    def count_held(self, edition: list[GivenCell]) -> int:
        return len({squeezed(cell.text) for cell in edition}.intersection(self.texts))

    def match(self, given: GivenCell, free: dict[int, Pairs]) -> bool:
        """Match the given cell with the free cell that is most like it, if any is alike."""
        wanted = pairs(given.text)
        alike = [k for k in free if self.cells[k].is_code == given.is_code]
        alike = [k for k in alike if len(wanted & free[k]) >= MIN_SHARED * len(wanted) > 0]
        if alike:
            best = min(alike, key=lambda k: (len(wanted - free[k]), len(free[k])))
            self.originals[best] = given
            del free[best]
        return bool(alike)

    def typed(self, k: int) -> str:
        """The text that the student has put in the cell at this position."""
        text, original = self.cells[k].text, self.originals.get(k)
        if not self.texts[k] or self.texts[k] in self.known:
            return ""
        return text if original is None else added(original.text, text)

    def prose_in(self, code: str) -> str:
        """The comments and sentences that a student has put among code."""
        lines = (line.strip() for line in code.splitlines())
        new = (line for line in lines if line not in self.lines and is_prose(line))
        return "\n".join(line for line in new if not self.is_reworded(line))

    def is_reworded(self, line: str) -> bool:
        code, _hash, comment = line.partition("#")
        if comment in self.comments and not is_prose(code):
            return True
        if next(self.comparisons) >= MAX_COMPARISONS:
            return False
        like = get_close_matches(line, self.prose_lines, n=1, cutoff=0.75)
        return bool(like) and not added(like[0], line)

    @cached_property
    def lines(self) -> set[str]:
        texts = [cell.text for edition in [*self.editions, self.handout] for cell in edition]
        texts += self.notebook.given_texts
        texts += [part.model for part in self.notebook.parts if not part.is_manual]
        return {line.strip() for text in texts for line in text.splitlines()}

    @cached_property
    def comments(self) -> set[str]:
        return {line.partition("#")[2] for line in self.lines} - {""}

    @cached_property
    def prose_lines(self) -> list[str]:
        return sorted(filter(is_prose, self.lines))


def added(given: str, text: str) -> str:
    """The text that was typed into a given text, from the first addition to the last.

    Someone who rewords swaps words for others. Someone who answers adds to the end of a line,
    starts a new line, fills in a ____ or writes at length.
    """
    old = TOKEN.findall(given.strip())
    new = list(islice(TOKEN.finditer(text := text.strip()), MAX_TOKENS))
    words = [token[0] for token in new]
    if len(words) == MAX_TOKENS or len(set(old) & set(words)) < MIN_SHARED * len(set(old)):
        return text.removeprefix(given.strip()).strip()
    spans, edits = [], SequenceMatcher(None, old, words, False).get_opcodes()
    removed = sum(i_end - i for kind, i, i_end, _j, _j_end in edits if kind != "equal")
    for kind, i, i_end, j, j_end in edits:
        ends_line = j_end == len(words) or "\n" in words[j : j_end + 1]
        is_long = kind != "equal" and j_end - j > removed + MAX_REWORDING
        fills_in = kind == "replace" and set(old[i:i_end]) <= set("_…")
        has_words = any(word.isalnum() for word in words[j:j_end])
        if has_words and (is_long or fills_in or (kind == "insert" and ends_line)):
            spans.append((new[j].start(), new[j_end - 1].end()))
    return text[spans[0][0] : spans[-1][1]].strip() if spans else ""


def pairs(text: str) -> Pairs:
    """The pairs of neighbouring words. Only two wordings of one text share many of these pairs."""
    return set(pairwise(TOKEN.findall(text)))


def is_prose(line: str) -> bool:
    """Python itself never has two names side by side."""
    if line.startswith(("%", "!")):
        return False
    words = [word.strip("\"'.") for word in line.replace('("', " ( ").split()]
    names = [word.isalpha() and not keyword.iskeyword(word) for word in words]
    return bool(COMMENT.search(line) or TWO_LETTERS.search(line)) or any(map(all, pairwise(names)))


def stub_of(part: Part) -> list[str]:
    """The lines that stand in a handout where the model answer was."""
    return [line.strip() for line in part.cell["source"].splitlines() if line not in part.model]


def given_cells(cells: Cells) -> list[GivenCell]:
    found, above = [], frozenset[str]()
    for cell in cells:
        about = cell["metadata"].get("nbgrader", {})
        label = about.get("grade_id") or cell.get("id", "")
        place = None if about.get("solution") or not cell["source"].strip() else above
        found.append(GivenCell(cell["source"], cell["cell_type"] == "code", label, place))
        above |= set(filter(None, [part_id(cell)]))
    return found


@cache
def editions_of(lesson: str) -> list[list[GivenCell]]:
    """A lesson in each language: a learner's edition, which marks no place, and then a class's."""
    found = []
    for language in LANGUAGES:
        with speaking(language):
            learner = editions.notebook(lesson, "learner", is_portable=True).cells
            labels, loose = {editions.answer_prompt(): "written"}, []
            for cell in learner:
                text, is_code = PRACTICE.sub("", cell.source), cell.cell_type == "code"
                loose.append(GivenCell(text, is_code, labels.get(cell.source, ""), None))
            found += [loose, given_cells(editions.notebook(lesson, "graded").cells)]
    return found
