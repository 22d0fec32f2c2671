"""What all features together say about the variance of each.

After Smyth, "Linear models and empirical Bayes methods for assessing differential expression in
microarray experiments".
"""

import numpy as np
from scipy import optimize, special
from scipy.interpolate import CubicSpline

from ...api import Array

FEWEST_FOR_KNOT = (3, 6, 30)


def squeezed(variances: Array, freedom: Array, abundance: Array | None) -> tuple[Array, Array]:
    """Each variance drawn towards the prior's, and the degrees of freedom that it then has."""
    prior_freedom, prior = variance_prior(variances, freedom, abundance)
    total = np.minimum(freedom + prior_freedom, freedom.sum())
    if np.isinf(prior_freedom):
        return prior, total
    weights = np.maximum(freedom + prior_freedom, 1e-9)
    return (freedom * variances + prior_freedom * prior) / weights, total


def variance_prior(
    variances: Array, freedom: Array, abundance: Array | None = None
) -> tuple[float, Array]:
    """The prior's degrees of freedom (infinite if all variances are alike), and each one's prior.

    With `abundance`, the variances may follow a smooth trend over it.
    """
    known = (freedom > 0) & (variances > 0)
    if abundance is not None and 2 * known.sum() > (freedom > 0).sum() + 1:
        # Features that lie at an array's floor belong to the trend. Without one they only distort.
        known = freedom > 0
    if known.sum() < 2:
        return 0.0, np.zeros(len(known))
    variances, half = variances[known], freedom[known] / 2
    logs = np.log(np.maximum(variances, 1e-5 * np.median(variances)))
    logs += np.log(half) - special.digamma(half)
    basis = np.ones((len(known), 1)) if abundance is None else _spline_basis(abundance, known)
    trend = basis @ np.linalg.lstsq(basis[known], logs)[0]
    residuals = logs - trend[known]
    halves, times = np.unique(half, return_counts=True)
    by_chance = np.average(special.polygamma(1, halves), weights=times)
    excess = residuals @ residuals / (len(logs) - basis.shape[1]) - by_chance
    if excess <= 1e-7:
        return np.inf, np.full(len(known), variances.mean()) if abundance is None else np.exp(trend)
    prior = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-6, 1e8)
    return 2 * prior, np.exp(trend + special.digamma(prior)) / prior


def _spline_basis(x: Array, known: Array) -> Array:
    count = 1 + sum(known.sum() >= fewest for fewest in FEWEST_FOR_KNOT)
    knots = np.unique(np.quantile(x[known], np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((len(x), 1))
    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    return np.asarray(spline(np.clip(x, knots[0], knots[-1])))
