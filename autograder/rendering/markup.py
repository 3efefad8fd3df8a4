"""Markdown, formulas and code as HTML that is harmless and needs no network."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder import storage
from autograder.rendering import formulas

MAX_COLOURED = 4000
"""The most characters of code to colour. Colouring takes quadratic time on some texts."""

TAGS = (
    "a b blockquote br center code del details div em h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark "
    "ol p pre s small span strong sub summary sup table tbody td th thead tr u ul"
)
ATTRIBUTE = re.compile(r"""\s+([\w-]+)=("[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)""")
TAG = re.compile(rf"</?({TAGS.replace(' ', '|')})(?:{ATTRIBUTE.pattern})*\s*/?>", re.IGNORECASE)
"""Stricter than HTML, which would take the middle of `a <b and c> d` for a tag."""
PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[\w+/=\s]*")
LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
BOX = '<div class="markdown tex2jax_ignore mathjax_ignore" style="overflow:auto">{}</div>'
"""The formgrader's MathJax must not read the text again, and nothing may spill over the page."""


def markdown(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` has the data URI of each `![](attachment:NAME)`.

    The HTML is on one line, so that it passes unchanged through a notebook's Markdown cell.
    """
    return Markup(BOX.format(rendered(PARSER.render, text, pictures or {})))


def line(text: str) -> Markup:
    """A line of Markdown, for a heading."""
    return Markup(rendered(PARSER.renderInline, text, {}))


def rendered(
    render: Callable[[str, dict], str],
    text: str,
    pictures: Mapping[str, str],
    write_formula: Callable[[re.Match[str]], str] = formulas.as_html,
) -> str:
    """Formulas are set aside first, or Markdown would act on their `|`, `*` and `_`."""
    stamp, found = f"f{storage.digest(text)}n", []

    def set_aside(match: re.Match[str]) -> str:
        if not match.lastgroup:
            return match[0]
        found.append(match)
        return f"{stamp}{len(found) - 1}e"

    stand_in = re.compile(rf"{stamp}(\d+)e")
    context = {"pictures": dict(pictures), "stand_in": stand_in, "formulas": found}
    context["write_formula"] = write_formula
    page = render(formulas.FORMULA.sub(set_aside, text), context)
    page = stand_in.sub(lambda match: html.escape(found[int(match[1])][0]), page)  # In code.
    return CLEANER.clean(page).strip().replace("\n", "&#10;")


@lru_cache(maxsize=256)
def code(source: str) -> Markup:
    """Python in the classes of Pygments' style sheets."""
    if len(source) > MAX_COLOURED:
        return Markup("<pre>{}</pre>").format(source)
    return Markup(f"<pre>{highlight(source, LEXER, FORMATTER).rstrip()}</pre>")


def read_tag(state: StateInline, silent: bool) -> bool:
    """Take a tag that only formats. Any other HTML stays text."""
    match = TAG.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent and match[1].lower() == "img":
        given = {name.lower(): value.strip("\"'") for name, value in ATTRIBUTE.findall(match[0])}
        token = state.push("image", "img", 0)
        token.attrs, token.content = dict(given), given.get("alt", "")
    elif not silent:
        state.push("html_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True


def write_text(_renderer: Any, tokens: Sequence[Token], i: int, _options: Any, context: Any) -> str:
    text, found = html.escape(tokens[i].content), context["formulas"]
    return context["stand_in"].sub(
        lambda match: context["write_formula"](found[int(match[1])]), text
    )


def write_picture(
    _renderer: Any, tokens: Sequence[Token], i: int, _options: Any, context: Any
) -> str:
    """A picture that we hold, or else its name.

    Each picture is shown once, which bounds the page.
    """
    address, caption = str(tokens[i].attrs.get("src", "")), tokens[i].content
    name = unquote(address).removeprefix("attachment:")
    data = context["pictures"].pop(name, address)
    if PICTURE.fullmatch(data):
        width = tokens[i].attrs.get("width", "")
        return str(Markup('<img src="{}" alt="{}" width="{}">').format(data, caption, width))
    label = " ".join(dict.fromkeys([caption, name[:200]])).strip()
    # Plain text, since adding Markup to the page so far would escape that page.
    return str(Markup('<a href="{}">[{}]</a>').format(address, label))


def allowed_value(_tag: str, attribute: str, value: str) -> str | None:
    is_bad_link = attribute == "href" and not LINK.match(value)
    return None if is_bad_link or not value else value


PARSER = MarkdownIt("js-default", {"maxNesting": 20})
PARSER.disable("reference")  # One long link could be repeated thousands of times.
PARSER.inline.ruler.before("html_inline", "tag", read_tag)
PARSER.add_render_rule("text", write_text)
PARSER.add_render_rule("image", write_picture)

CLEANER = nh3.Cleaner(
    tags={*TAGS.split(), *formulas.TAGS.split()},
    attributes={
        "a": {"href"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        **dict.fromkeys(["td", "th"], {"colspan", "rowspan", "style"}),
        **dict.fromkeys(formulas.TAGS.split(), set(formulas.ATTRIBUTES.split())),
    },
    attribute_filter=allowed_value,
    filter_style_properties={"text-align", "max-width"},
    set_tag_attribute_values={"img": {"style": "max-width:100%"}},
    url_schemes={"http", "https", "mailto", "data"},
)
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)
