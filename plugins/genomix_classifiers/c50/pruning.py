"""From a grown tree to a finished one: pruning by confidence, then by cost and complexity."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from genomix_desktop.api import Array

from .growing import Cases, Grower, GrownNode, cases_of
from .tree import Tree

# C5.0 reads the normal deviate of a confidence factor off this coarse table.
CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)
SLACK = 0.1
"""The simpler tree wins unless it is expected to make this many more errors."""


def fit_tree(grower: Grower, member: Array, confidence: float) -> Tree:
    """The tree for the samples that `member` marks."""
    cases = cases_of(member)
    pruner = _Pruner(grower, cases.bit_count(), confidence)
    node = _prune_globally(pruner.prune(grower.grow(cases, pruner.training_size), regrow=True))
    return _finish(node, grower, cases, node.counts.index(max(node.counts)))


@cache
def expected_errors(size: int, errors: int, confidence: float) -> float:
    """A pessimistic estimate for a leaf: the upper confidence limit of its errors."""
    if not errors:
        return float(size * (1 - confidence ** (1 / size)))
    z, seen = float(np.interp(confidence, CONFIDENCES, DEVIATES)), errors + 0.5
    spread = z * math.sqrt(seen * (1 - seen / size) + z**2 / 4)
    return size * (seen + z**2 / 2 + spread) / (size + z**2)


@dataclass(frozen=True)
class _Pruner:
    grower: Grower
    training_size: int
    confidence: float

    def estimate(self, node: GrownNode) -> float:
        if node.sides:
            return self.estimate(node.sides[0]) + self.estimate(node.sides[1])
        return expected_errors(node.size, node.errors, self.confidence)

    def prune(self, node: GrownNode, regrow: bool) -> GrownNode:
        """From the bottom up, a node becomes a leaf, or gives way to its main branch, or stays."""
        if node.cut is None:
            return node
        kept = node.split(node.cut, *[self.prune(side, regrow) for side in node.sides])
        branches = [
            side
            for side in kept.sides
            if side.cut and side.cut.feature != node.cut.feature and 10 * side.size >= node.size
        ]
        main = max(branches, key=lambda side: side.size, default=None)
        raised = self.grower.refill(main, node.cases) if main else kept
        as_kept = self.estimate(kept)
        as_raised = self.estimate(raised) if main else as_kept
        if self.estimate(node.as_leaf()) <= min(as_kept, as_raised) + SLACK:
            return node.as_leaf()
        if main is None or main.cut is None or as_raised > as_kept + SLACK:
            return kept
        if regrow and main.size < 0.95 * node.size:
            sides = (self.grower.grow(side.cases, self.training_size) for side in raised.sides)
            raised = raised.split(main.cut, *sides)
        return self.prune(raised, regrow=False)


def _prune_globally(root: GrownNode) -> GrownNode:
    """Collapse the subtrees that do least for their size, within one standard error."""
    budget = math.sqrt(root.errors * (1 - root.errors / root.size))
    while budget > 0:
        offers = [offer for offer in _collapses(root) if offer[1] <= budget]
        if not offers:
            break
        cheapest = min(price for price, _, _ in offers)
        chosen: dict[Cases, int] = {}
        for price, added, cases in offers:
            if price == cheapest and not any(cases & outer for outer in chosen):
                chosen[cases] = added
        if sum(chosen.values()) > budget:
            break
        root, budget = _collapsed(root, chosen), budget - sum(chosen.values())
    return root


def _collapses(node: GrownNode) -> Iterator[tuple[float, int, Cases]]:
    """For each subtree, outermost first: errors added for each leaf saved, and in all."""
    if node.sides:
        added = node.errors_as_leaf - node.errors
        yield added / (node.leaves - 1), added, node.cases
        for side in node.sides:
            yield from _collapses(side)


def _collapsed(node: GrownNode, chosen: dict[Cases, int]) -> GrownNode:
    if node.cut is None or node.cases in chosen:
        return node.as_leaf()
    return node.split(node.cut, *[_collapsed(side, chosen) for side in node.sides])


def _finish(node: GrownNode, grower: Grower, training: Cases, majority: int) -> Tree:
    """Name each node's class, and lower each threshold to a value that occurs in training."""
    most = max(node.counts)
    prediction = majority if node.counts[majority] == most else node.counts.index(most)
    if node.cut is None:
        return Tree(node.counts, prediction)
    feature, below = node.cut
    threshold = float(grower.column(feature)[grower.members(training & below)].max())
    sides = tuple(_finish(side, grower, training, majority) for side in node.sides)
    return Tree(node.counts, prediction, feature, threshold, sides)
