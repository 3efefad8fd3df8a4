"""A class under the WebAssembly sandbox: what it cannot run is left for a person."""

import pytest

from autograder.judge.running.sandboxes import Sandbox, best_at_hand
from tests.classroom.own import Own, answer, checks, given
from tests.judge import gini_after

WASM = 'c.Cartlib.sandbox = "wasm"'


def test_an_unknown_sandbox_is_refused(school):
    school.configure('c.Cartlib.sandbox = "docker"')
    assert 'must be True, "wasm" or False' in school.refusal({"a.ipynb": school.notebook()})


@pytest.mark.platform
@pytest.mark.skipif(best_at_hand() != Sandbox.LANDLOCK, reason="No Landlock.")
def test_pandas_needs_review_unless_landlock_has_judged_it(school):
    files = {"a.ipynb": school.notebook(gini=gini_after("import pandas"))}
    school.configure(WASM)
    held = school.grade(files)["a"]
    assert held["gini"] == "pending" and "may need `pandas`" in held["note"]
    school.configure("c.Cartlib.sandbox = True")
    judged = school.grade(files)["a"]
    assert float(judged["gini"]) > 0 and "pandas" not in judged["note"]
    school.configure(WASM)
    assert school.grade(files)["a"] == judged


@pytest.mark.platform
def test_own_tests_run_and_a_missing_package_is_never_a_zero(school):
    school.configure(WASM)
    cells = [
        given("import pandas as pd\nfrom cartlib import Node"),
        answer("double", "return 2 * x", "def double(x):"),
        checks("plain", 3, "assert double(1) == 2", "assert double(4) == 8"),
        checks("table", 2, "assert pd.Series([double(1)]).sum() == 2"),
    ]
    own = Own(school, "hw", cells)
    bodies = {"right": "x + x", "wrong": "x + 1", "pandas": "pd.Series([x, x]).sum()"}
    marks = own.grade(
        **{k: own.copy(double=f"def double(x): return {v}") for k, v in bodies.items()}
    )
    assert {student: (row["plain"], row["table"]) for student, row in marks.items()} == {
        "right": ("3", "pending"),
        "wrong": ("0", "pending"),
        "pandas": ("pending", "pending"),
    }
