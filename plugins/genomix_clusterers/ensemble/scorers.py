"""What an ensemble's vote is aligned with and scored against: the labels, or the consensus.

A scorer's `rows` are the training rows that it uses. Its `score` takes partitions of those rows:
higher is better, and one that cannot win gets -inf.
"""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from genomix_desktop.api import UNLABELLED, Array, UserError
from genomix_desktop.learning import Geometry
from genomix_desktop.stats import against_labels, co_association

from .spec import EnsembleParams

MOST_SCORED = 600
"""A label-free search scores thousands of votes, so it does that on a sample of this size."""


class Guided:
    def __init__(self, y: Array, params: EnsembleParams) -> None:
        self.rows, self.name = np.flatnonzero(y != UNLABELLED), params.score
        self.labels = y[self.rows]

    def score(self, partitions: Array) -> Array:
        return against_labels(self.name, partitions, self.labels)


class LabelFree:
    def __init__(self, values: Array, params: EnsembleParams, seed: int) -> None:
        self.rows = np.sort(np.random.default_rng(seed).permutation(len(values))[:MOST_SCORED])
        self.geometry, self.params = Geometry(values[self.rows]), params
        self._known: dict[bytes, float] = {}

    def score(self, partitions: Array) -> Array:
        return np.array([self._merit(clusters) for clusters in partitions])

    def references(self, partitions: Array) -> list[Array]:
        """The consensus at each number of clusters: Ward's tree of the co-association matrix."""
        apart = np.sqrt(1 - squareform(co_association(partitions), checks=False))
        tree, counts = hierarchy.linkage(apart, "ward"), range(2, self.params.most_clusters + 1)
        return [hierarchy.fcluster(tree, count, "maxclust").astype(int) - 1 for count in counts]

    def _merit(self, clusters: Array) -> float:
        # One member in forty seldom changes the vote, so most partitions come up again and again.
        key, params = clusters.astype(np.int16).tobytes(), self.params
        if key not in self._known:
            try:
                merit = self.geometry.merit(params.score, clusters, params.smallest_cluster)
            except UserError:
                merit = -np.inf
            self._known[key] = merit
        return self._known[key]
