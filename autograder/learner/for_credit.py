"""The functions that an assignment's problems call: `my_id`, `my_problem` and `my_answers`."""

import gzip
import json
import os
import sys
from dataclasses import dataclass, field
from typing import Any

from autograder import exercise_data
from autograder.judge.report import Report
from autograder.judge.worker.values import decode, encode
from autograder.learner.notebook import CELLS, show_report
from autograder.problems import typed, variants
from autograder.problems.problem import Statement
from cartlib.i18n import _


@dataclass
class Session:
    id: str = ""
    shown_for: dict[str, str] = field(default_factory=dict)
    """By the kind of problem: the id whose numbers were last shown."""


SESSION = Session()


def my_id(_id: object = "", /) -> None:
    """Say who you are. Your id picks the numbers of your problems."""
    found, earlier = typed.ids_in(this_cell()), SESSION.id
    SESSION.id = found[-1] if found else ""
    if not SESSION.id:
        show_report(Report(_("Type your id between the quotes, and run this cell."), "not_started"))
    elif earlier and variants.plain_id(earlier) != variants.plain_id(SESSION.id):
        text = _(
            "Your id is now `{id}`, not `{earlier}`, so your numbers have changed. "
            "Run each problem's cell again, and work it with the new numbers."
        )
        show_report(Report(text.format(id=SESSION.id, earlier=earlier), "failed"))
    else:
        text = _("Your id is `{id}`. Check it now: another id gets other numbers.")
        show_report(Report(text.format(id=SESSION.id)))


def my_problem(kind: str) -> None:
    """Show a problem with your own numbers."""
    from IPython.display import HTML, display

    from autograder.problems.display import prompts, setting

    if not SESSION.id:
        show_report(no_id())
        return
    stored = stored_statement(kind)
    statement: Statement = decode(stored)
    caption = _("These are the numbers for the id `{id}`.").format(id=SESSION.id)
    if not exercise_data.is_handout():
        caption = _(
            "These numbers are only a sample. For your own, open this notebook in the folder that "
            "was handed out."
        )
    note = Report(caption, "note" if exercise_data.is_handout() else "failed")
    page = f"{note._repr_html_()}<br>" + setting(statement) + "".join(prompts(statement))
    stamp = {"kind": kind, "id": SESSION.id, "variant": variants.variant_digest(stored)}
    display(HTML(f'<div class="mathjax_ignore">{page}</div>'), metadata={variants.STAMP: stamp})
    SESSION.shown_for[kind] = SESSION.id


def my_answers(kind: str, /, **values: object) -> None:
    """Say how your answers will be read. Whether they are right, you learn from the feedback."""
    from autograder.problems.display import letter

    if os.environ.get("NBGRADER_VALIDATING") and all(value is ... for value in values.values()):
        # Validate shows a cell's stderr. Without any, it would call a blank "Partial credit".
        print(_("This problem is not answered."), file=sys.stderr)
    if not SESSION.id:
        show_report(no_id())
        return
    letters = [letter(k) for k in range(len(decode(stored_statement(kind)).prompts))]
    if not (found := typed.answers_in(this_cell(), kind)):
        text = _(
            "Your answers cannot be read. Keep `my_answers(…)` as it was, and change only the dots."
        )
        show_report(Report(text, "failed"))
        return
    answers = dict.fromkeys(letters, "") | found[-1]
    lines = [how_it_is_read(name, answers[name], values.get(name)) for name in letters]
    extra = [name for name in answers if name not in letters and answers[name] != ""]
    faults = [_("There is no question ({letter}). Remove it.").format(letter=n) for n in extra]
    if variants.plain_id(SESSION.shown_for.get(kind, SESSION.id)) != variants.plain_id(SESSION.id):
        faults.append(_("The problem above shows another id's numbers. Run its cell again."))
    if faults or None in answers.values():
        show_report(Report("\n\n".join(faults + lines), "failed"))
    elif any(answers.values()):
        last = _(
            "This cell does not say whether your answers are right. Save the notebook to keep them."
        )
        show_report(Report("\n\n".join([*lines, last])))
    else:
        text = _("Put each answer in place of its three dots, and run this cell.")
        show_report(Report(text, "not_started"))


def how_it_is_read(letter: str, answer: str | None, value: object) -> str:
    """A line on how one answer is read. `value` is the answer as Python evaluated it."""
    if answer:
        text = _("({letter}) is read as `{answer}`.")
    elif answer == "":
        text = _("({letter}) has no answer yet.")
    elif isinstance(value, int | float) and not isinstance(value, bool):
        text = _("({letter}) cannot be read from this cell alone. Type the number itself: {value}")
    else:
        text = _("({letter}) cannot be read. Give a number such as `0.25`, or a fraction: `1/4`.")
    return text.format(letter=letter, answer=answer, value=value)


def no_id() -> Report:
    return Report(_("First type your id in the cell with `my_id`, and run it."), "not_started")


def this_cell() -> str:
    return CELLS[-1] if CELLS else ""


def stored_statement(kind: str) -> Any:
    """The student's variant. Outside a handout, as in the instructor's source, it is a sample."""
    if exercise_data.is_handout():
        path = variants.STATEMENTS / f"{kind}.json.gz"
        if path.exists():
            pool = json.loads(gzip.decompress(path.read_bytes()))
            return pool[variants.position(SESSION.id, kind, len(pool))]
    else:
        from autograder.exercises import kinds

        if kind in kinds():
            return encode(kinds()[kind].problem(variants.plain_id(SESSION.id)).statement)
    text = _("There is no problem called {name!r} here. Change only the answers, not the name.")
    raise ValueError(text.format(name=kind))
