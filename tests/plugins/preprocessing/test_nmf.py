import numpy as np
import pytest
from sklearn import decomposition

from genomix_desktop.api import Dataset, UserError
from tests.plugins.preprocessing.fitting import DRAWN, WINE, fit
from tests.support import node, result_of


@pytest.mark.parametrize("components", [2, 5, 10])
def test_nmf_rebuilds_a_bootstrap_as_well_as_scikit_learn(components):
    fitted = fit("nmf", {"components": components}, rows=DRAWN)
    amounts, parts = fitted.output.values, fitted.estimator.components_
    with pytest.warns() if components > 2 else np.errstate():
        peer = decomposition.NMF(components, random_state=0).fit(WINE[DRAWN])
    assert amounts.min() >= 0 and parts.min() >= 0
    assert np.linalg.norm(WINE[DRAWN] - amounts @ parts) < 1.03 * peer.reconstruction_err_


def test_nmf_recovers_planted_parts_at_any_scale():
    parts = np.kron(np.eye(3), np.ones(4)) / 2
    amounts = np.random.default_rng(0).exponential(size=(60, 3)) * (np.eye(3)[np.arange(60) % 3])
    for scale in (1e-30, 1e30):
        found = fit("nmf", {"components": 3}, scale * amounts @ parts).estimator.components_
        np.testing.assert_allclose((found @ parts.T).max(axis=0), 1, atol=1e-3)


def test_nmf_refuses_negative_training_values_but_places_a_new_sample_below_zero():
    values = np.vstack([WINE[:30], WINE[30] - 0.3])
    with pytest.raises(UserError, match="min-max"):
        result_of(node("nmf", data=Dataset.of(values)))
    assert fit("nmf", {}, values, np.arange(30)).transform(np.array([30])).values.min() >= 0


def test_nmf_keeps_no_more_components_than_the_rank_of_the_data():
    assert fit("nmf", {"components": 5}, np.tile(WINE[:2], (8, 1))).output.values.shape == (16, 2)
