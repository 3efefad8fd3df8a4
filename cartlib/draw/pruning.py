"""The figures of lesson 06: links, nested subtrees, and their costs against α."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from cartlib.draw.plotting import panels, plot_series, write_on_marker
from cartlib.graphics import svg
from cartlib.graphics.figures import figure, log_scale, render, styled
from cartlib.graphics.palette import BLUE, COLOURS, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.graphics.trees import tree
from cartlib.i18n import _
from cartlib.text import number
from cartlib.ties import first_best
from cartlib.tree import Node

__all__ = ["cost_lines", "error_by_leaves", "keep_or_cut", "nested_trees", "numbered_tree"]

TreeCost = Callable[[Node, float], float]
FAINT = "#cccccc"


def by_number(node: Node, k: int = 1) -> dict[int, Node]:
    """The nodes from left to right, by their numbers: node k has the children 2k and 2k + 1."""
    if node.is_leaf:
        return {k: node}
    return by_number(node.left, 2 * k) | {k: node} | by_number(node.right, 2 * k + 1)


def numbered_tree(
    root: Node,
    strength: Callable[[Node], float] | None = None,
    title: str = "",
    features: Sequence[str] | None = None,
) -> Picture:
    """A tree with each node's number and cost. `strength` adds g, and lights the weakest link."""
    numbers = {id(node): k for k, node in by_number(root).items()}
    links = {node: float(strength(node)) for node in root.inner_nodes()} if strength else {}

    def note(node: Node) -> str:
        text = _("node {k}: C = {cost}").format(k=numbers[id(node)], cost=number(node.cost))
        return f"{text}\ng = {number(links[node])}" if node in links else text

    weakest = first_best(links)
    picture = tree(root, features, note=note, lit=[weakest] if weakest else [], title=title)
    strengths = "; ".join(f"g({numbers[id(node)]}) = {number(g)}" for node, g in links.items())
    return Picture(picture.data, f"{picture.alt}\n{strengths}".strip())


@styled
def keep_or_cut(branch: Node, alphas: Sequence[float], cost: TreeCost) -> Picture:
    """At each α, the cost of a branch as it is, beside its cost when cut back to a leaf."""
    fig, axes = panels(len(alphas), (8.6, 3.2), _("cost + α × leaves"))
    facts = []
    for ax, alpha in zip(axes, alphas, strict=True):
        kept, cut = (float(cost(option, alpha)) for option in (branch, branch.as_leaf()))
        verdict = _("keep") if kept < cut else _("cut") if cut < kept else _("a tie, so cut")
        plot_cost_bar(ax, _("as a branch"), branch, alpha, kept)
        plot_cost_bar(ax, _("as a leaf"), branch.as_leaf(), alpha, cut)
        ax.set_title(f"α = {number(alpha)}: {verdict}")
        facts.append(f"{ax.get_title()} ({number(kept)}, {number(cut)})")
    axes[0].set_ylim(0, 1.08 * axes[0].get_ylim()[1])
    alt = _("Stacked bars of the cost as a branch and as a leaf: {facts}.")
    return render(fig, alt.format(facts="; ".join(facts)))


def plot_cost_bar(ax: Axes, name: str, node: Node, alpha: float, total: float) -> None:
    """One bar: a block for each leaf's cost, and then one for each leaf's price."""
    leaves = [t for t in node.walk() if t.is_leaf]
    blocks = [(float(t.cost), number(t.cost), BLUE) for t in leaves]
    blocks += [(alpha, "α", ORANGE) for _leaf in leaves if alpha]
    bottom = 0.0
    for height, label, colour in blocks:
        bar = ax.bar(name, height, 0.6, bottom, color=tint(colour, 0.45), edgecolor="white")
        ax.bar_label(bar, [label], label_type="center")
        bottom += height
    ax.bar_label(bar, [number(total)], padding=2, fontsize=12)


def plot_subtree(ax: Axes, full: Node, subtree: Node, colour: str) -> None:
    """A subtree's numbered nodes, over a faint outline of the nodes that have been cut away."""
    places = {k: (x, -k.bit_length()) for x, k in enumerate(by_number(full))}
    kept = by_number(subtree)
    for k, place in places.items():
        ink = "black" if k in kept else FAINT
        if k > 1:
            ends = zip(places[k // 2], place, strict=True)
            ax.plot(*ends, "-" if k in kept else ":", color=ink, linewidth=1, zorder=1)
        fill = tint(colour, 0.55) if k in kept and kept[k].is_leaf else "white"
        ax.plot(*place, "o", markersize=18, color=fill, markeredgecolor=ink, clip_on=False)
        write_on_marker(ax, *place, k, color=ink)
    ax.margins(0.12)
    ax.set_axis_off()


def tree_name(k: int, subtree: Node) -> str:
    return _("root alone") if subtree.is_leaf else f"T{k}"


def tree_colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def nested_trees(sequence: Sequence[tuple[float, Node]]) -> Picture:
    """The trees of a short pruning sequence side by side, each with its range of α.

    The picture is an SVG, so that the site can draw it from a learner's own sequence.
    """
    ends = [number(float(alpha)) for alpha, _tree in sequence] + ["∞"]
    full, parts, ranges = by_number(sequence[0][1]), [], []
    room, height = 16 * len(full) + 40, 44 * max(full).bit_length() + 48
    for k, (_alpha, subtree) in enumerate(sequence):
        name, span = tree_name(k, subtree), f"{ends[k]} ≤ α < {ends[k + 1]}"
        heading = svg.text(name, room / 2, 18, 15) + svg.text(span, room / 2, 38, 14)
        parts.append(svg.moved(heading + subtree_svg(full, subtree, tree_colour(k)), k * room, 0))
        ranges.append(f"{name}: {span}")
    alt = _("Each tree is the one before it, cut back. {ranges}.").format(ranges="; ".join(ranges))
    return Picture(svg.document("".join(parts), room * len(sequence), height), alt)


def subtree_svg(full: dict[int, Node], subtree: Node, colour: str) -> str:
    """The same picture as `plot_subtree` makes, in SVG."""
    places = {k: (28 + 16 * x, 22 + 44 * k.bit_length()) for x, k in enumerate(full)}
    kept, branches, nodes = by_number(subtree), "", ""
    for k, (x, y) in places.items():
        ink = svg.INK if k in kept else FAINT
        fill = tint(colour, 0.55) if k in kept and kept[k].is_leaf else "white"
        branches += svg.polyline([places[k // 2], (x, y)], stroke=ink) if k > 1 else ""
        nodes += svg.rect(x - 12, y - 12, 24, 24, fill, rx=12, stroke=ink)
        nodes += svg.text(str(k), x, y + 4.5, 12, fill=ink)
    return branches + nodes


@styled
def cost_lines(
    sequence: Sequence[tuple[float, Node]], alpha: float, best: Node, cost: TreeCost
) -> Picture:
    """Each tree's cost against α, from near and from afar, beside the tree that is best at α."""
    fig, (near, far, beside) = figure(1, 3, size=(9.4, 3.7), width_ratios=(4, 3, 2.4))
    starts, trees = [float(start) for start, _tree in sequence], [t for _start, t in sequence]
    lowest, k = float(cost(best, alpha)), trees.index(best)
    for ax, end, title in (
        (near, 1.5 * starts[-2], _("Small α")),
        (far, 1.35 * starts[-1], _("Larger α")),
    ):
        envelope(ax, starts, trees, end, cost)
        ax.set(title=title, xlabel="α")
        if alpha <= end:
            ax.axvline(alpha, color=RED, linewidth=1)
            ax.plot(alpha, lowest, "o", color=RED, markersize=8, clip_on=False, zorder=5)
    near.set_ylabel(_("cost + α × leaves"))
    far.legend(loc="lower right", fontsize=9, frameon=True, framealpha=1, edgecolor="white")
    plot_subtree(beside, trees[0], best, tree_colour(k))
    title = _("At α = {alpha}: {name},\nwith a total of {cost}")
    title = title.format(alpha=number(alpha), name=tree_name(k, best), cost=number(lowest))
    beside.set_title(title)
    alt = _("One straight line for each tree. The lowest line changes at α = {corners}.")
    corners = ", ".join(map(number, starts[1:]))
    return render(fig, f"{alt.format(corners=corners)} {' '.join(title.split())}")


def envelope(ax: Axes, starts: list[float], trees: list[Node], end: float, cost: TreeCost) -> None:
    """Each tree's line up to α = end, drawn thick where it is the lowest."""
    for k, (subtree, start, stop) in enumerate(zip(trees, starts, [*starts[1:], end], strict=True)):
        for span, width, label in (((0, end), 1, None), ((start, stop), 4, tree_name(k, subtree))):
            heights = [float(cost(subtree, alpha)) for alpha in span]
            ax.plot(span, heights, color=tree_colour(k), linewidth=width, label=label)
        ax.vlines(start, 0, float(cost(subtree, start)), GREY, ":", linewidth=1)
    top = min(float(cost(subtree, end)) for subtree in trees)
    ax.set(xlim=(0, end), ylim=(0.9 * float(cost(trees[0], 0)), 1.08 * top))


@styled
def error_by_leaves(
    leaves: Sequence[int], errors: Mapping[str, Sequence[Any]], chosen: int | None = None
) -> Picture:
    """Each named series of errors against the trees' sizes. `chosen` indexes a tree to mark."""
    fig, ax = figure()
    facts = []
    plot_series(ax, leaves, errors, size=3)
    for label, series in errors.items():
        lowest, size = min(zip(map(float, series), leaves, strict=True))
        fact = _("On {rows} it is lowest, {error}, with {leaves} leaves.")
        facts.append(fact.format(rows=label, error=number(lowest, 3), leaves=number(size)))
    if chosen is not None:
        label = _("chosen: {leaves} leaves").format(leaves=number(leaves[chosen]))
        ax.axvline(leaves[chosen], color=RED, linestyle="--", label=label)
    log_scale(ax, "x")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.set(xlabel=_("leaves"), ylabel=_("mean squared error"))
    ax.legend(loc="lower left")
    return render(fig, " ".join([_("Mean squared error against the number of leaves."), *facts]))
