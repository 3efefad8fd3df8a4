"""A site's files, and writing them to a folder without touching anything else in it."""

import gzip
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder import storage
from autograder.errors import UserError
from cartlib.i18n import _

LISTING = ".cartlib-site.json"
"""The names of the files that the last build wrote."""


class SiteFiles(dict[str, bytes]):
    """A site's files, by their paths within the site."""

    def add(self, folder: str, content: bytes, suffix: str) -> str:
        """Name a file by its content, so that no browser holds a stale copy. Returns its path."""
        path = f"{folder}/{storage.digest(content)[:16]}{suffix}"
        self[path] = content
        return path

    def add_data(self, data: Any) -> str:
        return self.add("data", gzipped_json(data), ".json.gz")

    def write(self, folder: Path) -> None:
        """The pages come last, so that a page never names a file that is not yet there."""
        old = earlier_files(folder)
        write_listing(folder, old | self.keys())
        for name in sorted(self, key=lambda name: name.endswith(".html")):
            storage.write(folder / name, self[name])
        for name in old - self.keys():
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # Only an empty folder goes.
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        write_listing(folder, set(self))


def write_listing(folder: Path, names: set[str]) -> None:
    storage.write(folder / LISTING, json.dumps({"format": 1, "files": sorted(names)}))


def earlier_files(folder: Path) -> set[str]:
    """The files that an earlier build wrote. A folder with someone else's pages is refused."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        names = json.loads((folder / LISTING).read_bytes())["files"]
        return {
            name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())
        }
    if any(folder.glob("*.html")):
        text = _("{folder} holds pages that cartlib did not write. Name a new or empty folder.")
        raise UserError(text.format(folder=folder))
    return set()


def gzipped_json(data: Any) -> bytes:
    return gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
