"""Weighted rows, ready to be split by many sets of centres."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...api import Array
from . import kernels

CELLS_AT_ONCE = 2**22
"""Of centres and distances, for the sets that are worked on together."""


class Partition(NamedTuple):
    centres: Array
    clusters: Array
    squared_error: float


def as_floats(values: Array) -> Array:
    """As kernels want it. Any other layout, read-only included, would compile them again."""
    return np.require(values, float, ["C", "W", "E"])


class KMeansData(ABC):
    def __init__(self, values: Array, weights: Array | None = None) -> None:
        self.values = as_floats(values)
        self.weights = np.ones(len(values)) if weights is None else as_floats(weights)

    def kmeans_plus_plus(self, clusters: int, seeds: Sequence[int], starts: int = 1) -> Array:
        """The rows that k-means++ picks as centres: a line of them for each start of each seed.

        Each is the best of a few, drawn by their squared distance from the centres before it.
        """
        tries = 2 + int(math.log(clusters))
        draws = np.empty((len(seeds) * starts, 1 + (clusters - 1) * tries))
        for place, seed in enumerate(seeds):
            kernels.draw(seed, draws[place * starts : (place + 1) * starts].ravel())
        chosen = np.empty((len(draws), clusters), np.int64)
        for batch in self._batches(len(draws), tries):
            self._spread(draws[batch], tries, chosen[batch])
        return chosen

    def best_from(self, starts: Array, steps: int) -> Partition:
        """The best partition that up to `steps` steps reach from any line of rows as centres."""
        batches = self._batches(*starts.shape)
        found = (self.best_of(self.values.take(starts[batch], axis=0), steps) for batch in batches)
        return min(found, key=attrgetter("squared_error"))

    def best_of(self, sets: Array, steps: int) -> Partition:
        """The same from sets of centres, which are moved in place."""
        own, errors = self._settle(sets, steps)
        best = errors.argmin()
        return Partition(sets[best].copy(), own[best].astype(int), float(errors[best]))

    def refine(self, sets: Array, steps: int) -> Array:
        """Move each set of centres, in place, by up to `steps` steps. Gives the squared errors."""
        batches = self._batches(*sets.shape[:2])
        return np.concatenate([self._settle(sets[batch], steps)[1] for batch in batches])

    def _batches(self, sets: int, centres: int) -> list[slice]:
        size = max(1, CELLS_AT_ONCE // (centres * sum(self.values.shape)))
        return [slice(begin, begin + size) for begin in range(0, sets, size)]

    def _settle(self, sets: Array, steps: int) -> tuple[Array, Array]:
        count, clusters, columns = sets.shape
        own = np.full((count, len(self.values)), -1, np.int32)
        return own, self._lloyd(sets, steps, own, np.zeros((count, clusters, columns + 1)))

    @abstractmethod
    def _spread(self, draws: Array, tries: int, chosen: Array) -> None:
        """Fill each line of `chosen` with rows, using up that line of uniform numbers."""

    @abstractmethod
    def _lloyd(self, sets: Array, steps: int, own: Array, sums: Array) -> Array:
        """Move each set's centres, and keep its `kernels.regroup`. Gives the squared errors."""


class SmallData(KMeansData):
    """Measures every distance, without leaving compiled code."""

    def __init__(self, values: Array, weights: Array | None = None) -> None:
        super().__init__(values, weights)
        # Transposed, the processor can measure several rows at once.
        self._turned = self.values.T.copy()

    def _spread(self, draws: Array, tries: int, chosen: Array) -> None:
        scratch, candidates = np.empty((4, len(self.values))), np.empty(tries, np.int64)
        kernels.spread(self.values, self._turned, self.weights, draws, scratch, candidates, chosen)

    def _lloyd(self, sets: Array, steps: int, own: Array, sums: Array) -> Array:
        rows, errors = len(self.values), np.zeros(len(sets))
        scratch = np.empty(rows), np.empty(rows), np.empty(rows, np.int32)
        kernels.lloyd(
            self.values, self._turned, self.weights, sets, steps, own, sums, *scratch, errors
        )
        return errors
