"""Problems on pruning a multiway tree, with a fresh tree for each seed."""

from collections.abc import Iterator, Sequence
from random import Random
from string import ascii_uppercase

from autograder.exercises.multiway.problems import entropy
from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import Story, class_story
from autograder.problems.problem import Sketch
from cartlib.i18n import _
from cartlib.tree import MultiNode

SHAPES = [(3, 3, 2), (4, 3, 1), (4, 2, 2)]
"""How many leaves hang under each of the root's three children."""


@Kind
def prune_multiway(rng: Random) -> Draft:
    """Pruning a multiway tree at a given α."""
    story = class_story(rng)
    root = multiway_tree(rng, story)
    prices = [alpha for alpha in range(3, 10) if is_instructive(root, alpha)]
    require(prices)
    alpha = rng.choice(prices)
    text = _(
        "In this tree for “{target}”, each node shows its letter, its number of rows n, and its "
        "cost as a leaf, n times its entropy. A tree's C_α is the sum of its leaves' costs, plus "
        "α = {alpha} for each leaf."
    )
    text = story.followed_by(text, alpha=alpha)
    blanks = [whole_blank(root, alpha), *pruned_blanks(root, alpha)]
    return Draft(text, blanks, Sketch("lettered_tree", [root, story.names]))


def multiway_tree(rng: Random, story: Story) -> MultiNode:
    """A tree whose nodes' values are letters, with costs from made-up counts of two classes."""
    letters = iter(ascii_uppercase)

    def grow(leaves: int, unused: list[int]) -> tuple[MultiNode, int]:
        """A subtree, and how many of its rows have the class yes."""
        letter, j, children = next(letters), None, {}
        if leaves == 1:
            n, strangers = rng.randint(4, 12), rng.choice([0, 0, 1, 1, 2])
            yes = rng.choice([strangers, n - strangers])
        else:
            j, *others = unused
            shares = rng.choice(SHAPES) if j == 0 else (leaves // 2, leaves - leaves // 2)
            below = [
                grow(k, rng.sample(others, len(others))) for k in rng.sample(shares, len(shares))
            ]
            children = dict(zip(story.features[j].values, (t for t, _yes in below), strict=True))
            n, yes = sum(t.n for t, _yes in below), sum(yes for _t, yes in below)
        return MultiNode(n, letter, round(n * entropy([yes, n - yes]), 1), j, children), yes

    return grow(sum(SHAPES[0]), [0, 1, 2])[0]


def total(leaves: Sequence[MultiNode], alpha: int) -> float:
    """C_α of the tree with these leaves, rounded to one decimal as their costs are."""
    return round(sum(leaf.cost + alpha for leaf in leaves), 1)


def best_leaves(node: MultiNode, alpha: int, only_groups: bool = False) -> list[MultiNode]:
    """The leaves after pruning. With `only_groups`, only a parent of leaves alone is cut."""
    if node.is_leaf:
        return [node]
    below = [t for child in node.children.values() for t in best_leaves(child, alpha, only_groups)]
    may_be_cut = not only_groups or len(below) == len(node.children)
    return [node] if may_be_cut and total([node], alpha) <= total(below, alpha) else below


def contests(node: MultiNode, alpha: int) -> Iterator[tuple[MultiNode, list[MultiNode]]]:
    """Each inner node from the leaves up, with the leaves that are left below it."""
    for child in node.children.values():
        yield from contests(child, alpha)
    if not node.is_leaf:
        yield node, [t for child in node.children.values() for t in best_leaves(child, alpha)]


def is_instructive(root: MultiNode, alpha: int) -> bool:
    """Does more than the root remain, with no tie, and do groups of leaves alone not get there?"""
    if not 1 < len(best_leaves(root, alpha)) < len(best_leaves(root, alpha, only_groups=True)):
        return False
    return all(total([t], alpha) != total(below, alpha) for t, below in contests(root, alpha))


def total_working(leaves: Sequence[MultiNode], alpha: int) -> str:
    price = f"{len(leaves)} · {alpha}" if len(leaves) > 1 else str(alpha)
    return " + ".join([*(typeset(leaf.cost) for leaf in leaves), price])


def whole_blank(root: MultiNode, alpha: int) -> Blank:
    leaves = [node for node in root.walk() if node.is_leaf]
    right = total(leaves, alpha)
    why = _("Add the leaves' costs, and α for each leaf: {working} = **{right}**.")
    return Blank(
        "whole",
        _("What is C_α of the whole tree?"),
        right,
        why.format(working=total_working(leaves, alpha), right=typeset(right)),
        _("Add up the costs in the round boxes, and α for each of them."),
        (total(leaves, 0), _("That is the leaves' own cost. Each leaf pays α as well.")),
        (total(leaves, 0) + alpha, _("You added α once. Each leaf pays it.")),
        (
            right + alpha * len(root.inner_nodes()),
            _("You charged α for every node. Only leaves pay."),
        ),
    )


def pruned_blanks(root: MultiNode, alpha: int) -> list[Blank]:
    best, stuck = best_leaves(root, alpha), best_leaves(root, alpha, only_groups=True)
    right = total(best, alpha)
    lines = "".join(f"\n- {contest_working(*pair, alpha)}" for pair in contests(root, alpha))
    why = _("Work from the leaves up. The lowest C_α is **{right}**.").format(right=typeset(right))
    nudge = _("From the leaves up, compare each inner node as a leaf with what is left below it.")
    stops_early = _(
        "You stopped at a group of leaves that is worth keeping. A node above it may still be "
        "cheaper as a leaf than its whole branch."
    )
    no_price = _("That is the right subtree, but each of its leaves pays α as well.")
    letters = commas(leaf.value for leaf in best)
    return [
        Blank(
            "lowest",
            _("What is the lowest C_α that pruning can reach?"),
            right,
            why + lines,
            nudge,
            (total(stuck, alpha), stops_early),
            (total(best, 0), no_price),
            shortcuts=[total([root], alpha)],
        ),
        Blank(
            "leaves",
            _("How many leaves does the subtree with the lowest C_α have?"),
            len(best),
            _("Its leaves are {letters}, which makes **{k}**.").format(
                letters=letters, k=len(best)
            ),
            nudge,
            (len(stuck), stops_early),
            is_count=True,
        ),
    ]


def contest_working(node: MultiNode, below: Sequence[MultiNode], alpha: int) -> str:
    leaf, branch = (
        f"{total_working(t, alpha)} = {typeset(total(t, alpha))}" for t in ([node], below)
    )
    cut = _("{node} costs {leaf} as a leaf, and its branch {branch}: cut it.")
    keep = _("{node} costs {leaf} as a leaf, and its branch {branch}: keep the branch.")
    text = cut if total([node], alpha) < total(below, alpha) else keep
    return text.format(node=node.value, leaf=leaf, branch=branch)
