"""`check` in a real kernel judges what a name means now."""

import re
import time
from contextlib import contextmanager

import pytest
from jupyter_client.manager import start_new_kernel

from autograder.learner.workspace import Workspace
from autograder.syllabus import functions, solved
from tests.handouts import write_packages

FIRST_CELL = "import numpy as np\nfrom autograder import check"
FORGET = "from autograder.learner import notebook as n\nn.CELLS.clear(), n._stand_ins.clear()"
RIGHT = "def leaf_value(y):\n    return np.mean(y, dtype=float)"
BLANK = "def leaf_value(y):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
SCALED = "def leaf_value(y):\n    return ONE * np.mean(y, dtype=float)"


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def __call__(self, *cells, on_print=lambda: None):
        """Run the cells, and return all that the last one showed."""

        def hear(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))
            shown.extend(content.get("traceback", []))
            if "text" in content:
                on_print()

        for cell in cells:
            shown = []
            self.client.execute_interactive(cell, output_hook=hear, timeout=120, allow_stdin=False)
        return "".join(shown)


@contextmanager
def session(folder):
    run = Session(folder)
    try:
        yield run
    finally:
        run.client.stop_channels()
        run.manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    workspace.fill()
    with session(workspace.folder) as run:
        yield run


@pytest.fixture
def run(workspace):
    """The kernel, with no names, no history and nothing saved."""
    for path in (workspace.folder / "my_cartlib").glob("my_*.py"):
        path.unlink()
    workspace("%reset -f", FORGET, FIRST_CELL)
    return workspace


def test_an_input_that_cannot_be_typed_in_can_be_fetched(run):
    shown = run(RIGHT.replace("return", "return -3 if len(y) > 99 else"), 'check("leaf_value")')
    lines = [line.strip() for line in shown.splitlines() if "case_input" in line]
    assert "you returned `-3`" in shown
    assert run(*lines) == "-3"
    assert "numbered from 0" in run('case_input("leaf_value", 999)')


def test_a_right_function_may_print_a_fraction(run):
    printing = RIGHT.replace("return", "print(draw.fraction(0.5), fraction(0.5))\n    return")
    cells = ["from cartlib import draw\nfrom cartlib.draw import fraction", printing]
    assert "now part of" in run(*cells, 'check("leaf_value")')


JUDGED = {
    "replaced by an import": ([RIGHT, "leaf_value = np.median"], "failed"),
    "a wrong try, then the blank": (["def leaf_value(y): return 0", BLANK], "not started"),
    "a right try, then the blank": ([RIGHT, BLANK], "not started"),
    "a blank, checked twice": ([BLANK, 'check("leaf_value")'], "not started"),
    "deleted": ([RIGHT, "del leaf_value"], "not started"),
    "a right try, then a wrong one": ([RIGHT, "def leaf_value(y): return 0"], "failed"),
    "a syntax error in the latest try": ([RIGHT, "def leaf_value(y)\n    0"], "SyntaxError"),
    "a later try in a cell that stopped": ([RIGHT, f"1 / 0\n{SCALED}"], "holds an earlier try"),
    "a later try in a cell that never ran": ([SCALED, f"{RIGHT}\nprint("], "holds an earlier try"),
    "an earlier try, run again": ([RIGHT, SCALED, RIGHT], "now part of"),
    "an earlier try, put back": (
        [RIGHT, "f = leaf_value", SCALED, "leaf_value = f"],
        "now part of",
    ),
    "its name given to its result": ([RIGHT, "leaf_value = leaf_value([1])"], "not a function"),
    "a helper's name given to its result": (
        ["def one(): return 1", SCALED.replace("ONE", "one()"), "one = one()"],
        "`one` now holds a value",
    ),
    "a builtin's name given to a value": (
        ["sum = 0", "def leaf_value(y): return sum(y) / len(y)"],
        "run `del sum`",
    ),
    "a helper that was never run": ([SCALED.replace("ONE", "one()")], "nothing called `one`"),
    "a constant changed since": (["ONE = 1", SCALED, "ONE = 2"], "failed"),
    "a cell run twice": (["ONE = -1", SCALED, "ONE += 1", "ONE += 1"], "now part of"),
    "a cell that stopped part-way": (["ONE = 1", SCALED, "1 / 0\nONE = 2"], "now part of"),
    "a cached helper": (
        [
            "from functools import lru_cache\n@lru_cache\ndef one(n): return n < 1 or one(n - 1)",
            SCALED.replace("ONE", "one(3)"),
        ],
        "now part of",
    ),
    "an object that cannot be carried": (
        ["ones = (1 for _ in iter(int, 1))", SCALED.replace("ONE", "next(ones)")],
        "now part of",
    ),
    "a plot that is switched off": (
        ["from cartlib import draw", SCALED.replace("ONE", "(1 or draw.tree(y))")],
        "now part of",
    ),
    "the lesson's data, read for nothing": (
        [
            "from cartlib import datasets\nX = datasets.loan().X",
            SCALED.replace("ONE", "bool(len(X))"),
        ],
        "reads `X`, a variable of the notebook",
    ),
    "made by a file": (
        [f"%%writefile mine.py\n{FIRST_CELL}\n{RIGHT}", "%run -i mine.py"],
        "cannot be saved",
    ),
    "the reference": (["from cartlib import leaf_value"], "cartlib's own `leaf_value`"),
    "a near name": ([BLANK, RIGHT.replace("value", "values")], "called `leaf_values`"),
    "a full-width comma": ([BLANK, RIGHT.replace(", ", "，")], "input method"),
    "an error": ([SCALED.replace("ONE", "y[10**6]")], "return y[10**6] * np.mean"),
}


@pytest.mark.parametrize(("cells", "said"), JUDGED.values(), ids=JUDGED)
def test_check_judges_what_the_name_means_now(run, cells, said):
    assert said in run(*cells, 'check("leaf_value")')
    is_saved = (run.folder / "my_cartlib" / "my_leaf_value.py").exists()
    assert is_saved == (said == "now part of")
    if is_saved:
        assert run("import my_cartlib\nprint(my_cartlib.leaf_value(np.array([1, 2])))") == "1.5\n"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("first_best", "from cartlib import first_best"),
        ("Counter", "from collections import Counter"),
        ("count_leaves", "from my_cartlib import count_leaves"),
    ],
)
def test_a_name_that_the_notebook_lacks_is_missing_and_its_import_is_given(run, name, line):
    source = SCALED.replace("ONE", f"bool({name})")
    assert f"`{line}`" in run(source, 'check("leaf_value")')
    assert "passed" in run(line, 'check("leaf_value")')


def test_after_a_restart_an_exercise_that_has_passed_is_not_called_unstarted(run):
    run(RIGHT, 'check("leaf_value")', "%reset -f", FORGET, FIRST_CELL)
    for _time in range(2):
        assert run('check("leaf_value")').startswith("`leaf_value` passed earlier")


def test_a_stand_in_is_announced_each_time(run):
    for _time in range(2):
        assert run("from my_cartlib import gini, gini_cost").count("stands in") == 1


def test_a_saved_file_that_was_spoilt_is_named(run):
    (run.folder / "my_cartlib" / "my_gini.py").write_text("def gini(:", encoding="utf-8")
    assert re.search(
        r"`gini` cannot be loaded from .*my_gini.py", run("from my_cartlib import gini")
    )


def test_an_interrupt_is_one_line_and_the_next_check_works(run):
    def interrupt():
        time.sleep(0.5)
        run.manager.interrupt_kernel()

    run("def leaf_value(y):\n    while True: pass")
    shown = run('print(flush=True)\ncheck("leaf_value")', on_print=interrupt)
    assert shown == "\nThe check of `leaf_value` was interrupted."
    assert "passed" in run(RIGHT, 'check("leaf_value")')


def test_a_handout_blames_the_earlier_function_and_passes_only_what_earns_a_mark(tmp_path):
    write_packages(tmp_path, "02_regression_split")
    wrong = "def squared_error(y):\n    return np.sum(abs(y - leaf_value(y)))"
    with session(tmp_path) as run:
        run(FIRST_CELL, RIGHT, wrong, solved(functions()["split_loss"].source))
        shown = run('check("split_loss")')
        assert "it calls your `squared_error`, which does not pass" in shown
        assert "leaf_value" not in shown
        assert "For this input" not in shown
        assert "passed" in run(solved(functions()["squared_error"].source), 'check("split_loss")')
        run("%%writefile one.py\nONE = 1", "%run -i one.py", SCALED)
        assert run('check("leaf_value")').startswith("✗ `leaf_value` is right in this kernel.")
