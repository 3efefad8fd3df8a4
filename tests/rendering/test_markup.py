"""Markdown and formulas, as students and instructors type them."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters import markdown2html

from autograder.rendering.markup import code, markdown

DOT = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "YPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
HOSTILE = [
    "<script>document.title = 'owned'</script>",
    "<img src=x onerror=\"document.title = 'owned'\">",
    "<svg onload=alert(1)><style>* { display: none }</style>",
    '<iframe src="page.html"></iframe><form action="x"><input id="written">',
    '<div style="position:fixed" class="score" id="written" onclick="alert(1)">x',
    "</div></div></pre></td></table>",
    "[a](javascript:alert(1)) [b](/formgrader/api) [c](data:image/png;base64,AAAA)",
    '<a href="JaVaScRiPt:alert(1)">a</a> <a href="data:text/html,x">b</a>',
    "![](https://example.invalid/seen.png) ![](//example.invalid/a.png) ![](a.png)",
    r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\class{score}{x}$",
    r"$\text{</math><img src=x onerror=alert(1)>}$ $\text{&lt;script&gt;}$",
    r'<a href="$" onclick="alert(1)$">x</a> ![$"><script>$](attachment:dot.png)',
    "```\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1))\n\n$$x$$\n```",
    "![](attachment:page.html)",
]


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text, self.depth = [], [], "", 0
        self.feed(str(page))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self.depth += tag == "div"

    def handle_endtag(self, tag):
        self.depth -= tag == "div"

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "typed",
    [
        "$p^2$",
        "$ p^2 $",
        "$2^k$",
        "基尼指数$p^2$越小",
        "$$p^2$$",
        "$$\n1\n- p^2\n$$",
        r"\(p^2\)",
        r"\\(p^2\\)",
        r"\[p^2\]",
        r"\begin{equation}p^2\end{equation}",
        "\\begin{align}\na &= p^2 \\\\\nb &= 1\n\\end{align}",
        "It costs $5, and $p^2$ is small.",
        "| a |\n|---|\n| $|D|^2$ |",
        "`$HOME` and $a*b*c^2$",
        r"$\left\{ p^2 \right.$",
    ],
)
def test_a_formula_becomes_mathml(typed):
    tags = Parsed(markdown(typed)).tags
    assert tags.count("math") == tags.count("msup") == 1


@pytest.mark.parametrize(
    "typed",
    [
        "$5 or $10",
        "$5-$10",
        "5$ or 10$",
        "a <b and c> d",
        "if x<a and y>b",
        "<T> and <script>x</script>",
        "[1]: Breiman",
        r"$\frac{1}{$",
        r"$x^$",
        r"$\nosuchcommand x$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_what_is_no_markup_shows_as_typed(typed):
    assert Parsed(markdown(typed)).text == typed


def test_code_keeps_its_dollars_and_signs():
    source = 'a = "$x<y$"\n\nb = "\\(z\\)"'
    assert Parsed(markdown(f"```python\n{source}\n```")).text.strip() == source
    assert Parsed(code(f"{source} # <b>")).text == f"{source} # <b>"


def test_a_formula_loses_none_of_its_text():
    assert Parsed(markdown(r"$50% a<b \text{<i>}$")).text == "50%a<b<i>"


def test_tables_and_plain_formatting_are_kept():
    tags = Parsed(markdown("| a |\n|---|\n| **b**<br>x<sub>1</sub> |")).tags
    assert {"table", "strong", "br", "sub"} <= set(tags)


@pytest.mark.parametrize(
    "typed", ["![](attachment:我的%20树.png)", '<img src="attachment:我的 树.png" width=90>']
)
def test_a_picture_is_shown_once_and_a_missing_one_is_named(typed):
    assert markdown(typed * 500, {"我的 树.png": DOT}).count(DOT) == 1
    assert Parsed(markdown(typed)).text == "[我的 树.png]"


def assert_harmless(page):
    parsed = Parsed(page)
    assert not {"script", "style", "svg", "iframe", "form", "input"} & set(parsed.tags)
    assert parsed.depth == 0
    for name, value in parsed.attributes[2:]:  # The first two are those of our own box.
        assert not name.startswith("on") and name not in ("id", "class")
        assert name != "src" or value.startswith("data:image/")
        assert name != "href" or value.startswith(("https://", "http://"))
        assert name != "style" or value == "max-width:100%"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, "\n\n", "$", "`", '"', "<", "\r"]), max_size=6))
def test_html_stays_harmless_even_through_the_formgraders_markdown(pieces):
    page = markdown("".join(pieces), {"dot.png": DOT, "page.html": "data:text/html;base64,AAAA"})
    assert_harmless(page)
    assert_harmless(markdown2html(str(page)))
