"""The feedback, the report and marks.csv, and nbgrader's commands that must agree with them."""

import pytest
from nbgrader.converters import GenerateFeedback
from nbgrader.utils import notebook_hash

from autograder.classroom.assignment import read_assignment
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outline import headed
from autograder.classroom.outputs import formgrader
from autograder.classroom.outputs.changes import Change
from autograder.classroom.outputs.report import histogram, report
from autograder.classroom.records import Receipt
from tests.classroom.school import FULL, LESSON, PURITY
from tests.rendering.test_markup import HOSTILE, Parsed


def report_text(school):
    page = (school.grades / "report.html").read_text(encoding="utf-8")
    return " ".join(Parsed(page).text.split())


def test_feedback_shows_the_question_the_answer_and_the_comment_rendered(school):
    files = {"a.ipynb": school.notebook(written="It is **pure**: $p^2$.")}
    school.grade(files)
    school.mark_by_hand("a", "written", 1, "Weigh by $\\frac{1}{15}$, *not* a half.")
    school.grade(files)
    page = school.feedback("a")
    assert "A classmate drops the weights" in page and "Every Gentoo" not in page
    assert "<strong>pure</strong>" in page and "<em>not</em>" in page and "<mfrac>" in page
    assert "The lone applicant" not in page


def test_a_comment_reaches_a_student_who_needs_review(school):
    school.grade({"a.ipynb": "not a notebook"})
    school.mark_by_hand("a", "written", None, "Please send it again.")
    assert school.grade({"a.ipynb": "not a notebook"})["a"]["status"] == "needs_review"
    assert "Please send it again." in school.feedback("a")


@pytest.mark.parametrize(
    ("text", "heading", "rest"),
    [
        ("Why? Say more.", "Why?", "Say more."),
        ("为什么剪枝？举例说明。", "为什么剪枝？", "举例说明。"),
        ("## Q\n```\n# a comment\n```", "Q", "```\n# a comment\n```"),
        ("**Q1.** Why\nprune?", "Q1. Why prune?…", "**Q1.** Why\nprune?"),
        ("1. Why prune?", "1. Why prune?", ""),
        ("**Why prune? Say.**", "Why prune? Say.…", "**Why prune? Say.**"),
        ("", "", ""),
    ],
)
def test_a_heading_comes_from_the_question(text, heading, rest):
    assert headed(text, is_exercise=False) == (heading, rest)


def test_the_report_counts_a_mark_that_was_changed_by_hand(school):
    files = {f"{student}.ipynb": school.notebook(gini=PURITY) for student in "ab"}
    school.grade(files)
    assert "gini mean 0 of 1 ■ 2 with no marks 2 ×" in report_text(school)
    school.mark_by_hand("a", "check_gini", 1)
    school.grade(files)
    assert "mean 0.5 of 1 ■ 1 with full marks ■ 1 with no marks 1 ×" in report_text(school)
    assert "by hand" in school.feedback("a") and "by hand" not in school.feedback("b")


@pytest.mark.parametrize("score", [20, -1])
def test_a_mark_out_of_range_holds_the_total_back(school, score):
    files = {"a.ipynb": school.notebook(written="Because.")}
    school.grade(files)
    school.mark_by_hand("a", "written", score)
    row = school.grade(files)["a"]
    assert (row["written"], row["score"]) == ("pending", str(FULL))
    assert f"mark of {score}, but is out of 2" in row["note"]
    assert "0 final" in report_text(school) and "not your final mark" in school.feedback("a")


def test_extra_credit_is_not_out_of_range(school):
    files = {"a.ipynb": school.notebook(written="Because.")}
    school.grade(files)
    school.mark_by_hand("a", "written", 2)
    with school.gradebook() as gradebook:
        gradebook.find_grade("written", LESSON, LESSON, "a").extra_credit = 1
        gradebook.db.commit()
    row = school.grade(files)["a"]
    assert (row["written"], row["score"], row["note"]) == ("3", str(FULL + 3), "")


def test_release_feedback_works_and_makes_nobody_late(school, tmp_path):
    exchange = tmp_path / "exchange"
    exchange.mkdir()
    school.configure(f"c.Exchange.root = {str(exchange)!r}")
    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2001-01-01 00:00:00 UTC")
    files = {"a.ipynb": school.notebook(), "b.ipynb": school.notebook(gini=PURITY)}
    school.grade(files)
    (school.root / "submitted/a" / LESSON / "submission_secret.txt").write_bytes(b"sent")
    assert [row["note"] for row in school.grade(files).values()] == ["", ""]
    generate_feedback(school, LESSON, student="b")
    school.nbgrader("release_feedback", LESSON)
    released = exchange / "cartlib/feedback"
    fetched = released / f"{notebook_hash(secret='sent', notebook_id=LESSON)}.html"
    assert fetched.read_text(encoding="utf-8") == school.feedback("a")
    assert len(list(released.iterdir())) == 2


def generate_feedback(school, name, student="*"):
    course = Course(school.root)
    course.directory.assignment_id, course.directory.student_id = name, student
    GenerateFeedback(course.directory, config=course.config, force=True).start()


def test_a_report_on_a_thousand_students_fits_on_a_few_screens(school, page):
    marks = [
        Mark(Receipt(str(n), ""), 7, n % 8, is_late=True, concerns=[f"Concern {n % 100}."])
        for n in range(1000)
    ]
    changes = [Change(str(n), "1", "2", "<b>Resubmitted.") for n in range(1000)]
    page.set_content(report(read_assignment(Course(school.root), LESSON), marks, [], changes, ""))
    assert page.evaluate("document.body.scrollHeight") < 3 * 900
    assert page.locator(".changes tr", has_text="1 → 2<b>Resubmitted.").count() == 1000


def test_hostile_html_does_nothing_in_a_browser_with_no_content_policy(school, page):
    school.grade({"a.ipynb": school.notebook(written="\n\n".join(HOSTILE))})
    events = []
    page.route("**/*", lambda route: (events.append(route.request.url), route.abort()))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.set_content(school.feedback("a").replace("Content-Security-Policy", "none"))
    assert "<script>document.title" in page.locator(".answer").inner_text()
    assert "[a](javascript:alert(1))" in page.locator(".answer").inner_text()
    assert (page.title(), events) == (f"Feedback on {LESSON}", [])


def test_a_notice_in_the_formgrader_is_text():
    assert "&lt;script&gt;.ipynb" in formgrader.notice("<script>.ipynb is not a notebook.")


def test_no_bar_of_the_histogram_runs_from_a_score_to_itself():
    assert list(histogram([15, 16], 16).items())[-2:] == [("14–15", 1), ("16", 1)]
