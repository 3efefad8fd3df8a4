"""A problem as HTML that needs no script and no style sheet: for notebooks, pages and quizzes."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import Any

from markdown_it import MarkdownIt

from autograder.judge.subscripts import typeset_html
from autograder.problems.problem import Problem, Statement

PARSER = MarkdownIt("js-default")
CELL = "padding:0.15em 0.7em;text-align:center;border:1px solid #bbb"


def as_html(markdown: str) -> str:
    page = typeset_html(PARSER.render(markdown))
    page = page.replace("<table>", '<table style="border-collapse:collapse">')
    return page.replace("<th>", f'<th style="{CELL}">').replace("<td>", f'<td style="{CELL}">')


def grid(rows: Sequence[Iterable[Any]]) -> str:
    """A Markdown table, whose first row is its heading."""
    heading, *body = [[str(cell).replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *body])


def letter(k: int) -> str:
    """The label of a problem's k-th question."""
    return ascii_lowercase[k]


def table(statement: Statement) -> str:
    return as_html(grid(statement.table)) if statement.table else ""


def setting(statement: Statement, image: str = "") -> str:
    """The story, with the table and the picture side by side where there is room."""
    image = image or statement.sketch.draw().html
    boxes = "".join(f"<div>{part}</div>" for part in (table(statement), image) if part)
    style = "display:flex;flex-wrap:wrap;gap:1em 2em;align-items:center"
    return f'{as_html(statement.text)}<div style="{style}">{boxes}</div>'


def prompts(statement: Statement) -> list[str]:
    return [as_html(f"**({letter(k)})** {text}") for k, text in enumerate(statement.prompts)]


def working(problem: Problem) -> list[str]:
    """The worked solution, a question at a time. A later part may build on an earlier part."""
    return [as_html(f"**({letter(k)})** {q.why}") for k, q in enumerate(problem.questions)]
