"""Reading a notebook file, whole or damaged."""

import json

import pytest

from autograder.errors import UserError
from autograder.learner import answer_file
from autograder.notebooks.saved import SavedNotebook
from tests.judge import GINI

CELLS = [{"cell_type": "code", "id": f"c{k}", "source": [f"x = {k}\n", "'基尼'"]} for k in range(3)]
WHOLE = json.dumps({"cells": CELLS, "metadata": {}}, indent=1, ensure_ascii=False).encode()


def test_a_file_cut_off_anywhere_gives_the_cells_before_the_cut():
    texts = [cell.text for cell in SavedNotebook.parse(WHOLE).cells]
    assert texts == ["".join(cell["source"]) for cell in CELLS]
    for end in range(len(WHOLE)):
        saved, whole_cells = SavedNotebook.parse(WHOLE[:end]), WHOLE[:end].count(b"]\n  }")
        assert saved.damage and [cell.text for cell in saved.cells] == texts[:whole_cells]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_is_whole(encoding):
    assert SavedNotebook.parse(WHOLE.decode().encode(encoding)) == SavedNotebook.parse(WHOLE)


@pytest.mark.parametrize(("limit", "value"), [("MAX_CELLS", 1), ("MAX_CHARACTERS", 100)])
def test_too_large_a_notebook(tmp_path, monkeypatch, limit, value):
    cells = [{"cell_type": "code", "source": GINI}] * 2
    (tmp_path / "mine.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    monkeypatch.setattr(f"autograder.notebooks.saved.{limit}", value)
    with pytest.raises(UserError, match="has more than"):
        answer_file.read_answers(tmp_path / "mine.ipynb")
