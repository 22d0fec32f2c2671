import numpy as np
import pytest
from sklearn import mixture
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from genomix_clusterers.gaussian_mixture.model import STARTS, GaussianMixture
from genomix_desktop.api import UserError
from genomix_desktop.stats.k_means import kmeans

IRIS = load_iris().data


@pytest.mark.parametrize("covariance", ["full", "tied", "diagonal", "spherical"])
@pytest.mark.parametrize("steps", [2, 100])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_mixture_takes_scikit_learns_steps_from_the_same_start(covariance, steps):
    values = (IRIS - IRIS.mean(axis=0)) / np.sqrt(IRIS.var(axis=0).mean())

    class SameStart(mixture.GaussianMixture):
        def _initialize_parameters(self, X, random_state, xp=None):
            self._initialize(X, np.eye(4)[kmeans(values, 4, 0, STARTS).clusters])

    name = covariance.replace("diagonal", "diag")
    theirs = SameStart(4, covariance_type=name, max_iter=steps).fit(values)
    ours = GaussianMixture(4, covariance, steps).fit(values)
    assert ours.mixture_.means == pytest.approx(theirs.means_, abs=1e-8)
    new = np.random.default_rng(0).normal(size=(200, 4))
    assert adjusted_rand_score(ours.predict(new), theirs.predict(new)) == 1


def test_a_mixture_too_wide_to_hold_asks_for_pca():
    with pytest.raises(UserError, match="Put PCA before it"):
        GaussianMixture(3).fit(np.zeros((5, 10_000)))
