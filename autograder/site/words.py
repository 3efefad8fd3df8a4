"""The texts that a page's scripts show, and the prose that differs from a notebook's."""

from typing import Any

from autograder.notebooks import problem_cells
from cartlib.i18n import _


def worded_for_page(cell: dict[str, Any]) -> dict[str, Any]:
    """A handout tells how to type the problems' answers into cells, but a page has boxes."""
    if cell["source"].strip() != problem_cells.introduction():
        return cell
    text = _(
        "Work these by hand. They carry marks, and your student id picks your numbers. An answer "
        "is a fraction such as `4/15`, a number with at least two significant digits such as "
        "`0.27`, a percentage, or arithmetic such as `1 - (2/5)**2`. The page shows how each "
        "answer is read. Your feedback will say whether the answer is right."
    )
    return cell | {"source": f"## {_('For credit: problems with your own numbers')}\n\n{text}"}


def script_words() -> dict[str, str]:
    """The texts by the keys that `word` takes, in static/page.js."""
    return {
        "loading": _("Python is loading…"),
        "ready": _("Python is ready"),
        "no_python": _(
            "Python could not be loaded. Check the connection and reload the page: your work is "
            "saved."
        ),
        "busy": _("Running…"),
        "stopped": _("Stopped."),
        "too_long": _("The code was stopped after {seconds} seconds. Is there an endless loop?"),
        "crashed": _("The code crashed Python. Python has restarted, and your work is safe."),
        "no_output": _("The code ran, and showed nothing."),
        "tests_passed": _("The tests ran without an error."),
        "changed": _("Your code has changed since it was checked."),
        "computing": _("Computing this result with your {names}…"),
        "live": _("Computed just now, in this browser, by your {names}."),
        "standing_in": _("cartlib's functions stand in for the rest."),
        "comma": _(", "),
        "more": _("{names} and {count} more"),
        "answer_to": _("Your answer to ({letter})"),
        "example": _("such as 0.27 or 4/15"),
        "missed": _("missed"),
        "untried": _("not tried"),
        "started": _("right once"),
        "mastered": _("mastered"),
        "done": _("passed"),
        "go_on": _("Go on: {title}"),
        "not_stored": _(
            "This browser will not store your work, so it goes when you close the page. Download "
            "the notebook to keep it."
        ),
        "newer": _(
            "The work in this browser was saved by a newer site, so it is left alone, and what "
            "you type here is not stored. Reload the page, or download the notebook to keep it."
        ),
        "too_large": _("Nothing was loaded. The file is larger than {size} MB."),
        "loaded": _("Loaded {count} answers. Text cells of your own stay in the file only."),
        "undone": _(
            "The loaded work and your earlier work were swapped. Press again to swap them back."
        ),
        "no_id": _("Type your student id at the end of the page, or the problems earn no marks."),
        "orphans": _("Your own lines from cells that are no longer in the lesson"),
    }
