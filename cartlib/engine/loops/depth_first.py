"""The loop over trees and nodes: lesson 4's `grow_tree`, with a stack in place of the recursion.

Only forks are recorded here. level_order.py later works out every node's value and cost.
"""

from typing import Any

from cartlib.engine.loops.arrays import Indices, index
from cartlib.engine.loops.compiling import entry, inlined, spliced
from cartlib.engine.loops.partitions import (
    find_neighbours,
    give_sides,
    partition_entries,
    partition_members,
)
from cartlib.engine.loops.ranking import sample_entries
from cartlib.engine.loops.records import GAP, SUBSET, Growth
from cartlib.engine.loops.search import find_question
from cartlib.engine.loops.summaries import summarise_node
from cartlib.engine.loops.surrogates import find_surrogates
from cartlib.engine.questions import NO_FEATURE, UNKNOWN

CELLS_AT_A_TIME = 2**25
"""After reading about this many cells, the loop gives Python a turn, so that Ctrl+C is heard."""


@entry
def grow_for_a_while(growth: Growth, max_listed: int) -> bool:
    """Are all the trees done? Growth also pauses once over `max_listed` categories are listed."""
    settings, progress, cells = growth.settings, growth.progress, 0
    while cells < CELLS_AT_A_TIME and progress["n_listed"] <= max_listed:
        if not progress["n_waiting"]:
            growth.grown.first_forks[progress["n_trees"]] = progress["n_forks"]
            if progress["n_trees"] == len(growth.samples.counts):
                return True
            begin_tree(growth)
        progress["n_waiting"] -= 1
        tree, node = index(progress["n_trees"] - 1), growth.waiting[index(progress["n_waiting"])]
        start, depth = index(node["start"]), index(node["depth"])
        members = growth.samples.members[tree][start : index(node["stop"])]
        cells += len(members) * settings.max_features
        group, scaled_cost = summarise_node(members, tree, growth)
        if not scaled_cost > 0 or depth >= settings.max_depth:
            continue
        if find_question(start, members, group, scaled_cost, growth):
            middle = start + part_rows(start, members, growth)
            add_fork(start, middle, start + len(members), depth, index(node["parent"]), growth)
    return False


@spliced
def begin_tree(growth: Growth) -> None:
    """Take the next tree's sample of the rows, and put the tree's root on the stack."""
    columns, samples, room, progress = growth.columns, growth.samples, growth.room, growth.progress
    tree, size = progress["n_trees"], 0
    counts, members = samples.counts[tree], samples.members[tree]
    for row in range(len(counts)):
        target, members[index(size)] = room.targets[row], row
        target["weight"], target["n"] = samples.weight[row] * counts[row], counts[row]
        if growth.settings.n_classes:
            target["total"] = target["weight"] * samples.y[row]
        target["label"] = 1.0
        size += counts[row] > 0
    for j in columns.sorted_columns:
        sample_entries(columns.lines[j], counts, columns.sorted_lines[columns.sorted_place[j]])
    for j in range(len(room.drawn)):
        room.drawn[j], room.constant_until[j] = j, 0
    growth.category_room.rhos[0] = 0
    samples.sizes[tree], progress["seed"] = size, samples.seeds[tree]
    push_node(0, size, 0, 0, growth.waiting, progress)
    progress["n_trees"], progress["n_waiting"] = tree + 1, 1  # Even a root of one row is taken.


@spliced
def part_rows(start: int, members: Indices, growth: Growth) -> int:
    """Part a node's members by the next fork's question. Returns how many go left."""
    columns, room, grown = growth.columns, growth.room, growth.grown
    f = index(growth.progress["n_forks"])
    question = grown.questions[f, 0]
    for slot in range(1, grown.questions.shape[1]):
        grown.questions[f, slot]["feature"] = NO_FEATURE
    if question["kind"] == SUBSET:
        for i in range(index(question["low"]), index(question["high"])):
            room.side_of_code[index(grown.listed[i] >> 1)] = grown.listed[i] & 1
    has_surrogates = columns.has_surrogates[index(question["feature"])] and question["kind"] != GAP
    gap_side = UNKNOWN if has_surrogates else grown.forks[f]["default"]
    give_sides(question, start, members, gap_side, False, columns, room.side_of_code, room.side)
    if has_surrogates:
        find_surrogates(start, members, growth)
    find_neighbours(question, start, columns)
    return partition_members(members, room.side, room.spare_rows)


@spliced
def add_fork(start: int, middle: int, stop: int, depth: int, parent: int, growth: Growth) -> None:
    """Keep the next fork, and if its children may ask questions too, put them on the stack."""
    columns, room, progress = growth.columns, growth.room, growth.progress
    forks, f = growth.grown.forks, index(progress["n_forks"])
    forks[f]["middle"], forks[f]["left"], forks[f]["right"] = middle, 0, 0
    progress["n_forks"] = f + 1
    if depth and stop > forks[parent]["middle"]:
        forks[parent]["right"] = f
    elif depth:
        forks[parent]["left"] = f
    if stop - start > 2 and depth + 1 < growth.settings.max_depth:
        for j in columns.sorted_columns:
            if stop > room.constant_until[j]:
                entries = columns.sorted_lines[index(columns.sorted_place[j])][start:stop]
                partition_entries(entries, room.side, room.spare_rows)
        # The children take the node's place on the stack and the next, and both inherit its ρ.
        rhos, top = growth.category_room.rhos, progress["n_waiting"]
        for k in range(rhos.shape[1]):
            rhos[top + 1, k] = rhos[top, k]
        push_node(middle, stop, depth + 1, f, growth.waiting, progress)
        push_node(start, middle, depth + 1, f, growth.waiting, progress)


@inlined
def push_node(start: int, stop: int, depth: int, parent: int, waiting: Any, progress: Any) -> None:
    """Put a node on the stack, unless it has only one row."""
    node = waiting[index(progress["n_waiting"])]
    node["start"], node["stop"], node["depth"], node["parent"] = start, stop, depth, parent
    progress["n_waiting"] += stop - start > 1
