"""Messages and verdicts as HTML that needs no style sheet, with a picture where one helps."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from autograder.judge.explaining.counterexample import Example
from autograder.judge.subscripts import typeset_html, typeset_text
from autograder.judge.verdict import Verdict
from cartlib.i18n import _
from cartlib.tree import Split

if TYPE_CHECKING:
    from cartlib.draw import Picture

LOOKS = {
    "passed": ("#009E73", "✓ "),
    "failed": ("#D55E00", "✗ "),
    "not_started": ("#777777", "○ "),
    "note": ("#0072B2", ""),
}
PARAGRAPH_BREAK = re.compile(r"(?<=\S)\n\n(?=\S|    )")


@dataclass(frozen=True)
class Report:
    """A message in a coloured box, which shows itself in a notebook."""

    message: str
    look: str = "note"
    picture: Picture | None = None

    @classmethod
    def of(cls, verdict: Verdict, advice: str = "") -> Report:
        message = f"{verdict.message}\n\n{advice}".strip()
        return cls(message, verdict.status, picture(verdict.example) if verdict.example else None)

    def __repr__(self) -> str:
        return LOOKS[self.look][1] + typeset_text(self.message)

    def _repr_html_(self) -> str:
        colour, sign = LOOKS[self.look]
        style = f"border-left:4px solid {colour};background:{colour}14;padding:0.1em 0.9em"
        body = reply_html(sign + self.message)
        image = f"<p>{self.picture.html}</p>" if self.picture else ""
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}{image}</div>'


def reply_html(message: str) -> str:
    """A hint's or a reply's paragraphs, with their subscripts typeset."""
    return typeset_html("".join(map(paragraph, PARAGRAPH_BREAK.split(message))))


def paragraph(text: str) -> str:
    """A sentence with `code` in it, or an indented block, as HTML."""
    if text.startswith("    "):
        return f'<pre style="margin:0.5em 1.5em;background:none">{html.escape(dedent(text))}</pre>'
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    return f'<p style="margin:0.5em 0">{marked}</p>'


def picture(example: Example) -> Picture | None:
    """The student's tree beside the right tree, or their split beside the best split."""
    from cartlib import draw

    if example.difference and example.difference.nodes:
        right, yours = example.difference.nodes[0]
        right_node, your_node = example.difference.nodes[-1]
        return draw.side_by_side(
            draw.tree(yours, lit=[your_node], title=_("Your tree")),
            draw.tree(right, lit=[right_node], title=_("The right tree")),
        )
    if example.bank.split:
        X, y = example.arguments["X"], example.arguments["y"]
        your_split = as_split(example.yours, example.bank.split, X)
        best_split = as_split(example.right, example.bank.split, X)
        if your_split and best_split:
            return draw.two_splits(X, y, your_split, best_split)
    return None


def as_split(answer: Any, kind: str, X: Any) -> Split | None:
    """A Split, (j, s) or (j, a) as a Split, if it can be asked of these rows."""
    try:
        if not isinstance(answer, Split):
            j, value = answer
            answer = Split(j, value) if kind == "threshold" else Split(j, categories={value})
        answer.left_rows(X)
    except (TypeError, ValueError, IndexError):
        return None
    return answer if isinstance(answer.feature, int) else None
