"""An optimizer's search of one chain, on the training rows alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ..api import (
    SEQUENCES,
    Array,
    Cancelled,
    Result,
    Step,
    UserError,
)
from ..api.params import LABEL_SCORES, ClassifierParams, ClustererParams
from . import class_scores, cluster_scores
from .estimators import blaming
from .folds import Fold, make_folds, share_of
from .space import Proposal, Space, Trial, proposer_of
from .trials import Search

if TYPE_CHECKING:
    from .replay import Training


class Objective(Protocol):
    """Scores a configured chain, in parts that can run side by side."""

    blank: Search
    parts: int

    def part(self, chain: Step, budget: float, index: int) -> tuple[Array, ...]: ...

    def score(self, parts: Sequence[tuple[Array, ...]]) -> float: ...

    def caveat(self, parts: Sequence[tuple[Array, ...]]) -> str:
        """Why this trial should win only if all have such a fault."""


class _InnerFolds:
    """A classifier's score, cross-validated inside the training rows."""

    def __init__(self, chain: Step, training: Training) -> None:
        params = chain.params if isinstance(chain.params, ClassifierParams) else ClassifierParams()
        training.samples.need_labels(chain.title)
        self.training, self.name = training, params.score
        self.folds: list[Fold] = make_folds(training, params.inner_folds, training.labelled)
        self.parts = len(self.folds)
        self.blank = Search(Space.of(chain), (), class_scores.TITLES[self.name], guided=True)

    def part(self, chain: Step, budget: float, index: int) -> tuple[Array, ...]:
        train, test = self.folds[index]
        fitted = self.training.inner(share_of(self.training, train, budget)).fit(chain)
        return self.training.cohort.table.y[test], fitted.predict(test), fitted.scores(test)

    def score(self, parts: Sequence[tuple[Array, ...]]) -> float:
        if self.name == "auc":
            return float(np.mean([class_scores.class_score("auc", *part) for part in parts]))
        y, predicted, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        value = class_scores.class_score(self.name, y, predicted, scores)
        # Few samples make many ties; the setting that ranks the samples better takes them.
        return value + 1e-6 * (class_scores.auc(y, scores) or 0.0)

    def caveat(self, parts: Sequence[tuple[Array, ...]]) -> str:
        return ""


class _Partition:
    """A clusterer's score, on a matrix that no range changes, so that trials compare fairly."""

    parts = 1

    def __init__(self, chain: Step, training: Training) -> None:
        self.params = cluster_params(chain)
        self.training, self.reference = training, chain
        name = self.params.score
        if name in LABEL_SCORES:
            training.samples.need_labels(f"A search for the best {cluster_scores.TITLES[name]}")
        sign = -1 if name in cluster_scores.LOWER_IS_BETTER else 1
        title = cluster_scores.TITLES[name]
        self.blank = Search(Space.of(chain), (), title, sign, chain.sees_labels)

    def part(self, chain: Step, budget: float, index: int) -> tuple[Array, ...]:
        training, params = self.training, self.params
        rows = share_of(training, training.rows, budget, by_class=params.score in LABEL_SCORES)
        fitted = (training if budget >= 1 else training.inner(rows)).fit(chain)
        clusters, smallest = fitted.predict(training.rows), params.smallest_cluster
        geometry = geometry_of(self.reference, training)
        merit = geometry.merit(params.score, clusters, smallest, training.samples.y)
        return np.array(merit), np.array(cluster_scores.count_tiny(clusters, smallest))

    def caveat(self, parts: Sequence[tuple[Array, ...]]) -> str:
        return "has tiny clusters" if parts[0][1] else ""

    def score(self, parts: Sequence[tuple[Array, ...]]) -> float:
        return float(parts[0][0])


def cluster_params(chain: Step) -> ClustererParams:
    return chain.params if isinstance(chain.params, ClustererParams) else ClustererParams()


def geometry_of(chain: Step, training: Training, searched: bool = True) -> cluster_scores.Geometry:
    """The matrix before the chain's first ranged step; if that is not yet plain numbers, the first
    that is, at its current values. Unless the chain is `searched`, its ranges count for nothing."""
    path = [chain.feeders[0]]
    while path[-1].spec.gives != "data" or (
        searched and path[-1].tunable() and len(path[-1].feeders) == 1
    ):
        path.append(path[-1].feeders[0])

    def measure() -> cluster_scores.Geometry:
        for step in reversed([step for step in path if step.spec.gives == "data"]):
            data = training.data(step)
            if data.kind not in SEQUENCES and not data.has_missing:
                return cluster_scores.Geometry(data.values)
        raise UserError(f"{chain.title} needs numbers with none missing. Add an encoder or Impute.")

    return training.remember(("geometry", *(step.key for step in path)), measure)


def _attempt(
    objective: Objective, chain: Step, task: tuple[Proposal, int]
) -> tuple[Array, ...] | str:
    proposal, index = task
    try:
        return objective.part(chain.configured(proposal.config), proposal.budget, index)
    except UserError as error:
        return str(error)


def _try_all(
    proposals: Sequence[Proposal], chain: Step, training: Training, objective: Objective
) -> Iterator[Trial]:
    tasks = [(proposal, index) for proposal in proposals for index in range(objective.parts)]
    outcomes = training.context.map(partial(_attempt, objective, chain), tasks)
    for proposal in proposals:
        parts = [next(outcomes) for _ in range(objective.parts)]
        problem = next((part for part in parts if isinstance(part, str)), "")
        worked = [part for part in parts if not isinstance(part, str)]
        score = None if problem else objective.score(worked)
        problem = problem or objective.caveat(worked)
        if score is not None and not np.isfinite(score):
            score, problem = None, "the score has no value"
        yield Trial(proposal.config, proposal.budget, score, problem)


def search(chain: Step, training: Training) -> Search:
    """Let the chain's optimizer try configurations until it has finished, or the user stops it."""
    assert chain.optimizer is not None
    context = training.context
    kind = _InnerFolds if chain.spec.gives == "classifier" else _Partition
    objective: Objective = kind(chain, training)
    blank, trials = objective.blank, list[Trial]()
    if not len(blank.space):
        raise UserError(
            f"{chain.optimizer.title} has nothing to search. Switch a setting of {chain.title}, "
            "or of a step before it, to a range."
        )

    def so_far() -> Search:
        return replace(blank, trials=tuple(trials))

    def live() -> Result:
        found = so_far()
        best = f" Best so far: {found.describe(found.best.config)}." if found.winners else ""
        plots, tables = (found.plot(planned),), {"trials": found.table()}
        return Result(f"Searching.{best}", plots=plots, tables=tables)

    rng = np.random.default_rng(training.seed)
    with blaming(chain.optimizer):
        proposer = proposer_of(chain.optimizer)
        planned = proposer.planned(blank.space)
        while proposals := proposer.propose(blank.space, tuple(trials), rng):
            for trial in _try_all(proposals, chain, training, objective):
                trials.append(trial)
                planned = max(planned, len(trials))
                context.progress(len(trials), planned, f"trial {len(trials)} of {planned}")
                context.publish(live)
                if context.stop_early():
                    if not so_far().winners:
                        raise Cancelled
                    return so_far()
    return so_far()
