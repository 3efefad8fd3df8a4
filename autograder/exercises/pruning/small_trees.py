"""Small regression trees for problems, grown from made-up rows, and their pruning in fractions."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from autograder.exercises.problem_kit import require
from autograder.exercises.stories import Story
from autograder.problems.problem import Sketch
from cartlib.i18n import _
from cartlib.tree import Node, Split

EqualRows = tuple[tuple[int, ...], list[int]]
"""The features that some rows share, and their targets. No question parts the rows of a group."""

Costs = dict[int, int]
"""A tree as C(t) by node number, from left to right. Node t has the children 2t and 2t + 1."""


def draw_groups(rng: Random, story: Story, count: int) -> list[EqualRows]:
    """No two groups share a value, so that every cut of a sorted column is a question."""
    columns = [rng.sample(feature.values, count) for feature in story.features]
    centres = rng.choices(story.target.values[2:-2], k=count)
    targets = [rng.choices(range(centre - 2, centre + 3), k=3) for centre in centres]
    return list(zip(zip(*columns, strict=True), targets, strict=True))


def grow(groups: list[EqualRows]) -> Node:
    """CART's full tree, with whole costs. `grow_tree` is too slow for a thousand problems."""
    y = [target for _x, targets in groups for target in targets]
    n, total = len(y), sum(y)
    cost = round(sum(target**2 for target in y) - total**2 / n)
    if len(groups) == 1:
        return Node(n, total / n, cost)
    cuts = []
    for j in range(len(groups[0][0])):
        ordered, rows, running = sorted(groups, key=lambda group: group[0][j]), 0, 0
        for k, (x, targets) in enumerate(ordered[:-1], 1):
            rows, running = rows + len(targets), running + sum(targets)
            explained = running**2 / rows + (total - running) ** 2 / (n - rows)
            cuts.append((explained, j, x[j], ordered[:k], ordered[k:]))
    _explained, j, s, left, right = max(cuts)
    return Node(n, total / n, cost, Split(j, s), grow(left), grow(right))


def numbered(node: Node, t: int = 1) -> dict[int, Node]:
    if node.is_leaf:
        return {t: node}
    return numbered(node.left, 2 * t) | {t: node} | numbered(node.right, 2 * t + 1)


@dataclass(frozen=True)
class SmallTree:
    story: Story
    root: Node
    costs: Costs

    @property
    def text(self) -> str:
        text = _(
            "The regression tree T0 predicts “{target}”. Each node t shows its number and C(t), "
            "the squared error that it would have as a leaf, rounded to a whole number."
        )
        return self.story.followed_by(text)

    @property
    def sketch(self) -> Sketch:
        return Sketch("numbered_tree", [self.root, None, "T0", self.story.names])


def small_tree(rng: Random, story: Story, leaves: int) -> SmallTree:
    root = grow(draw_groups(rng, story, leaves))
    costs = {t: int(node.cost) for t, node in numbered(root).items()}
    require(all(split_saving(costs, t) > 0 for t in inner_nodes(costs)))
    return SmallTree(story, root, costs)


def inner_nodes(costs: Costs) -> list[int]:
    return sorted(t for t in costs if 2 * t in costs)


def leaf_costs(costs: Costs, t: int = 1) -> list[int]:
    """The costs of the leaves of the branch at node t."""
    if 2 * t not in costs:
        return [costs[t]]
    return leaf_costs(costs, 2 * t) + leaf_costs(costs, 2 * t + 1)


def split_saving(costs: Costs, t: int) -> int:
    """The cost that node t's own question saves, without the questions below it."""
    return costs[t] - costs[2 * t] - costs[2 * t + 1]


def strength(costs: Costs, t: int) -> Fraction:
    leaves = leaf_costs(costs, t)
    return Fraction(costs[t] - sum(leaves), len(leaves) - 1)


def is_below(node: int, t: int) -> bool:
    while node > 2 * t + 1:
        node //= 2
    return node // 2 == t


def cut(costs: Costs, *nodes: int) -> Costs:
    """The subtree in which these nodes are leaves."""
    return {k: cost for k, cost in costs.items() if not any(is_below(k, t) for t in nodes)}


@dataclass(frozen=True)
class PruningStep:
    """A tree of the pruning sequence, with its weakest link and the α at which the link is cut."""

    costs: Costs
    weakest: int
    alpha: Fraction


def pruning_steps(costs: Costs) -> list[PruningStep]:
    steps = []
    while links := {t: strength(costs, t) for t in inner_nodes(costs)}:
        weakest = min(links, key=links.__getitem__)
        require(list(links.values()).count(links[weakest]) == 1)
        steps.append(PruningStep(costs, weakest, links[weakest]))
        costs = cut(costs, weakest)
    return steps
