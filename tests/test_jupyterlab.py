"""A learner's first minutes, in a real browser."""

import os
import re
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.judge import GINI


@pytest.fixture
def address(tmp_path):
    """Run `cartlib learn`, and give the address that it prints."""
    settings = {
        name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    }
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.py").write_text(
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\nc.LabApp.news_url = None",
        encoding="utf-8",
    )
    command = [
        sys.executable,
        "-c",
        "from autograder.cli import app; app()",
        "learn",
        tmp_path / "mine",
    ]
    with psutil.Popen(
        command, env=os.environ | settings, stderr=subprocess.PIPE, text=True
    ) as server:
        found = (re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line) for line in server.stderr)
        yield next(filter(None, found))[0]
        for process in [*server.children(recursive=True), server]:
            process.kill()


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
    expect(feedback).to_contain_text("y = ['a', 'b', 'c']")
    expect(answer(GINI)).to_contain_text("gini passed", timeout=90_000)
    assert GINI in (tmp_path / "mine" / "my_cartlib" / "my_gini.py").read_text(encoding="utf-8")
