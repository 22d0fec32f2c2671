"""The sweep's result: its verdict, and its scores beside those of K-means and K-medoids."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from genomix_desktop.api import Array, Context, Result, Table, listing
from genomix_desktop.learning.cluster_scores import TITLES, Geometry, without_small_clusters
from genomix_desktop.learning.replay import Fitted

from ..kmeans import KMeans
from ..kmedoids import KMedoids
from .estimator import EvolutionSweep
from .plots import convergence_plot, score_plot
from .scores import INDICES, METHODS, Scores, scores_of


def describe(fitted: Fitted, result: Result) -> Result:
    model: EvolutionSweep = fitted.estimator
    evolved, suggestion = model.evolved_, model.suggestion_
    scores = model.scores_ | _rivals(model, fitted.training.context)
    plots = [score_plot(scores, column, model.k_) for column in range(len(INDICES) + 1)]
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
        plots=(*result.plots[:1], *plots, convergence_plot(evolved), *result.plots[1:]),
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
                scores[method, k] = scores_of(geometry, clusters)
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
