"""A Gaussian mixture, fitted by expectation-maximisation from a K-means start.

It takes scikit-learn's steps and stops by its rule. The one difference: the small variance added
to every feature is relative to the data's own, so the result does not depend on the unit.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from genomix_desktop.api import Array, Context, UserError, count
from genomix_desktop.stats import kmeans, largest_first

from ..partitions import ArrayClusterer, need_samples

VARIANCE_FLOOR = 1e-6
STARTS = 3
MOST_COVARIANCES = 30_000_000


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Array
    means: Array
    whitening: Array
    """What makes each component round: a matrix each, or a factor for each feature."""

    @classmethod
    def estimate(cls, values: Array, shares: Array, covariance: str) -> "Mixture":
        """The M step, from each component's (row) responsibility for each sample (column)."""
        mass = shares.sum(axis=1) + 10 * np.finfo(float).eps
        weights, means = mass / mass.sum(), shares @ values / mass[:, None]
        if covariance in ("diagonal", "spherical"):
            variances = np.maximum(shares @ values**2 / mass[:, None] - means**2, 0)
            if covariance == "spherical":
                variances[:] = variances.mean(axis=1, keepdims=True)
            return cls(weights, means, (variances + VARIANCE_FLOOR) ** -0.5)
        if covariance == "tied":
            spread = (values.T @ values - (means.T * mass) @ means) / mass.sum()
            return cls(weights, means, _whitening(spread)[None])
        moments = np.array([(values.T * share) @ values for share in shares])
        spreads = moments / mass[:, None, None] - means[:, :, None] * means[:, None]
        return cls(weights, means, np.array([_whitening(spread) for spread in spreads]))

    def log_densities(self, values: Array) -> Array:
        """The log density of each weighted component (row) at each sample, up to a constant."""
        if self.whitening.ndim == 2:
            scales, precisions = self.whitening, self.whitening**2
            squared = precisions @ values.T**2 - 2 * (precisions * self.means) @ values.T
            squared += (precisions * self.means**2).sum(axis=1, keepdims=True)
        elif len(self.whitening) == 1:
            (matrix,) = self.whitening
            scales = matrix.diagonal()[None]
            white, centres = matrix @ values.T, self.means @ matrix.T
            squared = np.vecdot(centres, centres)[:, None] - 2 * centres @ white
            squared += (white * white).sum(axis=0)
        else:
            scales = np.diagonal(self.whitening, axis1=1, axis2=2)
            squared = np.empty((len(self.means), len(values)))
            for index, mean in enumerate(self.whitening @ self.means[:, :, None]):
                gaps = self.whitening[index] @ values.T - mean
                squared[index] = np.einsum("ij,ij->j", gaps, gaps)
        return np.asarray(
            (np.log(self.weights) + np.log(scales).sum(axis=1))[:, None] - squared / 2
        )

    def expect(self, values: Array) -> tuple[Array, float]:
        """The E step: the responsibilities, and the mean log likelihood."""
        logs = self.log_densities(values)
        top = logs.max(axis=0)
        # Terms too small to matter would become denormal numbers, which are very slow.
        shares = np.exp(np.maximum(logs - top, -200))
        total = shares.sum(axis=0)
        return shares / total, float((top + np.log(total)).mean())


def _whitening(spread: Array) -> Array:
    """The inverse Cholesky factor, from LAPACK: numpy's checks cost more than a small matrix."""
    spread.flat[:: len(spread) + 1] += VARIANCE_FLOOR
    root, failed = dpotrf(spread, lower=True)
    if failed:
        raise np.linalg.LinAlgError("a covariance is not positive definite")
    return np.asarray(dtrtri(root, lower=True)[0])


@dataclass(eq=False, repr=False)
class GaussianMixture(ArrayClusterer):
    clusters: int = 3
    covariance: str = "full"
    steps: int = 100
    tolerance: float = 1e-3
    random_state: int = 0

    def fit(self, values: Array, y: None = None, context: Context | None = None) -> Self:
        need_samples("A Gaussian mixture", self.clusters, len(values))
        matrices = {"full": self.clusters, "tied": 1}.get(self.covariance, 0)
        if matrices * values.shape[1] ** 2 > MOST_COVARIANCES:
            raise UserError(
                f"A Gaussian mixture cannot hold {self.covariance} covariances of "
                f"{count(values.shape[1], 'feature')}. Put PCA before it, or choose diagonal."
            )
        self.centre_ = values.mean(axis=0, dtype=float)
        self.unit_ = float(np.sqrt(values.var(axis=0, dtype=float).mean())) or 1.0
        values = self._standard(values)
        start = kmeans(values, self.clusters, self.random_state, STARTS).clusters
        shares = (np.unique(start)[:, None] == start).astype(float)
        mixture, before = Mixture.estimate(values, shares, self.covariance), -np.inf
        for _ in range(self.steps):
            if context:
                context.check()
            shares, likelihood = mixture.expect(values)
            mixture = Mixture.estimate(values, shares, self.covariance)
            if abs(likelihood - before) < self.tolerance:
                break
            before = likelihood
        components = mixture.log_densities(values).argmax(axis=0)
        self.mixture_, self.used_ = mixture, np.unique(components)
        self.numbers_ = largest_first(components)
        self.labels_ = self.numbers_[components]
        return self

    def predict(self, values: Array) -> Array:
        """The likeliest component, among those that won a training sample."""
        logs = self.mixture_.log_densities(self._standard(values))[self.used_]
        return np.asarray(self.numbers_[self.used_[logs.argmax(axis=0)]])

    def _standard(self, values: Array) -> Array:
        # Column order is faster, since both EM steps read one feature at a time.
        return np.asfortranarray((values - self.centre_) / self.unit_)
