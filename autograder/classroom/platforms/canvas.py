"""Canvas: its files' names, its gradebook's export, and the feedback that it takes back."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from autograder.classroom.platforms.delivery import Delivery, fingerprint
from autograder.classroom.platforms.download import File
from autograder.classroom.platforms.sheet import Sheet, SheetColumns
from autograder.classroom.records import Arrival, Receipt
from autograder.classroom.text import first_few, points
from autograder.errors import UserError
from autograder.notebooks.editions import KERNEL
from autograder.rendering.formulas import for_mathjax
from cartlib.i18n import _

AFTER_NAME = re.compile(
    r"(?=(?:^|_)(?P<late>LATE_)?(?P<id>(?<=_)[1-9]\d*|anon_[^\W_]+)"
    r"_(?:(?P<upload>[1-9]\d*)_(?P<own>.+)|(?:link|text)\.html)$)"
)
"""Matches where the student's name ends. It looks ahead, so that matches may overlap."""


def title() -> str:
    return "Canvas"


@dataclass(frozen=True)
class CanvasName:
    """One way to read `{name}_[LATE_]{id}_{upload}_{own}`."""

    name: str
    is_late: bool
    id: str
    upload: str
    """Empty for a link or a text entry."""
    own: str
    """The name that the student gave the file."""

    @property
    def is_anonymous(self) -> bool:
        return self.id.startswith("anon_")

    def delivery(self, file: File) -> Delivery:
        """The delivery of one file, renamed if need be so that its name is first read in this
        way."""
        feedback = file.name.name
        if self.upload and (file.is_notebook or file.is_zip):
            # Canvas would skip a file whose last word starts with "link", as the student's may.
            suffix = "feedback.zip" if file.is_zip else "feedback.ipynb"
            feedback = "_".join(filter(None, [self.name, self.id, self.upload, suffix]))
        if self != readings(file.name)[0]:
            renamed = file.name.name.replace(self.name, self.name.replace("_", ""), 1)
            file = replace(file, name=PurePosixPath(renamed))
        return Delivery(self.id, "canvas", feedback, self.name, self.is_late, [file])


def readings(name: PurePosixPath) -> list[CanvasName]:
    """`team_2_101_900_x.ipynb` is from student 2, or from 101 for the group team_2."""
    text = str(name)
    found: dict[int, CanvasName] = {}
    for match in AFTER_NAME.finditer(text if len(name.parts) == 1 else ""):
        upload, own = match["upload"] or "", match["own"] or ""
        reading = CanvasName(text[: match.start()], bool(match["late"]), match["id"], upload, own)
        found.setdefault(match.start("id"), reading)
        if reading.is_anonymous:
            break
    return list(found.values())


def upload_number(name: PurePosixPath) -> int:
    """Canvas numbers files in the order in which they were uploaded."""
    found = readings(PurePosixPath(name.parts[0]))
    return int(found[0].upload or 0) if found else 0


def arrival_of(delivery: Delivery) -> Arrival:
    latest = max((upload_number(file.name) for file in delivery.files), default=0)
    return Arrival(fingerprint(delivery.files), "canvas", latest)


def is_download(files: list[File], sheet: Sheet | None = None) -> bool:
    """A name such as `class_2101_20210001_ann.ipynb` fits too, and only a sheet tells it apart."""
    fitting = [file for file in files if readings(file.name)]
    if not fitting or len(fitting) < sum(f.is_needed and not readings(f.name) for f in files):
        return False
    if sheet is None or (sheet.platform == "canvas" and sheet.is_platforms(sheet.id_column)):
        return True
    known = [any(sheet.rows_of(reading.id) for reading in readings(file.name)) for file in files]
    return 2 * sum(known) >= len(known)


def delivery_of(file: File, sheet: Sheet | None, filed: Collection[str]) -> Delivery:
    """`filed` has the ids of the students who have handed in before."""

    def is_own_name(reading: CanvasName) -> bool:
        """A group's file is named for the group, with the id of one member."""
        return bool(sheet and sheet.may_be_called(sheet.rows_of(reading.id)[0], reading.name))

    found = readings(file.name)
    if sheet:
        on_sheet = [reading for reading in found if sheet.rows_of(reading.id)]
        found = list(filter(is_own_name, on_sheet)) or on_sheet or found[:1]
    else:
        found = [reading for reading in found if reading.id in filed] or found
    if len(found) > 1:
        text = _("{name} may be from student {ids}: numbers in a name confuse Canvas's ids.")
        ids = _(" or ").join(reading.id for reading in found)
        advice = _("Rename it, without the underscores before the student's id.")
        advice = advice if sheet else _("Give the class's sheet with --sheet.")
        raise UserError(f"{text.format(name=file.name, ids=ids)} {advice}")
    delivery = found[0].delivery(file)
    if sheet and (rows := sheet.rows_of(delivery.id)):
        if is_own_name(found[0]):  # In a file's name, the student's name is one word in lower case.
            delivery.name = sheet.name_in(rows[0]) or delivery.name
        else:
            delivery.group = delivery.name
    return delivery


def check_not_anonymous(files: list[File]) -> None:
    if any(reading.is_anonymous for file in files for reading in readings(file.name)):
        text = _(
            "This is an anonymous download from Canvas, and no sheet has its ids. Grade it "
            "with --no-sheet, and enter the marks from marks.csv in SpeedGrader."
        )
        raise UserError(text)


def notes_on(deliveries: list[Delivery]) -> list[str]:
    groups = [each.group for each in deliveries if each.group and each.platform == "canvas"]
    text = _(
        "These look like groups: {names}. Canvas's download names one member of each, so "
        "the others show as having no submission. Canvas passes that member's mark and "
        "feedback on to them, unless it is set to grade each student individually."
    )
    return [text.format(names=first_few(groups))] if groups else []


class CanvasSheet(Sheet):
    platform = "canvas"

    @staticmethod
    def fits(columns: SheetColumns) -> bool:
        return {"id", "section"} <= set(columns.headings)

    def filled(self, marks: Mapping[int, float | None]) -> bytes:
        """Canvas takes every cell after the Section column as a new mark, and a blank as none."""
        identity = range(self.columns.headings.index("section") + 1)
        return self.excerpt(identity, {k: points(m) for k, m in marks.items() if m is not None})


def reached(receipts: Collection[Receipt], _marks: Mapping[str, object]) -> list[Receipt]:
    """The students whom an upload reaches.

    Feedback takes the name of the student's own file, so it opens only if that file is a notebook
    or a zip.
    """
    return [r for r in receipts if r.feedback.endswith(("_feedback.ipynb", "_feedback.zip"))]


def feedback_file(receipt: Receipt, page: str) -> tuple[str, bytes]:
    is_zip = receipt.feedback.endswith(".zip")
    return receipt.feedback, as_zip(page) if is_zip else as_notebook(page)


def as_zip(page: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", page)
    return packed.getvalue()


def as_notebook(page: str) -> bytes:
    """A notebook with the page's body as a cell's output. The style sheet would restyle Jupyter."""
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    html = for_mathjax(body)
    source = "# " + _("Your feedback is below. There is nothing to run.")
    output = new_output("display_data", {"text/html": html})
    cell = new_code_cell(source, id="feedback", outputs=[output])
    text: str = nbformat.writes(new_notebook(cells=[cell], metadata={"kernelspec": KERNEL}))
    return text.encode()


def upload_steps() -> str:
    return _(
        "To upload to Canvas: import the sheet under Grades, and give feedback.zip to the "
        "assignment's Re-Upload Submissions."
    )
