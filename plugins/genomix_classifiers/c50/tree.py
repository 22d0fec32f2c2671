"""A finished tree: what it predicts, and the tests that it makes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genomix_desktop.api import Array


@dataclass(frozen=True)
class Tree:
    counts: tuple[int, ...]
    """The training cases of each class that get here."""
    prediction: int
    feature: int = -1
    threshold: float = 0.0
    sides: tuple["Tree", ...] = ()
    """Up to the threshold, and above it. A leaf has none."""

    def leaf_for(self, sample: Array) -> "Tree":
        node = self
        while node.sides:
            node = node.sides[float(np.float32(sample[node.feature])) > node.threshold]
        return node

    def predict(self, values: Array) -> Array:
        return np.array([self.leaf_for(sample).prediction for sample in values], int)

    def probabilities(self, values: Array) -> Array:
        """The leaf's shares, as if it held one more case that is mixed like the training set."""
        counts = np.array([self.leaf_for(sample).counts for sample in values])
        prior = np.array(self.counts) / sum(self.counts)
        return np.asarray((counts + prior) / (counts.sum(axis=1, keepdims=True) + 1))

    def tests(self, depth: int = 0) -> Iterator[tuple["Tree", int]]:
        """Each node that is no leaf, with its depth; a parent comes before its children."""
        if self.sides:
            yield self, depth
            for side in self.sides:
                yield from side.tests(depth + 1)

    @property
    def higher_in(self) -> int:
        """The class whose share grows most from below this test's threshold to above it."""
        low, high = (np.array(side.counts) / sum(side.counts) for side in self.sides)
        return int(np.argmax(high - low))
