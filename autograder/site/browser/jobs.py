"""Running the judge's jobs in this Python, since a browser can start no process.

Nothing can interrupt this Python, so the page holds the limits. The page gets every line that a job
writes. If the job outlasts its limit, the page ends this Python and sends the same request to a new
Python, with the job's lines. When the judge comes to that job again, the job is not run again.
"""

import builtins
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

import cartlib
from autograder import storage
from autograder.judge.running.jobs import Job
from autograder.judge.running.limits import Stage
from autograder.judge.worker.session import perform
from autograder.site.browser.host import HOST
from autograder.syllabus import WITHHELD, functions

SLOWNESS = 3
"""The factor on a notebook's time limits. A phone is slow, and so is WebAssembly."""
HIDDEN = re.compile(
    r"(autograder(?!\.judge\.worker)|cartlib\.(draw|graphics|datasets)|IPython|markdown_it|mdurl)"
    r"(\..*)?"
)
"""The loaded modules that a real worker lacks."""


def execute_here(job: Job) -> tuple[list[bytes], str | None]:
    """Stands in for the judge's `execute`. The digest omits the token, which is new each try."""
    assert job.exercise
    text = json.dumps(job.as_data() | {"token": "", "exercise": job.exercise | {"textbook": {}}})
    digest = storage.digest(text.encode())
    if digest in HOST.stopped:
        lines, cause = HOST.stopped[digest]
    else:
        HOST.tell(job=digest)
        with as_worker([name for name in functions() if name not in job.exercise["textbook"]]):
            lines, cause = lines_written_by(json.loads(text), job.stages()), None
        HOST.tell(job=None, limit=None)
    outcomes, answers = lines[1 : len(job.steps) + 1], lines[len(job.steps) + 1 :]
    return [line.encode() for line in [*(job.token + each for each in outcomes), *answers]], cause


def lines_written_by(data: dict[str, Any], stages: list[Stage]) -> list[str]:
    """Run a job. The page gets each line at once, and each stage's limit as the stage begins."""
    starts = accumulate((stage.lines for stage in stages), initial=0)
    limits, lines = {start: stage.seconds for start, stage in zip(starts, stages, strict=False)}, []

    def write(line: str) -> None:
        lines.append(line)
        HOST.tell(wrote=line)
        if len(lines) in limits:
            HOST.tell(limit=SLOWNESS * limits[len(lines)])

    perform(data, write)
    return lines


@contextmanager
def as_worker(blanks: list[str]) -> Iterator[None]:
    """Show a job only a worker's modules, and then undo the job's changes to the shared modules."""
    modules, finders = dict(sys.modules), list(sys.meta_path)
    ours = [cartlib, *(module for name, module in modules.items() if "cartlib.textbook." in name)]
    shared = [(vars(module), dict(vars(module))) for module in (builtins, np, *ours)]
    for name in filter(HIDDEN.fullmatch, modules):
        del sys.modules[name]
    del vars(cartlib)["draw"], vars(cartlib)["graphics"], vars(cartlib)["datasets"]
    for module in ours:
        vars(module).update({name: blank_function(name) for name in blanks if name in vars(module)})
    try:
        yield
    finally:
        for namespace, earlier in shared:
            namespace.update(earlier)
            for name in namespace.keys() - earlier.keys():
                del namespace[name]
        sys.meta_path[:] = finders
        sys.modules.update(modules)


@cache
def blank_function(name: str) -> Any:
    """A textbook function with no body. The judge recognises a blank by its module's name."""
    namespace = {"__name__": getattr(cartlib, name).__module__}
    source = f"def {name}(*arguments, **options):\n    {WITHHELD}"
    exec(compile(source, "cartlib/textbook/blank.py", "exec"), namespace)
    return namespace[name]
