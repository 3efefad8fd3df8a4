"""Running a job under Deno.

Deno takes over a second to start Python, so one process takes job after job, for as long as each
leaves nothing behind: `wasm/reuse.mjs` says how that is known.
"""

import atexit
import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from threading import Timer
from typing import Any

import psutil

from autograder.judge.running.jobs import Job
from autograder.judge.running.limits import MAX_FILES, MAX_OUTPUT, Worker
from autograder.judge.running.processes import start_python
from autograder.judge.shipping import worker_zip
from autograder.judge.wasm import runtime

SCRATCH = "/scratch"
"""The worker's folder, in a file system that is only its own memory."""
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
"""Ctrl-C must not reach a worker, where it would look like the student's crash."""
RESET_SECONDS = 3
"""How long Deno may take, after a job's last result, to say that it is clean again."""


class Deno(psutil.Popen):
    """A process that runs `start.mjs`. Its results come by stderr, and its state by stdout."""

    is_killed = False

    def __init__(self, home: Path) -> None:
        self.folder, pipe = Path(mkdtemp(prefix="cartlib-")), subprocess.PIPE
        (self.folder / "scratch").mkdir()
        self.results = (self.folder / "results").open("ab", buffering=0)
        call = runtime.deno_call(home, self.folder / "scratch")
        super().__init__(**call, **APART, stdin=pipe, stdout=pipe, stderr=self.results)
        script, arguments = Path(__file__).with_name("keeper.py"), [str(self.pid), str(self.folder)]
        self.keeper = start_python(script, *arguments, stdin=pipe, **APART)
        atexit.register(self.end)
        self.send({"/worker.zip": worker_zip()})

    def send(self, files: Mapping[str, bytes]) -> None:
        """Deno may not read the judge's files, so it is sent their list and then their bytes."""
        sizes = [[name, len(content)] for name, content in files.items()]
        limits = {"output": MAX_OUTPUT, "files": MAX_FILES}
        header = json.dumps({"sizes": sizes, "limits": limits}).encode()
        with suppress(OSError):  # Deno could not start, and its results say why.
            self.stdin.writelines([b"%010d" % len(header), header, *files.values()])
            self.stdin.flush()

    def is_clean(self) -> bool:
        """Has the job ended, and left nothing behind? Only Deno's first word after it counts."""
        (timer := Timer(RESET_SECONDS, self.kill)).start()
        word = self.stdout.readline()
        timer.cancel()
        timer.join()
        return word == b"clean\n" and not self.is_killed

    def kill(self) -> None:
        self.is_killed = True
        with suppress(psutil.NoSuchProcess):
            super().kill()

    def end(self) -> None:
        atexit.unregister(self.end)
        self.kill()
        self.keeper.kill()
        self.keeper.communicate()
        self.communicate()
        self.results.close()
        shutil.rmtree(self.folder, ignore_errors=True)


@contextmanager
def worker_for(job: Job) -> Iterator[Worker]:
    """Deno, started on a job. Deno is kept for the next job only if this job leaves it clean."""
    sent = {"/job": job.as_input(SCRATCH, SCRATCH)}
    for path in job.files.rglob("*") if job.files else ():
        if job.files and path.is_file() and path.suffix != ".pyc":
            sent[f"{SCRATCH}/{path.relative_to(job.files).as_posix()}"] = path.read_bytes()
    sent |= {f"{SCRATCH}/{name}": path.read_bytes() for name, path in job.handed_in.items()}
    deno, is_clean = running_deno(os.getpid()), False
    try:
        deno.send(sent)
        yield Worker(deno, deno.folder)
        is_clean = deno.is_clean()
    finally:
        if is_clean:
            deno.results.seek(0)
            deno.results.truncate()
        else:
            running_deno.cache_clear()
            deno.end()


@cache
def running_deno(_owner: int) -> Deno:
    """The Deno of the process with this id. A fork must not share its parent's."""
    return Deno(runtime.fetch())
