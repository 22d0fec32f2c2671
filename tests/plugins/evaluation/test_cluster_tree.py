import numpy as np
import pytest
from sklearn.datasets import load_iris

from genomix_evaluation.cluster_tree import grow_tree, predict_clusters, tree_score


def score(values, clusters, groups=None):
    groups = np.arange(len(values)) if groups is None else groups
    return tree_score(values, clusters, groups, np.random.default_rng(0))


def test_iris_is_described_by_its_petals():
    values, species = load_iris(return_X_y=True)
    root = grow_tree(values, species)
    assert root.feature == 2 and 1.9 <= root.threshold < 3.0
    assert list(root.children[0].rows) == list(range(50))
    found = score(values, species)
    assert 0.92 <= found.accuracy <= 0.97
    assert (found.folds, found.baseline) == (10, pytest.approx(1 / 3))


def test_random_groups_of_wide_noise_are_described_at_chance():
    draws = (np.random.default_rng(seed).normal(size=(40, 1000)) for seed in range(8))
    assert np.mean([score(values, np.arange(40) % 2).accuracy for values in draws]) < 0.6


def test_copies_of_a_sample_do_not_vouch_for_each_other():
    values = np.random.default_rng(1).normal(size=(30, 50)).repeat(6, axis=0)
    groups = np.arange(30).repeat(6)
    assert score(values, groups % 2).accuracy > 0.95
    assert score(values, groups % 2, groups).accuracy < 0.8


@pytest.mark.parametrize("unit, offset", [(1e-12, 0), (1, 1e9), (1e40, 0)])
def test_printed_thresholds_hold_in_any_units(unit, offset):
    values, clusters = np.arange(10.0)[:, None] * unit + offset, np.arange(10) // 5
    assert list(predict_clusters(grow_tree(values, clusters), values, np.arange(10))) == list(
        clusters
    )


def test_one_cluster_has_no_score():
    assert score(np.eye(4), np.array([0, 0, 0, -1])) is None
