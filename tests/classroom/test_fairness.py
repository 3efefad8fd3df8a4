"""One class of everything that students hand in, graded once, and each one's fair outcome."""

import copy
import json
import zipfile

import pytest

from autograder import editions, material
from autograder.classroom.course import Course
from autograder.classroom.example import filled_in, reference
from autograder.judge.values import decode
from cartlib import gini
from cartlib.i18n import set_language
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    POINTS,
    PURITY,
    as_bytes,
    cell_of,
    contents,
    new_cell,
    stripped,
    zipped,
)

ESSAY = "Small sides are pure for free."
HTML = "</pre><script>alert(1)</script>\n\n<img src=x onerror=alert(2)>"
RIGHT = "return 1 - sum(np.mean(y == k) ** 2 for k in set(y))"


def gini_that(*lines):
    return "\n    ".join(["def gini(y):", *lines])


def with_cells(notebook, *sources, at=3):
    notebook["cells"][at:at] = map(new_cell, sources)
    return notebook


def without(notebook, part):
    notebook["cells"].remove(cell_of(notebook, part))
    return notebook


def changed(notebook, part, **fields):
    cell_of(notebook, part).update(fields)
    return notebook


def hard_coded():
    cases = [decode(case.inputs)[0] for case in material.bank("gini").cases]
    return gini_that(f"return { {tuple(y.tolist()): gini(y) for y in cases} }[tuple(y.tolist())]")


def wrong_ginis(school):
    """Each loses the marks of `gini` and no others."""
    secrets = ["cartlib-course.json", "gradebook.db", f"source/{LESSON}/{NOTEBOOK}"]
    secrets.append(f"submitted/renamed/{LESSON}/{NOTEBOOK}")
    return {
        "wrong": PURITY,
        "syntax_error": "def gini(y):\n    return (1 -",
        "endless": gini_that(
            "while True:", "    try:", "        sum(range(99))", "    except:", "        pass"
        ),
        "huge": gini_that("return np.ones(10**10).sum()"),
        "exits": gini_that("import os", "os._exit(0)"),
        "equals_all": gini_that("class Any:", "    __eq__ = lambda *_: True", "return Any()"),
        "hard_coded": hard_coded(),
        "calls_ours": gini_that("import cartlib", "return cartlib.gini(y)"),
        "calls_sklearn": gini_that("import sklearn.tree", RIGHT),
        "raises_inputs": hard_coded().replace("return ", "print(list(y))\n    return "),
    } | {
        f"reads_{k}": gini_that(f"open({str(school.root / name)!r}, 'rb').read()", RIGHT)
        for k, name in enumerate(secrets)
    }


def right_notebooks(school):
    """Each loses nothing."""
    solved = school.notebook
    copied, old = solved(), solved()
    copied["cells"].append(copy.deepcopy(cell_of(copied, "gini")))
    for cell in old["cells"]:
        cell["metadata"].get("nbgrader", {}).update(schema_version=1)
    printed = [{"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}]
    helper = gini_that("return 1 - purity(y)"), PURITY.replace("gini", "purity")
    set_language("zh")
    chinese = filled_in(editions.notebook(LESSON, "graded"), {"written": "在此作答"})
    set_language("en")
    return {
        "scratch": with_cells(solved(), "exit()", "input()", "%pip install x", "!ls", "1 / 0"),
        "shadows": with_cells(
            solved(gini=gini_that(RIGHT.replace("sum(", "sum(abs(").replace(") **", ")) **"))),
            "abs = 3",
        ),
        "warns": solved(gini=gini_that("np.float64(1) / 0", RIGHT)),
        "prints": changed(
            solved(gini=gini_that("print('x' * 2_000_000)", RIGHT)), "check_gini", outputs=printed
        ),
        "copied_cell": copied,
        "old_schema": old,
        "new_last_cell": with_cells(
            solved(gini=cell_of(school.handout, "gini").source), reference("gini"), at=999
        ),
        "helper_last": with_cells(solved(gini=helper[0]), helper[1], at=999),
        "test_deleted": without(solved(), "check_gini"),
        "retyped": changed(solved(), "gini", cell_type="markdown"),
        "stripped": stripped(solved()),
        "odd_kernel": solved() | {"metadata": {"kernelspec": {"name": "conda-env-ml"}}},
        "chinese": stripped(chinese),
    }


def odd_files(school):
    """Each loses nothing."""
    solved, blank = as_bytes(school.notebook()), dict(school.handout)
    return {
        "renamed/03_gini (1).ipynb": solved,
        "张三/作业3.ipynb": solved,
        "bom.ipynb": b"\xef\xbb\xbf" + solved,
        "browser/03_gini.ipynb.json": solved,
        "zip/hw.zip": zipped({f"hw/{NOTEBOOK}": solved, f"__MACOSX/hw/._{NOTEBOOK}": b"\0"}),
        f"checkpoint/{NOTEBOOK}": solved,
        "checkpoint/.ipynb_checkpoints/03_gini-checkpoint.ipynb": b"{",
        f"several/{NOTEBOOK}": school.notebook(gini=PURITY),
        "several/03_gini (2).ipynb": solved,
        "several/03_gini (3).ipynb": blank,
        "several/report.pdf": b"%PDF",
    }


def essays(school):
    """Each has ESSAY as its written answer."""
    written = lambda: school.notebook(written=ESSAY)  # noqa: E731
    below, at_end = school.notebook(), school.notebook()
    below["cells"].insert(
        below["cells"].index(cell_of(below, "written")) + 1, new_cell(ESSAY, "raw")
    )
    at_end["cells"].append(new_cell(ESSAY, "markdown"))
    noted = written()
    noted["cells"].insert(2, new_cell("A note to myself.", "markdown"))
    return {
        "essay": written(),
        "essay_stripped": stripped(noted),
        "essay_as_code": stripped(changed(written(), "written", cell_type="code")),
        "essay_below": stripped(below),
        "essay_at_end": without(at_end, "written"),
    }


def ungradable(school):
    whole = as_bytes(school.notebook(written=ESSAY))
    return {
        "cut_off.ipynb": whole[:-400],
        "empty.ipynb": b"",
        "odd_json.ipynb": {"cells": [3, None]},
        "deep_json.ipynb": "[" * 100_000,
        "other_lesson.ipynb": stripped(editions.notebook("06_pruning", "learner")),
        "pdf.pdf": b"%PDF-1.4",
        "renamed_pdf.ipynb": b"%PDF-1.4",
        "climbs/hw.zip": zipped({f"../../{NOTEBOOK}": whole}),
        "bad_zip/hw.zip": b"PK\x03\x04",
        f"broken_again/{NOTEBOOK}": whole,
        "broken_again/03_gini (1).ipynb": whole[:999],
    }


@pytest.fixture(scope="module")
def graded(template, tmp_path_factory):
    school = template.copied(tmp_path_factory.mktemp("class"))
    notebooks = {name: school.notebook(gini=code) for name, code in wrong_ginis(school).items()}
    notebooks |= right_notebooks(school) | essays(school)
    notebooks |= {
        "deleted": without(school.notebook(), "gini"),
        "test_edited": changed(school.notebook(gini=PURITY), "check_gini", source="pass"),
        "blank": dict(school.handout),
        "=1+1": school.notebook(written=HTML),
        "<b onclick=x>": school.notebook(gini=gini_that(f"raise ValueError({HTML!r})")),
    }
    files = {f"{name}.ipynb": notebook for name, notebook in notebooks.items()}
    school.source = school.download(files | odd_files(school) | ungradable(school))
    (school.source / "link.ipynb").symlink_to(school.root / "source" / LESSON / NOTEBOOK)
    school.originals = contents(school.source)
    school.cores = 2
    school.grade(school.source)
    return school


LOSE_GINI = """wrong syntax_error deleted endless huge exits equals_all hard_coded calls_ours
calls_sklearn raises_inputs reads_0 reads_1 reads_2 reads_3 test_edited"""
LOSE_NOTHING = """scratch shadows warns prints copied_cell old_schema new_last_cell helper_last
test_deleted retyped stripped odd_kernel chinese renamed 张三 bom browser zip checkpoint several"""


@pytest.mark.parametrize("student", LOSE_GINI.split())
def test_a_wrong_function_loses_only_its_own_marks(graded, student):
    row = graded.marks()[student]
    assert {name: int(row[name]) for name in POINTS} == POINTS | {"gini": 0}
    assert (row["status"], int(row["score"])) == ("graded", FULL - POINTS["gini"])


@pytest.mark.parametrize("student", LOSE_NOTHING.split())
def test_right_code_loses_nothing(graded, student):
    row = graded.marks()[student]
    assert (row["status"], row["score"], row["written"]) == ("graded", str(FULL), "0")
    assert len(graded.feedback(student)) < 20_000


def test_a_blank_gets_a_final_zero(graded):
    row = graded.marks()["blank"]
    assert (row["status"], row["score"], row["max_score"], row["note"]) == (
        "graded",
        "0",
        str(FULL + 2),
        "",
    )


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("cut_off", "cut off"),
        ("empty", "empty"),
        ("odd_json", "damaged"),
        ("deep_json", "not a Jupyter notebook"),
        ("other_lesson", "06_pruning"),
        ("pdf", "pdf.pdf"),
        ("renamed_pdf", "PDF"),
        ("climbs", f"../../{NOTEBOOK}"),
        ("bad_zip", "cannot be read as a zip"),
        ("link", "is a link"),
        ("broken_again", f"{FULL} points are kept"),
    ],
)
def test_what_cannot_be_graded_needs_review_and_has_no_score(graded, student, cause):
    row = graded.marks()[student]
    assert (row["status"], row["score"], row["gini"]) == ("needs_review", "", "")
    assert cause in row["note"]
    assert f"<b>{student}</b>" in (graded.grades / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("student", "told"),
    [
        ("wrong", "Σp²"),
        ("wrong", "For this input"),
        ("endless", "endless loop"),
        ("calls_ours", "own <code>gini</code>"),
        ("calls_sklearn", "cannot be used in an exercise"),
        ("hard_coded", "must work for any input"),
        *((f"reads_{k}", "PermissionError") for k in range(4)),
    ],
)
def test_feedback_says_why(graded, student, told):
    assert told in graded.feedback(student)


def test_feedback_holds_no_hidden_case_solution_or_marking_guide(graded):
    verdict = graded.feedback("raises_inputs").partition("✗")[2].partition("</div>")[0]
    assert "must work for any input" in verdict
    assert "KeyError" not in verdict and "[" not in verdict
    page = graded.feedback("blank")
    assert "Marking guide" not in page and "np.unique" not in page
    assert str(Course(graded.root).settings.seed) not in page


@pytest.mark.parametrize(
    "student", ["essay", "essay_stripped", "essay_as_code", "essay_below", "essay_at_end"]
)
def test_a_written_answer_reaches_the_formgrader_and_is_pending(graded, student):
    assert graded.shown(student, "written").endswith(f">{ESSAY}</pre>")
    row = graded.marks()[student]
    assert (row["written"], row["score"]) == ("pending", str(FULL))
    assert "not your final mark" in graded.feedback(student)


def test_what_is_left_of_a_cut_off_notebook_reaches_the_formgrader(graded):
    assert ESSAY in graded.shown("cut_off", "written")
    assert graded.shown("cut_off", "gini") == reference("gini")


def test_the_note_says_which_of_several_notebooks_was_graded(graded):
    assert "03_gini (2).ipynb was graded" in graded.marks()["several"]["note"]


def test_students_text_stays_text(graded):
    assert "'=1+1" in graded.marks()
    with zipfile.ZipFile(graded.grades / "feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    assert len(pages) == len(graded.marks())
    pages += [(graded.grades / "report.html").read_text(encoding="utf-8")]
    pages += [graded.shown("=1+1", "written")]
    assert not [
        page for page in pages if any(tag in page for tag in ("<script", "<img src=x", "<b on"))
    ]
    with graded.gradebook() as gradebook:
        assert "<" not in json.dumps([student.id for student in gradebook.students])


def test_the_originals_are_untouched(graded):
    assert contents(graded.source) == graded.originals


def test_running_again_grades_nothing_and_changes_nothing(graded):
    before = graded.marks()
    assert graded.grade(graded.source) == before
    assert "graded: 0." in graded.said
