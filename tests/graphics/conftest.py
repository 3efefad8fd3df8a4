from pathlib import Path

import matplotlib
import pytest
from matplotlib import font_manager

from cartlib.graphics import fallback, style  # noqa: F401 - style registers the Chinese font
from cartlib.graphics.chinese import CHINESE_FONT


@pytest.fixture
def bare_system(monkeypatch):
    """Only the fonts that matplotlib and cartlib carry."""

    def forget():
        fallback.characters_of.cache_clear()
        font_manager.fontManager._findfont_cached.cache_clear()

    folders = (matplotlib.get_data_path(), CHINESE_FONT.parent)
    fonts = font_manager.fontManager.ttflist
    carried = [font for font in fonts if any(map(Path(font.fname).is_relative_to, folders))]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", carried)
    forget()
    yield
    forget()
