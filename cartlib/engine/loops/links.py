"""The strength of each link, and each node's loss on held-out rows.

Nodes are numbered as in a `TreeBatch`, so a parent comes before its children.
"""

from cartlib.engine.loops.arrays import Floats, FloatTable, Ints, IntTable, SmallIntTable
from cartlib.engine.loops.compiling import entry, loop

EMPTY = -1


@entry
def final_strengths(
    left: Ints, saved: Floats, extra: Floats, below: IntTable, strengths: Floats
) -> None:
    """Fill in `strengths`: g(t) = saved / extra leaves, once every weaker link below t is cut.

    At first, `saved` is the cost that each split saves by itself, and `extra` is 1. Going up the
    tree, each branch hands its parent a heap of the branch's links, with the strongest on top. A
    link that is at least as strong as the parent's would be cut along with the parent's, so the
    parent takes it off the heap and adds its `saved` and `extra` to its own. The parent's link is
    then the strongest that is left, and becomes the top of the heap.
    """
    for t in range(len(left) - 1, -1, -1):
        if left[t] == t:
            continue
        yes, no = left[t], left[t] + 1
        top = merge_heaps(
            EMPTY if left[yes] == yes else yes, EMPTY if left[no] == no else no, strengths, below
        )
        while top != EMPTY and strengths[top] >= saved[t] / extra[t]:
            saved[t] += saved[top]
            extra[t] += extra[top]
            top = merge_heaps(below[top, 0], below[top, 1], strengths, below)
        strengths[t], below[t, 0], below[t, 1] = saved[t] / extra[t], top, EMPTY


@loop
def merge_heaps(a: int, b: int, strengths: Floats, below: IntTable) -> int:
    """Merge two skew heaps, and return the top. `below` is (nodes, 2): each link's two subheaps."""
    top = parent = EMPTY
    while a != EMPTY or b != EMPTY:
        if a == EMPTY or (b != EMPTY and strengths[b] > strengths[a]):
            a, b = b, a
        if parent == EMPTY:
            top = a
        else:
            below[parent, 0] = a
        if b == EMPTY:
            break
        parent, a = a, below[a, 1]
        below[parent, 1] = below[parent, 0]  # Swapping sides keeps the paths short.
    return top


@entry
def lower_to_ancestors(parents: Ints, values: Floats) -> None:
    """Give each node the least value on its way from the root."""
    for t in range(len(values)):
        values[t] = min(values[t], values[parents[t]])


@entry
def number_steps(strengths: Floats, slack: Floats, alphas: Floats, steps: Floats) -> int:
    """Fill in the distinct `alphas`, and each link's place among them. Returns the number of α.

    The links come from the weakest up. A link takes the first α within its `slack`, or adds an α.
    """
    n_alphas = 1
    for i in range(len(strengths)):
        step = n_alphas
        while step and alphas[step - 1] >= strengths[i] - slack[i]:
            step -= 1
        if step == n_alphas:
            alphas[step], n_alphas = strengths[i], n_alphas + 1
        steps[i] = step
    return n_alphas


@entry
def add_losses(
    leaves: SmallIntTable,
    held: FloatTable,
    parents: Ints,
    y: Floats,
    weight: Floats,
    table: FloatTable,
    sums: FloatTable,
) -> None:
    """Add each held-out row's loss to every node on its way, as if that node were its leaf.

    leaves  (trees, rows) each held-out row's leaf, or −1
    held    (trees, rows) how many times each tree holds each row out
    table   (nodes, 1) each node's mean, or (nodes, classes) its loss for a row of each class
    sums    (3, nodes) Σ w·loss, Σ w²·loss and Σ w²·loss², where w is a row's weight
    """
    for tree in range(len(leaves)):
        for row in range(leaves.shape[1]):
            t, held_weight = leaves[tree, row], held[tree, row] * weight[row]
            while t >= 0:
                loss = (y[row] - table[t, 0]) ** 2 if table.shape[1] == 1 else table[t, int(y[row])]
                sums[0, t] += held_weight * loss
                sums[1, t] += held_weight * weight[row] * loss
                sums[2, t] += held_weight * weight[row] * loss**2
                t = -1 if parents[t] == t else parents[t]
