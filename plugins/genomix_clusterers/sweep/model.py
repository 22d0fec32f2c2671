"""Differential evolution at every number of clusters, as one estimator."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from sklearn.base import BaseEstimator

from genomix_desktop.api import Array, Context, UserError, count
from genomix_desktop.learning import Geometry
from genomix_desktop.stats import kmeans_data, nearest_centre

from ..evolution.model import Evolved, Frame, Settings, evolve
from ..partitions import need_samples
from .plots import live
from .scores import METHODS, Score, Scores, suggest


@dataclass(eq=False, repr=False)
class EvolutionSweep(Settings, BaseEstimator):
    fewest: int = 2
    most: int = 10
    clusters: int | None = None
    smallest_cluster: float = 0.02

    def fit(self, values: Array, context: Context | None = None) -> Self:
        need_samples("The sweep", max(self.fewest, self.clusters or 0), len(values))
        context, frame = context or Context(), Frame.of(values, self)
        # With every sample in a cluster of its own, the indices mean nothing.
        most = max(self.fewest, min(self.most, len(values) - 1))
        counts = sorted({*range(self.fewest, most + 1), self.clusters or most})
        geometry, evolved, scores = Geometry(frame.values), dict[int, Evolved](), Scores()
        outcomes = context.map(partial(_evolved, frame.values, replace(self), context), counts)
        split = False
        for done, (k, found) in enumerate(zip(counts, outcomes, strict=True), 1):
            evolved[k], scores[METHODS[0], k] = found, Score.of(geometry, found.clusters)
            split = split or len(found.centres) > 1
            if split:
                context.publish(partial(live, evolved, scores))
            context.progress(done, len(counts), f"{count(k, 'cluster')} done")
            if split and k >= (self.clusters or 0) and context.stop_early():
                break
        if not split:
            why = "all samples are the same. Check the steps before it"
            plain = "one centre took every sample. Use the refined form"
            raise UserError(f"The sweep found no clusters: {why if self.refined else plain}.")

        self.evolved_, self.scores_, self.values_ = evolved, scores, frame.values
        partitions = {k: found.clusters for k, found in evolved.items()}
        self.suggestion_ = suggest(scores, partitions, self.smallest_cluster)
        self.k_ = self.clusters or self.suggestion_.clusters
        self.labels_ = evolved[self.k_].clusters
        self.centres_ = frame.in_features(evolved[self.k_].centres)
        return self

    def predict(self, values: Array) -> Array:
        return nearest_centre(values, self.centres_)


def _evolved(values: Array, settings: Settings, context: Context, clusters: int) -> Evolved:
    prepared = kmeans_data(values)
    for generation in evolve(prepared, clusters, settings):
        context.check()
        last = generation
    return Evolved.of(prepared, last, settings)
