import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics

from genomix_desktop.api import Dataset
from genomix_desktop.learning import held_out
from genomix_desktop.learning.class_scores import auc
from genomix_desktop.learning.class_tests import compare_classifiers, holm, mcnemar
from genomix_desktop.learning.folds import Fold


def all_held_out(y, groups=None, repeats=1):
    rows = np.arange(len(y))
    groups = rows if groups is None else groups
    return held_out.HeldOut(Dataset.of(rows[:, None], y), groups, [Fold(rows[:0], rows)] * repeats)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(2, 5))
def test_scores_agree_with_scikit_learn(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.append(np.arange(classes), rng.integers(classes, size=30))
    support = rng.integers(1, 5, (len(y), classes)).astype(float)
    support /= support.sum(axis=1, keepdims=True)
    predicted = support.argmax(axis=1)
    how = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    others = [metrics.recall_score(y != c, predicted != c) for c in range(classes)]
    assert all_held_out(y).scores(predicted) == approx(
        {
            "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
            "accuracy": metrics.accuracy_score(y, predicted),
            "sensitivity": metrics.recall_score(y, predicted, **how),
            "specificity": others[1] if classes == 2 else np.mean(others),
            "precision": metrics.precision_score(y, predicted, **how),
            "f1": metrics.f1_score(y, predicted, **how),
            "mcc": metrics.matthews_corrcoef(y, predicted),
        }
    )
    ranked = support[:, 1] if classes == 2 else support
    assert auc(y, support) == approx(metrics.roc_auc_score(y, ranked, multi_class="ovr"))


@given(st.integers(0, 1000))
def test_mcnemar_z_and_chi_squared_agree_with_scipy(seed):
    rng, y = np.random.default_rng(seed), np.arange(80) % 2
    first, second = rng.random(80) < 0.8, rng.random(80) < 0.6
    found = compare_classifiers(
        all_held_out(y), [(np.where(first, y, 1 - y), np.where(second, y, 1 - y))]
    )
    wins, losses = (first & ~second).sum(), (second & ~first).sum()
    table = [[hits.sum(), (~hits).sum()] for hits in (first, second)]
    pearson = stats.chi2_contingency(table, correction=False)
    assert found["McNemar p"][0] == approx(stats.binomtest(wins, wins + losses).pvalue)
    assert found["χ²"][0] == approx(pearson.statistic)
    assert found["Z and χ² p"][0] == approx(pearson.pvalue)
    assert found["Z"][0] == approx(np.sign(wins - losses) * np.sqrt(pearson.statistic))


def test_copies_of_a_sample_are_no_fresh_evidence():
    first, second = np.ones(30, bool), np.zeros(30, bool)
    assert mcnemar(first, second, np.arange(30) % 3) == (3, 0, approx(0.25))


def test_holm_gives_the_values_worked_by_hand():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == approx([0.03, 0.06, 0.06, 0.02])
