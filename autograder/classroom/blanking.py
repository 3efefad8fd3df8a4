"""Blanking a source notebook with nbgrader, which also enters its cells in the gradebook."""

from contextlib import chdir
from copy import deepcopy
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError
from nbgrader.preprocessors import ClearSolutions, SaveCells

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.gradebook.cells import SyncCells
from autograder.errors import UserError
from autograder.notebooks.problem_cells import kind_answered_in
from cartlib.i18n import _

UNUSABLE = (RuntimeError, ValueError, OSError, nbformat.ValidationError, SchemaTooNewError)


def student_version(course: Course, assignment: str, name: str = "") -> NotebookNode:
    """A source notebook as students get it."""
    return before_and_after_blanking(course, assignment, name)[1]


def before_and_after_blanking(course: Course, assignment: str, name: str) -> list[NotebookNode]:
    """A notebook just before nbgrader blanks it, with any AUTOTEST written out, and after."""

    def keep_whole(notebook: NotebookNode, resources: Any) -> tuple[Any, Any]:
        if storage.is_newer(notebook):
            text = _("{path} was made by a newer cartlib. Upgrade cartlib to open it.")
            raise UserError(text.format(path=source))
        whole.append(deepcopy(notebook))
        return notebook, resources

    def restore_problems(notebook: NotebookNode, resources: Any) -> tuple[Any, Any]:
        """nbgrader empties every answer's cell, but a problem's holds blanks and no solution."""
        for cell, original in zip(notebook.cells, whole[0].cells, strict=True):
            if kind_answered_in(original):
                cell.source = original.source
        return notebook, resources

    whole: list[NotebookNode] = []
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment)
    converter = GenerateAssignment(course.directory, config=course.config)
    exporter = NotebookExporter(config=converter.config, optimistic_validation=True)
    for step in converter.preprocessors:
        if step is ClearSolutions:
            exporter.register_preprocessor(keep_whole)
        exporter.register_preprocessor(
            SyncCells(course.config, course.store) if step is SaveCells else step
        )
        if step is ClearSolutions:
            exporter.register_preprocessor(restore_problems)
    source = course.notebook("source", assignment, name=name)
    about = course.resources(assignment, source.stem)
    try:
        with chdir(course.root):  # nbgrader looks here for a header and for autotests.yml.
            blanked, _resources = exporter.from_filename(str(source), about)
    except SchemaTooOldError as error:
        text = _("{path} was made by an older nbgrader. Run `nbgrader update {path}`.")
        raise UserError(text.format(path=source)) from error
    except UNUSABLE as error:
        text = _("nbgrader cannot use {path}: {error}")
        raise UserError(text.format(path=source, error=error)) from error
    return [whole[0] if whole else nbformat.read(source, 4), nbformat.reads(blanked, as_version=4)]
