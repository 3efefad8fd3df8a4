"""The text that a student could get out of a file: a notebook, a page, a PDF or an archive."""

import bz2
import gzip
import html
import io
import json
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from autograder.errors import UserError
from cartlib.i18n import _

COMPRESSIONS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    **{b"BZh%d1AY" % level: bz2.decompress for level in range(1, 10)},
    b"\xfd7zXZ": lzma.decompress,
}
CLOSED = (b"7z\xbc\xaf", b"Rar!\x1a")
"""Archives that we cannot open."""
LINE_END = re.compile(r"</(?:p|div|li|h\d|w:p|text:p)>|<br ?/?>")
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def texts_in(name: str, data: bytes) -> Iterator[tuple[str, str]]:
    """Each part of a file, such as a cell or a member, with its place and its text."""
    try:
        yield from unpacked_texts(name, data)
    except UserError:
        raise
    except Exception as error:  # Each format's library has errors of its own.
        text = _(
            "{name} cannot be searched for solutions ({error}). Save it again, as a zip "
            "if it is an archive, and without a password, or hand it out by itself."
        )
        raise UserError(text.format(name=name, error=error)) from error


def unpacked_texts(name: str, data: bytes) -> Iterator[tuple[str, str]]:
    if data.startswith(b"PK\x03\x04"):  # The documents of Word and LibreOffice are zips too.
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from texts_in(f"{name}/{member}", archive.read(member))
    elif magic := next(filter(data.startswith, COMPRESSIONS), None):
        yield from texts_in(name, COMPRESSIONS[magic](data))
    elif data.startswith(CLOSED):
        raise ValueError("7z, RAR")
    elif data.startswith(b"%PDF-"):
        from pypdf import PdfReader

        yield name, "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    else:
        text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", "replace")
        yield from notebook_texts(name, text) or [(name, without_markup(text))]


def notebook_texts(name: str, text: str) -> list[tuple[str, str]]:
    """The cells of a notebook, whatever its file is called, with their outputs and metadata."""
    try:
        cells = json.loads(text)["cells"]
        texts = list(map(text_with_outputs, cells))
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    return [(cell_place(name, number), text) for number, text in enumerate(texts, 1)]


def cell_place(file: str, number: int) -> str:
    return _("{file}, cell {number}").format(file=file, number=number)


def text_with_outputs(cell: dict[str, Any]) -> str:
    source = "".join(cell.pop("source"))
    return f"{source}\n{without_markup(json.dumps(cell, ensure_ascii=False))}"


def without_markup(text: str) -> str:
    """A text without the tags of a page, or the escaped line ends of JSON."""
    if text.lstrip().startswith("<"):
        text = html.unescape(TAG.sub("", LINE_END.sub("\n", text)))
    return text.replace("\\n", "\n")
