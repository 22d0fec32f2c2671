"""What an ensemble's vote is mapped to and scored against: the labels, or the consensus."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from genomix_desktop.api import UNLABELLED, Array, UserError
from genomix_desktop.learning import Geometry
from genomix_desktop.stats import against_labels, co_association

from .spec import EnsembleParams

MOST_JUDGED = 600
"""A label-free search scores thousands of votes, so it does that on a sample of this size."""


class Judge(Protocol):
    rows: Array
    """The places, among the training rows, on which votes are mapped and scored."""
    labels: Array | None
    """The reference, if it is fixed."""

    def score(self, partitions: Array) -> Array:
        """For each partition of `rows`: higher is better, and -inf if it cannot win."""

    def references(self, partitions: Array) -> Sequence[Array]:
        """Other references that members with these partitions might vote on."""


class Guided:
    def __init__(self, y: Array, params: EnsembleParams) -> None:
        self.rows, self.name = np.flatnonzero(y != UNLABELLED), params.score
        self.labels: Array | None = y[self.rows]

    def score(self, partitions: Array) -> Array:
        assert self.labels is not None
        return against_labels(self.name, partitions, self.labels)

    def references(self, partitions: Array) -> Sequence[Array]:
        return ()


class LabelFree:
    labels: Array | None = None

    def __init__(self, values: Array, params: EnsembleParams, seed: int) -> None:
        self.rows = np.sort(np.random.default_rng(seed).permutation(len(values))[:MOST_JUDGED])
        self.geometry, self.params = Geometry(values[self.rows]), params
        self._known: dict[bytes, float] = {}

    def score(self, partitions: Array) -> Array:
        return np.array([self._merit(clusters) for clusters in partitions])

    def references(self, partitions: Array) -> Sequence[Array]:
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
