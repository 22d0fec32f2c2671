import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets, preprocessing

from genomix_desktop.api import Dataset, UserError
from genomix_preprocessing.scale.model import Scale
from tests.plugins.preprocessing.fitting import matrix, replayed, shapes
from tests.support import node, result_of


@given(
    shapes,
    st.sampled_from(
        [("z-score", preprocessing.StandardScaler), ("min-max", preprocessing.MinMaxScaler)]
    ),
)
def test_new_samples_are_scaled_as_scikit_learn_scales_them(shape, method):
    values = matrix(shape)
    values[:, 0] = 0.1
    expected = method[1]().fit(values[5:]).transform(values[:5])
    assert replayed("scale", {"method": method[0]}, values) == pytest.approx(expected, abs=1e-9)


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
def test_missing_values_stay_missing_and_constants_stay_finite(method):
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


def test_sequences_into_a_numeric_node_ask_for_an_encoder():
    with pytest.raises(UserError, match="encoder"):
        result_of(node("scale", data=Dataset.of(["MKV", "MKL"], kind="protein")))


def test_automatic_scaling_does_not_take_a_second_logarithm():
    rng = np.random.default_rng(0)
    logged = np.log2(1 + 2 ** rng.normal(rng.normal(0, 4, 2500), 1, (12, 2500)))
    result = result_of(node("scale", {"method": "automatic"}, data=Dataset.of(logged)))
    assert result.decided == {"method": "z-score"}
