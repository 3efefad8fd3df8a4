"""A class's site: from `cartlib release --site` to a mark."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from autograder.classroom.course import Course
from autograder.classroom.problem_pools import pool_file, read_pool
from autograder.exercises import exercise
from autograder.problems.display import letter
from autograder.site.bundle import join_files
from autograder.syllabus import exercises
from tests.classroom import own
from tests.classroom.asking import edit_source, insert_after, part
from tests.classroom.school import FULL, LESSON, POINTS, School, new_cell
from tests.site.reader import PATIENCE, PHONE, served, solution

ANSWER = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x + 0\n    ### END SOLUTION"
TESTS = (
    "assert double(FACTOR) == 42\n"
    "### BEGIN HIDDEN TESTS\nassert double(98765) == 197530\n### END HIDDEN TESTS"
)


def add(school, *cells):
    edit_source(school, lambda notebook: insert_after(notebook, "written", *cells))


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_a_student_goes_from_the_site_to_the_mark_that_it_showed(visit, tmp_path):
    school = School.founded(tmp_path / "course", has_problems=True)
    school.put(f"source/{LESSON}/factor.txt", "21")
    add(
        school,
        new_cell("FACTOR = int(open('factor.txt').read())") | {"id": "factor"},
        part("double", ANSWER, "code", solution=True),
        part("double_tests", TESTS, "code", grade=True, locked=True, points=1),
    )
    done = school.run("release", LESSON, "--site")
    assert done.exit_code == 0, done.output
    course, folder = Course(school.root), school.root / "release" / f"{LESSON}-site"

    files = [path for path in folder.rglob("*") if path.is_file()]
    contents = [
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files
    ]
    answers = [solution(name).splitlines()[-1].strip() for name in exercises(LESSON)]
    for secret in (*answers, "x + x + 0", "197530", str(course.settings.seed), "Marking guide"):
        assert not any(secret.encode() in content for content in contents), secret

    with served(folder) as address:
        student = visit(address).open("index")
        page = student.page
        assert page.get_by_text("Solution", exact=True).count() == 0
        for name in exercises(LESSON)[1:]:
            student.type(f"#exercise-{name}", solution(name))
        assert "passed all" in student.check("gini", solution("gini"))
        for name in exercises(LESSON)[1:-1]:
            assert "passed all" in student.press(f"#exercise-{name}", "Check")
        last = exercises(LESSON)[-1]
        assert "failed" in student.check(last, f"def {last}(y):\n    return y[0]")
        assert "NotImplementedError" in student.press("#test-double_tests", "Run the tests")
        student.type("#answer-double", "def double(x):\n    return 2 * x")
        assert "without an error" in student.press("#test-double_tests", "Run the tests")
        page.locator("textarea").fill("Because it is purer.")
        page.get_by_label("Your student id").fill("s001")
        kinds = page.locator("[id^=answers-]").evaluate_all(
            "forms => forms.map(f => f.id.slice(8))"
        )
        for kind in kinds:
            problem = read_pool(pool_file(course, LESSON, kind)).problem("s001")
            expect(page.locator(f"#problem-{kind}")).to_contain_text("s001", timeout=PATIENCE)
            cells = page.locator(f"#problem-{kind} :is(th, td)").all_inner_texts()
            assert cells == [str(cell) for row in problem.statement.table for cell in row]
            for k, question in enumerate(problem.questions):
                page.locator(f"[data-work=answers-{kind}-{letter(k)}]").fill(
                    f"{question.right:.6f}"
                )
            assert "is read as" in student.press(f"#answers-{kind}", "See how they are read")
        student.wait_for_figures()
        assert (
            page.locator("[data-state=live]").count() and not page.locator("figure .error").count()
        )
        path = student.download(tmp_path)
        page.set_viewport_size(PHONE)
        assert student.barriers() == []

        again = visit(address).open("index")
        again.load(path.read_bytes())
        assert again.download(tmp_path / "again").read_bytes() == path.read_bytes()

    marks = school.grade({f"s001/{path.name}": path.read_bytes()})["s001"]
    points = {
        cell["metadata"]["nbgrader"]["grade_id"]: cell["metadata"]["nbgrader"].get("points")
        for cell in json.loads(path.read_bytes())["cells"]
        if "nbgrader" in cell["metadata"]
    }
    assert sum(float(marks[name]) for name in POINTS) == FULL - POINTS[last]
    assert float(marks["double_tests"]) == 1
    assert kinds and all(float(marks[f"problem_{k}"]) == points[f"problem_{k}"] for k in kinds)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_a_homework_from_several_lessons(visit, tmp_path):
    school, names = School.founded(tmp_path / "course"), ["gini", "link_strength"]
    school.run("compose", "week3", "--exercises", ",".join(names), "--problems", "gini_index")
    done = school.run("release", "week3", "--site")
    assert done.exit_code == 0, done.output
    with served(school.root / "release" / "week3-site") as address:
        student = visit(address).open("index")
        for name in names:
            assert "passed all" in student.check(name, solution(name))
        student.page.get_by_label("Your student id").fill("s002")
        expect(student.page.locator("#problem-gini_index img")).to_be_visible(timeout=PATIENCE)
        path = student.download(tmp_path)
    school.grades = school.root / "grades" / "week3"
    marks = school.do("grade", "week3", school.download({"s002/week3.ipynb": path.read_bytes()}))
    assert [float(marks["s002"][name]) for name in names] == [exercise(n).points for n in names]


@pytest.mark.slow
def test_a_site_is_searched_for_secrets_even_inside_its_bundle(tmp_path, monkeypatch):
    school = School.founded(tmp_path / "course")
    bundle = gzip.compress(join_files({"files/notes.py": solution("find_category_split").encode()}))
    monkeypatch.setattr("autograder.site.assignment.class_site", lambda *_: {"python/a.gz": bundle})
    done = school.run("release", LESSON, "--site")
    assert done.exit_code == 2 and "python/files/notes.py" in done.output
    assert not list(school.root.glob("release/*"))


@pytest.mark.parametrize(
    ("cell", "package"),
    [
        (new_cell("from sklearn import tree") | {"id": "more"}, "scikit-learn"),
        (
            part("own", ANSWER.replace("return", "import scipy; return"), "code", solution=True),
            "scipy",
        ),
    ],
)
def test_a_package_that_the_browser_lacks_is_refused_by_name(tmp_path, cell, package):
    school = School.founded(tmp_path / "course")
    add(school, cell)
    done = school.run("release", LESSON, "--site")
    assert done.exit_code == 2
    assert f"needs {package}, which a browser lacks" in done.output
    assert not (school.root / "release" / f"{LESSON}-site").exists()


@pytest.mark.slow
def test_requirements_may_name_numpy_in_any_spelling_and_nothing_else(tmp_path):
    school = School.founded(tmp_path / "course")
    school.put(f"source/{LESSON}/requirements.txt", "NumPy>=2\nSeaborn\n")
    done = school.run("release", LESSON, "--site")
    assert done.exit_code == 2 and "requirements.txt needs seaborn, which" in done.output


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_an_assignment_of_ones_own_gets_its_module_and_a_blank_cartlib(visit, tmp_path):
    school = School.founded(tmp_path / "course")
    cells = [
        own.prose("# Doubling\n\nMake $2x$."),
        own.given("from helpers import FACTOR"),
        own.answer("double", "return x + x + 0", "def double(x):"),
        own.given("double(FACTOR)"),
        own.checks("double_tests", 1, "assert double(FACTOR) == 42"),
    ]
    own.Own(school, "sums", cells)
    school.put("source/sums/helpers.py", "FACTOR = 21")
    done = school.run("release", "sums", "--site")
    assert done.exit_code == 0, done.output
    with served(school.root / "release" / "sums-site") as address:
        student = visit(address).open("index")
        student.type("#answer-double", "def double(x):\n    return 2 * x")
        assert student.press("[data-role=runnable]", "Run").strip() == "42"
        assert "without an error" in student.press("#test-double_tests", "Run the tests")
        student.type("#answer-double", "from cartlib import gini\ndouble = lambda x: gini([x])")
        assert "left blank here" in student.press("[data-role=runnable]", "Run")
