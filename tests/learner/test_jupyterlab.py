"""A learner's first minutes, in a real browser."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from autograder.exercises import kinds
from autograder.learner import practice_record
from autograder.learner.workspace import Workspace
from autograder.notebooks import editions
from autograder.problems.mastery import Level
from cartlib.i18n import _, set_language
from tests.judge import GINI
from tests.waiting import wait_until

pytestmark = pytest.mark.slow

FIRST = "01_reading_a_tree.ipynb"
LEARN = [sys.executable, "-c", "from autograder.cli import app; app()", "learn", "mine"]
LAB = [
    sys.executable,
    "-m",
    "jupyterlab",
    "--allow-root",
    "mine",
    f"--LabApp.default_url=/lab/tree/{FIRST}",
]


@contextmanager
def serving(home, *command):
    """Run a command that starts JupyterLab for a user of its own, and give the address."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "TMPDIR")
    for name in folders:
        (home / name).mkdir(exist_ok=True)
    (home / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.py").write_text(
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\nc.LabApp.news_url = None\n"
        "c.ServerApp.port = 0",  # Two tests may start at once.
        encoding="utf-8",
    )
    env = os.environ | {name: str(home / name) for name in folders}
    with psutil.Popen(command, cwd=home, env=env, stderr=subprocess.PIPE, text=True) as server:
        found = (re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line) for line in server.stderr)
        try:
            address = next(filter(None, found))[0]
            wait_until(lambda: is_listening(address), server, seconds=60)
            yield address
        finally:
            for process in [*server.children(recursive=True), server]:
                process.kill()


def is_listening(address):
    """JupyterLab prints its address a moment before it answers there."""
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", urlsplit(address).port)) == 0


@pytest.fixture
def address(tmp_path):
    with serving(tmp_path, *LEARN) as address:
        yield address


def shorten_first_lesson(home, *texts):
    """Make a workspace whose first lesson has only the cells that hold these texts."""
    Workspace(home / "mine").fill()
    lesson = nbformat.read(home / "mine" / FIRST, 4)
    lesson.cells = [cell for cell in lesson.cells if any(text in cell.source for text in texts)]
    nbformat.write(lesson, home / "mine" / FIRST)


def wait_for_kernel(page, notebook=FIRST):
    """JupyterLab first brings back the tabs of last time, so the notebook's name matters."""
    page.locator("#jp-main-statusbar", has_text=re.compile(f"(Idle|空闲).*{notebook}")).wait_for()


def choose(page, menu, item):
    page.locator("#jp-MainMenu").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("ControlOrMeta+s")


def test_the_menus_are_a_learners_in_the_lessons_language_and_an_instructor_keeps_theirs(
    page, tmp_path
):
    for language in ("zh", "en"):
        set_language(language)
        text = "".join(cell.source for cell in editions.translated_cells("01_reading_a_tree"))
        menu, item = re.search(r"\*(\w+) → (.+?)\*", text).groups()
        with serving(tmp_path, *LEARN, "--lang", language) as address:
            page.goto(address)
            wait_for_kernel(page, name := urlsplit(address).path.rpartition("/")[2])
            expect(page.get_by_text("Validate")).to_have_count(0)
            expect(page.locator("#jp-MainMenu")).not_to_contain_text("Nbgrader")
            notebook = page.get_by_role("tabpanel", name=name)
            notebook.locator(".jp-CodeCell .cm-content:visible").first.click()
            choose(page, menu, item)
            page.goto("about:blank")
    with serving(tmp_path, *LAB) as address:
        page.goto(address)
        page.locator("#jp-MainMenu").get_by_text("Nbgrader").click()
        expect(page.locator(".lm-Menu")).to_contain_text("Formgrader")


def test_a_slider_moves_and_leaves_a_picture_after_a_restart(page, tmp_path):
    shorten_first_lesson(tmp_path, "from autograder", "young = Node", "ranges =", "draw.slider(")
    cell = page.locator(".jp-CodeCell", has_text="draw.slider(")
    picture = cell.locator("img:visible")
    with serving(tmp_path, *LEARN) as address:
        page.goto(address)
        wait_for_kernel(page)
        choose(page, "Run", "Run All Cells")
        cell.locator(".noUi-handle").wait_for()
        expect(picture).to_have_count(1)
        still = picture.get_attribute("src")
        cell.locator(".noUi-handle").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", still, timeout=90_000)
        save(page)
        page.goto("about:blank")
    with serving(tmp_path, *LAB) as address:  # As a handout is opened.
        page.goto(address)
        error = cell.get_by_text("model not found")
        error.wait_for(state="attached")
        expect(error).to_be_hidden()
        expect(picture).to_have_attribute("src", still)
        expect(cell.get_by_text("Run this cell to bring back its slider.")).to_be_visible()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_problem_is_practised_in_its_boxes_and_found_again_after_a_restart(
    page, tmp_path, language
):
    Workspace(tmp_path / "mine").fill(language)
    call = editions.notebook("03_gini", "learner").cells[-1]
    lesson = nbformat.v4.new_notebook(cells=[call], metadata={"kernelspec": editions.KERNEL})
    nbformat.write(lesson, tmp_path / "mine" / FIRST)
    boxes, output = page.locator(".widget-text input"), page.locator(".jp-OutputArea").first
    way_back = page.locator(".cartlib-way-back:visible code").last
    all_right = _("All correct. To master this kind of problem, solve another with new numbers.")

    def run(code):
        page.locator(".jp-CodeCell .cm-content").first.fill(code)
        page.keyboard.press("ControlOrMeta+Enter")

    with serving(tmp_path, *LEARN) as address:
        page.goto(address)
        wait_for_kernel(page)
        run(call.source)
        code = way_back.inner_text()
        questions = kinds()["gini"].problem(int(re.search(r"seed=(\d+)", code)[1])).questions
        page.keyboard.press("Escape")
        page.keyboard.type("00")
        page.locator(".jp-Dialog-button.jp-mod-accept").click()
        expect(boxes.first.locator("..")).to_have_css("pointer-events", "none", timeout=90_000)
        wait_for_kernel(page)
        run(code)
        for k, question in enumerate(questions):
            boxes.nth(k).click()
            page.keyboard.type(f"{question.right:.3f}".replace(".", "。"))
        page.keyboard.press("Enter")
        expect(output).to_contain_text(all_right, timeout=90_000)
        mistake, reply = next(iter(questions[0].wrong.items()))
        boxes.first.fill(f"{mistake:.3f}")
        expect(output).not_to_contain_text(all_right, timeout=90_000)
        expect(output.get_by_text("✓")).to_have_count(len(questions) - 1)
        page.get_by_role("button", name=_("Check"), exact=True).click()
        expect(output).to_contain_text(reply, timeout=90_000)
        page.get_by_role("button", name=_("Show the working")).click()
        expect(output).to_contain_text(questions[0].why.partition("*")[0], timeout=90_000)
    assert practice_record.mastery_in(tmp_path / "mine").level("gini") == Level.STARTED


def test_a_written_answer_typed_as_the_cell_says_is_kept(page, tmp_path):
    Workspace(tmp_path / "mine").fill()
    prompts = [nbformat.v4.new_markdown_cell(editions.answer_prompt()) for _clicks in (1, 2)]
    lesson = nbformat.v4.new_notebook(cells=prompts, metadata={"kernelspec": editions.KERNEL})
    nbformat.write(lesson, tmp_path / "mine" / FIRST)
    with serving(tmp_path, *LEARN) as address:
        page.goto(address)
        wait_for_kernel(page)
        for clicks in (1, 2):  # People double-click out of habit.
            cell = page.locator(".jp-MarkdownCell").nth(clicks - 1)
            cell.locator("em").click(click_count=clicks)
            page.keyboard.press("Enter")
            expect(cell.locator(".cm-focused")).to_be_visible()
            page.keyboard.type("xx: add axis cuts")
        save(page)
    cells = nbformat.read(tmp_path / "mine" / FIRST, 4).cells
    assert ["xx: add axis cuts" in cell.source for cell in cells] == [True, True]


def test_a_wrong_gini_is_explained_and_passes_once_mended(page, address, tmp_path):
    page.goto(address)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Reading a", timeout=90_000)
    page.locator(".jp-DirListing-item", has_text="03_gini.ipynb").dblclick()
    notebook = page.get_by_role("tabpanel", name="03_gini.ipynb")
    # JupyterLab drops a cell that is run too early, and its toolbar shows "idle" too early as well.
    page.locator("#jp-main-statusbar", has_text=re.compile("Idle.*03_gini")).wait_for()

    def cell(text):
        """Scroll until the code cell with this text is drawn, and put the cursor in it."""
        editor = notebook.locator(".jp-CodeCell .cm-content", has_text=text).first
        for _step in range(60):
            if editor.is_visible():
                break
            notebook.hover()
            page.mouse.wheel(0, 400)
            page.wait_for_timeout(100)
        editor.click()

    def answer(source):
        cell("def gini(")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
        page.keyboard.press("Shift+Enter")
        cell('check("gini")')
        page.keyboard.press("ControlOrMeta+Enter")
        return notebook.locator(".jp-CodeCell", has_text='check("gini")').locator(".jp-OutputArea")

    cell("from autograder import")
    page.keyboard.press("Shift+Enter")
    feedback = answer("def gini(y):\n    p = np.mean(y == y[0])\n    return 2 * p * (1 - p)")
    expect(feedback).to_contain_text("2p(1 − p)", timeout=90_000)
    expect(feedback).to_contain_text("y = np.array(['a', 'b', 'c'])")
    expect(answer(GINI)).to_contain_text("gini passed", timeout=90_000)
    assert GINI in (tmp_path / "mine" / "my_cartlib" / "my_gini.py").read_text(encoding="utf-8")
