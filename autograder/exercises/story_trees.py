"""Made-up regression trees on a story's features, for problems that show a tree and no table."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from autograder.exercises.problem_kit import require
from autograder.exercises.stories import Story
from cartlib.tree import Node, Split

Route = list[tuple[Split, bool]]
"""The questions from the root down to a node, each with its answer."""


def story_tree(rng: Random, story: Story, leaves: int) -> Node:
    """A tree in which each leaf can be reached and has a value of its own.

    Every n and cost is 0.
    """

    def grow(box: list[Sequence[Any]], predictions: list[int]) -> Node:
        """box[j] holds the values of feature j that can get here. The predictions are sorted."""
        if len(predictions) == 1:
            return Node(0, predictions[0], 0)
        roomy = [j for j, values in enumerate(box) if len(values) > 2]
        require(roomy)
        j, k = rng.choice(roomy), rng.randrange(1, len(predictions))
        left, right = predictions[:k], predictions[k:]
        if story.features[j].lowers_target:
            left, right = right, left
        split, yes, no = random_question(rng, j, box[j])
        boxes = [[*box[:j], side, *box[j + 1 :]] for side in (yes, no)]
        return Node(0, 0, 0, split, grow(boxes[0], left), grow(boxes[1], right))

    box = [feature.values for feature in story.features]
    return grow(box, sorted(rng.sample(story.target.values, leaves)))


def random_question(
    rng: Random, j: int, values: Sequence[Any]
) -> tuple[Split, Sequence[Any], Sequence[Any]]:
    """A question about feature j, with the values that answer yes and the values that answer no."""
    if isinstance(values, range):
        k = rng.randrange(2, len(values))
        return Split(j, threshold=values[k - 1]), values[:k], values[k:]
    a = rng.choice(values)
    return Split(j, categories={a}), [a], [value for value in values if value != a]


def paths(node: Node) -> Iterator[tuple[Node, Route]]:
    """Each leaf with the path to it, from left to right."""
    if node.is_leaf:
        yield node, []
        return
    for answer, child in ((True, node.left), (False, node.right)):
        yield from ((leaf, [(node.split, answer), *path]) for leaf, path in paths(child))
