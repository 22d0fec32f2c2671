import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets, preprocessing

from genomix_desktop.api import Dataset
from genomix_preprocessing.scale.model import Scale
from genomix_preprocessing.select_features.model import mean_deviations
from tests.support import node, result_of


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


def test_scaling_matches_scikit_learn_and_its_definition():
    values = datasets.load_wine().data
    centred = values - values.mean(axis=0)
    expected = {
        "z-score": preprocessing.scale(values),
        "min-max": preprocessing.minmax_scale(values),
        "unit_length": preprocessing.normalize(centred),
        "pareto": centred / values.var(axis=0) ** 0.25,
    }
    for method, scaled in expected.items():
        assert Scale(method).fit(values).transform(values) == pytest.approx(scaled)


@pytest.mark.parametrize("method", ["unit_length", "pareto", "automatic"])
def test_gaps_stay_gaps_and_constants_stay_finite(method):
    values = np.array([[1, 5, 2], [np.nan, 5, 1], [3, 5, 3], [2, 5, 2]])
    scaled = Scale(method).fit(values).transform(values)
    assert np.array_equal(np.isfinite(scaled), np.isfinite(values))


def test_automatic_scaling_tells_one_unit_from_many_and_from_raw_expression():
    rng = np.random.default_rng(0)
    logged = rng.normal(rng.normal(3, 2.5, 2500), rng.uniform(0.3, 1.5, 2500), (12, 2500))
    cases = {
        "left as they are": logged,
        "logarithm": 2**logged,
        "z-score": datasets.load_wine().data,
    }
    for decision, values in cases.items():
        result = result_of(node("scale", {"method": "automatic"}, data=Dataset.of(values)))
        assert result.decided == {"method": decision}
        assert np.array_equal(result.data.values, values) == (decision == "left as they are")
