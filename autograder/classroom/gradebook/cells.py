"""Keeping the gradebook's rows in step with an assignment that changes after it was graded.

nbgrader refuses such a change. Here an added question gets an empty row for each student, and the
manual marks of a removed question are set aside until the question comes back.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, MissingEntry, SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import SaveCells
from sqlalchemy import select
from traitlets.config import Config

from autograder.classroom.gradebook.entries import COLUMNS, Book, copy_columns
from autograder.classroom.records import Entries, Entry, GivenTexts
from autograder.classroom.store import Store

KINDS = ("grade", "solution", "task", "source")


class SyncCells(SaveCells):
    """nbgrader's step that enters a notebook's cells in the gradebook, without its refusal."""

    def __init__(self, config: Config, store: Store) -> None:
        super().__init__(config=config, enabled=True)
        self.store = store

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if not (notebook and self.is_in_step(notebook, nb)):
            for kind in KINDS if notebook and notebook.submissions else ():
                self.sync(notebook, kind)
            super()._create_notebook(nb)
        add_rows(self.store, Book(self.gradebook, self.assignment_id))
        remember_texts(self.store, self.assignment_id, nb)

    def is_in_step(self, notebook: Any, nb: NotebookNode) -> bool:
        """On most runs nothing differs, and nbgrader would write each cell in its own commit."""
        for kind in KINDS:
            new = getattr(self, f"new_{kind}_cells")
            old = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
            if old.keys() != new.keys() or any(
                getattr(old[name], column) != value
                for name in new
                for column, value in new[name].items()
            ):
                return False
        return notebook.kernelspec == json.dumps(nb.metadata.get("kernelspec", {}))

    def sync(self, notebook: Any, kind: str) -> None:
        new = getattr(self, f"new_{kind}_cells")
        old = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
        for name in old.keys() - new.keys():
            if kind != "source":
                remove_rows(self.store, self.gradebook, old[name])
            self.gradebook.db.delete(old[name])
        self.gradebook.db.commit()
        add = getattr(self.gradebook, f"add_{kind}_cell")
        for name in new:
            if name not in old:
                add(name, self.notebook_id, self.assignment_id, **new[name])


def remember_texts(store: Store, assignment: str, notebook: NotebookNode) -> None:
    """Students may hand in any version of the handout, and its cells are never their answer."""
    known = store.load(assignment, GivenTexts).texts
    if new := {cell.source for cell in notebook.cells} - set(known):
        store.save(assignment, GivenTexts([*known, *sorted(new)]))


def remove_other_notebooks(
    store: Store, gradebook: Any, assignment: str, kept: Collection[str]
) -> None:
    """Take out of the gradebook the notebooks that are no longer in the assignment's source."""
    for notebook in list(gradebook.update_or_create_assignment(assignment).notebooks):
        if notebook.name not in kept:
            for cell in [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]:
                remove_rows(store, gradebook, cell)
            gradebook.db.commit()
            gradebook.remove_notebook(notebook.name, assignment)


def remove_rows(store: Store, gradebook: Any, cell: Any) -> None:
    assignment, name = cell.notebook.assignment.name, f"{cell.notebook.name}/{cell.name}"
    for row in [*cell.grades, *cell.comments]:
        submission = store.current(assignment, row.notebook.assignment.student_id)
        entry = submission.set_aside.parts.setdefault(name, Entry())
        copy_columns(COLUMNS[type(row)], row, entry)
        if entry.is_by_hand:
            store.save(assignment, submission)
        gradebook.db.delete(row)


def add_rows(store: Store, book: Book, students: Collection[str] = ()) -> None:
    """Give these students a submission, and every submission the rows that it lacks."""
    db, assignment = book.gradebook.db, book.gradebook.find_assignment(book.assignment)
    book.add_students(students)
    works = set(db.scalars(select(SubmittedAssignment.id).filter_by(assignment_id=assignment.id)))
    for notebook in assignment.notebooks:
        is_copy = SubmittedNotebook.notebook_id == notebook.id
        for id in works - set(db.scalars(select(SubmittedNotebook.assignment_id).where(is_copy))):
            db.add(SubmittedNotebook(notebook_id=notebook.id, assignment_id=id))
        ids = set(db.scalars(select(SubmittedNotebook.id).where(is_copy)))
        for table, cells in [(Grade, notebook.grade_cells), (Comment, notebook.solution_cells)]:
            for cell in [*cells, *notebook.task_cells]:
                present = set(db.scalars(select(table.notebook_id).filter_by(cell_id=cell.id)))
                db.add_all(table(cell_id=cell.id, notebook_id=id) for id in ids - present)
    db.commit()
    put_back(store, book)


def put_back(store: Store, book: Book) -> None:
    """Enter each manual mark that was set aside and now has a row. A newer mark stays."""
    for submission in store.with_set_aside(book.assignment):
        kept, student = submission.set_aside, submission.student
        if not (submission.counts and student in book.students()):
            continue
        with book.editing(student) as found:
            rows = found[student].parts
            returning = {row: entry for row, entry in kept.parts.items() if row in rows}
            merged = replace(kept, parts=returning).with_manual(found[student])
            found[student] = found[student].with_manual(merged)
        left = Entries({row: entry for row, entry in kept.parts.items() if row not in rows})
        if left != kept:
            store.save(book.assignment, replace(submission, set_aside=left))
