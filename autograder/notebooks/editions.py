"""From a lesson's one source to its notebooks: worked, for a learner, and for nbgrader."""

import hashlib
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.exercises import exercise, kinds
from autograder.notebooks.problem_cells import with_problems
from autograder.portable.first_cell import first_cell
from autograder.storage import NOTEBOOK_FORMAT
from autograder.syllabus import AUTOGRADER, SOLUTION, Function, functions, solved
from autograder.translated_code import translated_code
from cartlib.i18n import _, get_language

Edition = Literal["worked", "learner", "graded"]

SOURCES = next(
    path
    for path in (AUTOGRADER / "lessons", AUTOGRADER.parent / "lessons" / "source")
    if path.exists()
)
"""The lessons' sources: inside the package in a wheel, and beside it in a checkout."""
WRITTEN_POINTS = 2
STAMP = re.compile(r"^<!-- en:(\w*) -->\n", re.MULTILINE)
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class StaleTranslation(ValueError):
    """A lesson's translation is missing, or older than its English."""


def notebook(
    lesson: str, edition: Edition, has_problems: bool = True, is_portable: bool = False
) -> NotebookNode:
    """An edition of a lesson in the current language, not yet run.

    The graded edition is nbgrader's source version: it has the solutions and the marking guide,
    and it ends with the problems for credit.
    A graded or a portable notebook begins with a cell that finds its zip.
    """
    cells = [cell for source in translated_cells(lesson) for cell in edition_cells(source, edition)]
    setup = language_setup()
    cells += practice_cells(lesson, edition, setup)
    first = next(cell for cell in cells if cell.cell_type == "code")  # Nobody can skip this cell.
    first.source = setup + first.source
    if edition == "graded" and has_problems:
        cells = with_problems(cells, lesson, setup)
    give_ids(cells)
    if edition == "graded" or is_portable:  # Added last, so that it shifts no other cell's id.
        cells.insert(cells.index(first), first_cell(lesson, edition == "graded"))
    return new_notebook(cells=cells, metadata=notebook_metadata(lesson=lesson))


def give_ids(cells: list[NotebookNode]) -> None:
    """Ids that are the same in every build: a cell's `grade_id`, or else its position."""
    for number, cell in enumerate(cells):
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{number}")


def language_setup() -> str:
    """The code that makes cartlib speak the notebook's language."""
    setup = f'import cartlib\n\ncartlib.set_language("{get_language()}")\n\n'
    return "" if get_language() == "en" else setup


def notebook_metadata(**name: str) -> dict[str, Any]:
    """A notebook's metadata, with the name of its `lesson` or its `homework`."""
    about = name | {"language": get_language(), "format": NOTEBOOK_FORMAT}
    return {"kernelspec": KERNEL, "language_info": {"name": "python"}, "cartlib": about}


def source_cells(lesson: str) -> list[NotebookNode]:
    return deepcopy(parse_source((SOURCES / f"{lesson}.md").read_text(encoding="utf-8")))


@cache
def parse_source(text: str) -> list[NotebookNode]:
    """The cells of a source file. Parsing is slow, and grading asks for each lesson many times."""
    return jupytext.reads(text, fmt={"extension": ".md"}).cells


def lesson_title(lesson: str) -> str:
    return translated_cells(lesson)[0].source.partition("\n")[0].lstrip("# ")


def stamp(cell: NotebookNode) -> str:
    """A hash of a cell's English, which its translation carries as `<!-- en:HASH -->`."""
    return hashlib.sha256(cell.source.encode()).hexdigest()[:8]


def translation_blocks(path: Path) -> dict[str, str]:
    """The blocks of a translation, by their stamps."""
    pieces = STAMP.split(path.read_text(encoding="utf-8") if path.exists() else "")
    return dict(zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True))


def translated_cells(lesson: str) -> list[NotebookNode]:
    """The source cells, with their prose in the current language."""
    cells = source_cells(lesson)
    if get_language() == "en":
        return cells
    path = SOURCES / get_language() / f"{lesson}.md"
    blocks = translation_blocks(path)
    for cell in cells:
        if cell.cell_type == "markdown":
            if not blocks.get(stamp(cell)):
                raise StaleTranslation(
                    f"{path} lacks <!-- en:{stamp(cell)} -->: {cell.source[:80]}"
                )
            cell.source = blocks[stamp(cell)]
    return cells


def edition_cells(cell: NotebookNode, edition: Edition) -> Iterator[NotebookNode]:
    """The cells that take a source cell's place in an edition."""
    if "exercise" in cell.metadata:
        yield from exercise_cells(functions()[cell.metadata.exercise], edition)
    elif "given" in cell.metadata:
        yield new_code_cell(translated_code(functions()[cell.metadata.given].source))
    elif "written" in cell.metadata:
        yield from written_cells(cell.source, edition)
    elif cell.cell_type == "code":
        yield new_code_cell(code_source(cell.source, edition), metadata=cell.metadata)
    elif edition in cell.metadata.get("only", edition):
        yield new_markdown_cell(cell.source)


def exercise_cells(function: Function, edition: Edition) -> Iterator[NotebookNode]:
    name, source = function.name, translated_code(function.source)
    marks = grading(f"check_{name}", grade=True, locked=True, points=exercise(name).points)
    if edition == "graded":
        yield new_code_cell(source, metadata=grading(name, solution=True))
        yield new_code_cell(f'check("{name}", graded=True)', metadata=marks)
    elif edition == "learner":
        blank = f"# {_('YOUR CODE HERE')}\n    raise NotImplementedError()"
        yield new_code_cell(SOLUTION.sub(blank, source))
        # A plain `jupyter lab` has nbgrader's Validate, which passes a notebook with no test cells.
        yield new_code_cell(f'check("{name}")', metadata=marks)
    else:
        yield new_code_cell(solved(source))
        yield new_code_cell(f'check("{name}")')


def written_cells(text: str, edition: Edition) -> Iterator[NotebookNode]:
    """The model answer and its marking guide: shown, folded away, or for the instructor alone."""
    if edition == "graded":
        marks = grading("written", solution=True, grade=True, points=WRITTEN_POINTS)
        yield new_markdown_cell(f"BEGIN SOLUTION\n\n{text}\n\nEND SOLUTION", metadata=marks)
        return
    if edition == "learner":
        yield new_markdown_cell(answer_prompt())
    yield new_markdown_cell(
        f"<details><summary>{_('A model answer')}</summary>\n\n{text}\n\n</details>"
    )


def practice_cells(lesson: str, edition: Edition, setup: str) -> list[NotebookNode]:
    """A lesson's closing cells. The worked edition stores its outputs, so its problem is fixed."""
    if edition == "graded":
        return []
    text = _(
        "## Practice\n\nEach time that you run the cell below, it sets a problem from this lesson "
        "with new numbers, to work by hand. To choose the kind, give its name:\n\n{kinds}\n\n"
        "`practice()` picks what you have got wrong or not yet tried, from all your lessons so far."
    )
    line = _('- `practice("{name}")`: {title}')
    names = [line.format(name=kind.name, title=_(kind.title)) for kind in kinds(lesson).values()]
    call = f'practice("{lesson}"{", seed=0" if edition == "worked" else ""})'
    return [
        new_markdown_cell(text.format(kinds="\n".join(names))),
        new_code_cell(f"{setup}from autograder import practice\n\n{call}"),
    ]


OTHER_PROMPTS = (
    "YOUR ANSWER HERE",
    "在此作答",
    "*Double-click this cell and write your answer here.*",
    "*双击这个单元格，在这里写下你的回答。*",
)
"""The other texts of an empty written answer, in nbgrader's handouts and in stored notebooks."""


def answer_prompt() -> str:
    """The text of an empty written answer.

    The text avoids asking for a double-click, which can leave JupyterLab taking keys as shortcuts.
    """
    return _("*Click here and press Enter. When the cursor blinks, replace this with your answer.*")


def grading(grade_id: str, **flags: Any) -> dict[str, Any]:
    """A cell's nbgrader metadata."""
    defaults = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"schema_version": 3, "grade_id": grade_id} | defaults | flags}


def code_source(source: str, edition: Edition) -> str:
    """An ordinary cell's code in an edition.

    Only the worked edition answers `work_out`, and only the learner's imports from my_cartlib.
    """
    source = translated_code(source)
    if edition != "worked":
        source = re.sub(r'^(work_out\("\w+"), .*\)$', r"\1, ...)", source, flags=re.MULTILINE)
    return source if edition == "learner" else source.replace("from my_cartlib ", "from cartlib ")
