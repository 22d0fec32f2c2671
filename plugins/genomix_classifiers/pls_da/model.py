"""Partial least squares discriminant analysis, on standardised features."""

from dataclasses import replace
from typing import Self

import numpy as np

from genomix_desktop.api import Array, Result, Table
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import bar_chart, feature_names

from ..base import ArrayClassifier

FEATURES_DRAWN = 20


class PlsDa(ArrayClassifier):
    """Regresses class membership on a few components. Every class weighs the same, which
    scikit-learn's `PLSRegression` cannot do, as it takes no sample weights."""

    def __init__(self, components: int = 2) -> None:
        self.components = components

    def fit(self, values: Array, y: Array) -> Self:
        values, codes, sizes = np.asarray(values), self._encode(y), self.sizes_
        weights = 1 / (sizes[codes] * len(sizes))
        self.centre_ = weights @ values
        scaled = (values - self.centre_) * np.sqrt(weights)[:, None]
        spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled))
        spread[np.ptp(values, axis=0) == 0] = np.inf
        scaled /= spread
        target = (np.eye(len(sizes))[codes] - 1 / len(sizes)) * np.sqrt(weights)[:, None]

        self.coef_ = np.zeros((values.shape[1], len(sizes)))
        squares, explained = np.zeros(values.shape[1]), 0.0
        earlier: list[tuple[Array, Array]] = []
        covariance = scaled.T @ target
        for _ in range(self.components):
            directions, strengths, _ = np.linalg.svd(covariance, full_matrices=False)
            if strengths[0] < 1e-9:
                break
            # Correcting the direction for earlier components spares deflating the matrix.
            weight = directions[:, 0]
            rotated = weight - sum((loading @ weight) * axis for axis, loading in earlier)
            scores = scaled @ rotated
            size = scores @ scores
            loading, effect = scores @ scaled / size, scores @ target / size
            earlier.append((rotated, loading))
            covariance -= size * np.outer(loading, effect)
            self.coef_ += np.outer(rotated / spread, effect)
            squares += size * (effect @ effect) * weight**2
            explained += size * (effect @ effect)
        # Variable importance in projection: its squares average 1.
        self.feature_importances_ = np.sqrt(len(squares) * squares / (explained or 1))
        return self

    def decision_function(self, values: Array) -> Array:
        """A column a class; of two classes, as in scikit-learn, only the second's."""
        fitted: Array = (np.asarray(values) - self.centre_) @ self.coef_
        return fitted[:, 1] if len(self.classes_) == 2 else fitted

    def predict(self, values: Array) -> Array:
        fitted = self.decision_function(values)
        codes = fitted.argmax(axis=1) if fitted.ndim == 2 else (fitted > 0).astype(int)
        return np.asarray(self.classes_[codes])


def describe(fitted: Fitted, result: Result) -> Result:
    importance, data = fitted.estimator.feature_importances_, fitted.input
    order = np.argsort(-importance, kind="stable")
    best = order[:FEATURES_DRAWN]
    names = list(feature_names(data)[best])
    chart = bar_chart("The features that count most", names, importance[best], "VIP (1 is average)")
    table = Table.of({"feature": data.features.index[order], "vip": importance[order]})
    return replace(result, plots=(chart,), tables={"features": table})
