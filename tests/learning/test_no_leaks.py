"""Whatever the wiring, pure noise scores no better than chance."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genomix_desktop.api import Classifier, Context, Params, Range, UserError
from genomix_desktop.learning.folds import make_folds
from genomix_desktop.learning.replay import Training
from genomix_desktop.testing import make_step, origin, run
from tests.support import node, noise, result_of

LOGISTIC = Classifier(
    id="plain",
    title="Plain",
    help="",
    code="sklearn.linear_model:LogisticRegression",
    params=Params,
)


def selected(data, **ranges):
    return node("select_features", {"by": "f_test", "keep": 20}, ranges, data=data)


@pytest.mark.parametrize("optimizer", [None, "random_search"])
def test_selection_before_an_svm_stays_at_chance(optimizer):
    scores = []
    for seed in range(20):
        wires = {"optimizer": node(optimizer, {"trials": 3})} if optimizer else {}
        svm = node("svm", data=selected(noise(seed), keep=Range(5, 200)), **wires)
        scores.append(
            result_of(node("evaluate", {"folds": 5}, models=svm), seed).figures["balanced_accuracy"]
        )
    assert np.mean(scores) <= 0.55


def test_selection_before_kmeans_shows_no_agreement_although_the_clusters_match():
    shown, fitted = [], []
    for seed in range(8):
        data = noise(seed)
        result = result_of(node("kmeans", {"clusters": 2}, data=selected(data)), seed)
        fitted.append(adjusted_rand_score(data.y, result.tables["samples"]["cluster"]))
        shown.append(result.figures["ari"])
        assert result.tone != "good"
        assert "label" not in result.tables["samples"].columns
    assert np.mean(fitted) > 0.8
    assert np.mean(shown) < 0.05


def test_no_picture_of_selected_noise_is_coloured_by_the_label():
    plots = result_of(node("pca", data=selected(noise()))).plots
    assert all(getattr(mark, "groups", None) is None for plot in plots for mark in plot.layers)


def test_a_label_seen_before_a_new_origin_gets_no_score():
    svm = node("svm", data=replace(noise(), seen=frozenset({"class"})))
    with pytest.raises(UserError, match="class"):
        result_of(node("evaluate", models=svm))


@pytest.mark.parametrize("seed", range(3))
def test_a_replayed_fold_equals_a_scikit_learn_pipeline_fitted_on_its_rows(seed):
    data = noise(seed, features=200)
    chain = make_step(LOGISTIC, data=selected(node("scale", data=data)))
    everyone = Training.on([chain], Context())
    for train, test in make_folds(everyone, 4):
        peer = make_pipeline(StandardScaler(), SelectKBest(f_classif, k=20), LogisticRegression())
        expected = peer.fit(data.values[train], data.y[train]).predict_proba(data.values[test])
        assert everyone.subset(train).fit(chain).scores(test) == pytest.approx(expected, abs=1e-6)


def test_held_out_rows_cannot_change_a_searched_fit():
    data, train, test = noise(features=100), np.arange(30), np.arange(30, 40)
    values, samples = data.values.copy(), data.samples.copy()
    values[35:] *= 50
    samples.iloc[35:, 0] = "0"

    def scores(data):
        steps = node("pca", data=selected(node("scale", data=origin(data)), keep=Range(5, 50)))
        chain = node("logistic", data=steps, optimizer=node("random_search", {"trials": 4}))
        return Training.on([chain], Context()).subset(train).fit(chain).scores(test[:5])

    assert scores(data) == pytest.approx(scores(replace(data, values=values, samples=samples)))


def test_chains_that_share_a_prefix_fit_it_once_a_fold(monkeypatch):
    from genomix_preprocessing.scale.model import Scale

    fits, fit = [], Scale.fit
    monkeypatch.setattr(
        Scale,
        "fit",
        lambda self, values, **more: fits.append(len(values)) or fit(self, values, **more),
    )
    scaled = node("scale", data=noise(features=20))
    search = node("random_search", {"trials": 4})
    models = [node("svm", data=scaled, optimizer=search), node("logistic", data=scaled)]
    result_of(node("evaluate", {"folds": 4}, models=models))
    assert fits == [30] * 4


def test_genes_clustered_within_one_class_get_no_score_against_it():
    data = origin(noise(features=60))
    cases = run(node("filter_samples", {"column": "class", "values": ["1"]}, data=data))
    modules = run(node("kmeans", data=run(node("transpose", data=cases))))
    genes = run(
        node("label_by_cluster", clustering=modules, data=run(node("transpose", data=data)))
    )
    module = run(node("filter_samples", {"column": "cluster", "values": ["cluster 1"]}, data=genes))
    svm = node("svm", data=run(node("transpose", data=module)))
    with pytest.raises(UserError, match="No fair score"):
        result_of(node("evaluate", models=svm))
