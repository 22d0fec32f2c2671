import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from genomix_classifiers.pls_da.model import PlsDa
from genomix_classifiers.random_forest.model import RandomForest
from genomix_classifiers.signature.feature_weights import feature_weights
from genomix_classifiers.svm.model import Svm
from genomix_desktop.api import Dataset
from tests.support import node, noise, result_of


def planted(classes=2, features=60):
    y = np.arange(60) % classes
    values = np.random.default_rng(0).normal(size=(60, features))
    values[:, 7] += 6 * y
    return Dataset.of(values, y)


@pytest.mark.parametrize(("classes", "components"), [(2, 1), (2, 3), (3, 2)])
def test_pls_da_matches_scikit_learns_pls(classes, components):
    data = planted(classes)
    scaled = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0)
    theirs = PLSRegression(components, scale=False, tol=1e-20, max_iter=5000)
    expected = theirs.fit(scaled, np.eye(classes)[data.y]).predict(scaled) - 1 / classes
    ours = PlsDa(components).fit(data.values, data.y)
    np.testing.assert_allclose(ours.decision_function(data.values), expected, atol=1e-6)
    assert ours.feature_importances_.argmax() == 7
    assert np.mean(ours.feature_importances_**2) == pytest.approx(1)


def test_pls_da_stops_when_the_data_has_no_more_components():
    values = np.array([[0, 5, 0], [1, 5, 1], [4, 5, 4.0]])
    assert list(PlsDa(10).fit(values, np.array([0, 0, 1])).predict(values)) == [0, 0, 1]


@pytest.mark.parametrize("model", ["pls_da", "svm", "random_forest"])
def test_signature_is_the_one_planted_feature(model):
    params = {"model": model, "bootstraps": 25}
    found = result_of(node("signature", params, data=planted(features=12))).tables["signature"]
    assert list(found["feature"][found["tier"] == "S"]) == ["F8"]


def test_noise_has_no_signature():
    result = result_of(node("signature", data=noise(features=200)))
    assert (result.figures["signature"], result.tone) == (0, "doubt")


def test_evaluate_counts_the_folds_whose_signature_has_each_feature():
    model = node("signature", data=planted(features=12))
    result = result_of(node("evaluate", {"folds": 3}, models=model))
    found = result.tables["signature"]
    assert (found["feature"][0], found["folds"][0]) == ("F8", 3)
    assert result.figures["accuracy"] > 0.9


@pytest.mark.parametrize("features", [10, 40])
def test_svm_weights_are_those_of_scikit_learn(features):
    data = planted(3, features)
    scaled = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0)
    expected = (SVC(kernel="linear").fit(scaled, data.y).coef_ ** 2).sum(axis=0)
    ours = feature_weights(Svm().fit(data.values, data.y), features)
    np.testing.assert_allclose(ours, expected, atol=1e-3)


def test_forest_weights_are_near_scikit_learns_gini_importance():
    data = planted(3, 10)
    expected = RandomForestClassifier(100, random_state=0).fit(data.values, data.y)
    ours = feature_weights(RandomForest(300).fit(data.values, data.y), 10)
    np.testing.assert_allclose(ours, expected.feature_importances_, atol=0.06)
