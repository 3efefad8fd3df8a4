"""Lessons and handouts in new environments: bare ones, and one with Colab's versions."""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from autograder.notebooks import editions
from autograder.portable.first_cell import LESSONS_ZIP, first_cell
from autograder.portable.requirements import for_kernel, imported_by
from autograder.syllabus import LESSONS, LIBRARY
from cartlib import draw
from tests.classroom.school import LESSON, NOTEBOOK, PURITY, School, cartlib, write_files
from tests.judge import GINI
from tests.portable import colab

pytestmark = pytest.mark.install
PROGRESS = "from autograder.cli import progress; progress()"
IMPORT_EACH = "import pkgutil, sys; [pkgutil.resolve_name(name) for name in sys.argv[1:]]"


def environment(folder, *packages):
    """The Python of an environment that has these packages and no other, not even pip."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not folder.exists():
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    install = ["uv", "--no-config", "pip", "install", "--quiet", "--exact", "--python", python]
    subprocess.run([*install, *packages], check=True)
    return python


def outputs(python, notebook, folder, *more):
    """All that a notebook shows, with more cells at its end, in a kernel of this Python."""
    spec = {"argv": [str(python), "-m", "ipykernel", "-f", "{connection_file}"]}
    spec |= {"display_name": "clean", "env": {"PIP_COMPILE": "0"}}
    write_files(python.parent, {"kernels/clean/kernel.json": spec})
    notebook.cells += map(new_code_cell, more)
    with pytest.MonkeyPatch.context() as patches:
        patches.setenv("JUPYTER_PATH", str(python.parent))
        NotebookClient(notebook, kernel_name="clean", timeout=600).execute(cwd=str(folder))
    return json.dumps([cell.get("outputs") for cell in notebook.cells], ensure_ascii=False)


def lacking(shown, *wanted):
    return [text for text in wanted if text not in shown]


@pytest.fixture(scope="module")
def portable(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    assert cartlib("learn", home, "--portable", "--lang", "zh").exit_code == 0
    return home / "portable"


@pytest.fixture
def content(tmp_path):
    (tmp_path / "content").mkdir()
    return tmp_path / "content"


def test_each_lessons_imports_work_on_its_requirements_alone(tmp_path):
    by_requirements = defaultdict(set)
    for lesson in LESSONS:
        cells = editions.notebook(lesson, "worked").cells
        modules = imported_by(cell.source for cell in cells if cell.cell_type == "code")
        by_requirements[tuple(for_kernel(modules))] |= modules
    figures = {figure.__module__ for figure in draw.lesson_figures().values()}
    for needed, modules in by_requirements.items():
        command = [environment(tmp_path / "env", *needed), "-c", IMPORT_EACH, *modules]
        subprocess.run([*command, *figures], cwd=LIBRARY.parent, check=True)


def test_a_student_works_a_homework_and_a_lesson_in_a_bare_kernel(content, tmp_path):
    python = environment(tmp_path / "env", "ipykernel")
    school = School.founded(tmp_path / "course", has_problems=True)
    chosen = ["--exercises", "gini,link_strength", "--problems", "gini_index"]
    assert school.run("compose", "week3", *chosen).exit_code == 0
    shown = {}
    for name in ("week3", LESSON):
        assert school.run("release", name).exit_code == 0
        shutil.copy(school.root / f"release/{name}.zip", content / f"{name} (1).zip")
        notebook = nbformat.read(school.root / "source" / name / f"{name}.ipynb", 4)
        for cell in notebook.cells:
            cell.source = cell.source.replace('my_id("")', 'my_id("s1")')
        again = first_cell(name, is_graded=True).source
        shown[name] = outputs(python, notebook, content, again, PURITY, 'check("gini")')
        assert lacking(shown[name], "`gini` passed", "Σp²", "the numbers for the id") == []
        assert shown[name].count("Ready.") == 2
    assert [text.count("Installing") for text in shown.values()] == [1, 0]
    assert lacking(shown[LESSON], "image/png", "image/svg+xml") == []


def test_a_learner_has_hints_practice_and_progress_in_a_bare_kernel(portable, content, tmp_path):
    cells = editions.notebook(LESSON, "learner").cells
    modules = imported_by(cell.source for cell in cells if cell.cell_type == "code")
    python = environment(tmp_path / "env", "ipykernel", *for_kernel(modules))
    shutil.copy(portable / LESSONS_ZIP, content)
    more = [GINI, 'check("gini")', 'hint("gini")', 'solution("gini")', PROGRESS]
    shown = outputs(python, nbformat.read(portable / NOTEBOOK, 4), content, *more)
    wanted = ["准备好了", "count_leaves", "提示", "def gini(", "widget-view", "○ gini_index"]
    assert lacking(shown, *wanted) == []
    assert (content / "my_cartlib/my_gini.py").exists()


def test_no_lesson_asks_for_a_restart_on_colabs_packages(portable, content, tmp_path):
    python = environment(tmp_path / "env", *colab.PINS)
    shutil.copy(portable / LESSONS_ZIP, content)
    (content / "t.csv").write_bytes("商品,价格\n苹果,10\n香蕉,12\n".encode("gbk"))
    notebook = nbformat.read(portable / NOTEBOOK, 4)
    notebook.cells.insert(0, new_code_cell("import chardet, matplotlib, pandas, rich, sklearn"))
    first_cells = [first_cell(lesson, is_graded=False).source for lesson in LESSONS]
    read = "from cartlib.spreadsheet import read_table; read_table('t.csv')"
    shown = outputs(python, notebook, content, *first_cells, read, GINI, 'check("gini")', PROGRESS)
    assert shown.count("准备好了") == 1 + len(LESSONS) and shown.count("正在安装") == 1
    assert lacking(shown, "香蕉", "widget-view", "✓ gini") == []
