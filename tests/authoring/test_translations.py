"""Every message has its Chinese, and the shipped font can draw it.

Translations are keyed by their English, so changed English counts as untranslated.
"""

from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from autograder.authoring.translation import catalogues, english_prose
from autograder.notebooks import editions
from autograder.syllabus import LESSONS
from cartlib.graphics.chinese import CHINESE_FONT
from cartlib.i18n import translations

CHINESE = translations("zh")


def fields(text):
    try:
        return {
            name
            for _text, name, *_format in Formatter().parse(text)
            if name and name.isidentifier()
        }
    except ValueError:  # Braces that are only braces.
        return set()


def test_every_message_is_translated_and_no_translation_is_left_over():
    assert {text for texts in catalogues("zh").values() for text in texts} ^ set(CHINESE) == set()


@pytest.mark.parametrize("lesson", [*LESSONS, "homework"])
def test_all_prose_is_translated_and_none_is_left_over(lesson):
    blocks = editions.translation_blocks(editions.SOURCES / "zh" / f"{lesson}.md")
    assert {stamp for stamp, text in blocks.items() if text} == set(english_prose(lesson))


def test_translations_keep_their_fields_and_li_hangs_terms():
    assert [
        english for english, chinese in CHINESE.items() if fields(english) != fields(chinese)
    ] == []
    prose = [path.read_text(encoding="utf-8") for path in (editions.SOURCES / "zh").glob("*.md")]
    assert [text[:40] for text in [*CHINESE.values(), *prose] if "节点" in text] == []


def test_the_fonts_have_every_character():
    fonts = (CHINESE_FONT, font_manager.findfont("DejaVu Sans"))
    drawn = {chr(code) for font in fonts for code in TTFont(font).getBestCmap()}
    assert set("".join(CHINESE.values())) - drawn <= {"\n"}
