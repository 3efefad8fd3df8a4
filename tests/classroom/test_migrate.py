"""A course made with an earlier release opens with its marks. Each release made its own archive.

82cdcd7 (format 1) graded downloads/first.zip and then second.zip, in
which 102 has resubmitted. 101 and 102 have a manual mark and a comment on the written answer,
103 sent a PDF, 104 has a manual mark on an exercise and an unmarked answer, and 105 sent nothing.

2edb399 (format 2) graded a Canvas class, with problems and a late penalty of all the marks.
101 has a mark from written.csv, and one for the question `extra`, which was then removed.
102 resubmitted another answer after it was marked. 103 is withdrawn, with a mark, extra credit, a
comment and a flag. 104 handed in on time and then late. 105 sent a PDF. 106 was withdrawn and
restored, and has answers within 0.2% of the right ones, which that release refused.
One of those answers is a choice, so it stays wrong.
"""

import itertools
import json
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

from autograder import storage
from autograder.classroom.course import Course
from autograder.classroom.intake.download import list_download
from autograder.classroom.intake.filing import arrival_of
from autograder.classroom.platforms import claims_on
from autograder.classroom.records import Ledger, Standings
from autograder.learner import workspace
from autograder.syllabus import LESSONS
from tests.classroom.asking import edit_source
from tests.classroom.lms import Canvas
from tests.classroom.own import prose, written
from tests.classroom.school import LESSON, School, cartlib, cell_of, contents, interrupted, rows_of


def unpacked(release, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"course-{release}.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4.
        archive.extractall(tmp_path)
    return School(tmp_path / "course")


@pytest.fixture
def released(tmp_path):
    return unpacked("82cdcd7", tmp_path)


@pytest.fixture
def second(tmp_path):
    return unpacked("2edb399", tmp_path)


def grade(school, name):
    folder = school.root / "downloads"
    return school.grade(folder / name, "--sheet", folder / "grades.csv")


def scores(marks):
    return {id: (row["score"], row["gini"], row["written"]) for id, row in marks.items()}


@pytest.mark.parametrize("download", ["first.zip", "second.zip"])
def test_it_is_graded_again_with_every_mark_as_it_was(released, download):
    before, sheet = released.marks(), (released.grades / "grades.csv").read_bytes()
    filed = contents(released.root / "submitted")
    assert released.run("teach", ".").exit_code == 0
    marks = grade(released, download)
    assert scores(marks) == scores(before)
    assert marks["103"]["status"] == "needs_review"
    assert not any("has changed" in row["note"] for row in marks.values())
    assert Canvas({}).upload_gradebook((released.grades / "grades.csv").read_bytes()) == (
        Canvas({}).upload_gradebook(sheet)
    )
    assert b"92.86" in sheet and b"A,100" in sheet
    assert "Say why that matters." in released.feedback("101")
    assert "This is the purity." in released.feedback("104")
    assert contents(released.root / "submitted") == filed
    assert ("Later work counts" in marks["102"]["note"]) == (download == "first.zip")
    assert rows_of(released.grades / "changes.csv") == []


def test_it_gains_the_lessons_that_it_lacks_and_keeps_the_one_in_use(released):
    source = released.root / "source"
    in_use = contents(source / LESSON)
    lessons = [LESSON, *list(LESSONS)[-2:]]
    assert cartlib("teach", released.root, lessons=lessons).exit_code == 0
    assert sorted(path.stem for path in source.glob("*/*.ipynb")) == lessons
    assert contents(source / LESSON) == in_use


def test_a_mark_that_changes_in_the_first_run_is_listed(released):
    released.mark_by_hand("101", "written", 0.5)
    grade(released, "second.zip")
    changes = rows_of(released.grades / "changes.csv")
    assert [(row["student"][:3], row["old"], row["new"]) for row in changes] == [
        ("101", "6.5", "5.5")
    ]


@pytest.mark.parametrize(("answer", "mark"), [("{}", "1.5"), ("{} And more.", "pending")])
def test_a_mark_of_format_1_waits_only_if_its_answer_is_changed(released, answer, mark):
    notebook = json.loads((released.root / f"submitted/101/{LESSON}/{LESSON}.ipynb").read_bytes())
    cell = cell_of(notebook, "written")
    cell["source"] = answer.format("".join(cell["source"]))
    marks = released.grade({"oneexample_101_999_x.ipynb": notebook | {"metadata": {}}})
    assert marks["101"]["written"] == mark
    assert "Give --sheet once more" in released.said


def test_scores_that_plain_nbgrader_gave_are_kept(released):
    (released.root / "records" / LESSON / "results" / "101.json").unlink()
    rulings = Course(released.root).store.current(LESSON, "101").result.rulings
    assert sum(ruling.points for ruling in rulings.values()) == 5


def test_format_2_keeps_every_mark_and_lists_the_one_that_a_mend_raises(second):
    before, log = second.marks(), second.log()
    marks = second.do("grade", LESSON)
    raised = before.pop("106") | {
        "score": "7.25",
        "problem_gini": "1",
        "problem_gini_index": "0.75",
    }
    assert marks == before | {"106": raised}
    assert second.log()[:-1] == log and second.changes()[-1] == ("106", "5.5", "7.25")
    assert "another version of cartlib: problem_gini, problem_gini_index." in second.said
    assert Canvas({}).upload_gradebook((second.grades / "grades.csv").read_bytes()) == {
        101: 94.44,
        104: 0,
        106: 80.56,
    }
    second.do("grade", LESSON, "downloads/first.zip", "--marks", "downloads/mine.csv")
    assert (
        "0 taken, 1 taken before" in second.said and "103: this work was withdrawn" in second.said
    )


def test_format_2_gives_back_what_was_withdrawn_superseded_or_removed(second):
    row = second.do("restore", LESSON, "103")["103"]
    assert (row["written"], row["note"]) == ("2.5", "Late.") and "Well put." in second.feedback(
        "103"
    )
    with second.gradebook() as gradebook:
        assert gradebook.find_submission_notebook(LESSON, LESSON, "103").flagged
    (on_time,) = (second.root / "superseded" / "104" / LESSON).iterdir()
    row = second.do("restore", LESSON, "104", on_time)["104"]
    assert (row["score"], row["note"]) == ("6", "")
    edit_source(second, lambda n: n.cells.extend([prose("Why prune?"), written("extra", 1)]))
    assert second.do("grade", LESSON)["101"]["extra"] == "0.75"
    assert "On the extra question." in second.feedback("101")


def test_format_2_keeps_a_moodle_group_together_and_in_order_with_later_downloads(second):
    folder, path = "Team_7_assignsubmission_file_", f"records/{LESSON}/receipts/101.json"
    history = [{"fingerprint": "a", "clock": "moodle", "reading": time.time() + 60, "tick": 2}]
    details = {"platform": "moodle", "feedback": f"{folder}/feedback-101.html", "history": history}
    second.put(path, json.loads((second.root / path).read_bytes()) | details)
    receipt = second.stored("101").receipt
    assert receipt.group == folder
    download = second.download({f"{folder}/x.ipynb": "{}"})
    (claim,) = claims_on(*list_download(download, download))
    assert receipt.is_past(arrival_of(claim))


@pytest.mark.parametrize("release", ["82cdcd7", "2edb399"])
def test_a_migration_may_be_killed_at_any_write_and_keeps_a_backup(tmp_path, release):
    def stored(root):
        store = Course(root).store
        return store.submissions(LESSON), store.load(LESSON, Ledger), store.load(LESSON, Standings)

    root, clean = (unpacked(release, tmp_path / name).root for name in "ab")
    before = contents(root)
    for count in itertools.count():
        with interrupted(count) as killed:
            Course(root)
        if not killed:
            break
    assert count > 5 and stored(root) == stored(clean)
    (backup,), after = root.glob("backup-format-*.zip"), contents(root)
    with zipfile.ZipFile(backup) as archive:
        after |= {root / name: archive.read(name) for name in archive.namelist()}
    assert before.items() <= after.items()
    assert not list(root.glob("records/*/receipts/*"))


def test_a_newer_course_is_left_alone(second):
    second.put("cartlib-course.json", {"format": 4})
    before = contents(second.root)
    assert "newer cartlib" in second.run("grade", LESSON).output
    assert contents(second.root) == before


def test_a_workspace_keeps_a_version_of_its_own(tmp_path):
    storage.save(tmp_path / "record.json", workspace.WorkspaceRecord())
    assert json.loads((tmp_path / "record.json").read_bytes())["format"] == 1
