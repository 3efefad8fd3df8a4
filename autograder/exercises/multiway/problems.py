"""Problems on information gain and the gain ratio, with fresh numbers for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, log2
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, Unfair, commas, require, typeset
from autograder.exercises.stories import Story, class_story
from autograder.problems.marking import can_be_told_apart
from autograder.problems.problem import Sketch
from cartlib.i18n import _

MARGIN = 0.0015
"""How far a result must be from where its second decimal turns, so that a student who keeps three
decimals along the way arrives at the same two."""

MIN_RESULT = 0.1
"""From here up, two decimals are two significant digits."""


def entropy(counts: Sequence[int]) -> float:
    return sum(count / sum(counts) * log2(sum(counts) / count) for count in counts if count)


def entropy_working(counts: Sequence[int]) -> str:
    n = sum(counts)
    terms = [f"{count}/{n} · {typeset(log2(n / count))}" for count in counts if 0 < count < n]
    return f"{' + '.join(terms)} ≈ {entropy(counts):.3f}" if terms else "0"


def two_decimals(number: float) -> str:
    """A result, for a worked solution. A result that two decimals would not settle is refused."""
    require(number >= MIN_RESULT and abs(number - round(number, 2)) < 0.005 - MARGIN)
    return f"{number:.2f}"


@dataclass(frozen=True)
class Grouping:
    """A feature, and for each of its values how many rows have the class yes and how many no."""

    feature: str
    groups: dict[str, list[int]]

    @property
    def sizes(self) -> list[int]:
        return [sum(counts) for counts in self.groups.values()]

    @property
    def classes(self) -> list[int]:
        return [sum(counts) for counts in zip(*self.groups.values(), strict=True)]

    @property
    def entropy_left(self) -> float:
        return sum(sum(c) * entropy(c) for c in self.groups.values()) / sum(self.sizes)

    @property
    def gain(self) -> float:
        return entropy(self.classes) - self.entropy_left

    @property
    def working(self) -> str:
        """The working of the conditional entropy, as a list."""
        groups, n = self.groups.values(), sum(self.sizes)
        lines = [
            f"{self.feature} = {a}: H({yes}, {no}) = {entropy_working([yes, no])}"
            for a, (yes, no) in self.groups.items()
        ]
        terms = " + ".join(f"{sum(counts)}/{n} · {typeset(entropy(counts))}" for counts in groups)
        lines.append(f"H(D | {self.feature}) = {terms} ≈ {self.entropy_left:.3f}")
        return "".join(f"\n- {line}" for line in lines)


def labelled_rows(rng: Random, story: Story) -> tuple[list[list[Any]], list[Grouping]]:
    """A table on the story's first two features, and the groups that each of them makes."""
    n = rng.randint(12, 14)
    yes = rng.randint(4, n - 4)
    y = rng.sample(story.target.values, n, counts=[yes, n - yes])
    (x0, three), (x1, two) = (telling_column(rng, story, j, y) for j in (0, 1))
    return story.table(x0, x1, y), [three, two]


def telling_column(rng: Random, story: Story, j: int, y: list[str]) -> tuple[list[str], Grouping]:
    """Each class favours a value of its own, or most gains would be next to nothing."""
    feature, labels = story.features[j], story.target.values
    favourites = zip(labels, rng.sample(feature.values, 2), strict=True)
    bags = {label: [*feature.values, *[a] * rng.randint(0, 3)] for label, a in favourites}
    for _try in range(30):
        x = [rng.choice(bags[label]) for label in y]
        rows = list(zip(x, y, strict=True))
        groups = {a: [rows.count((a, label)) for label in labels] for a in feature.values}
        grouping = Grouping(feature.name, groups)
        smallest, largest = min(grouping.sizes), max(grouping.sizes)
        if 2 <= smallest < largest - 1 and grouping.gain >= MIN_RESULT:  # Weights must matter.
            return x, grouping
    raise Unfair


def how_to_answer() -> str:
    """The logarithms are given, so that a calculator with none will do."""
    logarithms = commas(f"log₂ {p} ≈ {log2(p):.4f}" for p in (3, 5, 7, 11, 13))
    text = _("Work in bits, and answer to two decimals. ({logarithms}.)")
    return text.format(logarithms=logarithms)


@Kind
def information_gain(rng: Random) -> Draft:
    """Conditional entropy and information gain."""
    story = class_story(rng)
    table, (three, two) = labelled_rows(rng, story)
    blanks = [entropy_left_blank(three), gain_blank(1, three), gain_blank(2, two)]
    text = story.followed_by(_("ID3 is to predict “{target}”."))
    return Draft(f"{text} {how_to_answer()}", blanks, Sketch("rows_by_value", [table]), table)


def plain_mean(grouping: Grouping) -> float:
    return sum(map(entropy, grouping.groups.values())) / len(grouping.groups)


def entropy_left_blank(grouping: Grouping) -> Blank:
    right = grouping.entropy_left
    why = _(
        "H(a, b) is the entropy of a group with a of the class yes and b of the class no: each "
        "share p times log₂(1/p). Weighted by their sizes, the groups leave **{right}**."
    )
    return Blank(
        "entropy_left",
        _("What is the conditional entropy H(D | {feature})?").format(feature=grouping.feature),
        right,
        why.format(right=two_decimals(right)) + grouping.working,
        _("Find the entropy of the classes in each group, and weight it by its share of the rows."),
        (
            plain_mean(grouping),
            _("The groups differ in size, so weight each by its share of the rows."),
        ),
        (right * log(2), _("That is in nats, from the natural logarithm. Bits need base 2.")),
        (
            -right,
            _("The size is right. But log₂ p is negative, and the minus sign turns it round."),
        ),
    )


def gain_blank(k: int, grouping: Grouping) -> Blank:
    whole, right = entropy(grouping.classes), grouping.gain
    why = _("H(D) = {working}, so the gain is {whole:.3f} − {left:.3f} ≈ **{right}**.").format(
        working=entropy_working(grouping.classes),
        whole=whole,
        left=grouping.entropy_left,
        right=two_decimals(right),
    )
    return Blank(
        f"gain_{k}",
        _("What is the information gain of “{feature}”?").format(feature=grouping.feature),
        right,
        # The first feature's groups are in the part before.
        why if k == 1 else why + grouping.working,
        _("Take the size-weighted mean of the groups' entropies from the whole table's entropy."),
        (
            grouping.entropy_left,
            _("That is H(D | A), the entropy that is left. The gain is how far it fell."),
        ),
        (
            whole - plain_mean(grouping),
            _("The groups differ in size, so weight each by its share of the rows."),
        ),
        (right * log(2), _("That is in nats, from the natural logarithm. Bits need base 2.")),
    )


@Kind
def gain_ratio(rng: Random) -> Draft:
    """Split information and the gain ratio."""
    story = class_story(rng)
    table, (three, two) = labelled_rows(rng, story)
    # Dividing by the split information must change the gain visibly.
    require(entropy(two.sizes) < 0.95)
    blanks = [split_information_blank(two), ratio_blank(1, three), ratio_blank(2, two)]
    text = _(
        "C4.5 is to predict “{target}”. The information gain of “{three.feature}” is "
        "{three.gain:.4f}, and that of “{two.feature}” is {two.gain:.4f}."
    )
    text = story.followed_by(text, three=three, two=two)
    return Draft(f"{text} {how_to_answer()}", blanks, Sketch("rows_by_value", [table]), table)


def split_information_working(grouping: Grouping) -> str:
    text = _("“{feature}” makes groups of {sizes} rows, so its split information is {working}.")
    sizes, working = commas(grouping.sizes), entropy_working(grouping.sizes)
    return text.format(feature=grouping.feature, sizes=sizes, working=working)


def split_information_blank(grouping: Grouping) -> Blank:
    right = entropy(grouping.sizes)
    why = _("{working} To two decimals, that is **{right}**.")
    return Blank(
        "split_information",
        _("What is the split information of “{feature}”?").format(feature=grouping.feature),
        right,
        why.format(working=split_information_working(grouping), right=two_decimals(right)),
        _("Count the rows that have each value of the feature. Find the entropy of those shares."),
        (
            entropy(grouping.classes),
            _("That is the entropy of the labels. Split information takes no notice of them."),
        ),
        (right * log(2), _("That is in nats, from the natural logarithm. Bits need base 2.")),
    )


def ratio_blank(k: int, grouping: Grouping) -> Blank:
    gain, divisor = grouping.gain, entropy(grouping.sizes)
    why = _("{working} The gain ratio is {gain:.4f} / {divisor:.3f} ≈ **{right}**.").format(
        working=split_information_working(grouping),
        gain=gain,
        divisor=divisor,
        right=two_decimals(gain / divisor),
    )
    mistakes = [
        (gain, _("That is the gain itself. Divide it by the split information.")),
        (
            gain / len(grouping.sizes),
            _("You divided by the number of values. The divisor is their entropy."),
        ),
        (gain / divisor / log(2), _("The gain is in bits, so the divisor needs base 2 as well.")),
    ]
    by_labels = gain / entropy(grouping.classes)
    if can_be_told_apart(by_labels, gain):  # With evenly mixed classes, the two are one number.
        reply = _(
            "You divided by the entropy of the labels. The divisor is the entropy of the feature."
        )
        mistakes.append((by_labels, reply))
    return Blank(
        f"ratio_{k}",
        _("What is the gain ratio of “{feature}”?").format(feature=grouping.feature),
        gain / divisor,
        why,
        _("Divide the gain by the entropy of the feature's own values."),
        *mistakes,
        shortcuts=[by_labels],
    )
