"""Which of the files that a student sent is graded as each of the assignment's notebooks."""

import re
from dataclasses import dataclass, field

from autograder import storage
from autograder.classroom.assignment import Assignment, Notebook
from autograder.classroom.intake.student_notebook import StudentNotebook, internal_fault
from autograder.classroom.platforms.platform import File
from cartlib.i18n import _

MAX_NOTEBOOKS = 50
SAME_MOMENT = 60
"""Seconds. Files this close in time were probably packed or copied together, in any order."""
COPY_NUMBER = re.compile(r"(?:[(（](\d{1,3})[)）]|-(\d{1,3}))\.ipynb", re.IGNORECASE)
"""As browsers and platforms number a repeated name. Jupyter's `-Copy1` is as often a backup."""


@dataclass(frozen=True)
class CandidateFile:
    """A file, taken as one of the assignment's notebooks."""

    file: File
    notebook: str
    fault: str
    is_damaged: bool = True
    started: int = 0
    likeness: float = 0
    """The share of the handout's cells that the file has."""
    digest: str = ""
    """A digest of the texts of the file's cells."""

    @property
    def fit(self) -> tuple[object, ...]:
        is_named = self.notebook.lower() in self.file.name.name.lower()
        return not self.fault, self.likeness, self.started, is_named

    @property
    def copy_number(self) -> int:
        found = COPY_NUMBER.search(self.file.name.name)
        return int(found[1] or found[2]) if found else 0

    def is_before(self, other: "CandidateFile") -> bool:
        """By the numbers of the uploads, or else by the files' times, or else as `name (2)`."""
        if self.file.upload != other.file.upload:
            return self.file.upload < other.file.upload
        gap = other.file.modified - self.file.modified
        return gap > 0 if abs(gap) > SAME_MOMENT else self.copy_number < other.copy_number


@dataclass
class Choice:
    chosen: list[CandidateFile] = field(default_factory=list)
    """At most one file for each notebook. A faulty file is chosen only for want of a better one."""
    fault: str = ""
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)


def choose_notebooks(files: list[File], assignment: Assignment) -> Choice:
    """Choose a file for each notebook. A file can stand only for the notebook most like it."""
    notebooks = [file for file in files if file.is_notebook or (file.fault and file.is_zip)]
    if not notebooks:
        names = ", ".join(file.fault or file.name.name for file in files[:5])
        text = _("No notebook (.ipynb) was handed in. Found: {names}")
        return Choice(fault=text.format(names=names))
    if len(notebooks) > MAX_NOTEBOOKS:
        text = _("More than {count} notebooks were handed in.")
        return Choice(fault=text.format(count=MAX_NOTEBOOKS))
    candidates, choice = [examine(file, assignment) for file in notebooks], Choice()
    for notebook in assignment.notebooks:
        if versions := [c for c in candidates if c.notebook == notebook.name]:
            choose_among(versions, choice)
    return choice


def choose_among(versions: list[CandidateFile], choice: Choice) -> None:
    """Add to the choice the latest of the notebooks with the most exercises started."""
    most = max((not c.fault, c.started) for c in versions)
    fullest = [c for c in versions if (not c.fault, c.started) == most]
    latest = [c for c in fullest if not any(c.is_before(other) for other in fullest)] or fullest
    best = max(latest, key=lambda c: ("-copy" not in c.file.name.name.lower(), c.file.modified))
    broken = [c.fault for c in versions if c.is_damaged and not c.is_before(best)]
    choice.fault = choice.fault or best.fault or next(iter(broken), "")
    if not best.file.fault:
        choice.chosen.append(best)
    if len(versions) > 1 and not best.fault:
        text = _("Of {count} notebooks, {name} was graded: the latest of those with the most done.")
        choice.notes.append(text.format(count=len(versions), name=best.file.name))
        if others := [c for c in latest if c.digest != best.digest]:
            text = _("{other} differs from the notebook that was graded, and may be the later.")
            choice.concerns.append(text.format(other=others[0].file.name.name))


def examine(file: File, assignment: Assignment) -> CandidateFile:
    found = StudentNotebook([]) if file.fault else StudentNotebook.read(file.path)
    candidates = (taken_as(notebook, file, found) for notebook in assignment.notebooks)
    return max(candidates, key=lambda candidate: candidate.fit)


def taken_as(notebook: Notebook, file: File, found: StudentNotebook) -> CandidateFile:
    if file.fault:
        return CandidateFile(file, notebook.name, file.fault)
    try:
        fault, started = found.fault(notebook), found.started(notebook)
    except Exception as error:
        return CandidateFile(file, notebook.name, internal_fault(error))
    present = {cell.text.strip() for cell in found.cells}
    shared = sum(cell["source"].strip() in present for cell in notebook.cells)
    fault = fault and f"{fault} ({file.name.name})"
    likeness = shared / (len(notebook.cells) or 1)
    digest = storage.digest([cell.text for cell in found.cells])
    return CandidateFile(file, notebook.name, fault, bool(found.damage), started, likeness, digest)
