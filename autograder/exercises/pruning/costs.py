"""The cost of a tree, and the strength of a link."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from autograder.exercises.pruning.trees import inner_cases, tree_cases, with_costs
from cartlib import Node, count_leaves, link_strength, tree_cost
from cartlib.i18n import _
from cartlib.text import number


def leaves_of(node: Node) -> list[Node]:
    return [t for t in node.walk() if t.is_leaf]


def training_cost(node: Node) -> float:
    """C(T)."""
    return sum(t.cost for t in leaves_of(node))


def leaf_costs(node: Node) -> str:
    """The sum of the leaves' costs, written out; empty if it would be long."""
    costs = [number(t.cost) for t in leaves_of(node)]
    return " + ".join(costs) if len(costs) <= 6 else ""


def cost_cases(rng: np.random.Generator) -> Iterator[Within | tuple[Node, float]]:
    yield from ((with_costs(3), 0), (with_costs(3), 2), (with_costs((2, 0, 0)), 1))
    for k, case in enumerate(tree_cases(rng)):
        alpha = (1, 0, 2.5, 10, 0.25)[k % 5] * (case.tolerance / 1e-9)
        yield Within(case.tolerance, (*case.arguments, alpha))


def cost_working(node: Node, alpha: float) -> str:
    text = _("That is C(T) + α|T| = ({costs}) + {alpha} × {leaves}.")
    costs = leaf_costs(node)
    return costs and text.format(costs=costs, alpha=number(alpha), leaves=count_leaves(node))


TREE_COST = Exercise(
    tree_cost,
    cases=cost_cases,
    working=cost_working,
    hints=(
        "Only the leaves pay. What does one leaf add to C(T) + α|T|?",
        "`node.cost` is what a node costs as a leaf. A recursion on both children reaches every "
        "leaf, and so does `node.walk()` if you skip the inner nodes.",
        "For a leaf, return its cost plus α. For an inner node, ignore its own cost, and add up "
        "what your function gives for its two children.",
    ),
)


@TREE_COST.mistake
def alpha_per_node(node: Node, alpha: float) -> float:
    """Your results match charging α for every node. |T| counts the leaves alone: a node that
    asks a question pays nothing."""
    return training_cost(node) + alpha * len(list(node.walk()))


@TREE_COST.mistake
def alpha_not_per_leaf(node: Node, alpha: float) -> float:
    """The leaves' costs are right, but the penalty falls short. α is the price of one leaf, and
    the tree pays it once for every leaf that it has."""
    return training_cost(node) + alpha * either(1, 0, len(node.inner_nodes()))


@TREE_COST.mistake
def alpha_at_every_level(node: Node, alpha: float) -> float:
    """Your results match charging α|T| again at every level. What the recursive calls return
    includes the price of their leaves already."""
    own = sum(t.cost + either(alpha, 0) for t in leaves_of(node))
    return own + alpha * sum(count_leaves(t) for t in node.inner_nodes())


@TREE_COST.mistake
def inner_costs(node: Node, alpha: float) -> float:
    """Your results include the cost of an inner node. That is what the node would cost if it
    were cut back to a leaf. As long as it asks a question, its rows are paid for in the leaves
    below it."""
    return either(
        sum(t.cost for t in node.walk()) + alpha * count_leaves(node),
        sum(t.cost + alpha for t in node.walk()),
        node.cost + alpha * count_leaves(node),
    )


@TREE_COST.mistake
def without_row_counts(node: Node, alpha: float) -> float:
    """Your results match adding each leaf's cost per row, its impurity. Then a leaf of 2 rows
    weighs as much as a leaf of 200. C(t) is N_t times the impurity, and `cost` holds just that."""
    return sum(t.cost / t.n + alpha for t in leaves_of(node))


@TREE_COST.mistake
def row_counts_twice(node: Node, alpha: float) -> float:
    """Your results match multiplying each leaf's cost by its number of rows. `cost` is a sum
    over the rows already: N_t is in it."""
    return sum(t.n * t.cost + alpha for t in leaves_of(node))


@TREE_COST.mistake
def divided_by_rows(node: Node, alpha: float) -> float:
    """Your results match dividing C(T) by the number of rows, as scikit-learn does. That is a
    sound convention, but it puts α on another scale. In this course costs stay sums."""
    return either(
        training_cost(node) / node.n + alpha * count_leaves(node),
        sum(t.n / node.n * t.cost + alpha for t in leaves_of(node)),
    )


def strength_working(node: Node) -> str:
    text = _("That is ({cost} − ({costs})) / ({leaves} − 1).")
    costs = leaf_costs(node)
    return costs and text.format(cost=number(node.cost), costs=costs, leaves=count_leaves(node))


LINK_STRENGTH = Exercise(
    link_strength,
    cases=inner_cases,
    working=strength_working,
    hints=(
        "The formula has three ingredients: C(t), C(T_t) and |T_t|. You have each of them already.",
        "C(t) is stored in the node. C(T_t) is the branch's cost with no penalty: which α makes "
        "`tree_cost` give that?",
        "Take the branch's cost at α = 0 from the node's own cost. Divide by one less than the "
        "branch's number of leaves, and put brackets round both parts.",
    ),
)


@LINK_STRENGTH.mistake
def divides_by_all_leaves(node: Node) -> float:
    """Your results match dividing by |T_t|. A cut does not remove all the leaves' price: the
    node becomes a leaf itself, so the tree loses one leaf fewer than the branch has."""
    return (node.cost - tree_cost(node, 0)) / count_leaves(node)


@LINK_STRENGTH.mistake
def counts_all_nodes(node: Node) -> float:
    """Your results match counting all the nodes of the branch. |T_t| counts only its leaves,
    because only leaves pay α."""
    return (node.cost - tree_cost(node, 0)) / (len(list(node.walk())) - either(1, 0))


@LINK_STRENGTH.mistake
def misplaced_one(node: Node) -> float:
    """Your results match dividing by |T_t| first and taking away 1 afterwards. The −1 belongs
    in the denominator, so look at your brackets."""
    return (node.cost - tree_cost(node, 0)) / count_leaves(node) - 1


@LINK_STRENGTH.mistake
def wrong_way_round(node: Node) -> float:
    """Your results have the wrong sign. The node as a leaf costs at least as much as its branch,
    so what the branch saves is never negative."""
    return (tree_cost(node, 0) - node.cost) / (count_leaves(node) - 1)


@LINK_STRENGTH.mistake
def children_for_leaves(node: Node) -> float:
    """Your results match comparing the node with its two children. The branch T_t goes all the
    way down: its cost is that of all the leaves below the node, however deep they lie."""
    return (node.cost - node.left.cost - node.right.cost) / either(1, count_leaves(node) - 1)


@LINK_STRENGTH.mistake
def whole_saving(node: Node) -> float:
    """Your results match all that the branch saves. g is the saving per extra leaf: a branch
    that needs ten leaves for it is weaker than one that needs two."""
    return node.cost - tree_cost(node, 0)


@LINK_STRENGTH.mistake
def penalty_included(node: Node) -> float:
    """Your results match taking the branch's cost at α = 1. C(T_t) is the cost of the leaves
    alone, with no penalty: α is the unknown that g solves for."""
    return (node.cost - tree_cost(node, 1)) / (count_leaves(node) - 1)
