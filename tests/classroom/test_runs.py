"""A term's runs: resubmissions, manual marks, late work, and runs that cannot or do not finish."""

import sqlite3
import stat
import zipfile
from dataclasses import replace
from unittest.mock import patch

import psutil
import pytest

from autograder import exercise_data
from autograder.classroom.intake import download
from autograder.judge.running.processes import WorkerError
from autograder.judge.running.shortfalls import Unsupported
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    POINTS,
    PURITY,
    as_bytes,
    contents,
    zipped,
)
from tests.waiting import wait_until


def test_manual_marks_and_comments_survive_a_resubmission(school):
    first = school.notebook(gini=PURITY, written="Because.")
    school.grade({"a.ipynb": first})
    school.mark_by_hand("a", "written", 1.5, "Say <why>.")
    row = school.grade({"a.ipynb": school.notebook(written="Because.")})["a"]
    assert (row["score"], row["note"]) == (str(FULL + 1.5), "")
    assert "Say &lt;why&gt;." in school.feedback("a")
    assert list(contents(school.root / "superseded").values()) == [as_bytes(first)]

    rewritten = school.download({"a.ipynb": school.notebook(written="Because of this.")})
    row = school.grade(rewritten)["a"]
    assert (row["written"], row["score"]) == ("pending", str(FULL)) and "has changed" in row["note"]
    page = school.feedback("a")
    assert "not marked yet" in page and "1.5 / 2" not in page and f"{FULL} / {FULL + 2}" in page
    school.mark_by_hand("a", "written", 2)
    assert school.grade(rewritten)["a"]["note"] == ""


def test_a_broken_resubmission_needs_review_and_keeps_the_earlier_work(school):
    good = as_bytes(school.notebook())
    school.grade({"ann_LATE_7_100_hw.ipynb": good})
    broken = school.download({"ann_LATE_7_101_hw.ipynb": good[:500]})
    row = school.grade(broken)["7"]
    assert (row["status"], row["score"]) == ("needs_review", "")
    assert (school.root / "submitted" / "7" / LESSON / NOTEBOOK).read_bytes() == good
    school.grade({"7.ipynb": good})  # The student sends it by email.
    row = school.grade(broken)["7"]
    assert (row["status"], row["score"], row["note"]) == ("graded", str(FULL), "Late.")


def test_a_pdf_can_be_marked_by_hand(school):
    source = school.download({"a.pdf": b"%PDF"})
    school.grade(source)
    for part in ["written", *(f"check_{name}" for name in POINTS)]:
        school.mark_by_hand("a", part, 1)
    row = school.grade(source)["a"]
    assert (row["status"], row["score"]) == ("graded", str(len(POINTS) + 1))


def test_new_cases_regrade_only_their_exercise_and_for_everyone(school):
    school.grade({"a.ipynb": school.notebook()})
    bank = exercise_data.bank

    def stricter(name, *seed):
        old = bank(name, *seed)
        return replace(old, cases=[replace(old.cases[0], right=-1)]) if name == "gini" else old

    rulings = school.root / "records" / LESSON / "rulings"
    before = contents(rulings)
    with patch.object(exercise_data, "bank", stricter):
        marks = school.grade({"b.ipynb": school.notebook()})
    assert marks["a"]["gini"] == marks["b"]["gini"] == "0"
    assert len(contents(rulings).keys() - before.keys()) == 2  # For its first reading, and for all.


def test_late_work_is_flagged_and_nbgrader_sets_the_penalty(school):
    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-10-01 12:00:00 UTC")
    source = school.download(
        {f"a/{NOTEBOOK}": school.notebook(), "a/timestamp.txt": "2026-10-01 12:01:00 UTC"}
    )
    row = school.grade(source)["a"]
    assert (row["score"], row["note"]) == (str(FULL), "Late.")
    school.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    assert school.grade(source)["a"]["score"] == "0"


@pytest.mark.parametrize("size", [2, pytest.param(8, marks=pytest.mark.platform)])
def test_a_second_run_is_refused_and_a_killed_one_leaves_nothing_behind(school, size):
    """The larger class is spread over several processes."""
    sleeper = "def gini(y):\n    import time\n    time.sleep(600)"
    files = {f"a{k}.ipynb": school.notebook() for k in range(size - 1)}
    source = school.download(files | {"z.ipynb": school.notebook(gini=sleeper)})
    with school.start("cartlib", "grade", LESSON, source) as first:
        process, family = psutil.Process(first.pid), []
        try:
            wait_until(lambda: all(school.stored(name[:-6]).result for name in files), first)
            second = school.run("grade", LESSON, source)
            assert second.exit_code == 2 and "Another run" in second.output
            family = process.children(recursive=True)
        finally:
            first.kill()
    _gone, left = psutil.wait_procs(family, timeout=3)
    assert family and not [p for p in left if p.status() != psutil.STATUS_ZOMBIE]

    (source / "z.ipynb").write_bytes(as_bytes(school.notebook()))  # Spare the test its deadline.
    assert [row["score"] for row in school.grade(source).values()] == [str(FULL)] * size
    assert "graded: 1." in school.said


def test_without_a_sandbox_grading_stops_unless_the_config_allows_it(school):
    peeks = f"def gini(y):\n    raise ValueError(len(open({__file__!r}, 'rb').read(7)))"
    files = {"a.ipynb": school.notebook(gini=peeks)}
    with patch("autograder.judge.running.runner.run", side_effect=WorkerError("No Landlock.")):
        said = school.refusal(files)
    assert "No Landlock." in said and "c.Cartlib.sandbox = False" in said
    school.configure("c.Cartlib.sandbox = False")
    school.grade(files)
    assert "ValueError: 7" in school.feedback("a")


def test_a_failure_of_the_judge_stops_nobody_else_and_is_tried_again(school):
    unjudged = school.notebook(gini=f"{PURITY} + 0")
    source = school.download({"a.ipynb": unjudged, "b.ipynb": school.notebook()})
    with patch("autograder.classroom.marking.marker.judge", side_effect=WorkerError):
        marks = school.grade(source)
    assert [row["status"] for row in marks.values()] == ["needs_review", "graded"]
    assert school.grade(source)["a"]["score"] == str(FULL - POINTS["gini"])


def link_entry():
    entry = zipfile.ZipInfo("a/link.ipynb")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    "entry", ["../up.ipynb", "/root.ipynb", "a\\..\\..\\up.ipynb", link_entry()], ids=str
)
def test_an_unsafe_archive_is_refused_by_its_entry(school, entry):
    said = school.refusal(zipped({"b.ipynb": school.notebook(), entry: school.notebook()}))
    assert ("points outside the archive" if isinstance(entry, str) else "is a link") in said
    assert getattr(entry, "filename", entry).replace("\\", "/") in said


def test_sizes_past_the_limits_are_refused_by_their_entry(school):
    files = zipped({"a.ipynb": school.notebook(), "bomb.ipynb": b" " * 2**22})
    with patch.object(download, "MAX_DOWNLOAD_BYTES", 2**21):
        assert "bomb.ipynb" in school.refusal(files)
    with patch.object(download, "MAX_FILE_BYTES", 2**21):
        marks = school.grade(files)
    assert (marks["a"]["score"], marks["bomb"]["note"]) == (
        str(FULL),
        "bomb.ipynb is larger than 2 MB.",
    )


def test_slips_on_the_command_line_name_the_next_step(school, tmp_path):
    assert "Did you mean 03_gini?" in school.run("grade", "gini", ".").output
    assert "no submissions" in school.refusal({})
    assert "cannot be read as a zip" in school.refusal(b"not a zip")
    school.root = tmp_path
    assert "cartlib teach" in school.run("release", LESSON).output


def test_an_error_of_ours_or_of_a_plugin_is_logged(school):
    source = school.download({"a/x.ipynb": school.notebook(), "a/timestamp.txt": "2026-10-02"})
    with patch("autograder.classroom.marking.marker.add_problems", side_effect=KeyError("lost")):
        assert "errors.log" in school.grade(source)["a"]["note"]
    log = school.grades / "errors.log"
    assert "mark_notebook" in log.read_text() and "KeyError: 'lost'" in log.read_text()
    school.grade(source)
    assert not log.exists()

    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-10-01 12:00:00 UTC")
    school.configure(
        "from nbgrader.plugins import BasePlugin\n"
        "class Late(BasePlugin):\n"
        "    def late_submission_penalty(self, student, score, seconds): return 1 / 0\n"
        "c.AssignLatePenalties.plugin_class = Late"
    )
    done = school.run("grade", LESSON)
    assert done.exit_code == 2 and "late work failed on a: ZeroDivisionError" in done.output
    assert "late_submission_penalty" in log.read_text()


@pytest.mark.parametrize("database", ["gradebook.db", "cartlib.db"])
def test_a_full_disk_ends_in_a_message_and_loses_nothing(school, database):
    """SQLite gives the very error of a full disk when a file may grow no more."""

    def connect(path, *arguments, **options):
        db = real(path, *arguments, **options)
        if str(path).endswith(database):
            db.execute("PRAGMA max_page_count = 1")
        return db

    real, source = (
        sqlite3.connect,
        school.download({f"{k}.ipynb": school.notebook() for k in range(12)}),
    )
    with patch("sqlite3.connect", connect), patch("sqlite3.dbapi2.connect", connect):
        done = school.run("grade", LESSON, source)
    assert done.exit_code == 2 and "disk is full" in done.output and "has room" in done.output
    assert [row["score"] for row in school.grade(source).values()] == [str(FULL)] * 12


def test_a_note_to_mark_a_part_by_hand_goes_once_it_is_marked(school):
    with patch("autograder.classroom.marking.marker.judge", side_effect=Unsupported("gini", "x")):
        row = school.grade({"a.ipynb": school.notebook(gini=f"{PURITY} + 1")})["a"]
    assert row["gini"] == "pending" and str(Unsupported("gini", "x")) in row["note"]
    for name in POINTS:
        school.mark_by_hand("a", f"check_{name}", 1)
    assert school.do("grade", LESSON)["a"]["note"] == ""
