"""Each sample's cluster, from a fit that did not see it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import (
    Fitted,
    Fold,
    Rows,
    Training,
    assign_folds,
    without_small_clusters,
)
from genomix_desktop.stats import largest_first, match_clusters

from .spec import StabilityParams


def membership(chains: Sequence[Step], training: Training, params: StabilityParams) -> list[Array]:
    """For each chain, every sample's cluster by a fit on the other folds.

    Each fold's clusters take the numbers of the final fit. No label shapes the folds.
    """
    context, rng = training.context, np.random.default_rng(training.seed)
    blank = np.zeros(len(training.rows), int)
    numbers = assign_folds(blank, training.groups[training.rows], params.folds, rng)
    final = partial(_predicted, final_training(training, params), training.rows)
    references = list(context.map(final, chains))
    tests = (numbers == number for number in np.unique(numbers))
    folds = [Fold(_thinned(~test, training, params), np.flatnonzero(test)) for test in tests]
    predicted = np.empty((len(chains), len(numbers)), int)
    by_fold = context.map(partial(_held_out, chains, references, training), folds)
    for done, (fold, clusters) in enumerate(zip(folds, by_fold, strict=True), 1):
        predicted[:, fold.test] = clusters
        context.progress(done, len(folds), f"membership, fold {done} of {len(folds)}")
    large = (without_small_clusters(clusters, params.smallest_cluster) for clusters in predicted)
    return [largest_first(clusters)[clusters] for clusters in large]


def final_training(training: Training, params: StabilityParams) -> Training:
    """What a chosen chain is fitted on: all the rows, or as many as a fit may have."""
    if len(training.rows) <= params.most_samples:
        return training
    everyone = np.ones(len(training.rows), bool)
    return training.subset(training.rows[_thinned(everyone, training, params)])


def _thinned(allowed: Array, training: Training, params: StabilityParams) -> Array:
    """The allowed places, as far as a fit has room. They are taken in one fixed order, so that
    the folds' fits overlap as much as they do with few samples, and their clusters match."""
    order = np.random.default_rng([training.seed, len(allowed)]).permutation(len(allowed))
    return np.sort(order[allowed[order]][: params.most_samples])


def _predicted(training: Training, rows: Array, chain: Step) -> Array:
    return training.fit(chain).predict(rows)


def _held_out(
    chains: Sequence[Step], references: Sequence[Array], training: Training, places: Fold
) -> Array:
    with training.temporary(training.rows[places.train]) as part:
        pairs, held = zip(chains, references, strict=True), training.rows[places.test]
        return np.array([predict_as(known[places.train], part.fit(c), held) for c, known in pairs])


def predict_as(reference: Array, fitted: Fitted, rows: Rows) -> Array:
    """The fit's prediction, in the numbers that the reference gives its training rows."""
    # Shifted by one, so that a cluster can be matched with the reference's noise.
    mapping = np.maximum(match_clusters(fitted.clusters, reference + 1) - 1, -1)
    clusters = fitted.predict(rows)
    return np.asarray(mapping[np.where(clusters < len(mapping), clusters, -1)])
