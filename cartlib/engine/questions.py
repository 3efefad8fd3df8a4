"""Many questions side by side in arrays, and how rows answer them."""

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
    """Question q asks whether a feature is at most a threshold, or which side lists its value."""

    feature: np.ndarray
    """(questions,) NO_FEATURE where nothing is asked."""
    threshold: np.ndarray
    """(questions,) NaN unless the feature is numeric."""
    flipped: np.ndarray
    """(questions,) Do the sides swap? Only a surrogate's ever do."""
    unlisted: np.ndarray
    """(questions,) The side of a category that is not listed: RIGHT or UNKNOWN."""
    listed: np.ndarray
    """Each listed category as question·2³² + code·2 + side, sorted: any lookup is one bisection."""

    @classmethod
    def blank(cls, n: int) -> Questions:
        """Room for n questions."""
        feature, unlisted = np.full(n, NO_FEATURE), np.full(n, UNKNOWN, dtype=np.int8)
        return cls(feature, np.full(n, np.nan), np.zeros(n, bool), unlisted, np.zeros(0, np.int64))

    @classmethod
    def join(cls, parts: Sequence[Questions]) -> Questions:
        """These questions, numbered on from one part to the next."""
        firsts = np.cumsum([0] + [len(part.feature) for part in parts])
        return cls(
            np.concatenate([part.feature for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.flipped for part in parts]),
            np.concatenate([part.unlisted for part in parts]),
            np.concatenate([part.listed + (firsts[i] << 32) for i, part in enumerate(parts)]),
        )

    def pruned(self, kept: np.ndarray, asked: np.ndarray) -> Questions:
        """The kept questions, numbered afresh, and blank unless they are still asked."""
        listed = self.listed[asked[self.listed >> 32]]
        return Questions(
            np.where(asked, self.feature, NO_FEATURE)[kept],
            np.where(asked, self.threshold, np.nan)[kept],
            self.flipped[kept],
            self.unlisted[kept],
            listed - ((~kept).cumsum()[listed >> 32] << 32),
        )

    def list_categories(self, q: np.ndarray, codes: np.ndarray, sides: np.ndarray) -> None:
        """Have question q[i] send category codes[i] to sides[i]."""
        self.listed = np.append(self.listed, (q << 32) + 2 * codes + sides)
        self.listed.sort()

    def categories(self, q: int, side: int) -> np.ndarray:
        """The codes that one question lists on this side."""
        start, stop = self.listed.searchsorted([q << 32, (q + 1) << 32])
        entries = self.listed[start:stop] - (q << 32)
        return entries[entries % 2 == side] // 2

    def sides(self, q: np.ndarray, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Where question q[i] sends row rows[i] of X: LEFT, RIGHT or UNKNOWN."""
        feature, threshold = self.feature[q], self.threshold[q]
        x = X.take(rows * X.shape[1] + feature)
        known = (feature != NO_FEATURE) & ~np.isnan(x)
        sides = ((x > threshold) ^ self.flipped[q]).view(np.int8)
        if len(self.listed):
            i = (known & np.isnan(threshold)).nonzero()[0]
            wanted = (q[i] << 32) + 2 * x[i].astype(np.int64)
            side = self.listed.take(self.listed.searchsorted(wanted), mode="clip") - wanted
            sides[i] = np.where((side == LEFT) | (side == RIGHT), side, self.unlisted[q[i]])
        sides[~known] = UNKNOWN
        return sides


@dataclass
class Forks:
    """How each node sends a row on: by its split, else by a surrogate, else with the majority."""

    splits: Questions
    """One for each node."""
    surrogates: Questions | None
    """SURROGATES for each node, the best first. None if the training table had no gaps."""
    majority: np.ndarray
    """(nodes,) The side that more of the training rows without a gap took."""

    @classmethod
    def join(cls, parts: Sequence[Forks]) -> Forks:
        """These nodes, numbered on from one part to the next."""
        surrogates = [part.surrogates for part in parts if part.surrogates]
        return cls(
            Questions.join([part.splits for part in parts]),
            Questions.join(surrogates) if surrogates else None,
            np.concatenate([part.majority for part in parts]),
        )

    def pruned(self, kept: np.ndarray, asked: np.ndarray) -> Forks:
        """The kept nodes, numbered afresh, with no questions but at those that still ask."""
        surrogates = self.surrogates and self.surrogates.pruned(
            kept.repeat(SURROGATES), asked.repeat(SURROGATES)
        )
        return Forks(self.splits.pruned(kept, asked), surrogates, self.majority[kept])

    def sides(self, nodes: np.ndarray, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Where nodes[i] sends row rows[i] of X: LEFT or RIGHT."""
        return self.settle(self.splits.sides(nodes, X, rows), nodes, X, rows)

    def settle(
        self, sides: np.ndarray, nodes: np.ndarray, X: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """Fill in the sides that the splits left UNKNOWN."""
        i = (sides == UNKNOWN).nonzero()[0]
        for rank in range(SURROGATES):
            if self.surrogates and len(i):
                sides[i] = self.surrogates.sides(nodes[i] * SURROGATES + rank, X, rows[i])
                i = i[sides[i] == UNKNOWN]
        sides[i] = self.majority[nodes[i]]
        return sides
