import numpy as np
import pytest
from sklearn import decomposition

from genomix_desktop.api import UserError
from genomix_desktop.stats import eigen
from tests.plugins.preprocessing.fitting import DRAWN, LEFT_OUT, WINE, fit


@pytest.mark.parametrize("direct_up_to", [0, 1000])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid", "cosine"])
def test_kernel_pca_on_weighted_rows_equals_scikit_learn_on_the_repeated_rows(
    monkeypatch, kernel, direct_up_to
):
    monkeypatch.setattr(eigen, "DIRECT_UP_TO", direct_up_to)
    monkeypatch.setattr(eigen, "BLOCK", 4)
    fitted = fit("kernel_pca", {"kernel": kernel, "components": 4}, rows=DRAWN)
    peer = decomposition.KernelPCA(4, kernel=kernel, eigen_solver="dense")
    expected = peer.fit_transform(WINE[DRAWN])
    signs = np.sign((expected * fitted.output.values).sum(axis=0))
    np.testing.assert_allclose(fitted.output.values * signs, expected, atol=1e-8)
    placed = fitted.transform(LEFT_OUT).values * signs
    np.testing.assert_allclose(placed, peer.transform(WINE[LEFT_OUT]), atol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_kernel_pca_asks_for_scaling_when_the_kernel_saturates(kernel):
    with pytest.raises(UserError, match="put Scale before"):
        fit("kernel_pca", {"kernel": kernel}, 1000 * WINE).output  # noqa: B018
