"""An exam's printed papers, their worked solutions, and the key."""

import csv
import io

from autograder.exam.versions import Exam
from autograder.problems import display
from autograder.templating import templates_beside

TEMPLATES = templates_beside(__file__)
TEMPLATES.globals["display"] = display


def papers(exam: Exam) -> str:
    return TEMPLATES.get_template("papers.html").render(exam=exam)


def solutions(exam: Exam) -> str:
    return TEMPLATES.get_template("solutions.html").render(exam=exam)


def key(exam: Exam) -> str:
    """The answers as decimals, because a spreadsheet would take a fraction for a date."""
    rows = [
        (item.version, f"{item.number}{display.letter(k)}", as_decimal(question.right, places=6))
        for version in exam.versions
        for item in version
        for k, question in enumerate(item.problem.questions)
    ]
    csv.writer(file := io.StringIO()).writerows([("version", "question", "answer"), *rows])
    return file.getvalue()


def as_decimal(number: float, places: int = 12) -> str:
    """A number with no exponent and no trailing zeros. Twelve places drop the noise of floats."""
    return f"{number:.{places}f}".rstrip("0").removesuffix(".") if number else "0"
