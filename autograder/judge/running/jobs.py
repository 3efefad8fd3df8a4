"""A job: the statements that a worker is to run and then, for an exercise, the cases."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.judge.reading.statements import CodeStatement
from autograder.judge.running.limits import MAX_MEMORY, MAX_OUTPUT, START_UP, Stage
from autograder.judge.running.sandboxes import Sandbox


@dataclass(frozen=True)
class Step:
    """A statement, with its role in a job."""

    statement: CodeStatement
    cell: int = 0
    """The place of the instructor's cell that the step belongs to, or follows."""
    is_students: bool = True
    is_test: bool = False
    follows: bool = False
    """Is the step left out if the step before fails, as the rest of a cell is?"""
    ends_cell: bool = False
    shows_value: bool = False
    """Is the step's value, if it is an expression, the result of its cell?"""

    def as_data(self) -> dict[str, Any]:
        code = self.statement
        data = vars(self) | {"text": code.text, "replaces": code.replaces}
        del data["statement"]
        return data | {"binds": sorted(code.binds)}


@dataclass(frozen=True)
class Job:
    name: str
    """The name of the exercise or the test."""
    sandbox: Sandbox
    step_seconds: float
    """CPU time for each step or, in an exercise, for all. A slower sandbox multiplies it."""
    exercise: dict[str, Any] | None = None
    """The data that `worker/exercise.py` needs to call a function on its cases."""
    case_seconds: float = 0
    """CPU time for all the cases together."""
    files: Path | None = None
    """A folder of the files that lie beside the notebook. The worker gets a copy."""
    handed_in: Mapping[str, Path] = field(default_factory=dict)
    """The student's own files, by name. The worker gets a copy of each, on top of `files`."""
    preload: tuple[str, ...] = ()
    """Modules that are slow to load, and that many jobs will need."""
    steps: tuple[Step, ...] = ()
    token: str = ""
    """The secret prefix of each step's outcome."""
    deadline: float = math.inf
    """When the job is stopped in any case, by `time.monotonic`."""

    def stages(self) -> list[Stage]:
        steps = [Stage(1, self.step_seconds)] * len(self.steps)
        if self.exercise:
            cases = Stage(len(self.exercise["cases"]), self.case_seconds)
            steps = [Stage(len(self.steps), self.step_seconds), cases]
        stages = [Stage(1, START_UP), *steps]
        return [Stage(lines, seconds * self.sandbox.slowness) for lines, seconds in stages]

    def as_data(self) -> dict[str, Any]:
        """The work itself, as `worker/session.py` is given it."""
        steps = [step.as_data() for step in self.steps]
        return {"exercise": self.exercise, "steps": steps, "token": self.token}

    def as_input(self, scratch: str, files: str) -> bytes:
        """The work and its setting, as `worker/main.py` reads them, with the worker's own paths.

        The worker gets loose limits of its own, which hold even if the judge is killed.
        """
        seconds = 2 * sum(stage.seconds for stage in self.stages()[1:]) + 1
        setting = {
            "landlock": self.sandbox == Sandbox.LANDLOCK,
            "scratch": scratch,
            "files": files,
            "preload": self.preload,
            "limits": {"seconds": seconds, "memory": MAX_MEMORY, "output": MAX_OUTPUT},
        }
        return json.dumps(self.as_data() | setting).encode()
