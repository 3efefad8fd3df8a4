"""The script that a notebook's first cell runs, to make cartlib and its dependencies importable.

The notebook's zip holds a copy of this file, with the messages translated and a call of
`set_up_kernel` added. The copy runs before anything is installed, so it cannot import cartlib. It
must load even on Python 3.8, in order to say that the kernel's Python is too old.
"""

from __future__ import annotations

import hashlib
import importlib
import importlib.metadata
import importlib.util
import site
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from gettext import gettext as _
from pathlib import Path

OLDEST_PYTHON = (3, 11)
PACKAGES = ("cartlib", "autograder")
PACKAGES_FOLDER = ".cartlib-packages"
RELOADABLE = {"chardet"}
"""Packages that keep no state, so that a new version can be imported with no restart.

Colab has an old chardet, which any import of `requests` loads.
"""


class NotReady(Exception):
    """The kernel cannot run the notebook yet. IPython shows the message, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def set_up_kernel(folder: Path | zipfile.Path, requirements: list[str]) -> None:
    """`folder` holds our packages. It is a folder inside a zip, or a zip's unpacked folder."""
    if sys.version_info < OLDEST_PYTHON:
        text = _("This kernel has Python {has}. Choose one with Python {needs} or newer.")
        needs = ".".join(map(str, OLDEST_PYTHON))
        raise NotReady(text.format(has=sys.version.split()[0], needs=needs))
    home = Path.cwd() if folder == Path() else copy_out(dict(files_to_copy(folder)))
    for name in PACKAGES:
        loaded = getattr(sys.modules.get(name), "__file__", None)
        if loaded and not Path(loaded).parent.parent.samefile(home):
            raise NotReady(_("Another cartlib is loaded. Restart the kernel and run this first."))
    install(requirements)
    sys.path[:] = [str(home), *(entry for entry in sys.path if entry != str(home))]
    importlib.invalidate_caches()
    print(_("Ready."))


def files_to_copy(folder: Path | zipfile.Path, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """Each file's path and content, without hidden files or notebooks, which students have."""
    for entry in folder.iterdir():
        if entry.name.startswith((".", "__pycache__")) or entry.name.endswith(".ipynb"):
            continue
        if entry.is_dir():
            yield from files_to_copy(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()


def copy_out(files: dict[str, bytes]) -> Path:
    """Write our packages to a hidden folder, and other files, such as data, beside the notebook.

    Returns the packages' folder. Each version gets a new folder, and no file is ever overwritten.
    """
    ours = sorted(name for name in files if name.partition("/")[0] in PACKAGES)
    version = hashlib.sha256(b"".join(files[name] for name in ours)).hexdigest()[:8]
    home = Path.cwd() / PACKAGES_FOLDER / version
    for name, content in files.items():
        path = home / name if name in ours else Path(name)
        if not path.exists() and name not in ("README.md", "requirements.txt"):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.draft")  # So an interrupt leaves no partial file.
            draft.write_bytes(content)
            draft.replace(path)
    return home


def install(requirements: list[str]) -> None:
    """Install the packages that this kernel's Python lacks, or has too old."""
    from packaging.requirements import Requirement  # Every kernel has it: ipykernel needs it.

    wanted = [r for r in map(Requirement, requirements) if not r.marker or r.marker.evaluate()]
    needed = []
    for requirement in wanted:
        version = version_of(requirement.name)
        if not version or not requirement.specifier.contains(version, prereleases=True):
            needed.append(requirement)
    if not needed:
        return
    names = ", ".join(r.name for r in needed)
    print(_("Installing {names}. This can take a few minutes.").format(names=names), flush=True)
    loaded = loaded_versions()
    if not importlib.util.find_spec("pip"):  # uv makes environments without pip.
        run_module("ensurepip")
    run_module("pip", "install", "--quiet", *map(str, needed))
    if site.ENABLE_USER_SITE:  # On a shared server, pip may just have made the user's folder.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()
    stale = {package for package, version in loaded.items() if version_of(package) != version}
    if stale - RELOADABLE:
        raise NotReady(_("Packages were upgraded. Restart the kernel and run this cell again."))
    for module in list(sys.modules):
        if module.partition(".")[0] in stale:
            del sys.modules[module]


def loaded_versions() -> dict[str, str]:
    """The version of each package that this kernel has imported, and so cannot safely upgrade."""
    providers = importlib.metadata.packages_distributions()
    packages = {name for module in list(sys.modules) for name in providers.get(module, ())}
    return {package: version_of(package) for package in filter(None, packages)}


def version_of(package: str) -> str:
    """A package's installed version, or "" if the package is not installed."""
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return ""


def run_module(*command: str) -> None:
    """Run `python -m …` with the kernel's Python."""
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True)
    if done.returncode:
        text = _("Installing failed. Go online, or choose a kernel that you may install into.")
        cause = (done.stdout + done.stderr).decode(errors="replace")
        raise NotReady(f"{cause[-2000:]}\n{text}")
