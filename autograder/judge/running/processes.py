"""Starting a worker in our own Python, and making sure that the worker ends."""

import os
import select
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from autograder.judge.running.jobs import Job
from autograder.judge.running.limits import Worker
from autograder.judge.shipping import worker_zip

INHERITED = (
    "PATH",
    "HOME",
    "SYSTEMROOT",
    "APPDATA",
    "PYTHONPATH",
    "PYTHONUSERBASE",
    "LD_LIBRARY_PATH",
)
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",
} | {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")}
WINDOWS_FOLDERS = ("USERPROFILE", "LOCALAPPDATA", "WINDIR", "TEMP")
"""Libraries such as matplotlib do not load without these variables."""
CAN_FORK = sys.platform == "linux"


class WorkerError(RuntimeError):
    """The worker could not start, or could not be confined. That is never the student's fault."""


@contextmanager
def worker_for(job: Job) -> Iterator[Worker]:
    """A worker that has started on a job. It is killed when the block ends."""

    def library(folder: str, _names: list[str]) -> list[str]:
        """The handout's cartlib is large, so the worker imports it from where it lies."""
        return ["cartlib"] if Path(folder) == job.files else []

    with TemporaryDirectory(prefix="cartlib-", ignore_cleanup_errors=True) as temporary:
        folder, scratch = Path(temporary), Path(temporary, "scratch")
        if job.files:
            shutil.copytree(job.files, scratch, ignore=library, copy_function=shutil.copyfile)
        scratch.mkdir(exist_ok=True)
        for name, path in job.handed_in.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)
        given = tuple(path.stat().st_size for path in scratch.rglob("*"))
        (folder / "results").touch()
        (folder / "job").write_bytes(job.as_input(str(scratch), str(job.files or "")))
        with forked(folder, job.preload) if CAN_FORK else spawned(folder) as worker:
            yield worker._replace(given=given)


@contextmanager
def spawned(folder: Path) -> Iterator[Worker]:
    (folder / "worker.zip").write_bytes(worker_zip())
    with (
        (folder / "job").open("rb") as job,
        (folder / "results").open("ab") as results,
        start_python(folder / "worker.zip", stdin=job, stdout=results, stderr=results) as process,
    ):
        try:
            yield Worker(psutil.Process(process.pid), folder)
        finally:
            process.kill()


@contextmanager
def forked(folder: Path, preload: tuple[str, ...]) -> Iterator[Worker]:
    server = forkserver(os.getpid(), preload)
    try:
        process = psutil.Process(int(ask_forkserver(server, os.fsencode(folder).hex())))
        yield Worker(process, folder, pause=partial(select.select, [server.stdout], [], []))
        ask_forkserver(server, "end the worker")
    except BaseException:  # Such as an interrupt. The forkserver ends its worker as it goes.
        forkserver.cache_clear()
        server.communicate()
        raise


@cache
def forkserver(_owner: int, preload: tuple[str, ...]) -> Any:
    """The forkserver of the process with this id. Its input closes when that process ends."""
    script = Path(__file__).with_name("forkserver.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with TemporaryDirectory(prefix="cartlib-") as folder:
        (archive := Path(folder, "worker.zip")).write_bytes(worker_zip())
        server: Any = start_python(script, str(archive), *preload, **pipes, start_new_session=True)
        server.stdout.readline()  # The server has loaded the zip.
    return server


def ask_forkserver(server: Any, request: str) -> bytes:
    with suppress(BrokenPipeError):
        server.stdin.write(f"{request}\n".encode())
    if reply := server.stdout.readline():
        return reply.lstrip(b".")
    raise WorkerError("The process that starts workers has ended.")


def start_python(script: Path, *arguments: str, **options: Any) -> subprocess.Popen:
    """A fresh Python that sees next to nothing of our environment."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS
    program = sys.executable
    if sys.platform == "win32":
        # A venv's python.exe only launches the real Python, which is the process to watch.
        program, environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
        environment |= {name: os.environ[name] for name in WINDOWS_FOLDERS if name in os.environ}
    return subprocess.Popen([program, "-P", script, *arguments], env=environment, **options)
