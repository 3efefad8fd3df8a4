"""Finding LaTeX formulas in Markdown, and writing them as MathML, which browsers draw unaided."""

import html
import re
from functools import lru_cache
from urllib.parse import quote, unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 2000
"""The most characters in a formula. A longer formula stays text."""

MATHML = re.compile(r'<math data-latex="([\w%.~/-]*)".*?</math>', re.DOTALL)

# As in JupyterLab, a formula ends before a blank line and never reaches into `code`.
BODY = rf"(?:[^\\`$\n]|\\[^`]|\n(?![ \t]*\n)){{1,{MAX_FORMULA}}}?"
FORMULA = re.compile(
    rf"""
      \$\$ (?P<display>{BODY}) \$\$
    | \\\\?\[ (?!\\\\?\[) (?P<brackets>{BODY}) \\\\?\]
    | (?P<environment> \\begin\{{(?P<name>[a-zA-Z]+\*?)\}} {BODY} \\end\{{(?P=name)\}} )
    | \\\\?\( (?!\\\\?\() (?P<parentheses>{BODY}) \\\\?\)
    | (?<!\d) \$ (?!\d) (?P<inline>{BODY}) \$
    | \$ (?=\d) (?P<number>{BODY}) (?<!\s) \$ (?![0-9a-zA-Z\\])  # But not "$5 or $10".
    | \\[\\$]  # An escaped sign starts no formula.
    """,
    re.VERBOSE,
)
DISPLAYED = ("display", "brackets", "environment")
MACRO = re.compile(r"\\(def|newcommand|newenvironment)")
"""A few macros that call each other expand to more than any memory holds."""
ROWS = re.compile(r"(\\begin|\\end)\{(?:align|aligned|eqnarray|gather|gathered|multline)\*?\}")
"""The environments that latex2mathml sets in rows only under the name `align*`."""

TAGS = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot "
    "mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
ATTRIBUTES = (
    "accent columnalign data-latex display displaystyle fence form largeop linethickness lspace "
    "mathcolor mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy width"
)


def as_html(found: re.Match[str]) -> str:
    """A match of FORMULA as MathML or, if it cannot be read, as it was typed."""
    kind = str(found.lastgroup)
    return mathml(found[kind], kind in DISPLAYED) or f"<code>{html.escape(found[0])}</code>"


@lru_cache(maxsize=1024)
def mathml(latex: str, is_displayed: bool) -> str | None:
    unescaped = re.sub(r"\\.", "", latex)
    if MACRO.search(latex) or unescaped.count("{") != unescaped.count("}"):
        return None
    latex = ROWS.sub(r"\1{align*}", latex)
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # Or "50% of rows" would end at 50.
    try:
        formula = convert_to_element(latex, display="block" if is_displayed else "inline")
        for element in formula.iter():
            element.text = html.unescape(element.text or "")  # Symbols come as "&#x3B1;".
            if re.match(r"\\[a-zA-Z]", element.text):  # An unknown command.
                return None
        source = f"$${latex}$$" if is_displayed else f"${latex}$"
        formula.attrib = {"data-latex": quote(source), **formula.attrib}
        return tostring(formula, encoding="unicode", short_empty_elements=False)
    # The converter's errors have no base class, and include IndexError and RecursionError.
    except Exception:
        return None


def for_mathjax(page: str) -> str:
    """The page with its formulas as LaTeX again, for a notebook.

    Jupyter strips MathML's tags from a downloaded notebook, which would make 1/2 into 12.
    """
    span = '<span class="mathjax_process">{}</span>'
    return MATHML.sub(lambda found: span.format(html.escape(unquote(found[1]))), page)
