import numpy as np
import pytest

from genomix_desktop.api import Dataset, UserError
from tests.plugins.preprocessing.fitting import WINE
from tests.support import node, result_of


@pytest.mark.parametrize("type", ["kernel_pca", "nmf", "tsne", "spectral"])
@pytest.mark.parametrize(
    "values",
    [WINE[:3], WINE[:20, :1], np.ones((12, 4)), np.zeros((12, 4)), np.tile(WINE[:2], (8, 1))],
    ids=["three samples", "one feature", "constant", "zeros", "duplicates"],
)
def test_degenerate_data_gives_finite_values_or_advice(type, values):
    try:
        result = result_of(node(type, data=Dataset.of(values)))
    except UserError as error:
        assert "failed" not in str(error)
    else:
        assert np.isfinite(result.data.values if result.data else result.figures["clusters"]).all()
