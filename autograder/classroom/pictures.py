"""The pictures in a cell: pasted as attachments or data URIs, or saved as its outputs."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from autograder import storage
from autograder.notebooks.saved import SavedCell
from cartlib.i18n import _

MAX_PICTURES = 30
MAX_MEGABYTES = 10
"""Both limits cover all of one student's answers to an assignment."""
KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
DATA_URI = re.compile(rf"data:({'|'.join(map(re.escape, KINDS))});base64,[A-Za-z0-9+/]+=*")
PICTURE = re.compile(
    r"!\[[^\]\n]{0,300}\]\(\s*<?(?P<link>attachment:(?:[^()\n]|\([^()\n]*\)){1,300}|data:[^()]+)\)"
    r"""|<img\b[^<>]{0,300}?src=["'](?P<tag>(?:attachment|data):[^"'<>]+)["'][^<>]{0,300}>"""
)
SHOWN = re.compile(r"!\[\]\(attachment:(\w+)\)")


class Album:
    """Collects pictures by their digests, up to the limits."""

    def __init__(self, pictures: dict[str, str]) -> None:
        self.pictures = pictures
        self.is_full = False

    def add(self, uri: str) -> str:
        """The Markdown that shows a picture."""
        uri = "".join(uri.split())
        if not DATA_URI.fullmatch(uri):
            return _("(A picture that cannot be shown.)")
        name = storage.digest(uri.encode())
        if name not in self.pictures:
            size = (len(uri) + sum(map(len, self.pictures.values()))) * 3 / 4
            if len(self.pictures) >= MAX_PICTURES or size > MAX_MEGABYTES * 2**20:
                self.is_full = True
                return _("(A picture that is past the limit. It is in the notebook in submitted/.)")
            self.pictures[name] = uri
        return f"![](attachment:{name})"

    def pasted(self, text: str, cell: Mapping[str, Any]) -> str:
        """A cell's text, with each of its pictures named by its digest."""

        def shown(found: re.Match[str]) -> str:
            target = (found["link"] or found["tag"]).partition(' "')[0].strip(" >")
            name, attachments = target.removeprefix("attachment:"), as_dict(cell.get("attachments"))
            bundle = attachments.get(name) or attachments.get(unquote(name))
            return self.add(uri_of(bundle) or target)

        return PICTURE.sub(shown, text)


def digest_of(cell: SavedCell) -> str:
    """A digest of a cell's text and pictures. To run the cell again does not change it."""
    shown = [cell.stored.get("attachments") or None, *plots(cell.stored)]
    return storage.digest(cell.text, shown)[:12]


def plots(cell: Mapping[str, Any]) -> Iterator[str]:
    """The data URIs of the pictures in a code cell's saved outputs."""
    return filter(None, (uri_of(output.get("data")) for output in outputs(cell)))


def printed(cell: Mapping[str, Any]) -> str:
    """The text in a code cell's saved outputs."""
    texts = [
        output.get("text") or as_dict(output.get("data")).get("text/plain")
        for output in outputs(cell)
        if not uri_of(output.get("data"))
    ]
    return "\n".join(filter(None, (joined(text).rstrip() for text in texts)))


def outputs(cell: Mapping[str, Any]) -> list[dict[str, Any]]:
    found = cell.get("outputs")
    return list(map(as_dict, found)) if isinstance(found, list) else []


def uri_of(bundle: Any) -> str:
    """Jupyter keeps a picture in base64, but for an SVG output, which is text."""
    for kind in KINDS:
        if data := joined(as_dict(bundle).get(kind)):
            encoded = b64encode(data.encode()).decode() if "<" in data else data
            return f"data:{kind};base64,{encoded}"
    return ""


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def joined(value: Any) -> str:
    """A notebook's text, which is stored as a string, a list of lines or, if damaged, anything."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()
