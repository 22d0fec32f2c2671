import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from genomix_classifiers.pls_da.model import PlsDa
from tests.plugins.classifiers.simulated import planted


@pytest.mark.parametrize(("classes", "components"), [(2, 1), (2, 3), (3, 2)])
def test_pls_da_matches_scikit_learns_pls(classes, components):
    data = planted(classes)
    scaled = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0)
    theirs = PLSRegression(components, scale=False, tol=1e-20, max_iter=5000)
    expected = theirs.fit(scaled, np.eye(classes)[data.y]).predict(scaled) - 1 / classes
    expected = expected[:, 1] if classes == 2 else expected
    ours = PlsDa(components).fit(data.values, data.y)
    np.testing.assert_allclose(ours.decision_function(data.values), expected, atol=1e-6)
    assert ours.feature_importances_.argmax() == 7
    assert np.mean(ours.feature_importances_**2) == pytest.approx(1)


def test_pls_da_stops_when_the_data_has_no_more_components():
    values = np.array([[0, 5, 0], [1, 5, 1], [4, 5, 4.0]])
    assert list(PlsDa(10).fit(values, np.array([0, 0, 1])).predict(values)) == [0, 0, 1]
