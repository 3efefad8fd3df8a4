"""The made-up class of `cartlib teach --example-class`. test_browser.py grades all of it."""

from autograder import exercise_data
from autograder.classroom import example
from autograder.classroom.similarity.matches import Known, Work, find_matches
from autograder.judge.verdict import Program, judge
from tests.classroom.copying import blanks
from tests.classroom.lms import entries
from tests.classroom.school import LESSON, School


def test_only_those_who_copied_are_pointed_out():
    works = [Work(str(k), answers) for k, answers in enumerate(example.class_answers())]
    assert {match.student: match.sources for match in find_matches(blanks(LESSON), works)} == {
        str(example.AUTHOR): [str(example.COPIER)],
        str(example.COPIER): [str(example.AUTHOR)],
        str(example.REFERENCE_COPIER): [Known.REFERENCE],
    }


def test_its_right_answers_are_right():
    for name, bodies in example.RIGHT_CODE.items():
        for body in bodies:
            verdict = judge(Program([example.with_body(name, body)]), exercise_data.bank(name))
            assert verdict.status == "passed", verdict.message


def test_a_new_course_grades_its_problems_and_holds_back_a_borrowed_id(new_course, tmp_path):
    school = new_course.copied(tmp_path)
    School.founded(school.root, "--example-class")
    files = entries((school.root / "example-class" / "submissions.zip").read_bytes())
    assert len(files) == example.SIZE - 1
    few = {name: files[name] for name in files if name.split("_")[1] in ("1009", "1013")}
    marks = school.grade(few, "--sheet", "example-class/grades.csv")
    assert float(marks["1009"]["problem_gini_index"]) > 0
    assert marks["1013"]["problem_gini_index"] == "pending"
