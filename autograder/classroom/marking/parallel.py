"""Spreading work over every core, in processes that end when this one does."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any, TypeVar

from autograder.errors import UserError
from cartlib.i18n import _

Task = TypeVar("Task")
Done = TypeVar("Done")

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""A fork has our modules and banks at once. A spawned process takes seconds to make them again."""


def spread(
    function: Callable[[Task], Done], tasks: Mapping[str, Task], cores: int
) -> Iterator[tuple[str, Done]]:
    """Each task's name and the function's result for the task, as the tasks finish."""
    if min(cores, len(tasks)) <= 1:
        yield from ((name, function(task)) for name, task in tasks.items())
        return
    gc.freeze()  # A fork's collector must neither copy our memory nor close our databases.
    pickled = pickle.dumps(function)
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context(START_METHOD), follow_parent)
    try:
        names = {pool.submit(do_task, pickled, task): name for name, task in tasks.items()}
        for future in as_completed(names):
            yield names.pop(future), future.result()
    except BrokenProcessPool as error:
        text = _("A grading process was killed, perhaps for lack of memory. Run this again.")
        raise UserError(text) from error
    finally:
        pool.shutdown(cancel_futures=True)


def do_task(pickled: bytes, task: object) -> Any:
    return unpickled(pickled)(task)


@cache
def unpickled(function: bytes) -> Callable:
    """The function, unpickled once in each process: it may be large, and cache its work."""
    return pickle.loads(function)


def follow_parent() -> None:
    """End with the parent, and ignore Ctrl-C, which here would fail a student's function."""
    sys.stdout = sys.stderr = None  # A fork may have caught the progress bar's locks held.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
