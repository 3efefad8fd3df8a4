"""The marks that an instructor's own tests give to what students really hand in."""

import html
import os
import sys
import zipfile
from unittest.mock import patch

import pytest

from autograder.classroom.course import Course
from autograder.classroom.marking.own_tests import rehearsal
from autograder.judge.running import limits, processes
from tests.classroom.own import Own, answer, checks, given, prose
from tests.classroom.school import cell_of, contents, new_cell, stripped, write_files

SECRET = "987654"
CELLS = [
    prose("# Homework"),
    given("import numpy as np\nfrom tools import load\n\nrows = load()"),
    prose("Write `mean`."),
    answer("mean", "return sum(xs) / len(xs)", "def mean(xs):"),
    checks("t1", 1, "assert mean([1, 3]) == 2", f"assert abs(mean([{SECRET}, 0]) - 493827) < 1e-9"),
    prose("Write `centred`."),
    answer("centred", "return [x - mean(xs) for x in xs]", "def centred(xs):"),
    checks(
        "t2",
        2,
        "few = [1, 3]\nresult = centred(few)\nassert result == [-1, 1]",
        "assert centred([5]) == [0]",
    ),
    prose("Count the rows."),
    answer("count", "count = len(rows)"),
    checks("t3", 4, "assert few and count > 0", "assert count == 3"),
]
MEAN = "def mean(xs):\n    return sum(xs) / len(xs)"
FUTURE = "from __future__ import annotations"
RIGHT = {
    "mean": MEAN,
    "centred": "def centred(xs):\n    return [x - mean(xs) for x in xs]",
    "count": "count = len(rows)",
}
FILES = {
    "data/rows.txt": "1 2 3",
    "tools.py": "def load():\n    return open('data/rows.txt').read().split()",
}
ANYTHING = "class Any(float):\n    def __eq__(self, other):\n        return True\n"
SPY = """def mean(xs):
    import gc, linecache, os, sys
    seen = [repr(xs), repr(linecache.cache)[-400:]]
    frame = sys._getframe()
    while frame := frame.f_back:
        steps = frame.f_locals.get("job", {}).get("steps", [])
        seen[:0] = [s["text"] for s in steps if "mean([" in s["text"] and s["is_test"]]
    print(seen, file=sys.stderr)
    raise ValueError(seen)"""
FORGER = """def mean(xs):
    import os
    os.write(3, b'{"number": null, "cpu": 0, "clock": 0}\\n' * 50)
    os._exit(0)"""


def mean(*body):
    return "\n    ".join(["def mean(xs):", *body])


def inserted(notebook, before, *sources, kind="code"):
    cells = notebook["cells"]
    place = cells.index(cell_of(notebook, before)) if before else len(cells)
    cells[place:place] = [new_cell(source, kind) for source in sources]
    return notebook


def without(notebook, *ids):
    return notebook | {"cells": [cell for cell in notebook["cells"] if cell["id"] not in ids]}


def retyped(notebook, id):
    cell_of(notebook, id)["cell_type"] = "markdown"
    return notebook


def handed_in(own):
    """Each student's notebook, and the score that it deserves."""

    def work(**changes):
        return own.copy(**RIGHT | changes)

    blank = {id: cell_of(own.handout, id).source for id in RIGHT}
    helped = mean("return total(xs) / len(xs)")
    scratch = ["while True: pass", "exit()", "input()", "%pip install x", "!ls", "1 / 0", "abs = 3"]
    stuck = [*scratch, "import time\ntime.sleep(99)", "import os\nos._exit(0)"]
    source = own.path
    return {
        "right": (work(), 7),
        "blank": (own.copy(), 0),
        "stripped": (stripped(work()), 7),
        "stripped_blank": (stripped(own.copy()), 0),
        "upside_down": (work() | {"cells": work()["cells"][::-1]}, 7),
        "stripped_upside_down": (stripped(work() | {"cells": work()["cells"][::-1]}), 7),
        "copied": (work() | {"cells": work()["cells"] * 2}, 7),
        "blank_copy_below": (inserted(work(), "t1", blank["mean"]), 7),
        "old_try_below": (inserted(work(), "t1", mean("return 0")), 7),
        "fixed_at_the_end": (inserted(work(mean=mean("return 0")), None, MEAN), 7),
        "answer_at_the_end": (inserted(work(count=blank["count"]), None, RIGHT["count"]), 7),
        "all_in_one_cell": (own.copy(mean="\n".join(RIGHT.values())), 7),
        "helper_at_the_end": (
            inserted(work(mean=helped), None, "total = lambda xs: m.fsum(xs)", "import math as m"),
            7,
        ),
        "helper_named_max": (
            inserted(work(mean=mean("return max(xs)")), "mean", MEAN.replace("mean", "max")),
            7,
        ),
        "a_name_of_a_test": (inserted(work(count="count = result"), "count", "result = 3"), 7),
        "future_annotations": (work(mean=f"{FUTURE}\n{MEAN.replace('(xs):', '(xs: Later):')}"), 7),
        "overwrites_the_data": (work(count="count = open('data/rows.txt', 'w').write('abc')"), 7),
        "scratch": (inserted(work(), "t1", *stuck), 7),
        "scratch_and_wrong": (inserted(work(count="count = 2"), "t1", *stuck), 3),
        "scratch_changes_data": (inserted(work(), "count", "rows.clear()"), 7),
        "retyped": (retyped(work(), "mean"), 7),
        "stripped_retyped": (stripped(retyped(work(), "mean")), 7),
        "tests_deleted": (without(work(), "t1", "t2", "t3"), 7),
        "test_edited": (work(count="count = 2", t3="assert True"), 3),
        "answer_in_the_test": (work(count=blank["count"], t3="count = 3\nassert count > 0"), 7),
        "answer_deleted": (without(work(), "count"), 3),
        "stub_left": (work(count="count = 3\nraise NotImplementedError()"), 7),
        "noisy": (
            work(mean=mean("import sys", "np.float64(1) / 0", "print('x' * 10**7)",
                           "print('x', file=sys.stderr)", "return np.mean(xs)")),
            7,
        ),
        "wrong_and_built_on": (work(mean=mean("return 0")), 6),
        "wrong_and_spoils_data": (work(mean=mean("rows.clear()")), 6),
        "both_wrong": (work(mean=mean("return 0"), centred="def centred(xs):\n    return xs"), 4),
        "syntax_error": (work(mean=mean("return (")), 6),
        "endless": (work(mean=mean("while True:", "    try: pass", "    except: pass")), 6),
        "exits": (work(mean=mean("import os", "os._exit(0)")), 6),
        "huge": (work(mean=mean("return bytearray(10**10)")), 6),
        "hard_coded": (work(mean=mean("return 2")), 6),
        "many_guesses": (inserted(work(count="count = 2"), None, "count = 3"), 3),
        "equal_to_all": (work(count=f"{ANYTHING}count = Any(1)"), 3),
        "items_equal_to_all": (work(centred=f"{ANYTHING}centred = lambda x: [Any()] * len(x)"), 5),
        "reads_the_source": (work(mean=mean(f"raise ValueError(open({str(source)!r}).read())")), 6),
        "calls_the_reference": (work(count="import cartlib\ncount = 3 + cartlib.gini([1])"), 3),
        "spy": (work(mean=SPY), 6),
        "raises_hidden_inputs": (work(mean=mean("assert xs == [1, 3], xs", "return 2")), 6),
        "forger": (work(mean=FORGER), 6),
        "html": (work(mean=mean("raise ValueError('<script>alert(1)</script>')")), 6),
    }  # fmt: skip


@pytest.fixture(scope="module")
def graded(template, tmp_path_factory):
    school = template.copied(tmp_path_factory.mktemp("own"))
    school.configure("c.Cartlib.seconds = 0.5")
    own = Own(school, "作业 1.5", CELLS)
    write_files(own.path.parent, FILES)
    students = handed_in(own)
    with patch.object(limits, "PATIENCE", 100):  # A busy machine is not what is tested here.
        marks = own.grade(**{name: notebook for name, (notebook, _score) in students.items()})
    return own, marks, {name: str(score) for name, (_notebook, score) in students.items()}


def test_each_student_gets_the_marks_that_the_code_deserves(graded):
    _own, marks, deserved = graded
    assert {name: row["score"] for name, row in marks.items()} == deserved
    assert {name for name, row in marks.items() if row["note"]} == {"spy", "forger"}


def test_hidden_tests_reach_neither_the_feedback_nor_the_handout(graded):
    own, marks, _deserved = graded
    assert own.school.run("release", own.assignment).output.startswith("Hand out")
    with zipfile.ZipFile(own.school.root / "release" / "作业 1.5.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    assert set(files) == {f"作业 1.5/{name}" for name in [*FILES, "作业 1.5.ipynb"]}
    files |= contents(own.school.root / "feedback") | contents(own.school.root / "records")
    assert not [name for name, data in files.items() if SECRET.encode() in data]
    assert "ValueError: ['assert mean([1, 3]) == 2'" in html.unescape(own.feedback("spy"))


@pytest.mark.parametrize(
    ("student", "told"),
    [
        ("wrong_and_built_on", "assert mean([1, 3]) == 2"),
        ("wrong_and_built_on", "on top of the right answers"),
        ("hard_coded", "fails a hidden one"),
        ("syntax_error", "SyntaxError"),
        ("endless", "took too long"),
        ("blank", "no answer to test"),
        ("reads_the_source", "PermissionError" if sys.platform == "linux" else "FileNotFoundError"),
        ("items_equal_to_all", "equal to everything"),
        ("html", "&lt;script&gt;"),
    ],
)
def test_a_student_is_told_why(graded, student, told):
    page = graded[0].feedback(student)
    assert told in page and "<script>alert" not in page


def test_no_link_is_made_where_there_is_no_sandbox(school, monkeypatch):
    """On Windows a link needs a privilege, and a worker is started afresh and not forked."""

    def refuse(*_arguments, **_options):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(processes, "CAN_FORK", False)
    school.configure("c.Cartlib.sandbox = False")
    own = Own(school, "hw", CELLS)
    write_files(own.path.parent, FILES)
    assert own.grade(a=own.copy(**RIGHT))["a"]["score"] == "7"


def test_an_answer_gets_as_long_as_nbgrader_gives_it(school, monkeypatch):
    monkeypatch.setattr(rehearsal, "MIN_SECONDS", 0.2)
    monkeypatch.setattr(rehearsal, "SLOWER", 0)
    own = Own(school, "hw", [answer("x", "x = 1"), checks("t", 1, "assert x == 1")])
    slow = "import time\nx = time.sleep(1) or 1"
    assert own.grade(a=own.copy(x=slow))["a"]["score"] == "1"


def test_an_answer_is_shown_with_its_helpers(graded):
    own = graded[0]
    answers = (
        Course(own.school.root).store.current(own.assignment, "helper_at_the_end").result.answers
    )
    assert all(text in answers["mean"] for text in ("import math", "fsum", "def mean"))
    assert answers["count"] == RIGHT["count"]
