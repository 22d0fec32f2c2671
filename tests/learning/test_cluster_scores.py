"""Cluster scores against scikit-learn, SciPy and R's fpc; and voting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats.contingency import association, crosstab
from sklearn import metrics

from genomix_desktop.api import Dataset, Result, Table, UserError
from genomix_desktop.learning import cluster_scores
from genomix_desktop.learning.cluster_result import with_agreement
from genomix_desktop.learning.cluster_scores import CLUSTER_SCORE_TITLES, Geometry
from genomix_desktop.stats import consensus
from genomix_desktop.stats.agreement import against_labels, ari, cramers_v, nmi, shuffle_labels

SEEDS = st.integers(0, 999)


def test_scores_of_the_iris_species_are_those_of_fpc(shared):
    iris = pd.read_csv(shared / "reference/data_iris.csv.gz")
    expected = pd.read_csv(shared / "reference/iris_cluster_stats.csv.gz", index_col=0)["value"]
    geometry = Geometry(iris.select_dtypes("float").to_numpy())
    species = np.repeat([0, 1, 2], 50)
    for ours, theirs in (
        ("dunn",) * 2,
        ("calinski_harabasz", "ch"),
        ("silhouette", "avg.silwidth"),
    ):
        assert geometry.score(ours, species) == pytest.approx(expected[theirs], rel=1e-7)


def test_dunn_is_the_least_gap_over_the_widest_cluster():
    line = Geometry(np.array([[0.0], [1], [4], [6], [100]]))
    assert line.dunn(np.array([0, 0, 1, 1, -1])) == pytest.approx(3 / 2)


@given(SEEDS, st.integers(2, 6))
def test_label_free_scores_are_scikit_learns_on_the_samples_that_are_not_noise(seed, clusters):
    rng = np.random.default_rng(seed)
    values, codes = rng.normal(size=(50, 3)), rng.permutation(np.arange(50) % (clusters + 1) - 1)
    for name in ("silhouette", "calinski_harabasz", "davies_bouldin"):
        expected = getattr(metrics, f"{name}_score")(values[codes >= 0], codes[codes >= 0])
        assert Geometry(values).score(name, codes) == pytest.approx(expected)


@given(SEEDS, st.integers(2, 6), st.integers(2, 4))
def test_agreement_is_scikit_learns_and_scipys(seed, clusters, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(40) % classes
    partitions = np.array([2 * rng.permutation(np.arange(40) % k) for k in (clusters, 2)])
    for ours, theirs in (
        (nmi, metrics.normalized_mutual_info_score),
        (ari, metrics.adjusted_rand_score),
        (cramers_v, lambda a, b: association(crosstab(a, b).count)),
    ):
        expected = pytest.approx([theirs(codes, y) for codes in partitions], abs=1e-7)
        assert [ours(codes, y) for codes in partitions] == expected
        assert against_labels(ours.__name__, partitions, y) == expected


@pytest.mark.parametrize("name", ["nmi", "ari", "cramers_v"])
def test_noise_is_not_a_cluster_when_compared_with_labels(name):
    y = np.repeat([0, 1], 10)
    one_class_as_noise, easy_fifth = y - 1, np.where(np.arange(20) % 10 < 2, y, -1)
    partitions = np.array([y, one_class_as_noise, easy_fifth, np.full(20, -1)])
    assert against_labels(name, partitions, y) == pytest.approx([1, 0, 0.2, 0])


@pytest.mark.parametrize("name", CLUSTER_SCORE_TITLES)
def test_calling_most_samples_noise_cannot_win(name):
    y = np.repeat([0, 1], 20)
    geometry = Geometry(np.random.default_rng(0).normal(size=(40, 2)) + 9 * y[:, None])
    with pytest.raises(UserError, match="noise"):
        geometry.merit(name, np.where(np.arange(40) % 20 < 9, y, -1), 0.02, y)


def test_splitting_off_an_outlier_cannot_win():
    values = np.append(np.random.default_rng(0).normal(size=40), 1000)[:, None]
    with pytest.raises(UserError, match="fewer than two clusters"):
        Geometry(values).merit("silhouette", 1 * (values[:, 0] > 500), 0.02)


@given(SEEDS)
def test_a_shuffle_keeps_a_patients_samples_alike_and_a_matched_pair_opposed(seed):
    patients, y = np.arange(24) // 2, np.array([0, 0, 1, 1] * 4 + [0, 1] * 4)
    shuffled = shuffle_labels(y, patients, np.random.default_rng(seed)).reshape(12, 2)
    assert sorted(shuffled[:8].sum(axis=1)) == [0] * 4 + [2] * 4
    assert list(shuffled[8:].sum(axis=1)) == [1] * 4


def verdict(y, clusters, **keywords):
    blank = Result(tables={"samples": Table.of({"sample": y})})
    return with_agreement(blank, Dataset.of(np.zeros((len(y), 1)), y), clusters, **keywords).tone


def test_held_out_guesses_that_are_always_wrong_do_not_follow_the_labels():
    y = np.arange(40) % 2
    assert verdict(y, y, held_out=True) == "good"
    assert verdict(y, 1 - y, held_out=True) == "doubt"


def test_four_patients_are_too_few_however_many_samples_they_gave():
    patients = np.arange(80) // 20
    assert verdict(patients % 2, patients % 2, held_out=False) == "good"
    assert verdict(patients % 2, patients % 2, held_out=False, groups=patients) == "doubt"


@given(SEEDS)
def test_a_vote_does_not_depend_on_how_members_number_their_clusters(seed):
    rng, truth = np.random.default_rng(seed), np.arange(30) % 3
    members = np.array([rng.permutation(3)[truth] for _ in range(4)])
    members[0, 0], members[1, 1] = members[0, 1], -1
    winners, agreement = consensus.majority_vote(consensus.align_labels(members, truth))
    assert np.array_equal(winners, truth)
    assert list(agreement[:3]) == [0.75, 1, 1]


def test_co_association_counts_only_members_that_place_both_samples():
    partitions = np.array([[0, 0, 1], [0, 1, -1], [1, 1, 1], [0, 0, -1]])
    expected = [[1, 0.75, 0.5], [0.75, 1, 0.5], [0.5, 0.5, 1]]
    assert consensus.co_association(partitions) == pytest.approx(np.array(expected))


def test_a_cluster_that_the_random_sample_missed_is_still_scored(monkeypatch):
    monkeypatch.setattr(cluster_scores, "MOST_PAIRWISE", 100)
    values = np.random.default_rng(0).random((300, 1))
    clusters = np.arange(300) == np.setdiff1d(np.arange(300), Geometry(values).drawn)[0]
    values[clusters] = 101
    geometry, clusters = Geometry(values), clusters.astype(int)
    expected = metrics.silhouette_score(values, clusters)
    assert geometry.silhouette(clusters) == pytest.approx(expected, abs=0.02)
    assert geometry.dunn(clusters) == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize("name", ["dunn", "calinski_harabasz"])
def test_clusters_of_identical_samples_beat_a_partition_that_mixes_them(name):
    exact = np.arange(16) % 4
    geometry = Geometry(np.array([0.0, 1, 7, 8])[exact, None])
    assert np.inf > geometry.score(name, exact) > geometry.score(name, exact // 2) > 1
