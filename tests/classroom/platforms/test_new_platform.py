"""A platform is one class and one entry in the list, which a made-up platform proves."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest

from autograder import classroom
from autograder.classroom.platforms import PLATFORMS
from autograder.classroom.platforms.platform import Delivery, Platform
from autograder.classroom.platforms.sheet import Sheet
from autograder.classroom.records import PLAIN
from autograder.classroom.text import points
from tests.classroom.lms import entries, read_csv
from tests.classroom.school import FULL, LESSON, POINTS, PURITY, zipped


class AcornSheet(Sheet):
    upload_steps = "Give both files to Acorn."

    @staticmethod
    def fits(columns):
        return "acornid" in columns.headings

    def filled(self, marks):
        return self.excerpt([], {k: points(mark) for k, mark in marks.items() if mark is not None})


class Acorn(Platform):
    name, title, sheet = "acorn", "Acorn", AcornSheet

    def claims_on(self, file):
        if not (found := re.fullmatch(r"(\w+)~(\d+)(~late)?/.+", str(file.name))):
            return []
        id, upload, late = found.groups()
        numbered = replace(file, upload=int(upload))
        return [Delivery(self, id, [numbered], feedback=f"to~{id}.html", is_late=bool(late))]


def test_a_made_up_platform_is_graded_from_download_to_upload(school, monkeypatch):
    monkeypatch.setitem(PLATFORMS, "acorn", Acorn())
    right, wrong = school.notebook(), school.notebook(gini=PURITY)
    school.put("acorn.csv", f"Acorn ID,Name,Essay,{LESSON}\nk1,Ann,3,\nk2,Bob,4,\nk3,Cy,5,\n")
    files = {"k1~5/b.ipynb": wrong, "k1~6/a.ipynb": right, "k2~7~late/a.ipynb": wrong}
    marks = school.grade(zipped({f"all/{n}": files[n] for n in files}), "--sheet", "acorn.csv")
    assert "The download: Acorn." in school.said and AcornSheet.upload_steps in school.said
    assert [row["note"] for row in marks.values()][1:] == ["Late.", "No submission."]
    filled = [["Acorn ID", LESSON], ["k1", str(FULL)], ["k2", str(FULL - POINTS["gini"])]]
    assert read_csv((school.grades / "acorn.csv").read_bytes()) == filled
    pages = entries((school.grades / "feedback.zip").read_bytes())
    assert pages == {f"to~{id}.html": school.feedback(id).encode() for id in ("k1", "k2")}

    marks = school.grade(zipped({"k1~4/a.ipynb": wrong, "k2~8/a.ipynb": right}))
    assert "Later work counts" in marks["k1"]["note"] and marks["k2"]["note"] == ""
    assert [marks[id]["score"] for id in ("k1", "k2")] == [str(FULL)] * 2


@pytest.mark.parametrize("name", sorted(PLATFORMS.keys() - {PLAIN}))
def test_only_its_own_file_the_list_and_the_migration_name_a_platform(name):
    folder, module = Path(classroom.__file__).parent, type(PLATFORMS[name]).__module__
    naming = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if name in (getattr(node, "value", None), getattr(node, "name", None))
        or getattr(node, "module", None) == module
    }
    assert naming - {"migrate.py"} == {f"platforms/{name}.py", "platforms/__init__.py"}
