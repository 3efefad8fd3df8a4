"""Calling a function on one case, and recording its answer and its side effects."""

import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from autograder.judge.worker.sum_counter import TooManySums, counting_sums
from autograder.judge.worker.values import (
    FORBIDDEN,
    MAX_CHARACTERS,
    TOO_MANY_SUMS,
    WITHHELD,
    Raised,
    decode,
    encode,
    plain,
)

RESTARTS = 4
MAX_DEPTH = 300
"""How many calls deep a function may go. No case needs half as many."""


class Forbidden(ImportError):
    """An import that exercises may not use."""


@dataclass(frozen=True)
class Call:
    """What a function did on one case."""

    answer: Any
    printed: bool = False
    changed: int | None = None
    """The position of an argument that the call changed."""
    line: bytes = field(default=b"", repr=False, compare=False)
    """The line that a worker wrote for the call."""


class Sink(io.TextIOBase):
    """Takes any amount of output, and remembers only that there was some."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def call(
    function: Callable,
    inputs: list[Any],
    calls: int = 1,
    files: Mapping[str, str] | None = None,
    one_pass: bool = False,
) -> Call:
    """Call a function on fresh copies of encoded inputs. `files` is the student's source.

    With `one_pass`, the call is stopped if it adds up its first argument's rows again and again.

    With several calls, the answer is a list. The calls share their arguments, so a random generator
    moves on from one call to the next. The last item lists some calls that each start afresh, and
    so should repeat the first call: a single call could do that by luck.
    """
    arguments, sink = decode(inputs), Sink()
    try:
        with quietly(sink):
            with counting_sums(len(arguments[0])) if one_pass else nullcontext():
                answer = function(*arguments)
            answer = plain(answer)
            if calls > 1:
                others = [plain(function(*arguments)) for _call in range(calls - 2)]
                again = [plain(function(*decode(inputs))) for _call in range(RESTARTS)]
                answer = [answer, *others, again]
    except BaseException as error:
        return Call(describe(error, files or {}))
    changed = (k for k, encoded in enumerate(inputs) if is_altered(encoded, arguments[k]))
    return Call(answer, sink.used, next(changed, None))


@contextmanager
def quietly(sink: Any) -> Iterator[None]:
    """No output and no warnings, and an early end to endless recursion."""
    limit = sys.getrecursionlimit()
    depth = sum(1 for _frame in traceback.walk_stack(inspect.currentframe()))
    sys.setrecursionlimit(depth + MAX_DEPTH)
    try:
        with (
            redirect_stdout(sink),
            redirect_stderr(Sink()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        sys.setrecursionlimit(limit)


def is_altered(encoded: Any, argument: Any) -> bool:
    """Has a call changed its argument? A random generator may move on, and a Node is frozen."""
    if isinstance(encoded, dict) and encoded.keys() & {"generator", "function", "Node"}:
        return False
    try:
        return repr(encode(argument)) != repr(encoded)  # Unlike NaN, its repr equals itself.
    except (TypeError, AttributeError, RecursionError):
        return True


def describe(
    error: BaseException, files: Mapping[str, str], length: int = MAX_CHARACTERS
) -> Raised:
    """An exception in the student's terms: their own line, and none of our frames."""
    frames = [(frame.f_code, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    own = [(files[code.co_filename], n) for code, n in frames if code.co_filename in files]
    line = line_of(*own[-1]) if own else ""
    *_outer, (innermost, _number) = traceback.walk_tb(error.__traceback__)
    is_in_textbook = str(innermost.f_globals.get("__name__")).startswith("cartlib.textbook.")
    if isinstance(error, NotImplementedError) and is_in_textbook:
        return Raised(WITHHELD, line=line, name=innermost.f_code.co_name)
    kinds = {Forbidden: FORBIDDEN, TooManySums: TOO_MANY_SUMS, MemoryError: "MemoryError"}
    kind = next((kinds[cls] for cls in kinds if isinstance(error, cls)), type(error).__name__)
    try:
        return Raised(kind, str(error)[:length], line, str(getattr(error, "name", None) or ""))
    except Exception:  # The student's own exception class has a fault too.
        return Raised(kind, line=line)


def line_of(text: str, number: int) -> str:
    return "".join(text.split("\n")[number - 1 : number]).strip()
