"""Holding a worker to its limits, from outside."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

import psutil

from autograder.judge.worker.values import CRASH, READY, TIMEOUT

MAX_MEMORY = 2**30
MAX_RESIDENT = int(os.environ.get("CARTLIB_WORKER_MB", MAX_MEMORY >> 20)) << 20
"""The most memory in use. A small machine, such as Gradescope's, sets less, to spare the judge."""
MAX_OUTPUT = 2**24
"""Bytes of results, and again of new files in the scratch folder."""
MAX_FILES = 1000
START_UP = 120
SET_UP = 3
"""CPU seconds for the statements that make a function. Its cases have their own time."""
PATIENCE = 5
"""Limits are in CPU seconds, so that a busy machine costs no marks. A worker that gets no CPU is
stopped after this many times as long on the clock."""
GLANCE, LOOK = 0.002, 0.025
"""Seconds between looks at the results, at first, and between the slower looks at the process."""

ASLEEP, STARVED = "asleep", "starved"
"""The two ways to be stopped by the clock: waiting of its own accord, and waiting for a core."""
LATE = "late"
"""Stopped because the time for the whole submission has run out."""


class Stage(NamedTuple):
    """A worker must write so many more lines in so much CPU time."""

    lines: int
    seconds: float


class Worker(NamedTuple):
    """A process that has been given a job."""

    process: psutil.Process
    folder: Path
    """Holds the worker's `results` and its `scratch` folder."""
    given: tuple[int, ...] = ()
    """The size of each entry that the scratch folder starts with. The limits are on top of them."""
    pause: Callable[[float], object] = time.sleep
    """Waits for some seconds. It may return early once the worker has ended."""


@dataclass
class Supervisor:
    """Reads a worker's results as they come, and tells when the worker must be stopped."""

    worker: Worker
    results: BinaryIO
    """The worker's results, open for reading."""
    deadline: float = math.inf
    written: bytes = b""
    lines: int = 0
    """How many lines the worker has written, counting from its READY line."""

    def see_through(self, stages: Iterable[Stage]) -> str | None:
        """Wait for every stage's lines. Returns why the worker must stop first, if it must."""
        due = 0
        for lines, seconds in stages:
            due += lines
            try:
                cause = self.watch(due, seconds) if self.lines < due else None
            except psutil.NoSuchProcess:
                cause = CRASH
            if cause:
                self.read()
                return cause
        return None

    def watch(self, due: int, seconds: float) -> str | None:
        """Why the worker must stop before it has written this many lines, if it must."""
        process = self.worker.process
        cpu_at_start, start = cpu_time(process), time.monotonic()
        asleep, last_look, used, last_used = 0.0, start, cpu_at_start, start
        while self.read() < due:
            now = time.monotonic()
            if now - last_look > LOOK:
                status = process.status()
                if (cpu := cpu_time(process)) > used:
                    used, last_used = cpu, now
                if is_asleep(status, now - last_used > seconds):
                    asleep += now - last_look
                last_look = now
                if status == psutil.STATUS_ZOMBIE or self.has_written_too_much():
                    return CRASH
                if used - cpu_at_start > seconds:
                    return TIMEOUT
                if asleep > seconds:
                    return ASLEEP
                if now > self.deadline:
                    return LATE
                if now - start > PATIENCE * seconds:
                    return STARVED
                if process.memory_info().rss > MAX_RESIDENT:
                    return "MemoryError"
            self.worker.pause(min(GLANCE + (now - start) / 10, LOOK))
        return None

    def read(self) -> int:
        """Take in the new part of the results, and return how many lines there are."""
        size = min(os.fstat(self.results.fileno()).st_size, MAX_OUTPUT)
        if size > len(self.written):
            self.written += self.results.read(size - len(self.written))
            _errors, ready, rest = self.written.partition(READY.encode())
            self.lines = rest.count(b"\n") if ready else 0
        return self.lines

    def has_written_too_much(self) -> bool:
        with suppress(OSError):  # A file may go as we look.
            room = MAX_OUTPUT + sum(self.worker.given)
            for count, path in enumerate((self.worker.folder / "scratch").rglob("*")):
                room -= path.lstat().st_size
                if room < 0 or count > MAX_FILES + len(self.worker.given):
                    return True
        return len(self.written) >= MAX_OUTPUT


def is_asleep(status: str, is_long_idle: bool) -> bool:
    """Windows and macOS report a sleeping process as running, so there it shows only by idling."""
    if sys.platform == "linux":
        return status == psutil.STATUS_SLEEPING
    return status != psutil.STATUS_STOPPED and is_long_idle


def cpu_time(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
