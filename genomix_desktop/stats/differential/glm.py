"""The negative binomial generalised linear model of each gene, on any design."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from ...api import Array, Context
from .likelihood import GENES_AT_ONCE, gamma_terms

NO_READS = 1e-4
"""A sample without reads that is fitted below this is fitted exactly, and tells nothing."""
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 100, 2.0, 1e-11


class _Fits(NamedTuple):
    """Genes × dispersions, but for the coefficients, which are the last dispersion's."""

    likelihood: Array
    determinant: Array
    """The logarithm of the information's."""
    deviance: Array
    freedom: Array
    smallest: Array
    coefficients: Array


@dataclass(frozen=True, eq=False)
class Glm:
    """It answers as `likelihood.OneWay` does, for designs that are more than classes."""

    counts: Array
    sizes: Array
    terms: Array
    context: Context

    def profile(self, dispersions: Array) -> Array:
        fits = self._fit(np.broadcast_to(dispersions, (self.counts.shape[1], len(dispersions))))
        terms = [gamma_terms(self.counts[:, genes], 1 / dispersions) for genes in self._blocks()]
        return np.asarray(fits.likelihood - fits.determinant / 2 + np.vstack(terms))

    def likelihood(self, dispersion: Array) -> Array:
        return np.asarray(self._fit(dispersion[:, None]).likelihood[:, 0])

    def residuals(self, dispersion: Array) -> tuple[Array, Array, Array]:
        fits = self._fit(dispersion[:, None])
        return fits.deviance[:, 0], fits.freedom[:, 0], fits.smallest[:, 0]

    def coefficients(self, dispersion: Array, prior: float) -> Array:
        return np.asarray(self._fit(dispersion[:, None], prior).coefficients.T)

    def _blocks(self) -> list[slice]:
        starts = range(0, self.counts.shape[1], GENES_AT_ONCE)
        return [slice(start, start + GENES_AT_ONCE) for start in starts]

    def _fit(self, dispersions: Array, prior: float = 0.0) -> _Fits:
        added = prior * self.sizes / self.sizes.mean()
        offsets, terms = np.log(self.sizes + 2 * added), np.ascontiguousarray(self.terms)
        guess = np.linalg.pinv(terms).T

        def fit(genes: slice) -> tuple[Array, ...]:
            counts = np.ascontiguousarray(self.counts[:, genes].T + added)
            coefficients = (np.log(counts + 0.5) - offsets) @ guess
            found = _fit_genes(counts, terms, offsets, dispersions[genes].copy(), coefficients)
            return (*found, coefficients)

        work = self.counts.size * dispersions.shape[1] * terms.shape[1]
        parts = self.context.threads(fit, self._blocks(), work)
        return _Fits(*map(np.vstack, zip(*parts, strict=True)))


@njit(nogil=True, cache=True, error_model="numpy")
def _fit_genes(
    counts: Array, terms: Array, offsets: Array, dispersions: Array, coefficients: Array
) -> Array:
    """Each dispersion's fit starts from the last one's."""
    samples, width = terms.shape
    found = np.zeros((5, dispersions.shape[0], dispersions.shape[1]))
    logs, weights, information = np.empty(samples), np.empty(samples), np.empty((width, width))
    means, step = np.empty(samples), np.empty(width)
    for gene in range(len(counts)):
        y, beta = counts[gene], coefficients[gene]
        for column in range(dispersions.shape[1]):
            phi = dispersions[gene, column]
            _newton(y, terms, offsets, phi, beta, logs, means, weights, information, step)
            likelihood, saturated, informative = 0.0, 0.0, 0
            for i in range(samples):
                exact = y[i] == 0 and means[i] < NO_READS
                weights[i] = 0.0 if exact else means[i] / (1 + phi * means[i])
                informative += not exact
                likelihood += y[i] * logs[i] - (y[i] + 1 / phi) * np.log1p(phi * means[i])
                if y[i] > 0 and dispersions.shape[1] == 1:
                    saturated += y[i] * (np.log(y[i]) - offsets[i])
                    saturated -= (y[i] + 1 / phi) * np.log1p(phi * y[i])
            rank, determinant = _factor(terms, weights, information)
            found[0, gene, column] = likelihood + y.sum() * np.log(phi)
            found[1, gene, column] = determinant
            found[2, gene, column] = 2 * max(saturated - likelihood, 0.0)
            found[3, gene, column] = informative - rank
            found[4, gene, column] = means.min()
    return found


@njit(nogil=True, cache=True, error_model="numpy")
def _newton(
    y: Array,
    terms: Array,
    offsets: Array,
    phi: float,
    beta: Array,
    logs: Array,
    means: Array,
    weights: Array,
    information: Array,
    step: Array,
) -> None:
    """Moves `beta` to the best fit, and leaves its log rates and means in `logs` and `means`."""
    samples, width = terms.shape
    for _ in range(_MOST_STEPS):
        step[:] = 0
        for i in range(samples):
            logs[i] = 0
            for j in range(width):
                logs[i] += terms[i, j] * beta[j]
            means[i] = np.exp(logs[i] + offsets[i])
            damping = 1 / (1 + phi * means[i])
            weights[i] = means[i] * (1 + phi * y[i]) * damping * damping
            for j in range(width):
                step[j] += terms[i, j] * (y[i] - means[i]) * damping
        _factor(terms, weights, information)
        gain = _solve(information, step)
        if gain < _CONVERGED:
            return
        longest = 0.0
        for i in range(samples):
            change = 0.0
            for j in range(width):
                change += terms[i, j] * step[j]
            # How far an empty sample's mean falls below nothing does not matter.
            longest = max(longest, 0.0 if change < 0 and means[i] < 1e-8 else abs(change))
        for j in range(width):
            beta[j] += step[j] * min(1.0, _LONGEST_STEP / longest / (1 + np.log1p(phi)))


@njit(nogil=True, cache=True, error_model="numpy")
def _factor(terms: Array, weights: Array, lower: Array) -> tuple[int, float]:
    """Cholesky's factor of X'WX, with its rank and log determinant. Aliased columns become 0."""
    samples, width = terms.shape
    lower[:] = 0
    for i in range(samples):
        for j in range(width):
            if terms[i, j] != 0:
                for k in range(j + 1):
                    lower[j, k] += weights[i] * terms[i, j] * terms[i, k]
    rank, determinant = 0, 0.0
    for j in range(width):
        whole = lower[j, j]
        for k in range(j + 1):
            left = lower[j, k]
            for m in range(k):
                left -= lower[j, m] * lower[k, m]
            if k < j:
                lower[j, k] = left / lower[k, k] if lower[k, k] > 0 else 0.0
            elif left > 1e-13 * whole:
                lower[j, j], rank, determinant = np.sqrt(left), rank + 1, determinant + np.log(left)
            else:
                lower[j, j] = 0.0
    return rank, determinant


@njit(nogil=True, cache=True, error_model="numpy")
def _solve(lower: Array, vector: Array) -> float:
    """In place. It gives twice the log-likelihood that the step promises."""
    width, gain = len(vector), 0.0
    for j in range(width):
        for k in range(j):
            vector[j] -= lower[j, k] * vector[k]
        vector[j] = vector[j] / lower[j, j] if lower[j, j] > 0 else 0.0
        gain += vector[j] ** 2
    for j in range(width - 1, -1, -1):
        for k in range(j + 1, width):
            vector[j] -= lower[k, j] * vector[k]
        vector[j] = vector[j] / lower[j, j] if lower[j, j] > 0 else 0.0
    return gain
