"""The whole pruning sequence."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from autograder.exercises.pruning.cutting import cut
from autograder.exercises.pruning.trees import leaf_cases, lopsided, small_inner_cases, with_costs
from cartlib import TOLERANCE, Node, count_leaves, link_strength, prune_weakest, pruning_sequence

Steps = list[tuple[float, Node]]
"""A pruning sequence: each α with its tree."""


def sequence_cases(rng: np.random.Generator) -> Iterator[Within | tuple[Node]]:
    yield from leaf_cases()
    yield from small_inner_cases(rng)
    # 88 leaves and 23 trees. The side branches tie and go first, to keep the answer small.
    yield (lopsided(rng, 21, branch=(4, (2, 0.5, 0.5), (2, 0.5, 0.5))),)
    # Each tree has a link that saves nothing, but whose g rounds to just above or below zero.
    for costs in ((0.8, 0.1, 0.7), (5, 1, (0.9, 0.3, 0.6)), (4, (0.3, 0.1, 0.2), 2)):
        yield (with_costs(costs),)


PRUNING_SEQUENCE = Exercise(
    pruning_sequence,
    cases=sequence_cases,
    points=3,
    hints=(
        "Note the smallest g, cut, and repeat on the new tree.",
        "The α that goes with a tree is the smallest g of the tree before it, so compute it "
        "before you call `prune_weakest`. Leave the links that save nothing until the rest works.",
        "Start a list with the pair of 0 and the tree. While the tree is not a leaf, find its "
        "weakest node and that node's g, and prune. If g is above the tolerance, append g and "
        "the new tree; if not, let the new tree take the place of the first one, still at α = 0.",
    ),
)


def saves_something(alpha: float, cost: float) -> bool:
    return alpha > TOLERANCE * cost


def steps(node: Node, is_positive: Callable[[float, float], bool] = saves_something) -> Steps:
    sequence = [(0.0, node)]
    while not node.is_leaf:
        alpha, cost = min((link_strength(t), t.cost) for t in node.inner_nodes())
        node = prune_weakest(node)
        sequence = [*sequence, (alpha, node)] if is_positive(alpha, cost) else [(0.0, node)]
    return sequence


def every_step(node: Node) -> Steps:
    """The sequence of a student who has not yet dealt with links that save nothing."""
    return steps(node, lambda alpha, cost: True)


def one_late(sequence: Steps) -> Steps:
    pairs = zip(sequence[1:], sequence, strict=False)
    return sequence[:1] + [(alpha, tree) for (alpha, _after), (_before, tree) in pairs]


@PRUNING_SEQUENCE.mistake
def stops_before_the_root(node: Node) -> Steps:
    """Your sequence lacks its last tree, the root alone. Some textbooks stop at two leaves too,
    but for a large enough α one leaf is cheaper still, so here the sequence goes on to it."""
    first, *later = either(steps(node), every_step(node))
    return [first] + [(alpha, tree) for alpha, tree in later if not tree.is_leaf]


@PRUNING_SEQUENCE.variant(stops_before_the_root)
def stops_at_two_leaves(node: Node) -> Steps:
    sequence = either(steps(node) if count_leaves(node) > 2 else [(0.0, node)], every_step(node))
    return sequence[: 1 + sum(count_leaves(tree) > 2 for _alpha, tree in sequence)]


@PRUNING_SEQUENCE.mistake
def first_tree_missing(node: Node) -> Steps:
    """Your sequence starts after the first cut. The tree that you were given is the best one
    until α reaches its smallest g, so it comes first, with α = 0."""
    return either(every_step(node), steps(node))[1:]


@PRUNING_SEQUENCE.mistake
def tree_before_the_cut(node: Node) -> Steps:
    """You pair each α with the tree from before the cut. The smallest g is where that tree
    stops being the best, and where the pruned tree starts."""
    return either(one_late(steps(node)), one_late(every_step(node)), one_late(every_step(node))[1:])


@PRUNING_SEQUENCE.mistake
def same_tree_each_time(node: Node) -> Steps:
    """Your values of α are right, but every pair holds the same tree. Store the tree that
    `prune_weakest` has just returned, at each step."""
    return [(alpha, either(node, node.as_leaf())) for alpha, _tree in steps(node)]


@PRUNING_SEQUENCE.mistake
def stale_strengths(node: Node) -> Steps:
    """Your values of α are values of g in the tree that you started from. A cut changes the
    branch of every node above it, so g must be computed afresh on each new tree."""
    strengths = sorted({link_strength(t) for t in node.inner_nodes()})
    trees = [tree for _alpha, tree in every_step(node)]
    return list(zip([0.0, *strengths], trees, strict=False))


@PRUNING_SEQUENCE.variant(stale_strengths)
def always_the_first_g(node: Node) -> Steps:
    alpha = min(map(link_strength, node.inner_nodes()), default=0.0)
    return [(alpha if k else 0.0, tree) for k, (_alpha, tree) in enumerate(every_step(node))]


def cut_by_first_strengths(node: Node) -> Steps:
    """A step for each value of g in the full tree, which cuts the nodes that had that g there."""
    strengths = {(t.n, t.cost, t.split): link_strength(t) for t in node.inner_nodes()}

    def cut_up_to(tree: Node, alpha: float) -> Node:
        return cut(tree, lambda t: strengths[t.n, t.cost, t.split] <= alpha + TOLERANCE * t.cost)

    sequence = [(0.0, node)]
    for alpha in sorted(set(strengths.values())):
        sequence.append((alpha, cut_up_to(sequence[-1][1], alpha)))
    return sequence


def without_repeats(sequence: Steps) -> Steps:
    pairs = zip(sequence[1:], sequence, strict=False)
    return sequence[:1] + [step for step, before in pairs if step[1] != before[1]]


def from_last_zero(sequence: Steps) -> Steps:
    useful = [step for step in sequence if saves_something(step[0], step[1].cost)]
    return [(0.0, sequence[-len(useful) - 1][1]), *useful]


@PRUNING_SEQUENCE.variant(stale_strengths)
def cuts_in_the_first_order(node: Node) -> Steps:
    sequence = cut_by_first_strengths(node)
    return either(from_last_zero(without_repeats(sequence)), without_repeats(sequence), sequence)


@PRUNING_SEQUENCE.mistake
def comparison_reversed(node: Node) -> Steps:
    """Links that save something add no pair to your sequence. Look at your test of g: it may be the
    wrong way round. Only a g of at most `TOLERANCE * t.cost` makes the pruned tree replace the
    first one."""
    return steps(node, lambda alpha, cost: not saves_something(alpha, cost))


@PRUNING_SEQUENCE.variant(comparison_reversed)
def replaces_only_the_first_pair(node: Node) -> Steps:
    useless = [step for step in every_step(node)[1:] if not saves_something(step[0], step[1].cost)]
    first = node if len(useless) == len(every_step(node)) - 1 else node.as_leaf()
    return [(0.0, first), *useless]


@PRUNING_SEQUENCE.mistake
def strength_of_the_root(node: Node) -> Steps:
    """Your values of α are the g of each tree's root. The next cut comes at the smallest g
    among all the inner nodes."""
    trees = [tree for _alpha, tree in every_step(node)]
    return list(zip([0.0, *map(link_strength, trees[:-1])], trees, strict=True))


@PRUNING_SEQUENCE.mistake
def keeps_useless_links(node: Node) -> Steps:
    """Nearly there: you list two trees for α = 0. A link with g = 0 saves nothing, so the tree
    without it is as cheap and smaller. That tree alone starts the sequence."""
    return every_step(node)


@PRUNING_SEQUENCE.mistake
def exactly_zero(node: Node) -> Steps:
    """Your results match comparing g with exactly 0. A link that saves nothing can get a g such
    as 1e-16 from rounding. Allow the tolerance that the task gives."""
    return steps(node, lambda alpha, cost: either(alpha > 0, alpha != 0))


@PRUNING_SEQUENCE.mistake
def fixed_tolerance(node: Node) -> Steps:
    """Your results match a tolerance of a fixed size. When the targets are tiny, every g is
    within it, and the whole tree is cut at once. The tolerance must scale with the node's cost."""
    return steps(node, lambda alpha, cost: alpha > TOLERANCE)


@PRUNING_SEQUENCE.mistake
def pairs_reversed(node: Node) -> list[tuple[Node, float]]:
    """Your pairs are the wrong way round. In each, α comes first and the tree second."""
    return [(tree, alpha) for alpha, tree in either(steps(node), every_step(node))]
