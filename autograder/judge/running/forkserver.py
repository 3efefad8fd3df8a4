"""A process that loads the worker's program once, and forks a worker for each job.

This script, for Linux only, never sees a job, so a worker inherits neither answers nor another
student's code. Its arguments are the program's zip, and more modules to load. For each job:

1. The judge writes a line that names the job's folder, and gets the worker's id.
2. If the worker ends, the judge gets a dot, which wakes the judge early.
3. The judge writes any line, and gets a blank line once the worker is gone.
"""

import gc
import importlib
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress


def become_worker(folder: str, program: Callable[[], None]) -> None:
    """Become what `python worker.zip <job >>results 2>&1` would be in this folder."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.chdir(folder)
        append = os.O_WRONLY | os.O_APPEND
        streams = [("job", os.O_RDONLY), ("results", append), ("results", append)]
        for stream, (name, mode) in enumerate(streams):
            os.dup2(opened := os.open(name, mode), stream)
            os.close(opened)
        program()
    finally:
        os._exit(1)


def main(archive: str, *modules: str) -> None:
    sys.path.insert(0, archive)
    program = importlib.import_module("autograder.judge.worker.main")
    sys.path.remove(archive)
    for module in ("cloudpickle", "numpy.ma", "numpy.random", *modules):
        with suppress(Exception):  # The code that imports the module meets the same error.
            importlib.import_module(module)
    program.warm_up()
    gc.freeze()  # Or a worker's first collection would copy all of this memory.
    signal.signal(signal.SIGCHLD, lambda *_arguments: os.write(1, b"."))
    os.write(1, b"\n")
    while line := sys.stdin.readline():
        worker = os.fork()
        if worker == 0:
            become_worker(os.fsdecode(bytes.fromhex(line)), program.main)
        try:
            os.write(1, b"%d\n" % worker)  # This fails if the judge has just gone.
            sys.stdin.readline()  # The job is over, or the judge is gone.
        finally:
            os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
        os.write(1, b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
