"""A call that cannot be answered names the cause."""

from dataclasses import replace

import numpy as np
import pytest

import autograder
import cartlib
from autograder import exercise_data
from autograder.errors import Undecided, UserError
from autograder.judge.reading.student_code import Code
from autograder.judge.running import runner
from autograder.judge.running.processes import WorkerError
from autograder.judge.running.sandboxes import Sandbox
from autograder.learner import answer_file
from cartlib import MultiNode, Split, datasets, delimited, set_language
from cartlib.estimators import TreeRegressor
from tests.judge import GINI, verdict

X, Y = np.arange(6.0).reshape(6, 1), np.array([0.0, 0, 1, 1, 5, 5])


def fit(cv, **options):
    return TreeRegressor(alpha="cv", cv=cv).fit(X, Y, **options)


CALLS = {
    "works in a notebook": lambda: autograder.check("gini"),
    "Did you mean 'gini'": lambda: autograder.hint("ginny"),
    "no question called": lambda: autograder.work_out("nonesuch", 1),
    "Give at most": lambda: autograder.practice("gini_index", 0).answer(*range(20)),
    "between 1 and 14": lambda: datasets.loan().divide(15),
    "Choose from en, zh": lambda: set_language("fr"),
    "To ask about a category": lambda: Split(0, "yes"),
    "both a feature and children": lambda: MultiNode(1, "yes", 0, feature=0),
    "y is empty": lambda: cartlib.gini([]),
    "must hold finite numbers": lambda: cartlib.squared_error(["a"]),
    "List it in categorical": lambda: cartlib.grow_tree([["a"], ["b"]], [0.0, 1.0]),
    "target y is None": lambda: TreeRegressor().fit(X, None),
    "at least one fold": lambda: fit([]),
    "only 6 sample": lambda: fit(7),
    "groups has the shape": lambda: fit(2, groups=[0, 1]),
    "missing at position 5": lambda: fit(2, groups=["a", "a", "b", "b", "c", None]),
    "only 2 groups": lambda: fit(3, groups=[0, 0, 0, 1, 1, 1]),
    "training rows all have": lambda: fit([([0], [2, 4])], sample_weight=[0, 1, 1, 1, 1, 1]),
    "holds out only rows": lambda: fit([([2, 4], [0])], sample_weight=[0, 1, 1, 1, 1, 1]),
}


@pytest.mark.parametrize("cause", CALLS)
def test_a_call_that_makes_no_sense(cause):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=cause):
        CALLS[cause]()


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr("cartlib.engine.table.MAX_ROWS", 5)
    with pytest.raises(ValueError, match="over the limit of 5"):
        TreeRegressor().fit(X, Y)


def test_too_large_a_file_of_answers(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(GINI, encoding="utf-8")
    monkeypatch.setattr(answer_file, "MAX_FILE_BYTES", 10)
    with pytest.raises(UserError, match="Clear its outputs"):
        answer_file.read_answers(tmp_path / "mine.py")


def test_too_long_a_cell_is_not_parsed():
    assert "more than 200,000 characters" in verdict(GINI + "  # " + "x" * 200_000).message


def test_a_file_with_no_cell_is_empty(tmp_path):
    (tmp_path / "t.csv").write_text(",,\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"t\.csv is empty\."):
        delimited.read_delimited(tmp_path / "t.csv")


def test_tries_that_were_not_all_judged_give_no_verdict(monkeypatch):
    monkeypatch.setattr("autograder.judge.verdict.MAX_READINGS", 1)
    with pytest.raises(Undecided, match="too many tries"):
        verdict(GINI, "def gini(y): return 0")


def test_a_worker_that_cannot_start_is_not_the_students_fault():
    job = runner.job_for(Code(), exercise_data.bank("gini"), Sandbox.NONE)
    with pytest.raises(WorkerError, match="KeyError"):
        runner.execute(replace(job, exercise={"cases": []}))
