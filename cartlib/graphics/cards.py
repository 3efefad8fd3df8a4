"""The card of each node of a fitted tree, and the legend that explains the cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import floor, log10
from typing import Any

import numpy as np

from cartlib.graphics import svg
from cartlib.graphics.labels import name_lines, width
from cartlib.graphics.palette import BLUE, MANY_COLOURS, tint
from cartlib.i18n import _
from cartlib.text import number, percent

SMALL, LARGE = 12, 14
"""Font sizes."""
BAR_HEIGHT, SWATCH = 9, 9
OTHER_CLASSES, MUTED = "#bbbbbb", "#4d4d4d"
LIGHTEST, DEEPEST = 0.04, 0.42
"""The tints of a card, which must leave its text and its bar easy to see."""

Key = tuple[str, float, str]
"""An entry of the legend: a small drawing, its width, and the words that follow it."""


@dataclass
class Card:
    """A node, in the user's terms."""

    rows: int
    weight: float
    value: Any
    """The mean, or each class's share."""
    spread: float = 0.0
    """The standard deviation, if the value is a mean."""
    answer: list[str] = field(default_factory=list)
    """The answer that leads here from the parent: categories, or one phrase such as "≤ 5"."""
    column: str = ""
    """The column that the node asks about."""
    children: Sequence[int] = ()
    """The children's places in the list of cards, which are later than the node's own."""
    hidden_leaves: int = 0
    """How many leaves lie below, if the picture stops here and the tree does not."""


def shade(colour: str, strength: float) -> str:
    return tint(colour, LIGHTEST + (DEEPEST - LIGHTEST) * min(max(strength, 0), 1))


def shades(colour: str) -> str:
    return "".join(svg.rect(10 * k, -11, 10, 13, shade(colour, k / 3)) for k in range(4))


def swatch(x: float, y: float, colour: str) -> str:
    return svg.rect(x, y - SWATCH, SWATCH, SWATCH, colour, rx=2)


class Shares:
    """A classification tree's cards: the majority, a bar of the shares, and the largest shares."""

    def __init__(self, cards: list[Card], classes: list[Any]) -> None:
        self.names = [number(label) for label in classes]
        # If colours run short, they go to the majorities, and then to the largest shares.
        peaks = np.max([card.value for card in cards], axis=0)
        peaks[[card.value.argmax() for card in cards]] += 1
        coloured = sorted(np.argsort(-peaks, kind="stable")[: len(MANY_COLOURS)].tolist())
        self.colours = dict(zip(coloured, MANY_COLOURS, strict=False))

    def heading(self, card: Card) -> list[str]:
        return name_lines(self.names[card.value.argmax()], room=8)

    def fill(self, card: Card) -> str:
        even = 1 / max(len(self.names), 2)
        colour = self.colours.get(card.value.argmax(), OTHER_CLASSES)
        return shade(colour, (card.value.max() - even) / (1 - even))

    def bar(self, card: Card, length: float) -> str:
        parts, x = [svg.rect(0, 0, length, BAR_HEIGHT, OTHER_CLASSES)], 0.0
        for k, colour in self.colours.items():
            if part := length * card.value[k]:
                parts.append(svg.rect(x, 0, part, BAR_HEIGHT, colour))
                x += part
        return "".join(parts)

    def caption(self, card: Card) -> tuple[str, float]:
        """The line under the bar, and its width: the two largest shares, in the bar's order."""
        parts, x = [], 0.0
        for k in sorted(np.argsort(-card.value, kind="stable")[:2]):
            if card.value[k]:
                share = percent(card.value[k])
                parts.append(swatch(x, 0, self.colours.get(k, OTHER_CLASSES)))
                parts.append(svg.text(share, x + SWATCH + 2, 0, SMALL, text_anchor="start"))
                x += SWATCH + 2 + width(share, SMALL) + 6
        return "".join(parts), x - 6

    def legend(self) -> list[Key]:
        names = {colour: name_lines(self.names[k], 30, 1)[0] for k, colour in self.colours.items()}
        if others := len(self.names) - len(self.colours):
            names[OTHER_CLASSES] = _("other classes ({count})").format(count=others)
        keys: list[Key] = [(swatch(0, 0, colour), SWATCH, name) for colour, name in names.items()]
        return [*keys, (shades(MUTED), 40, _("deeper shade: larger majority"))]


class Means:
    """A regression tree's cards: the mean, and the spread on a scale that all the cards share."""

    def __init__(self, cards: list[Card]) -> None:
        self.means = min(card.value for card in cards), max(card.value for card in cards)
        self.low = min(card.value - card.spread for card in cards)
        self.high = max(card.value + card.spread for card in cards)
        self.detail = cards[0].spread / 20

    def heading(self, card: Card) -> list[str]:
        return [self.rounded(card.value)]

    def rounded(self, value: float) -> str:
        """A mean to three digits, or to more if the means are large and close together."""
        needed = power_of_ten(value) - power_of_ten(self.detail) + 1 if value and self.detail else 0
        # The remainder of a sum that cancels is rounding error, and not three digits of a mean.
        shown = 0 if abs(value) < self.detail * 1e-9 else value
        return rounded_text(shown, min(max(needed, 3), 15))

    def fill(self, card: Card) -> str:
        lowest, highest = self.means
        return shade(BLUE, (card.value - lowest) / (highest - lowest or 1))

    def bar(self, card: Card, length: float) -> str:
        scale = (length - BAR_HEIGHT) / (self.high - self.low or 1)
        mean = BAR_HEIGHT / 2 + scale * (card.value - self.low)
        track = svg.rect(0, 0, length, BAR_HEIGHT, "white", rx=4.5, stroke=OTHER_CLASSES)
        return track + mean_and_spread(mean, scale * card.spread)

    def caption(self, card: Card) -> tuple[str, float]:
        """The line under the bar, and its width."""
        words = f"± {rounded_text(card.spread, 2)}"
        return svg.text(words, 0, 0, SMALL, text_anchor="start"), width(words, SMALL)

    def legend(self) -> list[Key]:
        words = _("mean ± standard deviation, on a scale from {low} to {high}")
        ends = {"low": self.rounded(self.low), "high": self.rounded(self.high)}
        return [
            (svg.moved(mean_and_spread(15, 15), 0, -BAR_HEIGHT), 30, words.format(**ends)),
            (shades(BLUE), 40, _("deeper shade: higher mean")),
        ]


def mean_and_spread(mean: float, spread: float) -> str:
    band = svg.rect(mean - spread, 1.5, 2 * spread, BAR_HEIGHT - 3, BLUE, rx=3)
    return band + svg.rect(mean - 1.25, -2, 2.5, BAR_HEIGHT + 4, svg.INK)


def power_of_ten(value: float) -> int:
    return floor(log10(abs(value)))


def rounded_text(value: float, digits: int) -> str:
    """A number rounded to significant digits. Commas start at 10,000, so that years have none."""
    value = float(f"{value:.{digits}g}")
    return f"{value:z{',' if abs(value) >= 10_000 else ''}.15g}"
