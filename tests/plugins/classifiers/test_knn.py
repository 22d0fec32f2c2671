from pytest import approx
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genomix_classifiers.knn.model import NearestNeighbours
from tests.plugins.classifiers.simulated import split


def test_nearest_neighbours_are_scikit_learns_on_equal_classes():
    values, y, new, _ = split()
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(7)).fit(values, y)
    found = NearestNeighbours(7).fit(values, y).predict_proba(new)
    assert found == approx(peer.predict_proba(new), abs=1e-6)
