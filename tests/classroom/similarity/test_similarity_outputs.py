"""Copied work, from a download to the report."""

from pathlib import Path

from autograder.classroom.outputs import similar
from tests.classroom.copying import disguised, independent, plain_work
from tests.classroom.lms import Moodle
from tests.classroom.own import Own, answer, checks
from tests.classroom.school import FULL, LESSON, NOTEBOOK

LESSONS = Path(__file__).parents[3] / "lessons"
MODEL = """
runs = []
for position, item in enumerate(items):
    if position == 0 or item != items[position - 1]:
        runs.append([item, 0])
    runs[-1][1] += 1
longest = max(runs, key=lambda run: run[1], default=[None, 0])
return tuple(longest)
"""


def report_of(school):
    return (school.grades / "report.html").read_text(encoding="utf-8")


def test_copies_reach_the_instructor_and_nobody_else(school, monkeypatch):
    work = independent(LESSON)[0]
    marks = school.grade(
        {
            "english.ipynb": (LESSONS / NOTEBOOK).read_bytes(),
            "chinese.ipynb": (LESSONS / "zh" / NOTEBOOK).read_bytes(),
            "author.ipynb": school.notebook(**work),
            "honest.ipynb": school.notebook(**plain_work(LESSON)[0]),
            "blank.ipynb": school.handout,
        }
    )
    assert {who: row["similar"] for who, row in marks.items() if row["similar"]} == {
        "english": "the public reference",
        "chinese": "the public reference",
    }
    feedback = school.feedback("author")
    later = school.grade({"copier.ipynb": school.notebook(**disguised(work, "renamed"))})
    assert later["author"] == marks["author"] | {"similar": "copier"}
    assert (later["copier"]["similar"], later["copier"]["score"]) == ("author", str(FULL))
    assert school.feedback("author") == feedback
    assert "public reference" not in school.feedback("english")
    assert report_of(school).count('class="match"') == 3
    assert "<mark>" in report_of(school)

    school.put("notes.txt", "So that the next run has something to do.")
    monkeypatch.setattr(similar, "MAX_CHARACTERS", 0)
    school.run("grade", LESSON)
    assert report_of(school).count("has no room") == 3


def test_an_instructors_model_code_is_pointed_out(school):
    head = "def longest_run(items):"
    cells = [answer("run", MODEL, head), checks("test", 1, "assert longest_run('abb') == ('b', 2)")]
    own = Own(school, "runs", cells)
    copy = head + MODEL.replace("\n", "\n    ").replace("runs", "r").replace("position", "i")
    honest = f"""from itertools import groupby
{head}
    return max(((k, len(list(g))) for k, g in groupby(items)), key=lambda run: run[1])"""
    marks = own.grade(copier=own.copy(run=copy), honest=own.copy(run=honest), blank=own.copy())
    assert {who: (row["score"], row["similar"]) for who, row in marks.items()} == {
        "copier": ("1", "the model answer"),
        "honest": ("1", ""),
        "blank": ("0", ""),
    }


def test_a_moodle_group_is_one_author(school):
    names = {k: f"Example Student {k}" for k in (11, 12, 13, 14)}
    moodle = Moodle(names, groups={1: ("Oak", [11, 12]), 2: ("Elm", [13, 14])})
    sheet = school.download({"sheet.csv": moodle.worksheet()}) / "sheet.csv"
    oak, elm = school.notebook(**independent(LESSON)[0]), school.notebook()
    marks = school.grade(moodle.download({1: oak, 2: elm}), "--sheet", sheet)
    assert [row["similar"] for row in marks.values()] == ["", "", *["the public reference"] * 2]
    told = [path.name for path in school.grades.glob("*.csv") if b"reference" in path.read_bytes()]
    assert told == ["marks.csv"]
