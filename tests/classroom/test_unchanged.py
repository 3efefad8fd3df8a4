"""`cartlib grade` does nothing only when there is nothing to do."""

import shutil
from unittest.mock import patch

import pytest

from autograder.classroom import grade, version
from autograder.classroom.store import Store
from autograder.syllabus import AUTOGRADER, LIBRARY
from tests.classroom.lms import Canvas
from tests.classroom.school import FULL, LESSON, NOTEBOOK, PURITY, contents, write_files


def is_run(school, *arguments):
    with patch.object(grade, "publish", wraps=grade.publish) as publishing:
        school.do("grade", LESSON, *arguments)
    return publishing.called


def test_a_second_run_says_what_a_whole_one_would_and_loads_no_nbgrader(school):
    school.put("sheet.csv", Canvas({7: "Ann", 8: "Bo"}).gradebook())
    command = school.download({"7.ipynb": school.notebook(written="So.")}), "--sheet", "sheet.csv"
    school.grade(*command)
    for arguments in (command, ()):
        assert not is_run(school, *arguments)
        recalled = school.said
        Store(school.root / "cartlib.db").save(LESSON)
        assert is_run(school, *arguments) and school.said.strip() == recalled.strip()
    before = contents(school.root)
    said = school.shell("cartlib", "grade", LESSON, PYTHONPROFILEIMPORTTIME="1")
    assert "graded: 0." in said and "| nbgrader" not in said and contents(school.root) == before


def test_any_change_is_seen(school):
    worse = school.notebook(gini=PURITY)
    source = school.download({"7.ipynb": school.notebook()})
    school.grade(source)
    for change in [
        lambda: school.mark_by_hand("7", "written", 1),
        lambda: school.edit("check_gini", points=3),
        lambda: school.configure("# A note."),
        lambda: shutil.rmtree(school.root / "feedback"),
        lambda: (school.grades / "marks.csv").unlink(),
        lambda: school.put(f"submitted/7/{LESSON}/{NOTEBOOK}", worse),
        lambda: write_files(source, {"8.ipynb": worse}),
    ]:
        change()
        assert is_run(school, source) and not is_run(school, source)


def test_a_mark_that_is_given_during_a_run_is_not_missed(school):
    def interfering(*arguments):
        school.mark_by_hand("7", "written", 1)
        return write_outputs(*arguments)

    write_outputs = grade.write_outputs
    with patch.object(grade, "write_outputs", interfering):
        school.grade({"7.ipynb": school.notebook(written="So.")})
    assert school.do("grade", LESSON)["7"]["score"] == str(FULL + 1)


@pytest.mark.parametrize("part", ["judge", "problems", "classroom/marking", "../cartlib/textbook"])
def test_a_mend_to_any_code_is_another_version(tmp_path, monkeypatch, part):
    for name, package in [("AUTOGRADER", AUTOGRADER), ("LIBRARY", LIBRARY)]:
        monkeypatch.setattr(version, name, tmp_path / package.name)
    mended = shutil.copytree(AUTOGRADER / part, (tmp_path / "autograder" / part).resolve())
    before = version.code_digest.__wrapped__()
    max(mended.rglob("*.py")).write_text("# Mended.")
    assert version.code_digest.__wrapped__() != before
