"""From a reader's work on a page to a notebook, and back.

Work is a dict of texts. Its keys are stored in readers' browsers, so they must never change:
a slot's `key`, with `-a`, `-b`, … for a problem's answers, and `own-KEY` for the reader's own
lines below a slot.
"""

import ast
import json
import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.errors import UserError
from autograder.notebooks.saved import SavedCell, SavedNotebook
from autograder.problems import typed
from cartlib.i18n import _

Role = Literal[
    "prose",
    "code",
    "exercise",
    "work_out",
    "written",
    "practice",
    "id",
    "problem",
    "answers",
    "answer",
    "test",
    "unseen",
]
"""An "answer" and a "test" are an instructor's own. An "unseen" cell serves only the notebook."""
Work = dict[str, str]

OWN = "own-"
WHOLE_CELLS = ("exercise", "answer", "written")
"""The roles whose cell holds only the reader's text."""
ANCHORS = ("code", "exercise", "answer", "test")
"""The roles that may have the reader's own lines below them."""
CALLED = {"work_out": "work_out", "id": "my_id", "answers": "my_answers"}
"""The roles that have boxes, each with the function that its cell passes the boxes' texts to."""
ARITHMETIC = re.compile(r"[\d.eE+\-*/() ]+", re.ASCII)


@dataclass
class Slot:
    """A notebook's cell, with its role on the page."""

    cell: dict[str, Any]
    role: Role
    key: str = ""
    """The id of the slot's element, and the key under which the reader's work is stored."""
    name: str = ""
    """The exercise, the question or the kind of problem."""
    letters: list[str] = field(default_factory=list)
    """The labels of a problem's questions."""

    @property
    def blank(self) -> str:
        """The cell's text without any work."""
        return self.cell["source"]

    @property
    def is_code(self) -> bool:
        return self.cell["cell_type"] == "code"

    def source(self, work: Work) -> str:
        """The cell's text, with the reader's work in it."""
        blank, text = self.blank, work.get(self.key, "")
        if self.role in WHOLE_CELLS and text.strip():
            return text
        if self.role == "work_out" and text.strip():
            return blank.replace("...", string_literal(text))
        if self.role == "id":
            return blank.replace('my_id("")', f"my_id({string_literal(text)})")
        if self.role == "answers":
            answers = {letter: work.get(f"{self.key}-{letter}", "") for letter in self.letters}
            lines = [
                f"    {letter}={answer_as_argument(text)},\n" for letter, text in answers.items()
            ]
            return f'my_answers(\n    "{self.name}",\n{"".join(lines)})'
        return blank


def string_literal(text: str) -> str:
    return json.dumps(text.strip(), ensure_ascii=False)


def answer_as_argument(text: str) -> str:
    """Arithmetic stays code, so that it is read as in a notebook. All else becomes a string."""
    if not (text := text.strip()):
        return "..."
    read = ARITHMETIC.fullmatch(text) and typed.answers_in(f"my_answers('', a={text})", "")
    return text if read and read[0].get("a") else string_literal(text)


def filled_notebook(slots: list[Slot], metadata: dict[str, Any], work: Work) -> dict[str, Any]:
    """The notebook with the work in it. Own lines whose slot has gone come at the end."""
    own = {key: text for key, text in work.items() if key.startswith(OWN) and text.strip()}
    cells = []
    for slot in slots:
        cells.append(deepcopy(slot.cell) | {"source": slot.source(work)})
        if slot.role in ANCHORS and OWN + slot.key in own:
            cells.append(own_cell(OWN + slot.key, own.pop(OWN + slot.key)))
    cells += [own_cell(key, text) for key, text in own.items()]
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def own_cell(key: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": "code", "id": key[:64], "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def work_in(data: bytes, slots: list[Slot], metadata: dict[str, Any]) -> Work:
    """The work that a notebook file holds, without its blank answers."""
    saved = SavedNotebook.parse(data)
    if saved.damage:
        raise UserError(saved.damage)
    if saved.claimed not in (None, metadata.get("cartlib", {}).get("lesson")):
        text = _("That notebook is of the lesson {lesson}. Load it on that lesson's page.")
        raise UserError(text.format(lesson=saved.claimed))
    places = {k: slot for slot in slots for k in cells_for(slot, saved.cells)}
    if not any(slot.role in (*WHOLE_CELLS, "answers") for slot in places.values()):
        raise UserError(_("That notebook has none of this page's exercises or questions."))
    work: Work = {}
    anchor = next((slot.key for slot in slots if slot.role in ANCHORS), "end")
    for k, cell in enumerate(saved.cells):
        if slot := places.get(k):
            if cell.text.strip() != slot.blank.strip():
                is_whole = slot.role in WHOLE_CELLS
                found = {slot.key: cell.text} if is_whole else boxes_in(slot, cell.text)
                work |= {key: text for key, text in found.items() if text.strip()}
            anchor = slot.key if slot.role in ANCHORS else anchor
        elif cell.is_code and cell.text.strip() and not is_translated_copy(cell, saved, metadata):
            has_key = re.fullmatch(rf"{OWN}[\w-]+", cell.label, re.ASCII)
            key = cell.label if has_key else OWN + anchor
            work[key] = f"{work.get(key, '')}\n\n{cell.text}".lstrip("\n")
    return work


def cells_for(slot: Slot, cells: list[SavedCell]) -> list[int]:
    """The positions of the saved cells that stand for a slot."""
    if slot.role in WHOLE_CELLS:
        labelled = [k for k, cell in enumerate(cells) if cell.label == slot.cell["id"]]
        if slot.role != "exercise":
            return [k for k in labelled if cells[k].is_code == slot.is_code][:1]
        start = re.compile(rf"^def {slot.name}\b", re.MULTILINE)
        defining = [k for k, cell in enumerate(cells) if cell.is_code and start.search(cell.text)]
        in_place = [k for k in labelled if k in defining or cells[k].label == slot.name]
        return in_place or defining[-1:]
    return [
        k
        for k, cell in enumerate(cells)
        if cell.is_code and not cell.label.startswith(OWN)
        if cell.text.strip() == slot.blank.strip() or boxes_in(slot, cell.text)
    ]


def boxes_in(slot: Slot, source: str) -> Work:
    """The texts that a saved cell has for a slot's boxes. They are read as grading reads them."""
    found: Work = {}
    for call, scope in typed.calls(source, CALLED[slot.role]) if slot.role in CALLED else ():
        match slot.role, call.args:
            case "id", _:
                found = {slot.key: "".join(typed.ids_in(source)[-1:])}
            case "work_out", [ast.Constant(slot.name), answer]:
                found = {slot.key: box_text(answer, scope)}
            case "answers", [ast.Constant(slot.name)]:
                given = (each for each in call.keywords if each.arg in slot.letters)
                found = {f"{slot.key}-{each.arg}": box_text(each.value, scope) for each in given}
    return found


def box_text(argument: ast.expr, scope: typed.Scope) -> str:
    """A string's text, the value of arithmetic, or else the argument's code."""
    if isinstance(value := scope.value(argument), str):
        return value
    return typed.if_readable(value) or ast.unparse(argument)


def is_translated_copy(cell: SavedCell, saved: SavedNotebook, metadata: dict[str, Any]) -> bool:
    """Is the saved cell one of the lesson's own, in another language than the page's?"""
    is_foreign = saved.language not in (None, metadata.get("cartlib", {}).get("language"))
    return is_foreign and cell.label.startswith(("cell-", "set_up"))
