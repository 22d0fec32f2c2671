"""Spectral clustering: K-means on the leading eigenvectors of a random walk among the samples
(Shi and Malik, 2000). One embedding serves every number of clusters that a search tries.

It has no rule for new samples, so replay places them by their nearest neighbours.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from genomix_desktop.api import Array, UserError
from genomix_desktop.stats import (
    in_blocks,
    kmeans,
    largest_first,
    leading_eigenvectors,
    need_pairwise_memory,
    squared_distances,
)

from ..partitions import need_samples

WEAKEST = -100.0
"""The logarithm of the weakest link. With none at all, an outlier's walk would be undefined."""


class Spectral(BaseEstimator):
    def __init__(
        self,
        clusters: int = 3,
        reach: str = "local",
        neighbours: int = 7,
        gamma: float = 1.0,
        random_state: int = 0,
    ) -> None:
        self.clusters, self.random_state = clusters, random_state
        self.reach, self.neighbours, self.gamma = reach, neighbours, gamma

    def fit(self, values: Array, sample_weight: Array, memo: dict[Any, Any]) -> Self:
        need_samples("Spectral clustering", self.clusters, len(values))
        width = in_blocks(self.clusters)
        key = self.reach, self.neighbours, self.gamma, width
        if key not in memo:
            memo[key] = self._embed(values, sample_weight, width)
        places = memo[key][:, : self.clusters]
        found = kmeans(places, self.clusters, self.random_state, weights=sample_weight)
        self.labels_ = largest_first(found.clusters)[found.clusters]
        return self

    def _embed(self, values: Array, weights: Array, width: int) -> Array:
        need_pairwise_memory("Spectral clustering", len(values), 2)
        # Identical samples are one place on the walk, so nothing can part them.
        rows = np.ascontiguousarray(values + 0.0)
        whole_rows = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
        _, kept, which = np.unique(whole_rows, return_index=True, return_inverse=True)
        if len(kept) == 1:
            return np.zeros((len(values), 1))
        weights = np.bincount(which, weights)
        links = self._links(values[kept])
        degrees = links @ weights
        scale = np.sqrt(weights / degrees)
        links *= scale
        links *= scale[:, None]
        walk = leading_eigenvectors(links, width)[1] / np.sqrt(weights * degrees)[:, None]
        return np.asarray(walk[which] / np.abs(walk).max())

    def _links(self, values: Array) -> Array:
        """How alike each two samples are. None is linked to itself: an outlier that a bootstrap
        drew twice would become a cluster."""
        matrix = squared_distances(values, values)
        if self.reach == "local":
            # Zelnik-Manor and Perona's scaling, by each sample's distance to its nth neighbour.
            nth = min(self.neighbours, len(values) // 2)
            reach = np.sqrt(np.partition(matrix, nth, axis=1)[:, nth]) + 1e-150
            matrix /= reach
            matrix /= -reach[:, None]
        else:
            matrix *= -self.gamma
        np.fill_diagonal(matrix, WEAKEST)
        if np.median(matrix.max(axis=1)) <= WEAKEST:
            raise UserError(
                "At this gamma most samples have no neighbour at all. Lower it, put Scale before "
                "Spectral clustering, or set its reach to local."
            )
        return np.asarray(np.exp(np.maximum(matrix, WEAKEST, out=matrix), out=matrix))
