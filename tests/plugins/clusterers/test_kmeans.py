import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import load_iris

from genomix_clusterers.kmeans.model import KMeans

IRIS = load_iris().data


@pytest.mark.parametrize("start_from", ["k-means++", "random"])
@pytest.mark.parametrize("clusters", [2, 3, 5])
def test_kmeans_reaches_scikit_learns_squared_error(start_from, clusters):
    ours = KMeans(clusters, start_from, starts=30).fit(IRIS)
    theirs = cluster.KMeans(clusters, n_init=30, random_state=0).fit(IRIS)
    assert ours.squared_error_ == pytest.approx(theirs.inertia_, rel=1e-3)
    assert np.array_equal(ours.predict(IRIS), ours.labels_)


@pytest.mark.parametrize("start_from", ["k-means++", "random"])
def test_a_weight_counts_as_that_many_copies_in_kmeans(start_from):
    times = np.random.default_rng(0).integers(1, 4, len(IRIS))
    copies = cluster.KMeans(3, n_init=10, random_state=0).fit(IRIS.repeat(times, axis=0))
    weighted = KMeans(3, start_from).fit(IRIS, sample_weight=times)
    assert weighted.squared_error_ == pytest.approx(copies.inertia_, rel=1e-3)
