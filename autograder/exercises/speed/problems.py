"""Problems on running sums, with fresh numbers for each seed."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from random import Random

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import number_story
from autograder.problems.problem import Sketch
from cartlib.i18n import _

RUNS = [(2, 2, 2, 2), (1, 2, 2, 3), (1, 1, 3, 3), (2, 2, 2, 3), (1, 2, 3, 3)]
"""How many rows share each value of a column."""


@dataclass(frozen=True)
class SortedCut:
    """The first k targets go left. The letters are the lesson's."""

    k: int
    n: int
    S: int
    T: int
    Q: int

    @property
    def left(self) -> Fraction:
        return Fraction(self.S**2, self.k)

    @property
    def right(self) -> Fraction:
        return Fraction((self.T - self.S) ** 2, self.n - self.k)

    @property
    def loss(self) -> Fraction:
        return self.Q - self.left - self.right

    @property
    def working(self) -> str:
        return f"{self.Q} − {self.S}²/{self.k} − {self.T - self.S}²/{self.n - self.k}"


def cut_after(y: list[int], k: int) -> SortedCut:
    return SortedCut(k, len(y), sum(y[:k]), sum(y), sum(target**2 for target in y))


def totals(y: list[int]) -> str:
    text = _("The targets add up to T = {T}, and their squares to Q = {Q}.")
    return text.format(T=sum(y), Q=sum(target**2 for target in y))


def formula_mistakes(cut: SortedCut) -> list[tuple[Fraction, str]]:
    return [
        (cut.Q - cut.left, _("That leaves out the right side, whose sum is T − S.")),
        (
            cut.left + cut.right,
            _("That is what the two sides take away. The loss is what remains of Q."),
        ),
        (
            cut.Q - cut.left / cut.k - cut.right / (cut.n - cut.k),
            _("You took away each side's squared mean once. It goes once for each of its rows."),
        ),
    ]


@Kind
def scan_losses(rng: Random) -> Draft:
    """The losses of cuts, from running sums."""
    story, n = number_story(rng), 8
    feature = story.features[0]
    x, y = rng.sample(feature.values, n), rng.choices(story.target.values, k=n)
    sorted_y = [target for _x, target in sorted(zip(x, y, strict=True))]
    k = rng.randint(2, n - 3)
    text = _(
        "Put the rows in the order of “{feature}”. The cut at k sends the first k rows left, and "
        "its loss is the sum of the two sides' squared errors."
    ).format(feature=feature.name)
    blanks = [
        running_sum_blank(y, sorted_y, k),
        loss_blank("loss", cut_after(sorted_y, k), "", []),
        next_loss_blank(sorted_y, k),
    ]
    table = story.table(x, y)
    text = f"{story.text} {text} {totals(y)}"
    return Draft(text, blanks, Sketch("target_by_feature", [table]), table)


def running_sum_blank(y: list[int], sorted_y: list[int], k: int) -> Blank:
    right = sum(sorted_y[:k])
    why = _("In that order the targets are {y}. The first {k} add up to S = **{S}**.")
    return Blank(
        "running_sum",
        _("What is the running sum S of the targets at k = {k}?").format(k=k),
        right,
        why.format(y=commas(sorted_y), k=k, S=right),
        _("Sort the rows by the feature, keeping each target with its row, and add the first k."),
        (sum(y[:k]), _("That is the table's own order. Sort the rows by the feature first.")),
        (sum(sorted(y)[:k]), _("You sorted the targets by their own size. Sort by the feature.")),
        (sum(sorted_y[: k + 1]), _("That is one row too many. Here k counts the rows from 1.")),
    )


def loss_blank(
    name: str, cut: SortedCut, start: str, mistakes: list[tuple[Fraction, str]]
) -> Blank:
    why = _("The loss is Q − S²/k − (T − S)²/(n − k) = {working} = **{loss}**.")
    return Blank(
        name,
        _("What is the loss of the cut at k = {k}?").format(k=cut.k),
        cut.loss,
        f"{start} {why.format(working=cut.working, loss=typeset(cut.loss))}".strip(),
        _("Square each side's sum, divide it by that side's rows, and take both from Q."),
        *formula_mistakes(cut),
        *mistakes,
    )


def next_loss_blank(sorted_y: list[int], k: int) -> Blank:
    before, cut = cut_after(sorted_y, k), cut_after(sorted_y, k + 1)
    start = _("One row crosses, so S becomes {before} + {y} = {S}.")
    mistakes = [
        (before.loss, _("That is the cut before. Move one more row across.")),
        (
            SortedCut(k, cut.n, cut.S, cut.T, cut.Q).loss,
            _("The sums are right, but the sides' numbers of rows have changed too."),
        ),
    ]
    start = start.format(before=before.S, y=sorted_y[k], S=cut.S)
    return loss_blank("next_loss", cut, start, mistakes)


@Kind
def find_split_fast(rng: Random) -> Draft:
    """The best split of a column with equal values."""
    story, runs = number_story(rng), rng.sample(rng.choice(RUNS), 4)
    feature = story.features[0]
    values = sorted(rng.sample(feature.values, len(runs)))
    x = [value for value, run in zip(values, runs, strict=True) for _row in range(run)]
    y = [target for run in runs for target in rng.sample(story.target.values, run)]
    cuts = [cut_after(y, k) for k in range(1, len(y))]
    real = [cuts[k - 1] for k in accumulate(runs[:-1])]
    best, second, _worst = sorted(real, key=lambda cut: cut.loss)
    careless = min(cuts, key=lambda cut: cut.loss)
    require(careless.loss < best.loss <= second.loss - 1)
    text = _(
        "The rows are sorted by “{feature}”. A split asks whether it is at most s, an observed "
        "value, and its loss is the sum of the two sides' squared errors."
    ).format(feature=feature.name)
    blanks = [
        position_blank(real, best, careless, x),
        threshold_blank(best, x),
        best_loss_blank(best, careless),
    ]
    table = story.table(x, y)
    text = f"{story.text} {text} {totals(y)}"
    return Draft(text, blanks, Sketch("target_by_feature", [table]), table)


def between_equals() -> str:
    return _("That cut lies between two equal values, which no threshold can part.")


def position_blank(
    real: list[SortedCut], best: SortedCut, careless: SortedCut, x: list[int]
) -> Blank:
    lines = [
        f"- k = {cut.k}, s = {x[cut.k - 1]}: {cut.working} = {typeset(cut.loss)}" for cut in real
    ]
    why = _(
        "A cut is a question only where the column rises. After k rows with the running sum S, the "
        "loss is Q − S²/k − (T − S)²/(n − k):\n\n{lines}\n\nIt is lowest at k = **{k}**."
    )
    return Blank(
        "rows_left",
        _("How many rows does the best split send left?"),
        best.k,
        why.format(lines="\n".join(lines), k=best.k),
        _("Keep a running sum, and work out the loss wherever the column rises."),
        (careless.k, between_equals()),
        (
            max(real, key=lambda cut: cut.loss).k,
            _("That split has the highest loss. The best has the lowest."),
        ),
        is_count=True,
    )


def threshold_blank(best: SortedCut, x: list[int]) -> Blank:
    s = x[best.k - 1]
    return Blank(
        "threshold",
        _("What is the threshold s of the best split?"),
        s,
        _("The threshold is the value just left of that cut: **{s}**.").format(s=s),
        _("Keep a running sum, and work out the loss wherever the column rises."),
        (
            x[best.k],
            _("That is the first value beyond the cut. The threshold is the one before it."),
        ),
        is_count=True,
    )


def best_loss_blank(best: SortedCut, careless: SortedCut) -> Blank:
    why = _("The loss is Q − S²/k − (T − S)²/(n − k) = {working} = **{loss}**.")
    return Blank(
        "loss",
        _("What is the loss of the best split?"),
        best.loss,
        why.format(working=best.working, loss=typeset(best.loss)),
        _("Square each side's sum, divide it by that side's rows, and take both from Q."),
        (careless.loss, between_equals()),
        *formula_mistakes(best),
    )
