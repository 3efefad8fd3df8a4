"""One class of everything that students hand in, graded once, and each one's fair outcome."""

import json
import re
import sys
import zipfile

import pytest

from autograder.classroom.course import Course
from autograder.classroom.example import reference
from tests.classroom.handed_in import (
    ESSAY,
    HTML,
    changed,
    essays,
    gini_that,
    odd_files,
    right_notebooks,
    ungradable,
    without,
    wrong_ginis,
)
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    POINTS,
    PURITY,
    contents,
)

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="Its files have names that Windows refuses, and meet Landlock."
)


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
    for _attempt in range(3):  # On a very busy machine, the endless loop is left for another run.
        if "too busy" not in school.grade(school.source)["endless"]["note"]:
            break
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
        ("newer", "newer cartlib"),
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
    assert re.sub("<.*?>|&#10;", "", graded.shown(student, "written")) == ESSAY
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
