"""How long `cartlib grade` takes: beside plain nbgrader, in both sandboxes, and a second time.

    python benchmarks/grading.py                       # the table of docs/figures.md
    python benchmarks/grading.py --size 20 --sample 2  # a quick look
    python benchmarks/grading.py --large 1000          # instead, how the time grows with the class

Every student's code is different, so that nothing is judged once for two of them.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp
from typing import Annotated, NamedTuple

import nbformat
import psutil
import typer
from joblib import cpu_count
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from autograder.classroom.course import CONFIG
from autograder.classroom.example import filled_in, reference
from autograder.exercises import exercise
from autograder.judge.wasm import runtime
from autograder.syllabus import exercises

LESSON = "06_pruning"
CLASSES = {"All right": 0.0, "With mistakes": 0.2}
"""The share of each class's functions that are wrong."""
PLAIN_CONFIG = 'c.CourseDirectory.course_id = "cartlib"\n'


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak, over time, of the resident memory of all its processes together."""
    cpu: float
    """Seconds, of all its processes. On a busy machine this is the fairer measure."""


def run(folder: Path, program: str, *arguments: str) -> Cost:
    command = [str(shutil.which(program, path=Path(sys.executable).parent)), *arguments]
    start, peak, cpu = time.perf_counter(), 0, 0.0
    with TemporaryFile() as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):  # One may end as we look.
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu = max(cpu, sum(sum(member.cpu_times()[:4]) for member in family))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.5)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{program} {arguments[0]} failed:\n{log.read().decode()[-3000:]}")
    return Cost(time.perf_counter() - start, peak / 2**20, cpu)


def worked_handout(course: Path) -> nbformat.NotebookNode:
    """The solved handout with its outputs, so that submissions are of a realistic size."""
    folder = course / "release" / LESSON
    handout = nbformat.read(folder / f"{LESSON}.ipynb", as_version=4)
    solved = filled_in(handout, {name: reference(name) for name in exercises(LESSON)})
    return NotebookClient(nbformat.from_dict(solved), timeout=600).execute(cwd=str(folder))


def answer(name: str, student: int, wrong_share: float) -> str:
    """The reference or a known mistake, with a line that no other student has."""
    rng = random.Random(f"{name} {student}")
    is_wrong = rng.random() < wrong_share
    mistake = rng.choice(exercise(name).mistakes)
    code = mistake.as_answer(name) if is_wrong else reference(name)
    return re.sub(rf"(?s)(def {name}\(.*?:\n)", rf"\1    _student = {student}\n", code, count=1)


def write_class(folder: Path, handout: nbformat.NotebookNode, size: int, wrong: float) -> None:
    """A folder of submissions, laid out as nbgrader wants them."""
    for student in range(size):
        answers = {name: answer(name, student, wrong) for name in exercises(LESSON)}
        path = folder / f"student{student:04}" / LESSON / f"{LESSON}.ipynb"
        path.parent.mkdir(parents=True)
        notebook = filled_in(handout, answers | {"written": "An answer."})
        path.write_text(json.dumps(notebook), encoding="utf-8")


def new_course(template: Path) -> Path:
    return shutil.copytree(template, Path(mkdtemp(dir=template.parent), "course"))


def grade(course: Path, download: Path) -> Cost:
    return run(course, "cartlib", "grade", LESSON, str(download))


def plain(template: Path, download: Path, sample: int) -> tuple[Cost, dict[str, float]]:
    """Plain nbgrader's cost for a class, and its scores for the sample that it grades.

    It takes one student after another, on one core, so a sample gives its cost for the class. To
    save time, each core grades a share of the sample. So that waiting for a core cannot count
    against nbgrader, its time is the lesser of the clock's and the CPU's.
    """
    students = sorted(download.iterdir())
    courses = [new_course(template) for _core in range(min(cpu_count(), sample))]
    for k, student in enumerate(students[:sample]):
        shutil.copytree(student, courses[k % len(courses)] / "submitted" / student.name)
    for course in courses:
        (course / CONFIG).write_text(PLAIN_CONFIG, encoding="utf-8")
    with ThreadPoolExecutor(len(courses)) as pool:
        shares = list(pool.map(autograde_and_feedback, courses))
    start = autograde_and_feedback(courses[0])  # Now it has nothing to do but start.
    scale = len(students) / sample
    seconds = start.seconds + scale * sum(share.seconds - start.seconds for share in shares)
    cpu = start.cpu + scale * sum(share.cpu - start.cpu for share in shares)
    cost = Cost(min(seconds, cpu), max(share.megabytes for share in shares), cpu)
    return cost, {student: score for c in courses for student, score in scores(c).items()}


def autograde_and_feedback(course: Path) -> Cost:
    steps = [run(course, "nbgrader", step, LESSON) for step in ("autograde", "generate_feedback")]
    seconds, megabytes, cpu = zip(*steps, strict=True)
    return Cost(sum(seconds), max(megabytes), sum(cpu))


def scores(course: Path) -> dict[str, float]:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "cartlib") as gradebook:
        return {s.student_id: s.score for s in gradebook.assignment_submissions(LESSON)}


def print_row(work: str, cost: Cost, against: str = "", peer: Cost | None = None) -> None:
    by_clock = f"{cost.seconds / peer.seconds:.3g} of {against}" if peer else ""
    by_cpu = f"{cost.cpu / peer.cpu:.3g}" if peer else ""
    figures = f"{cost.seconds:,.1f} s | {by_clock} | {cost.cpu:,.1f} s | {by_cpu}"
    print(f"| {work} | {figures} | {cost.megabytes:,.0f} MB |", flush=True)


def compare(template: Path, downloads: dict[str, Path], sample: int) -> None:
    runtime.fetch()  # That is done once on a machine, so it is not timed.
    print("| Work | By the clock | Ratio | CPU time | Ratio | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    agreements = []
    for name, download in downloads.items():
        peer, theirs = plain(template, download, sample)
        landlock, wasm = new_course(template), new_course(template)
        with (wasm / CONFIG).open("a", encoding="utf-8") as config:
            print('c.Cartlib.sandbox = "wasm"', file=config)
        print_row(f"{name}: plain nbgrader", peer)
        print_row("Landlock", first := grade(landlock, download), "nbgrader", peer)
        print_row("WebAssembly", grade(wasm, download), "Landlock", first)
        print_row("Landlock again", grade(landlock, download), "the first", first)
        ours = scores(landlock).items()
        same = [len(ours & others.items()) for others in (theirs, scores(wasm))]
        agreements.append(
            f"{name}: Landlock's score is nbgrader's for {same[0]} of {sample} students, "
            f"and WebAssembly's for {same[1]} of {len(ours)}."
        )
    print(*agreements, sep="\n")


def main(
    size: Annotated[int, typer.Option(help="How many students a class has.")] = 100,
    sample: Annotated[int, typer.Option(help="How many of them nbgrader grades.")] = 20,
    large: Annotated[int, typer.Option(help="Compare only with a class of this size.")] = 0,
) -> None:
    print(f"{LESSON}, {size} students, {cpu_count()} cores", flush=True)
    with TemporaryDirectory() as temporary:
        template = Path(temporary, "course")
        run(Path(temporary), "cartlib", "teach", template.name)
        run(template, "cartlib", "release", LESSON)
        handout = worked_handout(template)

        def download(students: int, wrong: float) -> Path:
            write_class(folder := Path(mkdtemp(dir=temporary)), handout, students, wrong)
            return folder

        if large:
            wrong = max(CLASSES.values())
            small, big = (grade(new_course(template), download(n, wrong)) for n in (size, large))
            print_row(f"{large} students", big, f"{size} students", small)
        else:
            compare(template, {name: download(size, w) for name, w in CLASSES.items()}, sample)


if __name__ == "__main__":
    typer.run(main)
