"""Weighted least squares for many features, each with its own weights and missing values.

Every feature's own X'WX is inverted, so contrasts and F are exact under weights. Blocks never
become columns: their sums are taken out of the cross-products.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...api import Array
from .design import Design, sweep

ROUNDING = 1e-13
"""A sum of squares under this share of the feature's own is rounding error."""


class Products(NamedTuple):
    """Features are on the last axis. `xx` has only one there if all share their weights."""

    xx: Array
    xy: Array
    yy: Array

    def less(self, other: "Products", times: float = 1.0) -> "Products":
        return Products(*(ours - times * theirs for ours, theirs in zip(self, other, strict=True)))


class Fit(NamedTuple):
    """Each array has a value for each feature, on its last axis."""

    explained: Array
    """The sum of squares of the tested terms, beyond the others."""
    tested: Array
    """How many of the tested terms could be estimated."""
    residual: Array
    freedom: Array
    level: Array
    """The mean value."""
    effects: Array
    """Of each contrast, or else of each tested term; NaN where it cannot be estimated."""
    variances: Array
    """Of the effects, for a residual variance of 1."""


@dataclass(frozen=True, eq=False)
class Model:
    """A design, ready to be fitted to one block of features after another."""

    design: Design

    def fit(self, values: Array, weights: Array | None = None) -> Fit:
        design, features = self.design, Features.of(values, weights)
        whole = self.products(features)
        xx, xy, yy = self._within_blocks(whole, features)
        first, sizes = design.adjusted.shape[1], np.einsum("iig->ig", whole.xx).copy()
        adjusted = (sweep(xx, sizes, range(first)) > 0).sum(axis=0)
        without = yy + _quadratic(xx[:first, :first], xy[:first])
        remaining = xx[first:, first:].copy()
        tested = (sweep(xx, sizes, range(first, len(xx))) > 0).sum(axis=0)
        coefficients = -_times(xx, xy)
        residual = yy - (coefficients * xy).sum(axis=0)

        inverse = -xx[first:, first:]
        contrasts = np.eye(len(inverse)) if design.contrasts is None else design.contrasts
        solved = np.einsum("ci,ijg->cjg", contrasts, inverse)
        effects = contrasts @ coefficients[first:]
        if (tested < len(inverse)).any():
            missed = np.einsum("cjg,jkg->ckg", solved, remaining) - contrasts[..., None]
            effects = np.where(np.abs(missed).max(axis=1) < 1e-6, effects, np.nan)
        levels = (self._members @ features.known > 0).sum(axis=0) if design.paired else 0
        floor = ROUNDING * whole.yy + (ROUNDING * features.level) ** 2 * len(values)
        explained, freedom = without - residual, features.known.sum(axis=0) - levels - adjusted
        return Fit(
            explained * (explained > floor),
            np.broadcast_to(tested, yy.shape),
            residual * (residual > floor),
            np.broadcast_to(freedom - tested, yy.shape),
            features.level,
            effects,
            np.broadcast_to(np.einsum("cjg,cj->cg", solved, contrasts), effects.shape),
        )

    def fitted(self, values: Array) -> Array:
        """What the design predicts of complete values, without weights or correlation."""
        if not self.design.paired:
            return np.asarray(self._basis @ (self._basis.T @ values))
        return np.asarray(self._block_means(values) + self._basis @ (self._basis.T @ values))

    def products(self, features: "Features") -> Products:
        terms, (rows, columns, pairs) = self.design.terms, self._pairs
        xx = np.zeros((terms.shape[1], terms.shape[1], features.weights.shape[1]))
        xx[rows, columns] = xx[columns, rows] = pairs @ features.weights
        weighted = features.weights * features.centred
        return Products(xx, terms.T @ weighted, np.einsum("ig,ig->g", weighted, features.centred))

    def block_sizes(self, features: "Features") -> Array:
        return np.asarray(self._members @ features.known)

    def block_products(self, features: "Features", weights: Array, shares: Array) -> Products:
        """The products of each block's weighted sums, added up with a share for each block."""
        x = (self._block_terms @ weights).reshape(-1, len(shares), weights.shape[1])
        y, shared = self._members @ (weights * features.centred), x * shares
        return Products(
            np.einsum("ibg,jbg->ijg", shared, x),
            np.einsum("ibg,bg->ig", shared, y),
            np.einsum("bg,bg->g", y * shares, y),
        )

    def _within_blocks(self, whole: Products, features: "Features") -> Products:
        rho, weights = self.design.correlation, features.weights
        if self.design.blocks is None:
            return whole
        if rho is None:
            mass = self._members @ weights
            return whole.less(self.block_products(features, weights, 1 / np.maximum(mass, 1e-300)))
        # As in limma, it is the weighted residuals that correlate.
        shares = rho / (1 - rho + rho * self.block_sizes(features))
        left = whole.less(self.block_products(features, np.sqrt(weights), shares))
        return Products(*(each / (1 - rho) for each in left))

    def _block_means(self, values: Array) -> Array:
        means = self._members @ values / self._members.sum(axis=1)[:, None]
        return np.asarray(means[self.design.blocks])

    @cached_property
    def _basis(self) -> Array:
        terms, design = self.design.terms, self.design
        terms = terms / np.maximum(np.linalg.norm(terms, axis=0), 1e-300)
        within = terms - self._block_means(terms) if design.paired else terms
        basis, lengths, _ = np.linalg.svd(within, full_matrices=False)
        return np.asarray(basis[:, lengths > 1e-6])

    @cached_property
    def _pairs(self) -> tuple[Array, Array, Array]:
        """The products of those pairs of terms that are ever both other than 0."""
        terms = self.design.terms
        rows, columns = np.nonzero(np.triu(np.abs(terms).T @ np.abs(terms)))
        return rows, columns, terms.T[rows] * terms.T[columns]

    @cached_property
    def _members(self) -> sparse.csr_array:
        samples = np.arange(len(self.design))
        return sparse.csr_array((np.ones(len(samples)), (self.design.blocks, samples)))

    @cached_property
    def _block_terms(self) -> sparse.csr_array:
        return sparse.csr_array(sparse.vstack([self._members * x for x in self.design.terms.T]))


class Features(NamedTuple):
    """Samples × features. `weights` and `known` have one column if all features share it."""

    centred: Array
    weights: Array
    known: Array
    level: Array

    @classmethod
    def of(cls, values: Array, weights: Array | None = None) -> "Features":
        """A missing value gets no weight: filling it in would shrink the variance."""
        values, known = np.asarray(values, float), np.isfinite(values)
        if known.all():
            ones, level = np.ones((len(values), 1)), values.mean(axis=0)
            return cls(values - level, ones if weights is None else weights, ones, level)
        level = values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
        weights = known * (1.0 if weights is None else weights)
        return cls(np.where(known, values - level, 0), weights, known * 1.0, level)


def _times(matrices: Array, vectors: Array) -> Array:
    if matrices.shape[2] == 1:
        return np.asarray(matrices[..., 0] @ vectors)
    return np.asarray(np.einsum("ijg,jg->ig", matrices, vectors))


def _quadratic(matrices: Array, vectors: Array) -> Array:
    return np.asarray((_times(matrices, vectors) * vectors).sum(axis=0))


def residual_squares(products: Products, sizes: Array) -> tuple[Array, Array]:
    """After all the terms, with the pivots. It uses up the products."""
    pivots = sweep(products.xx, sizes, range(len(products.xx)))
    return products.yy + _quadratic(products.xx, products.xy), pivots
