"""The language of figures, tables and messages. Translations are gettext catalogues."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")

_language = "en"
_folders = [Path(__file__).with_name("locale")]


def set_language(language: str) -> None:
    """Speak English ("en") or Chinese ("zh") from now on."""
    global _language
    if language not in LANGUAGES:
        raise ValueError(f"There is no {language!r} edition. Choose from {', '.join(LANGUAGES)}.")
    _language = language


def get_language() -> str:
    """The code of the current language."""
    return _language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Speak another language for the length of a `with` block."""
    spoken = _language
    set_language(language)
    try:
        yield
    finally:
        set_language(spoken)


def _(english: str) -> str:
    """The text in the current language."""
    return english if _language == "en" else translations(_language).get(english, english)


def add_catalogues(folder: Path) -> None:
    """Let `_` translate another package's messages too. `folder` has LANGUAGE/*.po."""
    _folders.append(folder)
    translations.cache_clear()


@cache
def translations(language: str) -> dict[str, str]:
    """Every finished translation into a language, keyed by the English text."""
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    for folder in _folders:
        for path in sorted(folder.glob(f"{language}/*.po")):
            with path.open("rb") as file:
                found |= {
                    str(m.id): str(m.string) for m in read_po(file) if m.string and not m.fuzzy
                }
    return found
