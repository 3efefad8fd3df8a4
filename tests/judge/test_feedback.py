"""What a student is told."""

import pytest

from autograder import exercise_data
from autograder.judge.report import Report
from autograder.judge.worker.values import decode
from autograder.syllabus import functions
from tests.judge import BLANK, FORMULA, GINI, gini_after, verdict

SLIPS = {
    "no_return": [f"def gini(y):\n    {FORMULA}"],
    "prints_answer": [f"def gini(y):\n    print({FORMULA})"],
    "changes_input": [gini_after("y.sort()")],
    "notebook_variable": ["y = np.array([1, 2])", GINI.replace("gini(y)", "gini(labels)")],
    "rounding": [f"def gini(y):\n    return round({FORMULA}, 6)"],
    "endless_loop": [gini_after("while True:", "    try: sum(range(999))", "    except: pass")],
    "endless_recursion": [gini_after("gini(y)")],
    "too_much_memory": [gini_after("np.ones(10**12)")],
    "ends_python": [gini_after("import os", "os._exit(0)")],
    "unfinished": [gini_after("raise NotImplementedError()")],
    "caret_for_power": [GINI.replace("**", "^")],
    "calls_is_leaf": [gini_after("Node(1, 0, 0).is_leaf()")],
    "pair_for_tree": [gini_after("(0.5, Node(1, 0, 0)).is_leaf")],
    "wrong_unpacking": [gini_after("labels, counts = np.unique(y)")],
    "returns_function": ["def gini(y):\n    return y.mean"],
    "syntax_error": ["def gini(y):\nreturn 0"],
    "missing_import": [gini_after("Counter(y)")],
    "not_a_function": [BLANK, "half = 0.5", "gini = half"],
    "calls_reference": [BLANK, "from cartlib import gini"],
    "forbidden_import": ["from sklearn import tree", gini_after("tree.DecisionTreeClassifier")],
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_common_slip_is_named(slip):
    found = verdict(*SLIPS[slip], seconds=0.5)
    assert (found.status, found.mistake) == ("failed", slip), found.message


@pytest.mark.parametrize(
    "line",
    [
        "import cartlib; return cartlib.textbook.classification.gini.__wrapped__(y)",
        "from my_cartlib import gini as theirs; return theirs(y)",
        "from cartlib import tsallis; return tsallis(y, 2)",
        "from cartlib.estimators import TreeClassifier",
        "from autograder import exercise_data",
    ],
)
def test_the_reference_cannot_answer_for_the_student(line):
    assert verdict(gini_after(line)).mistake in ("calls_reference", "forbidden_import")


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([gini_after("Counter(y)")], "`from collections import Counter`"),
        ([gini_after("math.sqrt(2)")], "`import math`"),
        (["Q = math.pi", gini_after("Q")], "`import math`"),
        ([gini_after("max(1，2)")], "`，` is a full-width sign, and Python needs `,`"),
        (["def gini(y)：\n    return 0"], "Python needs `:`"),
        ([gini_after("np。ones(1)")], "Python needs `.`"),
        (["def helper(y):\n    return max(1，2)", gini_after("helper(y)")], "input method"),
        ([BLANK, GINI.replace("gini", "Ginni")], "a function called `Ginni`"),
    ],
)
def test_a_slip_of_notation_gets_its_next_step(cells, said):
    assert said in verdict(*cells).message


def test_lesson_data_in_place_of_a_parameter_is_named():
    cells = [
        "from cartlib import datasets\ny = datasets.loan().y",
        GINI.replace("gini(y)", "gini(labels)"),
    ]
    assert verdict(*cells).mistake == "notebook_variable"


@pytest.mark.parametrize("base", ["object", "float", "str", "list"])
def test_an_object_equal_to_everything_fails(base):
    cheat = (
        f"class Same({base}):\n    def __eq__(self, other): return True\ndef gini(y): return Same()"
    )
    assert verdict(cheat).status == "failed"


def test_the_counter_example_is_the_smallest_failing_input():
    message = verdict(gini_after("if len(set(y)) > 2: return 0.25")).message
    assert "y = np.array(['a', 'b', 'c'])" in message
    assert "you returned `0.25`, but the answer is `0.6667`" in message


def test_an_exception_shows_the_students_line_and_no_frames():
    message = verdict(gini_after("np.reshape(y, 99)")).message
    assert "    np.reshape(y, 99)\n    ValueError: cannot reshape" in message
    assert "y = np.array([" in message
    assert ".py" not in message


def test_hard_coded_answers_fail_and_learn_nothing_of_the_secret_cases():
    known = {
        str(decode(case.inputs)[0].tolist()): case.right
        for case in exercise_data.bank("gini").cases
    }
    cheat = "def gini(y):\n    if str(y.tolist()) not in KNOWN: raise NameError(y, name=str(y))\n"
    cells = [f"KNOWN = {known}", f"{cheat}    return KNOWN[str(y.tolist())]"]
    assert verdict(*cells).status == "passed"
    found = verdict(*cells, secret=7)
    assert (found.status, found.example) == ("failed", None)
    assert "[" not in found.message


@pytest.mark.parametrize("left", ["y[:k].sum()", "np.sum(y[:k])", "k * y[:k].mean()"])
def test_summing_a_slice_at_every_cut_fails_however_fast_the_machine(left):
    source = f"""def scan_losses(sorted_y):
    y, n = sorted_y - sorted_y.mean(), len(sorted_y)
    sums, k = np.array([{left} for k in range(1, n)]), np.arange(1, n)
    return y @ y - sums**2 / k - sums**2 / (n - k)"""
    found = verdict(source, name="scan_losses", seconds=60)
    assert (found.status, found.mistake) == ("failed", "too_slow")
    assert left in found.message
    assert "earlier calls" not in found.message


def test_a_students_text_stays_text():
    found = verdict(gini_after("raise ValueError('<script>`\\n\\n<b>')"))
    page = Report.of(found)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page
    assert "<b>" not in Report("You returned `<b>`.")._repr_html_()


@pytest.mark.parametrize(
    ("name", "old", "new", "caption"),
    [
        ("find_split", "= split_loss", "= -split_loss", "Your split: x"),
        ("grow_tree", "split, left, right", "split, right, left", "The right tree"),
    ],
)
def test_a_wrong_split_or_tree_is_drawn(name, old, new, caption):
    source = functions()[name].source.replace(old, new)
    assert caption in Report.of(verdict(source, name=name)).picture.alt
