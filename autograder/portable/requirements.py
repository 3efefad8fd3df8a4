"""The packages that a notebook needs while it runs, far fewer than cartlib's dependencies.

NEEDS declares what each part of cartlib needs, and a notebook's imports choose the parts.
"""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import nbformat
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.judge.reading.cells import imports_in
from autograder.portable.kernel_setup import PACKAGES

ENGINE = "filelock llvmlite numba platformdirs"
NEEDS = {
    "cartlib": "babel fonttools ipython ipywidgets matplotlib numpy pandas pillow",
    "cartlib.delimited": "chardet",
    "cartlib.engine": ENGINE,
    "cartlib.estimators": f"{ENGINE} joblib narwhals rich scikit-learn",
    "cartlib.spreadsheet": "chardet python-calamine",
    "cartlib.workbook": "chardet python-calamine",
    "autograder": "cloudpickle markdown-it-py psutil",
    "autograder.cli": "rich typer",
}
"""For each of our modules, the packages that it adds to the needs of `cartlib`."""
IN_A_KERNEL = {"ipython": "", "ipywidgets": "", "rich": ">=13.9"}
"""The versions that suffice in a notebook, where pyproject.toml asks for newer versions.

IPython and ipywidgets must match the front end, as Colab's old versions do, so they are never
upgraded. Only the commands need a rich that can nest progress bars.
"""


def imported_by(sources: Iterable[str]) -> set[str]:
    """The dotted names that some cells or modules import."""
    return {module for source in sources for _name, module in imports_in(source)}


def imported_in(folder: Path) -> set[str]:
    """The dotted names that an assignment's notebooks and modules import, other than each other."""
    notebooks = [nbformat.read(path, as_version=4) for path in folder.glob("[!.]*.ipynb")]
    sources = [cell.source for n in notebooks for cell in n.cells if cell.cell_type == "code"]
    files = [*folder.glob("*.py"), *folder.glob("[!.]*/**/*.py")]
    sources += [path.read_text("utf-8-sig", "replace") for path in files]
    local = {path.relative_to(folder).parts[0].removesuffix(".py") for path in files}
    return {module for module in imported_by(sources) if module.partition(".")[0] not in local}


def for_kernel(modules: set[str]) -> list[str]:
    """The requirements of a notebook that imports these modules, as pip reads them."""
    parts = [part for part in NEEDS if any(f"{m}.".startswith(f"{part}.") for m in modules)]
    names = {name for part in ["cartlib", *parts] for name in NEEDS[part].split()}
    lines = []
    for name in sorted(names | providers_of(modules)):
        if name in IN_A_KERNEL:
            lines.append(name + IN_A_KERNEL[name])
        else:
            lines += [str(r) for r in cartlib_dependencies() if package_name(r) == name] or [name]
    return lines


def for_gradescope(folder: Path) -> list[str]:
    """Every package that graded code may import here, at the version that is installed here.

    Another NumPy might draw other cases. `folder` is the assignment's source.
    """
    listed = listed_in(folder / "requirements.txt")
    known = {package_name(r) for r in [*cartlib_dependencies(), *map(Requirement, listed)]}
    others = map(Requirement, sorted(providers_of(imported_in(folder)) - known))
    return [*map(at_installed_version, [*cartlib_dependencies(), *others]), *listed]


def listed_in(path: Path) -> list[str]:
    """The requirements in an instructor's requirements.txt. pip's options are left out."""
    found = []
    for line in path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else ():
        with suppress(InvalidRequirement):
            found.append(str(Requirement(line.partition(" #")[0])))
    return found


def providers_of(modules: set[str]) -> set[str]:
    """The installed packages that hold these modules: `sklearn.tree` gives scikit-learn."""
    tops = {module.partition(".")[0] for module in modules} - {*sys.stdlib_module_names, *PACKAGES}
    names = {canonicalize_name(name) for top in tops for name in providers().get(top, ())}
    return set(filter(is_public, names))


@cache
def providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def is_public(package: str) -> bool:
    """Was the package installed from a registry?

    If it came from a folder or a URL, a stranger's package on PyPI may have the same name. conda
    records a folder for each of its packages, but they are public.
    """
    read = metadata.distribution(package).read_text
    return not read("direct_url.json") or (read("INSTALLER") or "").strip() == "conda"


def cartlib_dependencies() -> list[Requirement]:
    """The dependencies in pyproject.toml."""
    return [Requirement(line) for line in metadata.requires("cartlib") or []]


def package_name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def at_installed_version(requirement: Requirement) -> str:
    with suppress(metadata.PackageNotFoundError):  # A package for Linux alone is missing elsewhere.
        version = Version(metadata.version(requirement.name)).public
        requirement.specifier = SpecifierSet(f"=={version}")
    return str(requirement)
