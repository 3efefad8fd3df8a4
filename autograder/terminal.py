"""What all commands share."""

import io
import sys
from enum import StrEnum
from typing import Any

import typer
from rich.console import Console
from typer.core import TyperGroup

from autograder.errors import UserError

Language = StrEnum("Language", ["en", "zh"])
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


class Commands(TyperGroup):
    """Shows what the user can put right as one line, on any terminal."""

    def invoke(self, ctx: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except (UserError, OSError) as error:
            typer.secho(str(error), fg="red", err=True)
            raise typer.Exit(2) from error
