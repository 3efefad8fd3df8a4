"""Fetching the sandbox's runtime, once. pip and Deno do the fetching, so mirrors work."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from filelock import FileLock
from platformdirs import user_cache_path
from rich.progress import track

from autograder.errors import UserError
from autograder.judge.wasm import pins
from autograder.terminal import console
from cartlib.i18n import _

HERE = Path(__file__).parent
SCRIPTS = ("start.mjs", "python.mjs", "reuse.mjs", "warm_up.py")
DENO = "deno.exe" if sys.platform == "win32" else "deno"
DENO_SETTINGS = {
    "NO_COLOR": "1",
    "DENO_NO_UPDATE_CHECK": "1",
    "DENO_NO_PACKAGE_JSON": "1",
    "DENO_DISABLE_NODE_SHIM": "1",  # On Windows the shim is 100 MB in the worker's scratch folder.
}
DENO_OPTIONS = """
    --allow-read=. --no-prompt --deny-import --no-remote --no-npm
    --no-config --no-lock --no-code-cache --quiet
"""
"""Deno's one permission is to read the runtime. By default Deno would import from a few sites."""
FETCH_FROM_NPM = ("cache", "--no-config", "--no-lock")


def fetch() -> Path:
    """The runtime's folder. Once `fetch` has returned, the sandbox needs no network.

    The folder takes its name only when it is whole, so an interrupted fetch is never used.
    """
    folder = user_cache_path("cartlib") / f"wasm-{version()}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():  # Another process may have been fetching the runtime.
                build_runtime(draft := folder.with_suffix(".partial"))
                draft.rename(folder)
    return folder


@cache
def version() -> str:
    parts = [(HERE / name).read_bytes() for name in ("pins.py", *SCRIPTS)]
    return sha256(b"".join(parts)).hexdigest()[:16]


def build_runtime(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    steps = (add_deno, add_pyodide, add_numpy, add_snapshot)
    for step in track(steps, _("Fetching the sandbox, once"), console=console, transient=True):
        with TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as downloads:
            step(folder, Path(downloads))


def add_deno(folder: Path, downloads: Path) -> None:
    """Deno is not a dependency: only graders need it, and some systems have no wheel of it."""
    with ZipFile(download_wheel(pins.DENO, pins.DENO_HASHES, downloads)) as wheel:
        (program,) = [name for name in wheel.namelist() if name.endswith(f"/scripts/{DENO}")]
        Path(wheel.extract(program, downloads)).rename(folder / DENO).chmod(0o755)


def add_pyodide(folder: Path, downloads: Path) -> None:
    """Pyodide is taken from Deno's cache. A node_modules folder would need links."""
    run_deno(pins.PYODIDE, folder, [*FETCH_FROM_NPM, f"npm:{pins.PYODIDE}"], downloads)
    for name, pinned in pins.PYODIDE_HASHES.items():
        content = next(downloads.glob(f"npm/**/pyodide/*/{name}")).read_bytes()
        if sha256(content).hexdigest() != pinned:
            raise failure(pins.PYODIDE, _("{name} has the wrong hash.").format(name=name))
        (folder / name).write_bytes(content)


def add_numpy(folder: Path, downloads: Path) -> None:
    """NumPy's Python is imported from a zip. Its compiled modules cannot be, so they lie apart."""
    found = download_wheel(pins.NUMPY, pins.NUMPY_HASHES, downloads, *pins.NUMPY_TARGET)
    (folder / "extensions").mkdir()
    with ZipFile(found) as wheel, ZipFile(folder / "numpy.zip", "w") as python:
        for name in wheel.namelist():
            if name.endswith(".py") and "/tests/" not in name:
                python.writestr(name, wheel.read(name))
            elif name.endswith(".so") and "_tests." not in name:
                module = name.partition(".")[0].replace("/", ".")
                (folder / "extensions" / f"{module}.so").write_bytes(wheel.read(name))


def add_snapshot(folder: Path, downloads: Path) -> None:
    """Store Python's memory with NumPy loaded, so that a worker need not import NumPy."""
    for name in SCRIPTS:
        shutil.copyfile(HERE / name, folder / name)
    memory = run(pins.PYODIDE, **deno_call(folder, downloads, "snapshot"))
    (folder / "snapshot").write_bytes(memory)


def deno_call(runtime: Path, scratch: Path, *arguments: str) -> dict[str, Any]:
    """How to run `start.mjs`, as the arguments of `Popen`.

    A script needs no permission for `localStorage` and the like. Such stores are kept in the
    scratch folder, so that they count against its limit and carry nothing to the next worker.
    """
    places = dict.fromkeys(["DENO_DIR", "HOME", "TMPDIR", "TMP", "TEMP"], str(scratch))
    system = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    command = [runtime / DENO, "run", *DENO_OPTIONS.split(), "start.mjs", *arguments]
    return {"args": command, "cwd": runtime, "env": DENO_SETTINGS | places | system}


def download_wheel(requirement: str, hashes: Iterable[str], folder: Path, *target: str) -> Path:
    pinned = " ".join([requirement, *(f"--hash=sha256:{digest}" for digest in hashes)])
    (folder / "pinned.txt").write_text(pinned, encoding="utf-8")
    options = ["--require-hashes", "--no-deps", "--only-binary=:all:", "--no-input", *target]
    command = [sys.executable, "-m", "pip", "download", *options, "-r", "pinned.txt"]
    run(requirement, command, cwd=folder)
    return next(folder.glob("*.whl"))


def run_deno(part: str, runtime: Path, arguments: list[str], scratch: Path) -> bytes:
    """The output of Deno, run for a task of ours in a scratch folder, which is also its cache."""
    environment = os.environ | DENO_SETTINGS | {"DENO_DIR": str(scratch)}
    return run(part, [runtime / DENO, *arguments], cwd=scratch, env=environment)


def run(part: str, args: list[Any], **options: Any) -> bytes:
    done = subprocess.run(args, stdin=subprocess.DEVNULL, capture_output=True, **options)
    if done.returncode:
        raise failure(part, "\n".join(done.stderr.decode(errors="replace").splitlines()[-5:]))
    return done.stdout


def failure(part: str, cause: str) -> UserError:
    text = _(
        "The sandbox needs {part}, which could not be set up:\n{cause}\n"
        "It is fetched once, from PyPI and npm or your mirrors of them. Check the network, and "
        "run this again. There is none for Alpine Linux, or for an ARM Python on Windows."
    )
    return UserError(text.format(part=part, cause=cause))
