"""The parts of a build that need no browser."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from typer.testing import CliRunner

from autograder import exercise_data
from autograder.cli import app
from autograder.errors import UserError
from autograder.notebooks import editions, homework
from autograder.site import libraries, prose
from autograder.site.ahead import run_ahead
from autograder.site.browser.steps import steps_needed
from autograder.site.folder import LISTING, SiteFiles
from autograder.site.slots import page_slots
from autograder.syllabus import LESSONS, exercises


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_exercise_and_question_of_a_lesson_gets_its_box(lesson):
    slots = page_slots(editions.notebook(lesson, "learner"))

    def names(role):
        return [slot.name for slot in slots if slot.role == role]

    assert names("exercise") == exercises(lesson)
    assert set(names("work_out")) == exercise_data.questions(lesson).keys()
    assert names("written") and names("practice") == [lesson]
    assert not any("Shift+Enter" in slot.cell["source"] for slot in slots if slot.role == "prose")


def test_a_homeworks_page_tells_of_no_cells_to_run():
    slots = page_slots(homework.homework_notebook("week3", ["gini"], []))
    told = " ".join(slot.blank for slot in slots if slot.role == "prose")
    assert "Each exercise is a function" in told and "cell" not in told


def test_a_statement_is_live_only_if_the_browser_can_run_it():
    cells = [
        "import numpy as np, pandas as pd\nfrom cartlib import datasets, draw, grow_tree",
        "table, rng = datasets.pruning_t0(), np.random.default_rng(0)\nunused = 1",
        "frame = pd.DataFrame(rng.random(3))",
        "tree = grow_tree(table.X, table.y)\ndraw.tree(tree)",
        "print(rng.random())",
        "print(frame.shape)",
    ]
    run = run_ahead(page_slots(new_notebook(cells=list(map(new_code_cell, cells)))), {})
    tree, number, shape = run.shown
    assert (tree.missing, number.missing, shape.missing) == ("", "", "pandas")
    assert "grow_tree" in tree.uses and not number.uses
    assert [run.steps[k].cell for k in steps_needed(run.steps, [], [tree.step])] == [0, 1, 3, 3]
    rng = next(step for step in run.steps if step.cell == 2).stored_values()["rng"]
    assert number.outputs == [{"text": f"{rng.random()}\n"}]  # It has moved on by three.


def test_a_rebuild_removes_only_its_own_files(tmp_path):
    SiteFiles({"index.html": b"old", "data/old": b""}).write(tmp_path)
    (tmp_path / "CNAME").touch()
    SiteFiles({"index.html": b"new"}).write(tmp_path)
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"CNAME", "index.html"}


def test_a_newer_cartlibs_site_is_left_alone(tmp_path):
    (tmp_path / LISTING).write_bytes(b'{"format": 2, "files": ["index.html"]}')
    (tmp_path / "index.html").write_bytes(b"newer")
    with pytest.raises(UserError, match="newer cartlib"):
        SiteFiles({"index.html": b"older"}).write(tmp_path)
    assert (tmp_path / "index.html").read_bytes() == b"newer"


def test_a_formula_is_typeset_only_in_running_text(monkeypatch):
    def typeset(_function, calls, _label):
        return [[f'<b class="katex">{latex}</b>' for latex, _is_displayed in calls[0][0]]]

    monkeypatch.setattr(prose, "cached_map", typeset)
    cell = {"source": "## On $a$\n\n    echo $b$\n\n![$c$](plot.png) `$d$`"}
    page = prose.render_prose({7: cell}, {"plot.png": b"picture"})[7]
    assert page.count("katex") == 1 and prose.sections_in(page) == [("section-7-0", "On a")]
    assert "echo $b$" in page and 'alt="$c$"' in page and "<code>$d$</code>" in page


def test_a_library_with_other_bytes_is_refused(monkeypatch):
    def fetch(_part, _runtime, _arguments, scratch):
        (folder := scratch / "npm/registry/crelt/1.0.7").mkdir(parents=True)
        (folder / "index.js").write_bytes(b"changed")

    monkeypatch.setattr(libraries.runtime, "fetch", lambda: None)
    monkeypatch.setattr(libraries.runtime, "run_deno", fetch)
    pinned = libraries.hash_of_packages({"crelt": {"index.js": b"original"}})
    with pytest.raises(UserError, match="wrong hash"):
        libraries.fetch_from_npm({"crelt": ("1.0.7", "index.js")}, pinned)


def test_the_command_refuses_someone_elses_folder_at_once(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    done = CliRunner().invoke(app, ["site", str(tmp_path), "--lang", "zh", "--other", "../"])
    assert done.exit_code == 2 and "新目录" in done.output
    assert (tmp_path / "index.html").read_bytes() == b"mine"
