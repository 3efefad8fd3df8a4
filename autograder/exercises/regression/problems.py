"""Problems on the least-squares split, with fresh numbers for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from random import Random
from statistics import median

from autograder.exercises.problem_kit import (
    Blank,
    Draft,
    Kind,
    Unfair,
    best_question_blank,
    commas,
    require,
    typeset,
)
from autograder.exercises.stories import Story, number_story
from autograder.problems.problem import Sketch
from cartlib.i18n import _

SPREAD = 12
"""A split's targets come from this many neighbouring numbers, so that the squares stay small."""


def mean(y: Sequence[int]) -> Fraction:
    return Fraction(sum(y), len(y))


def error(y: Sequence[int]) -> Fraction:
    """The squared error around the mean."""
    return sum(target**2 for target in y) - Fraction(sum(y) ** 2, len(y))


def error_at(y: Sequence[int], c: Fraction | int) -> Fraction:
    return error(y) + len(y) * (c - mean(y)) ** 2


def squares(y: Sequence[int], c: Fraction | int) -> str:
    return " + ".join(typeset((target - c) ** 2) for target in y)


@Kind
def squared_error(rng: Random) -> Draft:
    """A leaf's value and its squared error."""
    story = number_story(rng)
    feature = story.features[0]
    inside = rng.choices(story.target.values, k=5)
    require(sum(inside) % len(inside) == 0 and 4 <= max(inside) - min(inside) <= SPREAD)
    outside = rng.choices(story.target.values[-6:], k=2)
    points = list(zip(sorted(rng.sample(feature.values, 7)), inside + outside, strict=True))
    s, _target = points[len(inside) - 1]
    x, y = zip(*rng.sample(points, len(points)), strict=True)
    inside = [target for value, target in zip(x, y, strict=True) if value <= s]  # In row order.
    c = sum(inside) // len(inside) + rng.choice([-3, -2, 2, 3])
    require(c > 0)
    blanks = [value_blank(inside, y), error_blank(inside), constant_blank(inside, c)]
    text = _("One leaf of a tree that predicts “{target}” holds the rows with {question}.")
    text = story.followed_by(text, question=f"{feature.name} ≤ {s}")
    table = story.table(x, y)
    return Draft(text, blanks, Sketch("target_by_feature", [table]), table)


def value_blank(y: Sequence[int], all_targets: Sequence[int]) -> Blank:
    why = _("The leaf's targets are {y}. The best constant is their mean: {sum}/{n} = **{right}**.")
    return Blank(
        "value",
        _("Which constant gives this leaf the least squared error?"),
        mean(y),
        why.format(y=commas(y), sum=sum(y), n=len(y), right=mean(y)),
        _("Pick out the leaf's rows, and take the mean of their targets."),
        (median(y), _("That is the median. Under squared error, the best constant is the mean.")),
        (mean(all_targets), _("That is the mean of the whole table. Take only the leaf's rows.")),
        (sum(y), _("That is the sum of the leaf's targets. Divide it by their number.")),
    )


def residuals_working(y: Sequence[int], c: Fraction | int) -> str:
    why = _("The residuals around {c} are {residuals}, and {squares} = **{right}**.")
    residuals, right = commas(typeset(target - c) for target in y), typeset(error_at(y, c))
    return why.format(c=c, residuals=residuals, squares=squares(y, c), right=right)


def squaring_mistakes(y: Sequence[int], c: Fraction | int) -> list[tuple[Fraction, str]]:
    return [
        (error_at(y, c) / len(y), _("That is the mean of the squares. We want their sum.")),
        (
            sum((abs(Fraction(target - c)) for target in y), Fraction()),
            _("That is the sum of the residuals' sizes. Square each one instead."),
        ),
    ]


def error_blank(y: Sequence[int]) -> Blank:
    sample_variance = _("That is the sample variance. We want the sum of the squares, undivided.")
    return Blank(
        "cost",
        _("What is the leaf's cost, the squared error of its best constant?"),
        error(y),
        residuals_working(y, mean(y)),
        _("Take the leaf's mean from each of its targets, square each difference, and add."),
        *squaring_mistakes(y, mean(y)),
        (error(y) / (len(y) - 1), sample_variance),
    )


def constant_blank(y: Sequence[int], c: int) -> Blank:
    mistakes = [
        (error(y), _("That is the error of the best constant. The question is about another.")),
        (
            Fraction(sum(y) - len(y) * c) ** 2,
            _("You added first and squared afterwards. Square each residual, then add."),
        ),
    ]
    return Blank(
        "other_constant",
        _("What would the leaf's squared error be if it predicted {c}?").format(c=c),
        error_at(y, c),
        residuals_working(y, c),
        _("Take this constant from each of the leaf's targets, square each difference, and add."),
        *squaring_mistakes(y, c),
        *mistakes,
    )


@dataclass(frozen=True)
class Candidate:
    """The split x_j ≤ s, with the targets on its two sides."""

    j: int
    s: int
    left: list[int]
    right: list[int]

    @cached_property
    def loss(self) -> Fraction:
        return error(self.left) + error(self.right)

    def question(self, story: Story) -> str:
        return f"{story.names[self.j]} ≤ {self.s}"

    def working(self, story: Story) -> str:
        side = _("{y}, with mean {mean} and squared error {squares} = {error}")
        left, right = (
            side.format(
                y=commas(map(typeset, y)),
                mean=typeset(mean(y)),
                squares=squares(y, mean(y)),
                error=typeset(error(y)),
            )
            for y in (self.left, self.right)
        )
        text = _("{question} loses {loss}. On the left are {left}. On the right are {right}.")
        question = self.question(story)
        return text.format(question=question, loss=typeset(self.loss), left=left, right=right)


def candidates(j: int, x: Sequence[int], y: Sequence[int]) -> list[Candidate]:
    rows = list(zip(x, y, strict=True))
    return [
        Candidate(j, s, [t for v, t in rows if v <= s], [t for v, t in rows if v > s])
        for s in sorted(set(x))[:-1]
    ]


@Kind
def find_split(rng: Random) -> Draft:
    """The best regression split and its loss."""
    story = number_story(rng)
    start = rng.randint(0, len(story.target.values) - SPREAD)
    y = rng.sample(story.target.values[start : start + SPREAD], 6)  # No point hides another.
    require(sum(target % 2 for target in y) not in (1, 5))  # Such targets cannot be paired alike.
    columns = [paired_column(rng, feature.values, y) for feature in story.features]
    by_feature = [candidates(j, x, y) for j, x in enumerate(columns)]
    splits = [*by_feature[0], *by_feature[1]]
    require(len({split.loss for split in splits}) == len(splits))
    best = min(splits, key=lambda split: split.loss)
    # A new row of observed values goes the same way if a student puts thresholds at midpoints.
    row = rng.choice(sorted(set(product(*columns)) - set(zip(*columns, strict=True))))
    choice = best_question_blank(
        {split.question(story): split.loss for split in splits},
        _("The lowest loss is {score}, so CART asks “{question}?”, which is **{k}**."),
        _("Work out the loss of all four splits, and compare them."),
        _("That split has the highest loss. CART takes the lowest."),
    )
    blanks = [loss_blank(pair, story) for pair in by_feature]
    blanks += [choice, stump_blank(best, row, story)]
    text = story.followed_by(_("A least-squares tree with one split is to predict “{target}”."))
    table = story.table(*columns, y)
    return Draft(text, blanks, Sketch("target_by_feature", [table]), table)


def paired_column(rng: Random, values: Sequence[int], y: Sequence[int]) -> list[int]:
    """Three values, twice each, so placed that every side's mean is a whole number or a half."""
    for _try in range(20):
        x = rng.sample(rng.sample(values, 3) * 2, len(y))
        if len({sum(t for v, t in zip(x, y, strict=True) if v == a) % 2 for a in set(x)}) == 1:
            return x
    raise Unfair


def loss_blank(pair: Sequence[Candidate], story: Story) -> Blank:
    best, other = sorted(pair, key=lambda split: split.loss)
    left, right = best.left, best.right
    lines = "".join(f"\n- {split.working(story)}" for split in pair)
    why = _("Try each observed value but the largest. The lower loss is **{right}**.")
    prompt = _("What is the lowest loss of a split on “{feature}”?")
    return Blank(
        f"loss_{best.j}",
        prompt.format(feature=story.names[best.j]),
        best.loss,
        why.format(right=typeset(best.loss)) + lines,
        _("For each threshold, add up the two sides' squared errors, each around its own mean."),
        (other.loss, _("That is the loss of this feature's other threshold. The lower one wins.")),
        (
            error(left + right),
            _("You measured both sides from the mean of all six. Each side has its own mean."),
        ),
        (
            error(left) / len(left) + error(right) / len(right),
            _("You divided each side's error by its size. Keep the sums."),
        ),
    )


def stump_blank(best: Candidate, row: Sequence[int], story: Story) -> Blank:
    own, other = (best.left, best.right) if row[best.j] <= best.s else (best.right, best.left)
    values = story.row_in_words(row)
    why = _("“{question}?” puts it with the targets {y}, whose mean is **{right}**.")
    reply = _("That is the other leaf. Ask the best split's question of this row.")
    return Blank(
        "prediction",
        _("With the best split, what is predicted for a row with {values}?").format(values=values),
        mean(own),
        why.format(question=best.question(story), y=commas(own), right=typeset(mean(own))),
        _("Find the split with the lowest loss. The row gets the mean of the side that it joins."),
        (mean(other), reply),
    )
