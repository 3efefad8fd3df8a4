"""Who handed in what: known for certain, or refused with the option that settles it."""

import pytest

from autograder.classroom.course import Course
from autograder.classroom.intake.plan import GradeRequest, make_plan
from autograder.errors import UserError
from tests.classroom.lms import Canvas
from tests.classroom.school import FULL, LESSON, NOTEBOOK, write_files, zipped

ROSTER = (
    "班级,学号,姓名,成绩\n2101,20210001,示例甲,\n2101,20210002,示例乙,\n2102,20210003,示例丙,\n"
)
CANVAS = Canvas({101: "Ann", 102: "Bob", 103: "Cy"}).gradebook()


@pytest.fixture
def plan(template, tmp_path):
    """The plan for files of these names, or for a download of this name that holds them."""

    def plan(names, sheet=None, source="submissions", **options):
        files = dict.fromkeys(names.split("|"), "{}")
        if source.endswith(".zip"):
            write_files(tmp_path, {source: zipped(files)})
        else:
            write_files(tmp_path if source.endswith(".ipynb") else tmp_path / source, files)
        path = sheet and write_files(tmp_path, {"sheet.csv": sheet}) / "sheet.csv"
        request = GradeRequest(tmp_path / source, path, **options)
        return make_plan(Course(template.root), LESSON, request, tmp_path)

    return plan


def ids(plan):
    return " ".join(sorted(submission.id for submission in plan.deliveries))


@pytest.mark.parametrize("source", ["submissions", "submissions.zip"])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("a_1_10_x_2.ipynb|van_der_b_LATE_2_11_x.ipynb|c_3_link.html", "1 2 3"),
        ("a_1_10_x.ipynb|van_der_b_LATE_2_11_03_gini.ipynb|c_3_link.html|notes.txt", "1 2 3"),
        ("anon_Xy3k_10_x.ipynb|LATE_anon_9aB_11_x.ipynb", "anon_9aB anon_Xy3k"),
        ("A B_5_assignsubmission_file_/x.ipynb|C_6_assignsubmission_file_x_1_2.ipynb", "5 6"),
        ("2024_001.ipynb|s.1.ipynb|b_1_2_c/x.ipynb|grades.csv", "2024_001 b_1_2_c s.1"),
        ("a/03_gini/x.ipynb|b/06_pruning/x.ipynb", "a"),
        ("class/a.ipynb|class/b/x.ipynb|class/c.zip|readme.txt", "a b c"),
        ("x/y/a/03_gini.ipynb|x/y/b/03_gini.ipynb|x/y/c/03_gini.ipynb", "a b c"),
        ("03_gini/a.ipynb|03_gini/b.ipynb", "a b"),
        ("class/a_1_10_x.ipynb", "1"),
        ("a/03_gini.ipynb|a/data.csv|a/scratch.ipynb", "a"),
        ("a/one.ipynb|a/two.ipynb|b/one.ipynb|b/two.ipynb", "a b"),
        ("bob.ipynb|bob (1).ipynb|bob-Copy1.ipynb|bob - 副本.ipynb|s-1.ipynb", "bob s-1"),
        (".ann.ipynb|.bob/x.ipynb|.DS_Store|._c.ipynb|.ipynb_checkpoints/d.ipynb", ".ann .bob"),
        (". Ann_5_assignsubmission_file/.x.ipynb", "5"),
    ],
)
def test_whose_each_file_is_without_a_sheet(plan, source, names, students):
    assert ids(plan(names, source=source)) == students


@pytest.mark.parametrize(
    ("names", "option"),
    [
        ("class_2101_20210001_ann.ipynb|class_2101_20210002_bob.ipynb", "--sheet"),
        ("|".join(f"class_2101_2021000{k}_03_gini.ipynb" for k in range(5)), "--sheet"),
        ("class/ann.ipynb|class/bob.ipynb", "name the folder"),
        ("one/ann.ipynb|one/bob.ipynb|two/cy.ipynb|two/di.ipynb", "name the folder"),
        ("03_gini/03_gini.ipynb|03_gini/cartlib/tree.py", "--student"),
        ("ann.ipynb|03_gini.ipynb", "--skip-unmatched"),
        ("ann.ipynb|...ipynb", "--skip-unmatched"),
    ],
)
def test_what_is_not_certain_is_refused(plan, names, option):
    with pytest.raises(UserError, match=option):
        plan(names)


@pytest.mark.parametrize(
    "names",
    [
        "class_2101_20210001_ann.ipynb|class_2101_20210002_bob.ipynb",
        "2101/20210001示例甲.ipynb|2101/示例乙/03_gini.ipynb",
        "one/20210001/03_gini.ipynb|two/hw_3_20210002 (1).ipynb|notes.txt",
    ],
)
def test_the_sheet_says_who_the_students_are(plan, names):
    found = plan(names, ROSTER)
    assert ids(found) == "20210001 20210002"
    assert found.platform.name == "plain"


def test_a_name_with_two_students_or_none_is_left_out_only_when_told(plan):
    names = "20210001.ipynb|20210002_20210003.ipynb|solution.ipynb"
    with pytest.raises(UserError, match="20210002_20210003.ipynb, solution.*--skip-unmatched"):
        plan(names, ROSTER)
    found = plan(names, ROSTER, skip_unmatched=True)
    assert ids(found) == "20210001" and "solution.ipynb" in found.notes[0]


def test_one_who_has_left_is_not_taken_for_the_student_with_their_uploads_number(plan):
    found = plan("ann_101_900_x.ipynb|di_999_102_x.ipynb|s103.ipynb|notes.txt", CANVAS)
    assert ids(found) == "101 103 999"


def test_a_sheet_that_lacks_most_of_the_download_is_refused(plan):
    names = "ann_101_900_x.ipynb|di_998_901_x.ipynb|ed_999_902_x.ipynb"
    with pytest.raises(UserError, match="sheet of this class.*--skip-unmatched"):
        plan(names, CANVAS)
    assert ids(plan(names, CANVAS, skip_unmatched=True)) == "101"


def test_a_comment_of_several_lines_is_not_a_moodle_scale(plan):
    sheet = "ID,Nom,Statut,Note,Note maximale,Modifiable,Modifié,Commentaire\n"
    sheet += 'Participant5,Ann,Remis,,"20,00",Oui,-,"Bien.\nMerci."\n'
    found = plan("Ann_5_assignsubmission_file/x.ipynb", sheet).sheet
    assert (found.column, found.maxima) == (3, {1: 20})


def test_ids_that_fit_two_columns_or_two_rows_are_refused(plan):
    sheet = "User id,Student id,Grade\n1,2,\n2,1,\n"
    with pytest.raises(UserError, match="--id-column"):
        plan("1.ipynb|2.ipynb", sheet)
    assert plan("1.ipynb", sheet, id_column="student id").sheet.rows_of("1") == [2]
    with pytest.raises(UserError, match="Rows 2, 3"):
        plan("ann_1_900_x.ipynb", "ID,Name,Grade\n1,Ann,\n1,Bob,\n", source="other")


@pytest.mark.parametrize(
    ("source", "names", "options", "student"),
    [
        ("bob (1).ipynb", "bob (1).ipynb", {}, "bob"),
        (NOTEBOOK, NOTEBOOK, {"student": "bob"}, "bob"),
        (NOTEBOOK, NOTEBOOK, {"student": "102", "sheet": CANVAS}, "102"),
        ("hw.zip", f"{LESSON}/{NOTEBOOK}|{LESSON}/scratch.ipynb", {"student": "bob"}, "bob"),
        ("102.zip", f"{LESSON}/{NOTEBOOK}", {"sheet": CANVAS}, "102"),
        ("bob_102_900_hw.zip", NOTEBOOK, {}, "102"),
    ],
)
def test_one_students_work_as_the_argument(plan, source, names, options, student):
    assert ids(plan(names, source=source, **options)) == student


def test_student_is_needed_for_nameless_work_and_refused_for_a_class(plan):
    with pytest.raises(UserError, match="--student ID"):
        plan(NOTEBOOK, source=NOTEBOOK)
    with pytest.raises(UserError, match="several"):
        plan("a_1_10_x.ipynb|b_2_11_x.ipynb", student="1")
    with pytest.raises(UserError, match=r"No student has the id \.\."):
        plan(NOTEBOOK, source=NOTEBOOK, student="..")


@pytest.mark.parametrize("other", ["06_pruning", "project"])
def test_another_assignments_folder_is_left_alone(plan, other):
    own = [f"a/{LESSON}/{NOTEBOOK}", f"a/{LESSON}/timestamp.txt"]
    names = [*own, f"a/{other}/timestamp.txt", f"a/{other}/x.ipynb", f"b/{other}/timestamp.txt"]
    (found,) = plan("|".join(names)).deliveries
    assert [str(file.name) for file in found.files] == own


@pytest.mark.parametrize("source", [".", "..", "source", f"source/{LESSON}"])
def test_the_course_is_not_a_download(school, source):
    done = school.run("grade", LESSON, source)
    assert done.exit_code == 2 and "the course's own files" in done.output
    assert not (school.root / "submitted").exists()


def test_a_student_whose_name_starts_with_a_dot_is_graded(school):
    assert "Nothing has been handed in" in school.run("grade", LESSON).output
    assert school.grade({".bob.ipynb": school.notebook()})[".bob"]["score"] == str(FULL)
