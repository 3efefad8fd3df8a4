"""Small stories for problems' tables, in the current language. All the data is made up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from cartlib.i18n import _


@dataclass(frozen=True)
class StoryColumn:
    name: str
    values: Sequence[Any]
    """The possible values. Never sort words: their order depends on the language."""
    lowers_target: bool = False
    """Would a larger value in this column suggest a smaller target?"""


@dataclass(frozen=True)
class Story:
    text: str
    features: list[StoryColumn]
    target: StoryColumn

    def table(self, *columns: Sequence[Any]) -> list[list[Any]]:
        """A heading and numbered rows, from the first features' columns and then the target's."""
        heading = [_("row"), *self.names[: len(columns) - 1], self.target.name]
        return numbered_table(heading, *columns)

    def followed_by(self, task: str, **fields: Any) -> str:
        """The story's text and then the task, whose field {target} is the target's name."""
        return f"{self.text} {task.format(target=self.target.name, **fields)}"

    def row_in_words(self, row: Sequence[Any]) -> str:
        pairs = zip(self.names, row, strict=True)
        return _(" and ").join(f"{name} = {value}" for name, value in pairs)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def select(self, *features: int) -> "Story":
        """The story with only these features, in this order."""
        return replace(self, features=[self.features[j] for j in features])


def numbered_table(heading: Sequence[str], *columns: Iterable[Any]) -> list[list[Any]]:
    """A heading over these columns, and over a first column that numbers the rows from 1."""
    return [list(heading), *([k, *row] for k, row in enumerate(zip(*columns, strict=True), 1))]


def class_story(rng: Random) -> Story:
    """A feature of three values and two of two, and the classes yes and no."""
    return mixed_class_story(rng).select(0, 1, 2)


def mixed_class_story(rng: Random) -> Story:
    """The features of `class_story`, and then one of small whole numbers."""
    yes_no = [_("yes"), _("no")]
    stories = [
        Story(
            _("A running club notes on which days its evening run took place."),
            [
                StoryColumn(_("weather"), [_("sunny"), _("cloudy"), _("rainy")]),
                StoryColumn(_("windy"), yes_no),
                StoryColumn(_("weekend"), yes_no),
                StoryColumn(_("sign-ups"), range(3, 13)),
            ],
            StoryColumn(_("ran"), yes_no),
        ),
        Story(
            _("A gardener notes which seedlings came into flower."),
            [
                StoryColumn(_("soil"), [_("sand"), _("loam"), _("clay")]),
                StoryColumn(_("shaded"), yes_no),
                StoryColumn(_("fertilised"), yes_no),
                StoryColumn(_("hours of sun"), range(2, 11)),
            ],
            StoryColumn(_("flowered"), yes_no),
        ),
        Story(
            _("A library notes which books came back late."),
            [
                StoryColumn(_("genre"), [_("novel"), _("textbook"), _("comic")]),
                StoryColumn(_("thick"), yes_no),
                StoryColumn(_("renewed"), yes_no),
                StoryColumn(_("books borrowed"), range(1, 10)),
            ],
            StoryColumn(_("overdue"), yes_no),
        ),
        Story(
            _("A gym notes which members stayed for a second year."),
            [
                StoryColumn(_("usual visit"), [_("morning"), _("noon"), _("evening")]),
                StoryColumn(_("lives near"), yes_no),
                StoryColumn(_("has a coach"), yes_no),
                StoryColumn(_("visits a month"), range(2, 13)),
            ],
            StoryColumn(_("stayed"), yes_no),
        ),
    ]
    return rng.choice(stories)


def three_class_story(rng: Random) -> Story:
    """A feature that is yes or no, and three classes."""
    yes_no = [_("yes"), _("no")]
    stories = [
        Story(
            _("An office notes how each of its staff came to work."),
            [StoryColumn(_("lives near"), yes_no)],
            StoryColumn(_("travelled"), [_("on foot"), _("by bike"), _("by bus")]),
        ),
        Story(
            _("A café notes what each customer drank."),
            [StoryColumn(_("weekend"), yes_no)],
            StoryColumn(_("drink"), [_("tea"), _("coffee"), _("juice")]),
        ),
        Story(
            _("A birdwatcher notes which bird nested in each box."),
            [StoryColumn(_("shaded"), yes_no)],
            StoryColumn(_("bird"), [_("sparrow"), _("myna"), _("chickadee")]),
        ),
    ]
    return rng.choice(stories)


def number_story(rng: Random) -> Story:
    """Two features and a target, all small whole numbers."""
    return mixed_number_story(rng).select(0, 1)


def mixed_number_story(rng: Random) -> Story:
    """The features of `number_story`, and then one of three categories."""
    stories = [
        Story(
            _("A courier notes how long each delivery took."),
            [
                StoryColumn(_("distance (km)"), range(1, 10)),
                StoryColumn(_("floor"), range(1, 10)),
                StoryColumn(_("weather"), [_("sunny"), _("cloudy"), _("rainy")]),
            ],
            StoryColumn(_("minutes"), range(5, 21)),
        ),
        Story(
            _("A grower notes how many tomatoes each plant bore."),
            [
                StoryColumn(_("hours of sun"), range(2, 11)),
                StoryColumn(_("litres of water"), range(1, 10)),
                StoryColumn(_("soil"), [_("sand"), _("loam"), _("clay")]),
            ],
            StoryColumn(_("tomatoes"), range(1, 17)),
        ),
        Story(
            _("A stall notes how many bowls of soup it sold each day."),
            [
                StoryColumn(_("hours open"), range(2, 11)),
                StoryColumn(_("hours of rain"), range(9), lowers_target=True),
                StoryColumn(_("site"), [_("park"), _("station"), _("market")]),
            ],
            StoryColumn(_("bowls"), range(3, 19)),
        ),
        Story(
            _("A tutor notes each pupil's score in a quiz."),
            [
                StoryColumn(_("hours of study"), range(1, 10)),
                StoryColumn(_("days absent"), range(9), lowers_target=True),
                StoryColumn(_("lesson time"), [_("morning"), _("noon"), _("evening")]),
            ],
            StoryColumn(_("score"), range(5, 21)),
        ),
    ]
    return rng.choice(stories)
