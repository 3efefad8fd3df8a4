"""Problems on the leaves of a tree for a rare class, with fresh numbers for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.problems.problem import Sketch
from cartlib.i18n import _


@dataclass(frozen=True)
class Leaf:
    """How many rows of each class reach a leaf."""

    name: str
    ones: int
    zeros: int

    @property
    def share(self) -> Fraction:
        return Fraction(self.ones, self.ones + self.zeros)


def rare_story(rng: Random) -> tuple[str, list[str]]:
    """An opening sentence, and the names of the rare class and of the common one."""
    stories = [
        (_("A factory's decision tree looks for faulty parts."), [_("faulty"), _("sound")]),
        (_("A bank's decision tree looks for fraud among payments."), [_("fraud"), _("honest")]),
        (_("A farm's decision tree looks for sick sheep."), [_("sick"), _("healthy")]),
    ]
    return rng.choice(stories)


def four_leaves(rng: Random) -> list[Leaf]:
    """Leaves with different shares of the rare class, which is under a fifth of all the rows."""
    sizes = rng.sample([10, 20, 25, 40, 50, 80, 100], 4)
    ones = [rng.randint(1, 9) for _size in sizes]
    leaves = [Leaf(name, k, n - k) for name, k, n in zip("ABCD", ones, sizes, strict=True)]
    require(len({leaf.share for leaf in leaves}) == 4 and 5 * sum(ones) < sum(sizes))
    return leaves


def on_leaves(text: str, heading: list[str], rows: list[list[Any]], blanks: list[Blank]) -> Draft:
    table = [[_("leaf"), *heading], *rows]
    return Draft(text, blanks, Sketch("leaf_counts", [table]), table)


def counts(leaves: Sequence[Leaf]) -> list[list[Any]]:
    return [[leaf.name, leaf.ones, leaf.zeros] for leaf in leaves]


def cells(leaves: Sequence[Leaf], flagged: Sequence[Leaf]) -> tuple[int, int, int, int]:
    """The rows rightly passed, the false alarms, the misses and the hits."""
    alarms, hits = sum(leaf.zeros for leaf in flagged), sum(leaf.ones for leaf in flagged)
    zeros, ones = sum(leaf.zeros for leaf in leaves), sum(leaf.ones for leaf in leaves)
    return zeros - alarms, alarms, ones - hits, hits


@Kind
def confusion_rates(rng: Random) -> Draft:
    """Recall, precision and the false alarm rate."""
    (story, classes), leaves = rare_story(rng), four_leaves(rng)
    flagged = [leaf for leaf in leaves if sum(other.share > leaf.share for other in leaves) < 2]
    passed, alarms, misses, hits = cells(leaves, flagged)
    text = _(
        "The table counts the held-out rows in each leaf. The tree flags the leaves {first} and "
        "{second} as “{rare}”, and passes the other two."
    ).format(first=flagged[0].name, second=flagged[1].name, rare=classes[0])
    recall, precision = Fraction(hits, hits + misses), Fraction(hits, hits + alarms)
    accuracy = Fraction(passed + hits, passed + alarms + misses + hits)
    is_accuracy = (accuracy, _("That is the accuracy, the share of all rows that are right."))
    numbers = {"hits": hits, "misses": misses, "alarms": alarms, "passed": passed}
    blanks = [
        Blank(
            "recall",
            _("What is the recall?"),
            recall,
            _(
                "The flagged leaves hold {hits} rare rows, and the others hold {misses}: "
                "{hits}/({hits} + {misses}) = **{right}**."
            ).format(**numbers, right=typeset(recall)),
            _("Of all the rare rows, what share is in a flagged leaf?"),
            (precision, _("That is the precision. Recall divides by all the rare rows.")),
            (1 - recall, _("That is the share of the rare rows that are missed.")),
            is_accuracy,
        ),
        Blank(
            "precision",
            _("What is the precision?"),
            precision,
            _(
                "The flagged leaves hold {hits} rare rows and {alarms} common ones: "
                "{hits}/({hits} + {alarms}) = **{right}**."
            ).format(**numbers, right=typeset(precision)),
            _("Of all the rows in flagged leaves, what share is rare?"),
            (recall, _("That is the recall. Precision divides by all the flagged rows.")),
            (
                Fraction(hits, alarms),
                _("That is hits divided by false alarms. Divide by all the flagged rows."),
            ),
            is_accuracy,
        ),
        alarm_rate_blank(passed, alarms, misses, hits),
    ]
    return on_leaves(f"{story} {text}", classes, counts(leaves), blanks)


def alarm_rate_blank(passed: int, alarms: int, misses: int, hits: int) -> Blank:
    right = Fraction(alarms, alarms + passed)
    why = _(
        "The flagged leaves hold {alarms} common rows, and the others hold {passed}: "
        "{alarms}/({alarms} + {passed}) = **{right}**."
    )
    return Blank(
        "false_alarm_rate",
        _("What is the false alarm rate?"),
        right,
        why.format(alarms=alarms, passed=passed, right=typeset(right)),
        _("Of all the common rows, what share is in a flagged leaf?"),
        (
            Fraction(alarms, alarms + hits),
            _("That is the share of the flags that are wrong. Divide by all the common rows."),
        ),
        (
            Fraction(alarms, passed + alarms + misses + hits),
            _("You divided by all the rows. Only a common row can be a false alarm."),
        ),
        (1 - right, _("That is the share of the common rows that are rightly passed.")),
    )


@Kind
def cost_of_a_miss(rng: Random) -> Draft:
    """The cheapest verdicts, and a weighted Gini cost."""
    (story, classes), leaves = rare_story(rng), four_leaves(rng)
    alarm = rng.choice([1, 2, 3, 5])
    miss = alarm * rng.randint(3, 12)
    text = _(
        "The table counts the training rows in each leaf. To miss a row that is “{rare}” costs "
        "{miss}, and a false alarm costs {alarm}."
    ).format(rare=classes[0], miss=miss, alarm=alarm)
    blanks = [
        cut_off_blank(miss, alarm),
        total_cost_blank(leaves, miss, alarm),
        weighted_blank(rng.choice(leaves), miss // alarm),
    ]
    return on_leaves(f"{story} {text}", classes, counts(leaves), blanks)


def cut_off_blank(miss: int, alarm: int) -> Blank:
    right = Fraction(alarm, alarm + miss)
    why = _("The verdicts cost the same where {miss} · p = {alarm} · (1 − p), at p = **{right}**.")
    return Blank(
        "cut_off",
        _("Above what probability of the rare class should a leaf be flagged?"),
        right,
        why.format(miss=miss, alarm=alarm, right=typeset(right)),
        _("Set the expected cost of passing a row equal to that of flagging it."),
        (
            Fraction(alarm, miss),
            _("That charges for every flag. A flag costs something only if it is wrong."),
        ),
        (1 - right, _("The costs have changed places. Costly misses make us flag sooner.")),
        (Fraction(1, 2), _("That is the cut-off when both errors cost the same.")),
    )


def total_cost_blank(leaves: Sequence[Leaf], miss: int, alarm: int) -> Blank:
    require(all(leaf.ones * miss != leaf.zeros * alarm for leaf in leaves))
    flagged = [leaf for leaf in leaves if leaf.ones * miss > leaf.zeros * alarm]
    require(0 < len(flagged) < len(leaves))
    _passed, alarms, misses, _hits = cells(leaves, flagged)
    right = miss * misses + alarm * alarms
    majority = sum(
        leaf.zeros * alarm if leaf.ones > leaf.zeros else leaf.ones * miss for leaf in leaves
    )
    why = _(
        "Flagging is the cheaper verdict in {flagged}. Then the misses number {misses} and the "
        "false alarms {alarms}: {miss} · {misses} + {alarm} · {alarms} = **{right}**."
    )
    names = commas(leaf.name for leaf in flagged)
    return Blank(
        "total_cost",
        _("Each leaf gets its cheaper verdict. What do the errors on these rows cost in all?"),
        right,
        why.format(
            flagged=names, misses=misses, alarms=alarms, miss=miss, alarm=alarm, right=right
        ),
        _("For each leaf, compare the cost of passing all its rows with that of flagging them."),
        (majority, _("That is the cost if each leaf predicts its majority. It can be lower.")),
        (misses + alarms, _("That counts the errors. Charge each one its cost.")),
        (miss * misses, _("That is the cost of the misses. Add that of the false alarms.")),
    )


def weighted_blank(leaf: Leaf, weight: int) -> Blank:
    total, rows = weight * leaf.ones + leaf.zeros, leaf.ones + leaf.zeros
    q = Fraction(weight * leaf.ones, total)
    impurity = 2 * q * (1 - q)
    right = total * impurity
    prompt = _(
        "Let a rare row weigh {weight}, and a common row 1. What is the weighted Gini cost of "
        "leaf {name}?"
    )
    why = _(
        "The leaf weighs {weight} · {leaf.ones} + {leaf.zeros} = {total}, of which the rare rows "
        "have {q}. Its cost is {total} · 2 · {q} · {rest} = **{right}**."
    )
    return Blank(
        "weighted_cost",
        prompt.format(weight=weight, name=leaf.name),
        right,
        why.format(weight=weight, leaf=leaf, total=total, q=q, rest=1 - q, right=typeset(right)),
        _("Find what each class weighs. The cost is their sum times the Gini of their shares."),
        (impurity, _("That is the weighted impurity. Multiply it by the total weight.")),
        (rows * impurity, _("Multiply by the total weight, not by the number of rows.")),
        (rows * 2 * leaf.share * (1 - leaf.share), _("That is the cost without weights.")),
    )


@Kind
def roc_area(rng: Random) -> Draft:
    """The area under a tree's ROC curve, with ties."""
    story, classes = rare_story(rng)
    leaves = [Leaf(name, rng.randint(1, 5), rng.randint(2, 20)) for name in "ABC"]
    ranked = sorted(leaves, key=lambda leaf: -leaf.share)
    require(len({leaf.share for leaf in leaves}) == 3 and ranked != leaves)
    _passed, zeros, _misses, ones = cells(leaves, leaves)
    require(3 * ones <= zeros)
    # The training rows gave about the same shares as the held-out rows.
    scores = {leaf: round(float(leaf.share) * rng.uniform(0.8, 1.2), 2) for leaf in leaves}
    require(scores[ranked[0]] > scores[ranked[1]] > scores[ranked[2]])
    text = _(
        "The table gives each leaf's probability of “{rare}”, which is the score of its rows, and "
        "counts the held-out rows that reach it."
    ).format(rare=classes[0])
    rows = [[leaf.name, scores[leaf], leaf.ones, leaf.zeros] for leaf in leaves]
    blanks = [tied_blank(leaves, ones * zeros), area_blank(ranked, ones * zeros)]
    return on_leaves(f"{story} {text}", [_("probability"), *classes], rows, blanks)


def tied_blank(leaves: Sequence[Leaf], pairs: int) -> Blank:
    right = sum(leaf.ones * leaf.zeros for leaf in leaves)
    terms = " + ".join(f"{leaf.ones} · {leaf.zeros}" for leaf in leaves)
    return Blank(
        "tied_pairs",
        _("How many pairs of a rare row and a common row have equal scores?"),
        right,
        _("Pairs tie within a leaf: {terms} = **{right}**.").format(terms=terms, right=right),
        _("In one leaf, every rare row ties with every common row."),
        (Fraction(pairs), _("That counts all the pairs. Two rows tie only if they share a leaf.")),
        (Fraction(right, 2), _("That is what the tied pairs earn. We want their number.")),
        is_count=True,
    )


def area_blank(ranked: Sequence[Leaf], pairs: int) -> Blank:
    wins = [(a.ones, b.zeros) for a, b in product(ranked, ranked) if a.share > b.share]
    won, tied = sum(a * b for a, b in wins), sum(leaf.ones * leaf.zeros for leaf in ranked)
    right = Fraction(2 * won + tied, 2 * pairs)
    why = _(
        "From the highest score down, the leaves are {order}. Of the {pairs} pairs, the rare row "
        "wins {terms} = {won} and ties {tied}: ({won} + {tied}/2)/{pairs} = **{right}**."
    )
    order, terms = commas(t.name for t in ranked), " + ".join(f"{a} · {b}" for a, b in wins)
    return Blank(
        "area",
        _("What is the area under the ROC curve?"),
        right,
        why.format(order=order, pairs=pairs, terms=terms, won=won, tied=tied, right=typeset(right)),
        _("Pair each rare row with each common row. A higher score earns 1, and a tie a half."),
        (Fraction(won, pairs), _("You gave the tied pairs nothing. Each earns a half.")),
        (Fraction(won + tied, pairs), _("You counted the tied pairs as wins. Each earns a half.")),
        (1 - right, _("That is the area above the curve. A high score speaks for the rare class.")),
    )
