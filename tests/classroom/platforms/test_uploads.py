"""From a platform's download to what its importers make of our sheet and feedback."""

import nbformat
import pytest

from autograder.classroom.platforms.canvas import as_notebook
from autograder.rendering.markup import markdown
from tests.classroom.lms import Canvas, Moodle, entries
from tests.classroom.school import FULL, LESSON, POINTS, PURITY, contents, write_files, zipped

NAMES = {11: "Example One", 12: "Example Two", 13: "Example Three"}
RIGHT = round(100 * FULL / (FULL + 2), 2)
"""Right code and no written answer, out of 100."""
ONE_WRONG = round(100 * (FULL - POINTS["gini"]) / (FULL + 2), 2)


def saved(school, data, name="sheet.csv"):
    return write_files(school.root.parent, {name: data}) / name


def grade(school, download, sheet, *options):
    return school.grade(school.download(download), "--sheet", saved(school, sheet), *options)


def again(school, *options):
    done = school.run("grade", LESSON, *options)
    assert done.exit_code == 0, done.output
    return done.output


def output(school, name="sheet.csv"):
    return (school.grades / name).read_bytes()


@pytest.mark.parametrize("language", ["en", "de", "es", "zh"])
def test_moodle_in_any_language(school, language):
    moodle = Moodle(NAMES, language, drafts=(12,))
    download = moodle.download({11: school.notebook(), 12: school.notebook()})
    marks = grade(school, download, moodle.worksheet())
    assert moodle.upload_worksheet(output(school)) == {11: RIGHT, 12: RIGHT}
    pages = moodle.upload_feedback(output(school, "feedback.zip"))
    assert pages == {id: [school.feedback(str(id))] for id in (11, 12)}
    assert ["draft" in marks[id]["note"] for id in ("11", "12")] == [False, True]
    for said in ("Moodle.", f"“{moodle.words['grade']}”, out of 100", "2 of the 2", "lists 3"):
        assert said in school.said


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_moodle_scale_is_refused(school, language):
    moodle = Moodle(NAMES, language, scale="Fail,Pass")
    sheet = saved(school, moodle.worksheet())
    said = school.refusal(moodle.download({11: school.notebook()}), "--sheet", sheet)
    assert "scale" in said and "Point" in said


def test_a_moodle_sheet_without_its_maximum_needs_to_be_told_once(school):
    download = Moodle(NAMES).download({11: school.notebook()})
    sheet = "Identifier,Grade\nParticipant 11,{}\n"
    assert "--out-of" in school.refusal(download, "--sheet", saved(school, sheet.format("")))
    grade(school, download, sheet.format(""), "--out-of", "100")
    grade(school, download, sheet.format(""))
    assert output(school).decode().split() == sheet.format(RIGHT).split()


TEAMS = {12: ("Team_A & co", [11, 13]), 11: ("Team B", [12])}


@pytest.mark.parametrize(("language", "is_blind"), [("en", False), ("de", False), ("es", True)])
def test_a_moodle_group_marks_every_member_and_nobody_else(school, language, is_blind):
    moodle = Moodle(NAMES, language, groups=TEAMS, is_blind=is_blind)
    download = moodle.download({12: school.notebook(), 11: school.notebook(gini=PURITY)})
    grade(school, download, moodle.worksheet())
    assert moodle.upload_worksheet(output(school)) == {11: RIGHT, 13: RIGHT, 12: ONE_WRONG}
    pages = moodle.upload_feedback(output(school, "feedback.zip"))
    team_a = [school.feedback("11"), school.feedback("13")]
    assert pages == {11: team_a, 13: team_a, 12: [school.feedback("12")]}


def test_a_members_own_mark_is_not_shown_to_the_group(school):
    moodle = Moodle(NAMES, groups=TEAMS)
    grade(school, moodle.download({12: school.notebook()}), moodle.worksheet())
    school.mark_by_hand("13", "written", 1)
    assert "by hand: 11, 13" in again(school)
    assert not moodle.upload_feedback(output(school, "feedback.zip"))


def test_a_group_that_was_filed_without_a_sheet_never_reaches_a_participants_row(school):
    moodle = Moodle(NAMES, groups=TEAMS)
    school.grade(school.download(moodle.download({12: school.notebook()})))
    done = school.run("grade", LESSON, "--sheet", saved(school, moodle.worksheet()))
    assert done.exit_code == 2 and "cartlib withdraw" in done.output
    assert not (school.grades / "sheet.csv").exists()


def test_groups_cannot_be_graded_again_without_their_sheet(school):
    moodle = Moodle(NAMES, groups=TEAMS)
    download = moodle.download({12: school.notebook(), 11: school.notebook(gini=PURITY)})
    before = grade(school, download, moodle.worksheet())
    done = school.run("grade", LESSON, school.download(download), "--no-sheet")
    assert done.exit_code == 2 and "in groups" in done.output
    assert school.grade(school.download(download)) == before


def test_a_group_is_refused_with_a_sheet_that_has_no_groups(school):
    download = Moodle(NAMES, groups=TEAMS).download({12: school.notebook()})
    assert "Team A" in school.refusal(download, "--sheet", saved(school, Moodle(NAMES).worksheet()))


def test_moodle_takes_extra_credit_as_the_maximum_in_the_order_that_we_advise(school):
    moodle = Moodle(NAMES)
    grade(school, moodle.download({11: school.notebook()}), moodle.worksheet())
    school.mark_by_hand("11", "written", 2)
    with school.gradebook() as gradebook:
        gradebook.find_grade("written", LESSON, LESSON, "11").extra_credit = 1
        gradebook.db.commit()
    assert "the worksheet first, and feedback.zip after it" in again(school)
    assert "extra credit" in school.marks()["11"]["note"]
    moodle.upload_feedback(output(school, "feedback.zip"))
    assert moodle.upload_worksheet(output(school)) == {}  # The other order loses the marks.
    again(school, "--sheet", saved(school, moodle.worksheet()))
    assert moodle.upload_worksheet(output(school)) == {11: 100}


def test_the_sheet_is_refreshed_by_every_later_run(school):
    moodle = Moodle(NAMES)
    grade(school, moodle.download({11: school.notebook()}), moodle.worksheet())
    moodle.upload_worksheet(output(school))
    again(school, "--sheet", saved(school, moodle.worksheet(), "fresh.csv"))
    assert not (school.grades / "sheet.csv").exists()
    (school.root.parent / "fresh.csv").unlink()

    marks = school.grade({"11.ipynb": school.notebook(written="Because.")})
    assert Moodle(NAMES).upload_worksheet(output(school, "fresh.csv")) == {}
    assert f"The earlier mark, {RIGHT:.2f}, is off the sheet" in marks["11"]["note"]

    school.mark_by_hand("11", "written", 2)
    again(school)
    assert Moodle(NAMES).upload_worksheet(output(school, "fresh.csv")) == {11: 100}

    again(school, "--no-sheet")
    assert not (school.grades / "fresh.csv").exists()


def test_a_late_import_into_canvas_changes_no_other_mark(school):
    canvas = Canvas(NAMES, marks={"Essay (9)": {11: 60}})
    uploads = [(11, "x.ipynb", school.notebook()), (12, "x.ipynb", school.notebook(written="So."))]
    grade(school, canvas.download(uploads), canvas.gradebook())
    canvas.marks = {"Essay (9)": {11: 75, 12: 80}, canvas.column: {12: 50, 13: 40}}
    again(school)
    canvas.upload_gradebook(output(school))
    assert canvas.marks == {
        "Essay (9)": {11: 75, 12: 80},
        canvas.column: {11: RIGHT, 12: 50, 13: 40},
    }


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_late_import_into_moodle_changes_no_other_mark_and_no_comment(school, language):
    moodle = Moodle(NAMES, language, grades={13: 10}, comments={11: "See me at 10:30."})
    grade(school, moodle.download({11: school.notebook()}), moodle.worksheet())
    moodle.grades[13], moodle.comments = 40, {11: "Well done.", 13: "Marked on paper."}
    assert moodle.upload_worksheet(output(school), overwrites=True) == {11: RIGHT, 13: 40}
    assert moodle.comments == {11: "Well done.", 13: "Marked on paper."}


def test_a_mark_of_0_reaches_moodle(school):
    moodle = Moodle(NAMES)
    grade(school, moodle.download({11: dict(school.handout)}), moodle.worksheet())
    assert moodle.upload_worksheet(output(school)) == {11: 0}
    assert "already says" not in again(school, "--sheet", saved(school, moodle.worksheet()))


def test_a_later_sheet_may_not_have_two_rows_for_a_student_who_handed_in(school):
    canvas = Canvas(NAMES)
    before = grade(
        school, canvas.download([(11, "x.ipynb", school.notebook())]), canvas.gradebook()
    )
    sheet = saved(school, canvas.gradebook() + b"Example One,11,20210011,s11,B,,\r\n")
    done = school.run("grade", LESSON, "--sheet", sheet)
    assert done.exit_code == 2 and "Rows 3, 6" in done.output
    assert school.do("grade", LESSON) == before and school.log() == []


@pytest.mark.parametrize("name", ["changes.csv", "Marks.csv", "written-filled-1.csv"])
def test_a_sheet_with_the_name_of_another_output_gets_another(school, name):
    canvas = Canvas(NAMES)
    sheet = saved(school, canvas.gradebook(), name)
    school.grade(canvas.download([(11, "x.ipynb", school.notebook())]), "--sheet", sheet)
    (filled,) = (path for path, data in contents(school.grades).items() if b"Section" in data)
    assert canvas.upload_gradebook(filled.read_bytes()) == {11: RIGHT}
    assert output(school, "changes.csv").startswith(b"time,") and "edited" not in school.said


def test_our_filled_sheet_given_back_does_not_drop_the_rest_of_the_class(school):
    canvas = Canvas(NAMES)
    before = grade(
        school, canvas.download([(11, "x.ipynb", school.notebook())]), canvas.gradebook()
    )
    assert school.do("grade", LESSON, "--sheet", school.grades / "sheet.csv") == before


def test_feedback_has_the_name_on_the_sheet(school):
    canvas = Canvas({7: "Example, Ann"})
    school.put("canvas.csv", canvas.gradebook())
    school.grade(canvas.download([(7, "x.ipynb", school.notebook())]), "--sheet", "canvas.csv")
    assert "Example, Ann" in school.feedback("7")


def test_a_canvas_student_gets_a_file_that_opens(school):
    canvas = Canvas(NAMES | {14: "Example Four"})
    uploads = [
        (11, "notes.pdf", b"%PDF"),
        (11, "my_linked-checkpoint.ipynb", school.notebook()),
        (12, "2024_hw.zip", zipped({"a.ipynb": school.notebook()})),
        (13, "hw.pdf", b"%PDF"),
    ]
    grade(school, canvas.download(uploads), canvas.gradebook())
    assert canvas.upload_gradebook(output(school)) == {11: RIGHT, 12: RIGHT}
    received = canvas.upload_feedback(output(school, "feedback.zip"))
    assert {id: name for id, (name, _content) in received.items()} == {
        11: "my_linked-checkpoint.ipynb",
        12: "2024_hw.zip",
    }
    notebook = nbformat.reads(received[11][1].decode(), as_version=4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].outputs[0].data["text/html"]
    assert f"{FULL} / {FULL + 2}" in shown and "<style" not in shown
    assert entries(received[12][1]) == {"feedback.html": school.feedback("12").encode()}
    assert "by hand: 13." in school.said


def test_a_formula_keeps_its_meaning_in_a_feedback_notebook():
    page = "<body>{}</body>".format(markdown(r"$\frac{1}{2} < p_k^2$"))
    notebook = nbformat.reads(as_notebook(page).decode(), as_version=4)
    assert r"$\frac{1}{2} &lt; p_k^2$" in notebook.cells[0].outputs[0].data["text/html"]


def test_a_canvas_group_with_a_number_in_its_name(school):
    canvas = Canvas(NAMES, groups={"Team_2": [11, 12]})
    download = canvas.download([(11, f"{LESSON}.ipynb", school.notebook())])
    assert "2 or 11" in (said := school.refusal(download)) and "--sheet" in said
    grade(school, download, canvas.gradebook())
    assert canvas.upload_gradebook(output(school)) == {11: RIGHT}
    assert set(canvas.upload_feedback(output(school, "feedback.zip"))) == {11, 12}
    assert "look like groups: team_2" in school.said


def test_a_canvas_group_whose_number_is_a_students_too_is_refused(school):
    canvas = Canvas(NAMES, groups={"Team_13": [11, 12]})
    download = canvas.download([(11, f"{LESSON}.ipynb", school.notebook())])
    assert "13 or 11" in school.refusal(download, "--sheet", saved(school, canvas.gradebook()))


def test_an_anonymous_canvas_download(school):
    canvas = Canvas(NAMES, is_anonymous=True)
    download = canvas.download([(11, f"{LESSON}.ipynb", school.notebook())])
    said = school.refusal(download, "--sheet", saved(school, canvas.gradebook()))
    assert "anonymous" in said and "--no-sheet" in said
    assert list(school.grade(school.download(download), "--no-sheet")) == ["anon_x11Y"]
    assert list(canvas.upload_feedback(output(school, "feedback.zip"))) == [11]


@pytest.mark.parametrize(
    ("canvas", "option"),
    [(Canvas(NAMES, "04_growing (304)"), "--column"), (Canvas(NAMES, maximum="0.00"), "--out-of")],
)
def test_an_unclear_canvas_column_is_refused(school, canvas, option):
    download = canvas.download([(11, f"{LESSON}.ipynb", school.notebook())])
    assert option in school.refusal(download, "--sheet", saved(school, canvas.gradebook()))
