"""How the variance of log counts falls as counts grow.

After Law and others, "voom: precision weights unlock linear model analysis tools for RNA-seq read
counts", with Cleveland's robust locally weighted regression.
"""

from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np

from ..api import Array
from .counts import MILLION, feature_blocks, voom_log_cpm
from .linear.design import Design
from .linear.least_squares import Model

SPAN = 0.5
ROBUST_PASSES = 3
SKIP = 0.01
"""The curve is interpolated over this share of the range."""


@dataclass(frozen=True, eq=False)
class MeanVariance:
    level: Array
    """Each feature's mean log2 count."""
    spread: Array
    """The square root of its residual standard deviation."""
    curve_x: Array
    curve_y: Array
    model: Model
    depth: Array
    """Each library's log2 size in millions."""

    def weights(self, values: Array) -> Array:
        """The precision of some features' log CPM, from the counts that the design predicts."""
        expected = self.model.fitted(values) + self.depth[:, None]
        spread = np.interp(expected, self.curve_x, self.curve_y)
        return np.asarray(1 / np.square(np.square(np.maximum(spread, 1e-3))))


def mean_variance(counts: Array, sizes: Array, design: Design | Array) -> MeanVariance:
    """On a design, or on the samples' classes."""
    model = Model(Design.of(design))
    means, squares = np.empty((2, counts.shape[1]))
    for block in feature_blocks(counts):
        values = voom_log_cpm(counts[:, block], sizes[:, None])
        means[block] = values.mean(axis=0)
        values -= model.fitted(values)
        squares[block] = np.einsum("ij,ij->j", values, values)
    depth = np.log2((sizes + 1) / MILLION)
    level, spread = means + depth.mean(), (squares / model.design.freedom) ** 0.25
    # A feature without reads varies only with the library sizes.
    read = counts.any(axis=0) | (not counts.any())
    return MeanVariance(level, spread, *lowess(level[read], spread[read]), model, depth)


def lowess(x: Array, y: Array) -> tuple[Array, Array]:
    """The corners of a robust smooth curve through the points."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    near = min(len(x), max(2, int(SPAN * len(x) + 1e-7)))
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        here = x[anchors[-1]]
        furthest = x.searchsorted(here + SKIP * (x[-1] - x[0]), "right") - 1
        anchors.append(int(max(furthest, x.searchsorted(here, "right"))))
    at, trust = x[anchors], np.ones(len(x))
    # Each anchor's window is the run of `near` points that lies closest around it.
    starts = np.searchsorted(x[: len(x) - near] + x[near:], 2 * at)
    for _ in range(ROBUST_PASSES + 1):
        windows = (slice(start, start + near) for start in starts)
        fits = [_local_line(x[w] - a, y[w], trust[w], x) for w, a in zip(windows, at, strict=True)]
        misses = np.abs(y - np.interp(x, at, fits))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        trust = _taper(misses / limit, 2)
    return at, np.array(fits)


def _taper(distance: Array, power: int) -> Array:
    # Multiplying is several times faster than numpy's cube.
    closeness = 1 - reduce(mul, [distance] * power)
    weight: Array = reduce(mul, [closeness] * power)
    weight[distance > 0.999], weight[distance <= 0.001] = 0, 1
    return weight


def _local_line(offset: Array, y: Array, trust: Array, whole: Array) -> float:
    weight = trust * _taper(np.abs(offset) / (max(-offset[0], offset[-1]) or 1), 3)
    if not weight.any():
        return float(y[np.abs(offset).argmin()])
    weight /= weight.sum()
    centre = weight @ offset
    variance = weight @ (offset - centre) ** 2
    if np.sqrt(variance) > 0.001 * (whole[-1] - whole[0]):
        weight *= 1 - centre * (offset - centre) / variance
    return float(weight @ y)
