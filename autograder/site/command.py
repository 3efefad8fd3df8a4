"""`cartlib site`. Its imports are inside the function, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.terminal import Language, console
from cartlib.i18n import _, set_language


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    lang: Annotated[Language | None, typer.Option(help="By default, English.")] = None,
    other: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Link to the other language's site, such as zh/.")
    ] = "",
) -> None:
    """Write the course as a website that needs only a plain file server."""
    from autograder.site.course import write_course_site

    set_language(lang.value if lang else "en")
    write_course_site(folder, other=other)
    say_how_to_serve(folder)


def say_how_to_serve(folder: Path) -> None:
    text = _(
        "The site is in {folder}. Put that folder on any web server, or try it here:\n"
        'python -m http.server --bind 127.0.0.1 --directory "{folder}"'
    )
    console.print(text.format(folder=folder))
