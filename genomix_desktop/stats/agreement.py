"""How far two partitions of the same samples agree. Codes start at 0; -1 counts as one more."""

import math

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import xlogy

from ..api import Array

CELLS_AT_ONCE = 2**18


def cross_table(first: Array, second: Array, shape: tuple[int, int] | None = None) -> Array:
    """Counts of each pair of codes, none negative."""
    rows, columns = shape or (int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1)
    return np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns)


def _counts(first: Array, second: Array) -> Array:
    table = cross_table(first + 1, second + 1)
    return np.asarray(table[table.any(axis=1)][:, table.any(axis=0)], dtype=float)[None]


def _cross_tables(partitions: Array, others: Array) -> Array:
    """A table for each partition (a row) and its other. Noise is the first row and column."""
    shape = (len(partitions), int(partitions.max(initial=0)) + 2, int(others.max(initial=0)) + 2)
    cells = (np.arange(shape[0])[:, None] * shape[1] + partitions + 1) * shape[2] + others + 1
    return np.bincount(cells.ravel(), minlength=math.prod(shape)).reshape(shape)


def ari(first: Array, second: Array) -> float:
    """The adjusted Rand index: 1 for the same partition, about 0 by chance."""
    return float(aris(first[None], second)[0])


def aris(partitions: Array, others: Array) -> Array:
    """The ARI of each partition (a row) with the same row of `others`, or with a single other."""
    others = np.broadcast_to(others, partitions.shape)
    codes = int(max(partitions.max(initial=0), others.max(initial=0))) + 2
    rows = max(1, CELLS_AT_ONCE // (codes**2 + partitions.shape[1]))
    parts = (slice(start, start + rows) for start in range(0, len(partitions), rows))
    return np.concatenate([_ari(1.0 * _cross_tables(partitions[p], others[p])) for p in parts])


def nmi(first: Array, second: Array) -> float:
    """Mutual information over the mean of the two entropies."""
    return float(_nmi(_counts(first, second))[0])


def cramers_v(first: Array, second: Array) -> float:
    return float(_cramers_v(_counts(first, second))[0])


def against_labels(name: str, partitions: Array, y: Array) -> Array:
    """`nmi`, `ari` or `cramers_v` of each partition (a row) with the classes.

    Here noise is not a cluster. The score is that of the clustered samples, times their share, so
    that neither calling one class noise nor keeping only the easy samples can raise it.
    """
    tables = _cross_tables(partitions, y)[:, 1:, 1:]
    split = tables.any(axis=2).sum(axis=1) > 1
    values = np.zeros(len(tables))
    values[split] = {"nmi": _nmi, "ari": _ari, "cramers_v": _cramers_v}[name](1.0 * tables[split])
    return np.asarray(values * tables.sum(axis=(1, 2)) / max(1, len(y)))


def _ari(tables: Array) -> Array:
    def pairs(counts: Array) -> Array:
        return np.asarray((counts * (counts - 1)).sum(axis=-1) / 2)

    rows, columns = pairs(tables.sum(axis=2)), pairs(tables.sum(axis=1))
    expected = rows * columns / np.maximum(1, pairs(tables.sum(axis=(1, 2))[:, None]))
    return _ratio(pairs(tables).sum(axis=1) - expected, (rows + columns) / 2 - expected, 1)


def _nmi(tables: Array) -> Array:
    def entropy(p: Array) -> Array:
        return np.asarray(-xlogy(p, p).sum(axis=-1))

    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    both = entropy(shares.sum(axis=2)) + entropy(shares.sum(axis=1))
    return _ratio(2 * (both - entropy(shares).sum(axis=1)), both, 1).clip(0, 1)


def _cramers_v(tables: Array) -> Array:
    rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    phi_squared = _ratio(tables**2, rows * columns, 0).sum(axis=(1, 2)) - 1
    sides = np.minimum((rows > 0).sum(axis=(1, 2)), (columns > 0).sum(axis=(1, 2)))
    return np.asarray(np.sqrt(_ratio(phi_squared, sides - 1, 0).clip(0, 1)))


def _ratio(top: Array, bottom: Array, otherwise: float) -> Array:
    return np.asarray(np.divide(top, bottom, out=np.full_like(top, otherwise), where=bottom > 0))


def shuffle_labels(y: Array, groups: Array, rng: np.random.Generator) -> Array:
    """Labels that mean nothing, but are as lumpy as the real ones.

    Groups of one class swap classes as wholes; any other group shuffles its own.
    """
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    mixed = np.bincount(group, y != y[first][group]) > 0
    classes = y[first]
    classes[~mixed] = rng.permutation(classes[~mixed])
    shuffled, rows = classes[group], np.flatnonzero(mixed[group])
    in_order, at_random = (np.lexsort((key, group[rows])) for key in (rows, rng.random(len(rows))))
    shuffled[rows[in_order]] = y[rows[at_random]]
    return np.asarray(shuffled)


def match_clusters(clusters: Array, reference: Array) -> Array:
    """The reference code for each cluster number, by overlap: `mapping[clusters]` renames them.

    Clusters pair off one to one; any left over join the code they overlap most. Noise stays -1.
    """
    both = (clusters >= 0) & (reference >= 0)
    shape = (int(clusters.max(initial=0)) + 1, int(reference.max(initial=0)) + 1)
    overlap = cross_table(clusters[both], reference[both], shape)
    mapping = overlap.argmax(axis=1)
    paired, codes = linear_sum_assignment(overlap, maximize=True)
    real = overlap[paired, codes] > 0
    mapping[paired[real]] = codes[real]
    return np.append(mapping, -1)
