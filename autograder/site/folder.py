"""A site's files, and writing them to a folder without touching anything else in it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder import storage
from autograder.errors import UserError
from cartlib.i18n import _

LISTING = ".cartlib-site.json"


@dataclass
class Listing:
    """The files that the last build wrote, which are the only files that a build may delete."""

    files: list[str]


class SiteFiles(dict[str, bytes]):
    """A site's files, by their paths within the site."""

    def add(self, folder: str, content: bytes, suffix: str) -> str:
        """Name a file by its content, so that no browser holds a stale copy. Returns its path."""
        path = f"{folder}/{storage.digest(content)[:16]}{suffix}"
        self[path] = content
        return path

    def add_data(self, data: Any) -> str:
        return self.add("data", storage.gzipped_json(data), ".json.gz")

    def write(self, folder: Path) -> None:
        """The pages come last, so that a page never names a file that is not yet there."""
        old = earlier_files(folder)
        storage.save(folder / LISTING, Listing(sorted(old | self.keys())))
        for name in sorted(self, key=lambda name: name.endswith(".html")):
            storage.write(folder / name, self[name])
        for name in old - self.keys():
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # Only an empty folder goes.
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        storage.save(folder / LISTING, Listing(sorted(self)))


def earlier_files(folder: Path) -> set[str]:
    """The files that an earlier build wrote. A folder with someone else's pages is refused."""
    if listing := storage.load(folder / LISTING, Listing):
        root = folder.resolve()
        return {name for name in listing.files if (root / name).resolve().is_relative_to(root)}
    if any(folder.glob("*.html")):
        text = _("{folder} holds pages that cartlib did not write. Name a new or empty folder.")
        raise UserError(text.format(folder=folder))
    return set()
