"""Problems on subsets of categories, with fresh numbers for each seed."""

from fractions import Fraction
from random import Random

from autograder.exercises.problem_kit import Blank, Draft, Kind, require, typeset
from autograder.exercises.regression.problems import error, mean
from autograder.exercises.stories import Story, StoryColumn
from autograder.problems.problem import Sketch
from cartlib.i18n import _

Groups = dict[str, list[int]]
"""The targets of each category."""


def category_story(rng: Random) -> Story:
    stories = [
        Story(
            _("A commuter notes how late the buses of five lines were."),
            [StoryColumn(_("bus line"), "ABCDE")],
            StoryColumn(_("minutes late"), range(11)),
        ),
        Story(
            _("A beekeeper notes how much honey the hives in five apiaries gave."),
            [StoryColumn(_("apiary"), "ABCDE")],
            StoryColumn(_("honey (kg)"), range(2, 13)),
        ),
        Story(
            _("A workshop notes how long it waited for parts from five suppliers."),
            [StoryColumn(_("supplier"), "ABCDE")],
            StoryColumn(_("days waited"), range(1, 12)),
        ),
    ]
    return rng.choice(stories)


def sides(groups: Groups, subset: list[str]) -> tuple[list[int], list[int]]:
    """The targets of the subset, and the targets of the other categories."""
    inside = [target for a in subset for target in groups[a]]
    return inside, [target for a in groups if a not in subset for target in groups[a]]


def loss(groups: Groups, subset: list[str]) -> Fraction:
    left, right = sides(groups, subset)
    return error(left) + error(right)


def cuts(order: list[str]) -> list[list[str]]:
    return [order[:k] for k in range(1, len(order))]


def as_set(subset: list[str]) -> str:
    return "{" + ", ".join(subset) + "}"


@Kind
def best_subset(rng: Random) -> Draft:
    """The best subset of the categories."""
    story = category_story(rng)
    feature, target = story.features[0], story.target
    counts = zip(feature.values, rng.sample([1, 1, 1, 2, 2], 5), strict=True)
    groups = {a: rng.sample(target.values, count) for a, count in counts}
    means = {a: sum(y) / len(y) for a, y in groups.items()}
    require(len(set(means.values())) == len(groups))
    order = sorted(groups, key=means.__getitem__)
    (lowest, best), (second, _subset), *_others = sorted((loss(groups, c), c) for c in cuts(order))
    require(second - lowest >= 1 and 2 <= len(best) <= 3)
    table = story.table([a for a in groups for _y in groups[a]], sides(groups, list(groups))[0])
    text = _(
        "A regression tree may send any subset of the values of “{feature}” left, and the rest "
        "right. The loss of a split is the sum of its two sides' squared errors."
    ).format(feature=feature.name)
    rest, a = order[len(best) :], rng.choice(order)
    blanks = [
        subset_loss_blank(groups, order, best),
        prediction_blank(groups, best if a in best else rest, a, feature.name),
    ]
    return Draft(f"{story.text} {text}", blanks, Sketch("targets_by_category", [table]), table)


def subset_loss_blank(groups: Groups, order: list[str], best: list[str]) -> Blank:
    right = loss(groups, best)
    means = " < ".join(f"{a} ({typeset(mean(groups[a]))})" for a in order)
    lines = []
    for subset in cuts(order):
        errors = " + ".join(typeset(float(error(y))) for y in sides(groups, subset))
        split = f"{as_set(subset)} | {as_set(order[len(subset) :])}"
        lines.append(f"- {split}: {errors} = {typeset(loss(groups, subset))}")
    why = _(
        "Sort the categories by their means: {means}. The best subset is a cut in that order, so "
        "add the two sides' squared errors for each cut:\n\n{cuts}\n\nThe lowest is **{loss}**."
    )
    return Blank(
        "loss",
        _("What is the lowest loss that a subset can reach?"),
        right,
        why.format(means=means, cuts="\n".join(lines), loss=typeset(right)),
        _("Sort the categories by their mean target, and try each cut of that order."),
        (
            min(loss(groups, [a]) for a in groups),
            _("That is the best of one category against the rest. A side may hold several."),
        ),
        (
            min(loss(groups, subset) for subset in cuts(list(groups))),
            _("That is the best cut of the alphabet. Sort the categories by their means."),
        ),
        (
            right / sum(map(len, groups.values())),
            _("That is the loss per row. The loss is a sum over the rows."),
        ),
    )


def prediction_blank(groups: Groups, side: list[str], a: str, feature: str) -> Blank:
    own, other = sides(groups, side)
    why = _("{a} is on the side {side}, which predicts its rows' mean: ({y}) / {n} = **{mean}**.")
    targets = " + ".join(map(str, own))
    return Blank(
        "prediction",
        _("What does the best split predict for {feature} = {a}?").format(feature=feature, a=a),
        mean(own),
        why.format(a=a, side=as_set(side), y=targets, n=len(own), mean=typeset(mean(own))),
        _("Find the best subset, and take the mean of all the rows on this category's side."),
        (mean(groups[a]), _("That is the category's own mean. It shares a leaf with others.")),
        (
            sum(mean(groups[b]) for b in side) / len(side),
            _("That is the mean of the categories' means. Every row must count once."),
        ),
        (mean(other), _("That is what the other side predicts.")),
    )
