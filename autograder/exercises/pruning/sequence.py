"""The whole pruning sequence."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.exercises.kit import Exercise, Within
from autograder.exercises.pruning.cutting import cut
from autograder.exercises.pruning.trees import leaf_cases, lopsided, small_inner_cases, with_costs
from cartlib import TOLERANCE, Node, count_leaves, link_strength, prune_weakest, pruning_sequence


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


def steps(
    node: Node, is_positive: Callable[[float, float], bool] = saves_something
) -> list[tuple[float, Node]]:
    sequence = [(0.0, node)]
    while not node.is_leaf:
        alpha, cost = min((link_strength(t), t.cost) for t in node.inner_nodes())
        node = prune_weakest(node)
        sequence = [*sequence, (alpha, node)] if is_positive(alpha, cost) else [(0.0, node)]
    return sequence


def every_step(node: Node) -> list[tuple[float, Node]]:
    """The sequence of a student who has not yet dealt with links that save nothing."""
    return steps(node, lambda alpha, cost: True)


def without_root(sequence: list[tuple[float, Node]]) -> list[tuple[float, Node]]:
    return sequence[:1] + [step for step in sequence[1:] if not step[1].is_leaf]


def down_to_two(sequence: list[tuple[float, Node]]) -> list[tuple[float, Node]]:
    return sequence[: 1 + sum(count_leaves(tree) > 2 for _alpha, tree in sequence)]


def one_late(sequence: list[tuple[float, Node]]) -> list[tuple[float, Node]]:
    pairs = zip(sequence[1:], sequence, strict=False)
    return sequence[:1] + [(alpha, tree) for (alpha, _after), (_before, tree) in pairs]


@PRUNING_SEQUENCE.mistake
def stops_before_the_root(node: Node) -> list[tuple[float, Node]]:
    """Your sequence lacks its last tree, the root alone. Some textbooks stop at two leaves too,
    but for a large enough α one leaf is cheaper still, so here the sequence goes on to it."""
    return without_root(steps(node))


@PRUNING_SEQUENCE.variant(stops_before_the_root)
def stops_before_the_root_and_keeps_useless_links(node: Node) -> list[tuple[float, Node]]:
    return without_root(every_step(node))


@PRUNING_SEQUENCE.variant(stops_before_the_root)
def stops_at_two_leaves(node: Node) -> list[tuple[float, Node]]:
    return down_to_two(steps(node)) if count_leaves(node) > 2 else [(0.0, node)]


@PRUNING_SEQUENCE.variant(stops_before_the_root)
def stops_at_two_leaves_and_keeps_useless_links(node: Node) -> list[tuple[float, Node]]:
    return down_to_two(every_step(node))


@PRUNING_SEQUENCE.mistake
def first_tree_missing(node: Node) -> list[tuple[float, Node]]:
    """Your sequence starts after the first cut. The tree that you were given is the best one
    until α reaches its smallest g, so it comes first, with α = 0."""
    return every_step(node)[1:]


@PRUNING_SEQUENCE.variant(first_tree_missing)
def first_tree_dropped(node: Node) -> list[tuple[float, Node]]:
    return steps(node)[1:]


@PRUNING_SEQUENCE.mistake
def tree_before_the_cut(node: Node) -> list[tuple[float, Node]]:
    """You pair each α with the tree from before the cut. The smallest g is where that tree
    stops being the best, and where the pruned tree starts."""
    return one_late(steps(node))


@PRUNING_SEQUENCE.variant(tree_before_the_cut)
def every_tree_before_its_cut(node: Node) -> list[tuple[float, Node]]:
    return one_late(every_step(node))


@PRUNING_SEQUENCE.variant(tree_before_the_cut)
def each_tree_with_its_own_g(node: Node) -> list[tuple[float, Node]]:
    return one_late(every_step(node))[1:]


@PRUNING_SEQUENCE.mistake
def same_tree_each_time(node: Node) -> list[tuple[float, Node]]:
    """Your values of α are right, but every pair holds the same tree. Store the tree that
    `prune_weakest` has just returned, at each step."""
    return [(alpha, node) for alpha, _tree in steps(node)]


@PRUNING_SEQUENCE.variant(same_tree_each_time)
def last_tree_each_time(node: Node) -> list[tuple[float, Node]]:
    return [(alpha, node.as_leaf()) for alpha, _tree in steps(node)]


@PRUNING_SEQUENCE.mistake
def stale_strengths(node: Node) -> list[tuple[float, Node]]:
    """Your values of α are values of g in the tree that you started from. A cut changes the
    branch of every node above it, so g must be computed afresh on each new tree."""
    strengths = sorted({link_strength(t) for t in node.inner_nodes()})
    trees = [tree for _alpha, tree in every_step(node)]
    return list(zip([0.0, *strengths], trees, strict=False))


@PRUNING_SEQUENCE.variant(stale_strengths)
def always_the_first_g(node: Node) -> list[tuple[float, Node]]:
    alpha = min(map(link_strength, node.inner_nodes()), default=0.0)
    return [(alpha if k else 0.0, tree) for k, (_alpha, tree) in enumerate(every_step(node))]


def cut_by_first_strengths(node: Node) -> list[tuple[float, Node]]:
    """A step for each value of g in the full tree, which cuts the nodes that had that g there."""
    strengths = {(t.n, t.cost, t.split): link_strength(t) for t in node.inner_nodes()}

    def cut_up_to(tree: Node, alpha: float) -> Node:
        return cut(tree, lambda t: strengths[t.n, t.cost, t.split] <= alpha + TOLERANCE * t.cost)

    sequence = [(0.0, node)]
    for alpha in sorted(set(strengths.values())):
        sequence.append((alpha, cut_up_to(sequence[-1][1], alpha)))
    return sequence


def without_repeats(sequence: list[tuple[float, Node]]) -> list[tuple[float, Node]]:
    pairs = zip(sequence[1:], sequence, strict=False)
    return sequence[:1] + [step for step, before in pairs if step[1] != before[1]]


def from_last_zero(sequence: list[tuple[float, Node]]) -> list[tuple[float, Node]]:
    useful = [step for step in sequence if saves_something(step[0], step[1].cost)]
    return [(0.0, sequence[-len(useful) - 1][1]), *useful]


@PRUNING_SEQUENCE.variant(stale_strengths)
def cuts_in_the_first_order(node: Node) -> list[tuple[float, Node]]:
    return from_last_zero(without_repeats(cut_by_first_strengths(node)))


@PRUNING_SEQUENCE.variant(stale_strengths)
def cuts_in_the_first_order_and_keeps_useless_links(node: Node) -> list[tuple[float, Node]]:
    return without_repeats(cut_by_first_strengths(node))


@PRUNING_SEQUENCE.variant(stale_strengths)
def a_step_for_every_first_g(node: Node) -> list[tuple[float, Node]]:
    return cut_by_first_strengths(node)


@PRUNING_SEQUENCE.mistake
def comparison_reversed(node: Node) -> list[tuple[float, Node]]:
    """Links that save something add no pair to your sequence. Look at your test of g: it may be the
    wrong way round. Only a g of at most `TOLERANCE * t.cost` makes the pruned tree replace the
    first one."""
    return steps(node, lambda alpha, cost: not saves_something(alpha, cost))


@PRUNING_SEQUENCE.variant(comparison_reversed)
def replaces_only_the_first_pair(node: Node) -> list[tuple[float, Node]]:
    useless = [step for step in every_step(node)[1:] if not saves_something(step[0], step[1].cost)]
    first = node if len(useless) == len(every_step(node)) - 1 else node.as_leaf()
    return [(0.0, first), *useless]


@PRUNING_SEQUENCE.mistake
def strength_of_the_root(node: Node) -> list[tuple[float, Node]]:
    """Your values of α are the g of each tree's root. The next cut comes at the smallest g
    among all the inner nodes."""
    trees = [tree for _alpha, tree in every_step(node)]
    return list(zip([0.0, *map(link_strength, trees[:-1])], trees, strict=True))


@PRUNING_SEQUENCE.mistake
def keeps_useless_links(node: Node) -> list[tuple[float, Node]]:
    """Nearly there: you list two trees for α = 0. A link with g = 0 saves nothing, so the tree
    without it is as cheap and smaller. That tree alone starts the sequence."""
    return every_step(node)


@PRUNING_SEQUENCE.mistake
def exactly_zero(node: Node) -> list[tuple[float, Node]]:
    """Your results match comparing g with exactly 0. A link that saves nothing can get a g such
    as 1e-16 from rounding. Allow the tolerance that the task gives."""
    return steps(node, lambda alpha, cost: alpha > 0)


@PRUNING_SEQUENCE.variant(exactly_zero)
def equal_to_zero(node: Node) -> list[tuple[float, Node]]:
    return steps(node, lambda alpha, cost: alpha != 0)


@PRUNING_SEQUENCE.mistake
def fixed_tolerance(node: Node) -> list[tuple[float, Node]]:
    """Your results match a tolerance of a fixed size. When the targets are tiny, every g is
    within it, and the whole tree is cut at once. The tolerance must scale with the node's cost."""
    return steps(node, lambda alpha, cost: alpha > TOLERANCE)


@PRUNING_SEQUENCE.mistake
def pairs_reversed(node: Node) -> list[tuple[Node, float]]:
    """Your pairs are the wrong way round. In each, α comes first and the tree second."""
    return [(tree, alpha) for alpha, tree in steps(node)]


@PRUNING_SEQUENCE.variant(pairs_reversed)
def every_pair_reversed(node: Node) -> list[tuple[Node, float]]:
    return [(tree, alpha) for alpha, tree in every_step(node)]
