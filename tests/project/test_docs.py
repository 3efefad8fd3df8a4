"""The manual's examples run, its links lead somewhere, and its diagnosis is a real one."""

import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.syllabus import LESSONS
from cartlib.i18n import set_language
from cartlib.textbook import classification
from tests.judge import verdict

ROOT = Path(__file__).parents[2]
READMES = {"en": ROOT / "README.md", "zh": ROOT / "README.zh.md"}
PAGES = [*READMES.values(), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def slow_if_it_grades(page):
    grades = "cartlib grade" in "".join(blocks(page, "sh"))
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * grades)


@pytest.mark.parametrize("page", [slow_if_it_grades(page) for page in PAGES])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("autograder.cli.run_jupyterlab", lambda *_arguments: None)
    monkeypatch.setattr("autograder.classroom.problem_pools.POOL_SIZE", 40)
    namespace = {}
    for code in blocks(page, "python"):
        exec(code, namespace)
    for line in "".join(blocks(page, "sh")).splitlines():
        match shlex.split(re.sub(r".*uv run( --no-dev)?", "", line), comments=True):
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["cartlib", *arguments]:
                result = CliRunner().invoke(app, arguments, catch_exceptions=False)
                assert result.exit_code == 0, result.output


def test_the_example_of_a_new_exercise_makes_a_bank(tmp_path, monkeypatch):
    function, *definitions = blocks(ROOT / "docs" / "adding.md", "py")
    namespace = vars(classification).copy()
    exec(function, namespace)
    monkeypatch.setattr("cartlib.error_rate", namespace["error_rate"], raising=False)
    (tmp_path / "new_exercise.py").write_text("\n".join(definitions), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert len(import_module("new_exercise").ERROR_RATE.bank(seed=0).cases) >= 10


@each_page
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("language", READMES)
def test_the_readme_shows_a_real_diagnosis_and_links_every_lesson(language):
    set_language(language)
    code, shown = blocks(READMES[language], "py")[0], blocks(READMES[language], "text")[0]
    assert shown.split() == f"✗ {verdict(code).message}".split()
    assert all(
        f"{lesson}.ipynb)" in READMES[language].read_text(encoding="utf-8") for lesson in LESSONS
    )
