"""Problems on boosting, with fresh numbers for each seed."""

from collections.abc import Sequence
from fractions import Fraction
from operator import le
from random import Random
from typing import Any

import numpy as np

from autograder.exercises.boosting.stopping import search
from autograder.exercises.problem_kit import Blank, Draft, Exact, Kind, commas, require, typeset
from autograder.exercises.regression.problems import Candidate, candidates, mean
from autograder.exercises.stories import Story, number_story, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _

RATES = (Fraction(1, 2), Fraction(1, 5), Fraction(1, 10))


def term(number: Exact) -> str:
    """A number that follows a plus, a minus or a times sign."""
    return f"({typeset(number)})" if number < 0 else typeset(number)


@Kind
def boosting_round(rng: Random) -> Draft:
    """One round of boosting."""
    story = number_story(rng).select(0)
    feature, rate = story.features[0], rng.choice(RATES)
    values = sorted(rng.sample(feature.values, 3))
    x = sorted(values * 2)
    f = sorted(rng.sample(range(4, 10), 3) * 2)  # Below 10, two digits show a small step.
    # Each pair of rows lies evenly around a whole number, so every mean is whole or a half.
    pairs = [(rng.randint(-2, 4), rng.choice([-2, -1, 1, 2])) for _value in values]
    residuals = [centre + side * spread for centre, spread in pairs for side in (1, -1)]
    y = [prediction + residual for prediction, residual in zip(f, residuals, strict=True)]
    require(min(y) > 2)
    best, other = sorted(candidates(0, x, residuals), key=lambda split: split.loss)
    k = rng.randrange(len(best.left), len(x))
    blanks = [
        loss_blank(best, other, candidates(0, x, y), story),
        leaf_blank(best, y, rate),
        update_blank(k + 1, f[k], residuals[k], best.right, rate),
    ]
    text = _(
        "Boosting is to predict “{target}”, with stumps and a learning rate of {rate}. The table "
        "shows what the sum of the trees so far predicts. Work out the next round."
    )
    text = story.followed_by(text, rate=typeset(rate))
    table = numbered_table([_("row"), feature.name, story.target.name, _("sum so far")], x, y, f)
    return Draft(text, blanks, Sketch("rows_and_sum", [table]), table)


def loss_blank(
    best: Candidate, other: Candidate, of_targets: Sequence[Candidate], story: Story
) -> Blank:
    why = _("The residuals are {residuals}. The lower loss is **{right}**.")
    why = why.format(
        residuals=commas(map(typeset, best.left + best.right)), right=typeset(best.loss)
    )
    on_targets = min(split.loss for split in of_targets)
    return Blank(
        "loss",
        _("What is the loss of the split that the next stump makes?"),
        best.loss,
        why + "".join(f"\n- {split.working(story)}" for split in (best, other)),
        _("Take the sum so far from each target. Then try both thresholds on these residuals."),
        (other.loss, _("That is the loss of the other threshold. The lower one wins.")),
        (on_targets, _("That is the best split of the targets. Split the residuals.")),
    )


def leaf_blank(best: Candidate, y: Sequence[int], rate: Fraction) -> Blank:
    value = mean(best.left)
    why = _("The best threshold is {s}. The residuals on its left are {left}, with mean **{c}**.")
    return Blank(
        "left_leaf",
        _("What does the next stump's left leaf hold, before the learning rate is applied?"),
        value,
        why.format(s=best.s, left=commas(map(typeset, best.left)), c=typeset(value)),
        _("Find the best split of the residuals, and take the mean of those on its left."),
        (mean(y[: len(best.left)]), _("That is the mean of the targets. Use the residuals.")),
        (-value, _("The sign is wrong. A residual is the target minus the prediction.")),
        (rate * value, _("That is the step that the sum takes. Leave the rate out here.")),
    )


def update_blank(row: int, f: int, residual: int, side: Sequence[int], rate: Fraction) -> Blank:
    value = mean(side)
    right = f + rate * value
    why = _("It reaches the right leaf, which holds {c}: {f} + {rate} · {term} = **{right}**.")
    return Blank(
        "new_sum",
        _("After the next round, what does the sum predict for row {row}?").format(row=row),
        right,
        why.format(
            c=typeset(value), f=f, rate=typeset(rate), term=term(value), right=typeset(right)
        ),
        _("Add the rate times the mean residual of the row's leaf to the sum so far."),
        (f + value, _("That takes the whole step. Multiply the leaf by the learning rate.")),
        (f + rate * residual, _("That uses the row's own residual. Use its leaf's mean.")),
        (rate * value, _("That is the step alone. Add it to the sum so far.")),
    )


@Kind
def predict_boosted(rng: Random) -> Draft:
    """The prediction of a sum of stumps."""
    story, rate = number_story(rng), rng.choice(RATES)
    start = rng.choice(story.target.values[4:-4])
    row = [rng.choice(feature.values) for feature in story.features]
    stumps: list[list[Any]] = []
    reached, missed = [], []
    for j in rng.sample([0, 0, 1, 1], 3):
        feature = story.features[j]
        s, sign = rng.choice(feature.values[1:-2]), -1 if feature.lowers_target else 1
        leaves = [-sign * rng.randint(1, 6), sign * rng.randint(1, 6)]
        stumps.append([f"{feature.name} ≤ {s}", *leaves])
        reached.append(leaves[row[j] > s])
        missed.append(leaves[row[j] <= s])
    require(len({question for question, *_leaves in stumps}) == len(stumps))
    y, right = rng.choice(story.target.values), start + rate * sum(reached)
    require(abs(y - right) <= 5)
    text = _(
        "A boosted model of “{target}” starts from the mean, {start}, and adds these stumps with a "
        "learning rate of {rate}. One training row has {values}, and its target is {y}."
    )
    values = story.row_in_words(row)
    text = story.followed_by(text, start=start, rate=typeset(rate), values=values, y=y)
    blanks = [sum_blank(start, rate, reached, missed), residual_blank(y, start, rate, reached)]
    table: list[list[Any]] = [[_("round"), _("question"), _("yes"), _("no")]]
    table += [
        [m, question, *map(typeset, leaves)] for m, (question, *leaves) in enumerate(stumps, 1)
    ]
    return Draft(text, blanks, Sketch("stumps_in_a_row", [stumps]), table)


def sum_working(start: int, rate: Fraction, leaves: Sequence[int]) -> str:
    return f"{start} + {typeset(rate)} · ({' + '.join(map(term, leaves))})"


def sum_blank(start: int, rate: Fraction, reached: Sequence[int], missed: Sequence[int]) -> Blank:
    right = start + rate * sum(reached)
    why = _("Add the leaves that the row reaches: {working} = **{right}**.")
    return Blank(
        "prediction",
        _("What does the model predict for this row after all three rounds?"),
        right,
        why.format(working=sum_working(start, rate, reached), right=typeset(right)),
        _("Add up the leaves that the row reaches, multiply by the rate, and add the start."),
        (start + sum(reached), _("That takes whole steps. Multiply each by the rate.")),
        (rate * (start + sum(reached)), _("The rate is for the stumps, and not the start.")),
        (start + rate * sum(missed), _("Those are the leaves that the row does not reach.")),
        (start, _("That is the start alone. Add the steps that the stumps take.")),
        shortcuts=[start + rate * leaves for leaves in (reached[0], reached[-1], mean(reached))],
    )


def residual_blank(y: int, start: int, rate: Fraction, reached: Sequence[int]) -> Blank:
    f = start + rate * sum(reached[:2])
    why = _("Two rounds predict {working} = {f}, and {y} − {f} = **{right}**.")
    working = sum_working(start, rate, reached[:2])
    return Blank(
        "residual",
        _("What was this row's residual when the third stump was grown?"),
        y - f,
        why.format(working=working, f=typeset(f), y=y, right=typeset(y - f)),
        _("Work out the prediction after two rounds, and take it from the target."),
        (f - y, _("The sign is wrong. A residual is the target minus the prediction.")),
        (y - f - rate * reached[2], _("The third stump was not yet part of the sum.")),
        (y - start - rate * reached[1], _("That forgets the first stump. Both count.")),
        shortcuts=[y - start, 0],
    )


@Kind
def early_stop(rng: Random) -> Draft:
    """When to stop boosting."""
    size, patience = 12, rng.choice([2, 3])
    training = sorted(rng.sample(range(8, 50), size), reverse=True)
    validation = [training[0] + rng.randint(2, 9)]
    for _round in range(size - 1):
        validation.append(validation[-1] + rng.choice([-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4]))
    require(all(v > t for v, t in zip(validation, training, strict=True)))
    curve = np.array(validation)
    best, last = search(curve, patience)
    hasty, lowest = search(curve, 1)[0], int(curve.argmin())
    require(last == best + patience and search(curve, patience, le)[0] == best)
    require(hasty > 0)
    why = _("Round {best} has error {error}, and no round up to {last} is below that.")
    why = why.format(best=best, error=validation[best], last=last)
    nudge = _("Follow the best error so far, and count the rounds in a row that are not below it.")
    too_soon = _("That stops at the first round that fails. Wait as long as the patience allows.")
    too_late = _("That is the lowest point of the whole curve. The search has ended before it.")
    kept = Blank(
        "kept",
        _("How many trees are kept?"),
        best,
        why + " " + _("The best round's **{best}** trees are kept.").format(best=best),
        nudge,
        (hasty, too_soon),
        (last, _("That many are grown. Those after the best round are thrown away.")),
        (lowest, too_late),
        is_count=True,
    )
    error = Blank(
        "error",
        _("What is the validation error of the model that is kept?"),
        validation[best],
        why + " " + _("So the model's error is **{error}**.").format(error=validation[best]),
        nudge,
        (validation[hasty], too_soon),
        (validation[lowest], too_late),
        (training[best], _("That is its training error.")),
    )
    text = _(
        "A boosted model is grown with early stopping and a patience of {patience}. The table "
        "shows the errors that each round would give, if boosting went on that far."
    ).format(patience=patience)
    names = [_("training rows"), _("validation rows")]
    table: list[list[Any]] = [[_("round"), *names]]
    table += [[m, training[m], validation[m]] for m in range(size)]
    return Draft(text, [kept, error], Sketch("errors_by_round", [table]), table)
