"""How much the samples of one subject correlate, where only some subjects have several.

After Smyth, Michaud and Scott, "Use of within-array replicate spots for assessing differential
expression in microarray experiments": each feature's REML estimate, and one trimmed mean of them.
"""

from collections.abc import Iterable

import numpy as np

from ...api import Array
from .design import Design
from .least_squares import Features, Model, residual_squares

STEPS = 121
HIGHEST = 0.99
TRIM = 0.15


def consensus_correlation(blocks: Iterable[tuple[Array, Array | None]], design: Design) -> float:
    """From blocks of values and their weights. The design's `blocks` are the subjects."""
    assert design.blocks is not None
    lowest = 1 / (1 - np.bincount(design.blocks).max()) + 0.01
    grid, model = np.linspace(np.arctanh(lowest), np.arctanh(HIGHEST), STEPS), Model(design)
    each = [
        _best(_likelihoods(model, Features.of(*block), np.tanh(grid)), grid) for block in blocks
    ]
    found = np.sort(np.concatenate(each))
    cut = int(TRIM * len(found))
    return float(np.tanh(found[cut : len(found) - cut].mean())) if len(found) else 0.0


def _likelihoods(model: Model, features: Features, correlations: Array) -> Array:
    """Correlations × features: twice the restricted log-likelihood, with the variance profiled out.

    Subjects with as many samples enter alike, so their products are worked out once for all.
    """
    whole, sizes, roots = (
        model.products(features),
        model.block_sizes(features),
        features.weights**0.5,
    )
    alike = {
        size: (model.block_products(features, roots, sizes == size), (sizes == size).sum(axis=0))
        for size in np.unique(sizes[sizes > 0])
    }
    own, found = np.einsum("iig->ig", whole.xx), []
    for rho in correlations:
        left, determinant = whole, np.zeros(len(whole.yy))
        for size, (products, subjects) in alike.items():
            left = left.less(products, rho / (1 - rho + rho * size))
            determinant += subjects * np.log1p(size * rho / (1 - rho))
        squares, pivots = residual_squares(left, own)
        determinant += np.log(np.where(pivots > 0, pivots, 1)).sum(axis=0)
        freedom = features.known.sum(axis=0) - (pivots > 0).sum(axis=0)
        found.append(-determinant - freedom * np.log(np.maximum(squares, 1e-300)))
    return np.array(found)


def _best(likelihoods: Array, grid: Array) -> Array:
    """The top of a parabola through the three highest points, for features that tell anything."""
    likelihoods = likelihoods[:, np.ptp(likelihoods, axis=0) > 1e-6]
    top = likelihoods.argmax(axis=0)
    inside = np.clip(top, 1, len(grid) - 2)
    before, at, after = np.take_along_axis(likelihoods, inside + np.array([[-1], [0], [1]]), 0)
    shift = (after - before) / np.maximum(2 * (2 * at - before - after), 1e-300)
    return np.asarray(grid[top] + np.where(top == inside, shift, 0) * (grid[1] - grid[0]))
