"""Slow parts of a build: run on every core, and kept by their inputs for the next build."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib import Memory, Parallel, delayed
from platformdirs import user_cache_path
from rich.progress import track

from autograder.classroom.version import code_digest
from autograder.terminal import console
from cartlib.i18n import get_language, set_language

Result = TypeVar("Result")

MAX_SIZE = "500M"


def disk_cache() -> Memory:
    return Memory(user_cache_path("cartlib") / "site", verbose=0)


def trim_cache() -> None:
    disk_cache().reduce_size(MAX_SIZE)


def cached_map(function: Callable[..., Result], calls: Sequence[tuple], label: str) -> list[Result]:
    """The function's result for each tuple of arguments. `label` names the progress bar.

    A result is kept until the language or any of cartlib's code changes.
    """
    kept = disk_cache().cache(call_in_language)
    wanted = [(function, arguments, get_language(), code_digest()) for arguments in calls]
    missing = [call for call in wanted if not kept.check_call_in_cache(*call)]
    workers = Parallel(-1 if len(missing) > 1 else 1, return_as="generator_unordered")
    done = workers(delayed(kept)(*call) for call in missing)
    is_shown = bool(missing) and console.is_terminal
    steps = track(done, label, len(missing), console=console, transient=True, disable=not is_shown)
    with warnings.catch_warnings():  # joblib replaces a worker that has grown, and loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped")
        list(steps)
    return [kept(*call) for call in wanted]


def call_in_language(function: Callable, arguments: tuple, language: str, _code: str) -> Any:
    set_language(language)
    return function(*arguments)
