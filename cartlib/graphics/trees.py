"""The lessons' trees, binary or multiway, as pictures.

A node is a `cartlib.tree.Tree`. It is typed Any, because `cartlib.tree` stands above this package.
"""

from collections.abc import Callable, Collection, Sequence
from numbers import Integral, Real
from typing import Any

from cartlib.graphics import svg
from cartlib.graphics.labels import width
from cartlib.graphics.layout import LINE, PADDING, Block, DrawnNode, assemble, label
from cartlib.graphics.palette import BLUE, COLOURS, GREY, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.text import as_text, number, rows_and_cost

MAX_NODES = 127
"""Unless a depth is chosen, a tree is drawn as deep as it goes with at most this many nodes."""
WIDEST = 100
"""The most characters in a line."""
TEXT, TITLE = 12, 15
"""Font sizes."""
MARGIN, ARROW = 8, 7
THIN_PEN, LIT_PEN = (1.0, GREY), (3.0, RED)


def tree(
    root: Any,
    features: Sequence[str] | None = None,
    *,
    max_depth: int | None = None,
    classes: Sequence[Any] | None = None,
    lit: Collection[Any] = (),
    note: Callable[[Any], str] | None = None,
    title: str = "",
) -> Picture:
    """Draw a tree, with "yes" on the left.

    `classes` fixes the order of the leaf colours, `lit` marks nodes and the branches
    between them, and `note(node)` replaces the line that gives a node's rows and cost.
    """
    depth = readable_depth(root) if max_depth is None else max_depth
    lit_ids = {id(node) for node in lit}
    fill = leaf_colours(root, classes)

    def pen(*nodes: Any) -> tuple[float, str]:
        return LIT_PEN if all(id(node) in lit_ids for node in nodes) else THIN_PEN

    drawn, shown = [], [(root, 0, "", THIN_PEN)]  # `shown` grows as the loop goes.
    for node, level, answer, branch in shown:
        heading = number(node.value) if node.is_leaf else f"{node.question(features)}?"
        lines = f"{shortened(heading)}\n{(note or rows_and_cost)(node)}".rstrip("\n").split("\n")
        frame = node_box(lines, fill(node), pen(node), node.is_leaf, is_last=level == depth)
        first_child = len(shown)
        for reply, child in node.branches if level < depth else []:
            shown.append((child, level + 1, shortened(str(reply)), pen(node, child)))
        words = with_arrow(label([answer], TEXT - 1), branch[1]) if level else Block()
        drawn.append(DrawnNode(words, frame, children=range(first_child, len(shown)), pen=branch))
    alt = f"{title}\n{as_text(root, features, max_depth=depth)}".strip()
    return Picture(titled_svg(assemble(drawn, clearance=ARROW + 1), title), alt)


def shortened(text: str) -> str:
    """A question about thousands of categories must still fit in a box."""
    return text if len(text) <= WIDEST else f"{text[: WIDEST - 20]} … {text[-17:]}"


def node_box(
    lines: list[str], fill: str, pen: tuple[float, str], is_leaf: bool, is_last: bool
) -> Block:
    """A leaf's box is round. A question's is square, and dashed on the last level that is drawn."""
    wide = max(30, *(width(line, TEXT) for line in lines)) + 2 * PADDING + 2
    high = LINE * len(lines) + PADDING + 4
    border: dict[str, str | float] = {"stroke_width": pen[0], "stroke": pen[1]}
    if is_leaf:
        border["rx"] = 12
    elif is_last:
        border["stroke_dasharray"] = "5 3"
    texts = [svg.text(line, 0, LINE * k + 1.5, TEXT) for k, line in enumerate(lines, 1)]
    return Block(svg.rect(-wide / 2, 0, wide, high, fill, **border) + "".join(texts), wide, high)


def with_arrow(answer: Block, colour: str) -> Block:
    """The answer on a branch, with an arrowhead in the room below it."""
    top = answer.height + 1
    head = svg.polyline([(-4, top), (4, top), (0, top + ARROW)], fill=colour)
    return Block(answer.markup + head, answer.width, answer.height)


def titled_svg(drawing: Block, title: str) -> bytes:
    """The SVG file of a drawn tree under its title."""
    lines, pitch = title.splitlines(), TITLE + 6
    wide = max([drawing.width, *(width(line, TITLE) for line in lines)]) + 2 * MARGIN
    top = MARGIN + pitch * len(lines)
    heading = "".join(svg.text(line, wide / 2, pitch * k, TITLE) for k, line in enumerate(lines, 1))
    markup = heading + svg.moved(drawing.markup, wide / 2, top)
    return svg.document(markup, wide, top + drawing.height)


def readable_depth(root: Any) -> int:
    """The deepest level down to which the tree has at most MAX_NODES nodes; at least 1."""
    depth, level, total = 0, [root], 1
    while level := [child for node in level for _answer, child in node.branches]:
        total += len(level)
        if total > MAX_NODES:
            break
        depth += 1
    return max(depth, 1)


def leaf_colours(root: Any, classes: Sequence[Any] | None) -> Callable[[Any], str]:
    """A colour for each class, or a shade of blue that deepens with a regression tree's value."""
    values = [node.value for node in root.walk() if node.is_leaf]
    are_labels = all(isinstance(value, Integral) for value in values)
    if classes is None and not are_labels and all(isinstance(value, Real) for value in values):
        low, spread = min(values), max(values) - min(values) or 1
        return lambda node: (
            tint(BLUE, 0.08 + 0.4 * (node.value - low) / spread) if node.is_leaf else "white"
        )
    labels = sorted(set(map(str, values))) if classes is None else list(map(str, classes))
    colours = {label: tint(COLOURS[k % len(COLOURS)], 0.35) for k, label in enumerate(labels)}
    return lambda node: colours.get(str(node.value), "white") if node.is_leaf else "white"
