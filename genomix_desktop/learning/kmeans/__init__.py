"""K-means: greedy k-means++ starts, then Lloyd's steps.

The searches fit it many thousands of times on small tables, where any call from Python costs more
than a step. On a large table the cost is reading it. So there are two ways to measure the rows
against centres, `SmallCloud` and `SketchedCloud`, and both give the same partitions.
"""

import numpy as np

from ...api import Array
from .cloud import Cloud, Partition, SmallCloud, plain
from .sketched import SketchedCloud

__all__ = ["Cloud", "Partition", "cloud_of", "kmeans", "nearest_centre", "plain"]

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
    cloud = cloud_of(values, weights)
    return cloud.best_from(cloud.far_apart(clusters, [seed], starts), steps)


def cloud_of(values: Array, weights: Array | None = None) -> Cloud:
    return (SmallCloud if values.size <= MOST_IN_SMALL else SketchedCloud)(values, weights)


def nearest_centre(values: Array, centres: Array) -> Array:
    shift = centres[0]
    centres = centres - shift
    return np.asarray(((centres**2).sum(axis=1) - 2 * (values - shift) @ centres.T).argmin(axis=1))
