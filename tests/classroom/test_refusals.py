"""A command that cannot go on says why, and files nothing."""

import io
import json
import shutil
import zipfile

import pytest

from autograder.classroom.course import SETTINGS, Course
from autograder.classroom.marking.marker import sandbox_explained
from autograder.errors import UserError
from autograder.judge.running.processes import WorkerError
from tests.classroom.lms import Canvas, Moodle
from tests.classroom.own import Own, answer, checks
from tests.classroom.school import LESSON, NOTEBOOK, cartlib, contents, write_files, zipped

HOMEWORK = [answer("one", "one = 1"), checks("test", 1, "assert one == 1")]


def refused(school, *arguments):
    done = school.run(*arguments)
    assert done.exit_code == 2, done.output
    return " ".join(done.output.split())


def source(school):
    return school.root / "source" / LESSON / NOTEBOOK


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--student", "ann"], "needs that student's notebook"),
        (["--sheet", "sheet.csv", "--no-sheet"], "not both"),
        (["--column", "Grade"], "need a --sheet"),
        (["--sheet", "sheet.csv", "--out-of", "7"], "Leave out --out-of"),
        (["--sheet", "sheet.csv", "--id-column", "Nonesuch"], "--id-column"),
        (["--sheet", "other.csv", "--id-column", "ID"], "holds the submissions' ids"),
    ],
)
def test_options_that_do_not_fit(school, options, cause):
    school.grade({"ann_101_900_x.ipynb": school.notebook()})
    school.put("sheet.csv", Canvas({101: "Ann"}).gradebook())
    school.put("other.csv", Canvas({202: "Bob"}).gradebook())
    before = contents(school.grades)
    assert cause in refused(school, "grade", LESSON, *options)
    assert contents(school.grades) == before


def test_a_course_is_not_a_download(school):
    assert "course's own files" in school.refusal({f"a/{SETTINGS}": "{}", "a/x.ipynb": "{}"})


def test_a_download_of_nobody_on_the_sheet_is_never_skipped(school):
    school.put("sheet.csv", Canvas({101: "Ann"}).gradebook())
    options = ["--sheet", "sheet.csv", "--id-column", "ID", "--skip-unmatched"]
    assert "match no one student" in school.refusal({"bob.ipynb": school.notebook()}, *options)


@pytest.mark.parametrize(
    ("sandbox", "said"), [(False, "^No room.$"), ("'wasm'", "(?s)No room.*another machine")]
)
def test_a_worker_that_cannot_start(school, sandbox, said):
    school.configure(f"c.Cartlib.sandbox = {sandbox}")
    with pytest.raises(UserError, match=said), sandbox_explained(Course(school.root)):
        raise WorkerError("No room.")


def test_two_groups_of_one_name(school):
    moodle = Moodle({1: "Ann", 2: "Bob"}, groups={7: ("Team", [1]), 8: ("Team", [2])})
    school.put("sheet.csv", moodle.worksheet())
    download = moodle.download({7: school.notebook(), 8: school.notebook()})
    assert "Two groups are called Team" in school.refusal(download, "--sheet", "sheet.csv")


def test_ids_that_the_disk_cannot_tell_apart(school):
    (school.root / SETTINGS.upper()).touch()  # As it seems on a disk that ignores case.
    files = zipped({"Ab1.ipynb": school.notebook(), "ab1.ipynb": school.notebook()})
    assert "cannot tell the ids Ab1 and ab1 apart" in school.refusal(files)


def test_a_zip_of_too_many_entries(school, monkeypatch):
    monkeypatch.setattr("autograder.classroom.intake.download.MAX_ENTRIES", 1)
    assert "more than 1 entries" in school.refusal(zipped({"a.ipynb": "{}", "b.ipynb": "{}"}))


def test_a_zip_whose_sizes_could_not_be_held_to(school):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.ipynb", json.dumps(school.notebook()))
    assert "unusual method" in school.refusal(packed.getvalue())


def test_a_markers_file_past_the_limit(school, monkeypatch):
    school.grade({"a.ipynb": school.notebook(written="Because.")})
    shutil.copy(school.grades / "written.csv", school.root / "mine.csv")
    monkeypatch.setattr("autograder.classroom.written_csv.reading.MAX_MEGABYTES", 0)
    assert "or split it" in refused(school, "grade", LESSON, "--marks", "mine.csv")


def test_a_damaged_notebook_is_not_restored(school):
    school.grade({"a.ipynb": school.notebook()})
    school.put("earlier.ipynb", "%PDF-1.7")
    before = contents(school.root / "submitted")
    assert "a PDF" in refused(school, "restore", LESSON, "a", "earlier.ipynb")
    assert contents(school.root / "submitted") == before


def test_an_assignment_without_a_notebook(school):
    (school.root / "source" / "project").mkdir()
    assert "has no notebook" in refused(school, "release", "project")
    assert "Run `cartlib teach`" in refused(school, "release", "06_pruning")


def test_two_lessons_in_one_folder(school):
    shutil.copy(source(school), source(school).with_stem("06_pruning"))
    assert "more than one lesson" in refused(school, "release", LESSON)


def test_a_source_of_a_newer_format(school):
    notebook = json.loads(source(school).read_bytes())
    notebook["metadata"]["cartlib"]["format"] = 99
    write_files(source(school).parent, {NOTEBOOK: notebook})
    assert "newer cartlib" in refused(school, "release", LESSON)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("solved = {'homework': 'gini'}", "not a lesson"), ("seconds = 0", "a number above 0")],
)
def test_a_setting_that_makes_no_sense(school, setting, cause):
    download = school.download({"a.ipynb": Own(school, "homework", HOMEWORK).copy(one="one = 1")})
    school.configure(f"c.Cartlib.{setting}")
    assert cause in refused(school, "grade", "homework", download)


def test_a_problem_that_there_is_not(new_course, tmp_path):
    school = new_course.copied(tmp_path)
    text = source(school).read_text(encoding="utf-8")
    write_files(source(school).parent, {NOTEBOOK: text.replace('\\"gini_index\\",', '\\"x\\",')})
    assert "asks for a problem called x" in refused(school, "release", LESSON)


def test_a_folder_that_nbgrader_would_take_for_a_pattern(tmp_path):
    done = cartlib("teach", tmp_path / "trees [2027]")
    assert done.exit_code == 2 and "without *, ? or [" in " ".join(done.output.split())
    assert not list(tmp_path.iterdir())
