"""What a student's page says of a handout, and the prompts that are left in it."""

import nbformat
import pytest
from nbgrader.validator import Validator

from autograder.notebooks import editions
from tests.classroom.school import LESSON, NOTEBOOK, PURITY, cell_of


def test_a_prompt_of_any_version_is_not_an_answer(school):
    prompts = [
        "YOUR ANSWER HERE",
        "*Double-click this cell and write your answer here.*",
        "*双击这个单元格，在这里写下你的回答。*",
        editions.answer_prompt(),
    ]
    files = {f"s{k}.ipynb": school.notebook(written=text) for k, text in enumerate(prompts)}
    assert [row["written"] for row in school.grade(files).values()] == ["0"] * 4


def test_a_handout_says_how_to_type_the_written_answer(school):
    assert cell_of(school.handout, "written")["source"] == editions.answer_prompt()


@pytest.mark.platform
def test_validate_passes_a_handout_only_once_it_is_right(school):
    school.run("release", LESSON)
    path = school.root / "release" / LESSON / NOTEBOOK
    notebook = nbformat.from_dict(school.notebook(gini=PURITY))
    cell_of(notebook, "written")["source"] = "My answer."
    nbformat.write(notebook, path)
    failed = [cell["source"] for cell in Validator().validate(str(path))["failed"]]
    assert failed[0] == 'check("gini", graded=True)'
    cell_of(notebook, "gini")["source"] = cell_of(school.notebook(), "gini")["source"]
    nbformat.write(notebook, path)
    assert Validator().validate(str(path)) == {}
