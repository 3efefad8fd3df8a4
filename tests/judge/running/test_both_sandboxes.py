"""WebAssembly gives every answer in the test suite the verdict that our own Python gives it."""

import pytest

from autograder import exercise_data
from autograder.exercises import exercise
from autograder.judge.reading.program import Program
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.running.shortfalls import Unsupported
from autograder.judge.verdict import judge
from autograder.syllabus import exercises, functions
from tests.answers import answers

pytestmark = pytest.mark.platform

OVERFLOWING = {"confusion_matrix": ["unlisted small_counters"]}
"""Wrong only on many rows, which in WebAssembly may be the fault of its 32-bit integers."""


def sources(name):
    found = {"reference": functions()[name].source}
    for k, mistake in enumerate(exercise(name).mistakes):
        found[f"{mistake.name} {k}"] = mistake.as_answer(name)
    for kind in ("right", "wrong", "unlisted"):
        found |= {f"{kind} {label}": source for label, source in answers(name, kind).items()}
    return found


def outcome(name, source, sandbox):
    program = Program(["from cartlib import *", source])
    try:
        found = judge(program, exercise_data.bank(name), exercise_data.bank(name, 1), sandbox)
    except Unsupported:
        return "review"
    return found.status, found.mistake


@pytest.mark.parametrize("name", exercises())
def test_every_answer_gets_the_same_verdict(name):
    expected = {label: outcome(name, code, Sandbox.NONE) for label, code in sources(name).items()}
    expected |= {label: "review" for label, code in sources(name).items() if "pandas" in code}
    expected |= dict.fromkeys(OVERFLOWING.get(name, []), "review")
    found = {label: outcome(name, code, Sandbox.WASM) for label, code in sources(name).items()}
    assert found == expected
