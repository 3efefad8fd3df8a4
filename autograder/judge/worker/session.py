"""One job: statements that run as in a notebook and then, for an exercise, calls on its cases.

An exercise's job has inputs, and never the right answers. In the other kind of job the instructor's
tests share this process with the student's code, so the judge must show the student
nothing from a run that holds hidden tests.
"""

import json
import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.judge.worker import exercise, own_tests
from autograder.judge.worker.values import READY


def perform(job: dict[str, Any], write: Callable[[str], None]) -> None:
    """Write a line when ready, then a line as each step ends, and then a line for each case."""
    task = job["exercise"]
    if task:
        notebook = exercise.exercise_notebook(task)
    else:
        notebook = own_tests.kernel_notebook(job["scratch"], job["files"])
    sys.dont_write_bytecode = True
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 - even code that uses the global generator gets one verdict
    write(READY)
    is_loaded = task and task["snapshot"] and exercise.load_snapshot(task["snapshot"], notebook)
    for step in job["steps"]:
        write(job["token"] + json.dumps({} if is_loaded else notebook.run(step)))
    for answer in exercise.answers(task, notebook) if task else ():
        write(json.dumps(answer))
