"""The surroundings in which nbgrader would run an instructor's tests among a student's code."""

import os
import sys
import warnings
from itertools import takewhile
from types import ModuleType
from typing import Any

from autograder.judge.worker.notebook import ImitationNotebook, Stream, close_figures

RECURSION_LIMIT = 3000
"""The limit in an IPython kernel that has loaded its completer, Jedi. Without Jedi it is lower."""


def kernel_notebook(scratch: str, files: str) -> ImitationNotebook:
    """The notebook lies in the scratch folder, and its cartlib is the handout's, in `files`."""

    def unavailable(*_arguments: Any, **_options: Any) -> None:
        raise RuntimeError("check, hint, solution and work_out do not run among these tests")

    for name in [name for name in sys.modules if name.partition(".")[0] == "cartlib"]:
        del sys.modules[name]
    # As in IPython, no file beside the notebook takes the place of a standard module.
    standard = list(takewhile(lambda path: not path.endswith("-packages"), sys.path))
    sys.path[: len(standard)] = [*filter(None, standard), scratch, files]
    sys.argv = ["notebook"]
    sys.setrecursionlimit(RECURSION_LIMIT)
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    checker = sys.modules["autograder"] = ModuleType("autograder")
    vars(checker).update(dict.fromkeys(["check", "hint", "solution", "work_out"], unavailable))
    warnings.showwarning = lambda *_arguments, **_options: None
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot).update(show=close_figures)
    sys.modules["__main__"] = ModuleType("__main__")
    notebook = ImitationNotebook(vars(sys.modules["__main__"]))
    sys.stdout, sys.stderr = Stream(), notebook.stderr
    return notebook
