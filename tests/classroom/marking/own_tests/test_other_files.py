"""The modules and data that a student hands in beside the notebook."""

import io
import shutil
import zipfile
from itertools import permutations

import pytest

from autograder.classroom.intake import other_files
from tests.classroom.own import Own, answer, checks, given
from tests.classroom.school import as_bytes, contents, rows_of, write_files, zipped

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
    assert "helper.py is an earlier version" in own.grade_files(old)["a"]["note"]
    assert list(contents(own.school.root / "superseded").values()) == [WRONG.encode()]
    (own.school.root / "submitted/a/hw/helper.py").write_text("import ctypes\nx = 9")
    row = own.grade_files(new)["a"]
    assert row["score"] == "0" and "ctypes" in row["note"]


def canvas(upload, notebook, helper=None):
    files = {f"ann_101_{upload}0_hw.ipynb": notebook}
    return zipped(files | ({f"ann_101_{upload}1_helper.py": helper} if helper else {}))


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_each_files_latest_version_counts_in_any_order(own, order):
    last = own.copy(x=f"{ANSWER}  # Reworded.")
    downloads = [canvas(1, own.notebook, WRONG), canvas(2, own.notebook, RIGHT), canvas(3, last)]
    assert [scores(own, downloads[k]) for k in [*order, *order]][2:] == [{"101": "1"}] * 4


def dated(own, helper, hour):
    """A download from Moodle, which gives every file the time of the download."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {"hw.ipynb": own.notebook, "helper.py": helper}.items():
            entry = zipfile.ZipInfo(
                f"Ann_101_assignsubmission_file/{name}", (2020, 1, 1, hour, 0, 0)
            )
            archive.writestr(entry, as_bytes(content))
    return packed.getvalue()


def test_a_file_alone_tells_two_downloads_apart(own):
    steps = [(RIGHT, 5), (WRONG, 1), (WRONG, 7), (RIGHT, 5), (RIGHT, 9)]
    assert [scores(own, dated(own, *step))["101"] for step in steps] == list("11001")
    changes = rows_of(own.school.root / "grades/hw/changes.csv")
    assert [row["reason"] for row in changes] == ["Resubmitted."] * 2


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_a_student_may_go_back_to_an_earlier_file_on_moodle(own, order):
    downloads = [dated(own, RIGHT, 1), dated(own, WRONG, 2), dated(own, RIGHT, 3)]
    assert [scores(own, downloads[k]) for k in order][-1] == {"101": "1"}


@pytest.mark.parametrize("first", [{}, {"a/helper.py": WRONG}], ids=["none", "wrong"])
def test_a_restored_notebook_has_the_files_that_it_had_when_it_was_on_time(own, first):
    own.school.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with own.school.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw", duedate="2020-01-02 00:00:00 UTC")
    early = {"a/hw.ipynb": own.notebook, "a/timestamp.txt": "2020-01-01 00:00:00 UTC"} | first
    late = early | {"a/helper.py": RIGHT, "a/timestamp.txt": "2020-01-03 00:00:00 UTC"}
    own.grade_files(early)
    assert (own.grade_files(late)["a"]["t"], scores(own, late)) == ("1", {"a": "0"})
    assert own.school.run("restore", "hw", "a", "submitted/a/hw/hw.ipynb").exit_code == 0
    row = own.grade_files(late)["a"]
    assert (row["t"], row["score"]) == ("0", "0") and "Late." not in row["note"]
    assert RIGHT.encode() in contents(own.school.root / "superseded").values()


def test_a_new_upload_brings_back_a_file_that_a_restoring_took_away(own):
    for upload, helper in [(1, WRONG), (2, RIGHT)]:
        scores(own, canvas(upload, own.notebook, helper))
    assert own.school.run("restore", "hw", "101", "submitted/101/hw/hw.ipynb").exit_code == 0
    assert [scores(own, canvas(k, own.notebook, RIGHT))["101"] for k in (2, 3)] == ["0", "1"]


def test_a_notebook_is_not_restored_without_its_files(own):
    for helper in (WRONG, RIGHT):
        own.grade_files({"a/hw.ipynb": own.notebook, "a/helper.py": helper})
    shutil.rmtree(own.school.root / "superseded")
    done = own.school.run("restore", "hw", "a", "submitted/a/hw/hw.ipynb")
    assert done.exit_code and "helper.py came with this notebook" in done.output
    assert (own.school.root / "submitted/a/hw/helper.py").read_text() == RIGHT


def test_a_zip_may_hold_the_module_or_the_notebook_alone(own):
    files = {
        "a_1_10_hw.ipynb": own.notebook,
        "a_1_11_code.zip": zipped({"helper.py": RIGHT}),
        "b_2_20_work.zip": zipped({"hw.ipynb": own.notebook}),
        "b_2_21_helper.py": RIGHT,
        "c_3_30_work.zip": zipped({"hw.ipynb": own.notebook, "helper.py": RIGHT}),
        "c_3_31_old.zip": zipped({"helper.py": WRONG}),
        "d_4_40_hw.ipynb": own.notebook,
        "d_4_41_helper.py": WRONG,
        "d_4_42_helper-1.py": RIGHT,
    }
    assert scores(own, zipped(files)) == dict.fromkeys("1234", "1")
    assert not list(own.school.root.glob("submitted/*/hw/work.zip"))


def test_a_zip_of_data_stays_a_zip(own):
    files = {"a/hw.ipynb": own.notebook, "a/in/data.zip": zipped({"x.csv": "7"}), "a/in/y.csv": "8"}
    own.grade_files(files)
    filed = own.school.root / "submitted/a/hw/in"
    assert sorted(path.name for path in filed.iterdir()) == ["data.zip", "y.csv"]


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
