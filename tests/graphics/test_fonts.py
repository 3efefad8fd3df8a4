"""A user's own characters are drawn: by the font that ships, or by one that the system has."""

import warnings

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from cartlib import Node, draw
from cartlib.graphics import labels

RARE = "臺𠮷ก"  # Traditional, outside the basic plane, and Thai.


def install(path, family, characters):
    """A font in which each of these characters is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((400, 700)), pen.lineTo((800, 0)), pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "mark": pen.glyph()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, characters), "mark"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    font.save(path)
    font_manager.fontManager.addfont(path)


def saved_without_a_warning(name, label):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        picture = draw.target_values(pd.Series([label, "b"], name=name), classes=True)
        picture.encoded("png")
        return picture.encoded("pdf")


def test_units_and_numerals_need_no_font_on_the_system(bare_system):
    assert b"NotoSansCJKsc" in saved_without_a_warning("面积（㎡）㎏℃", "〇㈠⒇Ⅲ")


@pytest.mark.parametrize(("name", "label"), [(RARE, "a"), ("a", RARE)], ids=["axis", "tick"])
def test_a_figure_takes_other_characters_from_any_font_that_has_them(
    name, label, bare_system, tmp_path
):
    install(tmp_path / "first.ttf", "Rare", RARE[:2])
    install(tmp_path / "second.ttf", "Thai", RARE[2:])
    pdf = saved_without_a_warning(name, label)
    assert b"Rare" in pdf and b"Thai" in pdf and b"LastResort" not in pdf


def test_a_character_that_no_font_has_is_warned_of(bare_system):
    with pytest.warns(UserWarning, match="missing from"):
        draw.target_values(pd.Series(["a", "b"], name=RARE), classes=True)


def test_a_saved_tree_takes_other_characters_from_the_system(tmp_path, bare_system):
    install(tmp_path / "rare.ttf", "Rare", RARE)
    pdf = draw.tree(Node(1, f"面积{RARE}", 0)).encoded("pdf")
    assert b"+Rare" in pdf and b"+NotoSansCJKsc" in pdf


@pytest.mark.parametrize("bold", [False, True])
def test_the_table_of_widths_is_the_fonts_own(bold):
    wanted = font_manager.FontProperties(family=[labels.FACE], weight=700 if bold else 400)
    with TTFont(font_manager.findfont(wanted)) as font:
        glyphs, size = font.getBestCmap(), font["head"].unitsPerEm
        for character, width in labels.advances(bold).items():
            assert width == round(100 * font["hmtx"][glyphs[ord(character)]][0] / size)
