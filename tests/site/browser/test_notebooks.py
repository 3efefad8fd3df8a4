"""From a reader's work to a notebook, and back."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

from autograder.errors import UserError
from autograder.notebooks import editions
from autograder.site.browser.notebooks import Slot, filled_notebook, work_in
from autograder.site.slots import page_slots

NOTEBOOK = editions.notebook("03_gini", "learner")
SLOTS = page_slots(NOTEBOOK)
TEXTS = st.text(st.characters(exclude_categories=["Cs"]), min_size=1).map(str.strip).filter(bool)


def as_file(work, slots=SLOTS):
    return json.dumps(filled_notebook(slots, NOTEBOOK.metadata, work)).encode()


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


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("work_out('NAME', 0.50)", "0.50"),
        ('p = 1 / 3\nwork_out("NAME", p)', "1/3"),
        ('work_out(\n    "NAME",\n    np.sqrt(2),\n)', "np.sqrt(2)"),
    ],
)
def test_a_number_is_loaded_however_its_cell_was_written(source, answer):
    slot = next(slot for slot in SLOTS if slot.role == "work_out")
    file = as_file({}).replace(
        json.dumps(slot.blank).encode(), json.dumps(source.replace("NAME", slot.name)).encode()
    )
    assert work_in(file, SLOTS, NOTEBOOK.metadata) == {slot.key: answer}
