"""A homework from several lessons, from `compose` to a filled sheet."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.classroom.course import Course
from autograder.classroom.problem_pools import pool_file, read_pool
from autograder.syllabus import exercises, functions, solved
from tests.classroom.own import Own, answer, checks
from tests.classroom.school import PURITY, cartlib, cell_of, contents, rows_of, stripped

CHOSEN = ["squared_error", "gini", "find_category_split", "link_strength"]


def compose(school, name, chosen, *options):
    return school.run("compose", name, "--exercises", ",".join(chosen), *options)


def answered(school, id, **answers):
    notebook = json.loads((school.root / "release/week3/week3.ipynb").read_text("utf-8"))
    for name in CHOSEN:
        cell_of(notebook, name)["source"] = answers.get(name, solved(functions()[name].source))
    cell_of(notebook, "double")["source"] = "double = 2 * gini(np.array([0, 1]))"
    problem = read_pool(pool_file(Course(school.root), "week3", "gini_index")).problem(id)
    numbers = ", ".join(f"{k}={q.right}" for k, q in zip("abcdef", problem.questions, strict=False))
    cell_of(notebook, "problem_gini_index")["source"] = f'my_answers("gini_index", {numbers})'
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace('my_id("")', f'my_id("{id}")')
    return notebook


def test_a_homework_goes_from_compose_to_a_filled_sheet(school, tmp_path):
    done = compose(school, "week3", CHOSEN[::-1], "--problems", "gini_index")
    assert "week3 supplies the solution of gini_index, which 03_gini sets" in done.output
    added = [
        answer("double", "double = 2 * gini(np.array([0, 1]))"),
        checks("t", 1, "assert double == 1"),
    ]
    source = nbformat.read(path := school.root / "source/week3/week3.ipynb", 4)
    source.cells += added
    nbformat.write(source, path)
    assert school.run("release", "week3", "--gradescope").exit_code == 0

    work = nbformat.from_dict(answered(school, "s1"))
    (tmp_path / "week3.zip").write_bytes((school.root / "release/week3.zip").read_bytes())
    NotebookClient(work, resources={"metadata": {"path": tmp_path}}).execute()  # Each check passes.
    nbformat.write(work, tmp_path / "week3.ipynb")
    checked = json.loads(cartlib("check", tmp_path / "week3.ipynb", "--json").output)
    assert [exercise["name"] for exercise in checked["exercises"]] == CHOSEN

    wrong = stripped(answered(school, "s2", gini=PURITY))
    download = school.download({"s1.ipynb": work, "s2.ipynb": wrong, "s3.ipynb": school.notebook()})
    sheet = school.download({"sheet.csv": "id,week3\ns1,\ns2,\ns3,\n"}) / "sheet.csv"
    done = school.run("grade", "week3", download, "--sheet", sheet, "--out-of", 100)
    assert done.exit_code == 0, done.output
    marks = {row["student"]: row for row in rows_of(school.root / "grades/week3/marks.csv")}
    assert [marks["s2"][name] != "0" for name in CHOSEN] == [True, False, True, True]
    assert marks["s2"]["problem_gini_index"] == "1"
    assert "Wrong assignment" in marks["s3"]["note"]
    assert "reference" in marks["s1"]["similar"]
    assert rows_of(school.root / "grades/week3/sheet.csv")[0] == {"id": "s1", "week3": "100"}


def test_no_names_give_the_list(school):
    said = school.run("compose").output
    assert all(f"{name} (" in said for name in exercises())
    assert "gini_index (10 min)" in said


@pytest.mark.parametrize(
    ("name", "chosen", "advice"),
    [
        ("week3", "ginni", "Did you mean gini?"),
        ("week3", "best_question_of_all", "Did you mean"),
        ("../up", "gini", "such as week3"),
        ("06_pruning", "gini", "already has"),
        ("HW", "gini", "already has"),
    ],
)
def test_a_wrong_name_writes_nothing(school, name, chosen, advice):
    Own(school, "hw", [answer("a", "a = 1")])
    before = contents(school.root / "source")
    done = compose(school, name, [chosen])
    assert (done.exit_code, advice in done.output) == (2, True)
    assert contents(school.root / "source") == before


def test_an_earlier_homework_that_gives_this_one_away_is_named(school):
    compose(school, "week1", ["link_strength"])
    said = compose(school, "week2", ["tree_cost"]).output
    assert "week1 supplies the solution of tree_cost, which week2 sets" in said


def test_problems_alone_make_a_homework(school):
    assert school.run("compose", "sums", "--problems", "gini_index").exit_code == 0
    assert school.run("release", "sums").exit_code == 0
    assert list(school.root.glob("release/sums/autograder/problems/*/gini_index.json.gz"))
