"""The best test for a set of cases: gain ratio, with an MDL penalty for choosing a threshold.

Each feature is sorted once, and every node of every tree on these samples reads that order. Values,
gains and ratios are single precision as in C5.0, because its choice among near ties depends on it.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numba import njit

from genomix_desktop.api import Array

LEAST_GAIN = 1e-4
NEARLY = 0.999
LARGEST_MINIMUM = 25
NO_CUT = 1 << 62
SORTED_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class SortedFeatures:
    """One row a feature: its values in rising order, and the sample that each belongs to."""

    values: Array
    samples: Array

    @classmethod
    def of(cls, values: Array) -> "SortedFeatures":
        columns = np.empty(values.shape[::-1], np.float32)
        samples, step = np.empty(columns.shape, np.uint32), SORTED_AT_ONCE // len(values) + 1
        for part in (slice(start, start + step) for start in range(0, len(columns), step)):
            columns[part] = values.T[part]
            samples[part] = columns[part].argsort(axis=1)
            columns[part].sort(axis=1)
        return cls(columns, samples)


@cache
def entropy_table(samples: int) -> tuple[Array, int, float]:
    """n·log2(n) up to `samples` in whole numbers, the low bits that are left free, and one's size.

    Each logarithm is the sum of its primes' logarithms, so that cuts which are equally good in
    theory come out exactly equal.
    """
    free = samples.bit_length()
    scale = 2.0 ** (60 - 2 * free - free.bit_length())
    logs = np.zeros(samples + 1, np.int64)
    for prime in range(2, samples + 1):
        power = samples + 1 if logs[prime] else prime
        while power <= samples:
            logs[power::power] += round(math.log2(prime) * scale)
            power *= prime
    return (np.arange(samples + 1) * logs) << free, free, scale * 2**free


def best_test(
    order: SortedFeatures,
    member: Array,
    y: Array,
    counts: Array,
    least: int,
    blend: float,
    narrow: bool,
) -> tuple[int, float, SortedFeatures]:
    """The feature to test (-1 for none), its midpoint, and the order for the branches to read.

    With `narrow` that order holds these cases alone. Arrays are made here because allocating them
    in a kernel doubles its time to compile.
    """
    features, n = len(order.values), int(counts.sum())
    room = (features * n if narrow else n) + 1
    values, samples = np.empty(room, np.float32), np.empty(room, np.uint32)
    gains, entropies, midpoints = np.zeros((3, features), np.float32)
    _best_cuts(
        *(order.values, order.samples, member, y, counts, least, *entropy_table(len(y))),
        *(values, samples, n if narrow else 0, gains, entropies, midpoints),
        *np.empty((2, n), np.int64),
        *np.empty((2, len(counts)), np.uint32),
    )
    feature = _best_feature(gains, entropies, n, blend)
    if narrow:
        order = SortedFeatures(values[:-1].reshape(features, n), samples[:-1].reshape(features, n))
    return feature, midpoints[feature], order


@njit(nogil=True, cache=True, error_model="numpy")
def _best_cuts(
    values: Array,
    samples: Array,
    member: Array,
    y: Array,
    counts: Array,
    least: int,
    xlogx: Array,
    free: int,
    unit: float,
    own_values: Array,
    own_samples: Array,
    stride: int,
    gains: Array,
    entropies: Array,
    midpoints: Array,
    change: Array,
    sides: Array,
    first: Array,
    cursor: Array,
) -> None:
    """Each feature's best cut: its gain after the penalty, its split entropy and its midpoint.

    The members' own order is written out on the way, `stride` places apart for each feature.
    """
    (features, width), n = values.shape, len(sides)
    # Moving a class's next case to the low side changes the entropy by an amount known beforehand.
    at = mixed = 0
    for code in range(len(counts)):
        first[code], size = at, counts[code]
        mixed += xlogx[size]
        for low in range(size):
            change[at] = xlogx[low] + xlogx[size - low] - xlogx[low + 1] - xlogx[size - low - 1]
            # With its place in the free bits, one minimum finds the best cut, lowest on a tie.
            sides[at] = xlogx[at + 1] + xlogx[n - at - 1] + at
            at += 1

    # Unsigned positions spare every access a test for a negative index.
    one, start = np.uint64(1), np.uint64(least - 1)
    for feature in range(features):
        ours, cases = own_values[feature * stride :], own_samples[feature * stride :]
        filled = np.uint64(0)
        for place in range(np.uint64(width)):
            sample = samples[feature, place]
            ours[filled], cases[filled] = values[feature, place], sample
            filled += np.uint64(member[sample])
        for code in range(len(counts)):
            cursor[code] = first[code]
        running, lowest, cuts = -mixed, NO_CUT, 0
        for place in range(start):
            running += change[cursor[y[cases[place]]]]
            cursor[y[cases[place]]] += 1
        for place in range(start, np.uint64(n - least)):
            moved = y[cases[place]]
            running += change[cursor[moved]]
            cursor[moved] += 1
            distinct = int(ours[place] < ours[place + one])
            lowest = min(lowest, (running + sides[place]) | ((distinct - 1) & NO_CUT))
            cuts += distinct
        if cuts:
            best = lowest & ((1 << free) - 1)
            below, above = ours[best], ours[best + 1]
            # A cut in a wide gap is cheaper to name than one among many close values.
            choices = min(float(cuts), float((ours[n - 1] - ours[0]) / (above - below)))
            gains[feature] = ((xlogx[n] - mixed - lowest + best) / unit - np.log2(choices)) / n
            entropies[feature] = (xlogx[n] - sides[best] + best) / (unit * n)
            middle = (below + above) / np.float32(2)
            midpoints[feature] = middle if middle < above else below


@njit(nogil=True, cache=True, error_model="numpy")
def _best_feature(gains: Array, entropies: Array, n: int, blend: float) -> int:
    """The highest gain ratio among features of at least average gain; -1 if none gains anything.

    `blend` is the weight of that average; the rest goes to the cost of naming a feature (MDL).
    """
    total, useful = 0.0, 0
    for gain in gains:
        if gain >= LEAST_GAIN:
            total, useful = total + gain, useful + 1
    if not useful:
        return -1
    needed = NEARLY * (blend * total / useful + 0.9 * (1 - blend) * np.log2(useful) / n)
    leader, best = -1, np.float32(0)
    for feature in range(len(gains)):
        gain = gains[feature]
        if gain >= needed and gain >= LEAST_GAIN:
            ratio = gain / entropies[feature]
            if ratio > best or (ratio > NEARLY * best and gain > gains[leader]):
                leader, best = feature, ratio
    return leader
