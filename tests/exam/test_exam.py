"""An exam's five files, read back as a person, Moodle and Canvas read them."""

import base64
import csv
import html
import re
import zipfile
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.exam import banks, papers
from autograder.exam.versions import Exam, Item, draw_exam
from autograder.exercises import kinds
from autograder.judge.bank import Question
from autograder.problems.marking import mark
from autograder.problems.problem import Problem
from cartlib.i18n import set_language

TOPICS, VERSIONS = ["gini_index", "link_strength"], 2


def exam(*arguments):
    return CliRunner().invoke(app, ["exam", *map(str, arguments)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("exam")
    result = exam(*TOPICS, "--versions", VERSIONS, "--out", out, "--seed", "x")
    assert result.exit_code == 0, result.output
    return out


def questions():
    """In the order of a bank: each question in all its versions."""
    return [
        asked.question
        for group in banks.question_groups(draw_exam(TOPICS, VERSIONS, "x"))
        for asked in group
    ]


def typed(number):
    return [Decimal(f"{number:.{digits}g}") for digits in range(max(2, len(str(int(number)))), 7)]


def moodle_marks(question, number):
    """Moodle takes the first answer that fits."""
    for answer in question.findall("answer"):
        value, margin = answer.findtext("text"), Decimal(answer.findtext("tolerance"))
        if value == "*" or abs(number - Decimal(value)) <= margin:
            return int(answer.get("fraction")), answer.findtext("feedback/text")
    return None


def canvas_items(archive):
    (name,) = [name for name in archive.namelist() if re.search(r"/text2qti\w+\.xml", name)]
    return ElementTree.fromstring(archive.read(name)).findall(".//{*}item")


def canvas_accepts(item, number):
    """Canvas takes every range that is listed as right."""
    ranges = zip(item.findall(".//{*}vargte"), item.findall(".//{*}varlte"), strict=True)
    return any(Decimal(low.text) <= number <= Decimal(high.text) for low, high in ranges)


def test_the_key_has_each_versions_answers_and_the_versions_differ(folder):
    rows = list(csv.DictReader((folder / "key.csv").read_text(encoding="utf-8").splitlines()))
    assert (rows[0]["version"], rows[0]["question"], rows[-1]["version"]) == ("1", "1a", "2")
    in_bank_order = sorted(rows, key=lambda row: row["question"])
    right = [question.right for question in questions()]
    assert [float(row["answer"]) for row in in_bank_order] == pytest.approx(right, abs=1e-6)
    for items in draw_exam(["gini_index"], 40, "x").by_kind:
        assert len({tuple(q.right for q in item.problem.questions) for item in items}) == 40


def test_moodle_takes_every_rounding_and_replies_to_every_mistake(folder):
    bank = ElementTree.parse(folder / "moodle.xml").getroot()
    types = [question.get("type") for question in bank]
    assert types == ["category", *["numerical"] * VERSIONS] * (len(questions()) // VERSIONS)
    for written, question in zip(bank.findall("*[@type='numerical']"), questions(), strict=True):
        assert {moodle_marks(written, n)[0] for n in typed(question.right)} == {100}
        for wrong, reply in question.wrong.items():
            said = banks.display.as_html(reply)
            assert {moodle_marks(written, n) for n in typed(wrong)} == {(0, said)}
        assert moodle_marks(written, 10**6) == (0, banks.display.as_html(question.nudge))
        file = written.find("questiontext/file")
        assert f'"@@PLUGINFILE@@/{file.get("name")}"' in written.findtext("questiontext/text")
        assert base64.b64decode(file.text).startswith(b"\x89PNG")


def test_canvas_takes_every_rounding_and_no_mistake(folder):
    archive = zipfile.ZipFile(folder / "canvas.zip")
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    ids = [resource.get("identifier") for resource in manifest.findall(".//{*}resource")]
    assert len(ids) == len(set(ids))
    for item, question in zip(canvas_items(archive), questions(), strict=True):
        assert all(canvas_accepts(item, number) for number in typed(question.right))
        assert not any(canvas_accepts(item, n) for wrong in question.wrong for n in typed(wrong))
        text = "".join(item.itertext())
        assert text.count("If you got") == len(question.wrong)
        (picture,) = re.findall(r'src="%24IMS-CC-FILEBASE%24/([^"]+)"', text)
        assert archive.read(unquote(picture)).startswith(b"\x89PNG")


def test_an_answer_of_exactly_zero_can_be_given(tmp_path):
    statement = kinds()["gini_index"].problem(0).statement
    problem = Problem("zero", statement, [Question("a", 0.0, "why", "nudge", {0.01: "reply"})])
    zero = Exam("x", [[Item(1, 1, "Zero", problem)]])
    (tmp_path / "canvas.zip").write_bytes(banks.canvas(zero))
    (item,) = canvas_items(zipfile.ZipFile(tmp_path / "canvas.zip"))
    assert (canvas_accepts(item, 0), canvas_accepts(item, Decimal("0.01"))) == (True, False)
    assert moodle_marks(ElementTree.fromstring(banks.moodle(zero))[1], 0)[0] == 100


def printed_pages(page, path):
    """How many pages a file takes in Chromium, on A4 and on Letter."""
    page.goto(path.as_uri())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    return [page.pdf(format=size).count(b"/Type /Page\n") for size in ("A4", "Letter")]


def test_each_problem_fills_one_page(folder, page):
    assert printed_pages(page, folder / "papers.html") == [VERSIONS * len(TOPICS)] * 2
    assert page.locator(".box").count() == len(questions())
    page.emulate_media(media="print")
    last_boxes = page.locator("article .question:last-child .box").all()
    for problem, box in zip(page.locator("article").all(), last_boxes, strict=True):
        assert box.bounding_box()["y"] - problem.bounding_box()["y"] > 0.9 * 900


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_kind_stays_whole_even_on_the_first_page(page, tmp_path, language):
    set_language(language)
    firsts = [item for items in draw_exam(list(kinds()), 3, "x").by_kind for item in items]
    (tmp_path / "papers.html").write_text(papers.papers(Exam("x", [firsts])), encoding="utf-8")
    assert printed_pages(page, tmp_path / "papers.html") == [len(firsts)] * 2


def test_a_paper_has_marks_for_each_part_and_a_duration(folder, tmp_path):
    paper = (folder / "papers.html").read_text(encoding="utf-8")
    assert paper.count("Time: 30 minutes. Marks: 14.") == VERSIONS
    assert paper.count("[2 marks]") == len(questions())
    exam("best_subtree", "--versions", 1, "--marks", 1, "--minutes", 20, "--out", tmp_path)
    paper = (tmp_path / "papers.html").read_text(encoding="utf-8")
    assert ("Time: 20 minutes. Marks: 3." in paper, paper.count("[1 mark]")) == (True, 3)
    for name in ("papers.html", "solutions.html", "moodle.xml"):
        text = html.unescape((tmp_path / name).read_text(encoding="utf-8"))
        assert ("C<sub>α</sub>" in text, "C_α" in text) == (True, False)


def test_moodle_keeps_exams_apart_and_in_the_bank_that_they_are_imported_into(monkeypatch):
    """Moodle 5 sends a path that starts with $course$ to a bank of its own choosing."""
    monkeypatch.setattr(Item, "png", b"")

    def category(seed, language="en", topic="link_strength"):
        set_language(language)
        bank = ElementTree.fromstring(banks.moodle(draw_exam([topic], 1, seed)))
        return bank.findtext("question/category/text").rpartition("/")[0]

    paths = [category("2027/a"), category("2027/b"), category("2027/a", "zh")]
    paths.append(category("2027/a", topic="best_subtree"))
    assert len(set(paths)) == len(paths)
    assert all(re.fullmatch(r"top/[\w ]+", path) for path in paths)


def test_both_quizzes_mark_as_work_out_does(folder):
    bank = ElementTree.parse(folder / "moodle.xml").findall("*[@type='numerical']")
    items = canvas_items(zipfile.ZipFile(folder / "canvas.zip"))
    for in_moodle, in_canvas, question in zip(bank, items, questions(), strict=True):
        for step in range(-300, 300):
            number = Decimal(f"{question.right * (1 + step / 4000):.5g}")
            verdicts = {
                moodle_marks(in_moodle, number)[0] == 100,
                canvas_accepts(in_canvas, number),
            }
            assert verdicts == {mark(question, number).status == "right"}, (question, number)


def test_the_papers_hold_no_working_and_no_seed(folder):
    paper, solutions = ((folder / f"{n}.html").read_text("utf-8") for n in ("papers", "solutions"))
    for question in questions():
        last = banks.display.as_html(question.why).rstrip()[-25:]
        assert (last in solutions, last in paper) == (True, False)
    assert ("--seed x" in solutions, "--seed" in paper) == (True, False)


def test_an_exam_is_secret_by_default_and_never_overwritten(tmp_path):
    for name in ("a", "b"):
        assert exam("3", "--versions", 1, "--out", tmp_path / name, "--lang", "zh").exit_code == 0
    keys = [(tmp_path / name / "key.csv").read_bytes() for name in ("a", "b")]
    assert keys[0] != keys[1]
    assert "基尼指数" in (tmp_path / "a" / "papers.html").read_text(encoding="utf-8")
    assert "already holds" in exam("03_gini", "--out", tmp_path / "a").output
    assert (tmp_path / "a" / "key.csv").read_bytes() == keys[0]


def test_an_unknown_lesson_writes_nothing(tmp_path):
    result = exam("03_gini", "gin", "--out", tmp_path / "out")
    assert (result.exit_code, "gin is neither a lesson" in result.output) == (2, True)
    assert not (tmp_path / "out").exists()
