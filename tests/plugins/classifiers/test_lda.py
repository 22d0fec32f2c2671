import numpy as np
import pytest
from pytest import approx
from scipy.linalg import subspace_angles
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from genomix_classifiers.lda.model import Lda
from tests.plugins.classifiers.simulated import split


def test_lda_without_shrinkage_is_scikit_learns():
    values, y, new, _ = split(91, classes=3)
    peer = LinearDiscriminantAnalysis(solver="eigen").fit(values, y).transform(new)
    found = Lda(shrinkage=0).fit(values, y).transform(new)
    assert np.abs(scale(found)) == approx(np.abs(scale(peer)), abs=1e-5)


@pytest.mark.parametrize("features", [10, 120])
def test_lda_shrinks_as_ledoit_and_wolf_do(features):
    values, y, _, _ = split(45, features=features, classes=3)
    values = scale(values + values[:, -1:])
    means = np.array([values[y == code].mean(axis=0) for code in range(3)])
    lda = Lda().fit(values, y)
    amount = ledoit_wolf_shrinkage(values - means[y], assume_centered=True)
    assert lda.shrinkage_ == approx(amount)
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=amount).fit(values, y)
    # The peer shrinks each class apart, which comes to the same for one amount.
    assert subspace_angles(lda.axes_, (peer.coef_[1:] - peer.coef_[0]).T).max() < 1e-6


@pytest.mark.parametrize("values", [np.ones((4, 3)), np.eye(4), np.eye(2)[[0, 1, 0, 1]]])
def test_lda_of_degenerate_data_is_finite(values):
    assert np.isfinite(Lda().fit(values, np.arange(4) % 2).transform(values + 1)).all()
