import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from genomix_evaluation.association import CodedColumn, associate


def linked(clusters, column, seed=0, patients=None):
    return associate(
        clusters, CodedColumn.of(pd.Series(column)), np.random.default_rng(seed), patients
    )


def test_on_many_samples_it_agrees_with_scipy_and_a_logistic_regression():
    rng = np.random.default_rng(0)
    clusters = rng.integers(4, size=2000)
    outcome = rng.random(2000) < np.array([0.2, 0.7, 0.35, 0.5])[clusters]
    found, table = linked(clusters, outcome), pd.crosstab(clusters, outcome).to_numpy()
    assert found.cramers_v == pytest.approx(stats.contingency.association(table))
    assert found.p_value == pytest.approx(stats.chi2_contingency(table).pvalue, rel=1e-6, abs=0)
    terms = np.eye(4)[clusters]
    risk = LogisticRegression(C=1e6).fit(terms, outcome).predict_proba(terms)[:, 1]
    assert found.auroc.value == pytest.approx(roc_auc_score(outcome, risk), abs=0.005)


def test_many_small_clusters_score_chance_on_an_unrelated_column():
    draws = [np.random.default_rng(seed).permutation(40) % 2 for seed in range(40)]
    found = [linked(np.arange(40) % 10, column) for column in draws]
    assert np.mean([each.auroc.value for each in found]) == pytest.approx(0.5, abs=0.04)
    assert sum(each.auroc.low > 0.5 for each in found) <= 3
    assert sum(each.p_value <= 0.05 for each in found) <= 4
    assert found[0].chance_v == pytest.approx(np.mean([f.cramers_v for f in found]), abs=0.05)


def test_the_interval_covers_the_true_area():
    # A cluster that is right for 80 % of either outcome has an area of 0.8.
    covered = 0
    for seed in range(60):
        outcome = np.arange(60) % 2
        clusters = outcome ^ (np.random.default_rng(seed).random(60) < 0.2)
        area = linked(clusters, outcome, seed).auroc
        covered += area.low <= 0.8 <= area.high
    assert covered >= 54


def test_a_perfect_match_of_few_samples_keeps_a_wide_interval():
    found = linked(np.arange(10) % 2, np.arange(10) % 2)
    assert found.cramers_v == pytest.approx(1) and found.auroc.low < 0.8
    assert found.p_value == pytest.approx(stats.fisher_exact([[5, 0], [0, 5]]).pvalue, abs=0.006)


def test_a_measurement_is_tested_by_its_ranks():
    clusters = np.arange(80) % 2
    age = np.random.default_rng(0).normal(50, 10, 80) + 8 * clusters
    expected = stats.kruskal(age[clusters == 0], age[clusters == 1]).pvalue
    assert linked(clusters, age).p_value == pytest.approx(expected)
    assert list(np.bincount(CodedColumn.of(pd.Series(age)).codes)) == [20] * 4


def test_repeats_of_a_patient_add_no_evidence():
    clusters, column = np.arange(12) % 2, np.array([0, 1] * 4 + [1, 0] * 2)
    patients = np.arange(12).repeat(10)
    assert linked(clusters[patients], column[patients]).p_value < 0.001
    assert linked(clusters[patients], column[patients], patients=patients).p_value > 0.2


def test_words_for_no_value_are_no_category():
    column = CodedColumn.of(pd.Series(["pos", "[Not Available]", None, "neg", "null", "Unknown"]))
    assert column.names == ("neg", "pos") and list(column.codes) == [1, -1, -1, 0, -1, -1]


@pytest.mark.parametrize("column", [["a"] * 30, [None] * 30, [f"P{i}" for i in range(30)]])
def test_constant_and_id_columns_say_why_they_are_useless(column):
    assert CodedColumn.of(pd.Series(column)).problem
