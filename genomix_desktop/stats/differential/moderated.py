"""Smyth's moderated F-test, which for two classes is the moderated t-test."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse, special

from ...api import Array
from ..counts import feature_blocks
from .prior import variance_prior

ROUNDING = 1e-24
"""A sum of squares under this share of the values' own is rounding error."""


def moderated_test(
    blocks: Iterable[tuple[Array, Array | float]], y: Array
) -> tuple[Array, Array, Array]:
    """Each feature's F, p-value and class means, from blocks of values and their weights.

    Missing values are left out: filling them in would shrink the variance. A feature that cannot
    be tested gets p = 1.
    """
    sums = np.hstack([_squares_and_means(values, y, weights) for values, weights in blocks])
    between, within, contrasts, freedom, *means = sums
    prior_freedom, prior = variance_prior(within / np.maximum(freedom, 1), freedom)
    if np.isfinite(prior_freedom):
        variance = (within + prior_freedom * prior) / np.maximum(freedom + prior_freedom, 1e-9)
    else:
        variance = np.full(len(within), prior)
    tested = (contrasts > 0) & (variance > 0)
    statistic, p_values = np.zeros(len(within)), np.ones(len(within))
    statistic[tested] = between[tested] / contrasts[tested] / variance[tested]
    total_freedom = np.minimum(freedom + prior_freedom, freedom.sum())
    p_values[tested] = special.fdtrc(contrasts[tested], total_freedom[tested], statistic[tested])
    return statistic, p_values, np.array(means)


def class_means(values: Array, y: Array) -> Array:
    """Classes × features; NaN where a class has no value."""
    return np.hstack([_means(values[:, block], y, 1.0) for block in feature_blocks(values)])


def _means(values: Array, y: Array, weights: Array | float) -> Array:
    known = np.isfinite(values)
    mass, member = known * weights, sparse.csr_array((np.ones(len(y)), (y, np.arange(len(y)))))
    with np.errstate(invalid="ignore"):
        return np.asarray(member @ (np.where(known, values, 0) * mass) / (member @ mass))


def _squares_and_means(values: Array, y: Array, weights: Array | float) -> Array:
    known, means = np.isfinite(values), _means(values, y, weights)
    overall = _means(values, np.zeros_like(y), weights)

    def squares(deviations: Array) -> Array:
        return np.asarray((np.where(known, deviations, 0) ** 2 * weights).sum(axis=0))

    between, within = squares(means[y] - overall), squares(values - means[y])
    floor, classes = ROUNDING * squares(values), np.isfinite(means).sum(axis=0)
    return np.stack(
        [
            between * (between > floor),
            within * (within > floor),
            classes - 1,
            known.sum(axis=0) - classes,
            *means,
        ]
    )
