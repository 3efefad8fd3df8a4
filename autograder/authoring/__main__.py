"""The author's commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from autograder.authoring import translation
from autograder.authoring.build import build as build_lesson
from autograder.syllabus import LESSONS
from cartlib.i18n import LANGUAGES, set_language

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.command()
def build(lessons: Annotated[list[str] | None, typer.Argument()] = None, lang: str = "") -> None:
    """Run lessons (all, if none is named) and write their worked notebooks."""
    for language in [lang] if lang else LANGUAGES:
        set_language(language)
        for lesson in lessons or LESSONS:
            print(build_lesson(lesson))


@app.command()
def catalogue(files: list[Path], add: Path | None = None, lang: str = "zh") -> None:
    """Update the catalogues of source files, and print what is untranslated as a JSON list."""
    missing = [text for file in files for text in translation.update_catalogue(file, lang, {})]
    missing = list(dict.fromkeys(missing))
    if add:
        new = json.loads(add.read_text(encoding="utf-8"))
        new = new if isinstance(new, dict) else dict(zip(missing, new, strict=True))
        missing = [text for file in files for text in translation.update_catalogue(file, lang, new)]
    print(json.dumps(missing, ensure_ascii=False, indent=0))


@app.command()
def prose(lessons: list[str], lang: str = "zh") -> None:
    """Open a gap in a lesson's translation for each new or changed cell, and print its English."""
    for lesson in lessons:
        print(*translation.update_prose(lesson, lang), sep="\n\n")


app()
