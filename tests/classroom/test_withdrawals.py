"""Taking submissions back, restoring them, and the list of the marks that change."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from autograder import exercise_data
from tests.classroom.school import FULL, LESSON, POINTS, PURITY, contents, interrupted, upgraded

MARKED = str(FULL + 1.5)


@pytest.fixture(scope="module")
def marked(template, tmp_path_factory):
    """Two students' download, graded. 7 has a mark and a comment given by hand."""
    school = template.copied(tmp_path_factory.mktemp("marked"))
    notebook = school.notebook(written="Because.")
    found = school.download({"ann_LATE_7_1_x.ipynb": notebook, "bo_8_2_x.ipynb": notebook})
    school.grade(found)
    school.mark_by_hand("7", "written", 1.5, "Say why.")
    school.grade(found)
    return school, found


@pytest.fixture
def school(marked, tmp_path):
    return marked[0].copied(tmp_path)


@pytest.fixture
def source(marked):
    return marked[1]


def test_withdrawn_work_stays_out_until_it_is_restored(school, source):
    before, filed = school.marks(), contents(school.root / "submitted")
    assert list(school.do("withdraw", LESSON, "7")) == ["8"]
    assert f"{MARKED} → no mark. Withdrawn." in school.said
    assert not list(school.root.glob(f"*/7/{LESSON}/{LESSON}.*"))
    assert b"Say why." in b"".join(contents(school.root / "withdrawn").values())
    assert list(school.grade(source)) == ["8"]
    assert "7: this work was withdrawn, and is left out." in school.said
    assert school.do("restore", LESSON, "7") == before
    assert contents(school.root / "submitted") == filed
    assert "Say why." in school.feedback("7")
    assert school.log()[-1]["reason"] == "Restored."


def test_a_whole_assignment_is_withdrawn_and_restored(school, source):
    before = school.marks()
    assert school.do("withdraw", LESSON) == {}
    refused = school.run("grade", LESSON, source)
    assert refused.exit_code == 2 and f"cartlib restore {LESSON}" in refused.output
    school.put("sheet.csv", "id,grade\n7,\n")
    assert school.do("grade", LESSON, "--sheet", "sheet.csv")["7"]["note"] == "No submission."
    school.do("grade", LESSON, "--no-sheet")
    assert school.do("restore", LESSON) == before


def test_new_work_is_graded_and_can_take_over_the_withdrawn_marks(school, source):
    school.do("withdraw", LESSON, "7")
    new = school.notebook(gini=PURITY, written="Because.")
    assert school.grade({"ann_7_3_x.ipynb": new})["7"]["written"] == "pending"
    row = school.do("restore", LESSON, "7")["7"]
    assert (row["gini"], row["written"], row["note"]) == ("0", "1.5", "")


def test_restoring_never_overwrites_a_later_manual_mark(school, source):
    school.do("withdraw", LESSON, "7")
    school.grade({"ann_7_3_x.ipynb": school.notebook(written="No.")})
    school.mark_by_hand("7", "written", 0.5)
    refused = school.run("restore", LESSON, "7")
    assert refused.exit_code == 2 and "withdrawn/03_gini/7/001" in refused.output
    assert school.grade(source)["7"]["written"] == "0.5"


def test_slips_name_the_next_step(school, source):
    assert "such as: 7, 8" in school.run("withdraw", LESSON, "ann").output
    assert "such as: 7, 8" in school.run("withdraw", LESSON, "").output
    assert "Nothing of 03_gini was withdrawn" in school.run("restore", LESSON).output
    assert not (school.root / "withdrawn").exists()


@pytest.mark.parametrize("command", ["withdraw", "restore"])
@pytest.mark.parametrize("counts", [[7], pytest.param(range(16), marks=pytest.mark.platform)])
def test_a_command_may_be_killed_part_way(school, source, command, counts):
    before = school.marks()
    for count in counts:  # The later writes are the outputs', which any run makes anew.
        if command == "restore":
            school.do("withdraw", LESSON, "7")
        with interrupted(count) as killed:
            school.run(command, LESSON, "7")
        assert killed and school.grade(source) in (before, {"8": before["8"]})
        if "7" not in school.marks():
            assert school.do("restore", LESSON, "7") == before
    assert "Say why." in school.feedback("7")


def last_reason(school, source):
    school.grade(source)
    return [row["reason"] for row in school.log() if row["student"].startswith("7")][-1]


def test_each_change_is_listed_once_with_its_reason(school, source):
    assert school.changes() == [("7", f"{FULL} so far", MARKED)]
    assert last_reason(school, source) == "Marked by hand: written."
    assert len(school.log()) == 1 and "→" not in school.said

    school.edit("check_gini", points=3)
    assert last_reason(school, source) == "Points changed: gini."

    bank = exercise_data.bank

    def stricter(name, *seed):
        old = bank(name, *seed)
        return replace(old, cases=[replace(old.cases[0], right=-1)]) if name == "gini" else old

    with patch.object(exercise_data, "bank", stricter), upgraded():
        assert last_reason(school, source) == "Marked again by another version of cartlib: gini."
    assert last_reason(school, {"ann_7_3_x.ipynb": "{"}).startswith("Resubmitted.")
    assert school.changes()[-2][2] == "needs review"


def test_a_late_penalty_is_a_reason(template, tmp_path):
    school = template.copied(tmp_path)
    source = school.download({"7/x.ipynb": school.notebook(), "7/timestamp.txt": "2026-10-02"})
    school.grade(source)
    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-10-01 12:00:00 UTC")
    school.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    assert last_reason(school, source) == f"The late penalty went from 0 to {FULL}."


def test_a_change_that_nbgrader_entered_is_listed_by_the_next_run(school, source):
    worse = school.notebook(gini=PURITY, written="Because.")
    school.put(f"submitted/7/{LESSON}/{LESSON}.ipynb", worse)
    school.nbgrader("autograde", LESSON, "7")
    assert last_reason(school, source) == "Resubmitted."
    assert school.changes()[-1] == ("7", MARKED, str(FULL + 1.5 - POINTS["gini"]))
