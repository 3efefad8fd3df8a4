"""The exercises of lesson 01, and its numbers to work out by hand."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise
from autograder.judge.bank import Question
from cartlib import Label, Node, Split, count_leaves, predict_one
from cartlib.i18n import _

FIRST_WALK = Question(
    "first_walk",
    right=58,
    why="168 ≤ 175, so go left. 24 ≤ 18 is false, so go right. That leaf says 58 kg.",
    nudge="Start at the top box, and follow the arrows. The answer is in one of the round boxes.",
    wrong={
        46: "The first step is right. But is 24 ≤ 18? A no goes to the right.",
        78: "Look at the first question again. Is 168 ≤ 175? A yes goes to the left.",
    },
)

ON_THE_BORDER = Question(
    "on_the_border",
    right=46,
    why="≤ includes equality, so both answers are yes. A row on a border always goes left.",
    nudge="Follow the arrows as before. The answer is the value of one of the three leaves.",
    wrong={
        58: "The first step is right. But is 18 ≤ 18?",
        78: "Is 175 ≤ 175? The sign means less than or equal.",
    },
)

CALLS_OF_DEPTH = Question(
    "calls_of_depth",
    right=5,
    why="Once for each node: the root, its two children, and the left child's two children.",
    nudge="List the calls. A call on an internal node makes two more, and one on a leaf none.",
    wrong={
        2: "That is the depth that it returns. Count the calls.",
        3: "The root's left child is not a leaf, so it makes calls of its own. Count them all.",
        4: "Count the first call too, the one on the root.",
    },
)

LEAVES_OF_SEVEN = Question(
    "leaves_of_seven",
    right=8,
    why="With no question there is one leaf, and each question turns one leaf into two.",
    nudge="Draw trees with one, two and three questions, and count their leaves.",
    wrong={
        7: "A tree with no question at all already has one leaf.",
        14: "Each question has two children, but some of those are questions themselves.",
        15: "That is the number of all nodes. Count only the leaves.",
        128: "That needs seven questions on every path. This tree has seven in all.",
    },
)

COLOURS = ["blue", "green", "red"]


def fork(split: Split, left: Any, right: Any, value: Label = 5) -> Node:
    """An internal node. A child that is not a Node is the value of a leaf."""
    left, right = (side if isinstance(side, Node) else Node(2, side, 0) for side in (left, right))
    return Node(left.n + right.n, value, 0, split, left, right)


def random_tree(rng: np.random.Generator, leaves: int, values: Sequence[Label]) -> Node:
    """A tree of any shape, for rows of two numbers from 0 to 4 and a colour."""
    value = values[int(rng.integers(len(values)))]
    if leaves == 1:
        return Node(int(rng.integers(1, 6)), value, 0)
    j, on_left = int(rng.integers(3)), int(rng.integers(1, leaves))
    split = (
        Split(j, threshold=int(rng.integers(4)))
        if j < 2
        else Split(j, categories=set(rng.choice(COLOURS, rng.integers(1, 3)).tolist()))
    )
    left, right = (random_tree(rng, k, values) for k in (on_left, leaves - on_left))
    return fork(split, left, right, value)


LOW, HIGH = Split(0, threshold=1), Split(1, threshold=3)
VALUES = (range(-9, 10), ["Adelie", "Chinstrap", "Gentoo"], [k / 8 for k in range(40)])


def count_leaves_cases(rng: np.random.Generator) -> Iterator[tuple[Node]]:
    for value in (7, 0, "Adelie"):
        yield (Node(3, value, 0),)
        yield (fork(LOW, value, value),)
    yield (fork(LOW, fork(HIGH, 1, 2), 9),)
    yield (fork(LOW, 1, fork(HIGH, 8, 9)),)
    yield (fork(LOW, fork(HIGH, 1, 2), fork(HIGH, 2, 2)),)
    for leaves in (4, 5, 6, 8, 12, 20, 45):
        for values in VALUES:
            yield (random_tree(rng, leaves + int(rng.integers(3)), values),)


COUNT_LEAVES = Exercise(
    count_leaves,
    cases=count_leaves_cases,
    hints=(
        "Ask the two questions of every recursion. What is the answer for a leaf? And if you knew "
        "the answers for both children, what would it be for their parent?",
        "Follow the shape of `tree_depth`. A leaf is a tree with one leaf, and every leaf of a "
        "larger tree lies under exactly one of the root's children.",
        "If `node.is_leaf`, return 1. Otherwise call `count_leaves` on the left child and on the "
        "right child, and return the sum.",
    ),
)


@COUNT_LEAVES.mistake
def counts_all_nodes(node: Node) -> int:
    """You count every node, the questions too. An internal node is not a leaf, so it adds nothing
    of its own to what its children have."""
    return len(list(node.walk()))


@COUNT_LEAVES.mistake
def counts_questions(node: Node) -> int:
    """Your count is always one too low: it is the number of questions. A leaf should count for
    one, and a question for nothing."""
    return len(node.inner_nodes())


@COUNT_LEAVES.mistake
def leaf_counts_nothing(node: Node) -> int:
    """Your function gives 0 for every tree. All that is added up comes from the leaves, so look at
    what you return for a leaf."""
    return 0 if node.is_leaf else leaf_counts_nothing(node.left) + leaf_counts_nothing(node.right)


@COUNT_LEAVES.mistake
def longest_path(node: Node) -> int:
    """You measure the longest path, as `tree_depth` does. That keeps only the larger of the two
    children's answers, but the leaves of both count."""
    return 1 if node.is_leaf else 1 + max(longest_path(node.left), longest_path(node.right))


@COUNT_LEAVES.variant(longest_path)
def depth_of(node: Node) -> int:
    return 0 if node.is_leaf else 1 + max(depth_of(node.left), depth_of(node.right))


@COUNT_LEAVES.mistake
def always_one(node: Node) -> int:
    """Your function gives 1 for every tree. Either it takes every node for a leaf, so test
    `node.is_leaf`, or it keeps only one child's count where it needs both."""
    return 1 if node.is_leaf else max(always_one(node.left), always_one(node.right))


@COUNT_LEAVES.mistake
def same_child_twice(node: Node) -> int:
    """You visit one child twice and the other never. The two subtrees can differ in size."""
    return 1 if node.is_leaf else 2 * same_child_twice(node.left)


@COUNT_LEAVES.variant(same_child_twice)
def right_child_twice(node: Node) -> int:
    return 1 if node.is_leaf else 2 * right_child_twice(node.right)


@COUNT_LEAVES.mistake
def counts_rows(node: Node) -> int:
    """You count training rows. `node.n` is how many rows reached a node, but a leaf is one leaf
    however many it holds."""
    return node.n


@COUNT_LEAVES.mistake
def drops_the_sum(node: Node) -> Any:
    """You get an answer only for a single leaf. For any other node, the function must also
    `return` what it works out from the children."""
    if node.is_leaf:
        return 1
    _total = drops_the_sum(node.left) + drops_the_sum(node.right)
    return None


def predict_one_cases(rng: np.random.Generator) -> Iterator[tuple[Node, np.ndarray]]:
    yield Node(3, 7, 0), np.array([1])
    for x in (0, 1, 2):
        yield fork(LOW, 0, 9), np.array([x])
    for colour in ("red", "blue", "pink"):
        yield fork(Split(0, categories={"red"}), 0, 9), np.array([colour])
    for row in ([0, 4], [1, 3], [0, 2], [4, 0]):
        yield fork(LOW, fork(HIGH, 0, 2, value=1), 9), np.array(row)
    for row in ([3, 1], [2, 4]):
        yield fork(HIGH, fork(LOW, 1, 2), fork(LOW, 8, 9)), np.array(row)
    for leaves in (4, 6, 8, 12, 16, 24, 40, 60):
        for values in VALUES:
            mixed = [int(rng.integers(5)), int(rng.integers(9)) / 2, str(rng.choice(COLOURS))]
            yield random_tree(rng, leaves, values), np.array(mixed, dtype=object)


def path(node: Node, row: np.ndarray) -> list[Node]:
    """The nodes that a row visits."""
    if node.is_leaf:
        return [node]
    return [node, *path(node.left if node.split.goes_left(row) else node.right, row)]


def predict_one_working(node: Node, row: np.ndarray) -> str:
    steps = [
        f"`{t.question()}?` {_('yes') if t.split.goes_left(row) else _('no')}"
        for t in path(node, row)[:-1]
    ]
    return _("The row's path: {steps}.").format(steps=" → ".join(steps)) if steps else ""


PREDICT_ONE = Exercise(
    predict_one,
    cases=predict_one_cases,
    working=predict_one_working,
    points=2,
    hints=(
        "Do what you did by hand: answer a question, step to one child, and go on until a leaf.",
        "`node.split.goes_left(row)` answers a node's question, of either kind. The child that it "
        "picks is a tree too, so the same job starts again there.",
        "If the node is a leaf, return its value. Otherwise pick the left child if the row goes "
        "left, and the right child if not. Return what `predict_one` gives for that child.",
    ),
)


def walk_by(goes_left: Any, node: Node, row: np.ndarray) -> Label:
    """The value reached when goes_left(split, x) answers each question, x being its feature."""
    while not node.is_leaf:
        node = node.left if goes_left(node.split, row[node.split.feature]) else node.right
    return node.value


@PREDICT_ONE.mistake
def strictly_less(node: Node, row: np.ndarray) -> Label:
    """You send a row that is exactly at a threshold to the right. The question is ≤, so equality
    is a yes, and goes left."""
    return walk_by(lambda s, x: x in s.categories if s.categories else x < s.threshold, node, row)


@PREDICT_ONE.mistake
def yes_goes_right(node: Node, row: np.ndarray) -> Label:
    """Your two branches are swapped. A yes always goes to the left child."""
    return walk_by(lambda split, x: not split.goes_left(row), node, row)


@PREDICT_ONE.mistake
def always_left(node: Node, row: np.ndarray) -> Label:
    """Every row goes left, whatever it holds. `goes_left` is a method: without `(row)` after it,
    it is never asked, and Python takes it for a yes."""
    return walk_by(lambda split, x: split.goes_left, node, row)


@PREDICT_ONE.mistake
def thresholds_only(node: Node, row: np.ndarray) -> Label:
    """Your function handles thresholds but not questions about a category, whose `threshold` is
    None. The split's `goes_left` answers both kinds."""
    return walk_by(lambda split, x: x <= split.threshold, node, row)


@PREDICT_ONE.mistake
def equals_the_set(node: Node, row: np.ndarray) -> Label:
    """At a question about a category, your rows always go right. `categories` is a set, and a
    value is never equal to a set: ask whether it is in the set, or use `goes_left`."""
    return walk_by(lambda s, x: x == s.categories if s.categories else x <= s.threshold, node, row)


@PREDICT_ONE.mistake
def returns_the_node(node: Node, row: np.ndarray) -> Label:
    """You reach the right leaf, but return the whole node. The prediction is its `value`."""
    return path(node, row)[-1]


@PREDICT_ONE.mistake
def one_step_only(node: Node, row: np.ndarray) -> Label:
    """You stop after the first question. The child may ask a question of its own, so keep going
    until you are at a leaf."""
    return path(node, row)[:2][-1].value


@PREDICT_ONE.mistake
def stops_at_the_root(node: Node, row: np.ndarray) -> Label:
    """You return the value of a node that is not a leaf. Every node has a value, and a leaf's may
    be 0, so only `node.is_leaf` tells you when to stop."""
    return node.value


@PREDICT_ONE.variant(stops_at_the_root)
def stops_at_a_true_value(node: Node, row: np.ndarray) -> Label:
    while not node.value:
        node = node.left if node.split.goes_left(row) else node.right
    return node.value


@PREDICT_ONE.mistake
def drops_the_result(node: Node, row: np.ndarray) -> Label:
    """You get None unless the tree is a single leaf. When the function calls itself on a child, it
    must also `return` what that call gives, or the answer is lost on the way back up."""
    return node.value if node.is_leaf else None
