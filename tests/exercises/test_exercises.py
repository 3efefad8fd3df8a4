"""Every exercise through the judge: what must pass, what must fail, and what is said.

Right answers run in real workers. Wrong ones run in this process, which is much quicker;
tests/judge/running/test_both_sandboxes.py puts them all through real workers.
"""

import ast
import inspect
import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pytest

from autograder import exercise_data
from autograder.exercises import Exercise, defined_in, exercise
from autograder.exercises.kit import either
from autograder.exercises.mistakes import as_answer, is_either
from autograder.judge.reading.program import Program
from autograder.judge.report import Report
from autograder.judge.verdict import judge
from autograder.judge.worker.values import Raised
from autograder.syllabus import LESSONS, SOLUTION, exercises, functions
from tests.answers import answers
from tests.exercises import in_process

DEFINED = [name for lesson in LESSONS for name in defined_in(lesson, Exercise)]


def each(rows):
    """Parametrise over (exercise, label, source), named so that `-k 03_gini` picks a lesson.

    Of each exercise's rows, all but the first are left to `-m slow`.
    """
    cases = [
        pytest.param(
            *row,
            id=f"{functions()[name].lesson}-{name}-{row[1]}",
            marks=[pytest.mark.slow] if k else [],
        )
        for name, found in groupby(rows, itemgetter(0))
        for k, row in enumerate(found)
    ]
    return pytest.mark.parametrize(("name", "label", "source"), cases)


def each_answer(kind):
    return each((name, *answer) for name in DEFINED for answer in answers(name, kind).items())


each_reference = each((name, "reference", functions()[name].source) for name in DEFINED)


def verdict(name, source, secret_seed=None):
    secret = secret_seed and exercise_data.bank(name, secret_seed)
    cells = ["from cartlib import *", source]
    return judge(Program(cells), exercise_data.bank(name), secret)


def on_wrong(name, source):
    if sys.platform == "win32":  # It has no timer with which to end an endless loop.
        return verdict(name, source)
    return in_process.verdict(source, exercise_data.bank(name))


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_blank_has_an_exercise(lesson):
    assert set(defined_in(lesson, Exercise)) == set(exercises(lesson))


@each_reference
def test_the_reference_passes_and_its_blank_does_not(name, label, source):
    assert verdict(name, source).status == "passed"
    assert (
        verdict(name, SOLUTION.sub("raise NotImplementedError()", source)).status == "not_started"
    )


@each_reference
def test_an_exercise_has_hints_mistakes_and_other_answers(name, label, source):
    assert len(set(exercise(name).hints)) == 3
    assert len({mistake.name for mistake in exercise(name).mistakes}) >= 2
    assert len(answers(name, "right")) >= 2
    assert answers(name, "wrong")
    assert answers(name, "unlisted")


@each_reference
def test_a_secret_seed_draws_other_cases(name, label, source):
    public = [case.inputs for case in exercise_data.bank(name).cases]
    assert sum(case.inputs not in public for case in exercise_data.bank(name, 1).cases) >= 8


@each_reference
def test_a_mistake_is_known_by_more_than_an_exception(name, label, source):
    for known in exercise_data.bank(name).mistakes:
        assert not all(isinstance(answer, Raised) for answer in known.answers), known.name


@each_answer("right")
def test_a_right_answer_in_another_style_passes(name, label, source):
    found = verdict(name, source, secret_seed=1)
    assert found.status == "passed", found.message


@each(
    (name, f"{mistake.name}-{k}", mistake.as_answer(name))
    for name in DEFINED
    for k, mistake in enumerate(exercise(name).mistakes)
)
def test_a_catalogued_mistake_gets_its_own_diagnosis(name, label, source):
    found = on_wrong(name, source)
    assert (found.status, found.mistake) == ("failed", label.rpartition("-")[0]), found.message


@each_answer("wrong")
def test_a_mistake_is_known_however_it_is_written(name, label, source):
    needs_worker = label in ("calls_reference", "forbidden_import")
    found = verdict(name, source) if needs_worker else on_wrong(name, source)
    assert (found.status, found.mistake) == ("failed", label), found.message
    assert "<div" in Report.of(found)._repr_html_()


@pytest.mark.slow  # Each makes its exercise's fresh cases.
@each_answer("unlisted")
def test_an_unlisted_mistake_fails_without_a_guess(name, label, source):
    found = on_wrong(name, source)
    assert found.status == "failed"
    assert found.mistake in (None, "unused_parameter", "wrong_shape"), found.message  # Plain facts.


def test_a_mistake_may_be_named_after_a_method_that_it_calls():
    assert "def leaf_value(y):\n    return y.mean()" in as_answer(mean, "leaf_value")


def mean(y):
    return y.mean()


def test_each_expression_in_either_makes_a_variant_that_evaluates_no_other():
    toy = Exercise(mean, cases=list, hints=("", "", ""))
    toy.mistake(wrong_divisor)
    by_one_less, by_zero = toy.mistakes
    assert (by_zero.name, by_zero.explanation) == ("wrong_divisor", "Look at your divisor.")
    assert by_one_less.function([1, 2, 3]) == 3
    with pytest.raises(ZeroDivisionError):
        by_zero.function([1, 2, 3])
    assert by_zero.as_answer("mean").strip() == "def mean(y):\n    return sum(y) / 0"


def wrong_divisor(y):
    """Look at your divisor."""
    return either(sum(y) / (len(y) - 1), sum(y) / 0)


def test_a_mistake_has_one_choice_at_most_and_no_helper_has_any():
    package = Path(inspect.getfile(Exercise)).parent
    for path in package.glob("*/*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            is_mistake = bool(getattr(node, "decorator_list", ()))
            assert sum(map(is_either, ast.walk(node))) <= is_mistake, f"{path}:{node.lineno}"
