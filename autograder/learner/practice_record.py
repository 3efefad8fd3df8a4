"""A learner's record of practice, and the two buttons that add to it: Check, and Show the working.

A notebook and the site share this module.
"""

from collections.abc import Sequence
from pathlib import Path

from autograder import storage
from autograder.judge.report import Report
from autograder.problems.marking import mark
from autograder.problems.mastery import Level, Mastery
from autograder.problems.problem import Problem
from cartlib.i18n import _

FILE = ".cartlib-practice.json"
UNSAVED = Mastery()
"""The record outside a workspace, which lasts for as long as the kernel runs."""


def mastery_in(workspace: Path | None) -> Mastery:
    """The record, read afresh because two notebooks may be open."""
    if workspace is None:
        return UNSAVED
    advice = _("{path} is damaged. Delete it to start your record of practice afresh.")
    return storage.load(workspace / FILE, Mastery, advice) or Mastery()


def record_try(problem: Problem, workspace: Path | None, is_right: bool) -> Mastery:
    """The record after a try. A look at the working counts as a wrong try."""
    mastery = mastery_in(workspace)
    mastery.add_try(problem, is_right)
    if workspace:
        storage.save(workspace / FILE, mastery)
    return mastery


def check_answers(
    problem: Problem, answers: Sequence[object], workspace: Path | None
) -> tuple[list[Report], Report | None]:
    """A reply to each question, and a closing message if every answer is right.

    A blank or a slip in rounding is not a try.
    """
    given = iter(answers)
    markings = [mark(question, next(given, ...)) for question in problem.questions]
    statuses, replies = {m.status for m in markings}, [m.report for m in markings]
    if statuses & {"mistake", "wrong"}:
        record_try(problem, workspace, is_right=False)
    if statuses != {"right"}:
        return replies, None
    mastery = record_try(problem, workspace, is_right=True)
    if not mastery.first_try(problem):
        text = _("All correct. Only a first try counts towards mastery, so take new numbers next.")
    elif mastery.level(problem.kind) == Level.MASTERED:
        text = _("All correct, and you have mastered this kind of problem.")
    else:
        text = _("All correct. To master this kind of problem, solve another with new numbers.")
    return replies, Report(text, "passed")
