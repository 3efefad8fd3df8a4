"""A bank remembers the calls that passed. That must never change another student's verdict."""

from dataclasses import replace

import pytest

from autograder import exercise_data
from autograder.judge.reading.program import Program
from autograder.judge.verdict import judge
from tests.judge import FORMULA, GINI, gini_after

FAILING = {
    "wrong on one size": f"def gini(y):\n    return 9 if len(y) == 3 else {FORMULA}",
    "an unusable form": f"import decimal\ndef gini(y):\n    return decimal.Decimal({FORMULA})",
    "a changed input": gini_after("y.sort()"),
}


@pytest.mark.parametrize("code", FAILING.values(), ids=FAILING)
def test_a_failure_is_the_same_after_a_pass(code):
    bank = replace(exercise_data.bank("gini"))
    before = judge(Program([code]), bank)
    assert before.status == "failed" and not bank.right_calls
    assert judge(Program([GINI]), bank).status == "passed"
    assert len(bank.right_calls) == len(bank.cases)
    assert judge(Program([code]), bank).message == before.message
