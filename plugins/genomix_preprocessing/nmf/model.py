"""Non-negative matrix factorisation: values ≈ amounts × parts, with least squared error.

It starts from the singular vectors (NNDSVDa; Boutsidis and Gallopoulos, 2008) and improves one
component at a time (HALS; Cichocki and Phan, 2009).
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numba import njit
from scipy.optimize import nnls
from sklearn.base import BaseEstimator

from genomix_desktop.api import Array, Context, Result, Table, UserError, count, listing
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import bar_chart
from genomix_desktop.stats import in_blocks, leading_eigenvectors, need_pairwise_memory

from ..components import numbered, with_components

SETTLED = 1e-3
"""The fit ends when a step moves the parts by less than this share of what the first step did."""


class Nmf(BaseEstimator):
    def __init__(self, components: int = 5, steps: int = 200) -> None:
        self.components, self.steps = components, steps

    def fit(
        self, values: Array, sample_weight: Array, memo: dict[Any, Any], context: Context
    ) -> Self:
        if values.min() < 0:
            raise UserError(
                "NMF cannot use negative values. Put Scale before it, with the method min-max."
            )
        if not values.any():
            raise UserError("NMF gets only zeros: no feature varies. Check the steps before it.")
        # A row's squared error counts w times if the row is √w times as long. Only the parts'
        # directions are kept, so single precision at any scale will do.
        weighted = values / values.max() * np.sqrt(sample_weight)[:, None]
        block = in_blocks(self.components)
        if block not in memo:
            memo[block] = _singular_vectors(weighted, block)
        left, right = (vectors[: self.components] for vectors in memo[block])
        amounts, parts = _start(left, right, float(weighted.mean()))
        _factorise(np.ascontiguousarray(weighted, np.float32), amounts, parts, self.steps, context)

        # Any part could be scaled up and its amounts down. At unit length, amounts are in the
        # data's own units, so that distances between samples mean the same in every fit.
        lengths = np.linalg.norm(parts.astype(float), axis=1)
        strengths = lengths * np.linalg.norm(amounts, axis=1)
        order = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]
        self.parts_ = parts[order] / lengths[order, None]
        self.features_ = numbered("NMF", len(order))
        return self

    def transform(self, values: Array) -> Array:
        """Each sample's best amounts. A new sample may lie below zero where no known one did."""
        basis, triangle = np.linalg.qr(self.parts_.T)
        targets = values @ basis
        # Where the best amounts of any sign are all positive, there is nothing to constrain.
        amounts: Array = targets @ np.linalg.pinv(triangle).T
        for row in np.flatnonzero((amounts < 0).any(axis=1)):
            amounts[row] = nnls(triangle, targets[row], maxiter=30 * len(triangle))[0]
        return amounts


def _singular_vectors(values: Array, wanted: int) -> tuple[Array, Array]:
    """Rows u and v, strongest first, such that the products of u and v add up to the values."""
    if values.shape[0] > values.shape[1]:
        return _singular_vectors(values.T, wanted)[::-1]
    need_pairwise_memory("NMF", len(values))
    values = np.asarray(values, dtype=float)
    power, vectors = leading_eigenvectors(values @ values.T, wanted)
    left = vectors.T[power > 1e-12 * power[0]]
    return left, left @ values


def _start(left: Array, right: Array, mean: float) -> tuple[Array, Array]:
    """Of each pair of singular vectors, the positive or the negative side, whichever is larger."""
    amounts, parts = np.empty(left.shape, np.float32), np.empty(right.shape, np.float32)
    for index, (u, v) in enumerate(zip(left, right, strict=True)):
        sides = [(np.maximum(sign * u, 0), np.maximum(sign * v, 0)) for sign in (1, -1)]
        u, v = max(sides, key=lambda side: float((side[0] @ side[0]) * (side[1] @ side[1])))
        balance = ((v @ v + 1e-30) / (u @ u + 1e-30)) ** 0.25
        amounts[index], parts[index] = u * balance, v / balance
    amounts[amounts < 1e-6], parts[parts < 1e-6] = mean, mean
    return amounts, parts


def _factorise(values: Array, amounts: Array, parts: Array, steps: int, context: Context) -> None:
    """Improve both factors, which have one row a component, in place."""
    first = 0.0
    for _ in range(steps):
        context.check()
        _improve(amounts, parts @ parts.T, parts @ values.T)
        moved = _improve(parts, amounts @ amounts.T, amounts @ values)
        first = first or moved
        if moved <= SETTLED * first:
            break


@njit(nogil=True, cache=True, fastmath=True)
def _improve(factor: Array, overlaps: Array, targets: Array) -> float:
    """Set each row of the factor to its best, given the others. Gives how far they moved."""
    components, length = factor.shape
    moved = 0.0
    for own in range(components):
        if overlaps[own, own] > 0:
            row, wanted = factor[own], targets[own]
            for other in range(components):
                overlap = overlaps[own, other]
                for i in range(length):
                    wanted[i] -= overlap * factor[other, i]
            for i in range(length):
                step = max(-row[i], wanted[i] / overlaps[own, own])
                row[i] += step
                moved += abs(step)
    return moved


def describe(fitted: Fitted, result: Result) -> Result:
    data, amounts, parts = fitted.input, fitted.output.values, fitted.estimator.parts_
    # The residual of a least-squares fit is at right angles to it.
    rebuilt = float(np.sum(amounts @ (parts @ parts.T) * amounts))
    share = min(1.0, rebuilt / float(np.einsum("ij,ij->", data.values, data.values, dtype=float)))
    names, features = list(fitted.output.features.index), data.features.index
    leading = [listing(features[np.argsort(-part)[:5]]) for part in parts]
    described = replace(
        result,
        finding=f"{count(len(parts), 'part')} {'rebuild' if len(parts) > 1 else 'rebuilds'} "
        f"{share:.0%} of the sum of squares of {count(len(features), 'feature')}.",
        summary=count(len(parts), "component"),
        figures={**result.figures, "share_rebuilt": share},
        plots=(
            bar_chart(
                "How much of each part the samples hold", names, amounts.mean(axis=0), "mean amount"
            ),
        ),
        tables={
            "parts": Table.of({"component": names, "leading features": leading}),
            "loadings": Table.of({"feature": features, **dict(zip(names, parts, strict=True))}),
        },
    )
    return with_components(fitted, described)
