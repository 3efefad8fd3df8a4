"""Markers fill in copies of written.csv in a spreadsheet, and `--marks` takes them back."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from autograder.classroom.written_csv.reading import read_marks_file
from tests.classroom.asking import insert_after, pasted, picture, set_points
from tests.classroom.school import FULL, LESSON, School, rows_of, zipped

ANSWERS = {
    "007": "=1+1",
    "202100010001": 'Weights, "sizes";\n权重。',
    "202100010002": "😀" * 19_000,
    "ann": "Small sides are pure.",
}
MARKS = dict(zip(ANSWERS, [0, 1.5, 2, 1], strict=True))
COMMENT = "写得很好，但是没有说明权重的作用。"


@pytest.fixture(scope="module")
def waiting(template, tmp_path_factory):
    school = template.copied(tmp_path_factory.mktemp("waiting"))
    files = {f"{id}.ipynb": school.notebook(written=text) for id, text in ANSWERS.items()}
    school.source = school.download(files | {"blank.ipynb": school.notebook()})
    school.grade(school.source)
    return school


@pytest.fixture
def school(waiting, tmp_path):
    school = School(shutil.copytree(waiting.root, tmp_path / "course"))
    school.handout, school.source = waiting.handout, waiting.source
    school.rows = {row["student"]: row for row in rows_of(school.grades / "written.csv")}
    return school


def saved(school, rows, name="mine.csv", separator=",", encoding="utf-8-sig", without=()):
    text = io.StringIO()
    columns = [column for column in rows[0] if column not in without]
    writer = csv.DictWriter(text, columns, delimiter=separator, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    path = school.root / name
    path.write_bytes(text.getvalue().encode(encoding, errors="replace"))
    return path


def take(school, *paths):
    school.grade(school.source, *(word for path in paths for word in ("--marks", path)))
    return " ".join(school.said.split())


def ann(school, name="mine.csv", **cells):
    return saved(school, [school.rows["ann"] | cells], name)


def entered(school, student="ann"):
    with school.gradebook() as gradebook:
        grade = gradebook.find_grade("written", LESSON, LESSON, student)
        comment = gradebook.find_comment("written", LESSON, LESSON, student)
        return grade.manual_score, comment.manual_comment


def test_each_pending_answer_is_listed_as_text_that_fits_a_cell(school):
    assert list(school.rows) == list(ANSWERS)
    row = school.rows["007"]
    assert (row["answer"], row["points"], row["mark"]) == ("'=1+1", "2", "")
    assert "drops the weights" in row["question"] and "Marking guide" in row["guide"]
    assert len(school.rows["202100010002"]["answer"].encode("utf-16-le")) < 2 * 32_767


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"separator": ";", "encoding": "gbk"},
        {"separator": "\t", "encoding": "utf-16"},
        {"without": ["student", "part", "answer", "points", "question", "guide"]},
        {"without": ["id", "part", "guide"]},
    ],
    ids=str,
)
def test_a_file_is_taken_as_a_spreadsheet_left_it(school, form):
    mangled = {"007": "7", "202100010001": "2.02E+11", "202100010002": "202100010002"}
    rows = [
        row | {"student": mangled.get(id, id), "mark": f"{MARKS[id]:g}".replace(".", ",")}
        for id, row in reversed(school.rows.items())
    ]
    rows[0]["comment"] = COMMENT
    path = saved(school, rows, **form)
    assert "4 taken, 0 taken before, 0 not" in take(school, path)
    assert {id: float(school.marks()[id]["score"]) - FULL for id in MARKS} == MARKS
    assert entered(school) == (1, COMMENT)
    assert rows_of(school.grades / "written.csv") == []
    assert "0 taken, 4 taken before, 0 not" in take(school, path)


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("gbk", "好"),
        ("big5", "權重"),
        ("cp1252", "Größe"),
        ("cp1252", "Très bien"),
        ("utf-8", "好"),
        ("utf-8-sig", "好"),
        ("utf-16", "好"),
    ],
)
def test_one_short_comment_is_read_in_any_encoding(school, encoding, comment):
    rows = [school.rows["ann"] | {"comment": comment}] + [school.rows["007"]] * 20
    [entry] = read_marks_file(saved(school, rows, encoding=encoding)).filled_rows
    assert (entry.id, entry.comment) == (school.rows["ann"]["id"], comment)


def test_a_workbook_is_taken(school):
    def row(*cells):
        texts = (f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells[:-1])
        return f"<row>{''.join(texts)}{cells[-1]}</row>"

    heading = '<c t="inlineStr"><is><t>Mark</t></is></c>'
    rows = row("id", "comment", heading) + row(school.rows["ann"]["id"], "好", "<c><v>1.5</v></c>")
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships><Relationship Id="a" Type="{}/{}" Target="{}"/></Relationships>'
    files = {
        "_rels/.rels": links.format(kind, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": links.format(kind, "worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>'
        '<sheet name="a" r:id="a"/></sheets></workbook>',
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    (school.root / "mine.xlsx").write_bytes(zipped(files))
    take(school, "mine.xlsx")
    assert entered(school) == (1.5, "好")


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({"mark": "2.5"}, "not a number from 0 to 2"),
        ({"mark": "-1"}, "not a number from 0 to 2"),
        ({"mark": "02-Jan"}, "not a number from 0 to 2"),
        ({"mark": "1", "comment": "#NAME?"}, "Start it with a letter"),
        ({"mark": "1", "student": "007"}, "another answer's"),
        ({"mark": "1", "id": "w123-456"}, "No answer to this assignment"),
        ({"mark": "1", "id": "", "student": "2.02E+11"}, "not clear which answer"),
    ],
    ids=str,
)
def test_a_doubtful_row_is_reported_and_not_taken(school, cells, told):
    said = take(school, ann(school, **cells))
    assert told in said and "row 2" in said
    assert {school.marks()[id]["written"] for id in ANSWERS} == {"pending"}


def test_two_markers_must_agree(school):
    first = ann(school, "a.csv", mark="1", comment="Half.")
    assert "The marks differ: 1 / 2" in take(school, first, ann(school, "b.csv", mark="2"))
    assert entered(school) == (None, None)
    take(school, first, ann(school, "b.csv", mark="1.0", comment="Why?"))
    assert entered(school) == (1, "Half.\n\nWhy?")


def test_a_mark_is_changed_only_on_purpose(school):
    first = ann(school, "a.csv", mark="1", comment="Half.")
    take(school, first)
    assert "put 1 under `replaces`" in take(school, ann(school, mark="2"))
    assert "another comment" in take(school, ann(school, mark="1", comment="All."))
    assert entered(school) == (1, "Half.")
    correction = ann(school, mark="2", comment="All.", replaces="1")
    assert "was replaced: Half." in take(school, first, correction)
    assert entered(school) == (2, "All.")
    school.mark_by_hand("ann", "written", 1)
    assert "changed to 1, which stays" in take(school, correction)
    assert entered(school) == (1, "All.")


@pytest.mark.parametrize("without", [(), ("id",), ("id", "answer")], ids=str)
@pytest.mark.parametrize("change", ["answer", "points"])
def test_a_mark_for_what_has_changed_since_is_not_taken(school, change, without):
    path = saved(school, [school.rows["ann"] | {"mark": "1"}], without=without)
    if change == "points":
        set_points(school, "written", 4)
    else:
        school.source = school.download({"ann.ipynb": school.notebook(written="Something new.")})
    assert "changed since" in take(school, path)
    assert "changed since" in take(school, path)
    assert entered(school) == (None, None)


def test_an_outdated_mark_is_listed_and_can_be_given_anew(school):
    school.mark_by_hand("ann", "written", 1.5, "Good.")
    set_points(school, "written", 1)
    take(school)
    row = rows_of(school.grades / "written.csv")[-1]
    assert "It had 1.5" in row["note"] and row["points"] == "1"
    take(school, saved(school, [row | {"mark": "0.75"}]))
    assert entered(school) == (0.75, "Good.")
    assert school.marks()["ann"]["note"] == ""


def test_a_file_that_is_filled_in_where_it_lies_is_kept_until_it_is_taken(school):
    content = ann(school, f"grades/{LESSON}/written.csv", mark="2").read_bytes()
    take(school)
    [kept] = school.grades.glob("written-filled-*.csv")
    assert kept.read_bytes() == content
    assert kept.name in school.said and kept.name in take(school)
    assert "Someone edited" not in take(school, kept)
    assert entered(school) == (2, None)


def test_an_answer_with_a_picture_has_a_page(school):
    school.grade({"bo.ipynb": insert_after(school.notebook(), "written", pasted())})
    pages = {row["student"]: row["page"] for row in rows_of(school.grades / "written.csv")}
    assert picture() in (school.grades / pages["bo"]).read_text(encoding="utf-8")
    assert pages["ann"] == ""


@pytest.mark.parametrize("name", ["marks.csv", "feedback.zip", "broken.xlsx"])
def test_another_file_is_refused(school, name):
    Path(school.grades, "broken.xlsx").write_bytes(b"PK")
    done = school.run("grade", LESSON, school.source, "--marks", school.grades / name)
    assert done.exit_code == 2 and name in done.output
