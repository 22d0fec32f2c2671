import numpy as np
import pytest
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score

from genomix_desktop.stats import eigen
from tests.plugins.preprocessing.fitting import WINE, fit


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_spectral_separates_two_rings_on_any_scale_and_places_new_samples(scale):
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


def test_spectral_never_separates_identical_samples():
    values = np.repeat([[0.0, 1], [5, 5], [9, 0]], 10, axis=0)
    found = fit("spectral", {"clusters": 5}, values).clusters
    assert adjusted_rand_score(np.repeat([0, 1, 2], 10), found) == 1
