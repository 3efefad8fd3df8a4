"""The console, the language option and the handling of errors, for all commands."""

import io
import os
import sys
from enum import StrEnum
from typing import Any

import typer
from rich.console import Console
from typer.core import TyperGroup

from autograder.errors import UserError
from cartlib.i18n import _

Language = StrEnum("Language", ["en", "zh"])
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


class Commands(TyperGroup):
    """A group of commands that shows a UserError or an OSError as one line, on any terminal."""

    def invoke(self, ctx: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except (UserError, OSError) as error:
            typer.secho(error_message(error), fg="red", err=True)
            raise typer.Exit(2) from error


def error_message(error: Exception) -> str:
    """An error's message. Windows says only "Access is denied" of a file that is open elsewhere."""
    if isinstance(error, PermissionError):
        # A failed rename names the draft and the target. By now only the target exists.
        for name in filter(None, (error.filename, error.filename2)):
            if os.path.lexists(name):
                text = _(
                    "{path} is open in another program, such as Excel, or you lack permission "
                    "for it. Close it there, and run this again."
                )
                return text.format(path=name)
    return str(error)
