"""Practice, as a learner uses it, and what `cartlib progress` then says."""

import json
import re

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import UserError
from autograder.learner import practice, practice_record
from autograder.learner.workspace import Workspace
from autograder.notebooks import editions
from autograder.syllabus import LESSONS
from autograder.terminal import console
from cartlib import gini, majority_class
from cartlib.i18n import set_language


@pytest.fixture
def package(tmp_path):
    Workspace(tmp_path).offer(tmp_path / "my_cartlib" / "__init__.py", "")
    return tmp_path / "my_cartlib"


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """What was displayed. Drawing each picture would only slow the tests."""
    outputs = []
    monkeypatch.setattr(
        practice, "display", lambda shown: outputs.append(repr(getattr(shown, "still", shown)))
    )
    monkeypatch.setattr(practice.pages, "setting", lambda _statement: "")
    return outputs


def right(attempt):
    return [question.right for question in attempt.problem.questions]


def solve(package, topic):
    attempt = practice.start(topic, None, package)
    attempt.answer(*right(attempt))
    return attempt.problem.kind


def said_of(package, kind):
    lines = CliRunner().invoke(app, ["progress", str(package.parent)]).stdout.splitlines()
    return next(line for line in lines if f" {kind}: " in line).split(": ")[-1].strip()


def test_each_call_has_new_numbers_unless_it_has_a_seed(package):
    assert len({str(practice.start("gini_index", None, package).problem) for _k in range(5)}) == 5
    assert len({str(practice.start("gini_index", 7, package).problem) for _k in range(5)}) == 1


def test_a_known_mistake_gets_its_reply_and_mending_it_is_not_a_first_try(package, shown):
    attempt = practice.start("gini_index", None, package)
    mistake, reply = next(iter(attempt.problem.questions[0].wrong.items()))
    attempt.answer(mistake)
    assert shown[1:3] == [f"✗ (a) Not quite. {reply}", "○ (b) Not answered yet."]
    attempt.answer(*right(attempt))
    assert shown[-1].startswith("✓ All correct")
    assert said_of(package, "gini_index") == "missed"


def test_two_in_a_row_are_mastery_and_the_same_problem_counts_once(package):
    assert said_of(package, "gini_index") == "not tried"
    attempt = practice.start("gini_index", None, package)
    attempt.answer("a third")
    attempt.answer(right(attempt)[0])
    attempt.answer(*right(attempt))
    attempt.answer(*right(attempt))
    attempt.working()
    assert said_of(package, "gini_index") == "right once"
    solve(package, "gini_index")
    assert said_of(package, "gini_index") == "mastered"


def test_an_answer_read_from_the_working_is_not_mastery(package):
    attempt = practice.start("gini_index", None, package)
    assert attempt.problem.questions[0].why in repr(attempt.working())
    attempt.answer(*right(attempt))
    assert said_of(package, "gini_index") == "missed"


def test_the_same_seed_counts_once_in_whichever_language(package, shown):
    for language in ("en", "zh", "en"):
        set_language(language)
        attempt = practice.start("gini_index", 7, package)
        attempt.answer(*right(attempt))
    assert "mastered" not in shown[-1]
    assert said_of(package, "gini_index") == "right once"


def test_the_last_line_brings_the_problem_back(package, shown):
    attempt = practice.start("03_gini", None, package)
    kind, seed = re.search(r'practice\("(\w+)", seed=(\d+)\)', shown[0]).groups()
    assert practice.start(kind, int(seed), package).problem == attempt.problem


def test_with_no_topic_the_missed_comes_first_and_no_lesson_that_is_not_begun(package):
    practice.start("gini_index", None, package).answer(-1)
    assert [solve(package, None) for _k in range(2)] == ["gini_index", "gini"]
    assert {solve(package, None) for _k in range(6)} == {"gini_index", "gini"}


def test_a_lesson_is_begun_once_it_is_open_checked_or_passed_in_part(package, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    assert practice.lessons_begun(package, []) == ["01_reading_a_tree"]
    monkeypatch.setenv("JPY_SESSION_NAME", str(package.with_name("06_pruning.zh.ipynb")))
    (package / "my_gini.py").touch()
    begun = practice.lessons_begun(package, ['check("entropy")'])
    assert begun == ["03_gini", "05_id3_c45", "06_pruning"]


@pytest.mark.parametrize("topic", [gini, majority_class, "majority_class", 3, "03_gini.ipynb"])
def test_a_function_or_a_lessons_number_is_a_topic(package, topic):
    assert solve(package, topic) == "gini"


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lessons_first_cell_imports_practice(lesson):
    first = next(cell for cell in editions.source_cells(lesson) if cell.cell_type == "code")
    assert re.search(r"from autograder import .*practice", first.source)


def test_a_record_of_version_1_keeps_its_results(package):
    old = {"format": 1, "results": {"gini": [True], "regions": [True, False]}}
    (package.parent / practice_record.FILE).write_text(json.dumps(old), encoding="utf-8")
    solve(package, "gini")
    assert (said_of(package, "gini"), said_of(package, "regions")) == ("mastered", "missed")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_progress_fits_80_columns(package, monkeypatch, language):
    record = json.dumps({"format": 1, "language": language})
    (package.parent / ".cartlib-workspace.json").write_text(record, encoding="utf-8")

    def lines(width):
        monkeypatch.setattr(console, "_width", width)
        return CliRunner().invoke(app, ["progress", str(package.parent)]).stdout

    assert lines(80) == lines(200) != lines(40)


def test_a_misspelt_topic_is_answered_with_the_nearest(package):
    with pytest.raises(ValueError, match="Did you mean 'gini_index'"):
        practice.start("gini index", None, package)


@pytest.mark.parametrize(
    ("stored", "said"), [("{", "Delete it"), ('{"format": 9, "results": {}}', "newer cartlib")]
)
def test_a_record_that_cannot_be_read_is_left_alone(package, stored, said):
    (package.parent / practice_record.FILE).write_text(stored, encoding="utf-8")
    with pytest.raises(UserError, match=said):
        practice.start("gini_index", None, package)
    assert (package.parent / practice_record.FILE).read_text(encoding="utf-8") == stored
