"""Where students put written answers, and what becomes of a manual mark."""

import random
import re

import pytest

from autograder.classroom import pictures
from autograder.classroom.assignment import read_assignment
from autograder.classroom.course import Course
from autograder.classroom.example import filled_in
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.written import add_written_answers
from autograder.classroom.marks.mark import Mark
from autograder.classroom.records import Result
from autograder.notebooks import editions
from autograder.notebooks.saved import cell_from
from tests.classroom.asking import (
    SCHEME,
    TASK,
    ask,
    edit_source,
    insert_after,
    pasted,
    picture,
    reword,
    set_points,
    typed_into,
)
from tests.classroom.handed_in import ESSAY, changed, with_cells
from tests.classroom.school import FULL, LESSON, NOTEBOOK, PURITY, cell_of, new_cell, stripped


@pytest.fixture(scope="module")
def asked(template, tmp_path_factory):
    school = template.copied(tmp_path_factory.mktemp("asked"))
    school.before = school.notebook(written=ESSAY)
    ask(school, "why", "code", "task")
    school.assignment = read_assignment(Course(school.root), LESSON)
    return school


@pytest.fixture(params=[dict, stripped], ids=["as saved", "stripped"])
def find(request, asked):
    def find(notebook):
        result, cells = Result(""), map(cell_from, request.param(notebook)["cells"])
        add_written_answers(result, asked.assignment.notebooks[0], StudentNotebook(list(cells)))
        manual = [part for part in asked.assignment.parts if part.is_manual]
        result.zeros = {
            part.id for part in manual if Mark(None, 0, result=result).automatic(part) == 0
        }
        result.found = {key: text for key, text in result.answers.items() if text}
        return result

    return find


BLANK = {"written", "why", "code"}


def test_only_a_task_is_left_to_a_person_in_a_blank_notebook(asked, find):
    result = find(asked.notebook())
    assert (result.zeros, result.found, result.notes) == (BLANK, {}, {})


def test_plain_text_comes_out_as_it_was_typed(asked, find):
    text = "  Noise,\n\n*mostly*: $x<1$ \n"
    result = find(asked.notebook(written=ESSAY, why=text))
    assert (result.found, result.zeros) == ({"written": ESSAY, "why": text}, {"code"})


@pytest.mark.parametrize("text", [f"# {ESSAY}", "# 因为过拟合", f'"""{ESSAY}"""', "# 0.32"])
@pytest.mark.parametrize("place", ["gini", "check_gini", "given", "new"])
def test_an_answer_among_code_is_shown_once_and_stops_every_zero(asked, find, place, text):
    notebook = asked.notebook()
    if place == "given":
        place = next(cell["id"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    if place == "new":
        result = find(with_cells(notebook, text))
    else:
        result = find(typed_into(notebook, place, f"\n{text}"))
    assert (result.zeros, result.found) == (set(), {})
    assert result.notes[LESSON].count(text.strip('"')) == 1


@pytest.mark.parametrize("text", ["\n\nIt fits noise", " Noise", "\n过拟合"])
def test_an_answer_typed_into_the_question_is_the_answer(asked, find, text):
    result = find(typed_into(asked.notebook(), "ask-why", text))
    assert (result.found, result.zeros) == ({"why": text.strip()}, BLANK - {"why"})


def test_a_function_under_the_question_is_the_answer(asked, find):
    result = find(insert_after(asked.notebook(), "code", new_cell("def draw():\n    pass")))
    assert result.found == {"code": "```python\ndef draw():\n    pass\n```"}


def test_an_exercise_under_the_question_is_not(asked, find):
    assert find(insert_after(asked.notebook(), "why", new_cell(PURITY))).zeros == BLANK


def test_questions_that_an_older_handout_lacks_are_left_to_a_person(asked, find):
    result = find(asked.before)
    assert (result.found, result.zeros) == ({"written": ESSAY}, set())
    assert "older handout" in result.doubts["why"]


def test_a_note_to_self_is_not_every_answer(asked, find):
    notebook = asked.notebook()
    notebook["cells"].insert(2, new_cell("Ask about this.", "markdown"))
    result = find(notebook)
    assert (result.found, result.notes, result.zeros) == ({}, {LESSON: "Ask about this."}, set())


@pytest.mark.parametrize("new", ["other", "", "two words"])
def test_one_word_changed_in_any_given_cell_changes_nothing(asked, find, new):
    rng = random.Random(0)
    for k, cell in enumerate(asked.handout["cells"]):
        words = list(re.finditer(r"(?<=\S )[a-z]+(?= \w)", cell["source"]))
        if words and cell["id"] not in BLANK:
            word, notebook = rng.choice(words), asked.notebook(why=ESSAY)
            text = cell["source"][: word.start()] + new + cell["source"][word.end() :]
            notebook["cells"][k]["source"] = text
            result = find(notebook)
            assert (result.found, result.notes) == ({"why": ESSAY}, {}), text
            assert result.zeros == BLANK - {"why"}, text


def test_a_learners_edition_in_older_words_holds_no_answer(asked, find):
    notebook = editions.notebook(LESSON, "learner")
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source != editions.answer_prompt():
            cell.source = cell.source.replace(" the ", " this ", 1)
    result = find(notebook)
    assert result.found == {} and "this" not in result.notes.get(LESSON, "")


@pytest.mark.parametrize("edition", ["learner", "worked"])
def test_the_practice_section_is_ours_whatever_kinds_it_lists(find, edition):
    notebook = editions.notebook(LESSON, edition)
    section, call = notebook.cells[-2:]
    section.source = section.source.replace("\n- ", '\n- `practice("old")`: An older kind\n- ', 1)
    call.outputs = [{"data": {"image/png": picture()}}]
    assert "practice" not in find(notebook).notes.get(LESSON, "")
    section.source += "\n\nSmall sides are pure."
    assert "Small sides are pure." in find(notebook).notes[LESSON]


@pytest.mark.parametrize(
    "text",
    [
        "![w.png](attachment:w.png)",
        '<img src="attachment:w.png" width=300>',
        f"![a](data:image/png;base64,{picture()})",
    ],
    ids=["attachment", "tag", "data URI"],
)
def test_a_tasks_work_has_its_picture(asked, find, text):
    result = find(insert_after(asked.notebook(), "task", pasted(f"Mine: {text}")))
    [(name, uri)] = result.pictures.items()
    assert result.found == {"task": f"Mine: ![](attachment:{name})"}
    assert uri == f"data:image/png;base64,{picture()}"


def test_a_code_answer_has_its_plots_and_what_it_printed(asked, find):
    outputs = [{"text": ["0.5\n"]}, {"data": {"image/png": picture() + "\n"}}, None, {"data": 3}]
    result = find(changed(asked.notebook(code="draw()"), "code", outputs=outputs))
    [name] = result.pictures
    shown = f"```python\ndraw()\n```\n\n```output\n0.5\n```\n\n![](attachment:{name})"
    assert result.found == {"code": shown}


def test_pictures_past_the_limit_are_pointed_out(asked, find):
    cells = [pasted(colour=(k, 0, 0)) for k in range(pictures.MAX_PICTURES + 1)]
    result = find(insert_after(asked.notebook(), "task", *cells))
    assert len(result.pictures) == pictures.MAX_PICTURES
    assert "past the limit" in result.found["task"] and "30 pictures" in result.concerns[0]


def test_the_formgrader_has_a_task_its_work_and_its_scheme(school):
    ask(school, "task")
    marks = school.grade({"ann.ipynb": insert_after(school.notebook(), "task", pasted())})
    assert (marks["ann"]["task"], marks["ann"]["written"]) == ("pending", "0")
    assert picture() in school.shown("ann", "task")
    page = (school.root / "autograded" / "ann" / LESSON / NOTEBOOK).read_text(encoding="utf-8")
    assert TASK in page and SCHEME in page
    assert SCHEME not in school.feedback("ann")


def state(school, student="ann"):
    with school.gradebook() as gradebook:
        grade = gradebook.find_grade("written", LESSON, LESSON, student)
        comment = gradebook.find_comment("written", LESSON, LESSON, student)
        return grade.manual_score, comment.manual_comment, grade.needs_manual_grade


def test_a_mark_outlasts_any_rewording_and_new_code_but_not_a_new_answer(school):
    first = stripped(school.notebook(written=ESSAY))
    second = stripped(school.notebook(written=ESSAY, gini=PURITY))
    third = stripped(school.notebook(written=ESSAY + " Always."))
    school.grade({"ann.ipynb": first})
    school.mark_by_hand("ann", "written", 1.5, "Good.")
    parts = read_assignment(Course(school.root), LESSON).parts
    question = next(part.question for part in parts if part.id == "written")
    reword(school, question, "Something else altogether?")
    school.grade({"ann.ipynb": second})
    assert state(school) == (1.5, "Good.", False)
    assert "Pending" in school.grade({"ann.ipynb": third})["ann"]["note"]
    assert state(school) == (1.5, "Good.", True)


@pytest.mark.parametrize("points", [1, 4])
def test_a_mark_is_pending_once_its_points_change(school, points):
    download = school.download(
        {f"{n}.ipynb": school.notebook(written=ESSAY) for n in ("ann", "bo")}
    )
    school.grade(download)
    school.mark_by_hand("ann", "written", 1.5, "Good.")
    school.mark_by_hand("bo", "written", 0)
    set_points(school, "written", points)
    for _run in range(2):
        marks = school.grade(download)
        assert "Pending" in marks["ann"]["note"] and marks["bo"]["note"] == ""
        assert state(school) == (1.5, "Good.", True)
    school.mark_by_hand("ann", "written", 1)
    row = school.grade(download)["ann"]
    assert (row["score"], row["note"]) == (str(FULL + 1), "")


def test_a_mark_out_of_range_is_flagged_for_the_formgrader(school):
    download = school.download({"ann.ipynb": school.notebook(written=ESSAY)})
    school.grade(download)
    school.mark_by_hand("ann", "written", 3)
    school.grade(download)
    assert state(school) == (3, None, True)


def test_an_untouched_answer_cell_is_blank_though_its_question_is_reworded(school):
    source = "Name one impurity measure here.\n\nBEGIN SOLUTION\nGini\nEND SOLUTION"
    reword(school, cell_of(editions.notebook(LESSON, "graded"), "written").source, source)
    blank = school.notebook()
    files = {"ann.ipynb": blank, "bo.ipynb": stripped(blank)}
    files["cy.ipynb"] = typed_into(school.notebook(), "written", "\nGini")
    reword(school, "Name one impurity", "Give one impurity")
    assert [row["written"] for row in school.grade(files).values()] == ["0", "0", "pending"]


def test_a_cell_that_only_imports_a_function_is_not_part_of_its_answer():
    def answer_in(*texts):
        cells = [cell_from({"cell_type": "code", "source": text}) for text in texts]
        return StudentNotebook(cells).cells_for("gini")

    own, later = "def gini(y): return 0", "from cartlib import gini\ndef other(y): return gini(y)"
    assert answer_in(own, later) == [own]
    assert answer_in(later) == [later]


def test_cells_of_an_earlier_handout_are_nobodys_answer_and_no_copy(school):
    note = (
        "Office hours have moved to Thursday afternoons in the small seminar room beside the "
        "library, where you may bring questions on impurity, pruning, forests or anything else."
    )
    source = school.root / "source" / LESSON / f"{LESSON}.ipynb"
    original = source.read_bytes()
    edit_source(school, lambda n: insert_after(n, "written", new_cell(note, "markdown")))
    notebook = filled_in(school.handout, {})
    source.write_bytes(original)
    marks = school.grade({"ann.ipynb": notebook, "bo.ipynb": stripped(notebook)})
    assert [(row["written"], row["similar"]) for row in marks.values()] == [("0", "")] * 2
    assert "Office hours" not in school.feedback("ann")
