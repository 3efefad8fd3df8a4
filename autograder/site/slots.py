"""Giving each cell of a notebook its role on the page, and its key in a reader's stored work."""

import json
import re
from functools import cache
from itertools import count
from typing import Any

from nbformat import NotebookNode

from autograder import storage
from autograder.notebooks import editions, homework, problem_cells
from autograder.site.browser.notebooks import Slot
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import get_language

CHECK = re.compile(r'check\("(\w+)"(, graded=True)?\)')
WORK_OUT = re.compile(r'work_out\("(\w+)", \.\.\.\)')
PRACTICE = re.compile(r'^practice\("(\w+)"\)$', re.MULTILINE)
LETTER = re.compile(r"\b([a-z])=")


def page_slots(notebook: NotebookNode) -> list[Slot]:
    """`notebook` is a learner's edition or a handout."""
    cells = json.loads(json.dumps(notebook.cells))
    checks = filter(None, (CHECK.fullmatch(cell["source"].strip()) for cell in cells))
    checked = {found[1] for found in checks} & set(exercises())
    slots = [slot_of(cell, checked) for cell in cells]
    for k, slot in enumerate(slots):
        slot.cell.setdefault("id", f"cell-{k}")
        if slot.role == "practice":  # The prose above the slot tells how to call `practice`.
            slots[k - 1].role = "unseen"
    taken: set[str] = set()
    for slot in slots:
        if slot.key and slot.key in taken:
            slot.key = next(key for n in count(2) if (key := f"{slot.key}-{n}") not in taken)
        taken.add(slot.key)
        if slot.role in ("exercise", "written") and "nbgrader" not in slot.cell["metadata"]:
            slot.cell["id"] = slot.key  # So a downloaded notebook loads into a rebuilt site.
    return slots


def slot_of(cell: dict[str, Any], checked: set[str]) -> Slot:
    source, about = cell["source"].strip(), cell["metadata"].get("nbgrader", {})
    label = re.sub(r"[^\w-]", "-", about.get("grade_id", ""), flags=re.ASCII)
    if cell["cell_type"] != "code":
        if about.get("solution") or source == editions.answer_prompt():
            return Slot(cell, "written", f"written-{label or 'answer'}")
        return Slot(cell, "unseen" if source in jupyter_only_prose(get_language()) else "prose")
    defined = re.match(r"def (\w+)", source)
    if defined and defined[1] in checked and "raise NotImplementedError" in source:
        return Slot(cell, "exercise", f"exercise-{defined[1]}", defined[1])
    if cell.get("id") == "set_up" or not source or CHECK.fullmatch(source):
        return Slot(cell, "unseen")
    if found := WORK_OUT.fullmatch(source):
        return Slot(cell, "work_out", f"work-out-{found[1]}", found[1])
    if found := PRACTICE.search(source):
        return Slot(cell, "practice", "practice", found[1])
    if 'my_id("")' in source:
        return Slot(cell, "id", "student-id")
    if kind := problem_cells.kind_answered_in(cell):
        return Slot(cell, "answers", f"answers-{kind}", kind, LETTER.findall(source))
    if found := problem_cells.SHOWS.search(source):
        return Slot(cell, "problem", f"problem-{found[1]}", found[1])
    if about.get("solution"):
        return Slot(cell, "answer", f"answer-{label}")
    if about.get("grade"):
        return Slot(cell, "test", f"test-{label}")
    return Slot(cell, "code", f"code-{storage.digest(source)[:8]}")


@cache
def jupyter_only_prose(_language: str) -> set[str]:
    """The sources' cells that are marked `only=`. They tell how to run cells in Jupyter."""
    sources = [*LESSONS, homework.SOURCE]
    cells = [cell for name in sources for cell in editions.translated_cells(name)]
    return {cell.source.strip() for cell in cells if "only" in cell.metadata}
