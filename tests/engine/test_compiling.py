"""The engine is compiled once, and numba is loaded only to grow or use a tree."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cartlib.engine.loops import compiling

FIT = """
from cartlib.estimators import ForestClassifier, TreeClassifier
X, y = [[k % 7, k % 3] for k in range(30)], [k % 7 > 2 for k in range(30)]
models = TreeClassifier(alpha="cv"), ForestClassifier(n_jobs=2)
print(*(model.fit(X, y).score(X, y) for model in models))
"""


def python(program, **environment):
    command, pipe = [sys.executable, "-c", program], subprocess.PIPE
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=pipe, stderr=pipe, text=True
    )


@pytest.mark.install
def test_of_two_first_users_one_compiles_and_says_so(tmp_path):
    pair = [python(FIT, NUMBA_CACHE_DIR=str(tmp_path)) for _user in range(2)]
    (out, said), (same_out, also_said) = (user.communicate(timeout=600) for user in pair)
    assert out == same_out == "1.0 1.0\n"
    assert len((said + also_said).splitlines()) == 1
    assert "compiling" in said + also_said


@pytest.mark.install
def test_worker_processes_load_the_loops_and_write_nothing_in_the_install():
    program = f"""{FIT}
from sklearn.model_selection import cross_val_score
print(*cross_val_score(TreeClassifier(), X, y, cv=2, n_jobs=2))"""
    install = Path(compiling.__file__).parents[2]
    before = set(install.rglob("*.nb[ci]"))
    assert python(program).communicate(timeout=600) == ("1.0 1.0\n1.0 1.0\n", "")
    assert set(install.rglob("*.nb[ci]")) == before


@pytest.mark.parametrize("plain", ["0", "1"])
def test_a_later_process_compiles_nothing_and_plain_python_agrees(plain):
    program = f"import warnings; warnings.simplefilter('ignore', RuntimeWarning){FIT}"
    assert python(program, NUMBA_DISABLE_JIT=plain).communicate(timeout=600) == ("1.0 1.0\n", "")


@pytest.mark.parametrize("edited", ["scans", "questions", "settings", "ties"])
def test_the_cache_is_outside_the_install_and_changes_with_any_loop(edited, tmp_path, monkeypatch):
    monkeypatch.setattr(compiling.numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiling, "user_cache_path", lambda: tmp_path)
    first, read = compiling.cache_folder(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) * (1 + (path.stem == edited)))
    assert first.parent == compiling.cache_folder().parent == tmp_path / "cartlib"
    assert first != compiling.cache_folder()


def test_importing_and_checking_load_no_numba():
    program = """import sys, cartlib, cartlib.estimators
from tests.judge import GINI, verdict
print(verdict(GINI).status, "numba" in sys.modules)"""
    root = str(Path(__file__).parents[2])
    assert python(program, PYTHONPATH=root).communicate(timeout=600)[0] == "passed False\n"
