"""The learners' site, in Chromium."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from autograder import exercise_data
from autograder.cli import app
from autograder.exercises import kinds
from autograder.judge.reading.program import Program
from autograder.learner.checking import check_exercise
from autograder.site.course import write_course_site
from autograder.syllabus import LESSONS, exercises
from cartlib import set_language
from tests.site.reader import PATIENCE, PHONE, served, solution

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

GINI = "#exercise-gini"
TWO_CLASSES = "def gini(y):\n    p = np.mean(y == y[0])\n    return 2 * p * (1 - p)"
MARKUP = "<img src=x onerror=alert(1)></textarea></script>"
RESULTS = """figures => figures.map(figure => [...figure.querySelectorAll(".outputs > pre, img")]
    .map(output => output.alt ?? output.textContent).join(" ").split(/\\s+/).join(" ").trim())"""


def test_a_learner_solves_every_exercise_and_their_functions_make_the_same_results(reader):
    page = reader.page
    for lesson in LESSONS:
        page.route("**/python/*", lambda route: route.abort())  # So that no result is made anew.
        page.goto(f"{reader.address}{lesson}.html")
        built = page.locator("[data-steps]").evaluate_all(RESULTS)
        page.unroute("**/python/*")
        reader.open(lesson)
        for name in exercises(lesson):
            assert reader.check(name, solution(name)).startswith(f"✓ {name} passed all")
        reader.wait_for_figures()
        assert page.locator("[data-steps]:not([data-state=live])").count() == 0
        assert page.locator("[data-steps]").evaluate_all(RESULTS) == built, lesson
        assert page.locator(".katex-error, img:not([alt])").count() == 0
    page.goto(reader.address)
    expect(page.locator(".done")).to_have_count(len(exercises()))


def test_the_replies_are_those_of_check(reader):
    reader.open("03_gini")
    assert "not started" in reader.press(GINI, "Check")
    for code in (
        TWO_CLASSES,
        "def gini(y):\n    return 1 - sum(",
        "import sklearn\ndef gini(y):\n    return sklearn.gini(y)",
        "def gini(y):\n    from cartlib import gini\n    return gini(y)",
        "def gini(y):\n    return gini(y)",
        "def gini(y):\n    from cartlib import draw",
        f"def gini(y):\n    raise ValueError({MARKUP!r})",
    ):
        message = check_exercise(Program([code]), "gini", None).message.replace("`", "")
        assert reader.check("gini", code).split()[1:9] == message.split()[:8]
        assert reader.reply(f"{GINI} > .reply").split()[-8:] == message.split()[-8:]
    assert reader.page.locator(f"{GINI} .reply img").count() == 0
    reader.check("gini", "np.unique = len = None\ndef gini(y):\n    return np.unique")
    assert "passed all" in reader.check("gini", solution("gini"))


def test_integers_of_32_bits_fail_no_right_answer_in_silence(reader):
    reader.open("03_gini")
    counting = "def gini(y):\n    codes = np.unique(y, return_inverse=True)[1].astype(np.int64)\n"
    counting += "    return 1 - ((np.bincount(codes) / len(y)) ** 2).sum()"
    assert "passed all" in reader.check("gini", counting)
    large = solution("gini").replace("len(y)", "len(y) * np.array(2**40, dtype=int) / 2**40")
    assert "browser's fault: your code may need int64" in reader.check("gini", large)


def test_the_pruning_sequence_is_the_learners_own(reader):
    """This function passes every case, but has its own idea of T0, which costs 57 at its root."""
    sly = solution("pruning_sequence").replace("def pruning_sequence", "def honest")
    sly += "\ndef pruning_sequence(node):\n    found = honest(node)\n"
    sly += "    return found[::2] if (node.n, node.cost) == (20, 57) and own else found\n"
    reader.open("06_pruning")
    nested = reader.page.locator("figure:has(img[alt^='Each tree is'])")
    assert "T3: 3 ≤ α < 30" in nested.locator("img").get_attribute("alt")
    assert "until yours passes" in nested.inner_text()
    own = "import sys\nown = 'cartlib.draw' in sys.modules\n"
    assert "passed all" in reader.check("pruning_sequence", own + sly)
    expect(nested).to_have_attribute("data-state", "live", timeout=PATIENCE)
    assert "T1: 2 ≤ α < 30" in nested.locator("img").get_attribute("alt")
    assert "by your pruning_sequence" in nested.inner_text()
    slider = reader.page.locator("figure:has(.slider)").first
    assert "Made in advance" in slider.inner_text()
    slider.locator("input").press("End")
    assert "At α = 40" in slider.locator("img").get_attribute("alt")


def test_runaway_code_is_stopped_and_the_next_check_works(reader):
    reader.open("03_gini")
    loop = "def gini(y):\n    while True:\n        pass"
    assert "endless loop" in reader.check("gini", loop)
    hoard = "def gini(y):\n    kept = []\n    while True:\n        kept.append(np.ones(10**7))"
    assert "grows without end" in reader.check("gini", hoard)
    assert "failed" in reader.check("gini", "import os\ndef gini(y):\n    os._exit(1)")
    reader.type(GINI, loop)
    reader.page.keyboard.press("Control+Enter")
    assert reader.press(GINI, "Stop") == "Stopped."
    assert "passed all" in reader.check("gini", solution("gini"))
    assert "more memory" in reader.run_lines("gini", "bytearray(2**30)")
    assert reader.run_lines("gini", "print(len(y))\ngini(y[:4])").split() == ["15", "0.5"]
    assert reader.run_lines("gini", f"print({MARKUP!r})").strip() == MARKUP
    assert "In line 2: import pandas" in reader.run_lines("gini", "1\nimport pandas")


def test_work_it_out_and_practice_to_mastery(reader):
    page = reader.open("03_gini").page
    name, question = next(iter(exercise_data.questions("03_gini").items()))
    for answer, start in [("a lot", "✗"), (-7, "✗ Not quite"), (question.right, "✓ Right")]:
        page.locator(f"#work-out-{name} input").fill(str(answer))
        assert reader.press(f"#work-out-{name}", "Check").startswith(start)
    kind = next(iter(kinds("03_gini").values()))
    page.locator(f"[name=kind][value={kind.name}]").check()
    for level in ("right once", "mastered"):
        page.get_by_role("button", name="New problem").click()
        reader.reply("#practice .verdict")
        stored = page.evaluate("localStorage['cartlib/course/practice/03_gini']")
        problem = kind.problem(f"site:{json.loads(stored)['problem']['place']}")
        for box, asked in zip(page.locator(".parts input").all(), problem.questions, strict=True):
            box.fill(str(asked.right))
        page.keyboard.press("Enter")
        assert "All correct" in reader.reply("#practice .verdict")
        expect(page.locator(f"[data-kind={kind.name}]")).to_have_text(level, timeout=PATIENCE)
    reader.open("03_gini")
    expect(page.locator(f"[data-kind={kind.name}]")).to_have_text("mastered", timeout=PATIENCE)
    expect(page.locator(".parts input").first).to_have_value(str(problem.questions[0].right))


def test_work_survives_tabs_and_reloads_and_travels_as_a_notebook(reader, visit, tmp_path):
    other = reader.open("03_gini").other_tab().open("03_gini")
    for name in exercises("03_gini"):
        (reader if name == "gini" else other).type(f"#exercise-{name}", solution(name))
    other.page.locator("textarea").fill(MARKUP)
    expect(reader.page.locator("textarea")).to_have_value(MARKUP)
    assert reader.open("03_gini").text("#exercise-gini_index") == solution("gini_index")
    assert other.text(GINI) == solution("gini")

    path = reader.download(tmp_path)
    nbformat.validate(nbformat.read(path, 4))
    assert CliRunner().invoke(app, ["check", str(path)]).exit_code == 0

    fresh = visit(reader.address).open("03_gini")
    fresh.type(GINI, TWO_CLASSES)
    another = path.read_bytes().replace(b'"lesson": "03_gini"', b'"lesson": "06_pruning"')
    for file, cause in [(b"%PDF-1.7", "PDF"), (b"", "empty"), (another, "06_pruning")]:
        assert re.match(f"Nothing was loaded.*{cause}", fresh.load(file))
    assert fresh.text(GINI) == TWO_CLASSES
    assert "Loaded 5" in fresh.load(path.read_bytes())
    expect(fresh.page.locator("#count")).to_have_text("4 / 4", timeout=PATIENCE)
    expect(fresh.page.locator("textarea")).to_have_value(MARKUP)
    fresh.page.get_by_role("button", name="Undo the last load").click()
    assert fresh.text(GINI) == TWO_CLASSES


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})", "not store"),
        ("localStorage['cartlib/course/format'] = 2", "newer site"),
    ],
)
def test_a_browser_that_cannot_store_says_so_and_still_checks(reader, script, warning):
    reader.page.add_init_script(script)
    assert warning in reader.open("03_gini").page.locator("#warning").inner_text()
    assert "passed all" in reader.check("gini", solution("gini"))
    if warning == "newer site":
        assert reader.page.evaluate("({...localStorage})") == {"cartlib/course/format": "2"}


def test_axe_finds_no_barrier(reader):
    reader.page.goto(reader.address)
    assert reader.barriers() == []
    reader.open("06_pruning").check("prune_weakest", "def prune_weakest(node):\n    return node")
    assert reader.page.locator("#exercise-prune_weakest .reply img").count() == 1
    reader.page.get_by_role("button", name="New problem").click()
    reader.reply("#practice .verdict")
    reader.page.locator("details").evaluate_all("all => all.forEach(box => { box.open = true })")
    assert reader.barriers() == []
    reader.page.set_viewport_size(PHONE)
    assert reader.barriers() == []


def test_the_chinese_site_and_a_rebuild(visit, tmp_path):
    set_language("zh")
    write_course_site(tmp_path / "site", ["01_reading_a_tree"], pool_size=2)
    with served(tmp_path / "site") as address:
        reader = visit(address).open("01_reading_a_tree")
        wrong = "def count_leaves(node):\n    return 1"
        message = check_exercise(Program([wrong]), "count_leaves", None).message
        assert message.split()[-1].replace("`", "") in reader.check("count_leaves", wrong, "检查")
        assert reader.barriers() == []
        write_course_site(tmp_path / "site", ["01_reading_a_tree"], pool_size=1)
        assert reader.open("01_reading_a_tree").text("#exercise-count_leaves") == wrong
