"""The negative binomial likelihood of one class's counts: variance μ + φμ², μ = size × rate.

With classes as the only explanation, the generalised linear model falls apart into one rate for
each class and gene, which Newton's method finds in a few steps.

Those steps only add up smooth functions of the library size, weighted by the counts. So the samples
are first shared out among a dozen or so sizes, and hundreds then cost no more than a few.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd

import numpy as np
import pandas as pd
from numba import njit
from numpy.polynomial import chebyshev
from scipy import sparse, special

from ...api import Array, Context

GENES_AT_ONCE, CELLS_AT_ONCE = 2048, 2**19
POOLING_ERROR = 1e-12


@dataclass(frozen=True, eq=False)
class OneWay:
    """A design whose every distinct row has a parameter of its own."""

    classes: Sequence["Libraries"]
    rows: Array
    """Each class's row of the design."""

    def profile(self, dispersions: Array) -> Array:
        """Genes × dispersions: Cox and Reid's adjusted profile log-likelihood, up to a constant."""
        return np.asarray(reduce(iadd, (each.profile(dispersions) for each in self.classes)))

    def likelihood(self, dispersion: Array) -> Array:
        """Each gene's greatest log-likelihood, without the terms that no rate changes."""
        return np.asarray(sum(each.likelihood(dispersion) for each in self.classes))

    def residuals(self, dispersion: Array) -> tuple[Array, Array, Array]:
        """Each gene's deviance, its degrees of freedom, and its smallest fitted count."""
        found = np.array([each.residuals(dispersion) for each in self.classes])
        return found[:, 0].sum(axis=0), found[:, 1].sum(axis=0), found[:, 2].min(axis=0)

    def coefficients(self, dispersion: Array, prior: float) -> Array:
        """Terms × genes, as natural logarithms."""
        rates = np.log([each.rates(dispersion, prior) for each in self.classes])
        return np.asarray(np.linalg.inv(self.rows) @ rates)


@dataclass(frozen=True, eq=False)
class Libraries:
    """Some samples of a count matrix, read a block of genes at a time."""

    counts: Array
    all_sizes: Array
    rows: Array
    context: Context

    def profile(self, dispersions: Array) -> Array:
        profile = np.empty((self.counts.shape[1], len(dispersions)))
        for genes, block in self._blocks():
            pools = self._pooled(block)
            profile[genes], rates = gamma_terms(block, 1 / dispersions), None
            for column, value in enumerate(dispersions):
                dispersion = np.full(block.shape[1], value)
                rates = pools.rates(dispersion, rates)
                profile[genes, column] += pools.likelihood(dispersion, rates, adjusted=True)
        return profile

    def rates(self, dispersion: Array, prior: float) -> Array:
        """Each gene's rate. A prior count, scaled by library size, avoids log 0."""
        return np.concatenate(
            [self._pooled(block, prior).rates(dispersion[genes]) for genes, block in self._blocks()]
        )

    def likelihood(self, dispersion: Array) -> Array:
        pooled = ((self._pooled(block), dispersion[genes]) for genes, block in self._blocks())
        return np.concatenate([pools.likelihood(own, pools.rates(own)) for pools, own in pooled])

    def residuals(self, dispersion: Array) -> Array:
        found = np.empty((3, len(dispersion)))
        for genes, block in self._blocks():
            rates, shape = self._pooled(block).rates(dispersion[genes]), 1 / dispersion[genes]
            means = np.outer(self.all_sizes[self.rows], rates)
            terms = block * np.log(np.where(block > 0, block, 1) / np.where(block > 0, means, 1))
            terms += (block + shape) * np.log((means + shape) / (block + shape))
            freedom = block.any(axis=0) * (len(self.rows) - 1)
            found[:, genes] = 2 * terms.sum(axis=0), freedom, means.min(axis=0)
        return found

    def _blocks(self) -> Iterator[tuple[slice, Array]]:
        width = min(GENES_AT_ONCE, CELLS_AT_ONCE // len(self.rows) + 1)
        for start in range(0, self.counts.shape[1], width):
            self.context.check()
            genes = slice(start, start + width)
            yield genes, np.asarray(self.counts[self.rows, genes], float)

    @cached_property
    def _pooling(self) -> tuple[Array, Array]:
        return _pool_sizes(self.all_sizes[self.rows])

    def _pooled(self, block: Array, prior: float = 0.0) -> "_Pools":
        (sizes, shares), added = self._pooling, prior / self.all_sizes.mean()
        counts = block + added * self.all_sizes[self.rows, None] if prior else block
        return _Pools(shares @ counts, counts.sum(0), shares.sum(1), sizes * (1 + 2 * added))


def _pool_sizes(sizes: Array) -> tuple[Array, Array]:
    """A few sizes, and each sample's share in each: Chebyshev interpolation in the log size.

    The functions summed have their nearest poles π off the real line, which fixes how fast the
    error falls.
    """
    logs = np.log(sizes)
    middle, reach = (logs.max() + logs.min()) / 2, max(np.ptp(logs) / 2, 1e-3)
    number = math.ceil(-math.log(POOLING_ERROR) / math.asinh(math.pi / reach))
    if number >= len(sizes):
        return sizes, np.eye(len(sizes))
    points = chebyshev.chebpts1(number)
    pools, own = (chebyshev.chebvander(x, number - 1).T for x in (points, (logs - middle) / reach))
    return np.exp(middle + reach * points), np.linalg.solve(pools, own)


@dataclass(frozen=True, eq=False)
class _Pools:
    counts: Array
    """Pools × genes."""
    totals: Array
    samples: Array
    """How many samples each pool stands for."""
    sizes: Array

    def rates(self, dispersion: Array, start: Array | None = None) -> Array:
        rates = self.totals / (self.samples @ self.sizes) if start is None else start.copy()
        _newton(
            self.counts, self.samples, self.sizes, dispersion, rates, *np.zeros((2, len(rates)))
        )
        return np.asarray(rates)

    def likelihood(self, dispersion: Array, rates: Array, adjusted: bool = False) -> Array:
        """0 for a gene without reads."""
        read, odds = self.totals > 0, dispersion * rates
        spread = self.sizes[:, None] * odds
        spread += 1
        logs = np.log(spread)
        likelihood = self.totals * np.log(np.where(read, odds, 1))
        likelihood -= np.einsum("ij,ij->j", self.counts, logs) + self.samples @ logs / dispersion
        if adjusted:
            information = rates * (self.samples * self.sizes @ np.reciprocal(spread, out=spread))
            likelihood -= np.log(np.where(read, information, 1)) / 2
        return np.asarray(likelihood)


def gamma_terms(counts: Array, shapes: Array) -> Array:
    """Genes × shapes: log Γ(count + shape) − log Γ(shape), summed over the samples."""
    codes, distinct = pd.factorize(counts.T.ravel())
    table = special.gammaln(distinct[:, None] + shapes) - special.gammaln(shapes)
    starts = np.arange(0, len(codes) + 1, len(counts))
    return np.asarray(sparse.csr_array((np.ones(len(codes)), codes, starts)) @ table)


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _newton(
    counts: Array,
    samples: Array,
    sizes: Array,
    dispersions: Array,
    rates: Array,
    slopes: Array,
    curvatures: Array,
) -> None:
    """Moves the rates to their best values, all in step, so that the inner loops are vectorised."""
    for _ in range(200):
        for pool in range(len(sizes)):
            size, weight = sizes[pool], samples[pool]
            for gene in range(len(rates)):
                mean, count = size * rates[gene], counts[pool, gene]
                damping = 1 / (1 + dispersions[gene] * mean)
                slopes[gene] += (count - weight * mean) * damping
                curvatures[gene] += mean * (weight + dispersions[gene] * count) * damping * damping
        moving = 0
        for gene in range(len(rates)):
            slope, curvature = slopes[gene], curvatures[gene]
            step = slope / (curvature if curvature > abs(slope) else abs(slope) + 1e-300)
            # As good as exp(step) here. The error left is about the square of the last step.
            rates[gene] *= (2 + step) / (2 - step)
            moving += abs(step) > 1e-5
            slopes[gene] = curvatures[gene] = 0
        if not moving:
            break
