"""Non-negative matrix factorisation, values ≈ W H, by scikit-learn's coordinate descent.

The start is NNDSVDa (Boutsidis and Gallopoulos, 2008). It is computed here, so that one singular
value decomposition serves every rank that a search tries, and shows the rank of the data.
"""

import warnings
from dataclasses import replace

import numpy as np
from scipy.optimize import nnls
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from genomix_desktop.api import Array, Context, Result, Table, UserError, count, listing
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import bar_chart
from genomix_desktop.stats import in_blocks, leading_eigenvectors, need_pairwise_memory

from ..base import Memo, Reduction, as_matrix
from ..components import numbered, with_components

TOLERANCE = 1e-3
"""The fit ends when the projected gradient has fallen to this fraction of the first one."""


class Nmf(Reduction):
    def __init__(self, components: int = 5, steps: int = 200) -> None:
        self.components, self.steps = components, steps

    def _reduce(self, values: Array, weights: Array, memo: Memo, context: Context) -> Array:
        if values.min() < 0:
            raise UserError(
                "NMF cannot use negative values. Put Scale before it, with the method min-max."
            )
        if not values.any():
            raise UserError("NMF gets only zeros: no feature varies. Check the steps before it.")
        # A row's squared error counts w times if the row is √w times as long. Only the components'
        # directions are kept, so single precision at any scale will do.
        weighted = values / values.max() * np.sqrt(weights)[:, None]
        block = in_blocks(self.components)
        if block not in memo:
            memo[block] = _singular_vectors(weighted, block)
        left, right = (vectors[: self.components] for vectors in memo[block])
        w, h = _nndsvda(left, right, float(weighted.mean()))
        solver = NMF(len(h), init="custom", tol=TOLERANCE, max_iter=self.steps)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            w = solver.fit_transform(weighted.astype(np.float32), W=w, H=h)

        # Any row of H could be scaled up and its column of W down. With rows of unit length, W is
        # in the data's own units, so that distances between samples mean the same in every fit.
        lengths = np.linalg.norm(solver.components_.astype(float), axis=1)
        strengths = lengths * np.linalg.norm(w, axis=0)
        order = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]
        self.components_ = solver.components_[order] / lengths[order, None]
        self.features_ = numbered("NMF", len(order))
        return self.transform(values)

    def transform(self, values: Array) -> Array:
        """W, by non-negative least squares. Unlike a training sample, a new one may be negative."""
        basis, triangle = np.linalg.qr(self.components_.T)
        targets = as_matrix(values) @ basis
        # Where the unconstrained solution is non-negative, it is the answer.
        coefficients: Array = targets @ np.linalg.pinv(triangle).T
        for row in np.flatnonzero((coefficients < 0).any(axis=1)):
            coefficients[row] = nnls(triangle, targets[row], maxiter=30 * len(triangle))[0]
        return coefficients


def _singular_vectors(values: Array, wanted: int) -> tuple[Array, Array]:
    """Rows u and v, strongest first, such that the products of u and v add up to the values."""
    if values.shape[0] > values.shape[1]:
        return _singular_vectors(values.T, wanted)[::-1]
    need_pairwise_memory("NMF", len(values))
    values = np.asarray(values, dtype=float)
    power, vectors = leading_eigenvectors(values @ values.T, wanted)
    left = vectors.T[power > 1e-12 * power[0]]
    return left, left @ values


def _nndsvda(left: Array, right: Array, mean: float) -> tuple[Array, Array]:
    """W and H: of each pair of singular vectors, the larger of its positive and negative side."""
    w, h = np.empty(left.shape[::-1], np.float32), np.empty(right.shape, np.float32)
    for index, (u, v) in enumerate(zip(left, right, strict=True)):
        sides = [(np.maximum(sign * u, 0), np.maximum(sign * v, 0)) for sign in (1, -1)]
        u, v = max(sides, key=lambda side: float((side[0] @ side[0]) * (side[1] @ side[1])))
        balance = ((v @ v + 1e-30) / (u @ u + 1e-30)) ** 0.25
        w[:, index], h[index] = u * balance, v / balance
    w[w < 1e-6], h[h < 1e-6] = mean, mean
    return w, h


def describe(fitted: Fitted, result: Result) -> Result:
    data, coefficients, parts = fitted.input, fitted.output.values, fitted.estimator.components_
    # The residual of a least-squares fit is at right angles to it.
    rebuilt = float(np.sum(coefficients @ (parts @ parts.T) * coefficients))
    share = min(1.0, rebuilt / float(np.einsum("ij,ij->", data.values, data.values, dtype=float)))
    names, features = list(fitted.output.features.index), data.features.index
    leading = [listing(features[np.argsort(-part)[:5]]) for part in parts]
    means = coefficients.mean(axis=0)
    described = replace(
        result,
        finding=f"{count(len(parts), 'part')} {'rebuild' if len(parts) > 1 else 'rebuilds'} "
        f"{share:.0%} of the sum of squares of {count(len(features), 'feature')}.",
        summary=count(len(parts), "component"),
        figures={**result.figures, "share_rebuilt": share},
        plots=(bar_chart("How much of each part the samples hold", names, means, "mean amount"),),
        tables={
            "parts": Table.of({"component": names, "leading features": leading}),
            "loadings": Table.of({"feature": features, **dict(zip(names, parts, strict=True))}),
        },
    )
    return with_components(fitted, described)
