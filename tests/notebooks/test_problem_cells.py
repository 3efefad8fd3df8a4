"""The cells of a graded lesson's problems."""

import pytest

from autograder.exercises import kinds
from autograder.notebooks import editions
from autograder.notebooks.problem_cells import SHOWS, kind_answered_in
from autograder.problems.typed import answers_in


@pytest.mark.parametrize("lesson", ["03_gini", "06_pruning"])
def test_each_problem_is_shown_just_above_a_blank_for_each_of_its_questions(lesson):
    cells = editions.notebook(lesson, "graded").cells
    places = {kind_answered_in(cell): k for k, cell in enumerate(cells) if kind_answered_in(cell)}
    assert list(places) == list(kinds(lesson))[:3]
    for name, k in places.items():
        assert SHOWS.findall(cells[k - 1].source) == [name]
        (blanks,) = answers_in(cells[k].source, name)
        assert list(blanks.values()) == [""] * len(kinds()[name].problem(1).questions)
