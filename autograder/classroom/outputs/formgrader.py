"""The notebook that the formgrader shows: only answers, verdicts, questions and marking guides.

It is made anew, so nothing that a student did to cells, metadata or outputs can reach the page.
"""

import html
import json
from collections.abc import Iterator, Mapping
from typing import Any

from autograder import storage
from autograder.classroom.assignment import Assignment, Notebook, Part, Role
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outline import guide_of, question_of
from autograder.classroom.pictures import Album
from autograder.classroom.records import Result
from autograder.notebooks.editions import KERNEL
from autograder.rendering.markup import markdown
from cartlib.i18n import _

PAGE_STYLE = """<style>
#notebook .prompt, #notebook .anchor-link { display: none }
#notebook .output_wrapper { margin: -0.6em 0 2.5em }
#notebook td, #notebook th { padding: 0 1.5em 0.4em 0 }
#notebook .written { overflow-wrap: anywhere }
#notebook .written pre { white-space: pre-wrap; margin: 0.5em 0; padding: 0.5em; background: #eee }
#notebook .written pre code { background: none }
#notebook .guide { border-left: 4px solid #ccc; padding-left: 1em; margin-bottom: 2.5em }
</style>"""


def write_marked_notebooks(course: Course, assignment: Assignment, mark: Mark) -> None:
    for notebook in assignment.notebooks:
        path = course.notebook("autograded", assignment.name, mark.student, notebook.name)
        storage.write(path, marked_notebook(notebook, mark))


def marked_notebook(notebook: Notebook, mark: Mark) -> str:
    """The formgrader's notebook. The parts that a person must mark come first."""
    result, cells = mark.result, [prose(PAGE_STYLE)]
    if result.fault:
        cells.append(prose(notice(_("This needs review. {cause}").format(cause=result.fault))))
    manual = [part for part in notebook.parts if part.is_manual]
    cells += [cell for part in manual for cell in manual_cells(part, notebook, result)]
    if notes := result.notes.get(notebook.name):
        heading = _("What else the student wrote")
        cells.append(prose(html_block(f"### {heading}\n\n{notes}", result.pictures, "guide")))
    cells += [judged_cell(part, mark) for part in notebook.parts if not part.is_manual]
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def manual_cells(part: Part, notebook: Notebook, result: Result) -> Iterator[dict[str, Any]]:
    album = Album({})
    yield prose(html_block(question_of(part, notebook, album), album.pictures))
    if answer := result.answers.get(part.key):
        shown = html_block(answer, result.pictures)
    else:
        shown = notice(result.doubts.get(part.key) or _("No answer."))
    yield prose(shown) | {"metadata": {"nbgrader": part.cell["metadata"]["nbgrader"]}}
    if guide := guide_of(part, album):
        heading = _("Mark scheme") if part.role == Role.TASK else _("A model answer")
        yield prose(html_block(f"### {heading}\n\n{guide}", album.pictures, "guide"))


def judged_cell(part: Part, mark: Mark) -> dict[str, Any]:
    """An answer in code or its tests, hidden tests included, with the ruling below."""
    result = mark.result
    cell, answer = part.cell, result.answers.get(part.key)
    if part.role == Role.TEST:
        cell = cell | {"source": part.model}
    elif answer is not None and cell["cell_type"] == "code":
        cell = cell | {"source": answer}
    elif answer is not None:
        cell = cell | {"source": html_block(answer, {})}
    if part.points is not None and (ruling := result.rulings.get(part.title)):
        doubt = mark.doubt(part)
        warning = notice(f"{doubt} {mark.worth(part)}".replace("`", "")) if doubt else ""
        data = {"text/html": warning + ruling.html, "text/plain": ruling.status}
        cell = cell | {"outputs": [{"output_type": "display_data", "data": data, "metadata": {}}]}
    return cell


def prose(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def html_block(text: str, pictures: Mapping[str, str], style: str = "") -> str:
    """The formgrader reads a cell as Markdown, but leaves one line of HTML as it is."""
    return f'<div class="written {style}">{markdown(text, pictures)}</div>'


def notice(text: str) -> str:
    return f'<div class="alert alert-warning">{html.escape(" ".join(text.split()))}</div>'
