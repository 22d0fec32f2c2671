"""How the sweep scores a partition, and which number of clusters it suggests."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.stats import rankdata

from genomix_desktop.api import Array, UserError
from genomix_desktop.api.params import ClusterScore
from genomix_desktop.learning.cluster_scores import TITLES, Geometry

INDICES: tuple[ClusterScore, ...] = ("silhouette", "dunn", "davies_bouldin")
METHODS = ("differential evolution", "K-means", "K-medoids")

Scores: TypeAlias = dict[tuple[str, int], list[float]]
"""By method and k: the indices, then the squared error."""


def scores_of(geometry: Geometry, clusters: Array) -> list[float]:
    parts = (geometry.values[clusters == code] for code in np.unique(clusters))
    error = sum(float(part.var(axis=0).sum()) * len(part) for part in parts)
    return [*(geometry.score(name, clusters) for name in INDICES), error]


@dataclass(frozen=True)
class Suggestion:
    clusters: int
    favourites: Mapping[str, int]
    """The k that each index prefers. Empty if every partition was mostly tiny clusters."""


def suggest(geometry: Geometry, partitions: Mapping[int, Array], smallest: float) -> Suggestion:
    """The k with the best mean rank on the three indices; the silhouette settles a tie.

    Tiny clusters count as noise, because splitting off an outlier flatters all three.
    """
    merits = {}
    for k, clusters in partitions.items():
        try:
            merits[k] = [geometry.merit(name, clusters, smallest) for name in INDICES]
        except UserError:
            continue
    if not merits:
        return Suggestion(min(partitions), {})
    counts, table = list(merits), np.array(list(merits.values()))
    best = np.lexsort((-table[:, 0], rankdata(-table, axis=0).sum(axis=1)))[0]
    favourites = zip(INDICES, table.argmax(axis=0), strict=True)
    return Suggestion(counts[best], {TITLES[name]: counts[row] for name, row in favourites})
