"""Lesson 06: weakest-link pruning."""

from cartlib.checks import checked
from cartlib.textbook.reading import count_leaves
from cartlib.ties import TOLERANCE
from cartlib.tree import Node


@checked()
def tree_cost(node: Node, alpha: float) -> float:
    """C_α(T) = C(T) + α|T|, for the tree that starts at this node."""
    ### BEGIN SOLUTION
    if node.is_leaf:
        return node.cost + alpha
    return tree_cost(node.left, alpha) + tree_cost(node.right, alpha)
    ### END SOLUTION


@checked(inner=True)
def link_strength(node: Node) -> float:
    """g(t): the cost that the branch at this inner node saves, per extra leaf."""
    ### BEGIN SOLUTION
    return (node.cost - tree_cost(node, 0)) / (count_leaves(node) - 1)
    ### END SOLUTION


def prune_weakest(node: Node) -> Node:
    """A new tree, in which every node with the smallest g has become a leaf."""
    ### BEGIN SOLUTION
    alpha = min((link_strength(t) for t in node.inner_nodes()), default=0.0)

    def cut(t: Node) -> Node:
        if t.is_leaf or link_strength(t) <= alpha + TOLERANCE * t.cost:
            return t.as_leaf()
        return t.with_children(cut(t.left), cut(t.right))

    return cut(node)
    ### END SOLUTION


def pruning_sequence(node: Node) -> list[tuple[float, Node]]:
    """Each best subtree with the α from which it is best: from α = 0 to the root alone."""
    ### BEGIN SOLUTION
    sequence = [(0.0, node)]
    while not node.is_leaf:
        weakest = min(node.inner_nodes(), key=link_strength)
        alpha, node = link_strength(weakest), prune_weakest(node)
        if alpha > TOLERANCE * weakest.cost:
            sequence.append((alpha, node))
        else:  # These links save nothing, so the sequence starts without them.
            sequence = [(0.0, node)]
    return sequence
    ### END SOLUTION


@checked()
def subtree_at(sequence: list[tuple[float, Node]], alpha: float) -> Node:
    """The tree of a pruning sequence that is best at this α."""
    return [tree for start, tree in sequence if start <= alpha * (1 + TOLERANCE)][-1]
