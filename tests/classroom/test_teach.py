"""Making a course, upgrading it, and what its handouts hold."""

import ast
import gzip
import json
import sys
import zipfile
from unittest.mock import patch

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.classroom.course import Course
from autograder.classroom.example import reference
from autograder.exercises import exercise, kinds
from autograder.notebooks import editions
from autograder.syllabus import LESSONS, before, exercises, functions
from tests.classroom.school import (
    FULL,
    LESSON,
    NOTEBOOK,
    PURITY,
    School,
    cartlib,
    cell_of,
    contents,
    zipped,
)
from tests.handouts import write_packages

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_an_upgrade_adds_lessons_and_keeps_the_seed_the_marks_and_the_edits(school):
    edited, untouched, new = "01_reading_a_tree", "02_regression_split", "04_growing"
    cartlib("teach", school.root, lessons=[edited, untouched])
    source = school.download({"a.ipynb": school.notebook(written="Because.")})
    school.grade(source)
    school.mark_by_hand("a", "written", 2)
    school.configure("# Mine.")
    course = Course(school.root)
    with course.notebook("source", edited).open("ab") as file:
        file.write(b"\n")
    kept = [course.notebook("source", edited), course.notebook("source", LESSON)]
    old = {path: path.read_bytes() for path in [*kept, school.root / "nbgrader_config.py"]}

    with patch.object(editions, "KERNEL", editions.KERNEL | {"display_name": "Newer"}):
        cartlib("teach", school.root, lessons=[edited, untouched, LESSON, new])
    assert {path: path.read_bytes() for path in old} == old
    assert all(
        b"Newer" in course.notebook("source", name).read_bytes() for name in (untouched, new)
    )
    assert Course(school.root).settings.seed == course.settings.seed
    assert school.grade(source)["a"]["score"] == str(FULL + 2)


def test_teach_leaves_other_courses_alone(school, tmp_path):
    assert "name another folder" in cartlib("teach", school.root, "--lang", "zh").output
    (tmp_path / "nbgrader_config.py").write_bytes(b"# Theirs.")
    assert "another nbgrader course" in cartlib("teach", tmp_path).output


def test_the_instructors_own_points_and_questions_count(school):
    path = school.root / "source" / LESSON / NOTEBOOK
    source = nbformat.read(path, 4)
    cell_of(source, "check_gini").metadata.nbgrader.points += 10
    marks = editions.grading("extra", solution=True, grade=True, points=3)
    source.cells.append(nbformat.v4.new_markdown_cell("The key.", id="extra", metadata=marks))
    nbformat.write(source, path)
    del school.handout
    row = school.grade({"a.ipynb": school.notebook(extra="Mine.")})["a"]
    assert (row["score"], row["max_score"]) == (str(FULL + 10), str(FULL + 15))
    assert (row["written"], row["extra"]) == ("0", "pending")


def test_a_failed_release_keeps_the_last_one(school):
    school.run("release", LESSON)
    old = contents(school.root / "release")
    (school.root / "source" / LESSON / NOTEBOOK).write_bytes(b"{")
    assert "nbgrader cannot use" in school.run("release", LESSON).output
    assert old and contents(school.root / "release") == old


@pytest.mark.parametrize("locale", [None, pytest.param(ASCII_LOCALE, marks=pytest.mark.platform)])
def test_a_chinese_course_even_in_a_locale_without_chinese(tmp_path, locale):
    school = School.founded(tmp_path / "决策树 课程", "--lang", "zh")
    assert cell_of(school.handout, "written").source.startswith("*点击这里")
    source = school.download(
        zipped({"张三/作业.ipynb": school.notebook(gini=PURITY, written="因为")})
    )
    if locale:
        school.shell("cartlib", "grade", LESSON, source, **locale)
    else:
        school.grade(source)
    assert school.marks()["张三"]["score"] == str(FULL - 1)
    page = school.feedback("张三")
    assert all(text in page for text in ('lang="zh"', "因为", "尚未批改"))
    assert not any(text in page for text in ("failed", "passed", "Your", "input:"))


def body(source):
    """The statements of a function after its docstring, without their layout."""
    function = next(n for n in reversed(ast.parse(source).body) if isinstance(n, ast.FunctionDef))
    return squeezed("".join(map(ast.unparse, function.body[bool(ast.get_docstring(function)) :])))


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def released(template, tmp_path_factory):
    """A course, and its handout as a student unpacks it."""
    school = template.copied(tmp_path_factory.mktemp("release"))
    assert school.run("release", LESSON).exit_code == 0
    with zipfile.ZipFile(school.root / "release" / f"{LESSON}.zip") as archive:
        archive.extractall(school.root.parent / "student")
    return school, school.root.parent / "student" / LESSON


def test_a_handout_holds_earlier_functions_and_no_solution_mistake_or_seed(released):
    school, folder = released
    files = {p: gzip.decompress(d) if p.suffix == ".gz" else d for p, d in contents(folder).items()}
    cells = nbformat.read(folder / NOTEBOOK, 4).cells
    sources = [data for path, data in files.items() if path.suffix == ".py"]
    sources += [cell.source for cell in cells if cell.cell_type == "code"]
    code = squeezed("".join(ast.unparse(ast.parse(source)) for source in sources))
    earlier = before(exercises(LESSON)[0])
    known = "".join(body(functions()[name].source) for name in earlier)
    for name in exercises():
        assert (body(functions()[name].source) in code) == (name in earlier), name
        for mistake in exercise(name).mistakes:
            wrong = body(ast.unparse(mistake.definition))
            assert len(wrong) < 50 or wrong not in code or wrong in known, mistake.name
    seed = str(Course(school.root).settings.seed).encode()
    for path, data in files.items():
        assert not any(text in data for text in (seed, b"Marking guide")), path
        parts = set(path.relative_to(folder).parts)
        assert not {"exercises", "classroom", "lessons"} & parts


def test_a_handout_runs_checks_and_diagnoses_on_its_own(released):
    school, folder = released
    notebook = nbformat.from_dict(school.notebook())
    last = """
        import sys
        hint("gini"), solution("gini")
        ours = [m for name, m in sys.modules.items() if name.startswith(("cartlib", "autograder"))]
        print({m.__file__.startswith(%r) for m in ours}, {"nbgrader", "typer"} & set(sys.modules))
    """
    notebook.cells += map(nbformat.v4.new_code_cell, [PURITY, 'check("gini")', last % str(folder)])
    NotebookClient(notebook, timeout=300, allow_errors=True).execute(cwd=str(folder))
    shown = json.dumps([cell.get("outputs") for cell in notebook.cells], ensure_ascii=False)
    for text in ("`gini` passed", "Σp²", "Hint 1 of 3", "holds no solutions", "{True} set()"):
        assert text in shown
    assert '"ename"' not in shown


def test_a_new_course_has_its_own_seed_and_every_lesson(template, tmp_path):
    assert cartlib("teach", tmp_path, lessons=LESSONS).exit_code == 0
    assert Course(tmp_path).settings.seed != Course(template.root).settings.seed
    with Course(tmp_path).gradebook() as gradebook:
        for lesson in LESSONS:
            parts = {cell.name for cell in gradebook.find_notebook(lesson, lesson).grade_cells}
            checks = {f"check_{name}" for name in exercises(lesson)}
            problems = {f"problem_{name}" for name in list(kinds(lesson))[:3]}
            assert parts == {"written", *checks, *problems}


def test_a_handout_can_check_a_function_whose_cases_pass_it_the_lessons_own(tmp_path):
    write_packages(tmp_path, "05_id3_c45")
    script = f"""if True:
        from autograder import exercise_data
        from autograder.judge.verdict import Program, judge

        program = Program({list(map(reference, exercises("05_id3_c45")))!r})
        bank = exercise_data.bank("grow_multiway")
        print(exercise_data.is_handout(), judge(program, bank).status)
    """
    assert School(tmp_path).shell(sys.executable, "-c", script).split() == ["True", "passed"]
