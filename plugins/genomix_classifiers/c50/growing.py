"""Growing trees on any part of one set of samples.

A set of cases is an integer with one bit a sample. Splitting and counting are then single
operations, and the trees of a cross-validation, which meet the same sets again and again, share
their subtrees.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from genomix_desktop.api import Array

from .splits import LARGEST_MINIMUM, NEARLY, Sorted, best_test

Cases: TypeAlias = int

NARROW_FROM = 80
"""With more samples than this, a node with under two thirds of them hands on its own order."""


class Cut(NamedTuple):
    feature: int
    below: Cases
    """All samples whose value is at most the midpoint."""


class Shoot(NamedTuple):
    """A tree before its thresholds are fixed."""

    cases: Cases
    counts: tuple[int, ...]
    size: int
    errors_as_leaf: int
    errors: int
    leaves: int = 1
    cut: Cut | None = None
    sides: tuple["Shoot", ...] = ()

    def as_leaf(self) -> "Shoot":
        return Shoot(self.cases, self.counts, self.size, self.errors_as_leaf, self.errors_as_leaf)

    def split(self, cut: Cut, low: "Shoot", high: "Shoot") -> "Shoot":
        errors, leaves = low.errors + high.errors, low.leaves + high.leaves
        return Shoot(
            self.cases,
            self.counts,
            self.size,
            self.errors_as_leaf,
            errors,
            leaves,
            cut,
            (low, high),
        )


def cases_of(member: Array) -> Cases:
    return int.from_bytes(np.packbits(member, bitorder="little").tobytes(), "little")


class Grower:
    def __init__(self, values: Array, y: Array, classes: int, fewest: int) -> None:
        self.values, self.y, self.fewest = values, y.astype(np.uint32), fewest
        self.sorted = Sorted.of(values)
        self.classes = [cases_of(y == code) for code in range(classes)]
        self._grown: dict[tuple[Cases, float], Shoot] = {}

    def members(self, cases: Cases) -> Array:
        packed = np.frombuffer(cases.to_bytes(len(self.y) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self.y), bitorder="little").view(bool)

    def column(self, feature: int) -> Array:
        return self.values[:, feature].astype(np.float32)

    def leaf(self, cases: Cases) -> Shoot:
        counts = tuple([(cases & members).bit_count() for members in self.classes])
        size = cases.bit_count()
        errors = size - max(counts)
        return Shoot(cases, counts, size, errors, errors)

    def grow(self, cases: Cases, training_size: int, order: Sorted | None = None) -> Shoot:
        """The unpruned tree for these cases, which are all or part of a training set."""
        trust = min(1.0, max(0.0, 2 - training_size // len(self.classes) / 500))
        if (known := self._grown.get((cases, trust))) is not None:
            return known
        shoot, order = self.leaf(cases), order or self.sorted
        if shoot.size >= 2 * self.fewest and max(shoot.counts) < NEARLY * shoot.size:
            cut, order = self._best_cut(shoot, order, trust)
            if cut:
                low = self.grow(cases & cut.below, training_size, order)
                high = self.grow(cases & ~cut.below, training_size, order)
                if low.errors + high.errors < NEARLY * shoot.errors:
                    shoot = shoot.split(cut, low, high)
        self._grown[cases, trust] = shoot
        return shoot

    def refill(self, shoot: Shoot, cases: Cases) -> Shoot:
        """The same tests, given other cases."""
        if shoot.cut is None:
            return self.leaf(cases)
        low = self.refill(shoot.sides[0], cases & shoot.cut.below)
        high = self.refill(shoot.sides[1], cases & ~shoot.cut.below)
        return self.leaf(cases).split(shoot.cut, low, high)

    def _best_cut(self, leaf: Shoot, order: Sorted, trust: float) -> tuple[Cut | None, Sorted]:
        tenth = -(-leaf.size // (10 * len(self.classes)))
        least = max(self.fewest, min(LARGEST_MINIMUM, tenth))
        member, counts = self.members(leaf.cases), np.array(leaf.counts)
        narrow = order.values.shape[1] > max(NARROW_FROM, 1.5 * leaf.size)
        feature, midpoint, order = best_test(order, member, self.y, counts, least, trust, narrow)
        if feature < 0:
            return None, order
        return Cut(feature, cases_of(self.column(feature) <= midpoint)), order
