"""Starting a worker, holding it to its limits from outside, and reading what it wrote."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from autograder.judge.bank import Bank
from autograder.judge.calls import Outcome
from autograder.judge.library import write_library
from autograder.judge.values import CRASH, TIMEOUT, Raised, decode, plain

MEMORY = 2**30
OUTPUT = 2**24
"""Bytes of answers, and again of files in the scratch folder."""
MOST_FILES = 1000
START_UP = 120
PATIENCE = 5
"""The deadline is in CPU seconds, so that a busy machine costs no marks. A worker that only waits
is stopped after this many times as long on the clock."""

WORKER_MODULES = ("__init__", "calls", "sandbox", "stand_ins", "values", "worker")
INHERITED = ("PATH", "HOME", "SYSTEMROOT", "APPDATA", "PYTHONPATH", "LD_LIBRARY_PATH")
SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"} | {
    f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")
}


class WorkerError(RuntimeError):
    """The worker could not start, or could not be confined. That is never the student's fault."""


def run(source: str, bank: Bank, confined: bool) -> list[Outcome]:
    """The outcome of each case in turn. A worker that is stopped ends the list with the cause."""
    if confined and sys.platform != "linux":
        raise WorkerError("The sandbox needs Linux.")
    with TemporaryDirectory(prefix="cartlib-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        prepare(folder, source, bank, confined)
        stopped = supervise(start(folder), folder, bank.seconds)
        ready, *lines = (folder / "results").read_bytes()[:OUTPUT].splitlines() or [b""]
        if ready != b"ready":
            errors = (folder / "errors").read_text(encoding="utf-8", errors="replace").splitlines()
            raise WorkerError(errors[-1] if errors else "The worker ended before it was ready.")
    outcomes = []
    with suppress(Exception):  # Whatever cannot be read was cut short or written by the student.
        for line in lines[: len(bank.cases)]:
            answer, printed, changed = json.loads(line)
            changed = changed if changed is None else range(len(bank.parameters))[changed]
            outcomes.append(Outcome(plain(decode(answer, trusted=False)), bool(printed), changed))
    return (outcomes + [Outcome(Raised(stopped))])[: len(bank.cases)]


def prepare(folder: Path, source: str, bank: Bank, confined: bool) -> None:
    """Lay out the only packages that the worker sees, its scratch folder and its job."""
    write_library(folder, bank.name, bank.answered_by)
    judge = folder / "autograder" / "judge"
    judge.mkdir(parents=True)
    (judge.parent / "__init__.py").touch()
    for module in WORKER_MODULES:
        shutil.copyfile(Path(__file__).with_name(f"{module}.py"), judge / f"{module}.py")
    (folder / "scratch").mkdir()
    job = {
        "name": bank.name,
        "source": source,
        "cases": [case.inputs for case in bank.cases],
        "calls": bank.calls,
        "confined": confined,
        "scratch": str(folder / "scratch"),
        "limits": {"seconds": 2 * bank.seconds, "memory": MEMORY, "output": OUTPUT},
    }
    (folder / "job").write_text(json.dumps(job), encoding="utf-8")


def start(folder: Path) -> subprocess.Popen:
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS
    with (
        (folder / "job").open("rb") as job,
        (folder / "results").open("ab") as results,
        (folder / "errors").open("ab") as errors,
    ):
        return subprocess.Popen(
            [sys.executable, "-m", "autograder.judge.worker"],
            stdin=job,
            stdout=results,
            stderr=errors,
            cwd=folder,
            env=environment | {"TMPDIR": str(folder / "scratch")},
        )


def supervise(worker: subprocess.Popen, folder: Path, seconds: float) -> str:
    """Wait for the worker to end, or end it. Returns the cause, should any case be unanswered."""
    process, deadline = psutil.Process(worker.pid), time.monotonic() + START_UP
    spent = 0.0  # The CPU time of starting up, which is not the student's.
    try:
        while worker.poll() is None and not (folder / "results").stat().st_size:
            if time.monotonic() > deadline:
                return TIMEOUT
            time.sleep(0.01)
            with suppress(psutil.Error):
                spent = sum(process.cpu_times()[:2])
        deadline = time.monotonic() + PATIENCE * seconds
        while worker.poll() is None:
            if time.monotonic() > deadline:
                return TIMEOUT
            with suppress(psutil.Error, OSError):  # It may end, or remove a file, as we look.
                if sum(process.cpu_times()[:2]) - spent > seconds:
                    return TIMEOUT
                if process.memory_info().rss > MEMORY:
                    return "MemoryError"
                if is_overfull(folder / "scratch"):
                    return CRASH
            time.sleep(0.01)
        return CRASH
    finally:
        worker.kill()
        worker.wait()


def is_overfull(scratch: Path) -> bool:
    size = 0
    for count, path in enumerate(scratch.rglob("*")):
        size += path.lstat().st_size
        if size > OUTPUT or count > MOST_FILES:
            return True
    return False
