"""K-means on a large table, which is read once a step for all the sets of centres together.

Distances come from one matrix product of sketches: single-precision copies, about the mean. They
are measured properly wherever its rounding could matter.
"""

import numpy as np

from ...api import Array
from . import kernels
from .data import KMeansData

CELLS_IN_CACHE = 2**18
"""Rows are assigned in blocks of about this many values and products."""


class SketchedData(KMeansData):
    def __init__(self, values: Array, weights: Array | None = None) -> None:
        super().__init__(values, weights)
        self._mean = self.values.mean(axis=0)
        self._unit = float(np.ptp(self.values)) or 1.0
        self._sketch, self._lengths = self._sketched(self.values)

    def _sketched(self, points: Array) -> tuple[Array, Array]:
        sketch, lengths = np.empty(points.shape, np.float32), np.empty(len(points), np.float32)
        kernels.sketch(points, self._mean, self._unit, sketch, lengths)
        return sketch, lengths

    def _spread(self, draws: Array, tries: int, chosen: Array) -> None:
        starts, rows = len(draws), len(self.values)
        closest, pull = np.ones((starts, rows)), np.empty(rows)
        for centre, drawn in enumerate(np.hsplit(draws, range(1, draws.shape[1], tries))):
            candidates, after = np.empty(drawn.shape, np.int64), np.empty((drawn.shape[1], rows))
            for start in range(starts):
                kernels.pick(self.weights, closest[start], drawn[start], pull, candidates[start])
            products = (self._sketch[candidates.ravel()] @ self._sketch.T).reshape(starts, -1, rows)
            for start, tried in enumerate(candidates):
                kernels.distances(
                    self.values, self._lengths, self._unit, tried, products[start], after
                )
                if centre:
                    np.minimum(after, closest[start], out=after)
                winner = (after @ self.weights).argmin()
                chosen[start, centre], closest[start] = tried[winner], after[winner]

    def _lloyd(self, sets: Array, steps: int, own: Array, sums: Array) -> Array:
        moving = list(range(len(sets)))
        for step in range(steps + 1):
            moving = self._assign(sets, moving, own, sums)
            if step == steps or not moving:
                break
            for member in moving:
                kernels.recentre(sums[member], sets[member])
        errors = np.zeros(len(sets))
        kernels.add_errors(self.values, self.weights, sets, own, errors)
        return errors

    def _assign(self, sets: Array, moving: list[int], own: Array, sums: Array) -> list[int]:
        """Regroup the rows around each of these sets. Gives those in which any row moved."""
        rows, columns = self.values.shape
        sketch, lengths = self._sketched(sets[moving].reshape(-1, columns))
        size, changed = max(256, CELLS_IN_CACHE // (columns + len(sketch))), set()
        lengths = lengths.reshape(len(moving), -1)
        for block in (slice(begin, begin + size) for begin in range(0, rows, size)):
            values, weights, spans = self.values[block], self.weights[block], self._lengths[block]
            products = (sketch @ self._sketch[block].T).reshape(*lengths.shape, -1)
            best, scratch = np.empty(len(values), np.int32), np.empty((2, len(values)), np.float32)
            for member, reach, product in zip(moving, lengths, products, strict=True):
                kernels.nearest(values, spans, sets[member], reach, product, scratch, best)
                if kernels.regroup(values, weights, best, own[member, block], sums[member]):
                    changed.add(member)
        return sorted(changed)
