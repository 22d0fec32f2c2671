"""Spectral clustering: K-means on the leading eigenvectors of a random walk among the samples
(Shi and Malik, 2000). One embedding serves every number of clusters that a search tries.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from genomix_desktop.api import Array, UserError
from genomix_desktop.stats import (
    in_blocks,
    kmeans,
    largest_first,
    leading_eigenvectors,
    need_pairwise_memory,
    squared_distances,
)

from ..partitions import TransductiveClusterer, need_samples

WEAKEST = -100.0
"""The logarithm of the least affinity. At zero, the walk from an outlier would be undefined."""


@dataclass(eq=False, repr=False)
class Spectral(TransductiveClusterer):
    clusters: int = 3
    reach: str = "local"
    neighbours: int = 7
    gamma: float = 1.0
    random_state: int = 0

    def fit(
        self,
        values: Array,
        y: None = None,
        sample_weight: Array | None = None,
        memo: dict[Any, Any] | None = None,
    ) -> Self:
        need_samples("Spectral clustering", self.clusters, len(values))
        self.values_ = values if memo is None else None
        memo = {} if memo is None else memo
        width = in_blocks(self.clusters)
        key = self.reach, self.neighbours, self.gamma, width
        if key not in memo:
            memo[key] = self._embed(values, sample_weight, width)
        embedding = memo[key][:, : self.clusters]
        found = kmeans(embedding, self.clusters, self.random_state, weights=sample_weight)
        self.labels_ = largest_first(found.clusters)[found.clusters]
        return self

    def _embed(self, values: Array, sample_weight: Array | None, width: int) -> Array:
        need_pairwise_memory("Spectral clustering", len(values), 2)
        # Identical samples are one node of the graph, so nothing can part them.
        rows = np.ascontiguousarray(values + 0.0)
        whole_rows = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
        _, kept, which = np.unique(whole_rows, return_index=True, return_inverse=True)
        if len(kept) == 1:
            return np.zeros((len(values), 1))
        weights = np.bincount(which, sample_weight)
        affinities = self._affinities(values[kept])
        degrees = affinities @ weights
        scale = np.sqrt(weights / degrees)
        affinities *= scale
        affinities *= scale[:, None]
        walk = leading_eigenvectors(affinities, width)[1] / np.sqrt(weights * degrees)[:, None]
        return np.asarray(walk[which] / np.abs(walk).max())

    def _affinities(self, values: Array) -> Array:
        """How alike each two samples are. A sample has no affinity to itself, or an outlier that a
        bootstrap drew twice would become a cluster."""
        matrix = squared_distances(values, values)
        if self.reach == "local":
            # Zelnik-Manor and Perona's scaling, by each sample's distance to its nth neighbour.
            nth = min(self.neighbours, len(values) // 2)
            scales = np.sqrt(np.partition(matrix, nth, axis=1)[:, nth]) + 1e-150
            matrix /= scales
            matrix /= -scales[:, None]
        else:
            matrix *= -self.gamma
        np.fill_diagonal(matrix, WEAKEST)
        if np.median(matrix.max(axis=1)) <= WEAKEST:
            raise UserError(
                "At this gamma most samples have no neighbour at all. Lower it, put Scale before "
                "Spectral clustering, or set its affinity to local."
            )
        return np.asarray(np.exp(np.maximum(matrix, WEAKEST, out=matrix), out=matrix))
