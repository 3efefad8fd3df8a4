"""Canvas: its files' names, its gradebook's export, and the feedback that it takes back."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from autograder.classroom.platforms.platform import Delivery, File, Platform
from autograder.classroom.platforms.sheet import Sheet, SheetColumns
from autograder.classroom.records import Receipt
from autograder.classroom.text import first_few, points
from autograder.errors import UserError
from autograder.notebooks.editions import KERNEL
from autograder.rendering.formulas import for_mathjax
from cartlib.i18n import _

AFTER_NAME = re.compile(
    r"(?=(?:^|_)(?P<late>LATE_)?(?P<id>(?<=_)[1-9]\d*|anon_[^\W_]+)"
    r"_(?:(?P<upload>[1-9]\d*)_(?P<own>.+)|(?:link|text)\.html)$)"
)
"""Matches where the student's name ends in `{name}_[LATE_]{id}_{upload}_{own}`. It looks ahead, so
that matches may overlap."""
REPEAT = re.compile(r"-\d+(?=\.\w+$)")
"""Canvas adds a number to the name of a file that a student uploads again."""


class CanvasSheet(Sheet):
    has_own_scale = True

    @staticmethod
    def fits(columns: SheetColumns) -> bool:
        return {"id", "section"} <= set(columns.headings)

    def filled(self, marks: Mapping[int, float | None]) -> bytes:
        """Canvas takes every cell after the Section column as a new mark, and a blank as none."""
        identity = range(self.columns.headings.index("section") + 1)
        return self.excerpt(identity, {k: points(m) for k, m in marks.items() if m is not None})

    @property
    def upload_steps(self) -> str:
        return _(
            "To upload to Canvas: import the sheet under Grades, and give feedback.zip to the "
            "assignment's Re-Upload Submissions."
        )


class Canvas(Platform):
    name, title, sheet = "canvas", "Canvas", CanvasSheet
    has_sure_names = False

    def claims_on(self, file: File) -> list[Delivery]:
        """`team_2_101_900_x.ipynb` is from student 2, or from 101 for the group team_2."""
        claims: dict[int, Delivery] = {}
        for match in AFTER_NAME.finditer(file.name.name if len(file.name.parts) == 1 else ""):
            name, id, upload = file.name.name[: match.start()], match["id"], match["upload"]
            feedback = ""
            if upload and (file.is_notebook or file.is_zip):
                # Canvas would skip a file whose last word starts with "link", as a student's may.
                last_word = "feedback.zip" if file.is_zip else "feedback.ipynb"
                feedback = "_".join(filter(None, [name, id, upload, last_word]))
            numbered = replace(file, upload=int(upload or 0))
            claim = Delivery(self, id, [numbered], name, feedback, bool(match["late"]))
            claims.setdefault(match.start("id"), claim)
            if is_anonymous(claim):
                break
        return list(claims.values())

    def is_download(self, files: list[File], sheet: Sheet | None) -> bool:
        """A name such as `class_2101_20210001_ann.ipynb` fits too, and only a sheet shows that."""
        claims = list(map(self.claims_on, files))
        misfits = sum(file.is_needed and not own for file, own in zip(files, claims, strict=True))
        if not any(claims) or sum(map(bool, claims)) < misfits:
            return False
        is_ours = isinstance(sheet, CanvasSheet) and sheet.holds_platform_ids(sheet.id_column)
        if is_ours or not sheet:
            return True
        return 2 * sum(any(sheet.rows_of(c.id) for c in own) for own in claims) >= len(files)

    def deliveries(
        self, files: list[File], sheet: Sheet | None, filed: Collection[str]
    ) -> list[Delivery]:
        return [settle_claims(self.claims_on(file), sheet, filed) for file in files]

    def own_paths(self, file: File) -> list[PurePosixPath]:
        own = str(file.name).partition(f"_{file.upload}_")[2] or str(file.name)
        paths = [PurePosixPath(own), PurePosixPath(REPEAT.sub("", own) if "/" not in own else own)]
        return paths[::-1] if own.endswith(".py") else paths  # No module is called `helper-1`.

    def check_takes_sheet(self, files: list[File]) -> None:
        if any(is_anonymous(claim) for file in files for claim in self.claims_on(file)):
            text = _(
                "This is an anonymous download from Canvas, and no sheet has its ids. Grade it "
                "with --no-sheet, and enter the marks from marks.csv in SpeedGrader."
            )
            raise UserError(text)

    def check(
        self, lesson: str, sheet: Sheet | None, earlier: list[Receipt], new: list[Delivery]
    ) -> list[str]:
        groups = [
            delivery.name
            for delivery in new
            if sheet and sheet.rows_of(delivery.id)
            if not sheet.has_student(delivery.id, delivery.name)
        ]
        text = _(
            "These names look like groups: {names}. Canvas's download names one member of each, so "
            "the others show as having no submission. Canvas passes that member's mark and "
            "feedback on to them, unless it is set to grade each student individually."
        )
        return [text.format(names=first_few(groups))] if groups else []

    def feedback_file(self, receipt: Receipt, page: str) -> tuple[str, bytes] | None:
        """Canvas gives feedback the name of the student's own file, so the types must agree."""
        if receipt.feedback.endswith("_feedback.zip"):
            return receipt.feedback, as_zip(page)
        if receipt.feedback.endswith("_feedback.ipynb"):
            return receipt.feedback, as_notebook(page)
        return None


def is_anonymous(claim: Delivery) -> bool:
    return claim.id.startswith("anon_")


def settle_claims(claims: list[Delivery], sheet: Sheet | None, filed: Collection[str]) -> Delivery:
    """The one claim on a file that the sheet, or else the earlier work, bears out.

    A student's file has their name, as one word in lower case. A group's has the group's name.
    """
    if sheet:
        listed = [claim for claim in claims if sheet.rows_of(claim.id)]
        named = [
            replace(claim, name=sheet.name_in(sheet.rows_of(claim.id)[0]) or claim.name)
            for claim in listed
            if sheet.has_student(claim.id, claim.name)
        ]
        claims = named or listed or claims[:1]
    else:
        claims = [claim for claim in claims if claim.id in filed] or claims
    if len(claims) > 1:
        text = _("{name} may be from student {ids}: numbers in a name confuse Canvas's ids.")
        ids = _(" or ").join(claim.id for claim in claims)
        advice = _("Rename the file, without the underscores before the student's id.")
        advice = advice if sheet else _("Give the class's sheet with --sheet.")
        raise UserError(f"{text.format(name=claims[0].files[0].name, ids=ids)} {advice}")
    return claims[0]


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
