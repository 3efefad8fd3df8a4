"""Problems on XGBoost, with fresh numbers for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import exp, log
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import Story, mixed_class_story, numbered_table
from autograder.problems.problem import Sketch
from cartlib.i18n import _


@dataclass(frozen=True)
class Sums:
    """G and H: the sums of some rows' first and second derivatives."""

    G: Fraction = Fraction()
    H: Fraction = Fraction()

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.G + other.G, self.H + other.H)

    def step(self, lam: int) -> Fraction:
        return -self.G / (self.H + lam)

    def term(self, lam: int) -> Fraction:
        return self.G**2 / (self.H + lam)


def gain(left: Sums, right: Sums, lam: int) -> Fraction:
    """The gain before γ."""
    return (left.term(lam) + right.term(lam) - (left + right).term(lam)) / 2


def gain_working(left: Sums, right: Sums, lam: int) -> str:
    terms = [f"{typeset(abs(s.G))}²/{typeset(s.H + lam)}" for s in (left, right, left + right)]
    return "½({} + {} − {})".format(*terms)


def rounded(number: Fraction) -> str:
    """A result whose exact fraction would be too long to help."""
    return typeset(float(number))


def random_sums(rng: Random) -> Sums:
    return Sums(Fraction(rng.choice([-1, 1]) * rng.randint(1, 7)), Fraction(rng.randint(1, 6)))


def setting(rng: Random) -> tuple[Story, str]:
    """A story with one numeric feature, and its opening words."""
    story = mixed_class_story(rng).select(3)
    classes = _("XGBoost predicts “{target}”, with 1 for yes and 0 for no, under the log loss.")
    return story, story.followed_by(classes)


def step_blank(prompt: str, sums: Sums, lam: int, opening: str, *others: Any) -> Blank:
    """The value of a leaf with these sums. `others` are further mistakes."""
    right = sums.step(lam)
    why = _("The leaf has G = {G} and H = {H}, so it holds −G/(H + λ) = **{right}**.")
    return Blank(
        "leaf",
        prompt,
        right,
        f"{opening} {why.format(G=typeset(sums.G), H=typeset(sums.H), right=typeset(right))}",
        _("Add up g and h over the leaf's rows, and put the sums into −G/(H + λ)."),
        (-right, _("The sign is wrong. A leaf steps against the gradient: −G/(H + λ).")),
        (sums.step(0), _("That leaves out λ. Add it to H.")),
        *others,
    )


@Kind
def newton_leaf(rng: Random) -> Draft:
    """A leaf's value in XGBoost."""
    story, opening = setting(rng)
    lam, rate = rng.randint(1, 2), Fraction(rng.choice([5, 8]), 10)
    y = [rng.randint(0, 1) for _row in range(4)]
    p = [Fraction(rng.randint(1, 9), 10) for _row in y]
    rows = [Sums(chance - label, chance * (1 - chance)) for label, chance in zip(y, p, strict=True)]
    sums, k = sum(rows, Sums()), rng.randrange(len(y))
    require(len(set(y)) == 2 and abs(sums.G) >= 1)
    derivatives = _("The rows' g = p − y are {g}, and their h = p(1 − p) are {h}.")
    derivatives = derivatives.format(
        g=commas(typeset(row.G) for row in rows), h=commas(typeset(row.H) for row in rows)
    )
    by_rows = -sums.G / (len(y) + lam), _("That divides by the number of rows plus λ. Use H.")
    prompt = _("What does the leaf hold, before the learning rate is applied?")
    blanks = [
        step_blank(prompt, sums, lam, derivatives, by_rows),
        chance_blank(k + 1, p[k], sums.step(lam), rate),
    ]
    text = _(
        "These four rows make one leaf of the next tree. p is the probability of class 1 that the "
        "earlier trees give. λ = {lam}, and the learning rate is {rate}."
    ).format(lam=lam, rate=typeset(rate))
    table = numbered_table([_("row"), story.target.name, "p"], y, map(typeset, p))
    sketch = Sketch("chances_and_classes", [y, list(map(float, p))])
    return Draft(f"{opening} {text}", blanks, sketch, table)


def chance_blank(row: int, p: Fraction, step: Fraction, rate: Fraction) -> Blank:
    def after(change: Fraction) -> float:
        return 1 / (1 + exp(-score - change))

    score = log(p / (1 - p))
    right, new = after(rate * step), score + rate * step
    why = _(
        "Its score was ln({p}/{rest}) = {score}. Adding {rate} times the leaf's {step} makes that "
        "{new}, whose sigmoid is **{right}**."
    ).format(
        p=typeset(p),
        rest=typeset(1 - p),
        score=typeset(score),
        rate=typeset(rate),
        step=rounded(step),
        new=typeset(new),
        right=typeset(right),
    )
    return Blank(
        "chance",
        _("What is the p of row {row} after this round?").format(row=row),
        right,
        why,
        _(
            "The row's score is f = ln(p/(1 − p)). Add the rate times the leaf, and take the "
            "sigmoid."
        ),
        (after(step), _("That takes the whole step. Multiply the leaf by the learning rate.")),
        (p + rate * step, _("That adds the step to the probability. Add it to the score.")),
        (new, _("That is the new score. The sigmoid turns it into a probability.")),
    )


@Kind
def histogram_cut(rng: Random) -> Draft:
    """The best cut of a histogram."""
    story, opening = setting(rng)
    lam, gamma = rng.randint(1, 3), Fraction(rng.randint(1, 3), 2)
    tops = sorted(rng.sample(story.features[0].values, 4))
    bins = [random_sums(rng) for _top in tops]
    sides = [(sum(bins[:k], Sums()), sum(bins[k:], Sums())) for k in range(1, len(bins))]
    gains = [gain(*pair, lam) - gamma for pair in sides]
    _worst, second, best = sorted(range(len(gains)), key=gains.__getitem__)
    (left, right), top = sides[best], gains[best]
    require(top >= 1 and top - gains[second] >= Fraction(1, 2) and left.G)
    questions = [f"{story.names[0]} ≤ {s}" for s in tops[:-1]]
    why = _("The highest gain is **{gain}**.").format(gain=rounded(top))
    for question, pair, value in zip(questions, sides, gains, strict=True):
        why += f"\n- {question}: {gain_working(*pair, lam)} − {typeset(gamma)} ≈ {rounded(value)}"
    gain_blank = Blank(
        "gain",
        _("What is the gain of the best cut, after γ is taken off?"),
        top,
        why,
        _(
            "For each cut, add up G and H on both sides, and put them into the formula for the "
            "gain."
        ),
        (gains[second], _("Another cut gains more. Try all three.")),
        (top + gamma, _("That is the gain before γ. Take γ away once.")),
        (2 * top + gamma, _("The ½ is missing.")),
        shortcuts=[(left.term(lam) + right.term(lam)) / 2 - gamma, gain(left, right, 0) - gamma],
    )
    prompt = _("What does the left leaf of the best cut hold?")
    chosen = _("The best cut is {question}.").format(question=questions[best])
    text = _(
        "The table is one node's histogram of “{feature}”: each bin's range of values, and its "
        "rows' sums of g and h. λ = {lam} and γ = {gamma}."
    ).format(feature=story.names[0], lam=lam, gamma=typeset(gamma))
    lows = [story.features[0].values[0], *(s + 1 for s in tops[:-1])]
    names = [f"{low}–{s}" if low < s else str(s) for low, s in zip(lows, tops, strict=True)]
    blanks = [gain_blank, step_blank(prompt, left, lam, chosen)]
    return sums_draft(f"{opening} {text}", blanks, story.names[0], names, bins)


def sums_draft(
    text: str, blanks: Sequence[Blank], feature: str, names: Sequence[str], groups: Sequence[Sums]
) -> Draft:
    """A problem whose table and picture show the sums of named groups of rows."""
    formula = _("A split gains ½[G_L²/(H_L + λ) + G_R²/(H_R + λ) − G²/(H + λ)] − γ.")
    table: list[list[Any]] = [[feature, "G", "H"]]
    table += [[name, typeset(s.G), typeset(s.H)] for name, s in zip(names, groups, strict=True)]
    columns = [[int(s.G) for s in groups], [int(s.H) for s in groups]]
    return Draft(
        f"{text} {formula}", blanks, Sketch("sums_by_bin", [feature, names, *columns]), table
    )


@Kind
def gap_direction(rng: Random) -> Draft:
    """Where XGBoost sends the gaps."""
    story, opening = setting(rng)
    lam, s = rng.randint(1, 3), rng.choice(story.features[0].values[1:-1])
    left, right, gaps = (random_sums(rng) for _group in range(3))
    ways = [(left + gaps, right), (left, right + gaps)]
    gains = [gain(*pair, lam) for pair in ways]
    side = gains.index(max(gains))
    leaf, other_leaf = ways[side][side], ways[1 - side][1 - side]
    require(left.G * right.G < 0 and leaf.G and gains[side] - gains[1 - side] >= Fraction(1, 2))
    why = _("The higher gain is **{gain}**.").format(gain=rounded(gains[side]))
    for way, pair, value in zip((_("gaps left"), _("gaps right")), ways, gains, strict=True):
        why += f"\n- {way}: {gain_working(*pair, lam)} ≈ {rounded(value)}"
    gain_blank = Blank(
        "gain",
        _("What does this question gain, when the gaps go the better way?"),
        gains[side],
        why,
        _("Add the gaps' G and H to one side, and work out the gain. Then try the other side."),
        (gains[1 - side], _("The gaps gain more on the other side.")),
        (gain(left, right, lam), _("That leaves out the rows with gaps. They must join a side.")),
        (2 * gains[side], _("The ½ is missing.")),
        shortcuts=[gain(*ways[side], 0)],
    )
    prompt = _("A new row has a gap in this column. What does the leaf that it reaches hold?")
    chosen = (_("The gaps join the left side."), _("The gaps join the right side."))[side]
    wrong_way = other_leaf.step(lam), _("The gaps gain more on the other side.")
    alone = gaps.step(lam), _("The gaps get no leaf of their own. Add their sums to their side's.")
    text = _(
        "A stump asks {feature} ≤ {s}, but in some rows that value is missing. The table shows "
        "each group's sums of g and h. λ = {lam} and γ = 0."
    ).format(feature=story.names[0], s=s, lam=lam)
    blanks = [gain_blank, step_blank(prompt, leaf, lam, chosen, wrong_way, alone)]
    names = [_("up to {value}").format(value=s), _("over {value}").format(value=s), _("missing")]
    return sums_draft(f"{opening} {text}", blanks, story.names[0], names, [left, right, gaps])
