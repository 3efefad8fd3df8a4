"""The Jinja settings that feedback, reports, exam papers and the site share."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cartlib.i18n import _, get_language


def templates_beside(module_file: str) -> Environment:
    """The templates in the folder `templates` beside a module. Every value is escaped.

    A template translates its words as Python does, with `_("…")`.
    """
    templates = Environment(
        loader=FileSystemLoader(Path(module_file).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"_": _, "get_language": get_language}
    return templates
