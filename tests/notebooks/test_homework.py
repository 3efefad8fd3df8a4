"""Any choice of exercises makes a homework that stands alone."""

import json
import re
import subprocess
import sys
from random import Random

import pytest

from autograder.classroom.release.handout import write_cartlib, write_checker
from autograder.exercises import exercise
from autograder.notebooks import homework
from autograder.syllabus import exercises, functions


def test_every_exercise_has_a_statement_with_an_example():
    passages = homework.passages()
    assert [
        n for n in exercises() if n not in passages or "or example" not in passages[n].text
    ] == []


IN_A_HANDOUT = """
import json, sys
from autograder.judge.reading.program import Program
from autograder.learner.checking import check_exercise
for chosen, cells in json.load(sys.stdin):
    exec("\\n".join(cells), {})
    for name in chosen:
        verdict = check_exercise(Program(cells), name, None)
        assert verdict.status == "passed", (chosen, verdict.message)
"""


@pytest.mark.parametrize("is_whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_what_is_supplied_suffices_and_gives_no_chosen_exercise_away(tmp_path, is_whole):
    choices = [["gini", "leaf_value", "cv_losses"], ["squared_error", "boost"]]
    if is_whole:
        choices = [[name] for name in exercises()]
        choices += [Random(seed).sample(exercises(), 6) for seed in range(4)]
    write_cartlib(tmp_path, exercises()[0])
    write_checker(tmp_path, sorted({name for chosen in choices for name in chosen}), None)
    works = []
    for chosen in choices:
        code = [
            c.source
            for c in homework.homework_notebook("hw", chosen, []).cells
            if c.cell_type == "code"
        ]
        assert ["\n".join(code).count(f"def {name}(") for name in chosen] == [1] * len(chosen)
        works.append((chosen, [cell for cell in code[1:] if not cell.startswith("check(")]))
    command = [sys.executable, "-c", IN_A_HANDOUT]
    done = subprocess.run(
        command, input=json.dumps(works), text=True, cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", exercises())
def test_a_hint_leans_on_nothing_that_a_homework_lacks(name):
    hints = " ".join(exercise(name).hints)
    named = set(re.findall(r"`(\w+)", hints)) & functions().keys()
    assert named <= {name, *homework.supplied_for(name, [name])}
    assert not re.search("lesson|you did", hints)
