"""The best set of categories to send left.

The tallies of one category are a *run*. Like a scan, each search here takes a bar and returns a
`Cut`. If the cut has passed the bar, the search leaves each run's side in the run's record.
"""

from math import inf

from cartlib.engine.loops.arrays import Floats, FloatTable, Indices, Ints, index
from cartlib.engine.loops.compiling import inlined, loop, spliced
from cartlib.engine.loops.instructions import copy_tally
from cartlib.engine.loops.records import SUBSET, Growth, Runs, Tallies, rank_of, set_question
from cartlib.engine.loops.scans import (
    NO_CUT,
    Cut,
    RowGroup,
    class_term,
    cost_from_terms,
    is_allowed,
    scan_tallies,
)
from cartlib.engine.loops.shrinking import belief, correlation, share_of_gain_kept
from cartlib.engine.loops.sorting import MAX_BY_INSERTION, sort_by_insertion, sort_keys
from cartlib.engine.questions import LEFT, RIGHT
from cartlib.engine.settings import SQUARED_ERROR

MAX_EXHAUSTIVE = 10
"""With three classes or more, a node with up to this many categories tries every subset."""
NO_CLASS = -1


@spliced
def search_subsets(
    j: int,
    known: int,
    members: Indices,
    may_shrink: bool,
    bar: float,
    group: RowGroup,
    growth: Growth,
) -> Cut:
    """Search column j's first `known` tallies. A subset that passes the bar becomes the split."""
    settings, columns, progress = growth.settings, growth.columns, growth.progress
    tallies, keys = growth.tally_room.tallies[:known], growth.tally_room.keys[:known]
    room, label = growth.category_room, NO_CLASS
    if group.criterion != SQUARED_ERROR:  # A mean is then the share of one class against the rest.
        label = 1 if settings.n_classes == 2 else heaviest_class(group.classes, growth.room.present)
    n_runs, mean = find_runs(tallies, keys, label, room.runs)
    runs, rho, row_weight = room.runs[:n_runs], 1.0, 1.0
    if may_shrink and columns.shrunk_place[j] >= 0 and n_runs > 1:
        rhos, k = room.rhos[progress["n_waiting"]], columns.shrunk_place[j]
        rows = members, columns.lines[j], columns.gap_rank[j], growth.room.targets
        rho, row_weight = correlation(
            *rows, label, mean, settings.counts_cases, room.by_code, rhos[k]
        )
        rhos[k] = max(rhos[k], rho)

    if n_runs < 2 or rho == 0:
        cut = Cut(bar, NO_CUT, 0.0)
    elif settings.one_vs_rest:
        cut = best_single_category(tallies, keys, runs, bar, group)
    elif settings.n_classes > 2 and label != NO_CLASS and n_runs <= MAX_EXHAUSTIVE and rho == 1:
        cut = best_of_all_subsets(tallies, keys, runs, bar, group, room.by_class)
    else:
        order_by_means(runs, mean, rho, row_weight, growth)
        cut = best_cut_in_order(runs, mean, rho < 1, bar, group, growth)

    if cut.last != NO_CUT:
        grown, first = growth.grown, index(progress["n_listed"])
        set_question(grown.questions[progress["n_forks"], 0], j, SUBSET, first, first + n_runs)
        for r in range(n_runs):
            grown.listed[first + r] = 2 * rank_of(keys[index(runs[r]["start"])]) + runs[r]["side"]
    return cut


@loop
def heaviest_class(classes: Floats, present: Ints) -> int:
    """The heaviest class's place among the node's classes. A tie goes to the smallest label."""
    best = 0
    for k in range(len(classes)):
        if classes[k] > classes[best] or (
            classes[k] == classes[best] and present[k] < present[best]
        ):
            best = k
    return best


@inlined
def find_runs(tallies: Tallies, keys: Ints, label: int, runs: Runs) -> tuple[int, float]:
    """Fill in each run's bounds and sums. Returns how many runs there are, and their mean target.

    Unless `label` is NO_CLASS, the target is 1 for that class, and 0 for the other classes.
    """
    r, start, weight, total, all_weight, all_total = 0, 0, 0.0, 0.0, 0.0, 0.0
    for i in range(len(keys)):
        w = tallies[i]["weight"]
        more = tallies[i]["total"] if label == NO_CLASS else w * (index(keys[i]) == label)
        is_new = rank_of(keys[i]) != rank_of(keys[max(i - 1, 0)])
        r, start = index(r + is_new), i if is_new else start
        weight, total = (0.0 if is_new else weight) + w, (0.0 if is_new else total) + more
        run = runs[r]
        run["start"], run["stop"], run["weight"], run["total"] = start, i + 1, weight, total
        all_weight, all_total = all_weight + w, all_total + more
    return r + 1, all_total / all_weight


@spliced
def order_by_means(runs: Runs, mean: float, rho: float, row_weight: float, growth: Growth) -> None:
    """Fill in `CategoryRoom.order`. If ρ is under 1, each run's mean is shrunk towards `mean`."""
    order = growth.category_room.order[: len(runs)]
    for r in range(len(runs)):
        run = runs[r]
        own = run["total"] / run["weight"]  # A mean target lies within ±1.
        if rho < 1:
            run["belief"] = kept = belief(run["weight"] / row_weight, rho)
            own = mean + kept * (own - mean) if kept >= growth.settings.least_belief else mean
        order[r] = int((own + 1) * 2**29 + 0.5) << 32 | r  # Rounded, so that ties stay ties.
    if len(runs) <= MAX_BY_INSERTION:  # Most nodes have few categories, and are spared a call.
        sort_by_insertion(order)
    else:
        sort_keys(order, growth.tally_room.spare, growth.tally_room.buckets)


@spliced
def best_cut_in_order(
    runs: Runs, mean: float, is_shrunk: bool, bar: float, group: RowGroup, growth: Growth
) -> Cut:
    """For regression and two classes, the best subset is some of the runs with the lowest means.

    Runs whose shrunk means are equal get one rank, and so stay together.
    """
    room, source = growth.category_room, growth.tally_room
    order, size = room.order[: len(runs)], 0
    for place in range(len(runs)):
        run, rank = runs[index(order[place])], rank_of(order[place]) if is_shrunk else place
        for i in range(index(run["start"]), index(run["stop"])):
            copy_tally(room.tallies, size, source.tallies, i)
            room.keys[index(size)], size = rank << 32 | index(source.keys[i]), size + 1
    cut = scan_tallies(room.tallies[:size], room.keys[:size], 0, size - 1, bar, group)
    if cut.last == NO_CUT:
        return cut
    size = n_left = 0
    for place in range(len(runs)):
        run = runs[index(order[place])]
        run["side"], n_left = size > cut.last, n_left + (size <= cut.last)
        size += run["stop"] - run["start"]
    if is_shrunk:
        gain = (cut.bar - group.tolerance) * share_of_gain_kept(runs, order, n_left, mean)
        if not gain > max(bar, group.tolerance):
            return Cut(bar, NO_CUT, 0.0)
        return Cut(gain + group.tolerance, cut.last, cut.left_weight)
    return cut


@loop
def best_single_category(
    tallies: Tallies, keys: Ints, runs: Runs, bar: float, group: RowGroup
) -> Cut:
    """One category against the rest. Two categories make one question, about the later of them."""
    best = Cut(bar, NO_CUT, 0.0)
    for r in range(1 if len(runs) == 2 else 0, len(runs)):
        cut = scan_tallies(
            tallies, keys, index(runs[r]["start"]), index(runs[r]["stop"]), best.bar, group
        )
        if cut.last != NO_CUT:
            best = Cut(cut.bar, r, cut.left_weight)
    for r in range(len(runs)):
        runs[r]["side"] = LEFT if r == best.last else RIGHT
    return best


@loop
def best_of_all_subsets(
    tallies: Tallies, keys: Ints, runs: Runs, bar: float, group: RowGroup, by_class: FloatTable
) -> Cut:
    """Try every subset that lacks the last category. Bit r of 1, 2, 3, … sends run r left."""
    left, n_classes = group.left_classes, len(group.classes)
    for r in range(len(runs)):
        by_class[r, : n_classes + 1] = 0
        for i in range(runs[r]["start"], runs[r]["stop"]):
            by_class[r, index(keys[i])] += tallies[i]["weight"]
            by_class[r, n_classes] += tallies[i]["n"]
    whole, best = cost_from_terms(group.weight, group.total, group), Cut(bar, NO_CUT, 0.0)
    for bits in range(1, 1 << (len(runs) - 1)):
        # `left` is the sum of the runs whose bits are set. Counting up by one clears some low
        # bits, and sets the next.
        for r in range(len(runs)):
            is_set = bits >> r & 1
            for k in range(n_classes + 1):
                left[k] += by_class[r, k] if is_set else -by_class[r, k]
            if is_set:
                break
        both, left_weight = cost_of_sides(left, group)
        if whole - both > best.bar and is_allowed(left[n_classes], left_weight, group):
            best = Cut(whole - both + group.tolerance, bits, left_weight)
    left[: n_classes + 1] = 0
    for r in range(len(runs)):
        runs[r]["side"] = LEFT if best.last >> r & 1 else RIGHT
    return best


@inlined
def cost_of_sides(left: Floats, group: RowGroup) -> tuple[float, float]:
    """What the two sides cost together, and what the left side weighs."""
    left_weight = left_terms = right_weight = right_terms = 0.0
    for k in range(len(group.classes)):
        on_left, on_right = max(left[k], 0.0), max(group.classes[k] - left[k], 0.0)
        left_weight += on_left
        right_weight += on_right
        left_terms += class_term(on_left, group.criterion, group.entropy_terms)
        right_terms += class_term(on_right, group.criterion, group.entropy_terms)
    if not min(left_weight, right_weight) > 0:
        return inf, left_weight
    left_cost = cost_from_terms(left_weight, left_terms, group)
    return left_cost + cost_from_terms(right_weight, right_terms, group), left_weight
