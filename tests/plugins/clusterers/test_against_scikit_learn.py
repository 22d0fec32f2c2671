"""The four clusterers of the ensemble paper, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn import cluster, mixture
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from genomix_clusterers.dbscan.model import Dbscan
from genomix_clusterers.gaussian_mixture.model import STARTS, GaussianMixture
from genomix_clusterers.hierarchical.model import Hierarchical
from genomix_clusterers.kmeans.model import KMeans
from genomix_desktop.api import Choice, Dataset, Range, UserError
from genomix_desktop.learning.replay import Training
from genomix_desktop.stats.k_means import kmeans
from tests.support import context, node, registry, result_of

METHODS = ("kmeans", "gaussian_mixture", "hierarchical", "dbscan")
LINKAGES = ("ward", "complete", "average", "single")
IRIS = load_iris().data


def blobs(seed=0, samples=90, spread=0.4):
    return make_blobs(samples, 4, centers=6 * np.eye(4)[:3], cluster_std=spread, random_state=seed)


def same(first, second):
    return adjusted_rand_score(first, second) == 1


@pytest.mark.parametrize("start_from", ["k-means++", "random"])
@pytest.mark.parametrize("clusters", [2, 3, 5])
def test_kmeans_reaches_scikit_learns_squared_error(start_from, clusters):
    ours = KMeans(clusters, start_from, starts=30).fit(IRIS)
    theirs = cluster.KMeans(clusters, n_init=30, random_state=0).fit(IRIS)
    assert ours.squared_error_ == pytest.approx(theirs.inertia_, rel=1e-3)
    assert np.array_equal(ours.predict(IRIS), ours.labels_)


@pytest.mark.parametrize("covariance", ["full", "tied", "diagonal", "spherical"])
@pytest.mark.parametrize("steps", [2, 100])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_mixture_takes_scikit_learns_steps_from_the_same_start(covariance, steps):
    values = (IRIS - IRIS.mean(axis=0)) / np.sqrt(IRIS.var(axis=0).mean())

    class SameStart(mixture.GaussianMixture):
        def _initialize_parameters(self, X, random_state, xp=None):
            self._initialize(X, np.eye(4)[kmeans(values, 4, 0, STARTS).clusters])

    name = covariance.replace("diagonal", "diag")
    theirs = SameStart(4, covariance_type=name, max_iter=steps).fit(values)
    ours = GaussianMixture(4, covariance, steps).fit(values)
    assert ours.mixture_.means == pytest.approx(theirs.means_, abs=1e-8)
    new = np.random.default_rng(0).normal(size=(200, 4))
    assert same(ours.predict(new), theirs.predict(new))


def test_a_mixture_too_wide_to_hold_asks_for_pca():
    with pytest.raises(UserError, match="Put PCA before it"):
        GaussianMixture(3).fit(np.zeros((5, 10_000)))


@given(st.integers(0, 999), st.sampled_from(LINKAGES), st.integers(2, 10), st.floats(0.1, 0.95))
def test_cuts_by_count_and_by_distance_are_scikit_learns(seed, linkage, clusters, share):
    values = np.random.default_rng(seed).normal(size=(40, 3))
    by_count = cluster.AgglomerativeClustering(clusters, linkage=linkage, compute_distances=True)
    assert same(
        Hierarchical(linkage, clusters=clusters).fit(values).labels_, by_count.fit_predict(values)
    )
    distance = share * by_count.distances_.max()
    theirs = cluster.AgglomerativeClustering(None, linkage=linkage, distance_threshold=distance)
    for cut in ("distance", "share_of_height"):
        ours = Hierarchical(linkage, cut, distance=distance, height=share).fit(values)
        assert same(ours.labels_, theirs.fit_predict(values))


def test_tied_heights_still_give_the_number_of_clusters_asked_for():
    evenly_spaced = np.arange(12.0)[:, None]
    assert Hierarchical("single", clusters=4).fit(evenly_spaced).labels_.max() == 3


def test_one_tree_serves_every_cut_of_a_search(monkeypatch):
    built, linkage = [], hierarchy.linkage
    monkeypatch.setattr(hierarchy, "linkage", lambda *a: built.append(a[1]) or linkage(*a))
    ranges = {"clusters": Range(2, 10), "linkage": Choice(LINKAGES)}
    chain = node("hierarchical", None, ranges, data=Dataset.of(blobs()[0]), optimizer=node("grid"))
    result = result_of(chain)
    assert result.figures["trials"] == 36
    assert sorted(built) == sorted(LINKAGES)
    assert "Dendrogram" in {plot.page for plot in result.plots}


@given(st.integers(0, 999), st.floats(0.2, 1.2), st.integers(2, 40))
def test_dbscan_is_scikit_learns_down_to_noise_and_border_samples(seed, radius, neighbours):
    values = np.random.default_rng(seed).normal(size=(120, 2))
    ours = Dbscan("fixed", radius=radius, neighbours=neighbours).fit(values).labels_
    theirs = cluster.DBSCAN(radius, min_samples=neighbours).fit_predict(values)
    assert same(ours, theirs)
    assert np.array_equal(ours < 0, theirs < 0)


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_radius_from_the_data_makes_that_share_of_cores(share):
    values = np.random.default_rng(0).normal(size=(200, 3))
    radius = Dbscan(core_share=share).fit(values).radius_
    cores = cluster.DBSCAN(radius * (1 + 1e-9)).fit(values).core_sample_indices_
    assert len(cores) / 200 == pytest.approx(share, abs=0.01)


def test_dbscan_calls_a_distant_new_sample_noise():
    values, _ = blobs()
    model = Dbscan(core_share=1).fit(values)
    assert list(model.predict(np.vstack([values[0], np.full(4, 50)]))) == [model.labels_[0], -1]


@pytest.mark.parametrize("method", METHODS)
def test_a_search_finds_planted_groups_and_places_new_samples(method):
    values, planted = blobs(samples=120)
    chain = node(method, data=Dataset.of(values), optimizer=node("grid"))
    everyone = Training.on([chain], context())
    fitted = everyone.subset(everyone.rows[:90]).fit(chain)
    found = np.concatenate([fitted.clusters, fitted.predict(everyone.rows[90:])])
    assert (found >= 0).mean() > 0.9
    assert same(found[found >= 0], planted[found >= 0])


@pytest.mark.parametrize("method", METHODS[:3])
def test_two_to_ten_clusters_are_searched_by_default(method):
    assert registry().nodes[method].params.default_ranges() == {"clusters": Range(2, 10)}


@pytest.mark.parametrize("estimator", [KMeans, GaussianMixture, Hierarchical, Dbscan])
def test_the_unit_of_measurement_changes_nothing(estimator):
    values, _ = blobs(spread=2)
    assert same(estimator().fit(values).labels_, estimator().fit(values * 1e-6 + 1).labels_)


@pytest.mark.parametrize("method", METHODS)
def test_identical_samples_stay_together(method):
    for rows, expected in ((np.ones((12, 3)), 1), (np.repeat([[0.0], [5.0]], 6, axis=0), 2)):
        assert result_of(node(method, data=Dataset.of(rows))).figures["clusters"] == expected


@pytest.mark.parametrize("method", METHODS)
def test_too_few_samples_are_named_as_the_cause(method):
    with pytest.raises(UserError, match=r"2 samples\. Ask for fewer"):
        result_of(node(method, data=Dataset.of(np.eye(2))))


@pytest.mark.parametrize("start_from", ["k-means++", "random"])
def test_a_weight_counts_as_that_many_copies_in_kmeans(start_from):
    times = np.random.default_rng(0).integers(1, 4, len(IRIS))
    copies = cluster.KMeans(3, n_init=10, random_state=0).fit(IRIS.repeat(times, axis=0))
    weighted = KMeans(3, start_from).fit(IRIS, times)
    assert weighted.squared_error_ == pytest.approx(copies.inertia_, rel=1e-3)
