"""K-means: greedy k-means++ starts, then Lloyd's steps.

The searches fit it many thousands of times on small tables, where any call from Python costs more
than a step. On a large table the cost is reading it. So there are two ways to measure the rows
against centres, `SmallData` and `SketchedData`, and both give the same partitions.
"""

import numpy as np

from ...api import Array
from .data import KMeansData, Partition, SmallData, as_floats
from .sketched import SketchedData

__all__ = ["KMeansData", "Partition", "as_floats", "kmeans", "kmeans_data", "nearest_centre"]

MOST_IN_SMALL = 2**15
"""So many values stay in the processor's cache."""


def kmeans(
    values: Array,
    clusters: int,
    seed: int,
    starts: int = 10,
    steps: int = 300,
    weights: Array | None = None,
) -> Partition:
    """The best of several starts."""
    prepared = kmeans_data(values, weights)
    return prepared.best_from(prepared.kmeans_plus_plus(clusters, [seed], starts), steps)


def kmeans_data(values: Array, weights: Array | None = None) -> KMeansData:
    return (SmallData if values.size <= MOST_IN_SMALL else SketchedData)(values, weights)


def nearest_centre(values: Array, centres: Array) -> Array:
    shift = centres[0]
    centres = centres - shift
    return np.asarray(((centres**2).sum(axis=1) - 2 * (values - shift) @ centres.T).argmin(axis=1))
