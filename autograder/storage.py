"""Files that survive a killed run, and names that survive any file system and page."""

import gzip
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from autograder.errors import UserError
from cartlib.i18n import _

Record = TypeVar("Record")

FORMATS = {
    "autograder.learner": 1,
    "autograder.problems": 2,
    "autograder.classroom": 3,
    "autograder.site": 1,
}
"""The version of each stored record, by the package that defines its class."""
NOTEBOOK_FORMAT = 1
FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "<>&\"'/\\?#%*[]:|"}
MAX_NAME_LENGTH = 60
NOT_ON_WINDOWS = re.compile(r"(?ai)^(?=(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)).|[. ]$")
"""The first letter of a device's name, and a last character that Windows would drop."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which then replaces the file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def gzipped_json(data: Any) -> bytes:
    """The content of a .json.gz file. The same data always gives the same bytes."""
    return gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)


def offer(path: Path, text: str, digests: dict[str, str], key: str) -> bool:
    """Write a file unless the user has edited it, and return whether it was written.

    `digests[key]` is the digest of the text that we last wrote there, and is updated.
    """
    old, new = path.read_bytes() if path.exists() else None, text.encode()
    if old is not None and (old == new or digest(old) != digests.get(key)):
        return False
    write(path, new)
    digests[key] = digest(new)
    return True


def current_version(kind: type) -> int:
    return next(n for package, n in FORMATS.items() if kind.__module__.startswith(package))


def save(path: Path, record: Any) -> None:
    """Store a dataclass of plain values."""
    write(path, json.dumps({"format": current_version(type(record))} | asdict(record), indent=1))


def load(path: Path, kind: type[Record], if_damaged: str = "") -> Record | None:
    """The record that `save` stored, or None. `if_damaged` is the message for a damaged file.

    An older record gets the defaults of the fields that it lacks.
    """
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") <= current_version(kind):
            return kind(**stored)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        text = _("{path} is damaged. Restore it from a backup, or delete it to start it afresh.")
        raise UserError((if_damaged or text).format(path=path)) from error
    text = _("{path} was made by a newer cartlib. Upgrade cartlib to open it.")
    raise UserError(text.format(path=path))


def is_older(path: Path, kind: type) -> bool:
    """Did an earlier release store this record? A damaged file is left for `load` to refuse."""
    try:
        return bool(json.loads(path.read_bytes())["format"] < current_version(kind))
    except (ValueError, TypeError, KeyError):
        return False


def is_newer(notebook: Any) -> bool:
    """Is this the JSON of a notebook whose format is later than ours?"""
    match notebook:
        case {"metadata": {"cartlib": {"format": int(version)}}}:
            return version > NOTEBOOK_FORMAT
    return False


def digest(*parts: Any) -> str:
    """A short hash of bytes and of plain values."""
    pieces = (part if isinstance(part, bytes) else json.dumps(part).encode() for part in parts)
    return hashlib.sha256(b"\0".join(pieces)).hexdigest()[:24]


def harmless(name: str) -> str:
    """The name, made safe for a path, a URL and nbgrader's formgrader, which escapes nothing."""
    name = re.sub(r"[\x00-\x1f\x7f]", " ", name).translate(FULL_WIDTH)
    if sys.platform == "win32":  # Courses on other systems already store such names unchanged.
        name = NOT_ON_WINDOWS.sub(lambda found: full_width(found[0]), name)
    return name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 8] + digest(name)[:8]


def full_width(sign: str) -> str:
    """The full-width form of an ASCII character."""
    return "\N{IDEOGRAPHIC SPACE}" if sign == " " else chr(ord(sign) + 0xFEE0)


def on_disk(name: str) -> str:
    """A name that can be used for a file, even if the locale's encoding lacks its characters."""
    encoding = sys.getfilesystemencoding()
    is_spelt = name.encode(encoding, "replace").decode(encoding) == name
    return name if is_spelt else os.fsdecode(name.encode())


def from_disk(name: str) -> str:
    """The reverse of `on_disk`."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
