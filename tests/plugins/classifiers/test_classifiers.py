import numpy as np
import pytest
from pytest import approx
from scipy.linalg import subspace_angles
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import balanced_accuracy_score, brier_score_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from genomix_classifiers.knn.model import NearestNeighbours
from genomix_classifiers.lda.model import Lda
from genomix_classifiers.logistic.model import Logistic
from genomix_classifiers.mlp.model import Perceptron
from genomix_classifiers.random_forest.model import RandomForest
from genomix_classifiers.ridge.model import Ridge
from genomix_classifiers.svm.model import Svm
from tests.simulated_classes import shifted

EVERY = [Ridge(), Logistic(), Svm(), Svm("rbf"), RandomForest(), NearestNeighbours(), Perceptron()]


def split(samples=60, **settings):
    """Training values and classes, then 300 more of each."""
    data = shifted(samples + 300, **settings)
    return data.values[:samples], data.y[:samples], data.values[samples:], data.y[samples:]


@pytest.mark.parametrize("features", [6, 400])
@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_is_scikit_learns_on_standardised_features(features, classes):
    values, y, new, _ = split(61, features=features, classes=classes)
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, class_weight="balanced"))
    expected = peer.fit(values, y).predict_proba(new)
    assert Logistic(0.1).fit(values, y).predict_proba(new) == approx(expected, abs=0.005)


@pytest.mark.parametrize(("features", "classes"), [(6, 2), (400, 3)])
def test_the_ridge_classifier_is_scikit_learns(features, classes):
    values, y, new, _ = split(61, features=features, classes=classes)
    peer = make_pipeline(StandardScaler(), RidgeClassifier(features, class_weight="balanced"))
    assert (Ridge().fit(values, y).predict(new) == peer.fit(values, y).predict(new)).all()


@pytest.mark.parametrize(("features", "classes"), [(6, 2), (400, 2), (20, 4)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_svm_draws_scikit_learns_boundary(features, classes, kernel):
    values, y, new, _ = split(61, features=features, classes=classes, gap=3)
    settings = {"gamma": 1 / (features * 2**2), "decision_function_shape": "ovo"}
    peer = make_pipeline(StandardScaler(), SVC(kernel=kernel, class_weight="balanced", **settings))
    svm, expected = Svm(kernel, width=2).fit(values, y), peer.fit(values, y).decision_function(new)
    margins = svm._margins(svm.frame_.place(new))[:, *np.triu_indices(classes, 1)]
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


def test_nearest_neighbours_are_scikit_learns_on_equal_classes():
    values, y, new, _ = split()
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(7)).fit(values, y)
    found = NearestNeighbours(7).fit(values, y).predict_proba(new)
    assert found == approx(peer.predict_proba(new), abs=1e-6)


@pytest.mark.parametrize(("samples", "leaf"), [(90, 1), (600, 5)])
def test_the_forest_votes_like_scikit_learns(samples, leaf):
    values, y, new, _ = split(samples, classes=3)
    peer = RandomForestClassifier(min_samples_leaf=leaf, random_state=0).fit(values, y)
    found = RandomForest(400, leaf).fit(values, y).predict_proba(new)
    assert np.abs(found - peer.predict_proba(new)).mean() < 0.035


@pytest.mark.parametrize("model", [Perceptron(), Svm("rbf"), RandomForest()], ids=repr)
def test_the_flexible_classifiers_learn_features_that_act_together(model):
    values = np.random.default_rng(0).normal(size=(500, 2))
    y = (values.prod(axis=1) > 0).astype(int)
    assert (model.fit(values[:300], y[:300]).predict(values[300:]) == y[300:]).mean() > 0.88


@pytest.mark.parametrize("model", EVERY, ids=repr)
def test_units_do_not_matter(model):
    values, y, new, _ = split()
    units, zeros = np.array([1e-9, 1e9, 1, 1e3, 1e-3, 7]), np.array([0, 0, 1e6, 0, 5, 0])
    expected = model.fit(values, y).predict(new)
    found = model.fit(values * units + zeros, y).predict(new * units + zeros)
    assert (found == expected).mean() > 0.98


@pytest.mark.parametrize("model", EVERY, ids=repr)
def test_a_rare_class_is_not_given_up(model):
    values, y, new, truth = split(600, features=3)
    kept = (y == 0) | (np.arange(600) < 60)
    predicted = model.fit(values[kept], y[kept]).predict(new)
    assert balanced_accuracy_score(truth, predicted) > 0.74
    assert predicted[truth == 1].mean() > 0.55


@pytest.mark.parametrize("model", EVERY, ids=repr)
@pytest.mark.parametrize("shape", [(2, 1), (3, 50), (9, 2)])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_or_constant_data_still_gives_probabilities(model, shape, spread):
    values = (0.1 + spread * np.random.default_rng(0).normal(size=shape)).astype(np.float32)
    support = model.fit(values, np.arange(shape[0]) % 2 * 2).predict_proba(values + 1)
    assert support.sum(axis=1) == approx(1, abs=1e-6)
    assert set(model.predict(values)) <= {0, 2}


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
