"""A fresh problem in a notebook, with a box for each answer and the working on request."""

import asyncio
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from IPython.display import display
from ipywidgets import HTML, Button, HBox, Text, VBox

from autograder import own_package
from autograder.exercises import kinds
from autograder.exercises.problem_kit import Kind
from autograder.exercises.topics import kinds_of
from autograder.judge.subscripts import typeset_text
from autograder.learner.practice_record import check_answers, mastery_in, record_try
from autograder.problems import display as pages
from autograder.syllabus import LESSONS, exercises
from cartlib.draw.sliders import WidgetWithStill
from cartlib.i18n import _, get_language

SEEDS = 10**6
TYPING_DELAY = 0.3
"""In seconds. A box holds keystrokes back while the kernel is busy, so Enter can overtake them."""
DEAD_FORM_STYLE = """<style>
.cartlib-form::before, .cartlib-form .jupyter-widgets::before { display: none !important }
.cartlib-answer.jupyter-widgets-disconnected { opacity: 0.35; pointer-events: none }
.jupyter-widgets-disconnected .cartlib-way-back { padding: 0 0.9em; border-left: 4px solid #D55E00 }
</style>"""
"""Once the kernel has gone, the buttons fade and the way back stands out, with no icons."""


@dataclass(frozen=True, repr=False)
class RichText:
    html: str
    text: str

    def __repr__(self) -> str:
        return typeset_text(self.text)

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"text/html": self.html, "text/plain": repr(self)}, {}


class Practice:
    """One problem. Where the boxes do not show, call `answer` and `working`."""

    def __init__(self, kind: Kind, seed: int, workspace: Path | None) -> None:
        self.kind, self.seed, self.workspace = kind, seed, workspace
        self.problem = kind.problem(seed)

    def answer(self, *answers: object) -> None:
        """Check your answers, in the order of the questions."""
        if len(answers) > len(self.problem.questions):
            text = _("Give at most {count} answers, one for each question.")
            raise TypeError(text.format(count=len(self.problem.questions)))
        replies, closing = check_answers(self.problem, answers, self.workspace)
        for k, reply in enumerate(replies):
            display(replace(reply, message=f"({pages.letter(k)}) {reply.message}"))
        if closing:
            display(closing)

    def working(self) -> RichText:
        """The worked solution."""
        record_try(self.problem, self.workspace, is_right=False)
        text = "\n\n".join(question.why for question in self.problem.questions)
        return RichText("".join(pages.working(self.problem)), text)

    def way_back(self) -> str:
        """The line with the code that shows this problem again, even in a fresh kernel."""
        code = f'from autograder import practice; practice("{self.kind.name}", seed={self.seed!r})'
        if get_language() != "en":
            code = f'import cartlib; cartlib.set_language("{get_language()}"); {code}'
        text = _("For new numbers, run `{call}`. For these again, as after a restart, run `{code}`")
        return text.format(call=f'practice("{self.kind.name}")', code=code)

    def show(self) -> None:
        statement, title = self.problem.statement, _(self.kind.title)
        top = pages.as_html(f"**{title}**") + pages.setting(statement)
        foot = f'<div class="cartlib-way-back">{pages.as_html(self.way_back())}</div>'
        table = pages.grid(statement.table) if statement.table else ""
        lines = [title, statement.text, table, *statement.prompts, self.way_back()]
        html = "".join([top, *pages.prompts(statement), foot])
        still = RichText(html, "\n\n".join(filter(None, lines)))
        note = _(
            "The answer boxes stopped working when their kernel ended. Run the code in the last "
            "line to bring them back."
        )
        display(WidgetWithStill(Form(self, top, foot).widget, still, note))

    def _ipython_display_(self) -> None:
        """`practice` has shown the problem already."""


class Form:
    """The boxes and buttons of one problem."""

    def __init__(self, practice: Practice, top: str, foot: str) -> None:
        self.practice = practice
        prompts = pages.prompts(practice.problem.statement)
        self.boxes = [Text(placeholder=_("such as 0.27 or 4/15")) for _prompt in prompts]
        self.replies, self.closing, self.working = [HTML() for _prompt in prompts], HTML(), HTML()
        check = Button(description=_("Check"), button_style="primary")
        check.on_click(self.check_soon)
        reveal = Button(description=_("Show the working"))
        reveal.on_click(self.show_working)
        rows = [HTML(as_prose(top))]
        for prompt, box, reply in zip(prompts, self.boxes, self.replies, strict=True):
            box.on_msg(self.check_soon)  # A box's only message is that Enter was pressed.
            box.observe(self.clear, "value")
            rows += [HTML(as_prose(prompt)), box, reply]
        for control in (*self.boxes, check, reveal):
            control.add_class("cartlib-answer")
        rows += [HBox([check, reveal]), self.closing, self.working]
        rows += [HTML(DEAD_FORM_STYLE + as_prose(foot))]
        self.widget = VBox(rows).add_class("cartlib-form")

    def check_soon(self, *_event: object) -> None:
        asyncio.get_running_loop().call_later(TYPING_DELAY, self.check)

    def check(self) -> None:
        answers = [box.value for box in self.boxes]
        replies, closing = check_answers(self.practice.problem, answers, self.practice.workspace)
        for view, report in zip([*self.replies, self.closing], [*replies, closing], strict=True):
            view.value = as_prose(report._repr_html_()) if report else ""

    def clear(self, change: Any) -> None:
        """Remove the reply to an answer that has been edited, and the closing message."""
        self.replies[self.boxes.index(change.owner)].value = self.closing.value = ""

    def show_working(self, _button: Button) -> None:
        self.working.value = as_prose(self.practice.working().html)


def as_prose(html: str) -> str:
    """HTML with the line height of prose. A widget's own lines are as tall as its buttons."""
    return f'<div style="line-height:1.5">{html}</div>'


def start(
    topic: object, seed: int | None, package: Path | None, cells: Sequence[str] = ()
) -> Practice:
    """Show a problem. `package` is the learner's my_cartlib, and `cells` have been run."""
    workspace = package.parent if package else None
    if topic is None:
        choices = list(kinds(*lessons_begun(package, cells)))
    else:
        choices = [kind.name for kind in kinds_of(str(getattr(topic, "__name__", topic)))]
    kind = kinds()[mastery_in(workspace).neediest(choices)]
    practice = Practice(kind, secrets.randbelow(SEEDS) if seed is None else seed, workspace)
    practice.show()
    return practice


def lessons_begun(package: Path | None, cells: Sequence[str]) -> list[str]:
    """The lessons that are open, checked, passed or practised in part. Failing that, the first."""
    practised = mastery_in(package.parent if package else None).results
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    saved, code = own_package.sources(package), "\n".join(cells)
    begun = [
        lesson
        for lesson in LESSONS
        if notebook.startswith(lesson)
        or any(name in saved or f'check("{name}")' in code for name in exercises(lesson))
        or any(kind in practised for kind in kinds(lesson))
    ]
    return begun or list(LESSONS)[:1]
