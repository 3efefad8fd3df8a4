"""Making the arrays that loops/records.py describes, and running the loops on them."""

import numpy as np

from cartlib.engine.loops import records
from cartlib.engine.loops.depth_first import grow_for_a_while
from cartlib.engine.loops.sorting import MAX_DIGIT_BITS
from cartlib.engine.loops.subsets import MAX_EXHAUSTIVE
from cartlib.engine.questions import SURROGATES
from cartlib.engine.recipe import Recipe
from cartlib.engine.settings import ENTROPY
from cartlib.ties import TOLERANCE

MAX_BINS = 2**17
"""More bins would not stay in the processor's cache, and sorting a node's rows would be quicker."""
MAX_PLAIN_CATEGORIES = 32
"""The means of a column with more categories than this are shrunk. See loops/shrinking.py."""


def run_loops(
    recipe: Recipe, counts: np.ndarray, seeds: list[int]
) -> tuple[records.Samples, records.GrownForks]:
    """Grow a tree for each line of `counts`. The room that the loops worked in is then freed."""
    (n_trees, n), totals = counts.shape, counts @ recipe.scaled_weight
    samples = records.Samples(
        recipe.y,
        recipe.scaled_weight,
        counts,
        members=np.empty(counts.shape, np.uint32),
        sizes=np.empty(n_trees, np.int64),
        seeds=np.array(seeds, np.int64),
        min_weights=recipe.min_share * totals * (1 - TOLERANCE),
    )
    slots = 1 + SURROGATES if recipe.has_surrogates.any() else 1
    most_in_a_node = slots * min(n + 1, recipe.table.max_categories)  # Of listed categories.
    grown = records.GrownForks(
        forks=np.empty(counts.size, records.FORK),
        questions=np.empty((counts.size, slots), records.QUESTION),
        first_forks=np.empty(n_trees + 1, np.int64),
        listed=np.empty(most_in_a_node + slots * counts.size if most_in_a_node else 0, np.int32),
    )
    waiting = np.empty(min(n // 2, recipe.settings.max_depth) + 2, records.WAITING_NODE)
    columns, tally_room = ranked_columns(recipe), new_tally_room(recipe)
    growth = records.Growth(
        recipe.settings,
        columns,
        samples,
        tally_room,
        new_category_room(recipe, len(waiting), int(columns.shrunk_place.max()) + 1),
        new_node_room(recipe, totals.max(), tally_room.spare),
        grown,
        waiting,
        progress=np.zeros(1, records.PROGRESS)[0],
    )
    while not grow_for_a_while(growth, max_listed := len(grown.listed) - most_in_a_node):
        if growth.progress["n_listed"] > max_listed:
            grown = grown._replace(listed=np.tile(grown.listed, 2))
            growth = growth._replace(grown=grown)
    if recipe.only_once:
        del recipe.table.lines
    return samples, grown._replace(listed=grown.listed[: growth.progress["n_listed"]])


def ranked_columns(recipe: Recipe) -> records.RankedColumns:
    table, n = recipe.table, len(recipe.y)
    kept_sorted, sorted_place = table.is_sorted.nonzero()[0], np.full(len(table.lines), -1)
    if recipe.only_once:  # The table's own lines are partitioned, in place of a copy.
        sorted_place[kept_sorted], sorted_lines = kept_sorted, table.lines
    else:
        sorted_place[kept_sorted] = np.arange(len(kept_sorted))
        sorted_lines = np.empty((len(kept_sorted), n), np.uint32)
    n_examples = np.where(table.is_sorted | table.categorical, 0, table.n_values)
    is_shrunk = table.categorical & (table.n_values > MAX_PLAIN_CATEGORIES) & recipe.shrinks
    return records.RankedColumns(
        table.lines,
        kept_sorted,
        sorted_lines,
        sorted_place,
        n_ranks=table.n_values + table.has_gaps,
        gap_rank=np.where(table.is_sorted, n, table.n_values),
        examples=table.examples,
        first_example=n_examples.cumsum() - n_examples,
        is_categorical=table.categorical,
        shrunk_place=np.where(is_shrunk, is_shrunk.cumsum() - 1, -1),
        has_surrogates=recipe.has_surrogates,
    )


def new_tally_room(recipe: Recipe) -> records.TallyRoom:
    table, n = recipe.table, len(recipe.y)
    most_ranks = int(table.n_values[~table.is_sorted].max(initial=0)) + 1
    # A rank has a bin for each class, or else for each of four lanes.
    n_bins = min(most_ranks << max(recipe.settings.n_classes - 1, 3).bit_length(), MAX_BINS)
    bins = empty_tallies(n_bins)
    bins.view(float)[:] = 0
    return records.TallyRoom(
        tallies=empty_tallies(n + 1),
        keys=np.empty(n + 1, np.int64),
        bins=bins,
        marks=np.zeros(n_bins // 64 + 1, np.int64),
        coarse_marks=np.zeros(n_bins // 64**2 + 1, np.int64),
        # With no ranked column, no keys are sorted, and this is only `NodeRoom.spare_rows`.
        spare=np.empty(n if most_ranks > 1 else n // 2 + 1, np.int64),
        buckets=np.empty(2**MAX_DIGIT_BITS, np.int64),
    )


def new_category_room(recipe: Recipe, n_waiting: int, n_shrunk: int) -> records.CategoryRoom:
    n_categories = recipe.table.max_categories
    n = len(recipe.y) if n_categories else 0
    return records.CategoryRoom(
        runs=np.empty(min(n, n_categories), records.RUN),
        order=np.empty(min(n, n_categories), np.int64),
        tallies=empty_tallies(n),
        keys=np.empty(n, np.int64),
        by_code=np.zeros((n_categories + 1, 3)),
        rhos=np.empty((n_waiting, n_shrunk)),
        by_class=np.empty((MAX_EXHAUSTIVE, recipe.settings.n_classes + 1)),
    )


def new_node_room(recipe: Recipe, max_weight: float, spare: np.ndarray) -> records.NodeRoom:
    """`max_weight` is the weight of the heaviest sample. Partitions borrow sorting's `spare`."""
    (n, n_columns), n_classes = recipe.table.X.shape, recipe.settings.n_classes
    entropy_terms = np.empty(0)
    if recipe.settings.criterion == ENTROPY and recipe.has_whole_weights:
        x = np.arange(max_weight + 1)
        entropy_terms = x * np.log2(np.maximum(x, 1))
    return records.NodeRoom(
        targets=empty_tallies(n),
        votes=empty_tallies(n if recipe.has_surrogates.any() else 0),
        side=np.empty(n, np.int8),
        side_of_code=np.zeros(recipe.table.max_categories + 1, np.int8),
        spare_rows=spare.view(np.uint32),
        drawn=np.empty(n_columns, np.int64),
        constant_until=np.empty(n_columns, np.int64),
        candidates=np.empty(n_columns, records.CANDIDATE),
        present=np.empty(n_classes, np.int64),
        class_place=np.full(n_classes, -1),
        class_weights=np.zeros((3, n_classes + 1)),
        entropy_terms=entropy_terms,
    )


def empty_tallies(n: int) -> np.ndarray:
    """Tallies that each lie within one line of the processor's cache, as `np.empty`'s might not."""
    size = records.TALLY.itemsize
    raw = np.empty((n + 1) * size, np.uint8)
    return np.ndarray(n, records.TALLY, raw, offset=-raw.ctypes.data % size)
