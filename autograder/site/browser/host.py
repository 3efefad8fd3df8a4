"""The browser's side of a request: its messages, its files, and the reader's stored workspace."""

import gzip
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from cartlib.i18n import _

WORKSPACE = Path("/workspace")
"""The reader's my_cartlib and record of practice, as `cartlib learn` would keep them."""


@dataclass
class Host:
    send: Callable[[str], None] = print
    """Gives the page a message, which arrives even if this Python never ends."""
    download: Callable[[str], Any] = print
    """From a path within the site to its bytes, as a JavaScript array."""
    stopped: dict[str, list[Any]] = field(default_factory=dict)
    """By the digest of each job that ended an earlier Python: the job's lines, and the cause."""

    def tell(self, **message: Any) -> None:
        self.send(json.dumps(message))

    def read(self, path: str) -> Any:
        """The data in one of the site's .json.gz files. With some servers it arrives unzipped."""
        if not (found := self.download(path)):
            text = _("A file of this site cannot be fetched. Reload the page: your work is saved.")
            raise UserError(text)
        data = found.to_bytes()
        return json.loads(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


HOST = Host()


def lay_out_workspace(files: dict[str, str]) -> None:
    shutil.rmtree(WORKSPACE, ignore_errors=True)
    (WORKSPACE / "my_cartlib").mkdir(parents=True)
    for name, text in files.items():
        (WORKSPACE / name).write_text(text, encoding="utf-8")


def workspace_changes(files: dict[str, str]) -> dict[str, str]:
    """The files that are new or have changed since `files` were laid out."""
    paths = [path for path in WORKSPACE.rglob("*") if path.is_file()]
    now = {path.relative_to(WORKSPACE).as_posix(): path.read_text("utf-8") for path in paths}
    return {name: text for name, text in now.items() if files.get(name) != text}
