"""The files that grading writes, and its closing summary. `outputs.py` writes all the files."""

from markupsafe import Markup

from autograder.classroom.text import points
from autograder.judge.report import LOOKS, paragraph, reply_html
from autograder.templating import templates_beside

TEMPLATES = templates_beside(__file__)
"""The pages of feedback and of the report. Each is one file that needs no network."""
TEMPLATES.filters |= {"points": points, "paragraph": lambda text: Markup(paragraph(text))}
TEMPLATES.filters["reply"] = lambda text: Markup(reply_html(text))
COLOURS = {status: colour for status, (colour, _sign) in LOOKS.items()}
TEMPLATES.globals["colours"] = COLOURS | {"partial": "#E69F00", "pending": "#56B4E9"}
