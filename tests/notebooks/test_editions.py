"""A lesson's source, and the editions that are made from it."""

import re

import pytest

from autograder import exercise_data
from autograder.notebooks import editions
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import set_language


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_its_exercises_its_questions_and_one_written_answer(lesson):
    cells, questions = editions.source_cells(lesson), exercise_data.questions(lesson)
    asked = re.findall(r'^work_out\("(\w+)"', "\n".join(c.source for c in cells), re.MULTILINE)
    assert [c.metadata.exercise for c in cells if "exercise" in c.metadata] == exercises(lesson)
    assert sorted(asked) == sorted(questions)
    assert len(asked) >= 2
    assert [exercise_data.question(name) for name in asked] == list(map(questions.get, asked)), (
        "name taken"
    )
    assert sum("written" in cell.metadata for cell in cells) == 1


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_learner_is_shown_no_answers(lesson):
    code = "\n".join(
        c.source for c in editions.notebook(lesson, "learner").cells if c.cell_type == "code"
    )
    assert code.count("raise NotImplementedError()") == len(exercises(lesson))
    assert len(re.findall(r'work_out\("\w+", \.\.\.\)', code)) == code.count('work_out("')


def test_a_translation_older_than_its_english_is_refused(tmp_path, monkeypatch):
    lesson = next(iter(LESSONS))
    (tmp_path / "zh").mkdir()
    for name in (f"{lesson}.md", f"zh/{lesson}.md"):
        (tmp_path / name).write_bytes((editions.SOURCES / name).read_bytes())
    monkeypatch.setattr(editions, "SOURCES", tmp_path)
    set_language("zh")
    editions.notebook(lesson, "learner")
    english = tmp_path / f"{lesson}.md"
    english.write_bytes(english.read_bytes().replace(b"# 1.", b"# One.", 1))
    with pytest.raises(editions.StaleTranslation):
        editions.notebook(lesson, "learner")
