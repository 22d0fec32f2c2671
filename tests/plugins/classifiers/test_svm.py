import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genomix_classifiers.svm.model import Svm
from tests.plugins.classifiers.simulated import planted, split


@pytest.mark.parametrize(("features", "classes"), [(6, 2), (400, 2), (20, 4)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_svm_draws_scikit_learns_boundary(features, classes, kernel):
    values, y, new, _ = split(61, features=features, classes=classes, gap=3)
    settings = {"gamma": 1 / (features * 2**2), "decision_function_shape": "ovo"}
    peer = make_pipeline(StandardScaler(), SVC(kernel=kernel, class_weight="balanced", **settings))
    svm, expected = Svm(kernel, width=2).fit(values, y), peer.fit(values, y).decision_function(new)
    margins = svm._margins(svm.scaling_.transform(new))[:, *np.triu_indices(classes, 1)]
    assert margins == approx(-expected[:, None] if classes == 2 else expected, abs=0.01)
    # Of more classes, the peer counts the pairs won, and we take the likeliest.
    assert classes > 2 or (svm.predict(new) == peer.predict(new)).all()


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("c", [0.02, 1])
def test_the_svms_probabilities_are_about_as_good_as_a_logistic_regressions(classes, c):
    values, y, new, truth = split(200, classes=classes)
    models = Svm(c=c), LogisticRegression()
    ours, peer = (brier_score_loss(truth, m.fit(values, y).predict_proba(new)) for m in models)
    assert ours < peer + 0.02


@pytest.mark.parametrize("features", [10, 40])
def test_svm_weights_are_those_of_scikit_learn(features):
    data = planted(3, features)
    scaled = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0)
    expected = (SVC(kernel="linear").fit(scaled, data.y).coef_ ** 2).sum(axis=0)
    ours = Svm().fit(data.values, data.y).feature_importances_
    np.testing.assert_allclose(ours, expected, atol=1e-3)
