import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import feature_selection

from genomix_desktop.api import Dataset
from genomix_preprocessing.select_features.model import mean_deviations
from tests.plugins.preprocessing.fitting import matrix, replayed, shapes
from tests.support import node, result_of


@given(shapes)
def test_the_f_test_keeps_what_scikit_learn_keeps(shape):
    values, y = matrix(shape), np.arange(shape[0]) % 3
    expected = feature_selection.SelectKBest(k=2).fit(values[5:], y[5:]).transform(values[:5])
    assert (replayed("select_features", {"by": "f_test", "keep": 2}, values, y) == expected).all()


@given(st.integers(0, 999), st.integers(1, 12))
def test_mean_deviation_is_the_mean_distance_from_the_median(seed, samples):
    values = np.random.default_rng(seed).integers(-5, 5, (samples, 4)).astype(float)
    expected = np.abs(values - np.median(values, axis=0)).mean(axis=0)
    assert mean_deviations(values) == pytest.approx(expected)


def test_deviation_prefers_two_groups_to_one_outlier():
    data = Dataset.of(np.column_stack([[0] * 19 + [10], [0, 2] * 10]))
    for by, kept in (("variance", "F1"), ("deviation", "F2")):
        result = result_of(node("select_features", {"by": by, "keep": 1}, data=data))
        assert list(result.data.features.index) == [kept]
