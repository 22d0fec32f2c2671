import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from genomix_classifiers.random_forest.model import RandomForest
from tests.plugins.classifiers.simulated import planted, split


@pytest.mark.parametrize(("samples", "leaf"), [(90, 1), (600, 5)])
def test_the_forest_votes_like_scikit_learns(samples, leaf):
    values, y, new, _ = split(samples, classes=3)
    peer = RandomForestClassifier(min_samples_leaf=leaf, random_state=0).fit(values, y)
    found = RandomForest(400, leaf).fit(values, y).predict_proba(new)
    assert np.abs(found - peer.predict_proba(new)).mean() < 0.035


def test_forest_weights_are_near_scikit_learns_gini_importance():
    data = planted(3, 10)
    expected = RandomForestClassifier(100, random_state=0).fit(data.values, data.y)
    ours = RandomForest(300).fit(data.values, data.y).feature_importances_
    np.testing.assert_allclose(ours, expected.feature_importances_, atol=0.06)
