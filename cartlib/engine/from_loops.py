"""From the loops' records of forks, depth first, to a `TreeBatch` of nodes, level by level."""

import numpy as np

from cartlib.engine.batch import TreeBatch
from cartlib.engine.loops import level_order
from cartlib.engine.loops.records import GrownForks, Samples
from cartlib.engine.loops.routing import QuestionArrays
from cartlib.engine.questions import RIGHT, SURROGATES, Forks, Questions
from cartlib.engine.recipe import Recipe


def as_batch(recipe: Recipe, samples: Samples, grown: GrownForks) -> TreeBatch:
    n_classes, criterion = recipe.settings.n_classes, recipe.settings.criterion
    bounds = 2 * grown.first_forks + np.arange(len(grown.first_forks))  # k forks, 2k + 1 nodes.
    size = bounds[-1]
    forks, spans = np.empty(size, np.int32), np.empty((size, 2), np.int32)
    majority = np.empty(size, np.int8)
    level_order.order_nodes(grown, samples.sizes, forks, spans, majority)

    n, weight, impurity = np.empty(size, np.int64), np.empty(size), np.zeros(size)
    value = np.zeros((size, n_classes or 1))
    level_order.add_up_nodes(samples, criterion, bounds, forks, spans, n, weight, impurity, value)
    del spans  # This is when a fit uses the most memory.
    if recipe.unit != 1:
        for weighted in (weight, impurity, value) if n_classes else (weight, impurity):
            weighted *= recipe.unit
    cost = value.sum(axis=1) - value.max(axis=1) if recipe.prune_by_errors else impurity

    neighbours, surrogates = np.empty((grown.first_forks[-1], 2)), None
    splits = questions_in_slots(recipe, grown, forks, 0, 1, neighbours)
    if recipe.settings.one_vs_rest:
        splits.unlisted[:] = RIGHT
    if recipe.has_surrogates.any():
        surrogates = questions_in_slots(recipe, grown, forks, 1, SURROGATES, neighbours[:0])
    asked = Forks(splits, surrogates, majority, neighbours)
    value = value if n_classes else value[:, 0]
    return TreeBatch(n, weight, value, impurity, cost, asked, roots=bounds[:-1])


def questions_in_slots(
    recipe: Recipe,
    grown: GrownForks,
    forks: np.ndarray,
    first_slot: int,
    slots: int,
    neighbours: np.ndarray,
) -> Questions:
    """The questions in some slots of every node. See `copy_questions`."""
    X, questions = recipe.table.X, Questions.blank(len(forks) * slots)
    doubles = X if X.dtype == np.float64 else np.empty((0, 0))
    singles = X if X.dtype == np.float32 else np.empty((0, 0), np.float32)
    questions.listed = np.empty(len(grown.listed), np.int64)
    source = grown, forks, first_slot, slots, doubles, singles, recipe.midpoint, recipe.widens
    n_listed = level_order.copy_questions(*source, QuestionArrays(**vars(questions)), neighbours)
    if n_listed < len(questions.listed):
        questions.listed = questions.listed[:n_listed].copy()
    return questions
