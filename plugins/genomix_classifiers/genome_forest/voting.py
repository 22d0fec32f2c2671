"""Seven ways to rank the trees × eight ways to weigh them × how many vote.

Every combination is scored on one table of votes, so none needs a tree of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from genomix_desktop.api import Array
from genomix_desktop.learning import confusion_scores

from .spec import Metric

RANKINGS: tuple[str, ...] = get_args(Metric)
WEIGHINGS = (*RANKINGS, "voting")
LEAST_WEIGHT = 1e-6
"""If every tree scores zero, they still vote, with equal weights."""


@dataclass(frozen=True)
class VoteRule:
    rank_by: str
    weigh_by: str
    top: int


def cumulative_support(votes: Array, weights: Array, classes: int) -> Array:
    """Trees × samples × classes: the support for each class once that many trees have voted."""
    return np.asarray(np.cumsum(np.eye(classes)[votes] * weights[:, None, None], axis=0))


def winning_class(support: Array, favoured: int) -> Array:
    """The class with most support. A tie goes to the favoured class, if it is among the tied."""
    tied = support >= support.max(axis=-1, keepdims=True) - 1e-10
    return np.where(tied[..., favoured], favoured, tied.argmax(axis=-1))


@dataclass(frozen=True, eq=False)
class HeldOutVotes:
    """Each tree's vote on each training sample, cast while the sample was held out from it."""

    votes: Array
    y: Array
    classes: int
    favoured: int

    @cached_property
    def metrics(self) -> dict[str, Array]:
        return {**self._scores(self.votes), "voting": np.ones(len(self.votes))}

    def order(self, rank_by: str) -> Array:
        """The trees, best first. Equals are ordered by their balanced accuracy."""
        return np.lexsort((-self.metrics["balanced_accuracy"], -self.metrics[rank_by].round(12)))

    def weights(self, rule: VoteRule) -> Array:
        """Each tree's share of the vote."""
        weights, voters = np.zeros(len(self.votes)), self.order(rule.rank_by)[: rule.top]
        weights[voters] = np.maximum(self.metrics[rule.weigh_by][voters], LEAST_WEIGHT)
        return np.asarray(weights / weights.sum())

    def rule_scores(self, rankings: Sequence[str], weighings: Sequence[str], score: str) -> Array:
        """Rankings × weighings × number of voters. They are optimistic, and only for choosing."""
        scores = np.empty((len(rankings), len(weighings), len(self.votes)))
        for row, order in enumerate(map(self.order, rankings)):
            for column, weighing in enumerate(weighings):
                weights = np.maximum(self.metrics[weighing][order], LEAST_WEIGHT)
                support = cumulative_support(self.votes[order], weights, self.classes)
                scores[row, column] = self._scores(winning_class(support, self.favoured))[score]
        return scores

    def choose(
        self, rankings: Sequence[str], weighings: Sequence[str], top: int | None, score: str
    ) -> VoteRule:
        """The best combination; of equals, the one with most voters, and then the first."""
        scores = self.rule_scores(rankings, weighings, score).round(12)
        if top is None:
            top = int(np.flatnonzero(scores.max(axis=(0, 1)) == scores.max())[-1]) + 1
        top = min(top, len(self.votes))
        row, column = divmod(int(scores[..., top - 1].argmax()), len(weighings))
        return VoteRule(rankings[row], weighings[column], top)

    def _scores(self, predicted: Array) -> dict[str, Array]:
        one_hot = np.eye(self.classes)
        scores = confusion_scores(one_hot[self.y].T @ one_hot[predicted])
        # Leaf shares pooled over leave-one-out folds rank the held-out class too low, so the ROC
        # curve is that of the vote: one point.
        return {**scores, "auc": (scores["sensitivity"] + scores["specificity"]) / 2}
