"""The members that sit in an ensemble, and their vote."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genomix_desktop.api import Array
from genomix_desktop.stats import plurality

from .ballots import ballots, winners_with
from .judges import Judge
from .methods import Model

TIE_BREAK = 1e-6
"""Many candidates change no vote. Then the one that fits the reference best is preferred."""


class _Voter(NamedTuple):
    clusters: Array
    votes: Array
    fit: float


class Panel:
    def __init__(self, judge: Judge, voting: str) -> None:
        self.judge, self.voting = judge, voting
        self.seats: dict[int, Model] = {}
        """By slot."""
        self._refer_to(np.zeros(len(judge.rows), int) if judge.labels is None else judge.labels)

    @property
    def members(self) -> list[Model]:
        return [self.seats[slot] for slot in sorted(self.seats)]

    @property
    def score(self) -> float:
        return float(self.judge.score(plurality(self._tally)[0][None])[0])

    def empty(self, slot: int) -> None:
        if slot in self.seats:
            voter = self._voter(self.seats.pop(slot))
            self._tally -= voter.votes[voter.clusters]

    def seat(self, slot: int, model: Model) -> None:
        voter = self._voter(model)
        self._tally += voter.votes[voter.clusters]
        self.seats[slot] = model

    def best(self, models: Sequence[Model]) -> Model | None:
        """The model, not yet seated, with which the ensemble scores best."""
        seated = set(self.seats.values())
        free = [model for model in models if model not in seated]
        return free[int(self.scores_with(free).argmax())] if free else None

    def scores_with(self, models: Sequence[Model]) -> Array:
        """The ensemble's score if each of these joined it. Nothing is refitted."""
        return self._scores(self._tally, models) if self.seats else self.scores_alone(models)

    def scores_alone(self, models: Sequence[Model]) -> Array:
        if self.judge.labels is None:
            return self.judge.score(np.array([m.clusters[self.judge.rows] for m in models]))
        return self._scores(np.zeros_like(self._tally), models)

    def review(self) -> None:
        """Without labels, make the members' best-scoring consensus the reference."""
        if not self.seats or self.judge.labels is not None:
            return
        partitions = np.array([self._voter(model).clusters for model in self.members])
        offered, scores = [self.reference, *self.judge.references(partitions)], []
        for reference in offered:
            self._refer_to(reference)
            scores.append(self.score)
        self._refer_to(offered[int(np.argmax(scores))])

    def vote(self, partitions: Sequence[Array]) -> tuple[Array, Array]:
        """From each member's clusters of some samples, their groups and the winning shares."""
        voters = zip(map(self._voter, self.members), partitions, strict=True)
        return plurality(np.sum([voter.votes[clusters] for voter, clusters in voters], axis=0))

    def _refer_to(self, reference: Array) -> None:
        self.reference, self._voters = reference, dict[Model, _Voter]()
        self._tally = np.zeros((len(reference), reference.max() + 1))
        for slot, model in self.seats.items():
            self.seat(slot, model)

    def _voter(self, model: Model) -> _Voter:
        if model not in self._voters:
            clusters, shape = model.clusters[self.judge.rows], (model.size, self._tally.shape[1])
            votes = ballots(clusters, self.reference, shape, self.voting)
            self._voters[model] = _Voter(clusters, votes, votes[clusters, self.reference].mean())
        return self._voters[model]

    def _scores(self, tally: Array, models: Sequence[Model]) -> Array:
        voters, winners = list(map(self._voter, models)), np.empty((len(models), len(tally)), int)
        for voter, row in zip(voters, winners, strict=True):
            winners_with(tally, voter.clusters, voter.votes, row)
        fits = np.array([voter.fit for voter in voters])
        return np.asarray(self.judge.score(winners) + TIE_BREAK * fits)
