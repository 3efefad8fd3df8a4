"""CART on arrays of numbers: the lessons' trees, grown a whole level at a time.

Read it in this order:

table       the training rows, each column ranked once
batch       rows grouped by node, so that one NumPy call serves many nodes
criteria    what a node costs, and what each way of parting it gains
cuts        every threshold of a numeric column
subsets     the subsets of a categorical column that are worth trying
search      the best question for each node, and its surrogates
questions   the chosen questions, and how rows answer them
growing     the loop over levels
tree        the grown tree, and the way from its root to a leaf
pruning     the weakest-link sequence
validation  each subtree's loss on held-out rows
"""
