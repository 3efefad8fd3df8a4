"""Pictures saved as SVG, PNG and PDF."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx

from cartlib import Node, draw, set_language
from cartlib.estimators import TreeClassifier
from cartlib.graphics import convert
from cartlib.graphics.palette import RED


@pytest.mark.parametrize("kind", ["fitted", "node", "figure"])
def test_save_goes_by_the_suffix_and_needs_no_fonts(kind, tmp_path, bare_system):
    set_language("zh")
    X = pd.DataFrame({"年龄": range(20)})
    tree = TreeClassifier(alpha="cv", cv=2).fit(X, ["拒绝"] * 10 + ["批准"] * 10)
    picture = {
        "fitted": tree.draw,
        "node": lambda: draw.tree(tree.to_node(), list(X)),
        "figure": tree.plot_cv,
    }[kind]()
    for name in ("t.svg", "t.PNG", "t.pdf"):
        picture.save(tmp_path / name)
    assert ElementTree.parse(tmp_path / "t.svg").getroot().tag.endswith("svg")
    with Image.open(tmp_path / "t.PNG") as image:
        assert (image.format, image.width) == ("PNG", approx(3 * picture.size[0], abs=3))
    pdf = (tmp_path / "t.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"+NotoSansCJKsc-Regular" in pdf
    assert b"CJKsc-Bold" not in pdf  # Only the system could have given that.
    for name in ("t.jpg", "t"):
        with pytest.raises(ValueError, match=r"\.svg.*\.png.*\.pdf"):
            picture.save(tmp_path / name)
        assert not (tmp_path / name).exists()


def test_a_picture_too_large_for_a_png_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(convert, "MAX_PIXELS", 100)
    with pytest.raises(ValueError, match="SVG or PDF"):
        draw.tree(Node(1, 0, 0)).save(tmp_path / "t.png")


def test_a_png_has_each_picture_upright_and_in_its_place():
    photo, file = Image.new("RGB", (40, 40), "blue"), io.BytesIO()
    photo.paste("lime", (0, 0, 20, 20))
    photo.save(file, "png")
    leaf = Node(1, 0, 0)
    both = draw.side_by_side(draw.Picture(file.getvalue(), ""), draw.tree(leaf, lit=[leaf]), gap=20)
    pixels = np.array(Image.open(io.BytesIO(both.encoded("png"))).convert("RGB"))[::3, ::3]
    assert pixels[10, 10].tolist() == [0, 255, 0]
    assert pixels[30, 10].tolist() == pixels[10, 30].tolist() == [0, 0, 255]
    ys, xs = (pixels == list(bytes.fromhex(RED[1:]))).all(axis=2).nonzero()
    assert (xs.min(), xs.max(), ys.min()) == approx((60 + 8, both.size[0] - 8, 8), abs=2.5)
