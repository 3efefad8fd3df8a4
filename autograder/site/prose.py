"""A notebook's Markdown as harmless HTML, with its formulas typeset by KaTeX."""

import html
import json
import mimetypes
import os
import re
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup

from autograder.judge.wasm import runtime
from autograder.rendering import formulas, markup
from autograder.site import libraries
from autograder.site.cache import each
from cartlib.i18n import _

CODE_OR_FORMULA = re.compile(
    rf"```[\s\S]*?``` | `[^`\n]*` | {formulas.FORMULA.pattern}", re.VERBOSE
)
STAND_IN = re.compile(r"\ue000(\d+)\ue001")
BOX = re.compile(r"\A<div[^>]*>|</div>\Z")
TYPESET = """
import katex from "./katex.mjs";
const formulas = JSON.parse(Deno.readTextFileSync("formulas.json"));
const set = ([latex, displayMode]) =>
  katex.renderToString(latex, { displayMode, throwOnError: false, strict: false });
console.log(JSON.stringify(formulas.map(set)));
"""


def as_html(cells: list[dict[str, Any]], files: dict[str, bytes]) -> list[Markup]:
    """`files` lie beside the notebook, and may be its pictures."""
    found: list[tuple[str, bool]] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match.lastgroup:
            return match[0]
        found.append((match[match.lastgroup], match.lastgroup in formulas.DISPLAYED))
        return f"\ue000{len(found) - 1}\ue001"

    texts = [CODE_OR_FORMULA.sub(set_aside, cell["source"].replace("\ue000", "")) for cell in cells]
    typeset = each(typeset_all, [(found,)], _("Typesetting"))[0] if found else []
    pages = [
        BOX.sub("", markup.markdown(text, pictures_of(cell, files)))
        for cell, text in zip(cells, texts, strict=True)
    ]
    pages = [STAND_IN.sub(lambda match: typeset[int(match[1])], page) for page in pages]
    return [Markup(scrollable(page)) for page in pages]


def scrollable(page: str) -> str:
    """An element wider than a phone scrolls by itself, and so must take the keyboard's focus."""
    page = page.replace("<table>", '<div class="wide" tabindex="0"><table>')
    page = page.replace("</table>", "</table></div>").replace("<th></th>", "<td></td>")
    page = page.replace("<pre>", '<pre tabindex="0">')
    return page.replace('class="katex-display"', 'class="katex-display" tabindex="0"')


def pictures_of(cell: dict[str, Any], files: dict[str, bytes]) -> dict[str, str]:
    """By name, the data URI of each attachment, and of each file that the cell names."""
    pictures = {
        name: f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(content).decode()}"
        for name, content in files.items()
        if Path(name).name in cell["source"]
    }
    for name, forms in cell.get("attachments", {}).items():
        for kind, data in forms.items():
            pictures[name] = f"data:{kind};base64,{''.join(data)}"
    return pictures


def typeset_all(found: list[tuple[str, bool]]) -> list[str]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "katex.mjs").write_bytes(libraries.fetched()["katex"]["dist/katex.mjs"])
        Path(folder, "formulas.json").write_text(json.dumps(found), encoding="utf-8")
        Path(folder, "typeset.mjs").write_text(TYPESET, encoding="utf-8")
        command = [runtime.fetch() / runtime.DENO, "run", "--allow-read=.", "typeset.mjs"]
        environment = os.environ | runtime.DENO_SETTINGS | {"DENO_DIR": folder}
        return json.loads(runtime.run("KaTeX", command, cwd=folder, env=environment))


def plain(heading: str) -> str:
    """A heading's words. A formula is there twice, so its MathML is left out."""
    return html.unescape(re.sub(r"<math.*?</math>|<[^>]*>", "", heading, flags=re.DOTALL))
