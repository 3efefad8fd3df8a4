"""Random numbers, from the high bits of Knuth's 64-bit linear congruential generator."""

import numpy as np

from cartlib.engine.loops.arrays import FloatTable, Ints, index
from cartlib.engine.loops.compiling import entry, inlined


@inlined
def next_seed(seed: int) -> int:
    step = np.uint64(seed) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(step)  # type: ignore[return-value]


@inlined
def random_below(n: int, seed: int) -> int:
    return index(seed >> 32) * n >> 32


@entry
def draw_rows(seeds: Ints, times: FloatTable) -> None:
    """Count a bootstrap sample into each line of `times`, which is (trees, rows) of zeros."""
    for tree in range(len(seeds)):
        seed, line = next_seed(seeds[tree]), times[tree]
        seed ^= seed >> 29  # Leave the sequence from which the same seed draws the tree's columns.
        for _draw in range(len(line)):
            seed = next_seed(seed)
            line[index(random_below(len(line), seed))] += 1
