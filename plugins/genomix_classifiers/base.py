"""What the plain classifiers share: one scale for all features, and classes that count equally."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from genomix_desktop.api import Array
from genomix_desktop.stats import Components, principal_components

Memo = dict[Any, Any]
STRAY_VOTES = 0.05
"""Added to each class's share of the samples, so that a few stray votes cannot elect a rare one."""


class Probabilistic(BaseEstimator):
    """A classifier that predicts its most probable class, taking all classes as equally common."""

    classes_: Array

    def predict(self, values: Array) -> Array:
        return np.asarray(self.classes_[self.predict_proba(values).argmax(axis=1)])


@dataclass(frozen=True, eq=False)
class Frame:
    """Centred, and perhaps standardised, coordinates for the samples.

    Far more features than samples are rotated into the space that the samples span. That keeps
    every product with a training sample, so a penalised fit is the same, and much smaller.
    """

    shift: Array
    spread: Array
    rotation: Components | None
    training: Array

    @classmethod
    def of(
        cls, values: Array, standardise: bool, memo: Memo | None, rotate: bool = True
    ) -> "Frame":
        memo = {} if memo is None else memo
        if ("frame", standardise) not in memo:
            shift = values.mean(axis=0, dtype=float).astype(values.dtype)
            placed = values - shift
            spread = np.sqrt(np.einsum("ij,ij->j", placed, placed) / len(values))
            # What is left of a constant feature is rounding error.
            spread[np.ptp(values, axis=0) == 0] = np.inf
            if not standardise:
                spread[np.isfinite(spread)] = 1
            placed /= spread
            wide = rotate and values.shape[1] > 2 * len(values)
            rotation = principal_components(placed, len(values)) if wide else None
            placed = rotation.project(placed, len(values)) if rotation else placed
            memo["frame", standardise] = cls(shift, spread, rotation, placed)
        frame: Frame = memo["frame", standardise]
        return frame

    def place(self, values: Array) -> Array:
        placed: Array = values - self.shift
        placed /= self.spread
        return self.rotation.project(placed, len(self.training)) if self.rotation else placed


def balancing_weights(y: Array) -> Array:
    """A weight for each sample, 1 on average, with the same sum in every class."""
    sizes = np.bincount(y)
    return np.asarray(len(y) / np.count_nonzero(sizes) / sizes[y])


def evened(votes: Array, sizes: Array) -> Array:
    """Shares of votes, which favour large classes, as if all classes had been equally common."""
    support = votes / (sizes / sizes.sum() + STRAY_VOTES)
    return np.asarray(support / support.sum(axis=1, keepdims=True))


@contextmanager
def unchecked() -> Iterator[None]:
    """For scikit-learn calls on input that replay has checked. Limits on iterations are meant."""
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield
