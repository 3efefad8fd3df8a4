"""Problems on cross-validation and the 1-SE rule, with fresh numbers for each seed."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import isqrt, sqrt
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import number_story, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _

FOLDS = [(3, 3, 2), (2, 2, 2, 1), (3, 2, 2), (3, 2, 2, 2)]
"""How many rows each fold has. They differ, so that the mean of the folds' means is wrong."""


def draw_sizes(rng: Random, trees: int, most: int) -> list[int]:
    """The leaves of each tree of a pruning sequence, down to the root alone."""
    return [*sorted(rng.sample(range(2, most + 1), trees - 1), reverse=True), 1]


@Kind
def candidate_alphas(rng: Random) -> Draft:
    """The values of α that cross-validation tries."""
    story, folds = number_story(rng), rng.choice([4, 5, 10])
    rows = folds * rng.randint(20, 50)
    # The same multiple of a square each time, so that every geometric mean is whole.
    factor = rng.choice([1, 2, 3])
    starts = [0, *(factor * root**2 for root in sorted(rng.sample(range(1, 13), 4)))]
    names = [f"T{k}" for k in range(len(starts))]
    table = [
        [_("subtree"), _("leaves"), _("best from α =")],
        *zip(names, draw_sizes(rng, len(starts), 9), starts, strict=True),
    ]
    text = _(
        "A tree for “{target}” is grown on {rows} rows, and this is its pruning sequence. Its "
        "costs are sums over the rows. Cross-validation with {folds} equal folds will try one "
        "candidate α for each subtree: the geometric mean of the ends of its range or, for the "
        "last range, 10 times its start."
    )
    text = story.followed_by(text, rows=rows, folds=folds)
    first, second = rng.sample([1, 2, 3], 2)
    blanks = [candidate_blank(starts, first), scaled_blank(starts, second, rows, folds)]
    return Draft(text, blanks, Sketch("alpha_ranges", [starts]), table)


def geometric_mean(starts: list[int], k: int) -> tuple[int, str]:
    """The candidate of the k-th tree, and its working."""
    start, end = starts[k : k + 2]
    text = _("T{k} is the best from {start} to {end}, so its candidate is √({start} · {end})")
    return isqrt(start * end), text.format(k=k, start=start, end=end)


def candidate_blank(starts: list[int], k: int) -> Blank:
    (right, working), (start, end) = geometric_mean(starts, k), starts[k : k + 2]
    return Blank(
        "candidate",
        _("Which candidate α stands for T{k}?").format(k=k),
        right,
        _("{working} = **{alpha}**.").format(working=working, alpha=right),
        _("A tree's range ends where the next one starts. Multiply the ends, and take the root."),
        (start, _("That is where the range starts. There the tree ties with its neighbour.")),
        (Fraction(start + end, 2), _("That is the plain mean. The geometric mean is √(ab).")),
        (
            geometric_mean(starts, k - 1)[0],
            _("That is the range before. A tree is the best from its own α to the next."),
        ),
    )


def scaled_blank(starts: list[int], k: int, rows: int, folds: int) -> Blank:
    (alpha, working), grown = geometric_mean(starts, k), rows - rows // folds
    share = Fraction(grown, rows)
    why = _(
        "{working} = {alpha}. A fold's tree is grown on {grown} of the {rows} rows, so it is "
        "pruned at {alpha} · {grown}/{rows} = **{right}**."
    )
    right = alpha * share
    return Blank(
        "scaled",
        _("To try the candidate of T{k}, at which α is each fold's tree pruned?").format(k=k),
        right,
        why.format(working=working, alpha=alpha, grown=grown, rows=rows, right=typeset(right)),
        _("How many rows grow the fold's tree? Its costs shrink in that proportion."),
        (
            alpha,
            _("With fewer rows every branch saves less, so the same price would prune harder."),
        ),
        (alpha * (1 - share), _("That is the share that is held out. The others grow the tree.")),
        (alpha / share, _("Fewer rows make smaller costs, so the price must fall too.")),
    )


@Kind
def standard_error(rng: Random) -> Draft:
    """A cross-validated error and its standard error."""
    story, sizes = number_story(rng), rng.choice(FOLDS)
    misses = rng.choices(range(-5, 6), k=sum(sizes))
    losses = [miss**2 for miss in misses]
    require(sum(losses) % len(losses) == 0)  # A whole mean keeps the deviations whole.
    folds = [fold for fold, size in enumerate(sizes, 1) for _row in range(size)]
    predictions = rng.choices(story.target.values[5:-5], k=len(misses))
    y = [prediction + miss for prediction, miss in zip(predictions, misses, strict=True)]
    heading = [_("row"), _("fold"), story.target.name, _("prediction")]
    table = numbered_table(heading, folds, y, predictions)
    text = _(
        "In a cross-validation at one α, each row was predicted by a tree that was grown without "
        "its fold. A row's loss is the squared difference."
    )
    blanks = [error_blank(misses, folds), se_blank(losses)]
    return Draft(story.followed_by(text), blanks, Sketch("held_out_misses", [table]), table)


def error_blank(misses: list[int], folds: list[int]) -> Blank:
    n, losses = len(misses), [miss**2 for miss in misses]
    right = Fraction(sum(losses), n)
    shares = [Fraction(loss, folds.count(fold)) for loss, fold in zip(losses, folds, strict=True)]
    why = _("Every row's loss counts once: ({losses}) / {n} = **{right}**.")
    return Blank(
        "error",
        _("What is the cross-validated error?"),
        right,
        why.format(losses=" + ".join(map(str, losses)), n=n, right=typeset(right)),
        _("Square each row's difference from its prediction, and take the mean over all rows."),
        (
            Fraction(sum(shares), max(folds)),
            _("That is the mean of the folds' means, in which a small fold's rows count more."),
        ),
        (sum(losses), _("That is the sum of the losses. The error is their mean.")),
        (Fraction(sum(map(abs, misses)), n), _("Square each difference before you take the mean.")),
    )


def se_blank(losses: list[int]) -> Blank:
    n, mean = len(losses), sum(losses) // len(losses)
    squares = [(loss - mean) ** 2 for loss in losses]
    sd = sqrt(sum(squares) / n)
    right = sd / sqrt(n)
    why = _(
        "Square each loss's distance from the mean, {mean}. Then SD = √(({squares}) / {n}) ≈ {sd}, "
        "and SE = SD / √{n} ≈ **{se}**."
    )
    terms = " + ".join(map(str, squares))
    return Blank(
        "se",
        _("What is the standard error of the cross-validated error? Use n, not n − 1, in the SD."),
        right,
        why.format(mean=mean, squares=terms, n=n, sd=typeset(sd), se=typeset(right)),
        _("Find the standard deviation of the rows' losses, and divide it by √n."),
        (sd, _("That is the standard deviation: the scatter of one loss, not of their mean.")),
        (sd / n, _("Divide by the square root of n, not by n.")),
        (sd / sqrt(n - 1), _("You divided by n − 1 inside the standard deviation. Here it is n.")),
    )


@dataclass(frozen=True)
class Score:
    """How a subtree did in cross-validation."""

    leaves: int
    error: Fraction
    se: Fraction


def draw_scores(rng: Random, trees: int) -> list[Score]:
    """The errors fall to a floor and climb again, and a larger error has a larger SE."""
    best, lowest = rng.randint(1, 4), rng.randint(30, 75)
    larger = accumulate(rng.choices(range(1, 6), k=best), initial=lowest)
    climbs = sorted(rng.choices(range(1, 11), k=trees - best - 1))
    tenths = [*reversed(list(larger)), *(lowest + climb for climb in accumulate(climbs))]
    return [
        Score(leaves, Fraction(error, 10), Fraction(round(error * rng.uniform(0.1, 0.22)), 10))
        for leaves, error in zip(draw_sizes(rng, trees, 24), tenths, strict=True)
    ]


@Kind
def one_se_rule(rng: Random) -> Draft:
    """The subtree that the 1-SE rule picks."""
    story, scores = number_story(rng), draw_scores(rng, trees=8)
    best = min(scores, key=lambda score: score.error)
    rows = [[score.leaves, float(score.error), float(score.se)] for score in scores]
    table: list[list[Any]] = [[_("leaves"), _("cross-validated error"), _("standard error")], *rows]
    text = _("A tree predicts “{target}”. Each subtree of its pruning sequence is cross-validated.")
    blanks = [limit_blank(best), choice_blank(scores, best)]
    return Draft(story.followed_by(text), blanks, Sketch("errors_with_bars", [table]), table)


def limit_blank(best: Score) -> Blank:
    limit = best.error + best.se
    why = _(
        "The tree with {leaves} leaves has the lowest error. Add its own standard error: "
        "{error} + {se} = **{limit}**."
    )
    error, se = typeset(best.error), typeset(best.se)
    return Blank(
        "limit",
        _("What is the limit of the 1-SE rule: the highest error that it would accept?"),
        limit,
        why.format(leaves=best.leaves, error=error, se=se, limit=typeset(limit)),
        _("Find the tree with the lowest error, and add that tree's standard error."),
        (best.error, _("That is the lowest error. The rule allows one standard error more.")),
        (best.error - best.se, _("No tree is below the lowest error. Add the standard error.")),
    )


def choice_blank(scores: list[Score], best: Score) -> Blank:
    limit = best.error + best.se
    require(all(score.error != limit for score in scores))
    within = [score.leaves for score in scores if score.error <= limit]
    by_own_se = [score.leaves for score in scores if score.error <= best.error + score.se]
    why = _("The trees with {sizes} leaves are within {limit}. The smallest has **{leaves}**.")
    return Blank(
        "leaves",
        _("The 1-SE rule picks one of the trees. How many leaves does it have?"),
        min(within),
        why.format(sizes=commas(within), limit=typeset(limit), leaves=min(within)),
        _("Add the lowest error and its standard error. Which trees are at or under that?"),
        (
            best.leaves,
            _("That tree has the lowest error. Is a smaller one within its standard error?"),
        ),
        (max(within), _("That tree is within the limit, but the rule wants the smallest that is.")),
        (
            min(by_own_se),
            _("You used that tree's own standard error. Only the best tree's counts."),
        ),
        is_count=True,
    )
