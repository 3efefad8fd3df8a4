"""The one file that a page starts Python from: Pyodide, NumPy and our packages, with bytecode.

A bundle is a line of JSON with each file's name and size, and then the files, all gzipped.
"""

import gzip
import io
import json
import shutil
from base64 import b64decode
from importlib.resources import files as package_folder
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from babel.messages.pofile import read_po

from autograder.judge.shipping import CHECKER, ship, write_library
from autograder.judge.wasm import runtime
from autograder.site.cache import cached_map
from autograder.site.libraries import STATIC, files_matching, run_build_script
from autograder.site.reach import IN_BROWSER
from autograder.syllabus import AUTOGRADER, LIBRARY, exercises
from cartlib.i18n import _, get_language

SITE_PARTS = """storage.py learner/practice_record.py notebooks/__init__.py
    notebooks/saved.py site/__init__.py site/browser"""
"""The autograder's modules that a page needs besides the checker."""
BORROWED = {
    "IPython": "core/inputtransformer2.py utils/tokenutil.py",
    "markdown_it": "**/*.py",
    "mdurl": "*.py",
}
"""The files of other packages, all pure Python, that the checker uses."""
STAND_INS = {
    "IPython/__init__.py": b"def get_ipython():\n    return None\n",
    "IPython/display.py": b"from autograder.site.browser.shell import HTML, display\n",
}
RUNTIME = "pyodide.asm.wasm pyodide-lock.json python_stdlib.zip numpy.zip extensions/* warm_up.py"
ARCHIVES = {"python_stdlib.zip": "/lib/python", "numpy.zip": "/site-packages/numpy.zip"}
"""Each zip of modules, and the start of its path in Pyodide."""


def our_packages(handout: Path | None) -> dict[str, bytes]:
    """The files of cartlib and the autograder that a page needs.

    A class's site has the handout's textbook, cases and problems. If the handout has no cartlib,
    every exercise is blank.
    """
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ship(IN_BROWSER, LIBRARY, folder)
        ship(f"{CHECKER} {SITE_PARTS}", AUTOGRADER, folder)
        if handout:
            write_library(folder, blank_from=exercises()[0])
            for part in ("cartlib/textbook", "autograder"):
                if (handout / part).exists():
                    shutil.copytree(handout / part, folder / part, dirs_exist_ok=True)
        return files_matching(folder, "**/*.py **/*.gz **/*.json")


def make_bundle(packages: dict[str, bytes], beside: dict[str, bytes], **prepared: Any) -> bytes:
    """A bundle of our packages, an instructor's files, and data for `browser.adapting.adapt`."""
    prepared |= {"language": get_language(), "translations": checker_translations()}
    course = packages | STAND_INS | {"prepared.json": json.dumps(prepared).encode()}
    for package, patterns in BORROWED.items():
        found = files_matching(Path(str(package_folder(package))), patterns)
        course |= {f"{package}/{name}": content for name, content in found.items()}
    files = {f"course/{name}": content for name, content in course.items()}
    files |= {f"files/{name}": content for name, content in beside.items()}
    return cached_map(compile_bundle, [(files,)], _("Packing Python"))[0]


def checker_translations() -> dict[str, str]:
    """The browser has no Babel to read catalogues. The exercises' texts come translated."""
    translations: dict[str, str] = {}
    for package in (LIBRARY, AUTOGRADER):
        for path in package.glob(f"locale/{get_language()}/{package.name}.po"):
            with path.open("rb") as file:
                translations |= {str(m.id): str(m.string) for m in read_po(file) if m.string}
    return translations


def compile_bundle(ours: dict[str, bytes]) -> bytes:
    """A page would take seconds to compile its imports, so Pyodide compiles them now."""
    wasm = runtime.fetch()
    files = files_matching(wasm, RUNTIME) | ours
    inputs = files_matching(wasm, "py*") | files_matching(STATIC, "bundle.js")
    made = run_build_script("Pyodide", "compile.mjs", inputs | {"bundle": join_files(files)})
    bytecode = {origin: b64decode(code) for origin, code in made["modules"].items()}
    for name, start in ARCHIVES.items():
        inside = {k.partition(".zip/")[2]: v for k, v in bytecode.items() if k.startswith(start)}
        files[name] = with_bytecode(files[name], inside)
    for origin in filter(lambda origin: origin.startswith("/course/"), bytecode):
        module = PurePosixPath(origin[1:])
        files[f"{module.parent}/__pycache__/{module.stem}.{made['tag']}.pyc"] = bytecode[origin]
    return gzip.compress(join_files(files), 6, mtime=0)


def with_bytecode(archive: bytes, bytecode: dict[str, bytes]) -> bytes:
    """A zip of modules, in which some have bytecode in place of their source."""
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            if name in bytecode:
                new.writestr(ZipInfo(f"{name}c"), bytecode[name], ZIP_STORED)
            else:
                new.writestr(ZipInfo(name), old.read(name), ZIP_DEFLATED)
    return file.getvalue()


def join_files(files: dict[str, bytes]) -> bytes:
    sizes = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([sizes.encode(), b"\n", *files.values()])


def files_in_bundle(bundle: bytes) -> dict[str, bytes]:
    with gzip.open(io.BytesIO(bundle)) as file:
        return {name: file.read(size) for name, size in json.loads(file.readline())}
