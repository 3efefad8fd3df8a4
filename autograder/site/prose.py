"""A notebook's Markdown as harmless HTML, with its formulas typeset by KaTeX.

Feedback pages make do with MathML, which looks poor on a device that has no font for mathematics.
"""

import html
import json
import mimetypes
import re
from base64 import b64encode
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograder.rendering import formulas, markup
from autograder.site import libraries
from autograder.site.cache import cached_map
from cartlib.i18n import _

STAND_IN = re.compile(r"\ue000(\d+)\ue001")
"""A formula's number. KaTeX's HTML is put in last, since it would not survive being cleaned."""
SECTION = re.compile(r'<h2 id="([\w-]+)">(.*?)</h2>')
NOT_WORDS = re.compile(r"<math.*?</math>|<[^>]*>", re.DOTALL)
"""Tags, and the MathML in which KaTeX repeats each formula."""


def render_prose(cells: dict[int, dict[str, Any]], beside: dict[str, bytes]) -> dict[int, Markup]:
    """The HTML of Markdown cells, by their positions. Files `beside` them may be their pictures."""
    found: list[tuple[str, bool]] = []

    def stand_in(formula: re.Match[str]) -> str:
        kind = str(formula.lastgroup)
        found.append((formula[kind], kind in formulas.DISPLAYED))
        return f"\ue000{len(found) - 1}\ue001"

    pages = {}
    for position, cell in cells.items():
        text, pictures = cell["source"].replace("\ue000", ""), pictures_for(cell, beside)
        page = markup.rendered(markup.PARSER.render, text, pictures, stand_in)
        pages[position] = with_section_ids(page, position)
    (typeset,) = cached_map(typeset_formulas, [(found,)], _("Typesetting"))
    return {
        position: Markup(scrollable(STAND_IN.sub(lambda number: typeset[int(number[1])], page)))
        for position, page in pages.items()
    }


def typeset_formulas(found: list[tuple[str, bool]]) -> list[str]:
    katex = libraries.pinned_packages()["katex"]["dist/katex.mjs"]
    files = {"katex.mjs": katex, "formulas.json": json.dumps(found).encode()}
    return libraries.run_build_script("KaTeX", "typeset.mjs", files)


def pictures_for(cell: dict[str, Any], beside: dict[str, bytes]) -> dict[str, str]:
    """By name, the data URI of each attachment, and of each file that the cell names."""
    pictures = {
        name: f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(content).decode()}"
        for name, content in beside.items()
        if Path(name).name in cell["source"]
    }
    for name, forms in cell.get("attachments", {}).items():
        for kind, data in forms.items():
            pictures[name] = f"data:{kind};base64,{''.join(data)}"
    return pictures


def with_section_ids(page: str, position: int) -> str:
    numbers = count()
    return re.sub("<h2>", lambda _tag: f'<h2 id="section-{position}-{next(numbers)}">', page)


def sections_in(page: str) -> list[tuple[str, str]]:
    """The id and the title of each section that begins in a cell's HTML."""
    return [(id, html.unescape(NOT_WORDS.sub("", title))) for id, title in SECTION.findall(page)]


def scrollable(page: str) -> str:
    """An element wider than a phone scrolls by itself, and so must take the keyboard's focus."""
    page = page.replace("<table>", '<div class="wide" tabindex="0"><table>')
    page = page.replace("</table>", "</table></div>").replace("<th></th>", "<td></td>")
    page = page.replace("<pre>", '<pre tabindex="0">')
    return page.replace('class="katex-display"', 'class="katex-display" tabindex="0"')
