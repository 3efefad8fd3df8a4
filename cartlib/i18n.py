"""The language of figures, tables and messages. Translations are gettext catalogues."""

from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
PACKAGES = [Path(__file__).parent, Path(__file__).parent.with_name("autograder")]

_language = "en"


def set_language(language: str) -> None:
    """Speak English ("en") or Chinese ("zh") from now on."""
    global _language
    if language not in LANGUAGES:
        raise ValueError(f"There is no {language!r} edition. Choose from {', '.join(LANGUAGES)}.")
    _language = language


def get_language() -> str:
    """The language that is spoken now."""
    return _language


def _(english: str) -> str:
    """The text in the current language."""
    return english if _language == "en" else translations(_language).get(english, english)


@cache
def translations(language: str) -> dict[str, str]:
    """Every finished translation into a language, by its English."""
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    for package in PACKAGES:
        for path in sorted(package.glob(f"locale/{language}/*.po")):
            with path.open("rb") as file:
                found |= {
                    str(m.id): str(m.string) for m in read_po(file) if m.string and not m.fuzzy
                }
    return found
