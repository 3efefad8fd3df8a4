"""A class's site. It is made from the handout, so it holds no secret of the course."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from autograder.classroom.assignment import Assignment, Notebook
from autograder.classroom.course import Course
from autograder.classroom.release.leaks import refuse_secrets
from autograder.errors import UserError
from autograder.judge.worker.values import decode
from autograder.notebooks import editions
from autograder.portable.requirements import imported_by, listed_in, package_name
from autograder.problems.problem import Statement
from autograder.problems.variants import STATEMENTS
from autograder.site import reach
from autograder.site.browser.steps import words_in
from autograder.site.bundle import files_in_bundle, make_bundle, our_packages
from autograder.site.folder import SiteFiles
from autograder.site.pages import Page, Site, make_pages
from autograder.site.sketches import add_sketches
from autograder.site.slots import page_slots
from autograder.syllabus import WITHHELD, exercises, functions
from cartlib.i18n import _

NOT_THE_INSTRUCTORS = ("cartlib", "autograder", "README.md", "requirements.txt")
FROM_HANDOUT = ("course/cartlib/", "course/autograder/", "files/")
"""The folders of a bundle that may hold a handout's files."""


def write_class_site(course: Course, assignment: Assignment, handout: Path) -> Path:
    """Write the site of a drafted handout beside the release folder, unless it holds a secret."""
    listed = listed_in(course.folder("source", assignment.name) / "requirements.txt")
    names = {package_name(Requirement(line)) for line in listed}
    refuse_packages("requirements.txt", names - {"numpy"})
    files = class_site(assignment, handout)
    with TemporaryDirectory() as temporary:
        searchable(files).write(Path(temporary))
        refuse_secrets(course, assignment, Path(temporary))
    folder = course.folder("release", assignment.name).with_name(f"{assignment.name}-site")
    files.write(folder)
    return folder


def searchable(files: SiteFiles) -> SiteFiles:
    """A site with its bundle unpacked, and without the libraries that every site has."""
    found = SiteFiles()
    for name, content in files.items():
        if name.startswith("python/"):
            parts = files_in_bundle(content).items()
            found |= {f"python/{k}": part for k, part in parts if k.startswith(FROM_HANDOUT)}
        elif not name.startswith("static/"):
            found[name] = content
    return found


def class_site(assignment: Assignment, handout: Path) -> SiteFiles:
    """The files of a handout's site. Raises UserError if its code needs more than NumPy."""
    beside = instructors_files(handout)
    imports = {f"{each.name}.ipynb": needed_imports(each) for each in assignment.notebooks}
    for name in (name for name in beside if name.endswith(".py")):
        imports[name] = imported_by([beside[name].decode("utf-8-sig", "replace")])
    for name, modules in imports.items():
        refuse_packages(name, (reach.missing_for_import(module, beside) for module in modules))
    pages = make_pages({each.name: each.handout for each in assignment.notebooks}, beside)
    for page in pages:
        refuse_packages(f"{page.name}.ipynb", missing_for_variables(page))
    files, packages = SiteFiles(), our_packages(handout)
    sketches = add_sketches(statements_of_problems(handout), files)
    bundle = make_bundle(packages, beside, sketches=sketches)
    return Site(pages, bundle, files, assignment.name, blank_exercises(packages)).finished()


def instructors_files(handout: Path) -> dict[str, bytes]:
    """The data, pictures and modules beside a handout's notebooks."""
    paths = {path.relative_to(handout): path for path in sorted(handout.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and name.parts[0] not in NOT_THE_INSTRUCTORS and name.suffix != ".ipynb"
    }


def statements_of_problems(handout: Path) -> Iterator[Statement]:
    for path in sorted((handout / "autograder" / "problems" / STATEMENTS.name).glob("*.gz")):
        yield from decode(json.loads(gzip.decompress(path.read_bytes())))


def blank_exercises(packages: dict[str, bytes]) -> list[str]:
    modules = (text for path, text in packages.items() if path.startswith("cartlib/textbook/"))
    textbook = b"".join(modules).decode().replace("\r\n", "\n")
    return [name for name in exercises() if f"{functions()[name].head}\n    {WITHHELD}" in textbook]


def needed_imports(notebook: Notebook) -> set[str]:
    """The modules that the model answers and the handout's cells import.

    A lesson's own imports are left out, because the cells that use them are run in advance.
    """
    slots = [slot for slot in page_slots(notebook.handout) if slot.is_code]
    lessons = {functions()[slot.name].lesson for slot in slots if slot.role == "exercise"}
    ours = imported_by(cell.source for lesson in lessons for cell in editions.source_cells(lesson))
    given = [slot.blank for slot in slots if slot.role == "code"]
    others = [slot.blank for slot in slots if slot.role != "code"]
    for cell in notebook.whole.cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
            others.append(cell.source)
    return (imported_by(given) - ours) | imported_by(others)


def missing_for_variables(page: Page) -> Iterator[str]:
    """The packages behind the variables that an instructor's own questions use."""
    absent = page.run.absent
    for k, slot in enumerate(page.slots):
        if slot.role in ("answer", "test") or k in page.run.waiting:
            yield from (absent[name] for name in words_in(slot.blank) & absent.keys())


def refuse_packages(where: str, packages: Iterable[str]) -> None:
    if names := sorted(set(filter(None, packages))):
        text = _(
            "{where} needs {packages}, which a browser lacks: it has only NumPy. Do without, or "
            "release this assignment without --site."
        )
        raise UserError(text.format(where=where, packages=", ".join(names)))
