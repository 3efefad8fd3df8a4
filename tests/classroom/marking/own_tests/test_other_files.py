"""The modules and data that a student hands in beside the notebook."""

import pytest

from autograder.classroom.intake import other_files
from tests.classroom.own import Own, answer, checks, given
from tests.classroom.school import contents, rows_of, write_files, zipped

CELLS = [
    given("import cartlib, tools"),
    answer("x", "x = 7"),
    checks("t", 1, "assert x == 7 and tools.ONE == 1 and cartlib.Node"),
]
ANSWER = "from helper import x"
RIGHT, WRONG = "x = 7", "x = 8"


@pytest.fixture
def own(school):
    own = Own(school, "hw", CELLS)
    write_files(own.path.parent, {"tools.py": "ONE = 1"})
    own.notebook = own.copy(x=ANSWER)
    return own


def scores(own, download):
    done = own.run(download)
    assert done.exit_code == 0, done.output
    rows = rows_of(own.school.root / "grades" / "hw" / "marks.csv")
    return {row["student"]: row["score"] for row in rows}


@pytest.mark.parametrize(
    ("first", "second", "helper"),
    [
        ("ann_101_900_", "bob_102_901_", "helper-1.py"),
        ("Ann_101_assignsubmission_file/", "Bob_102_assignsubmission_file/", "helper.py"),
        ("Ann_101_assignsubmission_file_", "Bob_102_assignsubmission_file_", "helper.py"),
    ],
    ids=["Canvas", "Moodle", "Moodle without folders"],
)
def test_a_platform_brings_them_loose_or_in_a_zip(own, first, second, helper):
    packed = zipped({"work/hw.ipynb": own.notebook, "work/helper.py": RIGHT, "helper.py": WRONG})
    files = {f"{first}hw.ipynb": own.notebook, first + helper: RIGHT, f"{second}work.zip": packed}
    assert scores(own, zipped(files)) == {"101": "1", "102": "1"}


@pytest.mark.parametrize("sandbox", [True, pytest.param("wasm", marks=pytest.mark.platform)])
def test_they_replace_nothing_of_the_instructors_or_of_ours(own, sandbox):
    own.school.configure(f"c.Cartlib.sandbox = {sandbox!r}")
    rivals = ["tools.py", "tools/__init__.py", "cartlib.py", "cartlib/tree.py", "autograder/a.py"]
    files = {f"{who}/{name}": "1 / 0" for who, name in zip("abcde", rivals, strict=True)}
    for who in "abcde":
        files |= {f"{who}/hw.ipynb": own.notebook, f"{who}/helper.py": RIGHT}
    write_files(own.school.root / "submitted", {k.replace("/", "/hw/", 1): files[k] for k in files})
    assert set(scores(own, files).values()) == {"1"}
    assert scores(own, {"g/hw.ipynb": own.notebook})["g"] == "0"


def test_they_replace_no_library_that_a_test_imports(school):
    school.configure("c.Cartlib.sandbox = False")  # WebAssembly would lack the library.
    own = Own(school, "hw", [answer("x", "x = 7"), checks("t", 1, "import idna\nidna.encode")])
    assert scores(own, {"a/hw.ipynb": own.copy(x=RIGHT), "a/idna.py": ""}) == {"a": "1"}


def test_the_instructor_may_let_students_edit_a_file(own):
    files = {"a/hw.ipynb": own.copy(x="x = tools.x"), "a/tools.py": "ONE, x = 1, 7"}
    assert scores(own, files) == {"a": "0"}
    own.school.configure("c.Autograde.exclude_overwriting = {'hw': ['tools.py']}")
    assert scores(own, files) == {"a": "1"}


def test_a_changed_file_is_marked_again_and_no_version_is_lost(own):
    old, new = ({"a/hw.ipynb": own.notebook, "a/helper.py": text} for text in (WRONG, RIGHT))
    assert [scores(own, files)["a"] for files in (old, new, old)] == ["0", "1", "1"]
    assert list(contents(own.school.root / "superseded").values()) == [WRONG.encode()]
    (own.school.root / "submitted/a/hw/helper.py").write_text("import ctypes\nx = 9")
    row = own.grade_files(new)["a"]
    assert row["score"] == "0" and "ctypes" in row["note"]


def test_they_are_withdrawn_and_restored_with_the_notebook(own):
    files = {"a/hw.ipynb": own.copy(x="from deep.helper import x"), "a/deep/helper.py": RIGHT}
    assert scores(own, files) == {"a": "1"}
    assert own.school.run("withdraw", "hw", "a").exit_code == 0
    assert not contents(own.school.root / "submitted")
    assert own.school.run("restore", "hw", "a").exit_code == 0
    assert rows_of(own.school.root / "grades/hw/marks.csv")[0]["score"] == "1"


def test_past_the_limits_the_largest_are_left_out(own, monkeypatch):
    monkeypatch.setattr(other_files, "MAX_BYTES", 100)
    files = {"a/hw.ipynb": own.notebook, "a/helper.py": RIGHT, "a/film.mp4": bytes(99)}
    assert scores(own, zipped(files)) == {"a": "1"}
    assert not (own.school.root / "submitted/a/hw/film.mp4").exists()
