"""From notebooks to a site's pages, with the data that each page's Python reads."""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from autograder.exercises import exercise, kinds
from autograder.judge.report import reply_html
from autograder.rendering import markup
from autograder.site.ahead import NotebookRun, run_ahead
from autograder.site.browser.notebooks import Slot
from autograder.site.browser.outputs import Output
from autograder.site.cache import cached_map, trim_cache
from autograder.site.folder import SiteFiles
from autograder.site.libraries import add_static
from autograder.site.prose import render_prose, sections_in
from autograder.site.slots import page_slots
from autograder.site.words import script_words, worded_for_page
from autograder.syllabus import exercises, functions, solved
from autograder.templating import templates_beside
from autograder.translated_code import translated_code
from cartlib.i18n import _, get_language

TEMPLATES = templates_beside(__file__)
TEMPLATES.globals |= {
    "coloured": markup.code,
    "hints": lambda name: [Markup(reply_html(_(hint))) for hint in exercise(name).hints],
    "solution": lambda name: solved(translated_code(functions()[name].source)),
    "kind_title": lambda name: _(kinds()[name].title),
}


@dataclass
class Page:
    """A notebook that has been run, on its way to a page."""

    name: str
    metadata: dict[str, Any]
    slots: list[Slot]
    run: NotebookRun
    prose: dict[int, Markup]
    """The HTML of each cell of prose, by the cell's position."""
    pools: dict[str, str] = field(default_factory=dict)
    """By kind of problem, the file of its problems for practice."""

    @property
    def title(self) -> str:
        titles = (re.match(r"# +(.+)", slot.blank) for slot in self.slots if slot.role == "prose")
        return next((found[1].replace("`", "") for found in titles if found), self.name)

    @property
    def exercises(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.role == "exercise"]

    def contents(self) -> Iterator[tuple[str, str, bool]]:
        """The id and the title of each section and exercise, and whether it is an exercise."""
        names = {slot.name for slot in self.exercises}
        for k, slot in enumerate(self.slots):
            if slot.role == "exercise":
                yield slot.key, slot.name, True
            for id, title in sections_in(self.prose.get(k, "")):
                if title not in names:  # A homework's sections are named after its exercises.
                    yield id, title, False


def make_pages(notebooks: dict[str, NotebookNode], beside: dict[str, bytes]) -> list[Page]:
    """A page for each named notebook. `beside` has the files that lie beside the notebooks."""
    slots = {name: page_slots(notebook) for name, notebook in notebooks.items()}
    calls = [(slots[name], beside) for name in notebooks]
    runs, pages = cached_map(run_ahead, calls, _("Running the lessons")), []
    for name, run in zip(notebooks, runs, strict=True):
        cells = {k: worded_for_page(s.cell) for k, s in enumerate(slots[name]) if s.role == "prose"}
        prose = render_prose(cells, beside)
        pages.append(Page(name, notebooks[name].metadata, slots[name], run, prose))
    return pages


@dataclass
class Site:
    pages: list[Page]
    bundle: bytes
    files: SiteFiles
    assignment: str = ""
    """The assignment's name, on a class's site."""
    withheld: list[str] = field(default_factory=list)
    """The exercises for which the site's cartlib has no function to stand in."""
    other: str = ""
    """The address of the same site in the other language."""

    def finished(self) -> SiteFiles:
        """The site's files, now with the pages and all that the pages load."""
        shared = {
            "site": self,
            "static": add_static(self.files),
            "python": self.files.add("python", self.bundle, ".gz"),
            "language": {"zh": "zh-Hans"}.get(get_language(), get_language()),
            "script_words": script_words(),
        }
        made = {"index": TEMPLATES.get_template("index.html").render(shared)}
        for page in self.pages:
            results = [list(self.results(page.run, k)) for k in range(len(page.slots))]
            context = shared | {"page": page, "data": self.add_data(page), "results": results}
            made[page.name] = TEMPLATES.get_template("lesson.html").render(context)
        if self.assignment and len(self.pages) == 1:
            made["index"] = made[self.pages[0].name]
        self.files |= {f"{name}.html": text.encode() for name, text in made.items()}
        self.files[".nojekyll"] = b""
        trim_cache()
        return self.files

    def add_data(self, page: Page) -> str:
        """Add the fields of the page's `PageSession` as a file. Returns the file's path."""
        fields = {
            "slots": list(map(asdict, page.slots)),
            "metadata": page.metadata,
            "steps_file": self.files.add_data(list(map(asdict, page.run.steps))),
            "pools": page.pools,
        }
        return self.files.add_data(fields)

    def results(self, run: NotebookRun, cell: int) -> Iterator[dict[str, Any]]:
        """A cell's outputs, in groups that are all made in the browser, or all in advance."""
        shown = [each for each in run.shown if run.steps[each.step].cell == cell]
        for is_stored, members in groupby(shown, key=lambda each: bool(each.missing)):
            group = list(members)
            uses = set() if is_stored else set().union(*(each.uses for each in group))
            yield {
                "outputs": self.add_pictures([output for each in group for output in each.outputs]),
                "missing": group[-1].missing,
                "steps": [each.step for each in group],
                "uses": [name for name in exercises() if name in uses],
            }

    def add_pictures(self, outputs: list[Output]) -> list[Output]:
        """The outputs with each picture in a file, and with neighbouring texts joined."""
        found: list[Output] = []
        for output in outputs:
            if "text" in output and found and "text" in found[-1]:
                output = {"text": found.pop()["text"] + output["text"]}
            elif "image" in output:
                kind, _comma, content = output["image"].partition(",")
                suffix = ".png" if "png" in kind else ".svg"
                output = output | {"image": self.files.add("figures", b64decode(content), suffix)}
            elif "slider" in output:
                output = output | {"stops": self.add_pictures(output["stops"])}
            found.append(output)
        return found
