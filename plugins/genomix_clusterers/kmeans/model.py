"""K-means as a node. The algorithm is in `genomix_desktop.stats.k_means`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genomix_desktop.api import Array
from genomix_desktop.stats import kmeans_data

from ..partitions import CentroidClusterer, by_size, need_samples


@dataclass(eq=False, repr=False)
class KMeans(CentroidClusterer):
    clusters: int = 3
    start_from: str = "k-means++"
    starts: int = 10
    steps: int = 300
    random_state: int = 0

    def fit(self, values: Array, y: None = None, sample_weight: Array | None = None) -> Self:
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
