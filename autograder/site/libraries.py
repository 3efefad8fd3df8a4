"""The page's JavaScript and styles: ours, and the pinned libraries, which are fetched once."""

import json
import re
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder import storage
from autograder.judge.wasm import runtime
from autograder.site import pins
from autograder.site.cache import disk_cache
from autograder.site.folder import SiteFiles
from autograder.terminal import console
from cartlib.i18n import _

HERE = Path(__file__).parent
STATIC = HERE / "static"
IMPORT = re.compile(rb"""(\bfrom |\bimport\()["']([^"']+)["']""")
CREDITS = """\
This site carries Pyodide (MPL 2.0, source at https://github.com/pyodide/pyodide), Python (PSF
licence), NumPy and two modules of IPython (BSD 3-clause), markdown-it-py and mdurl (MIT), and the
following."""

Packages = dict[str, dict[str, bytes]]
"""The files of npm packages, by the package's name and then by the path within the package."""


def pinned_packages() -> Packages:
    return disk_cache().cache(fetch_from_npm)(pins.PACKAGES, pins.HASH)


def fetch_from_npm(wanted: dict[str, tuple[str, str]], pinned_hash: str) -> Packages:
    """Deno asks npm by name, so a mirror works."""
    part, packages = "CodeMirror, KaTeX", {}
    arguments = [f"npm:{name}@{version}" for name, (version, _files) in wanted.items()]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        wasm = runtime.fetch()
        with console.status(_("Fetching the site's libraries")):
            runtime.run_deno(part, wasm, [*runtime.FETCH_FROM_NPM, *arguments], Path(scratch))
        for name, (version, patterns) in wanted.items():
            folder = next(Path(scratch).glob(f"npm/**/{name}/{version}"))
            packages[name] = files_matching(folder, f"{patterns} LICENSE*")
    if (found := hash_of_packages(packages)) != pinned_hash:
        raise runtime.failure(part, _("{name} has the wrong hash.").format(name=part) + f" {found}")
    return packages


def files_matching(folder: Path, patterns: str) -> dict[str, bytes]:
    """A folder's files by their paths within the folder, in the order of the glob patterns."""
    paths = [path for pattern in patterns.split() for path in sorted(folder.glob(pattern))]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def hash_of_packages(packages: Packages) -> str:
    files = {f"{name}/{path}": packages[name][path] for name in packages for path in packages[name]}
    listing = "".join(f"{sha256(files[path]).hexdigest()} {path}\n" for path in sorted(files))
    return sha256(listing.encode()).hexdigest()


def run_build_script(part: str, script: str, files: dict[str, bytes]) -> Any:
    """The JSON that one of this package's scripts prints, run in Deno beside the given files."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in (files | files_matching(HERE, script)).items():
            Path(scratch, name).write_bytes(content)
        arguments = ["run", "--allow-read=.", script]
        return json.loads(runtime.run_deno(part, runtime.fetch(), arguments, Path(scratch)))


def add_static(files: SiteFiles) -> str:
    """Put all scripts and styles in one folder that is named by its content. Returns its path."""
    packages, wasm = pinned_packages(), runtime.fetch()
    credits = licences_of(packages)
    katex = packages.pop("katex")
    static = files_matching(STATIC, "*.*")
    static |= {script_name(name): next(iter(found.values())) for name, found in packages.items()}
    static["start_python.js"] = (runtime.HERE / "python.mjs").read_bytes()
    static = {name: relinked(content) for name, content in static.items()}
    static["pyodide.js"] = (wasm / "pyodide.mjs").read_bytes()
    static["pyodide.asm.js"] = (wasm / "pyodide.asm.mjs").read_bytes()
    static["katex.css"] = katex["dist/katex.min.css"]
    static |= {name.removeprefix("dist/"): katex[name] for name in katex if "/fonts/" in name}
    static["licences.txt"] = credits
    folder = f"static/{storage.digest(*(static[name] for name in sorted(static)))[:16]}"
    files |= {f"{folder}/{name}": content for name, content in static.items()}
    return folder


def script_name(package: str) -> str:
    """The name ends in .js, because some servers do not know .mjs as JavaScript."""
    return f"{package.removeprefix('@').replace('/', '-')}.js"


def relinked(script: bytes) -> bytes:
    """The script with each import of a package pointed at our copy."""
    copies = {name: script_name(name) for name in pins.PACKAGES} | {
        "../../judge/wasm/python.mjs": "start_python.js",
        "pyodide": "pyodide.js",
        "pyodide/pyodide.asm.mjs": "pyodide.asm.js",
    }

    def relink(found: re.Match[bytes]) -> bytes:
        copy = copies.get(found[2].decode())
        return found[1] + f'"./{copy}"'.encode() if copy else found[0]

    return IMPORT.sub(relink, script)


def licences_of(packages: Packages) -> bytes:
    texts = [CREDITS.encode()]
    for name, found in packages.items():
        texts += [f"{name}\n\n".encode() + found[file] for file in found if "LICENSE" in file]
    return b"\n\n".join(texts)
