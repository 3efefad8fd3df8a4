"""Problems on reading a tree, with a fresh tree for each seed."""

from collections.abc import Callable, Sequence
from math import prod
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require
from autograder.exercises.stories import Story, mixed_number_story, number_story
from autograder.exercises.story_trees import Route, paths, story_tree
from autograder.problems.problem import Sketch
from cartlib.i18n import _
from cartlib.tree import Node, Split


@Kind
def predict_one(rng: Random) -> Draft:
    """Following rows down a tree to their predictions."""
    story = mixed_number_story(rng)
    root = story_tree(rng, story, leaves=8)
    require(max(len(path) for _leaf, path in paths(root)) <= 4)
    require(any(node.split.categories for node in root.inner_nodes()))
    long_paths = [path for _leaf, path in paths(root) if len(path) >= 3 and borders(path)]
    require(len(long_paths) >= 3)
    chosen = rng.sample(long_paths, 3)
    rows = [row_on_a_border(rng, story, path) for path in chosen]
    blanks = [prediction_blank(k, root, row, story) for k, row in enumerate(rows, 1)]
    text = story.followed_by(_("This tree predicts “{target}”. The table has three new rows."))
    table = story.table(*zip(*rows, strict=True), ["?"] * len(rows))
    return Draft(text, blanks, Sketch("bare_tree", [root, story.names]), table)


def borders(path: Route) -> list[Split]:
    """The questions on a path whose threshold is itself a value that can follow the path."""
    said_yes = [split for split, answer in path if answer and split.threshold is not None]
    return [split for split in said_yes if allows(path, split.feature, split.threshold)]


def allows(path: Route, j: int, value: Any) -> bool:
    """Can a row whose feature j has this value follow the path?"""
    row = [value] * (j + 1)
    return all(split.goes_left(row) == answer for split, answer in path if split.feature == j)


def row_on_a_border(rng: Random, story: Story, path: Route) -> list[Any]:
    """A row that follows the path, and would leave it if ≤ were read as <."""
    row = [
        rng.choice([value for value in feature.values if allows(path, j, value)])
        for j, feature in enumerate(story.features)
    ]
    border = rng.choice(borders(path))
    row[border.feature] = border.threshold
    return row


def walk(node: Node, goes_left: Callable[[Split], bool]) -> tuple[int, Route]:
    """The prediction that these answers lead to, and the path to it."""
    path = []
    while not node.is_leaf:
        path.append((node.split, answer := goes_left(node.split)))
        node = node.left if answer else node.right
    return node.value, path


def steps(path: Route, story: Story) -> str:
    yes, no = _("{question}? Yes, so go left."), _("{question}? No, so go right.")
    return " ".join(
        (yes if answer else no).format(question=split.describe(story.names))
        for split, answer in path
    )


def prediction_blank(k: int, root: Node, row: Sequence[Any], story: Story) -> Blank:
    right, path = walk(root, lambda split: split.goes_left(row))
    strict, _path = walk(root, lambda s: s.goes_left(row) and row[s.feature] != s.threshold)
    mirrored, _path = walk(root, lambda split: not split.goes_left(row))
    return Blank(
        f"row_{k}",
        _("What does the tree predict for row {k}?").format(k=k),
        right,
        _("{steps} That leaf says **{right}**.").format(steps=steps(path, story), right=right),
        _("Start at the top box, and follow the arrows. The answer is in one of the round boxes."),
        (strict, _("≤ includes equality, so a row that is on a threshold goes left.")),
        (mirrored, _("You took the other branch each time. Yes goes left, and no goes right.")),
    )


@Kind
def regions(rng: Random) -> Draft:
    """A tree as a map of regions."""
    story = number_story(rng)
    root = story_tree(rng, story, leaves=6)
    leaves = list(paths(root))
    require(max(len(path) for _leaf, path in leaves) <= 4)
    corners = [(leaf, path) for leaf, path in leaves if len({s.feature for s, _a in path}) == 2]
    require(len(corners) >= 4)
    first, second = rng.sample(corners, 2)
    require(first[1][:-1] != second[1][:-1])  # Siblings would share most of their working.
    blanks = [area_blank(1, *first, story), area_blank(2, *second, story)]
    blanks.append(highest_blank(rng.choice(root.inner_nodes()).split, leaves, story))
    text = _("This tree predicts “{target}”. Draw its regions on the grid, which shows {ranges}.")
    sketch = Sketch("tree_and_grid", [root, story.names, box([], story)])
    return Draft(story.followed_by(text, ranges=box_in_words([], story)), blanks, sketch)


def box(path: Route, story: Story) -> list[list[int]]:
    """The two ends of each feature, in the part of the grid that the path leads to."""
    ends = [[feature.values[0], feature.values[-1]] for feature in story.features]
    for split, answer in path:
        ends[split.feature][1 if answer else 0] = split.threshold
    return ends


def box_in_words(path: Route, story: Story) -> str:
    text = _("“{feature}” from {low} to {high}")
    return _(" and ").join(
        text.format(feature=name, low=low, high=high)
        for name, (low, high) in zip(story.names, box(path, story), strict=True)
    )


def area_blank(k: int, leaf: Node, path: Route, story: Story) -> Blank:
    def area(path: Route) -> int:
        return prod(high - low for low, high in box(path, story))

    why = _("{steps} That leaves {box}, which is {sides} = **{right}** squares.")
    sides = " × ".join(str(high - low) for low, high in box(path, story))
    steps_down, words = steps(path, story), box_in_words(path, story)
    prompt = _("How many squares of the grid are in the region that predicts {value}?")
    return Blank(
        f"area_{k}",
        prompt.format(value=leaf.value),
        area(path),
        why.format(steps=steps_down, box=words, sides=sides, right=area(path)),
        _("Go from the root to that leaf. Each question moves one side of the box inwards."),
        (
            area(path[-1:]),
            _("That uses only the last question. Every question on the path bounds the region."),
        ),
        (area(path[:-1]), _("That is the parent's region. Its question cuts it once more.")),
        (
            area(path[:-1]) - area(path),
            _("That is the other side of the last question. Yes means the lower values."),
        ),
        is_count=True,
    )


def highest_blank(border: Split, leaves: list[tuple[Node, Route]], story: Story) -> Blank:
    def predictions(value: float) -> list[int]:
        return [leaf.value for leaf, path in leaves if allows(path, border.feature, value)]

    met, line = predictions(border.threshold), f"{story.names[border.feature]} = {border.threshold}"
    require(len(met) >= 2)
    why = _(
        "The rows with {line} lie on a line across the map. Where it is a border, they belong to "
        "the yes side. Their regions predict {values}, and the highest is **{right}**."
    )
    return Blank(
        "highest",
        _("What is the highest prediction that a row with {line} can get?").format(line=line),
        max(met),
        why.format(line=line, values=commas(met), right=max(met)),
        _("Answer the questions about this feature, and follow both branches of the others."),
        (
            max(predictions(border.threshold + 0.5)),
            _("Such a row cannot reach that leaf. On a threshold it goes left, since ≤ is true."),
        ),
        (min(met), _("Such a row can reach that leaf, but also one that predicts more.")),
    )
