"""When a function calls an earlier one, `check` says whose fault a failure is."""

from autograder import own_package
from autograder.judge.reading.program import Program
from autograder.learner.checking import check_exercise
from tests.judge import BLANK, GINI, GINI_INDEX, gini_after, verdict

WRONG_GINI = "def gini(y):\n    return 0"
WRONG_INDEX = GINI_INDEX.replace("side.mean() * ", "")
ENTROPY = """def entropy(y):
    p = np.unique(y, return_counts=True)[1] / len(y)
    return -np.sum(p * np.log2(p))"""
GAIN_RATIO = """def gain_ratio(x, y):
    try:
        return float(information_gain(x, y)) / entropy(x)
    except ZeroDivisionError:
        return 0"""


def check(name, *cells, package=None):
    return check_exercise(Program(cells, own_package.sources(package)), name, package)


def test_a_right_function_on_a_wrong_one_passes_and_names_it():
    found = check("gini_index", WRONG_GINI, GINI_INDEX)
    assert found.status == "passed"
    assert "cartlib's `gini`. But here it calls your own `gini`, which fails" in found.message


def test_a_caller_gets_no_diagnosis_while_what_it_calls_fails():
    found = check("gini_index", WRONG_GINI, WRONG_INDEX)
    assert (found.status, found.mistake, found.pattern, found.example) == ("failed", *[None] * 3)
    assert "it calls your `gini`, which does not pass" in found.message


def test_a_caller_is_diagnosed_if_what_it_calls_is_right_or_blank_or_not_called():
    alone = GINI.replace("gini", "impurity") + "\n" + WRONG_INDEX.replace("gini(", "impurity(")
    for cells in ([GINI, WRONG_INDEX], [BLANK, WRONG_INDEX], [WRONG_GINI, alone]):
        found = check("gini_index", *cells)
        assert found.mistake
        assert "your `gini`" not in found.message


def test_a_helper_is_not_blamed_for_sharing_its_name_with_another_lessons_exercise():
    helper = "def split_loss(y, side): return gini(y[side]) if side.any() else 0"
    caller = "def gini_index(x, y, a): return split_loss(y, x == a) + split_loss(y, x != a)"
    found = check("gini_index", GINI, helper, caller)
    assert found.mistake == check("gini_index", GINI, WRONG_INDEX).mistake
    assert "split_loss" not in found.message


def test_an_old_try_at_an_earlier_function_is_not_blamed():
    found = check("gini_index", GINI, WRONG_GINI, GINI_INDEX)
    assert found.status == "passed"
    assert "which fails" not in found.message


def test_a_pass_on_a_blank_says_what_stood_in():
    assert "You have not started `gini`" in check("gini_index", BLANK, GINI_INDEX).message
    assert "cartlib's" not in check("gini_index", GINI, GINI_INDEX).message


def test_a_function_that_is_right_only_on_the_reference_is_told_so_and_keeps_its_mark():
    found = check("gain_ratio", ENTROPY, GAIN_RATIO)
    assert found.status == "failed"
    assert "nan" in found.message
    assert "calls cartlib's `entropy`, but not when it calls your own" in found.message
    assert verdict(ENTROPY, GAIN_RATIO, name="gain_ratio", secret=1).status == "passed"


def test_a_saved_function_that_a_new_pass_breaks_is_named(tmp_path):
    assert check("gain_ratio", GAIN_RATIO, package=tmp_path).is_saved
    assert "`gain_ratio` no longer passes" in check("entropy", ENTROPY, package=tmp_path).message


def test_a_saved_function_that_was_spoilt_is_blamed_through_a_given_one(tmp_path):
    own_package.save(tmp_path, "predict_one", "def predict_one(node, row): return 0")
    source = """def select_subtree(sequence, X, y, loss=squared_loss):
    errors = [np.mean(loss(y, predict(tree, X))) for _, tree in sequence]
    return len(errors) - 1 - np.argmin(errors[::-1])"""
    assert "cartlib's `predict_one`" in check("select_subtree", source, package=tmp_path).message


def test_what_is_saved_is_a_module_without_scratch_work(tmp_path):
    cells = [
        "from cartlib import datasets, draw\nSEEN = {}",
        "y = datasets.loan().y",
        gini_after("SEEN[len(y)] = 1"),
        "print(gini(y), SEEN)\ndraw.impurity_curve(gini)",
        GINI_INDEX,
    ]
    for name in ("gini", "gini_index"):
        check(name, *cells, package=tmp_path)
    saved = own_package.sources(tmp_path)
    assert saved["gini"].partition("\n")[2] == f"SEEN = {{}}\n\n\n{cells[2]}\n"
    assert saved["gini_index"].partition("\n")[2] == (
        f"from my_cartlib import gini\n\n\n{GINI_INDEX}\n"
    )
