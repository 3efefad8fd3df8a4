"""A slider over pictures."""

from cartlib import Split, draw
from tests.core.test_trees import stump


def test_a_slider_redraws_and_leaves_a_still():
    shown = draw.slider(lambda s: draw.tree(stump(Split(0, s))), [1, 2, 3], "s", start=1)
    handle, view = shown.widget.children
    handle.index = 2
    assert "x0 ≤ 3?" in view.value
    assert "x0 ≤ 2?" in shown._repr_mimebundle_()[0]["text/plain"]
