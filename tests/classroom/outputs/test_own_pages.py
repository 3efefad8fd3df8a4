"""Feedback, the report and nbgrader's commands on an assignment of the instructor's own."""

import shutil
from base64 import b64decode
from contextlib import chdir
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from traitlets.config import Configurable

from autograder.classroom import plugins
from autograder.classroom.assignment import read_assignment
from autograder.classroom.blanking import student_version
from autograder.classroom.course import Course
from tests.classroom.outputs.test_pages import generate_feedback
from tests.classroom.school import rows_of
from tests.rendering.test_markup import DOT, Parsed

OWN = "homework"


def part(cell, id, points=None, **flags):
    about = dict.fromkeys(["grade", "solution", "task", "locked"], False) | flags
    about |= {"grade_id": id, "schema_version": 3}
    cell.metadata.nbgrader = about | ({} if points is None else {"points": points})
    return cell


def set_homework(school):
    """An assignment of two notebooks, with each of nbgrader's kinds of cell."""
    picture = {"tree.png": {"image/png": DOT.partition(",")[2]}}
    solution = (
        "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x  # SECRET\n    ### END SOLUTION"
    )
    tests = "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nassert 'SECRET'\n### END HIDDEN TESTS"
    task = "Draw a stump. Label it.\n\nBEGIN MARK SCHEME\nSECRET\nEND MARK SCHEME"
    notebooks = {
        "code": [
            new_markdown_cell("# Homework"),
            new_markdown_cell("## Doubling\n\nReturn $2x$.<!-- SECRET -->\n\n### Hint\n\nAdd."),
            part(new_code_cell(solution), "cell-db25a08a", solution=True),
            part(new_code_cell(tests), "cell-0c1f", 2, grade=True, locked=True),
        ],
        "essay": [
            new_markdown_cell("Why prune?\n\n![](attachment:tree.png)", attachments=picture),
            new_markdown_cell("Compare it with ![this](stump.png)."),
            part(new_markdown_cell("SECRET"), "cell-77aa", 3, grade=True, solution=True),
            part(new_markdown_cell(task), "cell-91be", 1, task=True, locked=True),
        ],
    }
    folder = school.root / "source" / OWN
    folder.mkdir()
    (folder / "stump.png").write_bytes(b64decode(DOT.partition(",")[2]))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
    code, essay = (student_version(Course(school.root), OWN, name) for name in notebooks)
    code.cells[2].source = "def double(x):\n    return x + x"
    essay.cells[2].source = "It lowers **variance**: $R(T) + \\alpha |T|$."
    return {
        "a/code.ipynb": code,
        "a/essay.ipynb": essay,
        "b/code.ipynb": code,
        "b/essay.ipynb": essay,
    }


def grade_homework(school, files):
    done = school.run("grade", OWN, school.download(files))
    assert done.exit_code == 0, done.output
    return (school.root / "feedback/a" / OWN / "code.html").read_text(encoding="utf-8")


def test_own_questions_are_headed_by_their_text_and_give_nothing_away(school):
    files = set_homework(school)
    grade_homework(school, files)
    with school.gradebook() as gradebook:
        gradebook.find_comment("cell-db25a08a", "code", OWN, "a").manual_comment = "Neat."
        gradebook.find_comment("cell-91be", "essay", OWN, "a").manual_comment = "No stump?"
        gradebook.db.commit()
    page = grade_homework(school, files)
    for heading in ("Doubling", "Why prune?", "Draw a stump."):
        assert f'<h2 class="ends"><span>{heading}</span>' in page
    text = Parsed(page).text
    for shown in ("Add.", "return x + x", "assert double(1) == 2", "2 / 2", "Neat.", "No stump?"):
        assert shown in text
    assert page.count(DOT) == 2
    assert "SECRET" not in page and "cell-" not in page
    listed = (school.root / "grades" / OWN / "report.html").read_text(encoding="utf-8")
    assert "Doubling" in listed and "Why prune?" in listed and "2 not marked yet" in listed


def test_nbgraders_feedback_and_export_agree_and_read_the_assignment_once(school):
    page = grade_homework(school, set_homework(school))
    shutil.rmtree(school.root / "feedback")
    app = Configurable()
    app.coursedir = SimpleNamespace(root=school.root)
    with patch.object(plugins, "read_assignment", wraps=read_assignment) as reading:
        generate_feedback(school, OWN)
        with chdir(school.root), school.gradebook() as gradebook:
            plugins.Export(parent=app, assignment=[OWN]).export(gradebook)
    assert reading.call_count == 2
    assert (school.root / "feedback/a" / OWN / "essay.html").read_text(encoding="utf-8") == page
    ours = rows_of(school.root / "grades" / OWN / "marks.csv")
    assert [(float(row["score"]), row["note"]) for row in rows_of(school.root / "grades.csv")] == [
        (2, row["note"]) for row in ours
    ]
