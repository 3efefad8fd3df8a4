"""The committed notebooks are today's source, in both languages. nbval checks their outputs."""

import re

import nbformat
import pytest

from autograder.authoring.build import worked_path
from autograder.notebooks import editions
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import LANGUAGES, set_language

pytestmark = pytest.mark.parametrize("lesson", LESSONS)


@pytest.fixture(params=LANGUAGES)
def worked(request, lesson):
    set_language(request.param)
    return nbformat.read(worked_path(lesson), 4)


def test_the_committed_notebook_is_not_stale(lesson, worked):
    def contents(notebook):
        return [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]

    assert contents(worked) == contents(editions.notebook(lesson, "worked")), "build it again"


def test_the_committed_notebook_is_light_and_clean(lesson, worked):
    outputs = [output for cell in worked.cells for output in cell.get("outputs", [])]
    text = "\n".join(o.get("text") or o.data["text/plain"] for o in outputs)
    assert worked_path(lesson).stat().st_size < 520_000
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert not re.search(r"[✗○] |/(tmp|home|root|work|Users)/| at 0x", text)
    assert text.count("✓ `") >= len(exercises(lesson))
    assert sum("<img " in o.get("data", {}).get("text/html", "") for o in outputs) >= 3
