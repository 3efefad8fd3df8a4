"""The parts of a build that need no browser."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook
from typer.testing import CliRunner

from autograder import exercise_data
from autograder.cli import app
from autograder.errors import UserError
from autograder.notebooks import editions
from autograder.site.ahead import run_ahead
from autograder.site.browser.notebooks import Slot, filled_notebook, work_in
from autograder.site.browser.steps import steps_needed
from autograder.site.folder import SiteFiles
from autograder.site.slots import page_slots
from autograder.syllabus import LESSONS, exercises

NOTEBOOK = editions.notebook("03_gini", "learner")
SLOTS = page_slots(NOTEBOOK)
TEXTS = st.text(st.characters(exclude_categories=["Cs"]), min_size=1).map(str.strip).filter(bool)


def as_file(work, slots=SLOTS):
    return json.dumps(filled_notebook(slots, NOTEBOOK.metadata, work)).encode()


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_exercise_and_question_of_a_lesson_gets_its_box(lesson):
    slots = page_slots(editions.notebook(lesson, "learner"))

    def names(role):
        return [slot.name for slot in slots if slot.role == role]

    assert names("exercise") == exercises(lesson)
    assert set(names("work_out")) == exercise_data.questions(lesson).keys()
    assert names("written") and names("practice") == [lesson]
    assert not any("Shift+Enter" in slot.cell["source"] for slot in slots if slot.role == "prose")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_any_work_comes_back_from_its_notebook(answer, lines):
    question = next(slot.key for slot in SLOTS if slot.role == "work_out")
    work = {
        "exercise-gini": f"def gini(y):\n    {answer}",
        "own-exercise-gini": lines,
        "own-code-of-an-earlier-site": lines,
        "written-answer": answer,
        question: answer,
    }
    nbformat.validate(json.loads(as_file(work)))
    assert work_in(as_file(work), SLOTS, NOTEBOOK.metadata) == work


def test_a_notebook_from_jupyterlab_brings_its_helpers_and_no_blanks():
    notebook = editions.notebook("03_gini", "learner")
    place = next(k for k, cell in enumerate(notebook.cells) if cell.source.startswith("def gini("))
    notebook.cells[place].source = "def gini(y):\n    return 1 - purity(y)"
    notebook.cells.insert(place + 1, new_code_cell("def purity(y): ..."))
    assert work_in(nbformat.writes(notebook).encode(), SLOTS, NOTEBOOK.metadata) == {
        "exercise-gini": "def gini(y):\n    return 1 - purity(y)",
        "own-exercise-gini": "def purity(y): ...",
    }
    stranger = nbformat.writes(new_notebook(cells=[new_code_cell("1")])).encode()
    with pytest.raises(UserError, match="none of this page's"):
        work_in(stranger, SLOTS, NOTEBOOK.metadata)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("1 - (2/5)**2", "1 - (2/5)**2"),
        ("27%", '"27%"'),
        ("9**9**9", '"9**9**9"'),
        ("1), (2", '"1), (2"'),
    ],
)
def test_an_answer_for_credit_is_arithmetic_or_text(typed, code):
    slot = Slot({"source": ""}, "answers", "k", "kind", ["a", "b"])
    assert slot.source({"k-a": typed}) == f'my_answers(\n    "kind",\n    a={code},\n    b=...,\n)'


def test_a_statement_is_live_only_if_the_browser_can_run_it():
    cells = [
        "import numpy as np, pandas as pd\nfrom cartlib import datasets, draw, grow_tree",
        "table, rng = datasets.pruning_t0(), np.random.default_rng(0)\nunused = 1",
        "frame = pd.DataFrame(rng.random(3))",
        "tree = grow_tree(table.X, table.y)\ndraw.tree(tree)",
        "print(rng.random())",
        "print(frame.shape)",
    ]
    run = run_ahead(page_slots(new_notebook(cells=list(map(new_code_cell, cells)))), {})
    tree, number, shape = run.shown
    assert (tree.missing, number.missing, shape.missing) == ("", "", "pandas")
    assert "grow_tree" in tree.uses and not number.uses
    assert [run.steps[k].cell for k in steps_needed(run.steps, [], [tree.step])] == [0, 1, 3, 3]
    rng = next(step for step in run.steps if step.cell == 2).stored_values()["rng"]
    assert number.outputs == [{"text": f"{rng.random()}\n"}]  # It has moved on by three.


def test_a_rebuild_removes_only_its_own_files(tmp_path):
    SiteFiles({"index.html": b"old", "data/old": b""}).write(tmp_path)
    (tmp_path / "CNAME").touch()
    SiteFiles({"index.html": b"new"}).write(tmp_path)
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"CNAME", "index.html"}


def test_the_command_refuses_someone_elses_folder_at_once(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    done = CliRunner().invoke(app, ["site", str(tmp_path), "--lang", "zh", "--other", "../"])
    assert done.exit_code == 2 and "新目录" in done.output
    assert (tmp_path / "index.html").read_bytes() == b"mine"
