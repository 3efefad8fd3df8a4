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

FOLDER = user_cache_path("cartlib") / "site"
MAX_SIZE = "500M"


def each(function: Callable[..., Result], calls: Sequence[tuple], label: str) -> list[Result]:
    """The function's result for each tuple of arguments, in the current language."""
    kept = Memory(FOLDER, verbose=0).cache(in_language)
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


def in_language(function: Callable[..., Any], arguments: tuple, language: str, _code: str) -> Any:
    set_language(language)
    return function(*arguments)


def trim() -> None:
    Memory(FOLDER, verbose=0).reduce_size(MAX_SIZE)
