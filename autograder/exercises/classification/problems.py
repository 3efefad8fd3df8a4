"""Problems on Gini impurity and the Gini index, with fresh numbers for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

from autograder.exercises.problem_kit import (
    Blank,
    Draft,
    Kind,
    best_question_blank,
    commas,
    require,
    typeset,
)
from autograder.exercises.stories import class_story, three_class_story
from autograder.problems.problem import Sketch
from cartlib.i18n import _

GROUPS = [(2, 4, 5), (3, 3, 5), (3, 4, 4), (2, 5, 5), (3, 4, 5), (4, 4, 4), (3, 5, 5), (4, 4, 5)]
"""How many rows have each value. None has half, where the weights would not matter."""


@Kind
def gini(rng: Random) -> Draft:
    """The Gini impurity of three classes, and a node's cost."""
    story = three_class_story(rng)
    feature, target = story.features[0], story.target
    yes, no = ([rng.choice([1, 1, 2, 3, 4, 5, 6]) for _label in target.values] for _side in "yn")
    whole = [a + b for a, b in zip(yes, no, strict=True)]
    require(13 <= sum(whole) <= 15 and min(sum(yes), sum(no)) >= 5)
    pairs = list(product(feature.values, target.values))
    table = story.table(*zip(*rng.sample(pairs, sum(whole), counts=yes + no), strict=True))
    blanks = [gini_blank(whole, target.values)]
    for name, a, counts in zip(["yes_cost", "no_cost"], feature.values, [yes, no], strict=True):
        blanks.append(cost_blank(name, f"{feature.name} = {a}", counts, target.values, sum(whole)))
    text = _("The class is “{target}”, and a question about “{feature}” makes two nodes.")
    text = story.followed_by(text, feature=feature.name)
    return Draft(text, blanks, Sketch("rows_by_value", [table]), table)


def impurity(counts: Sequence[int]) -> Fraction:
    return 1 - Fraction(sum(count**2 for count in counts), sum(counts) ** 2)


def impurity_working(counts: Sequence[int], labels: Sequence[str]) -> str:
    classes = commas(f"{label} {count}" for label, count in zip(labels, counts, strict=True))
    squares = " − ".join(f"({count}/{sum(counts)})²" for count in counts)
    text = _("Count the classes of these {n} rows: {counts}. Their Gini is 1 − {squares}")
    return text.format(n=sum(counts), counts=classes, squares=squares)


def gini_blank(counts: Sequence[int], labels: Sequence[str]) -> Blank:
    right, p = impurity(counts), Fraction(max(counts), sum(counts))
    why = _("{working} = **{right}**.")
    return Blank(
        "gini",
        _("What is the Gini impurity of the whole table?"),
        right,
        why.format(working=impurity_working(counts, labels), right=typeset(right)),
        _("Square each share, add the squares, and take the sum from 1."),
        (
            1 - right,
            _("That is the chance that two draws agree. Gini is the chance that they differ."),
        ),
        (1 - p, _("That is 1 minus the largest share, the error rate. Gini uses every share.")),
        (
            2 * p * (1 - p),
            _("That is 2p(1 − p), which holds for two classes. Here there are three."),
        ),
    )


def cost_blank(
    name: str, question: str, counts: Sequence[int], labels: Sequence[str], all_rows: int
) -> Blank:
    n, mix = sum(counts), impurity(counts)
    why = _("{working} = {gini}. The cost is rows × Gini: {n} · {gini} = **{right}**.")
    return Blank(
        name,
        _("What is the Gini cost C(t) of the node with {question}?").format(question=question),
        n * mix,
        why.format(working=impurity_working(counts, labels), gini=mix, n=n, right=typeset(n * mix)),
        _("Find the Gini impurity of this node's rows alone, and multiply it by their number."),
        (mix, _("That is the node's impurity. Its cost also counts how many rows it holds.")),
        (
            mix * n / all_rows,
            _("That is weighted by the node's share of the table. Use its number of rows."),
        ),
        (
            Fraction(n - max(counts)),
            _("That is how many rows the majority gets wrong. This cost is built on Gini."),
        ),
        (mix * all_rows, _("Multiply by the rows in this node, not by those of the whole table.")),
    )


@dataclass(frozen=True)
class Side:
    """A group of rows, of which some have the class yes."""

    yes: int
    rows: int

    @property
    def gini(self) -> Fraction:
        return Fraction(2 * self.yes * (self.rows - self.yes), self.rows**2)

    @property
    def working(self) -> str:
        return f"2 · {self.yes}/{self.rows} · {self.rows - self.yes}/{self.rows} = {self.gini}"


def sides(answers: list[bool], classes: list[bool]) -> tuple[Side, Side]:
    """The rows that answer yes, and the other rows."""
    yes = Side(sum(a and c for a, c in zip(answers, classes, strict=True)), sum(answers))
    return yes, Side(sum(classes) - yes.yes, len(classes) - yes.rows)


def index(yes: Side, no: Side) -> Fraction:
    return (yes.rows * yes.gini + no.rows * no.gini) / (yes.rows + no.rows)


@Kind
def gini_index(rng: Random) -> Draft:
    """The Gini index of each question, and the best."""
    story = class_story(rng)
    feature, target = story.features[0], story.target
    counts = rng.sample(rng.choice(GROUPS), 3)
    x = rng.sample(feature.values, sum(counts), counts=counts)
    y = rng.choices([True, False], k=len(x))
    parted = {f"{feature.name} = {a}": sides([v == a for v in x], y) for a in feature.values}
    require(3 <= sum(y) <= len(y) - 3)
    blanks = [index_blank(k, question, *two) for k, (question, two) in enumerate(parted.items(), 1)]
    table = story.table(x, [target.values[not label] for label in y])
    choice = best_question_blank(
        {question: index(*two) for question, two in parted.items()},
        _("The lowest Gini index is {score}, so CART asks “{question}?”, which is **{k}**."),
        _("Work out the Gini index of all three questions, and compare them."),
        _("That question has the highest Gini index. The lowest leaves the purest sides."),
    )
    text = _("CART may ask three questions about “{feature}”.")
    text = story.followed_by(text, feature=feature.name)
    return Draft(text, [*blanks, choice], Sketch("rows_by_value", [table]), table)


def index_blank(k: int, question: str, yes: Side, no: Side) -> Blank:
    right, whole = index(yes, no), Side(yes.yes + no.yes, yes.rows + no.rows)
    why = _(
        "The {yes.rows} rows with {question} have {yes.yes} of the class yes, so their Gini is "
        "{yes.working}. The other {no.rows} have {no.yes}, so theirs is {no.working}. Weight each "
        "side by its size: {yes.rows}/{n} · {yes.gini} + {no.rows}/{n} · {no.gini} = **{right}**."
    )
    return Blank(
        f"index_{k}",
        _("What is the Gini index of “{question}?”").format(question=question),
        right,
        why.format(yes=yes, no=no, question=question, n=whole.rows, right=typeset(right)),
        _("Part the rows into two sides, and weight each side's Gini by its share of the rows."),
        (
            (yes.gini + no.gini) / 2,
            _("That is the plain mean of the two sides. The larger side must count for more."),
        ),
        (right / 2, _("That is p(1 − p) for one class. The other class adds as much again.")),
        (
            whole.gini - right,
            _("That is how far the impurity falls. The Gini index is what is left."),
        ),
        shortcuts=[whole.gini],
    )
