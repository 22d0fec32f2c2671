"""edgeR's tests for counts, with dispersions that borrow from similar genes.

After McCarthy, Chen and Smyth, "Differential expression analysis of multifactor RNA-Seq
experiments with respect to biological variation", and Lund and others, "Detecting differential
expression in RNA-sequence data using quasi-likelihood with shrunken dispersion estimates".
"""

from dataclasses import replace

import numpy as np
from scipy import special
from scipy.interpolate import CubicSpline

from ...api import Array, Context, UserError
from ..counts import MILLION
from ..linear.design import Design
from .glm import Glm
from .likelihood import Libraries, OneWay
from .prior import squeezed, variance_prior
from .results import Dispersions, Tests

STEPS = np.arange(-10.0, 11.0)
CENTRE = 0.1
"""The dispersions tried are CENTRE × 2 to the power of each step."""
FEWEST_READS = 5
MOST_HALVINGS = 10
PRIOR_COUNT = 0.125
POISSON = 1e-8
_SPLINE = CubicSpline(STEPS, np.eye(len(STEPS))).c


def count_test(
    counts: Array, sizes: Array, design: Design, quasi: bool, context: Context
) -> tuple[Tests, Dispersions]:
    """The likelihood-ratio test, or with `quasi` the quasi-likelihood F-test."""
    everyone = Libraries(counts, sizes, np.arange(len(design)), context)
    full, terms = _model(everyone, design.matrices()[1]), design.tested.shape[1]
    fit, (deviance, own_freedom, smallest) = _dispersions(everyone, full, design.freedom)
    dispersion = fit.trended if quasi else fit.dispersion
    best = full.likelihood(dispersion)

    def ratio_of(tested: Design) -> Array:
        without = _model(everyone, tested.matrices()[0]).likelihood(dispersion)
        return np.asarray(2 * np.maximum(best - without, 0))

    statistic = ratio = ratio_of(design)
    scale: Array | float = 1.0
    freedom: Array | float = np.inf
    if quasi:
        scale, freedom = squeezed(deviance / np.maximum(own_freedom, 1), own_freedom, fit.abundance)
        scale, freedom = np.where(scale > 0, scale, np.inf), np.maximum(freedom, 1e-9)
        statistic = ratio / terms / scale
        p_values = special.fdtrc(terms, freedom, statistic)
        # No gene can vary less than counting alone makes it.
        if len(low := np.flatnonzero((1 + smallest * dispersion) * scale < 1)):
            some, poisson = replace(everyone, counts=counts[:, low]), np.full(len(low), POISSON)
            without, whole = (_model(some, x).likelihood(poisson) for x in design.matrices())
            bound = _chi_squared_tail(2 * np.maximum(whole - without, 0), terms)
            p_values[low] = np.maximum(p_values[low], bound)
    else:
        p_values = _chi_squared_tail(ratio, terms)

    effects, t = full.coefficients(dispersion, PRIOR_COUNT)[-terms:] / np.log(2), None
    if design.contrasts is not None:
        effects = design.contrasts @ effects
        each = [
            ratio if terms == 1 else ratio_of(design.testing(c[None])) for c in design.contrasts
        ]
        t = np.sign(effects) * np.sqrt(np.array(each) / scale)
    return Tests(statistic, p_values, effects, t, freedom), fit


def _model(everyone: Libraries, terms: Array) -> OneWay | Glm:
    rows, classes = np.unique(terms.round(12), axis=0, return_inverse=True)
    if len(rows) > terms.shape[1]:
        return Glm(everyone.counts, everyone.all_sizes, terms, everyone.context)
    members = (np.flatnonzero(classes == code) for code in range(len(rows)))
    return OneWay([replace(everyone, rows=each) for each in members], rows)


def _dispersions(
    everyone: Libraries, model: OneWay | Glm, freedom: int
) -> tuple[Dispersions, tuple[Array, Array, Array]]:
    """With the model's residuals at the trended dispersions."""
    used = everyone.counts.sum(axis=0) >= FEWEST_READS
    if not used.any():
        raise UserError(f"No feature has {FEWEST_READS} reads in all, too few for any test.")
    profile = model.profile(CENTRE * 2**STEPS)[used]
    common = float(_best_dispersion(profile.sum(axis=0, keepdims=True))[0])
    abundance = np.log2(MILLION * everyone.rates(np.full(len(used), common), prior=2))

    shared = _local_means(abundance[used], profile)
    trend = _best_dispersion(shared)
    trended = np.full(len(used), trend[abundance[used].argmin()])
    trended[used] = trend

    # The more alike the genes scatter around the trend, the more each is drawn towards it.
    deviance, own_freedom, _ = residuals = model.residuals(trended)
    variances = deviance / np.maximum(own_freedom, 1)
    prior_freedom, _ = variance_prior(variances[used], own_freedom[used], abundance[used])
    dispersion = trended.copy()
    if np.isfinite(prior_freedom):
        dispersion[used] = _best_dispersion(profile + prior_freedom / freedom * shared)
    return Dispersions(abundance, common, trended, dispersion), residuals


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
