"""Stock nbgrader and we mark the same untidy notebooks. We may be fairer, and never harsher.

For a longer sweep, set CARTLIB_SWEEP to a number of assignments, and run with `-m slow -s`.
"""

import os
import random
import shutil
from collections import Counter

import pytest
from nbgrader.api import Gradebook

from autograder.syllabus import LIBRARY
from tests.classroom.marking.own_tests import generated
from tests.classroom.marking.own_tests.generated import EARLIER, HABITS, MAGIC, POINTS, SCRATCH
from tests.classroom.own import Own
from tests.classroom.school import School, write_files

SWEEP = range(1, 1 + int(os.environ.get("CARTLIB_SWEEP", 2)))
CLASSES = [(0, 3), *(pytest.param(seed, 10, marks=pytest.mark.slow) for seed in SWEEP)]
QUESTIONS = 12


def stock_marks(own, files, root):
    """Each student's points by test, from a course that has nothing of ours."""
    shutil.copytree(own.path.parent, root / "source" / "hw")
    write_files(root, {"nbgrader_config.py": "c.CourseDirectory.course_id = 'cartlib'"})
    write_files(root / "submitted", files)
    for command in ("generate_assignment", "autograde"):
        School(root).shell("nbgrader", command, "hw")
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "cartlib") as gradebook:
        students = {name.partition("/")[0] for name in files}
        graded = {who: gradebook.find_submission_notebook("hw", "hw", who) for who in students}
        return {who: {g.name: g.score for g in found.grades} for who, found in graded.items()}


def reason_for_more(questions, answers, k):
    """Why question k may earn more here than in nbgrader, if it may."""
    reasons = [HABITS[answers[each.id].habit].reason for each in questions[: k + 1]]
    if reasons[k] or SCRATCH in reasons:
        return reasons[k] or SCRATCH
    if questions[k].builds_on:
        return EARLIER
    # nbgrader lets a test overwrite a name that the student's function still needs.
    return SCRATCH if answers[questions[k].id].habit.startswith("a shared name") else ""


@pytest.mark.parametrize(("seed", "students"), CLASSES)
def test_no_mark_is_below_nbgraders_and_none_is_above_without_a_reason(
    school, tmp_path, seed, students
):
    rng = random.Random(seed)
    cells, questions = generated.assignment(rng, QUESTIONS)
    own = Own(school, "hw", cells)
    write_files(own.path.parent, generated.FILES)
    work = {f"s{k}": generated.submission(rng, own.handout, questions) for k in range(students)}
    files = {
        f"{who}/hw/{name}": content
        for who, (notebook, answers) in work.items()
        for name, content in {"hw.ipynb": notebook, **generated.other_files(answers)}.items()
    }
    assert len(files) > students
    ours, theirs = own.grade_files(files), stock_marks(own, files, tmp_path / "stock")
    tally, faults = Counter(), []
    for who, (_notebook, answers) in work.items():
        has_magic = any(HABITS[each.habit].reason == MAGIC for each in answers.values())
        for k, question in enumerate(questions):
            mark, stock = ours[who][f"test{k}"], theirs[who][f"test{k}"]
            deserved = POINTS if answers[question.id].is_right else question.if_wrong
            if mark == "pending":
                outcome = "left to a person" if has_magic else ""
            elif float(mark) == stock:
                outcome = "the same"
            else:
                is_fairer = stock < float(mark) <= deserved
                outcome = reason_for_more(questions, answers, k) if is_fairer else ""
            tally[outcome] += 1
            if not outcome:
                faults.append((who, k, answers[question.id], mark, stock))
    print(dict(tally))
    assert not faults
    assert tally["the same"] > tally.total() / 2


def test_the_manual_lists_every_reason():
    manual = (LIBRARY.parent / "docs" / "grading.md").read_text(encoding="utf-8")
    assert [reason for reason in [*generated.REASONS, MAGIC] if reason not in manual] == []
