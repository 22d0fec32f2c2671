"""The members of an ensemble, and their vote.

Cluster numbers are arbitrary, so each member's clusters are first aligned with the groups of a
common reference, by their overlap on the training rows. Noise casts no vote.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from genomix_desktop.api import Array
from genomix_desktop.stats import cross_table, match_clusters, plurality

from .methods import BaseClustering
from .scorers import Guided, LabelFree

GRAIN = 2.0**20
"""Votes are whole multiples of its inverse, so that a tally is exact in any order."""
TIE_BREAK = 1e-6
"""Many models change no vote. Then the one that fits the reference best is preferred."""


def label_alignment(
    clusters: Array, reference: Array, shape: tuple[int, int], voting: str
) -> Array:
    """Each cluster's votes (a row) for each group. `shape` leaves out a last, empty row for noise.

    A shared vote follows the Ochiai coefficient, overlap / √(cluster size × group size). By overlap
    alone, a large group would outvote a small one wherever they share a cluster.
    """
    both = (clusters >= 0) & (reference >= 0)
    overlap = cross_table(clusters[both], reference[both], (shape[0] + 1, shape[1]))
    if voting == "majority":
        weights, met = np.zeros(overlap.shape), np.flatnonzero(overlap.any(axis=1))
        weights[met, match_clusters(clusters, reference)[met]] = 1
        return weights
    weights = overlap / np.sqrt(np.bincount(reference + 1, minlength=shape[1] + 1)[1:].clip(1))
    return np.asarray(np.round(GRAIN * weights / weights.sum(axis=1)[:, None].clip(1e-12)) / GRAIN)


class _Voter(NamedTuple):
    clusters: Array
    votes: Array
    fit: float


class Committee:
    def __init__(self, scorer: Guided | LabelFree, voting: str) -> None:
        self.scorer, self.voting = scorer, voting
        self.by_slot: dict[int, BaseClustering] = {}
        self._set_reference(
            scorer.labels if isinstance(scorer, Guided) else np.zeros_like(scorer.rows)
        )

    @property
    def members(self) -> list[BaseClustering]:
        return [self.by_slot[slot] for slot in sorted(self.by_slot)]

    @property
    def score(self) -> float:
        return float(self.scorer.score(plurality(self._tally)[0][None])[0])

    def remove_member(self, slot: int) -> None:
        if slot in self.by_slot:
            voter = self._voter(self.by_slot.pop(slot))
            self._tally -= voter.votes[voter.clusters]

    def add_member(self, slot: int, model: BaseClustering) -> None:
        voter = self._voter(model)
        self._tally += voter.votes[voter.clusters]
        self.by_slot[slot] = model

    def best(self, models: Sequence[BaseClustering]) -> BaseClustering | None:
        """The model, not yet a member, with which the ensemble scores best."""
        taken = set(self.by_slot.values())
        free = [model for model in models if model not in taken]
        return free[int(self.scores_with(free).argmax())] if free else None

    def scores_with(self, models: Sequence[BaseClustering]) -> Array:
        """The ensemble's score if each of these joined it. Nothing is refitted."""
        return self._scores(self._tally, models) if self.by_slot else self.scores_alone(models)

    def scores_alone(self, models: Sequence[BaseClustering]) -> Array:
        if isinstance(self.scorer, LabelFree):
            return self.scorer.score(np.array([m.clusters[self.scorer.rows] for m in models]))
        return self._scores(np.zeros_like(self._tally), models)

    def update_reference(self) -> None:
        """Without labels, make the members' best-scoring consensus the reference."""
        if not self.by_slot or isinstance(self.scorer, Guided):
            return
        partitions = np.array([self._voter(model).clusters for model in self.members])
        offered, scores = [self.reference, *self.scorer.references(partitions)], []
        for reference in offered:
            self._set_reference(reference)
            scores.append(self.score)
        self._set_reference(offered[int(np.argmax(scores))])

    def vote(self, partitions: Sequence[Array]) -> tuple[Array, Array]:
        """From each member's clusters of some samples, their groups and the winning shares."""
        voters = zip(map(self._voter, self.members), partitions, strict=True)
        return plurality(np.sum([voter.votes[clusters] for voter, clusters in voters], axis=0))

    def _set_reference(self, reference: Array) -> None:
        self.reference, self._voters = reference, dict[BaseClustering, _Voter]()
        self._tally = np.zeros((len(reference), reference.max() + 1))
        for slot, model in self.by_slot.items():
            self.add_member(slot, model)

    def _voter(self, model: BaseClustering) -> _Voter:
        if model not in self._voters:
            clusters, shape = model.clusters[self.scorer.rows], (model.size, self._tally.shape[1])
            votes = label_alignment(clusters, self.reference, shape, self.voting)
            self._voters[model] = _Voter(clusters, votes, votes[clusters, self.reference].mean())
        return self._voters[model]

    def _scores(self, tally: Array, models: Sequence[BaseClustering]) -> Array:
        voters, winners = list(map(self._voter, models)), np.empty((len(models), len(tally)), int)
        for voter, row in zip(voters, winners, strict=True):
            _winners_with(tally, voter.clusters, voter.votes, row)
        fits = np.array([voter.fit for voter in voters])
        return np.asarray(self.scorer.score(winners) + TIE_BREAK * fits)


@njit(nogil=True, cache=True)
def _winners_with(tally: Array, clusters: Array, votes: Array, winners: Array) -> None:
    """Fill `winners` with what `plurality` would give if one more member voted."""
    for row in range(len(tally)):
        best, most = -1, 0.0
        for group in range(tally.shape[1]):
            total = tally[row, group] + votes[clusters[row], group]
            if total > most:
                best, most = group, total
        winners[row] = best
