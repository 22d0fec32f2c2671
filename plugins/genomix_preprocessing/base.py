"""What makes these steps scikit-learn transformers, which also work in a `Pipeline`."""

from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from genomix_desktop.api import Array, Context

Memo: TypeAlias = dict[Any, Any]
"""Shared by all fits of a node on the same input, so that one can serve many settings."""


def as_matrix(values: ArrayLike) -> Array:
    """A data frame or integers as floats. scikit-learn's validation costs more than a small fit."""
    matrix = np.asarray(values)
    return matrix if matrix.dtype.kind == "f" else matrix.astype(float)


def classes_of(y: ArrayLike | None, who: str) -> Array:
    """Labels of any type as codes from 0."""
    if y is None:
        raise ValueError(f"{who} needs the samples' classes. Pass them to fit as y.")
    return np.unique(y, return_inverse=True)[1]


class AllowsMissing(TransformerMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Selector(TransformerMixin, BaseEstimator):
    """A subclass's `fit` sets the mask `kept_`. `SelectorMixin` would import far more."""

    kept_: Array

    def transform(self, values: Array) -> Array:
        values = np.asarray(values)
        return values if self.kept_.all() else values.compress(self.kept_, axis=1)

    def get_support(self) -> Array:
        return self.kept_


class Reduction(TransformerMixin, BaseEstimator):
    """A subclass's `_reduce` fits it, and gives the training samples' components."""

    def _reduce(self, values: Array, weights: Array, memo: Memo, context: Context) -> Array:
        raise NotImplementedError

    def fit(self, values: Array, y: object = None, **needs: Any) -> Self:
        self.fit_transform(values, **needs)
        return self

    def fit_transform(
        self,
        values: Array,
        y: object = None,
        sample_weight: Array | None = None,
        memo: Memo | None = None,
        context: Context | None = None,
    ) -> Array:
        weights = np.ones(len(values)) if sample_weight is None else sample_weight
        memo = {} if memo is None else memo
        return self._reduce(as_matrix(values), weights, memo, context or Context())
