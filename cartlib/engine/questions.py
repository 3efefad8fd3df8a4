"""Many questions side by side in arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

LEFT, RIGHT, UNKNOWN = 0, 1, -1
NO_FEATURE = -1
SURROGATES = 5
"""How many surrogates a node keeps."""


@dataclass
class Questions:
    """Question q asks whether a feature is missing, at most a threshold, or listed on a side."""

    feature: np.ndarray
    """(questions,) NO_FEATURE where nothing is asked."""
    threshold: np.ndarray
    """(questions,) NaN unless the feature is numeric."""
    flipped: np.ndarray
    """(questions,) Do the values up to the threshold go right? Only in a surrogate can they."""
    unlisted: np.ndarray
    """(questions,) The side of a category that is not listed: RIGHT or UNKNOWN."""
    listed: np.ndarray
    """Each listed category as question·2³² + code·2 + side, sorted: any lookup is one bisection."""
    asks_gap: np.ndarray
    """(questions,) Does the question ask whether the value is missing? Then a gap goes left."""

    @classmethod
    def blank(cls, size: int) -> Questions:
        """Questions that ask nothing."""
        feature, threshold = np.full(size, NO_FEATURE, np.int64), np.full(size, np.nan)
        flipped, asks_gap = np.zeros(size, bool), np.zeros(size, bool)
        unlisted = np.full(size, UNKNOWN, np.int8)
        return cls(feature, threshold, flipped, unlisted, np.zeros(0, np.int64), asks_gap)

    @classmethod
    def joined(cls, parts: Sequence[Questions]) -> Questions:
        """The questions of one part after another."""
        starts = np.cumsum([0, *(len(part.feature) for part in parts[:-1])])
        arrays = [
            vars(part) | {"listed": part.listed + (start << 32)}
            for part, start in zip(parts, starts, strict=True)
        ]
        return cls(**{name: np.concatenate([each[name] for each in arrays]) for name in arrays[0]})

    def pruned(self, kept: np.ndarray, asked: np.ndarray) -> Questions:
        """The kept questions, numbered afresh, and blank unless they are still asked."""
        listed = self.listed[asked[self.listed >> 32]]
        return Questions(
            np.where(asked, self.feature, NO_FEATURE)[kept],
            np.where(asked, self.threshold, np.nan)[kept],
            self.flipped[kept],
            self.unlisted[kept],
            listed - ((~kept).cumsum()[listed >> 32] << 32),
            (asked & self.asks_gap)[kept],
        )

    def categories(self, q: int, side: int) -> np.ndarray:
        """The codes that one question lists on this side."""
        start, stop = self.listed.searchsorted([q << 32, (q + 1) << 32])
        entries = self.listed[start:stop] - (q << 32)
        return entries[entries % 2 == side] // 2

    def side(self, q: int, row: np.ndarray) -> int:
        """Where one question sends an encoded row: LEFT, RIGHT or UNKNOWN."""
        x = row[self.feature[q]]
        if self.asks_gap[q]:
            return LEFT if np.isnan(x) else RIGHT
        if np.isnan(x):
            return UNKNOWN
        if not np.isnan(self.threshold[q]):
            return int((x > self.threshold[q]) ^ self.flipped[q])
        sides = (side for side in (LEFT, RIGHT) if x in self.categories(q, side))
        return next(sides, int(self.unlisted[q]))

    def between(self, start: int, stop: int) -> Questions:
        """A stretch of the questions, numbered from 0."""
        first, last = self.listed.searchsorted([start << 32, stop << 32])
        part, listed = slice(start, stop), self.listed[first:last] - (start << 32)
        asked = self.feature[part], self.threshold[part], self.flipped[part], self.unlisted[part]
        return Questions(*asked, listed, self.asks_gap[part])


@dataclass
class Forks:
    """How each node sends a row on: by its split, else by a surrogate, else with the majority."""

    splits: Questions
    """A split for each node."""
    surrogates: Questions | None
    """SURROGATES for each node, the best first. None if no node has any."""
    majority: np.ndarray
    """(nodes,) The default side, which most of the training rows without a gap took. In a forest
    without surrogates, a node that had gaps has the side on which they gained most instead."""
    neighbours: np.ndarray
    """(inner nodes, 2) The training values on either side of each threshold, between which the
    threshold may be rounded for show. NaN if there is no threshold, or they are not known."""

    @classmethod
    def joined(cls, parts: Sequence[Forks]) -> Forks:
        """The nodes of one part after another."""
        splits, surrogates = Questions.joined([part.splits for part in parts]), None
        if any(part.surrogates for part in parts):
            surrogates = Questions.joined(
                [p.surrogates or Questions.blank(SURROGATES * len(p.majority)) for p in parts]
            )
        majority = np.concatenate([part.majority for part in parts])
        return cls(splits, surrogates, majority, np.concatenate([p.neighbours for p in parts]))

    def between(self, nodes: slice, inner: slice) -> Forks:
        """A stretch of the nodes, numbered from 0. `inner` is the same stretch of inner nodes."""
        surrogates = self.surrogates and self.surrogates.between(
            nodes.start * SURROGATES, nodes.stop * SURROGATES
        )
        splits = self.splits.between(nodes.start, nodes.stop)
        return Forks(splits, surrogates, self.majority[nodes], self.neighbours[inner])

    def pruned(self, kept: np.ndarray, asked: np.ndarray) -> Forks:
        """The kept nodes, numbered afresh. Only the nodes that still ask keep their questions."""
        surrogates = self.surrogates and self.surrogates.pruned(
            kept.repeat(SURROGATES), asked.repeat(SURROGATES)
        )
        neighbours = self.neighbours[asked[self.splits.feature != NO_FEATURE]]
        return Forks(self.splits.pruned(kept, asked), surrogates, self.majority[kept], neighbours)
