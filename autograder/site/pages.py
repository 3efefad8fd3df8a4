"""From notebooks to a site's pages, with the data that their Python reads."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from autograder.exercises import exercise
from autograder.judge.report import reply_html
from autograder.notebooks import problem_cells
from autograder.rendering import markup
from autograder.site import libraries, prose, words
from autograder.site.ahead import NotebookRun, StepOutputs
from autograder.site.browser.notebooks import Slot
from autograder.site.folder import Files
from autograder.syllabus import exercises, functions, solved
from autograder.templating import templates_beside
from autograder.translated_code import translated_code
from cartlib.i18n import _, get_language

HEADING = re.compile(r"<h([12])>(.*?)</h\1>")
TEMPLATES = templates_beside(__file__)


@dataclass
class Page:
    """One notebook, on its way to a page."""

    name: str
    notebook: NotebookNode
    slots: list[Slot]
    run: NotebookRun
    data: dict[str, Any]
    """The data that the page's Python needs besides the cells: see `browser.requests.page_of`."""
    kinds: dict[str, str] = field(default_factory=dict)
    """The titles of the kinds of problem that the page sets for practice."""

    @property
    def title(self) -> str:
        titles = (re.match(r"# +(.+)", s.cell["source"]) for s in self.slots if s.role == "prose")
        return next((found[1].replace("`", "") for found in titles if found), self.name)

    @property
    def exercises(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.role == "exercise"]


@dataclass
class Site:
    pages: list[Page]
    files: Files
    bundle: bytes
    assignment: str = ""
    """The assignment's name, on a class's site."""
    beside: dict[str, bytes] = field(default_factory=dict)
    """An instructor's files."""
    withheld: list[str] = field(default_factory=list)
    """The exercises for which the site's cartlib has no function to stand in."""
    other: str = ""
    """The address of the same site in the other language."""

    def add_pages(self) -> None:
        shared = {
            "site": self,
            "static": libraries.add_static(self.files),
            "python": self.files.add("python", self.bundle, ".gz"),
            "language": {"zh": "zh-Hans"}.get(get_language(), get_language()),
            "words": words.for_templates(),
            "script_words": words.for_scripts(),
        }
        made = {"index": TEMPLATES.get_template("index.html").render(shared)}
        for page in self.pages:
            context = shared | self.context(page)
            made[page.name] = TEMPLATES.get_template("lesson.html").render(context)
        if self.assignment and len(self.pages) == 1:
            made["index"] = made[self.pages[0].name]
        self.files |= {f"{name}.html": text.encode() for name, text in made.items()}
        self.files[".nojekyll"] = b""

    def context(self, page: Page) -> dict[str, Any]:
        data = page.data | {
            "slots": list(map(asdict, page.slots)),
            "metadata": json.loads(json.dumps(page.notebook.metadata)),
            "steps_file": self.files.add_data(list(map(asdict, page.run.steps))),
            "is_for_credit": bool(self.assignment),
        }
        texts = {k: for_page(s.cell) for k, s in enumerate(page.slots) if s.role == "prose"}
        html = dict(zip(texts, prose.as_html(list(texts.values()), self.beside), strict=True))
        contents = list(number_headings(page, html))
        return {
            "page": page,
            "data": self.files.add_data(data),
            "prose": html,
            "contents": contents,
            "results": lambda k: list(self.results(page.run, k)),
            "is_live": lambda k: all(s.kind == "live" for s in page.run.steps if s.cell == k),
            "coloured": markup.code,
            "sentence": lambda text: Markup(reply_html(text)),
            "hints": lambda name: list(map(_, exercise(name).hints)),
            "solution": lambda name: solved(translated_code(functions()[name].source)),
        }

    def results(self, run: NotebookRun, cell: int) -> Iterator[dict[str, Any]]:
        """A cell's outputs, in groups that are all made in the browser, or all in advance."""
        shown = [each for each in run.shown if run.steps[each.step].cell == cell]
        for is_stored, members in groupby(shown, key=lambda each: bool(each.lack)):
            group: list[StepOutputs] = list(members)
            uses = set() if is_stored else set().union(*(each.uses for each in group))
            yield {
                "outputs": self.filed([output for each in group for output in each.outputs]),
                "lack": group[-1].lack,
                "steps": [each.step for each in group],
                "uses": [name for name in exercises() if name in uses],
            }

    def filed(self, outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The outputs with each picture in a file, and neighbouring texts joined."""
        found: list[dict[str, Any]] = []
        for output in outputs:
            if "text" in output and found and "text" in found[-1]:
                output = {"text": found.pop()["text"] + output["text"]}
            elif "image" in output:
                kind, _comma, content = output["image"].partition(",")
                suffix = ".png" if "png" in kind else ".svg"
                output = output | {"image": self.files.add("figures", b64decode(content), suffix)}
            elif "slider" in output:
                output = output | {"stops": self.filed(output["stops"])}
            found.append(output)
        return found


def for_page(cell: dict[str, Any]) -> dict[str, Any]:
    """A handout tells how to type answers into cells, and a page has boxes."""
    is_about_cells = cell["source"].strip() == problem_cells.introduction()
    return cell | {"source": words.for_problems()} if is_about_cells else cell


def number_headings(page: Page, html: dict[int, Markup]) -> Iterator[tuple[str, str, bool]]:
    """Give each section an id. Yields (id, title, is_exercise) for each section and exercise."""
    for k, slot in enumerate(page.slots):
        if slot.role == "exercise":
            yield slot.key, slot.name, True
        for place, found in enumerate(HEADING.finditer(html.get(k, ""))):
            if found[1] == "2":
                heading = f'<h2 id="section-{k}-{place}">{found[2]}</h2>'
                html[k] = Markup(str(html[k]).replace(found[0], heading, 1))
                yield f"section-{k}-{place}", prose.plain(found[2]), False
