"""Canvas's and Moodle's downloads, and their sheets as a spreadsheet saves them."""

import zipfile
from dataclasses import replace

import pytest

from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.whole_class import place_on_sheet
from autograder.classroom.platforms import open_sheet
from autograder.classroom.platforms.sheet import read_sheet
from autograder.classroom.records import Receipt, Sent
from autograder.errors import UserError
from tests.classroom.lms import read_csv
from tests.classroom.school import FULL, LESSON, write_files, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),03_gini (12),Final Score
    Points Possible,,,,,5.00,{out_of},(read only)
"One, Example",101,0007,one,A,4.50,{one},90
"Two, Example",102,0008,two,A,3.00,,60
"Three, Example",103,0009,three,A,,,
"""
MOODLE = """\
决策树;;;;;

标识符;全名;状态;成绩;最高分;上次修改（评分）
参与人31;示例甲;已提交请评分 - 迟2 小时;{one};{out_of},00;-
;;;;;
参与人32;示例乙;没有作业;;{out_of},00;-
"""


def feedback_names(school):
    with zipfile.ZipFile(school.grades / "feedback.zip") as archive:
        return archive.namelist()


def test_canvas_from_download_to_upload(school, tmp_path):
    sheet = write_files(tmp_path, {"book.csv": CANVAS.format(out_of=FULL + 2, one="")}) / "book.csv"
    files = {
        "oneexample_101_900_03_gini.ipynb": dict(school.handout),
        "oneexample_101_901_03_gini-1.ipynb": school.notebook(written="Because."),
        "twoexample_LATE_102_902_03_gini.pdf": b"%PDF",
        "示例_999_903_作业.ipynb": school.notebook(),
    }
    source = school.download(zipped(files))
    marks = school.grade(source, "--sheet", sheet)
    head = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "03_gini (12)"],
        ["Points Possible", "", "", "", "", str(FULL + 2)],
    ]
    assert read_csv((school.grades / "book.csv").read_bytes()) == head  # Nothing is final.
    assert "Late." in marks["102"]["note"]
    assert (marks["103"]["score"], marks["103"]["note"]) == ("", "No submission.")
    assert marks["999"]["note"] == "Nobody on the sheet has this id."
    assert "103 Three, Example: No submission." in school.said
    assert "oneexample_101_900_feedback.ipynb" in feedback_names(school)

    school.mark_by_hand("101", "written", 1.5)
    school.grade(source, "--sheet", sheet)
    row = ["One, Example", "101", "0007", "one", "A", str(FULL + 1.5)]
    assert read_csv((school.grades / "book.csv").read_bytes()) == [*head, row]


def test_moodle_with_a_sheet_from_a_chinese_excel(school, tmp_path):
    def saved(one):
        return MOODLE.format(one=one, out_of=(FULL + 2) * 10).replace("\n", "\r\n").encode("gbk")

    sheet = write_files(tmp_path, {"成绩.csv": saved("")}) / "成绩.csv"
    source = school.download(
        zipped({"示例甲_31_assignsubmission_file/作业.ipynb": school.notebook()})
    )
    school.grade(source)
    school.mark_by_hand("31", "written", 0.25)
    marks = school.grade(source, "--sheet", sheet)
    assert read_csv((school.grades / "成绩.csv").read_bytes()) == [
        ["标识符", "全名", "成绩", "上次修改（评分）"],
        ["参与人31", "示例甲", str(FULL * 10 + 2.5), "-"],
    ]
    assert (marks["31"]["name"], marks["31"]["note"]) == ("示例甲", "Late.")
    assert feedback_names(school) == ["示例甲_31_assignsubmission_file_/feedback.html"]


def fill(tmp_path, text, scores, column=None, sent=None):
    path = write_files(tmp_path, {"sheet.csv": text}) / "sheet.csv"
    marks = [Mark(Receipt(id), 10, score) for id, score in scores.items()]
    sheet = open_sheet(replace(read_sheet(path), column=column), LESSON, scores.keys())
    place_on_sheet(marks, sheet, sent or Sent(), 10)
    return sheet.filled({k: m for mark in marks for k, m in mark.cells.items()}).decode(), marks


@pytest.mark.parametrize(
    ("sheet", "scores", "filled"),
    [
        ("id,grade\n007,{}\n", {"007": 1.5}, ["1.5"]),
        ("id,grade\n7,{}\n", {"007": 1.5}, ["1.5"]),
        ("id,grade\n007,{}\n7,{}\n", {"7": 1}, ["", "1"]),
        ("\ufeffID;03 Gini\nAnn;{}\n", {"ann": 1.5}, ["1,5"]),
        ("id;quiz;score\na;2.5;{}\n", {"a": 1.5}, ["1.5"]),
        ('id,quiz,score\na,"2,5",{}\n', {"a": 1.5}, ['"1,5"']),
        ("No.,Student ID,Grade\n1,2,{}\n2,3,{}\n", {"1": 4, "2": 5}, ["5", ""]),
        ("Student,ID,Homework 03 Gini (12)\nPoints Possible,,100\nA,1,{}\n", {"1": 4}, ["40"]),
        ("03_gini (12),ID,Student\n20,,Puntos posibles\n{},1,A\n", {"1": 4}, ["8"]),
        ("ID,Grade,Maximum grade\n1,{},1.0E+02\n", {"1": 4}, ["40"]),
    ],
)
def test_marks_go_in_the_right_cells(tmp_path, sheet, scores, filled):
    assert fill(tmp_path, sheet.replace("{}", ""), scores)[0] == sheet.format(*filled)


def test_only_our_own_earlier_marks_are_replaced(tmp_path):
    sent = Sent({"a": [3.0]})
    text, marks = fill(
        tmp_path, "id,grade\na,3.00\nb,3.00\nc,EX\n", dict.fromkeys("abc", 4), sent=sent
    )
    assert text == "id,grade\na,4\nb,3.00\nc,EX\n"
    assert ["was left" in mark.note for mark in marks] == [False, True, True]


def test_a_sheet_that_repeats_its_column_of_ids_opens_again(school):
    school.put("sheet.csv", "Student ID,student_id,Grade\nann,ann,\n")
    school.grade({"ann.ipynb": school.notebook()}, "--sheet", "sheet.csv")
    assert read_csv((school.grades / "sheet.csv").read_bytes())[1] == ["ann", "ann", str(FULL)]


def test_an_unclear_sheet_is_refused_with_the_cause(tmp_path):
    sheet = "ID,Week 1 (5),Week 2 (6)\n1,,\n"
    with pytest.raises(UserError, match=r"--column.*Week 2 \(6\)"):
        fill(tmp_path, sheet, {"1": 4})
    assert fill(tmp_path, sheet, {"1": 4}, column="week 2")[0].endswith("1,,4\n")
    with pytest.raises(UserError, match="--out-of"):
        fill(tmp_path, "ID,03_gini /20\n1,\n", {"1": 4})
    with pytest.raises(UserError, match="row 2.*'n/a'"):
        fill(tmp_path, "ID,Grade,Maximum grade\n1,,n/a\n", {"1": 4})
    with pytest.raises(UserError, match="holds the submissions' ids, such as 9"):
        fill(tmp_path, sheet, {"9": 4}, column="week 2")
