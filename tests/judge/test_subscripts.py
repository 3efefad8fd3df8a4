"""Subscripts in problems and replies."""

from autograder.judge.bank import Question
from autograder.judge.report import Report
from autograder.problems.display import as_html
from autograder.problems.marking import reply


def test_a_subscript_is_lowered_and_a_name_is_not():
    page = as_html("C_α(T_t) 的w_12, min_rows, n_estimators and `x_j`")
    lowered = "C<sub>α</sub>(T<sub>t</sub>) 的w<sub>12</sub>"
    assert page == f"<p>{lowered}, min_rows, n_estimators and <code>x_j</code></p>\n"


def test_a_reply_is_typeset_too():
    assert "C<sub>α</sub>" in reply(Question("q", 1, "C_α = 1", "", {}), 1)._repr_html_()


def test_any_report_is_typeset_but_not_its_code():
    report = Report("C_α(T_t) and Σp^q, not `x_j`\n\n    return y_t ^ p^2")
    assert repr(report) == "C_α(Tₜ) and Σp^q, not `x_j`\n\n    return y_t ^ p^2"
    page = report._repr_html_()
    assert "C<sub>α</sub>(T<sub>t</sub>) and Σp<sup>q</sup>, not <code>x_j</code>" in page
    assert "return y_t ^ p^2</pre>" in page
