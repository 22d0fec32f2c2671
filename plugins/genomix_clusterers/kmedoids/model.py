"""K-medoids: each cluster gathers around one of its own samples.

Swaps follow "Fast and eager k-medoids clustering" (Schubert and Rousseeuw): one pass over the
samples prices a candidate against every medoid at once, and any gain is taken straight away.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numba import njit
from sklearn.metrics import pairwise_distances

from genomix_desktop.api import Array, Result, Table
from genomix_desktop.learning import Fitted
from genomix_desktop.stats import as_floats, need_pairwise_memory

from ..partitions import ArrayClusterer, by_size, need_samples

CELLS_IN_CACHE = 2**15


@dataclass(eq=False, repr=False)
class KMedoids(ArrayClusterer):
    clusters: int = 3
    distance: str = "euclidean"
    starts: int = 5
    most_samples: int = 5000
    random_state: int = 0

    def fit(self, values: Array, y: None = None, memo: dict[Any, Any] | None = None) -> Self:
        memo = {} if memo is None else memo
        rng = np.random.default_rng(self.random_state)
        drawn = np.sort(rng.permutation(len(values))[: self.most_samples])
        need_samples("K-medoids", self.clusters, len(drawn))
        key = (self.distance, len(drawn), self.random_state)
        if key not in memo:
            need_pairwise_memory("K-medoids", len(drawn), matrices=2)
            memo[key] = as_floats(_distances(values[drawn], None, self.distance))
        starts = [_greedy_start(memo[key], self.clusters)]
        starts += [rng.permutation(len(drawn))[: self.clusters] for _ in range(self.starts - 1)]
        costs = [_swap(memo[key], medoids) for medoids in starts]
        medoids = np.sort(drawn[starts[int(np.argmin(costs))]])

        apart = _distances(values, values[medoids], self.distance)
        self.labels_, self.medoids_ = by_size(apart.argmin(axis=1), medoids)
        self.centres_, self.total_distance_ = values[self.medoids_], float(apart.min(axis=1).sum())
        return self

    def predict(self, values: Array) -> Array:
        return np.asarray(_distances(values, self.centres_, self.distance).argmin(axis=1))


def _distances(values: Array, others: Array | None, distance: str) -> Array:
    """From each row to each of `others`, or else to each other row."""
    shift = (values if others is None else others).mean(axis=0, dtype=float)

    def centred(rows: Array) -> Array:
        # A constant row has no correlation; as a vector of zeros it is equally far from all.
        own = rows.mean(axis=1, keepdims=True, dtype=float)
        return np.asarray(rows - (own if distance == "correlation" else shift))

    metric = "cosine" if distance == "correlation" else distance
    second = None if others is None else centred(others)
    return np.asarray(pairwise_distances(centred(values), second, metric=metric))


def _greedy_start(distances: Array, clusters: int) -> Array:
    """PAM's BUILD: each new medoid is the sample that most lowers the total distance."""
    medoids, nearest = np.empty(clusters, np.int64), np.full(len(distances), np.inf)
    blocks = np.array_split(distances, min(len(distances), 1 + distances.size // CELLS_IN_CACHE))
    for place in range(clusters):
        totals = [np.minimum(block, nearest).sum(axis=1) for block in blocks]
        medoids[place] = np.concatenate(totals).argmin()
        nearest = np.minimum(nearest, distances[medoids[place]])
    return medoids


def _swap(distances: Array, medoids: Array) -> float:
    """Improve the medoids, in place, until no swap helps. Gives the total distance to them."""
    rows, candidate = np.arange(len(distances)), 0
    while True:
        # Each row's nearest medoid, and its distances from the nearest two.
        apart = distances[medoids]
        own, first = apart.argmin(axis=0), apart.min(axis=0).astype(float)
        apart[own, rows] = np.inf
        second = apart.min(axis=0).astype(float)
        removal, total = np.bincount(own, second - first, len(medoids)), float(first.sum())
        candidate, leaving = _next_swap(
            distances, candidate, own, first, second, total, removal, np.empty(len(medoids))
        )
        if leaving < 0:
            return total
        medoids[leaving], candidate = candidate, candidate + 1


@njit(nogil=True, cache=True)
def _next_swap(
    distances: Array,
    start: int,
    own: Array,
    first: Array,
    second: Array,
    total: float,
    removal: Array,
    change: Array,
) -> tuple[int, int]:
    """The first row from `start` that gains by replacing a medoid, and that medoid; or else -1.

    `removal` is what the loss of each medoid would cost.
    """
    rows = own.shape[0]
    for turn in range(start, start + rows):
        candidate, gain, leaving = turn % rows, 0.0, 0
        for medoid in range(removal.shape[0]):
            change[medoid] = removal[medoid]
        for row in range(rows):
            distance = distances[candidate, row]
            if distance < first[row]:
                gain += first[row] - distance
                change[own[row]] += first[row] - second[row]
            elif distance < second[row]:
                change[own[row]] += distance - second[row]
        for medoid in range(removal.shape[0]):
            if change[medoid] < change[leaving]:
                leaving = medoid
        if gain - change[leaving] > 1e-10 * (total + removal[leaving]):
            return candidate, leaving
    return start, -1


def describe(fitted: Fitted, result: Result) -> Result:
    model: KMedoids = fitted.estimator
    ids, notes = fitted.input.ids, result.notes
    if len(ids) > model.most_samples:
        notes += (
            f"The medoids were chosen among {model.most_samples:,} of the {len(ids):,} samples, "
            "drawn at random; the others joined the nearest. Raise “Most samples” to use more.",
        )
    medoids = {"sample": ids[model.medoids_], "cluster": np.arange(len(model.medoids_)) + 1}
    return replace(
        result,
        figures={**result.figures, "total_distance": model.total_distance_},
        tables={**result.tables, "medoids": Table.of(medoids)},
        notes=notes,
    )
