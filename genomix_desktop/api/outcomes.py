"""What a study sets out to explain: classes, a number, or survival."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
OutcomeKind: TypeAlias = Literal["classes", "number", "survival"]
OUTCOME_NAMES: Mapping[OutcomeKind, str] = {
    "classes": "classes",
    "number": "a number",
    "survival": "survival",
}
UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """Folds, searches and supervised steps are written over this, whichever kind it is."""

    kind: ClassVar[OutcomeKind]
    score_title: ClassVar[str]
    columns: tuple[str, ...]
    y: Array
    """What a supervised estimator is given, with a row for each sample."""

    @property
    @abstractmethod
    def known(self) -> Array:
        """Whether each sample has an outcome."""

    @abstractmethod
    def strata(self, rows: Array) -> Array:
        """For each of these samples, a code that folds spread evenly."""

    @abstractmethod
    def score(self, rows: Array, predicted: Array) -> float:
        """How good these samples' predictions are; 1 is perfect."""


class Classes(Outcome):
    """`y` holds class codes, or `UNLABELLED`. Of two classes, 0 is the reference."""

    kind, score_title = "classes", "balanced accuracy"

    @property
    def known(self) -> Array:
        return np.asarray(self.y != UNLABELLED)

    def strata(self, rows: Array) -> Array:
        return np.asarray(self.y[rows])

    def score(self, rows: Array, predicted: Array) -> float:
        y = self.y[rows]
        return float(np.mean([(predicted[y == code] == code).mean() for code in np.unique(y)]))


class Number(Outcome):
    """`y` holds the numbers, or NaN."""

    kind, score_title = "number", "R²"

    @property
    def known(self) -> Array:
        return np.asarray(np.isfinite(self.y))

    def strata(self, rows: Array) -> Array:
        return _quantile_bins(self.y[rows], 4)

    def score(self, rows: Array, predicted: Array) -> float:
        y = self.y[rows]
        return float(1 - np.mean((y - predicted) ** 2) / y.var()) if y.var() else 0.0


class Survival(Outcome):
    """`y` has two columns: the time, and 1 for an event or 0 for censoring. Models predict risk."""

    kind, score_title = "survival", "C-index"

    @property
    def known(self) -> Array:
        return np.asarray(np.isfinite(self.y).all(axis=1))

    def strata(self, rows: Array) -> Array:
        times, events = self.y[rows].T
        return np.asarray(2 * _quantile_bins(times, 2) + (events == 1))

    def score(self, rows: Array, predicted: Array) -> float:
        """Harrell's: the share of comparable pairs in which the earlier event has more risk."""
        times, events = self.y[rows].T
        pairs = agreeing = 0.0
        for first in np.flatnonzero(events == 1):
            later = (times > times[first]) | ((times == times[first]) & (events == 0))
            pairs += later.sum()
            agreeing += (1 + np.sign(predicted[first] - predicted[later])).sum() / 2
        return float(agreeing / pairs) if pairs else 0.5


def _quantile_bins(numbers: Array, bins: int) -> Array:
    """-1 where a number is missing."""
    known = np.isfinite(numbers)
    edges = np.quantile(numbers[known] if known.any() else [0], np.arange(1, bins) / bins)
    return np.where(known, np.searchsorted(edges, numbers), -1)
