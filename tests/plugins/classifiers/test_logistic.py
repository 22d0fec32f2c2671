import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genomix_classifiers.logistic.model import Logistic
from tests.plugins.classifiers.simulated import split


@pytest.mark.parametrize("features", [6, 400])
@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_is_scikit_learns_on_standardised_features(features, classes):
    values, y, new, _ = split(61, features=features, classes=classes)
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, class_weight="balanced"))
    expected = peer.fit(values, y).predict_proba(new)
    assert Logistic(0.1).fit(values, y).predict_proba(new) == approx(expected, abs=0.005)
