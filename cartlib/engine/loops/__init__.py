"""The loops that numba compiles. Importing this package compiles them, or loads them from a cache.

To grow a tree, in the order to read them:

records       the arrays that the loops work on, and the words for their parts
scans         the best cut of some sorted tallies: lesson 10's `scan_losses`
tallies       a node's rows, added up by their values in one column
subsets       the best set of categories
shrinking     how far to believe a column of many categories
summaries     a node's targets, in the form that the scans take
search        a node's best question, over the columns that the node tries
partitions    parting a node's rows by its question
surrogates    the questions that stand in for the best one when a value is missing
depth_first   the loop over trees and nodes: lesson 4's `grow_tree`
level_order   copying the grown trees into arrays that go level by level

Before and after growing:

ranking       ranking each column of the table
routing       taking new rows to their leaves
links         the strength of each link, and each node's loss on held-out rows

Tools: arrays (types), compiling (decorators and the cache), instructions, randomness and sorting.

The loops allocate nothing: Python hands them their results to fill in, and *room* to work in. They
hold no lock, so threads run them side by side. To step through them as plain Python, set
NUMBA_DISABLE_JIT=1.
"""

from cartlib.engine.loops import depth_first, level_order, links, randomness, ranking, routing
from cartlib.engine.loops.compiling import compile_entries

__all__ = ["depth_first", "level_order", "links", "randomness", "ranking", "routing"]

compile_entries()
