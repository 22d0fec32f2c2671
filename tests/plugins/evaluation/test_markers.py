import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genomix_evaluation.markers import marker_stability, rank_markers


@given(st.integers(0, 10_000), st.integers(2, 5))
def test_shares_and_effects_agree_with_anova_and_the_t_test(seed, k):
    rng = np.random.default_rng(seed)
    clusters = rng.permutation(np.arange(23) % k)
    values = rng.normal(size=(23, 4)) * [1, 1e-6, 1e6, 1] + [0, 0, 0, 1e5]
    found = rank_markers(values, clusters)
    f = stats.f_oneway(*(values[clusters == code] for code in range(k))).statistic
    assert found.shares == pytest.approx(f * (k - 1) / (f * (k - 1) + 23 - k), abs=1e-7)
    first = clusters == 0
    t = stats.ttest_ind(values[first], values[~first]).statistic
    d = t * np.sqrt(1 / first.sum() + 1 / (~first).sum())
    assert found.effects[0] == pytest.approx(d, abs=1e-7)


def test_noise_samples_are_left_out_and_constant_features_come_last():
    values = np.array([[0.1, 0, 1], [0.1, 0, 2], [0.1, 1, 2], [0.1, 1, 3], [9, -50, 70]])
    found = rank_markers(values, np.array([0, 0, 2, 2, -1]))
    assert found.shares == pytest.approx([0, 1, 0.5])
    assert list(found.order) == [1, 2, 0] and list(found.clusters) == [0, 2]
    assert np.isfinite(found.effects).all() and found.effects[0, 1] < 0 < found.effects[1, 1]


def test_planted_markers_are_stable_and_chance_ones_are_not():
    rng = np.random.default_rng(0)
    clusters, values = np.arange(60) % 3, rng.normal(size=(60, 500))
    values[clusters == 1, 100:105] += 3
    stable = marker_stability(values, clusters, np.arange(60), 10, rng)
    assert (stable[100:105] == 1).all() and np.delete(stable, range(100, 105)).max() < 0.7
    assert stable.sum() == pytest.approx(10)


def test_working_in_blocks_changes_nothing(monkeypatch):
    clusters, values = np.arange(20) % 2, np.random.default_rng(0).normal(size=(20, 50))

    def both():
        stable = marker_stability(values, clusters, np.arange(20), 5, np.random.default_rng(1))
        return np.vstack([rank_markers(values, clusters).effects, stable])

    whole = both()
    monkeypatch.setattr("genomix_desktop.stats.blocks.CELLS_AT_ONCE", 140)
    assert both() == pytest.approx(whole)


def test_replicates_do_not_make_chance_markers_stable():
    rng, patients = np.random.default_rng(0), np.arange(200) // 20
    values = rng.normal(size=(10, 300))[patients]
    apart, together = (
        np.sort(marker_stability(values, patients % 2, groups, 5, rng))[-5:].mean()
        for groups in (np.arange(200), patients)
    )
    assert together < 0.5 < apart
