"""Differential evolution at every number of clusters, beside K-means and K-medoids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator

from genomix_desktop.api import (
    Array,
    Axis,
    Context,
    Groups,
    Lines,
    Mark,
    Plot,
    Points,
    Result,
    Table,
    UserError,
    count,
    listing,
)
from genomix_desktop.api.params import ClusterScore
from genomix_desktop.learning.cluster_scores import (
    LOWER_IS_BETTER,
    TITLES,
    Geometry,
    without_small_clusters,
)
from genomix_desktop.learning.kmeans import cloud_of, nearest_centre
from genomix_desktop.learning.replay import Fitted

from .evolution import Evolved, Frame, Settings, evolve
from .kmeans import KMeans, need_samples
from .kmedoids import KMedoids

INDICES: tuple[ClusterScore, ...] = ("silhouette", "dunn", "davies_bouldin")
METHODS = ("differential evolution", "K-means", "K-medoids")
PAGES = {"silhouette": "Overview", "dunn": "Other indices", "davies_bouldin": "Other indices"}

Scores: TypeAlias = dict[tuple[str, int], list[float]]
"""By method and k: the indices, then the squared error."""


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
        for done, (k, found) in enumerate(zip(counts, outcomes, strict=True), 1):
            evolved[k] = found
            if len(found.centres) > 1:
                scores[METHODS[0], k] = _scores(geometry, found.clusters)
                context.publish(partial(_live, evolved, scores))
            context.progress(done, len(counts), f"{count(k, 'cluster')} done")
            if scores and k >= (self.clusters or 0) and context.stop_early():
                break
        if not scores:
            why = "all samples are the same. Check the steps before it"
            plain = "one centre took every sample. Use the refined form"
            raise UserError(f"The sweep found no clusters: {why if self.refined else plain}.")

        self.evolved_, self.scores_, self.values_ = evolved, scores, frame.values
        partitions = {k: evolved[k].clusters for _, k in scores}
        self.suggestion_ = suggest(geometry, partitions, self.smallest_cluster)
        self.k_ = self.clusters or self.suggestion_.clusters
        self.labels_ = evolved[self.k_].clusters
        self.centres_ = frame.in_features(evolved[self.k_].centres)
        return self

    def predict(self, values: Array) -> Array:
        return nearest_centre(values, self.centres_)


def _evolved(values: Array, settings: Settings, context: Context, clusters: int) -> Evolved:
    cloud = cloud_of(values)
    for generation in evolve(cloud, clusters, settings):
        context.check()
        last = generation
    return Evolved.of(cloud, last, settings)


def _scores(geometry: Geometry, clusters: Array) -> list[float]:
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


def describe(fitted: Fitted, result: Result) -> Result:
    model: EvolutionSweep = fitted.estimator
    evolved, suggestion = model.evolved_, model.suggestion_
    scores = model.scores_ | _rivals(model, fitted.training.context)
    plots = [_score_plot(scores, column, model.k_) for column in range(len(INDICES) + 1)]
    methods, counts = zip(*scores, strict=True)
    titles = (*(TITLES[name] for name in INDICES), "squared error")
    sweep = dict(zip(titles, np.array(list(scores.values())).T, strict=True))
    partitions = {f"k{k}": found.clusters + 1 for k, found in evolved.items()}
    short = [k for k, found in evolved.items() if len(found.centres) < k]
    note = f"At k = {listing(short, 9)}, some centres drew no sample, so there are fewer clusters."
    return replace(
        result,
        finding=f"{result.finding} {_verdict(model)}",
        tone=result.tone if suggestion.favourites else "doubt",
        figures={
            **result.figures,
            "suggested_k": suggestion.clusters,
            "squared_error": evolved[model.k_].squared_error,
            **{f"squared_error_k{k}": found.squared_error for k, found in evolved.items()},
        },
        plots=(*result.plots[:1], *plots, _convergence_plot(evolved), *result.plots[1:]),
        tables={
            **result.tables,
            "samples": Table({**result.tables["samples"].columns, **partitions}),
            "sweep": Table.of({"method": methods, "k": counts, **sweep}),
        },
        notes=(*result.notes, note) if short else result.notes,
        decided={
            "clusters": str(suggestion.clusters),
            "population": str(model.members(model.values_)),
        },
    )


def _rivals(model: EvolutionSweep, context: Context) -> Scores:
    """They are only drawn, so a fold or a bootstrap never fits them."""
    geometry, counts, scores = Geometry(model.values_), [k for _, k in model.scores_], Scores()
    # One matrix of distances serves K-medoids at every k.
    tasks = [(METHODS[2], counts), *((METHODS[1], [k]) for k in counts)]
    outcomes = context.map(partial(_rival, model.values_, model.random_state, context), tasks)
    for done, (method, own) in enumerate(tasks):
        context.progress(done, len(tasks), f"{method}, to compare with")
        for k, clusters in zip(own, next(outcomes), strict=True):
            if clusters.any():
                scores[method, k] = _scores(geometry, clusters)
    return dict(sorted(scores.items()))


def _rival(
    values: Array, seed: int, context: Context, task: tuple[str, Sequence[int]]
) -> list[Array]:
    (method, counts), memo, partitions = task, dict[Any, Any](), []
    for k in counts:
        context.check()
        if method == METHODS[1]:
            partitions.append(KMeans(k, random_state=seed).fit(values).labels_)
        else:
            partitions.append(KMedoids(k, random_state=seed).fit(values, memo).labels_)
    return partitions


def _verdict(model: EvolutionSweep) -> str:
    suggestion, evolved = model.suggestion_, model.evolved_
    span = f"From {min(evolved)} to {max(evolved)} clusters"
    if not suggestion.favourites:
        return f"{span}, no partition has two clusters large enough to count."
    kept = (without_small_clusters(e.clusters, model.smallest_cluster) for e in evolved.values())
    if any((clusters < 0).any() for clusters in kept):
        span += ", with tiny ones counted as noise"
    if set(suggestion.favourites.values()) == {suggestion.clusters}:
        return f"{span}, all three indices suggest {suggestion.clusters}."
    each = ", ".join(f"{name}: {k}" for name, k in suggestion.favourites.items())
    return f"{span}, {suggestion.clusters} ranks best overall, but the indices differ ({each})."


def _live(evolved: Mapping[int, Evolved], scores: Scores) -> Result:
    plots = (_score_plot(scores, 0), _convergence_plot(evolved, "Overview"))
    return Result(f"Evolving. Done up to {count(max(evolved), 'cluster')}.", plots=plots)


def _score_plot(scores: Scores, column: int, chosen: int | None = None) -> Plot:
    # Differential evolution is drawn last, so that it shows where K-means finds the same.
    rows = sorted(scores, key=lambda row: (-METHODS.index(row[0]), row[1]))
    counts, values = np.array([k for _, k in rows]), np.array([scores[row][column] for row in rows])
    groups = Groups.of([method for method, _ in rows], METHODS)
    hover = np.array([f"{method}, k = {k}" for method, k in rows])
    layers: list[Mark] = [
        Lines(counts, values, groups),
        Points(counts, values, groups, names=hover),
    ]
    if chosen:
        ends = np.array([values.min(), values.max()])
        mark = Lines(np.full(2, chosen), ends, name="chosen", ink="muted", dashed=True, width=1)
        layers.insert(0, mark)
    name = INDICES[column] if column < len(INDICES) else ""
    label = TITLES.get(name, "squared error")
    better = "lower" if name in ("", *LOWER_IS_BETTER) else "higher"
    title = f"{label[0].upper()}{label[1:]} ({better} is better)"
    x = Axis("clusters (k)", whole=True)
    return Plot(title, tuple(layers), x, Axis(label), PAGES.get(name, "Convergence"))


def _convergence_plot(evolved: Mapping[int, Evolved], page: str = "Convergence") -> Plot:
    bests = [found.history[:, 0] for found in evolved.values()]
    excess = [100 * (best - best[-1]) / (best[-1] or 1) for best in bests]
    codes = np.repeat(np.arange(len(bests)), [len(best) for best in bests])
    lines = Lines(
        np.concatenate([np.arange(len(best)) for best in bests]),
        np.concatenate(excess),
        Groups(codes, tuple(f"k = {k}" for k in evolved)),
    )
    axes = Axis("generation", whole=True), Axis("% above the last squared error")
    return Plot("Convergence of the best member", (lines,), *axes, page)
