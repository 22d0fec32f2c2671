"""What the plain classifiers share: one scale for all features, and classes that count equally."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

from genomix_desktop.api import Array
from genomix_desktop.stats import Components, principal_components

Memo = dict[Any, Any]
PRIOR_SMOOTHING = 0.05
"""Added to each class's share of the samples, so that a rare class cannot win on a few votes."""


class ArrayClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that works on class codes, and predicts its most probable class."""

    classes_: Array

    def predict(self, values: Array) -> Array:
        return np.asarray(self.classes_[self.predict_proba(values).argmax(axis=1)])

    def _encode(self, y: Array) -> Array:
        """Learn the classes and their sizes, and give each label's place among them."""
        self.classes_, codes, self.sizes_ = np.unique(y, return_inverse=True, return_counts=True)
        return codes


@dataclass(frozen=True, eq=False)
class Scaling:
    """Centred, and perhaps standardised, coordinates for the samples.

    Far more features than samples are rotated into the space that the samples span. That keeps
    every product with a training sample, so a penalised fit is the same, and much smaller.
    """

    mean: Array
    spread: Array
    rotation: Components | None
    training: Array
    """The training samples in these coordinates."""

    @classmethod
    def of(
        cls, values: Array, standardise: bool, memo: Memo | None, rotate: bool = True
    ) -> "Scaling":
        memo = {} if memo is None else memo
        if ("scaling", standardise) not in memo:
            values = np.asarray(values)
            # Single precision stays single, to save memory; whole numbers become floats.
            mean = values.mean(axis=0, dtype=float).astype(np.result_type(values, 1.0))
            scaled = values - mean
            spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(values))
            # What is left of a constant feature is rounding error.
            spread[np.ptp(values, axis=0) == 0] = np.inf
            if not standardise:
                spread[np.isfinite(spread)] = 1
            scaled /= spread
            wide = rotate and values.shape[1] > 2 * len(values)
            rotation = principal_components(scaled, len(values)) if wide else None
            scaled = rotation.project(scaled, len(values)) if rotation else scaled
            memo["scaling", standardise] = cls(mean, spread, rotation, scaled)
        scaling: Scaling = memo["scaling", standardise]
        return scaling

    def transform(self, values: Array) -> Array:
        scaled: Array = np.asarray(values) - self.mean
        scaled /= self.spread
        return self.rotation.project(scaled, len(self.training)) if self.rotation else scaled


def balancing_weights(y: Array) -> Array:
    """A weight for each sample, 1 on average, with the same sum in every class."""
    sizes = np.bincount(y)
    return np.asarray(len(y) / np.count_nonzero(sizes) / sizes[y])


def without_prior(votes: Array, sizes: Array) -> Array:
    """Shares of votes, which favour large classes, as if all classes had been equally common."""
    support = votes / (sizes / sizes.sum() + PRIOR_SMOOTHING)
    return np.asarray(support / support.sum(axis=1, keepdims=True))


@contextmanager
def unchecked() -> Iterator[None]:
    """Skip scikit-learn's checks, which replay has made, and its warnings of iteration limits."""
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield
