"""Problems for credit: from the handout to the marks, the feedback and the report."""

import gzip
import html
import json
import re
import zipfile
from unittest.mock import patch

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.validator import Validator

from autograder.classroom.course import Course
from autograder.classroom.example import answer_problems
from autograder.classroom.marking.problems import mark_problem
from autograder.classroom.problem_pools import Pool, pool_file, read_pool
from autograder.exercises import exercise, kinds
from autograder.exercises.problem_kit import Kind
from autograder.judge.worker.values import decode
from autograder.notebooks import editions
from autograder.notebooks.problem_cells import kind_answered_in
from autograder.notebooks.saved import cell_from
from autograder.problems import display
from autograder.problems.marking import mark
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import set_language
from tests.classroom.lms import Moodle, as_csv
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    cell_of,
    contents,
    new_cell,
    rows_of,
    stripped,
    upgraded,
    write_files,
)

KIND = "gini_index"
PART = f"problem_{KIND}"
SHEET = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{LESSON} (303)"],
    ["    Points Possible", "", "", "", "", "100"],
    *([name, str(k), f"00{k}5", f"{name}.x", "A", ""] for k, name in enumerate(["ann", "bo"], 7)),
]


@pytest.fixture(scope="module")
def released(template, tmp_path_factory):
    """The usual course, but with one problem of 2 points, and its handout as it is unpacked."""
    school = template.copied(tmp_path_factory.mktemp("problems"))
    del school.handout
    source = editions.notebook(LESSON, "graded")
    start = len(editions.notebook(LESSON, "graded", has_problems=False).cells) + 3
    end = source.cells.index(cell_of(source, PART)) + 1
    source.cells[start:] = source.cells[end - 3 : end]
    cell_of(source, PART).metadata.nbgrader.points = 2
    nbformat.write(source, school.root / "source" / LESSON / NOTEBOOK)
    assert school.run("release", LESSON).exit_code == 0
    with zipfile.ZipFile(school.root / "release" / f"{LESSON}.zip") as archive:
        archive.extractall(school.root.parent / "student")
    return school, school.root.parent / "student" / LESSON


@pytest.fixture
def school(released, tmp_path):
    return released[0].copied(tmp_path)


def pool_of(school):
    return read_pool(pool_file(Course(school.root), LESSON, KIND))


def right(question):
    return f"{question.right:.4f}"


def mistaken(question):
    return f"{next(iter(question.wrong)):.4f}"


def solved(school, id, answer=right):
    notebook = school.notebook()
    answer_problems(notebook, id, {KIND: pool_of(school)}, answer)
    return notebook


def with_id(notebook, id):
    cell = next(cell for cell in notebook["cells"] if "my_id(" in cell["source"])
    cell["source"] = f"from autograder import my_id\n\nmy_id({id!r})"
    return notebook


def sheet_of(school):
    return "--sheet", school.download({"grades.csv": as_csv(SHEET)}) / "grades.csv"


def column(marks):
    return {student: row[PART] for student, row in marks.items()}


@pytest.mark.parametrize("lesson", list(filter(kinds, LESSONS)))
def test_problems_carry_about_a_third_of_the_automatic_points(lesson):
    cells = filter(kind_answered_in, editions.notebook(lesson, "graded").cells)
    problems = [cell.metadata.nbgrader.points for cell in cells]
    total = sum(problems) + sum(exercise(name).points for name in exercises(lesson))
    assert len(problems) == min(3, len(kinds(lesson)))
    assert 0.25 <= sum(problems) / total <= 0.4


def test_a_student_who_begins_with_the_problems_is_spoken_to_in_chinese():
    set_language("zh")
    cells = editions.notebook(LESSON, "graded").cells
    assert 'set_language("zh")' in next(c.source for c in cells if "my_id(" in c.source)


def test_a_class_is_marked_on_its_own_numbers(school):
    pool = pool_of(school)
    questions = pool.problem("half").questions
    other = next(f"c{k}" for k in range(99) if pool.position(f"c{k}") != pool.position("right"))
    beside = with_id(school.notebook(), "beside")
    beside["cells"].append(new_cell("(a) 0.41", "markdown"))
    marks = school.grade(
        {
            "right.ipynb": stripped(with_id(solved(school, "right"), " ＲIG HT")),
            "half.ipynb": solved(
                school, "half", lambda q: [right, mistaken][q in questions[2:]](q)
            ),
            "wrong.ipynb": solved(school, "wrong", mistaken),
            f"{other}.ipynb": with_id(solved(school, "right"), other),
            "blank.ipynb": school.notebook(),
            "nameless.ipynb": with_id(solved(school, "nameless"), ""),
            "unread.ipynb": solved(
                school, "unread", lambda q: "x" * (q.name == "best") or right(q)
            ),
            "beside.ipynb": beside,
            "worked.ipynb": editions.notebook(LESSON, "worked"),
        }
    )
    assert float(marks.pop(other)[PART]) < 2
    assert column(marks) == {"right": "2", "half": "1", "wrong": "0", "blank": "0"} | dict.fromkeys(
        ["nameless", "unread", "beside", "worked"], "pending"
    )
    assert (marks["right"]["score"], marks["right"]["note"]) == (str(FULL + 2), "")
    assert marks["worked"]["score"] == str(FULL) and "public edition" in marks["worked"]["note"]
    assert "no id" in marks["nameless"]["note"] and "earn 2 of 2" in marks["nameless"]["note"]
    assert "cannot be read" in marks["unread"]["note"] and "1.5 of 2" in marks["unread"]["note"]

    page, reply = school.feedback("half"), next(iter(questions[-1].wrong.values()))
    assert display.as_html(display.grid(pool.problem("half").statement.table)) in page
    assert all(display.as_html(question.why) in page for question in questions)
    assert html.escape(reply) in page
    report = (school.grades / "report.html").read_text(encoding="utf-8")
    assert re.search(rf"[23] ×</td><td><p[^>]*>{re.escape(html.escape(reply))}", report)


@pytest.mark.parametrize("order", [("7", "8"), ("8", "7")])
def test_an_id_that_two_students_use_waits_in_either_order(school, order):
    for student in order:
        marks = school.grade({f"{student}.ipynb": solved(school, "0075")}, *sheet_of(school))
    assert column(marks) == {"7": "pending", "8": "pending"}
    assert "notebook of 8" in marks["7"]["note"] and "earn 2 of 2" in marks["7"]["note"]
    assert b"notebook of 8" in (school.root / "autograded" / "7" / LESSON / NOTEBOOK).read_bytes()
    assert "notebook of 8" not in school.feedback("7")
    assert school.run("withdraw", LESSON, "8").exit_code == 0
    assert school.marks()["7"][PART] == "2"
    assert "no longer in doubt" in rows_of(school.grades / "changes.csv")[-2]["reason"]


def test_any_of_ones_own_ids_will_do_and_a_person_settles_another(school):
    files = {"7.ipynb": solved(school, "ANN.X"), "8.ipynb": solved(school, "typo")}
    assert column(school.grade(files)) == {"7": "pending", "8": "pending"}
    marks = school.grade(files, *sheet_of(school))
    assert column(marks) == {"7": "2", "8": "pending"}
    assert "not this student's" in marks["8"]["note"]
    assert [row["ID"] for row in rows_of(school.grades / "grades.csv")] == ["", "7"]

    (row,) = rows_of(school.grades / "written.csv")
    assert "earn 2 of 2" in row["note"]
    filled = school.download({"mine.csv": as_csv([row, (row | {"mark": "1.5"}).values()])})
    marks = school.grade(files, "--marks", filled / "mine.csv")
    assert (marks["8"][PART], marks["8"]["note"]) == ("1.5", "")


def test_without_a_sheet_only_the_id_that_work_is_filed_under_will_do(school):
    ids = {"7": "8", "8": "picks a friend's variant", "9": "009"}
    marks = school.grade({f"{student}.ipynb": solved(school, id) for student, id in ids.items()})
    assert column(marks) == {"7": "pending", "8": "pending", "9": "2"}
    assert "filed under" in marks["8"]["note"] and "--sheet" in marks["8"]["note"]


def test_feedback_has_no_working_for_an_id_that_is_in_doubt(school):
    def shows_working(student):
        return display.as_html(pool_of(school).problem("7").questions[0].why) in school.feedback(
            student
        )

    blank = with_id(school.notebook(), "7")
    school.grade({"7.ipynb": solved(school, "7"), "8.ipynb": solved(school, "7"), "9.ipynb": blank})
    assert not any(map(shows_working, "789")) and "not shown" in school.feedback("9")
    for student in "78":
        school.mark_by_hand(student, PART, 2)
    school.do("grade", LESSON)
    assert list(map(shows_working, "789")) == [True, False, False]


def test_a_marker_gets_a_pending_problem_with_its_key(school):
    school.grade({"7.ipynb": solved(school, "typo")})
    (row,), problem = rows_of(school.grades / "written.csv"), pool_of(school).problem("typo")
    assert all(
        text in row["question"] for text in [problem.statement.text, *problem.statement.prompts]
    )
    assert all(f"{q.right:g}. {q.why}" in row["guide"] for q in problem.questions)


def test_a_mend_to_the_marking_of_problems_reaches_graded_work_and_is_listed(school):
    with patch("autograder.classroom.marking.problems.share_of", lambda blanks: 0), upgraded():
        assert column(school.grade({"7.ipynb": solved(school, "7")})) == {"7": "0"}
    assert column(school.do("grade", LESSON)) == {"7": "2"}
    assert f"{FULL} → {FULL + 2}. Marked again by another version of cartlib: {PART}" in school.said


def test_numbers_beside_a_blank_problem_hold_it_back_unless_they_answer_another_part(school):
    stray, other = school.notebook(), school.notebook(written="About 2 in 15.")
    stray["cells"].append(new_cell("# a is 0.27"))
    other["cells"].remove(written := cell_of(other, "written"))
    other["cells"].append(written)
    marks = school.grade({"stray.ipynb": stray, "other.ipynb": other})
    assert column(marks) == {"stray": "pending", "other": "0"}


def test_a_group_may_use_the_id_of_any_member(school):
    moodle = Moodle({1: "Ann", 2: "Bo", 3: "Cy"}, groups={1: ("Oak", [1, 2]), 2: ("Elm", [3])})
    notebooks = {1: solved(school, "s2@example.org"), 2: solved(school, "s1@example.org")}
    sheet = school.download({"sheet.csv": moodle.worksheet()}) / "sheet.csv"
    marks = school.grade(moodle.download(notebooks), "--sheet", sheet)
    assert column(marks) == {"1": "2", "2": "2", "3": "pending"}


def test_nbgraders_own_command_holds_back_both_users_of_an_id(school):
    files = {f"{student}/{LESSON}/{NOTEBOOK}": solved(school, "ann") for student in ("ann", "bo")}
    write_files(school.root / "submitted", files)
    for student in ("ann", "bo"):
        school.nbgrader("autograde", LESSON, student)
    with school.gradebook() as gradebook:
        grades = [gradebook.find_grade(PART, LESSON, LESSON, s) for s in ("ann", "bo")]
        assert [(g.auto_score, g.needs_manual_grade) for g in grades] == [(None, True)] * 2


def test_a_release_keeps_its_numbers_when_the_kind_changes(school):
    handout, notebook = contents(school.root / "release" / LESSON), solved(school, "ann")
    problem = Kind.problem
    with patch.object(Kind, "problem", lambda kind, seed: problem(kind, f"new {seed}")):
        assert school.run("release", LESSON).exit_code == 0
        assert column(school.grade({"ann.ipynb": notebook})) == {"ann": "2"}
    assert contents(school.root / "release" / LESSON) == handout


def test_a_pool_of_version_1_is_marked_by_todays_rule(school):
    path = pool_file(Course(school.root), LESSON, KIND)
    stored = json.loads(gzip.decompress(path.read_bytes())) | {"format": 1}
    for question in (question for variant in stored["questions"] for question in variant):
        del question["Question"][5:]
    path.write_bytes(gzip.compress(json.dumps(stored).encode()))
    index, *_others, choice = read_pool(path).problem("ann").questions
    statuses = [mark(question, question.right + 0.002).status for question in (index, choice)]
    assert statuses == ["right", "wrong"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"x", "from a backup"), (gzip.compress(b'{"format": 99}'), "newer")],
    ids=["damaged", "newer"],
)
def test_a_pool_that_cannot_be_read_is_left_alone(school, content, cause):
    path = pool_file(Course(school.root), LESSON, KIND)
    path.write_bytes(content)
    assert cause in school.run("release", LESSON).output
    assert cause in school.refusal({"ann.ipynb": school.notebook()})
    assert path.read_bytes() == content


def test_a_handout_holds_statements_and_no_answers(released):
    school, folder = released
    files = [gzip.decompress(d) if p.suffix == ".gz" else d for p, d in contents(folder).items()]
    assert any(b'{"Statement"' in data for data in files)
    for question in pool_of(school).problem("ann").questions:
        assert not any(json.dumps(question.why).encode() in data for data in files)
    assert not any(str(Course(school.root).settings.seed).encode() in data for data in files)
    assert len({str(decode(statement)) for statement in pool_of(school).statements}) > 35


def test_a_student_sees_what_is_marked_even_after_changing_their_id(released, school):
    pool = pool_of(school)
    typo = next(f"a{k}" for k in range(99) if pool.position(f"a{k}") != pool.position("ann"))
    notebook = nbformat.from_dict(solved(school, typo))
    unread = f'import math\nmy_answers("{KIND}", a=0.30, b=math.sqrt(0.25), e=1)'
    lesson, notebook.cells = notebook.cells[:-5], notebook.cells[-5:]
    notebook.cells += map(nbformat.v4.new_code_cell, ['my_id("ann")', unread])
    NotebookClient(notebook, timeout=300).execute(cwd=str(released[1]))
    _id, problem, answers, change, unread = (
        cell.outputs[0].data["text/html"] for cell in notebook.cells if cell.cell_type == "code"
    )
    assert display.as_html(display.grid(pool.problem(typo).statement.table)) in problem
    assert f"(a) is read as <code>{right(pool.problem(typo).questions[0])}</code>" in answers
    assert "your numbers have changed" in change
    for text in ("<code>0.30</code>", "number itself: 0.5", "no question (e)", "another id"):
        assert text in unread

    notebook.cells = lesson + notebook.cells[:-2]
    assert column(school.grade({f"{typo}.ipynb": notebook})) == {typo: "2"}
    row = school.grade({"ann.ipynb": with_id(notebook, "ann")})["ann"]
    assert row[PART] == "pending" and f"for the id `{typo}`" in row["note"]
    assert "earn 2 of 2" in row["note"]


def test_validate_names_a_problem_that_was_left_blank(released):
    school, folder = released
    notebook = with_id(school.notebook(), "ann")
    cells = [cell for cell in notebook["cells"][-5:] if "my_problem" not in cell["source"]]
    cells.insert(0, new_cell("from autograder import my_answers"))
    write_files(folder, {"short.ipynb": notebook | {"cells": cells}})
    (failed,) = Validator().validate(str(folder / "short.ipynb"))["failed"]
    assert KIND in failed["source"] and "not answered" in failed["raw_error"]


STORED = Pool(
    "k",
    [{"Statement": ["A story.", ["How much?"], {"Sketch": ["tree", []]}, []]}],
    [[{"Question": ["q", 0.296, "Because.", "No.", {"dict": [[0.5, "A mistake."]]}]}]],
)


@pytest.mark.parametrize(
    ("cells", "points", "is_held"),
    [
        (['my_answers("k", a=0.30)'], 3, False),
        (['my_answers("k", a="30%")'], 3, False),
        (['my_answers("k", a=37/125)'], 3, False),
        (['my_answers("k", a=0.300)'], 3, False),
        (['my_answers("k", a=0.295)'], 3, False),
        (['my_answers("k", a=0.287/0.971)'], 3, False),
        (['my_answers("k", a=0.29)'], 0, False),
        (['my_answers("k", a=0.4/0.971)'], 0, False),
        (['my_answers("k", a=30%)'], 0, True),
        (['my_answers("k", 0.30)'], 0, True),
        (['my_answers("k", A=0.30)'], 0, True),
        (["p = 0.30", 'my_answers("k", a=p)'], 0, True),
        (['my_answers("k", a=0.30)', 'my_answers("k", a=...)'], 3, False),
        (['my_answers("k", a=0.30)', 'my_answers("k", a=0.296)'], 3, False),
        (['my_answers("k", a=0.5)', 'my_answers("k", a=0.30)'], 3, True),
        (['my_id("bo")', 'my_answers("k", a=0.30)'], 3, True),
    ],
)
def test_one_student_is_marked_from_a_stored_pool_alone(cells, points, is_held):
    cells = [cell_from(new_cell(text)) for text in ['my_id("ann")', *cells]]
    with patch.object(display, "setting", lambda statement: statement.text):
        marked = mark_problem(STORED, 3, cells, "ann")
    assert (marked.ruling.points, bool(marked.doubt)) == (points, is_held)


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ("a=0.30\n    b=0.5,", "at <code>a=0.30</code>"),
        ("a=0.1,\n    b=0,30,\n    c=1,", "at <code>b=0,30,</code>"),
        ("0.30,", "needs its letter"),
    ],
)
def test_a_cell_that_cannot_be_read_is_not_called_no_answer(answers, said):
    texts = ['my_id("ann")', f'my_answers(\n    "k",\n    {answers}\n)']
    with patch.object(display, "setting", lambda statement: statement.text):
        marked = mark_problem(STORED, 3, [cell_from(new_cell(text)) for text in texts], "ann")
    assert said in marked.ruling.html and "No answer" not in marked.ruling.html
    assert "cannot be read" in marked.doubt
