"""The likelihood-ratio test for counts, with dispersions that borrow from similar genes.

After McCarthy, Chen and Smyth, "Differential expression analysis of multifactor RNA-Seq
experiments with respect to biological variation".
"""

from dataclasses import dataclass, replace
from functools import reduce
from operator import iadd

import numpy as np
from scipy import special
from scipy.interpolate import CubicSpline

from ...api import Array, Context, UserError
from ..counts import MILLION
from .likelihood import Libraries
from .prior import variance_prior

STEPS = np.arange(-10.0, 11.0)
CENTRE = 0.1
"""The dispersions tried are CENTRE × 2 to the power of each step."""
FEWEST_READS = 5
MOST_HALVINGS = 10
_SPLINE = CubicSpline(STEPS, np.eye(len(STEPS))).c


@dataclass(frozen=True, eq=False)
class CountTest:
    ratio: Array
    p_values: Array
    means: Array
    """Classes × genes, in log2 counts per million."""
    abundance: Array
    common: float
    trended: Array
    dispersion: Array


def likelihood_ratio_test(counts: Array, sizes: Array, y: Array, context: Context) -> CountTest:
    """`y` holds class codes from 0, none of them unused."""
    everyone = Libraries(counts, sizes, np.arange(len(y)), context)
    classes = [replace(everyone, rows=np.flatnonzero(y == code)) for code in range(y.max() + 1)]
    used = counts.sum(axis=0) >= FEWEST_READS
    if not used.any():
        raise UserError(f"No feature has {FEWEST_READS} reads in all, too few for any test.")
    profile = reduce(iadd, (each.profile(CENTRE * 2**STEPS) for each in classes))[used]
    common = float(_best_dispersion(profile.sum(axis=0, keepdims=True))[0])
    abundance = np.log2(MILLION * everyone.rates(np.full(len(used), common), prior=2))

    shared = _local_means(abundance[used], profile)
    trend = _best_dispersion(shared)
    trended = np.full(len(used), trend[abundance[used].argmin()])
    trended[used] = trend

    # The more alike the genes scatter around the trend, the more each is drawn towards it.
    deviance = np.sum([each.deviance(trended) for each in classes], axis=0)
    freedom = np.sum([counts[each.rows].any(axis=0) * (len(each.rows) - 1) for each in classes], 0)
    variances = deviance / np.maximum(freedom, 1)
    prior_freedom, _ = variance_prior(variances[used], freedom[used], abundance[used])
    dispersion = trended.copy()
    if np.isfinite(prior_freedom):
        pull = prior_freedom / (len(y) - len(classes))
        dispersion[used] = _best_dispersion(profile + pull * shared)

    apart = np.sum([each.likelihood(dispersion) for each in classes], axis=0)
    ratio = 2 * np.maximum(apart - everyone.likelihood(dispersion), 0)
    means = np.log2([MILLION * each.rates(dispersion, prior=0.125) for each in classes])
    p_values = _chi_squared_tail(ratio, len(classes) - 1)
    return CountTest(ratio, p_values, means, abundance, common, trended, dispersion)


def _chi_squared_tail(ratio: Array, freedom: int) -> Array:
    """The general function is slow for one degree of freedom, which is the usual case."""
    tail = special.erfc(np.sqrt(ratio / 2)) if freedom == 1 else special.chdtrc(freedom, ratio)
    return np.asarray(tail)


def _best_dispersion(profile: Array) -> Array:
    """Where a cubic spline through each row is highest, next to the row's highest point."""
    tops = profile.argmax(axis=1)
    best, height = STEPS[tops], np.zeros(len(tops))
    for top in np.unique(tops):
        rows = np.flatnonzero(tops == top)
        below = profile[rows] - profile[rows, top, None]
        for piece in range(max(0, top - 1), min(top + 1, len(STEPS) - 1)):
            cubic, square, linear, constant = _SPLINE[:, piece] @ below.T
            with np.errstate(invalid="ignore", divide="ignore"):
                at = linear / (np.sqrt(square**2 - 3 * cubic * linear) - square)
                value = ((cubic * at + square) * at + linear) * at + constant
            better = (at > 0) & (at < 1) & (value > height[rows])
            best[rows[better]], height[rows[better]] = STEPS[piece] + at[better], value[better]
    return np.asarray(CENTRE * 2**best)


def _local_means(abundance: Array, profile: Array) -> Array:
    """For each gene, the mean profile of genes about as abundant, interpolated between knots."""
    genes = len(abundance)
    near = max(1, int(genes * min(1, 0.25 + 0.75 * np.sqrt(50 / genes))))
    means: dict[float, Array] = {}

    def add_knot(at: float) -> float:
        distance = np.abs(abundance - at)
        reach = max(float(np.partition(distance, near - 1)[near - 1]), 1e-9)
        far = np.minimum(distance / reach, 1)
        closeness = 1 - far * far * far
        weight = closeness * closeness * closeness if closeness.any() else distance <= reach
        means[at] = weight @ profile / weight.sum()
        return reach

    def halve(low: float, high: float, reaches: tuple[float, float], depth: int) -> None:
        if high - low > 0.8 * min(reaches) and depth < MOST_HALVINGS:
            middle = (low + high) / 2
            reach = add_knot(middle)
            halve(low, middle, (reaches[0], reach), depth + 1)
            halve(middle, high, (reach, reaches[1]), depth + 1)

    low, high = float(abundance.min()), float(abundance.max())
    halve(low, high, (add_knot(low), add_knot(high)), 0)
    knots = sorted(means)
    rows, place = (
        np.array([means[k] for k in knots]),
        np.interp(abundance, knots, range(len(knots))),
    )
    before = place.astype(int)
    local: Array = np.diff(rows, axis=0, append=rows[-1:])[before]
    local *= (place - before)[:, None]
    local += rows[before]
    return local
