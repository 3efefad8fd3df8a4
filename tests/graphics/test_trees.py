"""The lessons' trees as pictures."""

import base64
import io
import itertools
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from cartlib import MultiNode, Split, draw
from cartlib.graphics import layout
from tests.core.test_trees import LEAF, stump, very_deep_tree


def drawn_text(picture):
    return [text.text for text in ElementTree.fromstring(picture.data).findall(".//{*}text")]


def test_a_very_deep_tree_is_drawn():
    tree = very_deep_tree()
    assert sum("?" in text for text in drawn_text(draw.tree(tree, max_depth=2))) == 3
    assert "image/svg+xml" in tree._repr_mimebundle_()[0]


def test_a_pictures_alt_text_stays_text():
    assert 'alt="&quot;&gt;&lt;b&gt;"' in draw.Picture(b"", '"><b>').html


@pytest.mark.parametrize(
    "name", ["a<b & c", '6\\" pipe', "<b>x</b>", "&amp;", "\\N\\l", "end\\", "-->", "{a|b}", "年龄"]
)
def test_names_are_drawn_as_typed(name):
    tree = stump(Split(0, categories={name}), value=name)
    assert {f"{name} = {name}?", name} <= set(drawn_text(draw.tree(tree, [name])))
    assert drawn_text(draw.tree(LEAF, title=name))[0] == name


def test_trees_side_by_side_share_one_font_that_has_all_their_chinese():
    both = draw.side_by_side(draw.tree(LEAF, title="年龄"), draw.tree(LEAF, title="工作"))
    assert {"年龄", "工作"} <= set(drawn_text(both))
    (font,) = re.findall(rb"font/otf;base64,([^)]+)", both.data)
    assert set(map(chr, TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap())) == set(
        "年龄工作"
    )


def test_a_multiway_tree_has_each_answer_and_colours_only_its_leaves():
    leaves = {answer: MultiNode(1, "a", 0) for answer in ("young", "middle", "old")}
    picture = draw.tree(MultiNode(3, "a", 0, 0, leaves), ["age"], note=lambda node: "")
    assert drawn_text(picture) == ["age?", "young", "a", "middle", "a", "old", "a"]
    rects = ElementTree.fromstring(picture.data).findall(".//{*}rect[@stroke]")
    assert [rect.get("fill") == "white" for rect in rects] == [True, False, False, False]


@pytest.mark.parametrize("seed", range(10))
def test_nodes_keep_their_order_and_never_overlap(seed):
    rng, nodes, made = np.random.default_rng(seed), [], 1
    while len(nodes) < made:
        n_children = rng.integers(not nodes, 5) if made < 60 else 0
        blocks = [layout.Block("", rng.uniform(5, 90), 10) for _part in range(3)]
        nodes.append(layout.DrawnNode(*blocks, range(made, made := made + n_children)))
    xs, depths = layout.place(nodes)
    for a, b in itertools.pairwise(range(made)):
        assert depths[a] < depths[b] or xs[a] + nodes[a].width / 2 < xs[b] - nodes[b].width / 2
    for x, node in zip(xs, nodes, strict=True):
        if node.children:
            assert x == pytest.approx((xs[node.children[0]] + xs[node.children[-1]]) / 2)


def test_a_tree_is_drawn_with_numpy_alone():
    code = """
import sys
from cartlib import Node, draw
draw.side_by_side(draw.tree(Node(1, 0.5, 0)))._repr_mimebundle_()
print({"matplotlib", "PIL", "fontTools", "pandas"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_node_shows_itself_where_only_cartlib_was_imported():
    code = """
import sys
import cartlib
print("cartlib.graphics" in sys.modules)
print("image/svg+xml" in cartlib.Node(1, 0.5, 0)._repr_mimebundle_()[0])
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["False", "True"]
