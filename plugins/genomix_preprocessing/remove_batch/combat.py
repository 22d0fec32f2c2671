"""ComBat's parametric empirical Bayes estimates for one batch (Johnson, Li and Rabinovic 2007).

Values are standardised by each feature's pooled mean and variance. A batch's means get a normal
prior and its variances an inverse gamma prior, both fitted across the features by moments.
"""

import numpy as np

from genomix_desktop.api import Array

TOLERANCE = 1e-7
MOST_ROUNDS = 200


def shrunken_means(means: Array) -> Array:
    """For ComBat of the means only, in which sva weighs a batch as one sample of variance 1."""
    return _posterior_means(means, 1.0)


def shrunken_means_and_variances(means: Array, variances: Array, size: int) -> tuple[Array, Array]:
    """The posterior of each depends on the other, so they are updated in turn."""
    typical = variances.mean()
    # The floor keeps the prior finite when all features have one variance.
    shape = 2 + typical**2 / max(variances.var(ddof=1), 1e-12)
    scale = typical * (shape - 1)
    squares = (size - 1) * variances
    for _ in range(MOST_ROUNDS):
        shrunken, previous = _posterior_means(means, variances / size), variances
        about_shrunken = squares + size * (means - shrunken) ** 2
        variances = (scale + about_shrunken / 2) / (size / 2 + shape - 1)
        if np.all(np.abs(variances - previous) <= TOLERANCE * previous):
            break
    return shrunken, variances


def _posterior_means(means: Array, error_variance: Array | float) -> Array:
    centre, variance = means.mean(), means.var(ddof=1)
    return np.asarray((variance * means + error_variance * centre) / (variance + error_variance))
