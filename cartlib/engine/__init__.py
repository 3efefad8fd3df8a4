"""CART on arrays of numbers: the lessons' trees, grown by plain loops that numba compiles.

What a grown tree is:

questions   many questions in arrays, and how a node sends a row on
batch       several trees in one set of arrays, and the way from their roots to their leaves
tree        one tree, which is a batch of one
packing     a batch in few bytes, for a pickle

How trees are grown:

table       the training rows, with each column ranked once
settings    the limits and options that the loops read
recipe      all that decides a tree: the table, the targets, the weights and the settings
growing     from a recipe to a batch of trees, in three steps:
to_loops      making the arrays that the loops work on
loops/        the compiled part, which has its own guide. Start at scans.py, from lesson 10
from_loops    turning the loops' records into a batch

How a tree is pruned:

pruning     the weakest-link sequence
validation  each subtree's loss on held-out rows

Importing `loops` loads numba, so `loops`, `to_loops` and `from_loops` are imported only inside the
functions that need them.
"""
