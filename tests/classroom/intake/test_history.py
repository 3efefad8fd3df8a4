"""Which of a student's files counts, in whatever order the downloads are graded."""

import itertools
import os
import shlex
import time
import zipfile

import nbformat
import pytest

from autograder.notebooks import editions
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    POINTS,
    PURITY,
    as_bytes,
    contents,
    stripped,
    write_files,
    zipped,
)

WORSE = FULL - POINTS["gini"]
WEEK = 7 * 24 * 3600


def versions(school):
    """Three notebooks in the order of handing in. Only the last has full marks."""
    drafts = [school.notebook(gini=PURITY) | {"metadata": {"draft": k}} for k in (1, 2)]
    return [*drafts, school.notebook()]


def from_canvas(k, notebook):
    return zipped({f"ann_7_{100 + k}_hw.ipynb": notebook})


def from_moodle(k, notebook):
    name = "Ann_7_assignsubmission_file/hw.ipynb"
    return zipped({zipfile.ZipInfo(name, (2026, 10, 1 + k, 9, 0, 0)): notebook})


def from_nbgrader(k, notebook):
    stamp = f"2026-10-0{1 + k} 09:00:00 UTC"
    return {f"7/{LESSON}/{NOTEBOOK}": notebook, f"7/{LESSON}/timestamp.txt": stamp}


def filed(school, student="7", name=NOTEBOOK):
    return (school.root / "submitted" / student / LESSON / name).read_bytes()


def follow(school, advice):
    """Type the command that a message quotes."""
    done = school.run(*shlex.split(advice.rpartition("`cartlib ")[2].partition("`")[0]))
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize("platform", [from_canvas, from_moodle, from_nbgrader])
@pytest.mark.parametrize(
    "order", [(0, 2, 1, 0), pytest.param((2, 0, 1), marks=pytest.mark.platform)]
)
def test_the_latest_counts_in_any_order(school, platform, order):
    notebooks = versions(school)
    for k, latest in zip(order, itertools.accumulate(order, max), strict=True):
        row = school.grade(platform(k, notebooks[k]))["7"]
        assert filed(school) == as_bytes(notebooks[latest])
        assert ("Later work counts" in row["note"]) == (k < latest)
        assert "Nothing shows" not in school.said
    assert set(contents(school.root / "superseded").values()) == set(map(as_bytes, notebooks[:2]))


def test_a_notebook_sent_by_hand_stays_until_the_instructor_goes_back(school):
    worse, _, better = versions(school)
    first = school.download(from_canvas(0, worse))
    school.grade(first)
    school.grade({"7.ipynb": better})
    assert school.changes() == [("7", str(WORSE), str(FULL))]
    assert "Nothing shows which is the later" in school.said
    row = school.grade(first)["7"]
    assert row["score"] == str(FULL)
    follow(school, row["note"])
    assert (school.marks()["7"]["score"], school.marks()["7"]["note"]) == (str(WORSE), "")
    assert school.log()[-1]["reason"] == "Restored."
    assert school.grade({"7.ipynb": better})["7"]["score"] == str(WORSE)


def test_a_fresh_download_of_the_same_work_is_no_resubmission(school):
    worse, _, better = versions(school)
    school.grade(from_moodle(0, worse))
    school.grade({"7.ipynb": better})
    assert school.grade(from_moodle(5, worse))["7"]["score"] == str(FULL)


def test_a_student_may_hand_in_an_earlier_notebook_again(school):
    worse, _, better = versions(school)
    for k, notebook in enumerate([better, worse, better]):
        row = school.grade(from_canvas(k, notebook))["7"]
    assert (row["score"], row["note"]) == (str(FULL), "")


def test_an_older_download_clears_neither_a_review_nor_lateness(school):
    first = school.download(from_canvas(0, school.notebook()))
    school.grade(first)
    school.grade({"ann_LATE_7_101_hw.ipynb": "{"})
    row = school.grade(first)["7"]
    assert row["status"] == "needs_review" and "Late." in row["note"]


def test_a_notebook_put_in_submitted_by_hand_stays(school):
    worse, _, better = versions(school)
    first = school.download(from_canvas(0, worse))
    school.grade(first)
    write_files(school.root / "submitted/7" / LESSON, {NOTEBOOK: better})
    assert school.grade(first)["7"]["score"] == str(FULL)


def test_of_two_notebooks_the_newer_counts(school):
    worse, _, better = versions(school)
    others = {
        "a": ("03_gini-Copy1.ipynb", WEEK, FULL, False),
        "b": ("03_gini (1).ipynb", WEEK, FULL, False),
        "c": ("03_gini-Copy1.ipynb", -WEEK, WORSE, False),
        "d": ("03_gini (1).ipynb", 5, WORSE, False),
        "e": ("03_gini-Copy1.ipynb", -5, FULL, True),
    }
    source = school.download({f"{student}/{NOTEBOOK}": better for student in others})
    for student, (other, age, *_outcome) in others.items():
        write_files(source / student, {other: worse})
        os.utime(source / student / other, (0, time.time() - age))
    marks = school.grade(source)
    for student, (_other, _age, score, is_told) in others.items():
        row = marks[student]
        assert (row["score"], "may be the later" in row["note"]) == (str(score), is_told), student


def test_another_assignments_download_is_refused_but_not_one_students_slip(school):
    other = editions.notebook("02_regression_split", "learner")
    files = {f"{k}.ipynb": other for k in "abc"} | {"d.ipynb": school.notebook()}
    said = school.refusal(files)
    assert "3 of the 4" in said and "02_regression_split" in said
    assert "3 of the 3" in school.refusal({f"{k}/essay.docx": "" for k in "abc"})
    assert school.run("grade", LESSON, ".").exit_code == 2
    assert not (school.root / "submitted").exists()
    assert school.grade({"a.ipynb": other})["a"]["status"] == "needs_review"


@pytest.fixture
def second(school):
    """A notebook of the instructor's own beside the lesson, as a student fills it in."""
    about = {"grade_id": "why", "grade": True, "solution": True, "locked": False, "points": 1}
    cells = [
        nbformat.v4.new_markdown_cell("Why prune a tree?"),
        nbformat.v4.new_markdown_cell(
            "Noise.", metadata={"nbgrader": about | {"schema_version": 3}}
        ),
    ]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": editions.KERNEL})
    nbformat.write(notebook, school.root / "source" / LESSON / "essay.ipynb")
    cells[1].source = notebook.cells[1].source = "It fits the noise."
    return notebook


def test_each_of_several_notebooks_gets_its_own_file(school, second):
    lesson = school.notebook()
    marks = school.grade(
        {
            "a/x.ipynb": stripped(second),
            "a/y.ipynb": stripped(lesson),
            "b/essay.ipynb": lesson,
            f"b/{NOTEBOOK}": second,
            f"c/{NOTEBOOK}": lesson,
        }
    )
    assert filed(school, "a", "essay.ipynb") == as_bytes(stripped(second))
    assert filed(school, "b", "essay.ipynb") == as_bytes(second)
    assert [row["score"] for row in marks.values()] == [str(FULL)] * 3
    assert marks["c"]["essay/why"] == "pending"
    assert "essay.ipynb was not handed in" in marks["c"]["note"]
    row = school.grade({"c/later.ipynb": second})["c"]
    assert row["score"] == str(FULL) and "the earlier one counts" in row["note"]


def test_pictures_are_kept_beside_the_notebook(school):
    files = {"a/hw/x.ipynb": school.notebook(), "a/hw/img/tree.png": b"1", "a/hw/run.sh": ""}
    source = school.download(files)
    school.grade(source)
    school.grade(files | {"a/hw/img/tree.png": b"2"})
    school.grade(source)
    assert filed(school, "a", "img/tree.png") == b"2"
    assert list(contents(school.root / "superseded").values()) == [b"1"]
    assert not list(school.root.glob("submitted/**/run.sh"))
    school.grade({"bo_8_1_x.ipynb": school.notebook(), "bo_8_2_my_tree.png": b"3"})
    assert filed(school, "8", "my_tree.png") == b"3"
    school.grade({"cy.zip": zipped({"x.ipynb": school.notebook(), "tree.png": b"4"})})
    assert filed(school, "cy", "tree.png") == b"4"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_going_back_to_work_that_was_on_time_lifts_the_penalty(school, order):
    notebooks = versions(school)[1:]
    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-10-01 12:00:00 UTC")
    school.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    for k in order:
        row = school.grade(from_nbgrader(k, notebooks[k]))["7"]
    assert row["score"] == "0"
    for k, expected in enumerate([(str(WORSE), ""), ("0", "Late.")]):
        school.put("chosen.ipynb", notebooks[k])
        row = school.do("restore", LESSON, "7", "chosen.ipynb")["7"]
        assert (row["score"], row["note"]) == expected
