"""One step of weakest-link pruning."""

from collections.abc import Callable

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.pruning.trees import tree_cases
from cartlib import TOLERANCE, Node, link_strength, prune_weakest
from cartlib.i18n import _
from cartlib.text import number


def cutting_working(node: Node) -> str:
    if not 0 < len(node.inner_nodes()) <= 5:
        return ""
    links = [f"`{t.question()}`: {number(link_strength(t))}" for t in node.inner_nodes()]
    text = _("The inner nodes have these values of g: {links}.")
    return text.format(links="; ".join(links))


PRUNE_WEAKEST = Exercise(
    prune_weakest,
    cases=tree_cases,
    working=cutting_working,
    points=3,
    hints=(
        "There are two jobs: find the smallest g in the whole tree, and then build a new tree "
        "that ends at every node which has it.",
        "`node.inner_nodes()` lists the nodes whose g you need. For the second job, write a "
        "recursive helper, so that the smallest g is computed once and not again in each branch.",
        "Return a leaf as it is. Otherwise compute the smallest g. The helper takes a node t: if "
        "t is a leaf, or its g is within the tolerance of the smallest, it returns `t.as_leaf()`; "
        "if not, `t.with_children(...)` of its own results for the two children.",
    ),
)


def cut(node: Node, is_weak: Callable[[Node], bool]) -> Node:
    if node.is_leaf or is_weak(node):
        return node.as_leaf()
    return node.with_children(cut(node.left, is_weak), cut(node.right, is_weak))


def cut_lowest(node: Node, score: Callable[[Node], float]) -> Node:
    lowest = min(map(score, node.inner_nodes()), default=0)
    return cut(node, lambda t: score(t) <= lowest + TOLERANCE * t.cost)


def smallest_g(node: Node) -> float:
    return min(map(link_strength, node.inner_nodes()), default=0)


@PRUNE_WEAKEST.mistake
def one_at_a_time(node: Node) -> Node:
    """Where several links tie for the smallest g, you cut only one. scikit-learn does so too,
    and lists the same α twice. In this course tied links go together, so that each tree is the
    smallest of the best ones."""
    inner = node.inner_nodes()
    weakest = min(either(inner, reversed(inner)), key=link_strength, default=None)
    return cut(node, lambda t: t is weakest)


@PRUNE_WEAKEST.mistake
def exact_comparison(node: Node) -> Node:
    """Your results match comparing values of g exactly. Two that are equal on paper can differ
    in their last digits, as 0.1 + 0.2 and 0.3 do. Allow the tolerance that the task gives."""
    alpha = smallest_g(node)
    return cut(node, lambda t: link_strength(t) == alpha)


@PRUNE_WEAKEST.mistake
def fixed_tolerance(node: Node) -> Node:
    """Your results match a tolerance of a fixed size. When the targets are tiny, every g is
    within it, and the whole tree is cut at once. The tolerance must scale with the node's cost."""
    alpha = smallest_g(node)
    return cut(node, lambda t: bool(np.isclose(link_strength(t), alpha)))


@PRUNE_WEAKEST.mistake
def twigs_only(node: Node) -> Node:
    """You cut only nodes whose children are both leaves. Any inner node can be the weakest link,
    even the root, and then its whole branch goes in one step."""
    return cut_lowest(
        node, lambda t: link_strength(t) if t.left.is_leaf and t.right.is_leaf else np.inf
    )


@PRUNE_WEAKEST.mistake
def strongest_link(node: Node) -> Node:
    """You cut the link with the largest g. That branch saves the most per leaf, so it is the
    one that is most worth keeping."""
    return cut_lowest(node, lambda t: -link_strength(t))


@PRUNE_WEAKEST.mistake
def comparison_reversed(node: Node) -> Node:
    """You cut links that are stronger than the weakest, as happens when the comparison is the wrong
    way round. A node becomes a leaf only if its g is at most the smallest g plus the tolerance."""
    alpha = smallest_g(node)
    return cut(node, lambda t: link_strength(t) > alpha + TOLERANCE * t.cost)


@PRUNE_WEAKEST.mistake
def always_the_root(node: Node) -> Node:
    """You always cut at the root. That happens when the test is one that every node passes, such
    as g ≥ the smallest g, or g ≤ the largest. Cut only where g is at most the smallest g of the
    whole tree, plus the tolerance."""
    alpha = smallest_g(node)
    return cut(node, lambda t: link_strength(t) >= alpha)


@PRUNE_WEAKEST.mistake
def weakest_of_each_branch(node: Node) -> Node:
    """Your results match finding the smallest g anew in each branch, so that every branch loses
    its own weakest link. There is one smallest g, for the whole tree: find it once, before the
    recursion starts."""
    return cut(node, lambda t: link_strength(t) <= smallest_g(t) + TOLERANCE * t.cost)


@PRUNE_WEAKEST.mistake
def nothing_cut(node: Node) -> Node:
    """Your function gives back the tree as it was. A node whose g equals the smallest must be
    cut, so `<` alone finds none. And `as_leaf()` changes nothing: it returns a new node, which
    has to be built into a new tree."""
    alpha = smallest_g(node)
    return cut(node, lambda t: link_strength(t) < alpha)


@PRUNE_WEAKEST.variant(nothing_cut)
def new_children_dropped(node: Node) -> Node:
    alpha = smallest_g(node)
    return cut(node, lambda t: t is node and link_strength(t) <= alpha + TOLERANCE * t.cost)


@PRUNE_WEAKEST.mistake
def only_the_cut_node(node: Node) -> Node:
    """You return the weakest node alone. The answer is the whole tree, from its root, with a
    leaf in that node's place."""
    return min(node.inner_nodes(), key=link_strength, default=node).as_leaf()


@PRUNE_WEAKEST.mistake
def assigns_to_a_node(node: Node) -> Node:
    """Your code assigns to a field of a node, but nodes cannot be changed. That keeps the
    earlier trees of the sequence intact. Make new nodes with `as_leaf` and `with_children`."""
    for t in node.inner_nodes():
        if link_strength(t) <= smallest_g(node):
            t.split = t.left = t.right = None  # type: ignore[misc]
    return node


@PRUNE_WEAKEST.variant(assigns_to_a_node)
def assigns_the_children(node: Node) -> Node:
    if node.is_leaf or link_strength(node) <= smallest_g(node) + TOLERANCE * node.cost:
        return node.as_leaf()
    node.left = assigns_the_children(node.left)  # type: ignore[misc]
    return node


@PRUNE_WEAKEST.mistake
def no_case_for_a_leaf(node: Node) -> Node:
    """Your function fails on a tree that is a single leaf. It has no inner nodes, and so no
    smallest g. Return it as it is."""
    alpha = min(link_strength(t) for t in node.inner_nodes())
    return cut(node, lambda t: link_strength(t) <= alpha + TOLERANCE * t.cost)
