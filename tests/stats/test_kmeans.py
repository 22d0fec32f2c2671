"""Both ways of measuring give the partitions of exact distances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from genomix_desktop.stats.k_means import data as prepared
from genomix_desktop.stats.k_means import sketched
from genomix_desktop.stats.k_means.data import SmallData
from genomix_desktop.stats.k_means.sketched import SketchedData

either = pytest.mark.parametrize("kind", [SmallData, SketchedData])


@either
@given(seed=st.integers(0, 1000), features=st.sampled_from([1, 6, 50]))
def test_weighted_lloyd_steps_end_where_scikit_learns_do(kind, features, seed):
    rng = np.random.default_rng(seed)
    values, weights = rng.normal(size=(60, features)), rng.integers(1, 4, 60).astype(float)
    peer = cluster.KMeans(3, init=values[:3], n_init=1, tol=0).fit(values, sample_weight=weights)
    found = kind(values, weights).best_from(np.array([[0, 1, 2]]), 300)
    assert np.array_equal(found.clusters, peer.labels_)
    assert found.squared_error == pytest.approx(peer.inertia_)


@either
@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_groups_are_found_beside_an_outlier_that_single_precision_would_drown_them_in(kind, unit):
    planted = np.append(np.arange(90) % 3, 3)
    values = np.random.default_rng(0).normal(20 * np.eye(4)[planted])
    values[-1] *= 1e9
    rows = kind(values * unit)
    assert (
        adjusted_rand_score(rows.best_from(rows.kmeans_plus_plus(4, [0], 2), 9).clusters, planted)
        == 1
    )


@either
def test_a_row_as_near_to_two_centres_joins_the_first(kind):
    genotypes = np.random.default_rng(0).integers(3, size=(300, 7)).astype(float)
    found = kind(genotypes).best_from(np.arange(5)[None], 0)
    assert np.array_equal(found.clusters, cdist(genotypes, genotypes[:5]).argmin(axis=1))


def test_blocks_of_rows_and_batches_of_starts_change_nothing(monkeypatch):
    values = np.random.default_rng(0).normal(size=(700, 8))
    small, large = SmallData(values), SketchedData(values)
    starts = small.kmeans_plus_plus(4, [1, 2], 3)
    whole, parted = values[starts], values[starts]
    errors = small.refine(whole, 300)
    monkeypatch.setattr(sketched, "CELLS_IN_CACHE", 1)
    monkeypatch.setattr(prepared, "CELLS_AT_ONCE", 12_000)
    assert np.array_equal(large.kmeans_plus_plus(4, [1, 2], 3), starts)
    assert large.refine(parted, 300) == pytest.approx(errors)
    assert parted == pytest.approx(whole)
    assert large.best_from(starts, 300).squared_error == pytest.approx(errors.min())
