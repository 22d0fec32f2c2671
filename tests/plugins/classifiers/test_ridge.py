import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genomix_classifiers.ridge.model import Ridge
from tests.plugins.classifiers.simulated import split


@pytest.mark.parametrize(("features", "classes"), [(6, 2), (400, 3)])
def test_the_ridge_classifier_is_scikit_learns(features, classes):
    values, y, new, _ = split(61, features=features, classes=classes)
    peer = make_pipeline(StandardScaler(), RidgeClassifier(features, class_weight="balanced"))
    assert (Ridge().fit(values, y).predict(new) == peer.fit(values, y).predict(new)).all()
