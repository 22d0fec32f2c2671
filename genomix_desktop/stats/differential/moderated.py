"""Smyth's moderated t- and F-tests, on any design."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse, special

from ...api import Array
from ..counts import feature_blocks
from ..linear.design import Design
from ..linear.least_squares import Fit, Model
from .prior import squeezed
from .results import Tests


def moderated_test(
    blocks: Iterable[tuple[Array, Array | None]], design: Design, trend: bool = False
) -> Tests:
    """From blocks of values and their weights. A feature that cannot be tested gets p = 1.

    With `trend`, the variance that a feature is drawn towards follows its mean.
    """
    model = Model(design)
    parts = zip(*(model.fit(values, weights) for values, weights in blocks), strict=True)
    fit = Fit(*(np.concatenate(each, axis=-1) for each in parts))
    own = fit.residual / np.maximum(fit.freedom, 1)
    variance, freedom = squeezed(own, fit.freedom, fit.level if trend else None)
    usable = (fit.tested > 0) & (variance > 0)
    variance, freedom = np.where(usable, variance, np.inf), np.where(usable, freedom, 1)
    terms = np.maximum(fit.tested, 1)
    statistic = fit.explained / terms / variance
    with np.errstate(invalid="ignore", divide="ignore"):
        t = np.nan_to_num(fit.effects / np.sqrt(fit.variances * variance), posinf=0, neginf=0)
    return Tests(statistic, special.fdtrc(terms, freedom, statistic), fit.effects, t, freedom)


def class_means(values: Array, y: Array) -> Array:
    """Classes × features; NaN where a class has no value."""
    member = sparse.csr_array((np.ones(len(y)), (y, np.arange(len(y)))))

    def means(block: Array) -> Array:
        known = np.isfinite(block)
        with np.errstate(invalid="ignore"):
            return np.asarray(member @ np.where(known, block, 0) / (member @ known))

    return np.hstack([means(values[:, block]) for block in feature_blocks(values)])
