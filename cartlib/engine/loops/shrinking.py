"""How far to believe the means of a column's categories, when the column has many.

The best of all subsets fits the training rows well even if the column is noise, because the same
rows choose the subset and score it. So we look at pairs of rows: if two different rows of one
category have alike residuals, then the category tells of new rows too. The correlation of such
pairs is ρ, and a category of n rows keeps the share nρ / (nρ + 1 − ρ) of its mean on new rows. That
share is the category's *belief*. A question is scored by the gain that the shrunk means would give.
"""

from math import sqrt

from cartlib.engine.loops.arrays import FloatTable, Indices, Ints, index
from cartlib.engine.loops.compiling import inlined, loop
from cartlib.engine.loops.records import Runs, Tallies

DOUBT = 2.0
"""ρ is taken to lie within this many standard errors of the ρ that a node measures."""


@loop
def correlation(
    members: Indices,
    codes: Indices,
    gap: int,
    targets: Tallies,
    label: int,
    mean: float,
    counts_cases: bool,
    by_code: FloatTable,
    inherited: float,
) -> tuple[float, float]:
    """The node's ρ, and what a typical row weighs. `label` and `mean` are as in `find_runs`.

    The node keeps the ρ that it has inherited, or else the nearest ρ that its own pairs allow.
    A row that was drawn twice is no pair, but two cases of one row in a table of counts are.
    """
    pairs = products = variance = 0.0  # Sums over the pairs of rows that share a category.
    weight = weights_squared = squares = 0.0  # Sums over the rows.
    for i in range(len(members)):
        row = index(members[i])
        if codes[row] == gap:
            continue
        target = targets[row]
        w, cases = target["weight"], target["n"] if counts_cases else 1.0
        total = target["total"] if label < 0 else w * (target["label"] == label + 1)
        residual, own_pairs = total - mean * w, (1 - 1 / cases) / 2
        square = residual**2 / cases
        # The row pairs with all the earlier rows of its category at once, through their sums.
        earlier = by_code[index(codes[row])]
        pairs += w * (earlier[0] + own_pairs * w)
        products += residual * (earlier[1] + own_pairs * residual)
        variance += square * (earlier[2] + own_pairs * square)
        earlier[0] += w
        earlier[1] += residual
        earlier[2] += square
        weight += w
        weights_squared += w**2 / cases
        squares += square
    for i in range(len(members)):
        earlier = by_code[index(codes[index(members[i])])]
        earlier[0] = earlier[1] = earlier[2] = 0.0
    row_weight = weights_squared / weight
    if not pairs * squares > 0:
        return inherited, row_weight
    unit = weights_squared / squares / pairs
    # Residuals from their own mean are slightly opposed, even in noise. The last term undoes that.
    rho = products * unit + row_weight / weight
    # One standard error is large if a few rows decide ρ, and the other if there are few pairs.
    low = rho - DOUBT * sqrt(variance) * unit
    high = rho + DOUBT * max(sqrt(variance) * unit, row_weight / sqrt(pairs))
    return min(max(min(inherited, high), low, 0.0), 1.0), row_weight


@inlined
def belief(n: float, rho: float) -> float:
    return n * rho / (n * rho + 1 - rho)


@loop
def share_of_gain_kept(runs: Runs, order: Ints, n_left: int, mean: float) -> float:
    """The share of its gain that a cut after `n_left` runs keeps when the means are shrunk.

    If a side's residuals add up to S, and to q·S once they are shrunk, that share is q².
    """
    weight = left_weight = left_sum = shrunk_sum = left_shrunk_sum = 0.0
    for place in range(len(order)):
        run = runs[index(order[place])]
        residual = run["total"] - mean * run["weight"]
        weight, shrunk_sum = weight + run["weight"], shrunk_sum + run["belief"] * residual
        if place < n_left:
            left_weight, left_sum, left_shrunk_sum = weight, left_sum + residual, shrunk_sum
    q = (left_shrunk_sum - shrunk_sum * left_weight / weight) / left_sum if left_sum else 0.0
    return q**2
