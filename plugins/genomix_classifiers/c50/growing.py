"""Growing trees on any part of one set of samples.

A set of cases is an integer with one bit a sample. Splitting and counting are then single
operations, and the trees of a cross-validation, which meet the same sets again and again, share
their subtrees.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from genomix_desktop.api import Array

from .splits import LARGEST_MINIMUM, NEARLY, SortedFeatures, best_test

Cases: TypeAlias = int

NARROW_FROM = 80
"""With more samples than this, a node with under two thirds of them passes on only their order."""


class Cut(NamedTuple):
    feature: int
    below: Cases
    """All samples whose value is at most the midpoint."""


class GrownNode(NamedTuple):
    """A node and all below it, before the thresholds are fixed.

    The first four fields follow from its cases, and pruning copies them. `_replace` is slower.
    """

    cases: Cases
    counts: tuple[int, ...]
    size: int
    errors_as_leaf: int
    errors: int
    leaves: int = 1
    cut: Cut | None = None
    sides: tuple["GrownNode", ...] = ()

    def as_leaf(self) -> "GrownNode":
        return GrownNode(*self[:4], self.errors_as_leaf)

    def split(self, cut: Cut, low: "GrownNode", high: "GrownNode") -> "GrownNode":
        errors, leaves = low.errors + high.errors, low.leaves + high.leaves
        return GrownNode(*self[:4], errors, leaves, cut, (low, high))


def cases_of(member: Array) -> Cases:
    return int.from_bytes(np.packbits(member, bitorder="little").tobytes(), "little")


class Grower:
    def __init__(self, values: Array, y: Array, classes: int, fewest: int) -> None:
        self.values, self.y, self.fewest = values, y.astype(np.uint32), fewest
        self.sorted = SortedFeatures.of(values)
        self.classes = [cases_of(y == code) for code in range(classes)]
        self._grown: dict[tuple[Cases, float], GrownNode] = {}

    def members(self, cases: Cases) -> Array:
        packed = np.frombuffer(cases.to_bytes(len(self.y) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self.y), bitorder="little").view(bool)

    def column(self, feature: int) -> Array:
        return self.values[:, feature].astype(np.float32)

    def leaf(self, cases: Cases) -> GrownNode:
        counts = tuple([(cases & members).bit_count() for members in self.classes])
        size = cases.bit_count()
        errors = size - max(counts)
        return GrownNode(cases, counts, size, errors, errors)

    def grow(
        self, cases: Cases, training_size: int, order: SortedFeatures | None = None
    ) -> GrownNode:
        """The unpruned tree for these cases, which are all or part of a training set."""
        # C5.0 gives the mean gain full weight up to 500 cases a class, and none from 1,000.
        blend = min(1.0, max(0.0, 2 - training_size // len(self.classes) / 500))
        if (known := self._grown.get((cases, blend))) is not None:
            return known
        node, order = self.leaf(cases), order or self.sorted
        if node.size >= 2 * self.fewest and max(node.counts) < NEARLY * node.size:
            cut, order = self._best_cut(node, order, blend)
            if cut:
                low = self.grow(cases & cut.below, training_size, order)
                high = self.grow(cases & ~cut.below, training_size, order)
                if low.errors + high.errors < NEARLY * node.errors:
                    node = node.split(cut, low, high)
        self._grown[cases, blend] = node
        return node

    def refill(self, node: GrownNode, cases: Cases) -> GrownNode:
        """The same tests, given other cases."""
        if node.cut is None:
            return self.leaf(cases)
        low = self.refill(node.sides[0], cases & node.cut.below)
        high = self.refill(node.sides[1], cases & ~node.cut.below)
        return self.leaf(cases).split(node.cut, low, high)

    def _best_cut(
        self, leaf: GrownNode, order: SortedFeatures, blend: float
    ) -> tuple[Cut | None, SortedFeatures]:
        tenth = -(-leaf.size // (10 * len(self.classes)))
        least = max(self.fewest, min(LARGEST_MINIMUM, tenth))
        member, counts = self.members(leaf.cases), np.array(leaf.counts)
        narrow = order.values.shape[1] > max(NARROW_FROM, 1.5 * leaf.size)
        feature, midpoint, order = best_test(order, member, self.y, counts, least, blend, narrow)
        if feature < 0:
            return None, order
        return Cut(feature, cases_of(self.column(feature) <= midpoint)), order
