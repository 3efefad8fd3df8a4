"""Problems on AdaBoost, with fresh numbers for each seed."""

from collections.abc import Sequence
from fractions import Fraction
from math import exp, log, prod, sqrt
from random import Random

from autograder.exercises.problem_kit import Blank, Draft, Exact, Kind, commas, require, typeset
from autograder.exercises.stories import Story, mixed_class_story, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _

Stump = tuple[int, int]
"""A threshold, and the class of the rows that are at or below it."""


def signed(sign: int) -> str:
    return "+1" if sign > 0 else "−1"


def setting(rng: Random) -> tuple[Story, str]:
    """A story with one numeric feature, and its opening words."""
    story = mixed_class_story(rng).select(3)
    return story, story.followed_by(
        _("AdaBoost predicts “{target}”, with +1 for yes and −1 for no.")
    )


def wrong_rows(stump: Stump, x: Sequence[int], y: Sequence[int]) -> list[int]:
    s, sign = stump
    return [i for i in range(len(x)) if (sign if x[i] <= s else -sign) != y[i]]


@Kind
def adaboost_round(rng: Random) -> Draft:
    """One round of AdaBoost."""
    story, opening = setting(rng)
    x = sorted(rng.sample(story.features[0].values, 5))
    y = [rng.choice([1, -1]) for _row in x]
    cuts = [0, *sorted(rng.sample(range(2, 49), len(x) - 1)), 50]
    w = [Fraction(high - low, 50) for low, high in zip(cuts, cuts[1:], strict=False)]
    wrong = {(s, sign): wrong_rows((s, sign), x, y) for s in x[:-1] for sign in (1, -1)}
    errors = {stump: sum((w[i] for i in rows), Fraction()) for stump, rows in wrong.items()}
    best, second, *_others = sorted(errors, key=errors.__getitem__)
    error, k = errors[best], rng.randrange(len(x))
    require(Fraction(1, 10) <= error < errors[second] and min(w) >= Fraction(1, 25))
    # A reader who lets a stump send every row one way must find the same best stump.
    require(all(error < sum(v for v, c in zip(w, y, strict=True) if c == side) for side in (1, -1)))
    why = _(
        "The best stump says {sign} if {name} ≤ {s}. Its wrong rows ({rows}) weigh **{error}**."
    )
    rows = commas(i + 1 for i in wrong[best])
    why = why.format(
        sign=signed(best[1]), name=story.names[0], s=best[0], rows=rows, error=typeset(error)
    )
    blanks = [
        error_blank(error, errors[second], Fraction(len(wrong[best]), len(x)), why),
        alpha_blank(error),
        weight_blank(k + 1, w[k], error, is_wrong=k in wrong[best]),
    ]
    text = _(
        "The table shows the rows' weights at the start of a round. A stump says +1 on one side of "
        "a threshold and −1 on the other, and its say is α = ½ ln((1 − e)/e)."
    )
    heading = [_("row"), *story.names, story.target.name, _("weight w")]
    table = numbered_table(heading, x, map(signed, y), map(typeset, w))
    sketch = Sketch("rows_by_weight", [story.names[0], x, y, list(map(float, w))])
    return Draft(f"{opening} {text}", blanks, sketch, table)


def error_blank(error: Fraction, second: Fraction, unweighted: Fraction, why: str) -> Blank:
    return Blank(
        "error",
        _("What is the weighted error e of the best stump?"),
        error,
        why,
        _("Try each threshold with both signs, and add up the weights of the wrong rows."),
        (second, _("Another stump does better. Try every threshold, with both signs.")),
        (unweighted, _("That is the share of the rows that are wrong. Add up their weights.")),
        (1 - error, _("That is the weight of the rows that it gets right.")),
    )


def alpha_blank(error: Fraction) -> Blank:
    alpha = log((1 - error) / error) / 2
    why = _("Its error is {error}, so α = ½ ln({rest}/{error}) ≈ **{alpha}**.")
    return Blank(
        "alpha",
        _("What is the best stump's α?"),
        alpha,
        why.format(error=typeset(error), rest=typeset(1 - error), alpha=typeset(alpha)),
        _("Find the best stump's weighted error, and put it into the formula for α."),
        (2 * alpha, _("The ½ is missing.")),
        (alpha / log(10), _("That logarithm has the base 10. Use the natural one, ln.")),
        (-alpha, _("The fraction is upside down. A stump that beats a coin has a positive α.")),
    )


def weight_blank(row: int, weight: Fraction, error: Fraction, is_wrong: bool) -> Blank:
    """The wrong rows share one half of the new weight, and the right rows share the other."""
    own, other = (error, 1 - error) if is_wrong else (1 - error, error)
    right, factor, total = weight / (2 * own), sqrt(other / own), 2 * sqrt(own * other)
    if is_wrong:
        why = _("The stump gets this row wrong, so its factor is exp(α) ≈ {factor}.")
    else:
        why = _("The stump gets this row right, so its factor is exp(−α) ≈ {factor}.")
    why += " " + _("All the products add up to Z ≈ {Z}, and {w} · {factor}/{Z} gives **{right}**.")
    return Blank(
        "new_weight",
        _("What is the weight of row {row} in the next round?").format(row=row),
        right,
        why.format(
            factor=typeset(factor), Z=typeset(total), w=typeset(weight), right=typeset(right)
        ),
        _("Multiply the wrong rows by exp(α) and the others by exp(−α). Then divide by the sum."),
        (weight * factor, _("That is before dividing by Z. The weights must add up to 1.")),
        (
            weight / factor / total,
            _("That is the other factor. Wrong rows grow, right rows shrink."),
        ),
    )


def added(terms: Sequence[Exact]) -> str:
    return " + ".join(map(typeset, terms)).replace("+ −", "− ")


@Kind
def stump_vote(rng: Random) -> Draft:
    """The weighted vote of some stumps."""
    story, opening = setting(rng)
    feature = story.features[0]
    thresholds = rng.sample(feature.values[:-1], 4)
    signs = [rng.choice([1, -1]) for _stump in thresholds]
    alphas = [Fraction(rng.randint(3, 18), 20) for _stump in thresholds]
    x, y = rng.choice(feature.values), rng.choice([1, -1])
    said = [sign if x <= s else -sign for s, sign in zip(thresholds, signs, strict=True)]
    terms = [alpha * vote for alpha, vote in zip(alphas, said, strict=True)]
    score = sum(terms, Fraction())
    require(abs(sum(said)) < 4 and Fraction(1, 5) <= abs(score) <= Fraction(3, 2))
    why = _("Each stump adds its α or takes it away: {terms} = **{score}**.")
    score_blank = Blank(
        "score",
        _("What is this row's score f(x), whose sign is the vote?"),
        score,
        why.format(terms=added(terms), score=typeset(score)),
        _("Ask each stump about the row. Add its α if it says +1, and subtract its α if not."),
        (-score, _("Those are the leaves that the row does not reach.")),
        (sum(said), _("That gives each stump one vote. Multiply each vote by its α.")),
        (sum(alphas), _("That adds every α. A stump that says −1 takes its α away.")),
    )
    text = _(
        "It has chosen these four stumps. One training row has {name} = {x} and the class {y}."
    )
    text = text.format(name=feature.name, x=x, y=signed(y))
    stumps = [
        [f"{feature.name} ≤ {s}", signed(sign), signed(-sign)]
        for s, sign in zip(thresholds, signs, strict=True)
    ]
    heading = [_("round"), _("question"), _("yes"), _("no"), "α"]
    table = numbered_table(heading, *zip(*stumps, strict=True), map(typeset, alphas))
    blanks = [score_blank, loss_blank(y, score)]
    return Draft(f"{opening} {text}", blanks, Sketch("stumps_in_a_row", [stumps]), table)


def loss_blank(y: int, score: Fraction) -> Blank:
    margin = y * score
    why = _("The score is {score}, so the margin y · f(x) is {margin}. The loss is **{loss}**.")
    return Blank(
        "loss",
        _("What is this row's exponential loss?"),
        exp(-margin),
        why.format(score=typeset(score), margin=typeset(margin), loss=typeset(exp(-margin))),
        _("Multiply the row's score by its class to get the margin. The loss is exp(−margin)."),
        (exp(margin), _("The sign is wrong. A right vote costs under 1, and a wrong vote over 1.")),
        (exp(-1 if margin > 0 else 1), _("That uses the vote, +1 or −1. Use the score.")),
    )


@Kind
def training_bound(rng: Random) -> Draft:
    """The bound on AdaBoost's training error."""
    errors = [Fraction(percent, 100) for percent in rng.sample(range(4, 36), 3)]
    zs = [2 * sqrt(error * (1 - error)) for error in errors]
    m = rng.randrange(len(errors))
    why = _("Z = 2√({error} · {rest}) ≈ **{Z}**.")
    z_blank = Blank(
        "factor",
        _("By what factor Z does round {m} multiply the mean exponential loss?").format(m=m + 1),
        zs[m],
        why.format(error=typeset(errors[m]), rest=typeset(1 - errors[m]), Z=typeset(zs[m])),
        _("Z is (1 − e) · exp(−α) + e · exp(α), which at the best α is 2√(e(1 − e))."),
        (zs[m] / 2, _("That is the wrong rows' part of Z. The right rows add as much again.")),
        (zs[m] ** 2 / 2, _("The square root is missing.")),
    )
    why = _("The loss starts at 1, and each round multiplies it by its Z: {zs} ≈ **{bound}**.")
    bound_blank = Blank(
        "bound",
        _("What bound does the exponential loss put on the training error after round 3?"),
        prod(zs),
        why.format(zs=" · ".join(map(typeset, zs)), bound=typeset(prod(zs))),
        _("Work out Z = 2√(e(1 − e)) for each round, and multiply all three."),
        (zs[-1], _("That is the last round's Z alone. Every round counts.")),
        (prod(zs) / 8, _("Each Z has a factor of 2.")),
        (sum(zs), _("Each round multiplies the loss by its Z. Multiply them, and do not add.")),
    )
    text = _(
        "AdaBoost has run for three rounds, and has given each stump its best α. The table shows "
        "each stump's weighted error e, under the weights of its own round."
    )
    table = numbered_table([_("round"), _("weighted error")], map(typeset, errors))
    sketch = Sketch("errors_of_stumps", [list(map(float, errors))])
    return Draft(text, [z_blank, bound_blank], sketch, table)
