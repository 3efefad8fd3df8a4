"""Problems on surrogates, with fresh numbers for each seed."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require
from autograder.exercises.stories import StoryColumn, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _

GAP = "?"


def gap_story(rng: Random) -> tuple[str, list[StoryColumn]]:
    """Three columns that run in step.

    The last two share no value, so a threshold names its column.
    """
    stories = [
        (
            _("A dealer keeps a list of used cars."),
            [
                StoryColumn(_("years in use"), range(1, 19)),
                StoryColumn(_("mileage (1,000 km)"), range(60, 200, 5)),
                StoryColumn(_("tyre tread left (%)"), range(58, 20, -1)),
            ],
        ),
        (
            _("A kiosk keeps a note of each day's trade."),
            [
                StoryColumn(_("temperature (°C)"), range(8, 33)),
                StoryColumn(_("ice creams sold"), range(50, 99)),
                StoryColumn(_("hot drinks sold"), range(45, 9, -1)),
            ],
        ),
        (
            _("An agent keeps a list of flats."),
            [
                StoryColumn(_("minutes to the centre"), range(5, 45)),
                StoryColumn(_("floor area (m²)"), range(50, 99)),
                StoryColumn(_("cafés nearby"), range(36, 1, -1)),
            ],
        ),
    ]
    return rng.choice(stories)


@dataclass(frozen=True)
class Surrogate:
    feature: str
    threshold: int
    next_value: int
    flipped: bool
    agreeing: list[int]
    """The numbers of the rows that the surrogate sends the same way as the split."""
    known: int
    """How many rows have a value both in this column and in the split's column."""

    @property
    def agreement(self) -> int:
        return len(self.agreeing)

    def __str__(self) -> str:
        text = _("{feature} ≤ {s} goes right") if self.flipped else _("{feature} ≤ {s} goes left")
        return text.format(feature=self.feature, s=self.threshold)


def surrogates(feature: str, x: dict[int, int], goes_left: dict[int, bool]) -> list[Surrogate]:
    """Every allowed cut of a column, both ways round. Both dicts are by row, and lack the gaps."""
    rows = [row for row in goes_left if row in x]
    found = []
    for s, next_value in pairwise(sorted(x[row] for row in rows)[1:-1]):
        for flipped in (False, True):
            agreeing = [row for row in rows if ((x[row] <= s) != flipped) == goes_left[row]]
            found.append(Surrogate(feature, s, next_value, flipped, agreeing, len(rows)))
    return found


def draw_column(rng: Random, column: StoryColumn, ranks: list[int], noise: float) -> dict[int, int]:
    """Different values by row number, which follow the rows' ranks up to the noise."""
    rows = sorted(range(len(ranks)), key=lambda row: rng.gauss(ranks[row], noise))
    places = sorted(rng.sample(range(len(column.values)), len(rows)))
    return {row + 1: column.values[place] for row, place in zip(rows, places, strict=True)}


@Kind
def best_surrogate(rng: Random) -> Draft:
    """The best surrogate for a split."""
    story, (own, *others) = gap_story(rng)
    rng.shuffle(others)
    n = rng.randint(10, 12)
    ranks = rng.sample(range(n), n)
    columns = {own.name: draw_column(rng, own, ranks, 0)}
    columns |= {other.name: draw_column(rng, other, ranks, 3) for other in others}
    for x, row in zip(columns.values(), rng.sample(range(1, n + 1), 3), strict=True):
        del x[row]
    s = rng.choice(sorted(columns[own.name].values())[3:-4])
    goes_left = {row: value <= s for row, value in sorted(columns[own.name].items())}
    by_column = [surrogates(other.name, columns[other.name], goes_left) for other in others]
    best, second, *_rest = ranked = sorted(sum(by_column, []), key=lambda cut: -cut.agreement)
    left = sum(goes_left.values())
    majority = max(left, len(goes_left) - left)
    require(best.agreement > max(second.agreement, majority))
    rival = next(cut for cut in ranked if cut.feature != best.feature)
    given = rng.choice([cut for cut in ranked[2:] if cut.flipped])
    with_gaps = [[x.get(row, GAP) for row in range(1, n + 1)] for x in columns.values()]
    table = numbered_table([_("row"), *columns], *with_gaps)
    text = _(
        "A node sends the rows with {feature} ≤ {s} left, and the others right. A “?” is a gap, "
        "and the row that this split cannot place is set aside. A surrogate cuts another column at "
        "an observed value, with at least two known values on each side, and may be flipped."
    ).format(feature=own.name, s=s)
    blanks = [
        given_blank(given, goes_left),
        threshold_blank(best, rival, majority),
        agreement_blank(best),
    ]
    return Draft(f"{story} {text}", blanks, Sketch("rows_in_order", [table]), table)


def count_mistakes(cut: Surrogate) -> list[tuple[Fraction | int, str]]:
    return [
        (
            cut.agreement + 1,
            _("That is one too many. A row with a gap in either column never agrees."),
        ),
        (
            Fraction(cut.agreement, cut.known),
            _("Give the number of rows. A share of the known rows would flatter a column of gaps."),
        ),
    ]


def given_blank(cut: Surrogate, goes_left: dict[int, bool]) -> Blank:
    require(cut.agreement >= 2)
    why = _(
        "The split sends rows {left} left, and rows {right} right. This surrogate sends rows "
        "{agreeing} the same way, which makes **{count}**."
    )
    left, right = (commas([r for r in goes_left if goes_left[r] == side]) for side in (True, False))
    return Blank(
        "given",
        _("What is the agreement of the flipped surrogate “{cut}”, in rows?").format(cut=cut),
        cut.agreement,
        why.format(left=left, right=right, agreeing=commas(cut.agreeing), count=cut.agreement),
        _("For each row with both values, compare the side that each question gives."),
        (cut.known - cut.agreement, _("This cut is flipped: its low values go right.")),
        *count_mistakes(cut),
        is_count=True,
    )


def threshold_blank(best: Surrogate, rival: Surrogate, majority: int) -> Blank:
    why = _(
        "Go along each column in order, and count the agreeing rows at each cut, both ways round. "
        "“{rival.feature}” reaches {rival.agreement} at most. “{best}” reaches {best.agreement}, "
        "which also beats the {majority} of following the majority. So s = **{best.threshold}**."
    )
    return Blank(
        "threshold",
        _("What is the threshold s of the best surrogate, which asks x ≤ s?"),
        best.threshold,
        why.format(best=best, rival=rival, majority=majority),
        _("Try each cut of both other columns, both ways round, and count the rows that agree."),
        (
            best.next_value,
            _("That is the first value beyond the cut. The threshold is the one before it."),
        ),
        (
            rival.threshold,
            _("That is the best cut of its column. Try the other column, both ways round."),
        ),
        is_count=True,
    )


def agreement_blank(best: Surrogate) -> Blank:
    why = _("“{best}” agrees with the split on rows {rows}, which makes **{best.agreement}**.")
    return Blank(
        "agreement",
        _("What is the agreement of the best surrogate, in rows?"),
        best.agreement,
        why.format(best=best, rows=commas(best.agreeing)),
        _("Try each cut of both other columns, both ways round, and count the rows that agree."),
        *count_mistakes(best),
        is_count=True,
    )
