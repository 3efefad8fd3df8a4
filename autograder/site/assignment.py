"""A class's site. It is made from the released handout, so it holds no secret of the course."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from packaging.requirements import Requirement

from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.release.leaks import refuse_secrets
from autograder.errors import UserError
from autograder.judge.reading.cells import imports_in
from autograder.judge.shipping import ship, write_library
from autograder.judge.worker.values import decode
from autograder.notebooks import editions
from autograder.portable.requirements import listed_in
from autograder.problems.variants import STATEMENTS
from autograder.site import cache, reach
from autograder.site.ahead import NotebookRun, run_ahead
from autograder.site.browser.notebooks import Slot
from autograder.site.browser.steps import words_in
from autograder.site.bundle import bundle_of, unpacked
from autograder.site.folder import Files
from autograder.site.pages import Page, Site
from autograder.site.sketches import draw_ahead
from autograder.site.slots import slots_of
from autograder.syllabus import AUTOGRADER, LIBRARY, WITHHELD, exercises, functions
from cartlib.i18n import _

OURS = ("cartlib", "autograder", "README.md", "requirements.txt")
"""The files of a handout that are not the instructor's own."""
FROM_HANDOUT = ("course/cartlib/", "course/autograder/", "files/")
"""The parts of a bundle."""


def write_site(course: Course, assignment: Assignment, handout: Path) -> Path:
    """Write the site of a drafted handout beside the release folder, unless it holds a secret."""
    files = site_of(handout, course.folder("source", handout.name))
    with TemporaryDirectory() as temporary:
        searchable(files).write(Path(temporary))
        refuse_secrets(course, assignment, Path(temporary))
    files.write(folder := course.folder("release", handout.name).with_name(f"{handout.name}-site"))
    return folder


def searchable(files: Files) -> Files:
    """A site with its bundle unpacked, and without the libraries that every site has."""
    found = Files()
    for name, content in files.items():
        if name.startswith("python/"):
            parts = unpacked(content).items()
            found |= {f"python/{k}": part for k, part in parts if k.startswith(FROM_HANDOUT)}
        elif not name.startswith("static/"):
            found[name] = content
    return found


def site_of(handout: Path, source: Path) -> Files:
    """The files of a handout's site.

    `source`, the instructor's folder, is read only for the packages that it needs.
    """
    notebooks = {path.stem: nbformat.read(path, 4) for path in sorted(handout.glob("*.ipynb"))}
    slots = {name: slots_of(notebook) for name, notebook in notebooks.items()}
    beside, files = files_beside(handout), Files()
    for name in notebooks:
        refuse(f"{name}.ipynb", lacking_imports(slots[name], source / f"{name}.ipynb", beside))
    for name in (name for name in beside if name.endswith(".py")):
        refuse(name, lacks_in(beside[name].decode(errors="replace"), beside))
    refuse("requirements.txt", lacking_requirements(source / "requirements.txt"))
    runs = cache.each(run_ahead, [(s, beside) for s in slots.values()], _("Running the lessons"))
    pools = sorted((handout / "autograder" / "problems" / STATEMENTS.name).glob("*.gz"))
    statements = (
        s for path in pools for s in decode(json.loads(gzip.decompress(path.read_bytes())))
    )
    data = {"banks": {}, "questions": [], "pools": {}, "sketches": draw_ahead(statements, files)}
    pages = []
    for name, run in zip(notebooks, runs, strict=True):
        refuse(f"{name}.ipynb", set(lacking_variables(slots[name], run)))
        pages.append(Page(name, notebooks[name], slots[name], run, data))
    with TemporaryDirectory() as temporary:
        library = library_of(handout, Path(temporary))
        checker = handout / "autograder" if (handout / "autograder").exists() else AUTOGRADER
        bundle, blanks = bundle_of(library, checker, beside), blank_in(library)
    Site(pages, files, bundle, handout.name, beside, blanks).add_pages()
    cache.trim()
    return files


def files_beside(handout: Path) -> dict[str, bytes]:
    paths = {path.relative_to(handout): path for path in sorted(handout.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and name.parts[0] not in OURS and name.suffix != ".ipynb"
    }


def library_of(handout: Path, scratch: Path) -> Path:
    """The handout's cartlib or, if it has none, a cartlib with every exercise blank."""
    if (handout / "cartlib").exists():
        return handout / "cartlib"
    ship(f"{reach.IN_BROWSER} locale", LIBRARY, scratch)
    write_library(scratch, exercises()[0])
    return scratch / "cartlib"


def blank_in(library: Path) -> list[str]:
    textbook = "".join(path.read_text("utf-8") for path in library.glob("textbook/*.py"))
    return [name for name in exercises() if f"{functions()[name].head}\n    {WITHHELD}" in textbook]


def refuse(where: str, lacks: set[str]) -> None:
    if lacks:
        text = _(
            "{where} needs {packages}, which a browser lacks: it has only NumPy. Do without, or "
            "release this assignment without --site."
        )
        raise UserError(text.format(where=where, packages=", ".join(sorted(lacks))))


def lacks_in(code: str, beside: dict[str, bytes]) -> set[str]:
    local = {Path(name).parts[0].removesuffix(".py") for name in beside}
    return {reach.lack_of(module, local) for _name, module in imports_in(code)} - {""}


def lacking_imports(slots: list[Slot], source: Path, beside: dict[str, bytes]) -> set[str]:
    """A lesson's own imports serve cells that are run in advance. Any other import is a need."""
    lessons = {functions()[slot.name].lesson for slot in slots if slot.role == "exercise"}
    theirs = [cell.source for lesson in lessons for cell in editions.source_cells(lesson)]
    excused = {module for code in theirs for _name, module in imports_in(code)}
    lacks: set[str] = set()
    for slot in slots:
        if slot.cell["cell_type"] == "code":
            modules = {module for _name, module in imports_in(slot.cell["source"])}
            needed = modules - excused if slot.role == "code" else modules
            lacks |= lacks_in(
                "\n".join(f"import {module.removesuffix('.*')}" for module in needed), beside
            )
    for cell in model_answers(nbformat.read(source, 4)):
        lacks |= lacks_in(cell.source, beside)
    return lacks


def model_answers(source: NotebookNode) -> list[NotebookNode]:
    code = [cell for cell in source.cells if cell.cell_type == "code"]
    return [cell for cell in code if cell.metadata.get("nbgrader", {}).get("solution")]


def lacking_requirements(path: Path) -> set[str]:
    return {Requirement(line).name for line in listed_in(path)} - {"numpy"}


def lacking_variables(slots: list[Slot], run: NotebookRun) -> Iterator[str]:
    """The packages behind the variables that an instructor's own question uses."""
    for k, slot in enumerate(slots):
        if slot.role in ("answer", "test") or k in run.waiting:
            yield from (run.absent[n] for n in words_in(slot.cell["source"]) & run.absent.keys())
