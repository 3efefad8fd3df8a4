"""The rows on which each tree of a forest is grown."""

from dataclasses import dataclass, replace

import numpy as np

from cartlib.engine.recipe import Recipe

MAX_THINNING = 4
"""Class weights shrink a sample to no less than about 1 / MAX_THINNING of the table."""


@dataclass(frozen=True)
class Bootstrap:
    """Draws rows with equal chances, and then drops some of the light rows.

    A full tree's leaves are pure, so weights alone hardly change its predictions. A light class
    must really have fewer rows, so that the heavy class gets the room between them.
    """

    rows: np.ndarray
    """The numbers of the rows that have any weight."""
    chances: np.ndarray | None = None
    """(rows,) The chance that a draw of each row is kept, unless all draws are kept."""
    cases: np.ndarray | None = None
    """(rows,) In a table of counts, the cases that each row stands for. They are drawn singly."""

    def sample(self, seed: int) -> np.ndarray:
        """The numbers of one tree's rows, each as often as it was drawn."""
        times = self.draw([seed])[0][0]
        return self.rows.repeat(times.astype(np.int64))

    def draw(self, seeds: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """(trees, rows) How often each row is in each sample, and whether it is out of bag."""
        from cartlib.engine.loops import randomness

        n = len(self.rows)
        times, is_out = np.zeros((len(seeds), n)), np.empty((len(seeds), n), bool)
        randomness.draw_rows(np.array(seeds, np.int64), times)
        if self.chances is None and self.cases is None:
            return times, times == 0
        for tree, rng in enumerate(map(np.random.default_rng, seeds)):
            if self.cases is not None:
                times[tree] = rng.multinomial(self.cases.sum(), self.cases / self.cases.sum())
            if self.chances is not None:
                kept = rng.binomial(times[tree].astype(np.int64), self.chances)
                times[tree] = kept if kept.any() else times[tree]
            # A row of several cases is out of bag if no draw has hit its first case.
            missing = 0.0 if self.cases is None else 1 - 1 / self.cases
            is_out[tree] = rng.random(n) < missing ** times[tree]
        return times, is_out

    def counts(self, seeds: list[int], count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Like `draw`, for all rows of the table, where one draw counts a row `count` times."""
        times, is_out = drawn = self.draw(seeds)
        if len(self.rows) < len(count):
            times, is_out = (np.zeros((len(seeds), len(count)), part.dtype) for part in drawn)
            times[:, self.rows], is_out[:, self.rows] = drawn
        if self.cases is None:
            times *= count
        return times, is_out


def plan_samples(recipe: Recipe) -> tuple[Bootstrap, Recipe]:
    """How to draw the samples, and a recipe in which the light rows weigh more for being fewer."""
    rows = recipe.count.nonzero()[0]
    if recipe.settings.counts_cases:  # A draw takes one case, and otherwise all copies of a row.
        cases, per_draw = recipe.count[rows].astype(np.int64), np.ones(len(recipe.y))
    else:
        cases, per_draw = None, np.maximum(recipe.count, 1)
    weight = (recipe.weight * per_draw)[rows]
    labels = recipe.y[rows].astype(int) if recipe.settings.n_classes else None
    full = full_weight(weight, labels)
    if weight.min() >= full:
        return Bootstrap(rows, None, cases), recipe
    heavier = replace(recipe, weight=np.maximum(recipe.weight, full / per_draw))
    return Bootstrap(rows, np.minimum(weight / full, 1), cases), heavier


def full_weight(weight: np.ndarray, labels: np.ndarray | None) -> float:
    """A drawn row of this weight or more is always kept. A lighter row, if kept, weighs this."""
    if np.ptp(weight) == 0:
        return weight[0]
    if labels is None:
        return weight.mean()
    class_means = np.bincount(labels, weight) / np.maximum(np.bincount(labels), 1)
    return min(class_means.max(), MAX_THINNING * weight.mean())
