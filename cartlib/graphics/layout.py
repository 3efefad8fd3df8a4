"""Where the nodes of a drawn tree stand, and the branches between them. Lengths are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cartlib.graphics import svg
from cartlib.graphics.labels import width

LINE, PADDING, GAP = 15, 6, 6
"""The height of a line of text, the room inside a box, and the room between two boxes."""
STEM = 9
"""How far a branch runs down before it meets anything."""

Outline = list[tuple[float, float]]
"""A subtree's left and right edge at each of its levels."""


@dataclass
class Block:
    """A piece of the picture. x = 0 is its middle, and y = 0 its top."""

    markup: str = ""
    width: float = 0
    height: float = 0


@dataclass
class DrawnNode:
    """A node's three blocks, from top to bottom, and its place in the tree."""

    answer: Block
    """The words on the branch that leads to the node."""
    box: Block
    fork: Block = field(default_factory=Block)
    """The words that stand where the node's own branches part."""
    children: Sequence[int] = ()
    """Places in the list of nodes, which goes level by level."""
    pen: tuple[float, str] = (1, svg.INK)
    """The width and colour of the branch that leads to the node."""

    @property
    def width(self) -> float:
        return max(self.answer.width, self.box.width, self.fork.width)


def label(lines: list[str], size: float, bold: bool = False) -> Block:
    """Lines of text on white, which hides the branch behind."""
    wide, high = max(width(line, size, bold) for line in lines) + 8, LINE * len(lines) + 2
    font = {"font_weight": "bold"} if bold else {}
    texts = [svg.text(line, 0, LINE * k - 2.5, size, **font) for k, line in enumerate(lines, 1)]
    return Block(svg.rect(-wide / 2, 0, wide, high, "white") + "".join(texts), wide, high)


def assemble(nodes: list[DrawnNode], clearance: float = 4) -> Block:
    """The whole tree: branches, and nodes on top. An answer stands `clearance` above its box."""
    xs, depths = place(nodes)
    tops, forks, bottom = level_heights(depths, nodes, clearance)
    branches, blocks = [], []
    for node, x, depth in zip(nodes, xs, depths, strict=True):
        top, fork = tops[depth], forks[depth]
        # Siblings share a stem, on which the thickest branch must lie uppermost.
        for child in sorted(node.children, key=lambda child: nodes[child].pen):
            thickness, colour = nodes[child].pen
            child_x, child_top = xs[child], tops[depth + 1]
            corners = [(x, top + PADDING), (x, fork), (child_x, fork), (child_x, child_top)]
            branches.append(svg.polyline(corners, stroke=colour, stroke_width=thickness))
        blocks.append(svg.moved(node.answer.markup, x, top - node.answer.height - clearance))
        blocks.append(svg.moved(node.box.markup, x, top))
        blocks.append(svg.moved(node.fork.markup, x, fork - node.fork.height / 2))
    left = min(x - node.width / 2 for x, node in zip(xs, nodes, strict=True))
    right = max(x + node.width / 2 for x, node in zip(xs, nodes, strict=True))
    markup = svg.moved("".join(branches + blocks), -(left + right) / 2, 0)
    return Block(markup, right - left, bottom)


def place(nodes: list[DrawnNode]) -> tuple[list[float], list[int]]:
    """Each node's x and depth. Subtrees stand as close as they can, their parent midway."""
    xs, depths = [0.0] * len(nodes), [0] * len(nodes)  # At first, each x counts from the parent.
    outlines: dict[int, Outline] = {}
    for t, node in reversed(list(enumerate(nodes))):
        below: Outline = []
        x = 0.0
        for child in node.children:
            outline = outlines.pop(child)
            if below:
                x = max(distance(below, outline), x + node.fork.width + GAP)
            xs[child], below = x, joined_outline(below, shifted(outline, x))
        for child in node.children:
            xs[child] -= x / 2
        outlines[t] = [(-node.width / 2, node.width / 2), *shifted(below, -x / 2)]
    for t, node in enumerate(nodes):
        for child in node.children:
            xs[child], depths[child] = xs[t] + xs[child], depths[t] + 1
    return xs, depths


def distance(left: Outline, right: Outline) -> float:
    """How far the right outline must move to clear the left one. Cousins get twice the room."""
    siblings, *cousins = (a[1] - b[0] for a, b in zip(left, right, strict=False))
    return max([siblings + GAP, *(overlap + 2 * GAP for overlap in cousins)])


def shifted(outline: Outline, x: float) -> Outline:
    return [(start + x, end + x) for start, end in outline]


def joined_outline(left: Outline, right: Outline) -> Outline:
    """The outline of two subtrees that stand side by side."""
    shared = [(a[0], b[1]) for a, b in zip(left, right, strict=False)]
    return shared + left[len(shared) :] + right[len(shared) :]


def level_heights(
    depths: list[int], nodes: list[DrawnNode], clearance: float
) -> tuple[list[float], list[float], float]:
    """The y of each level's boxes, the y of each level's forks, and the y of the tree's foot."""
    tallest = np.zeros((depths[-1] + 1, 3))
    np.maximum.at(tallest, depths, [[n.answer.height, n.box.height, n.fork.height] for n in nodes])
    tops: list[float] = []
    forks, y = [], 0.0
    for answer_height, box_height, fork_height in tallest:
        tops.append(y + answer_height + (STEM / 2 + clearance if tops else 0))
        forks.append(tops[-1] + box_height + max(STEM / 2 + fork_height / 2, STEM))
        y = forks[-1] + fork_height / 2
    return tops, forks, y
