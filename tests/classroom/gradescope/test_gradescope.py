"""The autograder zip, unpacked into Gradescope's folders, and compared with `cartlib grade`."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace
from zlib import crc32

import psutil
import pytest

from autograder import exercise_data
from autograder.classroom.example import answer_problems
from autograder.classroom.gradescope import run
from autograder.classroom.problem_pools import read_pool
from autograder.judge.running import budget, runner
from autograder.judge.worker.values import decode
from autograder.problems import display
from tests.classroom.own import Own, answer, checks
from tests.classroom.school import LESSON, NOTEBOOK, PURITY, School, cell_of, write_files

ANN = {"email": "ann@example.com", "sid": "0075", "name": "Ann Example"}
MARKUP = "<script>alert(1)</script>"
RIGHT_DOUBLE = "def double(x):\n    return 2 * x"


class Gradescope:
    def __init__(self, archive, root):
        self.root = root
        shutil.unpack_archive(archive, root / "source")

    def upload(self, files, users=(ANN,)):
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        write_files(self.root / "submission", files)
        write_files(self.root, {"submission_metadata.json": {"users": list(users)}})

    def results(self):
        found = json.loads((self.root / "results/results.json").read_bytes())
        return found | {"tests": {test["name"]: test for test in found["tests"]}}

    def mark(self, files, users=(ANN,)):
        self.upload(files, users)
        run.write_results(self.root)
        return self.results()


def scores(results):
    return {name: test["score"] for name, test in results["tests"].items() if "score" in test}


def seen_at_once(results):
    """Gradescope shows no total while any test is hidden."""
    tests = results["tests"].values()
    assert "output" not in results and results["stdout_visibility"] == "hidden"
    assert {test["visibility"] for test in tests} == {"visible", "after_published"}
    return [test for test in tests if test["visibility"] == "visible"]


@pytest.fixture(scope="module")
def own(template, tmp_path_factory):
    """The lesson with its problems, and with a question and hidden tests of the instructor's."""
    school = School.founded(tmp_path_factory.mktemp("gradescope") / "course", has_problems=True)
    tests = checks("doubled", 3, "assert double(1) == 2", "assert double(4321) == 8642")
    own = Own(school, LESSON, [answer("double", "return 2 * x", "def double(x):"), tests])
    school.configure("c.Cartlib.sandbox = False")
    assert "by hand: 2." in school.run("release", LESSON, "--gradescope").output
    school.configure("c.Cartlib.sandbox = True")
    own.archive = school.root / "gradescope/03_gini-autograder.zip"
    return own


@pytest.fixture(scope="module")
def site(own, tmp_path_factory):
    return Gradescope(own.archive, tmp_path_factory.mktemp("autograder"))


def work(own, id="75", off_by=0, double=RIGHT_DOUBLE, **answers):
    notebook = own.school.notebook(**answers)
    paths = (own.school.root / "records" / LESSON / "problems").iterdir()
    pools = {pool.kind: pool for pool in map(read_pool, paths)}
    answer_problems(notebook, id, pools, lambda question: f"{question.right + off_by:.4f}")
    cell_of(notebook, "double")["source"] = double
    cell_of(notebook, "written")["source"] = MARKUP
    return notebook


def test_the_scripts_are_at_the_root_and_can_be_run(own):
    with zipfile.ZipFile(own.archive) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)


def test_the_marks_and_diagnoses_are_those_of_grade(own, site):
    raises = f"def double(x):\n    raise ValueError({MARKUP!r})"
    notebook = work(own, double=raises, gini=PURITY)
    found, row = site.mark({"any name.ipynb": notebook}), own.grade(**{"75": notebook})["75"]
    rulings = own.school.stored("75").result.rulings
    assert scores(found) == {name: float(row[name]) for name in rulings}
    assert all(found["tests"][name]["output"] == rulings[name].html for name in rulings)
    assert scores(found)["gini"] == 0 < found["score"] == sum(scores(found).values())
    assert "Σp²" in str(seen_at_once(found))
    marked_up = [test for test in found["tests"].values() if "<script>" in test["output"]]
    assert [(t["name"], t["output_format"]) for t in marked_up] == [
        ("written: marked by hand", "text")
    ]
    assert "&lt;script&gt;" in found["tests"]["doubled"]["output"]


def test_nothing_shown_at_once_tells_a_right_answer_from_a_guess(own, site):
    public = [decode(case.inputs)[0] for case in exercise_data.bank("gini").cases]
    known = sorted({crc32(str(y.tolist()).encode()) for y in public})
    fitted = f"""from zlib import crc32
def gini(y):
    assert crc32(str(y.tolist()).encode()) in {known}
    return 1 - sum(np.mean(y == k) ** 2 for k in set(y))"""
    right = site.mark({NOTEBOOK: work(own)})
    guess = work(own, off_by=7, double="def double(x):\n    return 2", gini=fitted)
    guessed = site.mark({NOTEBOOK: guess})
    lost = {name for name, score in scores(guessed).items() if score < scores(right)[name]}
    assert lost == {"gini", "doubled", *(n for n in scores(right) if n.startswith("problem_"))}
    assert seen_at_once(guessed) == seen_at_once(right)
    assert not any("score" in test for test in seen_at_once(right))
    assert "4321" not in str(guessed)


def test_anothers_id_is_held_for_review_and_the_student_is_told(own, site):
    files, bo = {NOTEBOOK: work(own, id="bo")}, {"email": "bo@example.com", "sid": None}
    held = site.mark(files)
    assert not any(name.startswith("problem_") for name in scores(held))
    assert (
        len(held["extra_data"]["needs_review"])
        == str(held["tests"].keys()).count("NOT GRADED")
        == 2
    )
    assert "0075" in held["tests"]["Your id"]["output"]
    group = site.mark(files, [ANN, bo])
    assert group["score"] > held["score"] and "Your id" not in group["tests"]


@pytest.mark.parametrize("is_answered", [False, True])
def test_the_working_for_a_classmates_id_is_never_shown(own, site, is_answered):
    notebook = work(own, id="bo", double="def double(x):\n    return x + x")
    if not is_answered:
        notebook = json.loads(re.sub(r"(?<=\b[a-z]=)-?\d+\.\d{4}", "...", json.dumps(notebook)))
    bo = {"email": "bo@example.com", "sid": None}
    seen_by_ann, seen_by_bo = (site.mark({NOTEBOOK: notebook}, [user]) for user in (ANN, bo))
    paths = (own.school.root / "records" / LESSON / "problems").iterdir()
    questions = [q for pool in map(read_pool, paths) for q in pool.problem("bo").questions]
    for results, is_shown in [(seen_by_ann, False), (seen_by_bo, True)]:
        outputs = " ".join(test["output"] for test in results["tests"].values())
        assert {display.as_html(question.why) in outputs for question in questions} == {is_shown}
    assert str(seen_by_ann).count("The working is not shown") == (0 if is_answered else 2)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No notebook"),
        ({"work.pdf": "%PDF"}, "work.pdf"),
        ({NOTEBOOK: '{"cells": [{'}, "cut off"),
        ({NOTEBOOK: {"cells": [], "metadata": {"cartlib": {"lesson": "04_growing"}}}}, "Wrong"),
    ],
)
def test_a_wrong_upload_is_not_graded_and_says_so(site, files, cause):
    found = site.mark(files)
    (told,) = seen_at_once(found)
    assert told["name"] == "NOT GRADED" and cause in told["output"] and not scores(found)


def test_code_can_neither_read_the_source_nor_write_the_results(own, site):
    """Each function is right only if it is refused. The course had its sandbox switched off."""
    secret, planted = site.root / "source/course/cartlib-course.json", site.root / "results/mine"
    tries = [f"open({str(secret)!r})", f"open({str(planted)!r}, 'w')"]
    guard = "".join(
        f"\n    try:\n        return {t}\n    except OSError:\n        pass" for t in tries
    )
    gini = f"def gini(y):{guard}\n    return 1 - sum(np.mean(y == k) ** 2 for k in set(y))"
    found = site.mark(
        {NOTEBOOK: work(own, double=f"def double(x):{guard}\n    return 2 * x", gini=gini)}
    )
    assert scores(found)["gini"] and scores(found)["doubled"]
    assert secret.exists() and not planted.exists()


def test_a_module_beside_the_notebook_is_there_for_the_instructors_tests(own, site):
    files = {NOTEBOOK: work(own, double="from mine import double"), "mine.py": RIGHT_DOUBLE}
    assert scores(site.mark(files))["doubled"] == 3


def test_no_code_is_run_twice(own, site, monkeypatch):
    jobs, execute = [], runner.execute
    monkeypatch.setattr(runner, "execute", lambda job: jobs.append(job) or execute(job))
    shutil.rmtree(site.root / "source/course/records" / LESSON / "rulings", ignore_errors=True)
    site.mark({NOTEBOOK: work(own, gini=PURITY)})
    ran = [json.dumps([job.exercise, repr(job.steps)]) for job in jobs]
    assert len(ran) == len(set(ran)) > 6


def test_a_slow_part_is_left_for_review_and_the_others_are_marked_in_time(own, site, monkeypatch):
    """The budget's clock runs only while the slow answer does, a thousand times too fast."""
    clock, execute = SimpleNamespace(now=time.monotonic() + 10**6), runner.execute

    def slowly(job):
        if "slow_one" not in repr(job.steps):
            return execute(replace(job, deadline=math.inf))
        seconds, clock.now = job.deadline - clock.now, job.deadline
        return execute(replace(job, deadline=time.monotonic() + seconds / 1000))

    start, slow = clock.now, "def gini(y):\n    slow_one = 1\n    while True: pass"
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(runner, "execute", slowly)
    found = site.mark({NOTEBOOK: work(own, gini=slow)})
    assert "not enough time" in found["tests"]["gini: NOT GRADED, needs review"]["output"]
    assert scores(found)["gini_index"] and scores(found)["doubled"]
    assert 0 < clock.now - start < 10 * 60


def peak_memory(process):
    """Of a process and its descendants together, with shared pages counted once."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.02)
    return peak


@pytest.mark.install
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux.")
def test_the_zip_sets_itself_up_and_marks_within_768_mb(own, site, tmp_path):
    there = Gradescope(own.archive, tmp_path)
    cache = subprocess.check_output(["uv", "cache", "dir"], text=True).strip()
    others = [p for p in os.environ["PATH"].split(os.pathsep) if not p.startswith(sys.prefix)]
    environment = os.environ | {"AUTOGRADER_ROOT": str(tmp_path), "UV_CACHE_DIR": cache}
    environment |= {"PATH": os.pathsep.join(others), "UV_COMPILE_BYTECODE": "0"}
    subprocess.run(["bash", tmp_path / "source/setup.sh"], env=environment, check=True)
    command = ["bash", tmp_path / "source/run_autograder"]
    hog = "def double(x):\n    kept = []\n    while True:\n        kept.append(b'x' * 2**20)"
    config, usual = tmp_path / "source/course/nbgrader_config.py", work(own, gini=PURITY)
    for notebook, sandbox in [(usual, True), (work(own, double=hog), True), (usual, "wasm")]:
        config.write_text(f"get_config().Cartlib.sandbox = {sandbox!r}", encoding="utf-8")
        cache = config.parent / "records" / LESSON / "rulings"
        shutil.rmtree(cache, ignore_errors=True)  # Each upload gets a new container.
        there.upload({NOTEBOOK: notebook})
        peak = peak_memory(psutil.Popen(command, env=environment))
        print(f"Peak: {peak / 2**20:.0f} MB")
        assert peak < 768 * 2**20
        assert scores(there.results()) == scores(site.mark({NOTEBOOK: notebook}))
    (tmp_path / "submission_metadata.json").unlink()
    assert subprocess.run(command, env=environment, capture_output=True).returncode
    assert "did not finish" in there.results()["tests"]["NOT GRADED"]["output"]
