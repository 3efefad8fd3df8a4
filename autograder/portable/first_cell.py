"""A notebook's first cell, and the script that the cell looks for in a zip."""

import json
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder import storage
from autograder.translated_code import translated_code
from cartlib.i18n import _

LESSONS_ZIP = "cartlib-lessons.zip"
GRADED_SCRIPT = re.compile(r"autograder/start/graded_([\w-]+)\.py")
"""Finds the name of the lesson or the homework in a notebook's first cell."""
CELL = """\
# {comment}
def set_up(script={script}):
    import importlib.metadata
    import pathlib
    import zipfile

    here = pathlib.Path()
    zips = sorted(filter(zipfile.is_zipfile, here.glob("*.zip")), key=lambda z: -z.stat().st_mtime)
    zipped = [folder for z in zips for folder in zipfile.Path(z).iterdir()]
    for folder in [*zipped, here, *(p.parents[2] for p in here.glob("*/" + script))]:
        if (folder / script).exists():
            return exec((folder / script).read_bytes(), {{"folder": folder}})
    if not any(importlib.metadata.distributions(name="cartlib")):
        advice = {missing}
        raise FileNotFoundError(advice + "".join({other} + z.name for z in zips))
    print({installed})


set_up()"""
"""The cell's code. With no zip, as in a course's source, the installed cartlib is used."""


def script_path(lesson: str, is_graded: bool) -> str:
    """The script's path in a zip. A first cell knows its zip by this path, under any name."""
    return f"autograder/start/{'graded' if is_graded else 'learn'}_{lesson}.py"


def first_cell(lesson: str, is_graded: bool) -> NotebookNode:
    name = f"{lesson}.zip" if is_graded else LESSONS_ZIP
    comment = _("Run this cell first. It needs {zip} beside this notebook, or unpacked.")
    missing = _("Upload {zip} beside this notebook, and then run this again.")
    installed = _("{zip} is not here, so the installed cartlib is used.")
    source = CELL.format(
        comment=comment.format(zip=name),
        script=as_literal(script_path(lesson, is_graded)),
        other=as_literal("\n" + _("This is another zip: ")),
        missing=as_literal(missing.format(zip=name)),
        installed=as_literal(installed.format(zip=name)),
    )
    return new_code_cell(source, id="set_up")


def write_script(folder: Path, lesson: str, is_graded: bool, requirements: list[str]) -> None:
    """Write the script that a notebook's first cell runs into a handout's folder."""
    source = Path(__file__).with_name("kernel_setup.py").read_text(encoding="utf-8")
    call = f"set_up_kernel(folder, {requirements!r})"  # The cell supplies `folder`.
    storage.write(folder / script_path(lesson, is_graded), f"{translated_code(source)}\n\n{call}\n")


def as_literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
