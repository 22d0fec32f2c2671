import numpy as np
import pytest
from scipy import stats

from genomix_desktop.api import Dataset
from tests.support import node, result_of

VALUES = np.random.default_rng(0).normal(size=(12, 3)) * [1, 5, 2]


@pytest.mark.parametrize(("scale", "shift"), [(1e-60, 0), (1e60, 0), (1, 1e9)])
def test_the_colours_are_z_scores_in_any_unit(scale, shift):
    result = result_of(node("heat_map", data=Dataset.of(scale * VALUES + shift)))
    cells = result.plots[0].layers[0].values
    np.testing.assert_allclose(np.sort(cells, None), np.sort(stats.zscore(VALUES), None), atol=0.01)


def test_a_gap_does_not_hide_the_most_variable_feature_and_is_noted():
    values = VALUES.copy()
    values[0, 1], values[:, 2] = np.inf, np.nan
    result = result_of(node("heat_map", {"features": 1}, data=Dataset.of(values)))
    assert list(result.plots[0].y.ticks) == ["F2"] and "drawn at" in result.notes[0]
