"""What all features together say about the variance of each.

After Smyth, "Linear models and empirical Bayes methods for assessing differential expression in
microarray experiments".
"""

import numpy as np
from scipy import optimize, special
from scipy.interpolate import CubicSpline

from ...api import Array

FEWEST_FOR_KNOT = (3, 6, 30)


def variance_prior(
    variances: Array, freedom: Array, abundance: Array | None = None
) -> tuple[float, float]:
    """The prior's degrees of freedom (infinite if all variances are alike), and its variance.

    With `abundance`, the variances may follow a smooth trend over it.
    """
    known = (freedom > 0) & (variances > 0)
    if known.sum() < 2:
        return 0.0, 0.0
    variances, half = variances[known], freedom[known] / 2
    logs = np.log(np.maximum(variances, 1e-5 * np.median(variances)))
    logs += np.log(half) - special.digamma(half)
    basis = np.ones((len(logs), 1)) if abundance is None else _spline_basis(abundance[known])
    residuals = logs - basis @ np.linalg.lstsq(basis, logs)[0]
    halves, times = np.unique(half, return_counts=True)
    by_chance = np.average(special.polygamma(1, halves), weights=times)
    excess = residuals @ residuals / (len(logs) - basis.shape[1]) - by_chance
    if excess <= 1e-7:
        return np.inf, float(variances.mean())
    prior = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-6, 1e8)
    return 2 * prior, float(np.exp(logs.mean() + special.digamma(prior)) / prior)


def _spline_basis(x: Array) -> Array:
    count = 1 + sum(len(x) >= fewest for fewest in FEWEST_FOR_KNOT)
    knots = np.unique(np.quantile(x, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((len(x), 1))
    return np.asarray(CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x))
