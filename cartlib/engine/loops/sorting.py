"""Sorting keys by their ranks, without allocating."""

from cartlib.engine.loops.arrays import Ints, index
from cartlib.engine.loops.compiling import inlined, loop
from cartlib.engine.loops.records import rank_of

MAX_BY_INSERTION = 20
MAX_DIGIT_BITS = 11


@loop
def sort_keys(keys: Ints, spare: Ints, buckets: Ints) -> None:
    """A radix sort, in place. Keys that share a rank must come in rising order, and stay so."""
    if len(keys) <= MAX_BY_INSERTION:
        sort_by_insertion(keys)
        return
    low = high = rank_of(keys[0])
    for key in keys:
        low, high = min(low, rank_of(key)), max(high, rank_of(key))
    bits, widest = bit_length(high - low), min(bit_length(len(keys)) + 1, MAX_DIGIT_BITS)
    passes = (bits + widest - 1) // widest
    source, target = keys, spare[: len(keys)]
    for done in range(passes):
        width = (bits + passes - 1) // passes
        sort_by_digit(source, target, low, done * width, buckets[: 1 << width])
        source, target = target, source
    if passes % 2:  # The last pass has left the keys in `spare`.
        for i in range(len(keys)):
            keys[i] = source[i]


@inlined
def sort_by_digit(source: Ints, target: Ints, low: int, shift: int, buckets: Ints) -> None:
    """Copy the keys in the order of one digit of rank − low. There is a bucket for each digit."""
    buckets[:] = 0
    mask, size = index(len(buckets) - 1), 0
    for key in source:
        buckets[(rank_of(key) - low) >> shift & mask] += 1
    for digit in range(len(buckets)):  # From each bucket's size to its start.
        buckets[digit], size = size, size + buckets[digit]
    for key in source:
        digit = (rank_of(key) - low) >> shift & mask
        target[index(buckets[digit])] = key
        buckets[digit] += 1


@inlined
def sort_by_insertion(keys: Ints) -> None:
    """Each key passes all the earlier keys, by a minimum and a maximum, which need no branch."""
    for i in range(1, len(keys)):
        key = keys[i]
        for place in range(i):
            keys[place], key = min(keys[place], key), max(keys[place], key)
        keys[i] = key


@inlined
def bit_length(x: int) -> int:
    bits = 0
    while x >> bits:
        bits += 1
    return bits
