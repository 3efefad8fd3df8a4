"""A notebook's code as steps, so that the browser can run only the steps that an output needs."""

import pickle
import re
from base64 import b64decode
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np


@dataclass
class PageStep:
    """One statement of a cell, or a whole cell that the reader writes."""

    cell: int
    """The cell's position in the notebook."""
    kind: Literal["live", "stored", "exercise", "answer"]
    """A "live" step runs in the browser. A "stored" step cannot, so the build kept its results."""
    source: str = ""
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    shows_value: bool = False
    values: dict[str, str] = field(default_factory=dict)
    """A stored step's variables, pickled, in base64. Unpicklable variables are left out."""

    @property
    def is_import(self) -> bool:
        return self.source.startswith(("import ", "from "))

    def stored_values(self) -> dict[str, Any]:
        return {name: pickle.loads(b64decode(value)) for name, value in self.values.items()}


@dataclass(frozen=True, eq=False)
class PlainTable:
    """A data set's arrays. It takes the place of a `cartlib.datasets.Table`, which needs pandas."""

    X: np.ndarray
    y: np.ndarray
    features: list[str]
    target: str
    categorical: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"features = {self.features}\nX =\n{self.X}\ny ({self.target}) =\n{self.y}"


def words_in(source: str) -> set[str]:
    """Every name that some code may use. The code need not be valid Python."""
    return set(re.findall(r"\w+", source))


def steps_needed(
    steps: Sequence[PageStep], names: Iterable[str], targets: Collection[int] = ()
) -> list[int]:
    """The positions of the target steps, and of the steps that the targets and these names need."""
    wanted, found = set(names), []
    for k, step in reversed(list(enumerate(steps))):
        if k in targets or wanted.intersection(step.writes):
            found.append(k)
            wanted.update(step.reads)
    return found[::-1]
