"""K-means as a node. The algorithm is in `genomix_desktop.stats.k_means`."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from genomix_desktop.api import Array
from genomix_desktop.stats import kmeans_data, nearest_centre

from ..partitions import by_size, need_samples


class KMeans(BaseEstimator):
    def __init__(
        self,
        clusters: int = 3,
        start_from: str = "k-means++",
        starts: int = 10,
        steps: int = 300,
        random_state: int = 0,
    ) -> None:
        self.clusters, self.start_from = clusters, start_from
        self.starts, self.steps = starts, steps
        self.random_state = random_state

    def fit(self, values: Array, sample_weight: Array | None = None) -> Self:
        need_samples("K-means", self.clusters, len(values))
        prepared = kmeans_data(values, sample_weight)
        if self.start_from == "random":
            rng, shape = np.random.default_rng(self.random_state), (len(values), self.clusters)
            starts = np.array([rng.choice(*shape, replace=False) for _ in range(self.starts)])
        else:
            starts = prepared.kmeans_plus_plus(self.clusters, [self.random_state], self.starts)
        found = prepared.best_from(starts, self.steps)
        self.labels_, self.centres_ = by_size(found.clusters, found.centres)
        self.squared_error_ = found.squared_error
        return self

    def predict(self, values: Array) -> Array:
        return nearest_centre(values, self.centres_)
