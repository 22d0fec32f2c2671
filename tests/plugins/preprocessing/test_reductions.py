"""Kernel PCA, NMF, t-SNE and spectral clustering, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from sklearn import cluster, datasets, decomposition, manifold
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale

from genomix_desktop.api import Dataset, UserError
from genomix_desktop.learning.replay import Training
from genomix_desktop.stats import eigen
from genomix_desktop.stats.neighbours import nearest_neighbours
from tests.support import context, node, result_of

WINE = minmax_scale(datasets.load_wine().data)
DRAWN = np.random.default_rng(0).integers(len(WINE), size=160)
LEFT_OUT = np.setdiff1d(np.arange(len(WINE)), DRAWN)
METHODS = ("kernel_pca", "nmf", "tsne", "spectral")


def fit(type, params, values=WINE, rows=None):
    step = node(type, params, data=Dataset.of(values))
    everyone = Training.on([step], context())
    return (everyone if rows is None else everyone.subset(rows)).fit(step)


@pytest.mark.parametrize("direct_up_to", [0, 1000])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid", "cosine"])
def test_kernel_pca_on_weighted_rows_equals_scikit_learn_on_the_repeated_rows(
    monkeypatch, kernel, direct_up_to
):
    monkeypatch.setattr(eigen, "DIRECT_UP_TO", direct_up_to)
    monkeypatch.setattr(eigen, "BLOCK", 4)
    fitted = fit("kernel_pca", {"kernel": kernel, "components": 4}, rows=DRAWN)
    peer = decomposition.KernelPCA(4, kernel=kernel, eigen_solver="dense")
    expected = peer.fit_transform(WINE[DRAWN])
    signs = np.sign((expected * fitted.output.values).sum(axis=0))
    np.testing.assert_allclose(fitted.output.values * signs, expected, atol=1e-8)
    placed = fitted.transform(LEFT_OUT).values * signs
    np.testing.assert_allclose(placed, peer.transform(WINE[LEFT_OUT]), atol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_kernel_pca_asks_for_scaling_when_the_kernel_saturates(kernel):
    with pytest.raises(UserError, match="put Scale before"):
        fit("kernel_pca", {"kernel": kernel}, 1000 * WINE).output  # noqa: B018


@pytest.mark.parametrize("components", [2, 5, 10])
def test_nmf_rebuilds_a_bootstrap_as_well_as_scikit_learn(components):
    fitted = fit("nmf", {"components": components}, rows=DRAWN)
    amounts, parts = fitted.output.values, fitted.estimator.parts_
    with pytest.warns() if components > 2 else np.errstate():
        peer = decomposition.NMF(components, random_state=0).fit(WINE[DRAWN])
    assert amounts.min() >= 0 and parts.min() >= 0
    assert np.linalg.norm(WINE[DRAWN] - amounts @ parts) < 1.03 * peer.reconstruction_err_


def test_nmf_recovers_planted_parts_at_any_scale():
    parts = np.kron(np.eye(3), np.ones(4)) / 2
    amounts = np.random.default_rng(0).exponential(size=(60, 3)) * (np.eye(3)[np.arange(60) % 3])
    for scale in (1e-30, 1e30):
        found = fit("nmf", {"components": 3}, scale * amounts @ parts).estimator.parts_
        np.testing.assert_allclose((found @ parts.T).max(axis=0), 1, atol=1e-3)


def test_nmf_refuses_negative_training_values_but_places_a_new_sample_below_zero():
    values = np.vstack([WINE[:30], WINE[30] - 0.3])
    with pytest.raises(UserError, match="min-max"):
        result_of(node("nmf", data=Dataset.of(values)))
    assert fit("nmf", {}, values, np.arange(30)).transform(np.array([30])).values.min() >= 0


def test_tsne_keeps_neighbours_as_well_as_scikit_learn():
    values = datasets.load_digits().data[:120]
    ours = fit("tsne", {"perplexity": 15}, values).output.values
    theirs = manifold.TSNE(perplexity=15, max_iter=500, random_state=0).fit_transform(values)
    assert manifold.trustworthiness(values, ours) > manifold.trustworthiness(values, theirs) - 0.01


def test_tsne_places_held_out_samples_on_their_own_island():
    values, y = datasets.make_blobs(len(WINE), 8, centers=3, random_state=0)
    fitted = fit("tsne", {}, values, DRAWN)
    closest = nearest_neighbours(fitted.output.values, fitted.transform(LEFT_OUT).values, 1)[:, 0]
    assert np.array_equal(y[DRAWN][closest], y[LEFT_OUT])


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_spectral_parts_two_rings_on_any_scale_and_places_new_samples(scale):
    values, y = datasets.make_circles(300, factor=0.3, noise=0.04, random_state=0)
    fitted = fit("spectral", {"clusters": 2}, scale * values, np.arange(250))
    assert adjusted_rand_score(y, fitted.predict(np.arange(300))) == 1


def test_spectral_with_a_fixed_gamma_agrees_with_scikit_learn():
    expected = cluster.SpectralClustering(3, random_state=0).fit_predict(WINE)
    assert adjusted_rand_score(expected, fit("spectral", {"reach": "fixed"}).clusters) == 1


@pytest.mark.parametrize("direct_up_to", [0, 1000])
def test_spectral_finds_groups_with_no_link_between_them(monkeypatch, direct_up_to):
    monkeypatch.setattr(eigen, "DIRECT_UP_TO", direct_up_to)
    values, y = datasets.make_blobs(240, 5, centers=6, cluster_std=0.01, random_state=0)
    assert adjusted_rand_score(y, fit("spectral", {"clusters": 6}, values).clusters) == 1


def test_no_copy_of_a_repeated_eigenvalue_is_missed():
    # Each of eight islands, whose links sum to 1 a row, has the eigenvalue 1.
    rng = np.random.default_rng(0)
    links = [rbf_kernel(rng.normal(size=(40, 2)), gamma=2) for _ in range(8)]
    matrix = block_diag(*(m / np.sqrt(np.outer(m.sum(axis=0), m.sum(axis=0))) for m in links))
    found = eigen.leading_eigenvectors(matrix, 10)[0]
    np.testing.assert_allclose(found, np.linalg.eigvalsh(matrix)[::-1][:10])


def test_spectral_never_parts_identical_samples():
    values = np.repeat([[0.0, 1], [5, 5], [9, 0]], 10, axis=0)
    found = fit("spectral", {"clusters": 5}, values).clusters
    assert adjusted_rand_score(np.repeat([0, 1, 2], 10), found) == 1


@given(st.integers(0, 1000), st.sampled_from([1, 3, 40]))
def test_nearest_neighbours_are_scikit_learns(seed, features):
    known, new = np.random.default_rng(seed).normal(1e6, size=(2, 30, features))
    peer = NearestNeighbors(algorithm="kd_tree").fit(known)
    assert np.array_equal(
        nearest_neighbours(known, new), peer.kneighbors(new, return_distance=False)
    )


@pytest.mark.parametrize("type", METHODS)
@pytest.mark.parametrize(
    "values",
    [WINE[:3], WINE[:20, :1], np.ones((12, 4)), np.zeros((12, 4)), np.tile(WINE[:2], (8, 1))],
    ids=["three samples", "one feature", "constant", "zeros", "duplicates"],
)
def test_degenerate_data_gives_finite_values_or_advice(type, values):
    try:
        result = result_of(node(type, data=Dataset.of(values)))
    except UserError as error:
        assert "failed" not in str(error)
    else:
        assert np.isfinite(result.data.values if result.data else result.figures["clusters"]).all()
