"""Problems on the importance of features, with fresh numbers for each seed."""

from fractions import Fraction
from random import Random

from autograder.exercises.forests.problems import word
from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.pruning.small_trees import (
    Costs,
    inner_nodes,
    leaf_costs,
    numbered,
    small_tree,
    split_saving,
)
from autograder.exercises.stories import class_story, number_story, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _
from cartlib.tree import Node, Split


@Kind
def impurity_importance(rng: Random) -> Draft:
    """The impurity importance of a feature."""
    tree = small_tree(rng, number_story(rng), leaves=6)
    costs, j = tree.costs, rng.randrange(2)
    nodes = numbered(tree.root)
    asking = [t for t in inner_nodes(costs) if nodes[t].split.feature == j]
    require(2 <= len(asking) <= 3)
    deep = [t for t in inner_nodes(costs) if len(leaf_costs(costs, t)) > 2]
    blanks = [
        saving_blank(costs, rng.choice(deep)),
        importance_blank(costs, asking, tree.story.features[j].name),
    ]
    return Draft(tree.text, blanks, tree.sketch)


def saving_working(costs: Costs, t: int) -> str:
    return f"{costs[t]} − ({costs[2 * t]} + {costs[2 * t + 1]})"


def saving_blank(costs: Costs, t: int) -> Blank:
    right = split_saving(costs, t)
    why = _("A split saves its node's cost minus its two children's: {working} = **{saving}**.")
    return Blank(
        "saving",
        _("How much cost does the split at node {t} save by itself?").format(t=t),
        right,
        why.format(working=saving_working(costs, t), saving=right),
        _("Take the costs of the node's two children from its own."),
        (
            costs[t] - sum(leaf_costs(costs, t)),
            _("That is what the whole branch saves. The splits below get their own credit."),
        ),
        (costs[t] - right, _("That is the cost that is left after the split.")),
    )


def importance_blank(costs: Costs, asking: list[int], feature: str) -> Blank:
    savings = {t: split_saving(costs, t) for t in inner_nodes(costs)}
    own, total = sum(savings[t] for t in asking), sum(savings.values())
    line = _("- Node {t} saves {working} = {saving}.")
    lines = [line.format(t=t, working=saving_working(costs, t), saving=savings[t]) for t in savings]
    why = _(
        "Take each split in turn.\n\n{lines}\n\nNodes {nodes} ask about “{feature}”, and save "
        "{own} of the {total} in all: **{share}**."
    )
    right = Fraction(own, total)
    numbers = {"nodes": commas(asking), "own": own, "total": total, "share": typeset(right)}
    return Blank(
        "importance",
        _("What is the impurity importance of “{feature}”, as a share?").format(feature=feature),
        right,
        why.format(lines="\n".join(lines), feature=feature, **numbers),
        _("A split saves its node's cost minus its children's. What share of all savings is that?"),
        (own, _("That is what its splits save. Divide by what all the splits save.")),
        (1 - right, _("That is the share of the other feature.")),
        (
            Fraction(len(asking), len(savings)),
            _("That is its share of the splits. Each counts by the cost that it saves."),
        ),
        (
            Fraction(own, costs[1]),
            _("You divided by the root's cost. What is left in the leaves was never saved."),
        ),
    )


@Kind
def permutation_importance(rng: Random) -> Draft:
    """The permutation importance of each feature."""
    story, n = class_story(rng), rng.randint(8, 10)
    first, second = story.features[0], rng.choice(story.features[1:])
    a, b, label = rng.choice(first.values), second.values[0], rng.random() < 0.5
    # Rows with a get `label`, and so do the other rows that have b.
    x0, x1 = rng.choices(first.values, k=n), rng.choices(second.values, k=n)
    new0, new1 = rng.sample(x0, n), rng.sample(x1, n)

    def predictions(column0: list[str], column1: list[str]) -> list[bool]:
        return [label == (u == a or v == b) for u, v in zip(column0, column1, strict=True)]

    missed = rng.sample(range(n), rng.randint(1, 3))
    y = [predicted != (k in missed) for k, predicted in enumerate(predictions(x0, x1))]
    before = wrong_rows(predictions(x0, x1), y)
    blanks = [
        baseline_blank(before, n),
        rise_blank("first", first.name, before, wrong_rows(predictions(new0, x1), y), n),
        rise_blank("second", second.name, before, wrong_rows(predictions(x0, new1), y), n),
    ]
    names = [first.name, second.name]
    shuffled = [_("{feature}, shuffled").format(feature=name) for name in names]
    heading = [_("row"), *names, story.target.name, *shuffled]
    table = numbered_table(heading, x0, x1, map(word, y), new0, new1)
    leaf, other = Node(0, word(label), 0), Node(0, word(not label), 0)
    asks_b = Node(0, "", 0, Split(1, categories={b}), leaf, other)
    root = Node(0, "", 0, Split(0, categories={a}), leaf, asks_b)
    text = _(
        "This tree predicts “{target}”, and these rows were held out. The last two columns hold "
        "one shuffle of each feature."
    )
    return Draft(story.followed_by(text), blanks, Sketch("bare_tree", [root, names]), table)


def wrong_rows(predictions: list[bool], y: list[bool]) -> list[int]:
    return [row for row, (p, label) in enumerate(zip(predictions, y, strict=True), 1) if p != label]


def baseline_blank(wrong: list[int], n: int) -> Blank:
    right = Fraction(len(wrong), n)
    why = _(
        "Send each row down the tree. The rows that it gets wrong are: {rows}. That is {count} of "
        "{n}, or **{error}**."
    )
    return Blank(
        "baseline",
        _("What is the tree's error rate on these rows, with nothing shuffled?"),
        right,
        why.format(rows=commas(wrong), count=len(wrong), n=n, error=typeset(right)),
        _("Send each row down the tree, and compare its leaf with its label."),
        (1 - right, _("That is the share that the tree gets right.")),
        (len(wrong), _("That is a number of rows. Divide it by the number of all the rows.")),
    )


def rise_blank(name: str, feature: str, before: list[int], after: list[int], n: int) -> Blank:
    require(after)
    right = Fraction(len(after) - len(before), n)
    why = _(
        "Use the shuffled “{feature}”, and the other feature as it was. The wrong rows are now: "
        "{rows}. The error rate rises by {after}/{n} − {before}/{n} = **{rise}**."
    )
    counts = {"after": len(after), "before": len(before), "n": n}
    return Blank(
        name,
        _("What is the permutation importance of “{feature}”?").format(feature=feature),
        right,
        why.format(feature=feature, rows=commas(after), rise=typeset(right), **counts),
        _("Shuffle this column alone, find the error rate, and take away the rate before."),
        (
            Fraction(len(after), n),
            _("That is the error rate after the shuffle. Take away the rate before it."),
        ),
        (-right, _("Look at the sign: the error after the shuffle, minus the error before.")),
        (right * n, _("That is a number of rows. Divide it by the number of all the rows.")),
    )
