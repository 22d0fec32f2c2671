"""Consensus clustering over chains (after Monti and others, 2003), which can place new samples."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Self

import numpy as np

from genomix_desktop.api import Array, Result, Step, UserError, count, listing
from genomix_desktop.learning import FEWEST_IN_CLUSTER, Rows, Training
from genomix_desktop.stats import align_labels, at_most, majority_vote, match_clusters, subsample

from ..prepared import outlying_rows
from .plots import live_map
from .runs import View, by_source, pipelines_of, run_on
from .splits import ConsensusSplit, choose, splits_of


@dataclass(eq=False, repr=False)
class Consensus:
    clusters: int | None = None
    rounds: int = 10
    share: float = 0.8
    most_samples: int = 1000

    def fit(self, step: Step, training: Training) -> Self:
        rows, rng = np.unique(training.rows), np.random.default_rng(training.seed)
        if len(rows) < 2 * FEWEST_IN_CLUSTER:
            raise UserError(
                f"{step.title} needs at least {2 * FEWEST_IN_CLUSTER} samples to form two groups, "
                f"but gets {len(rows)}. Add more samples."
            )
        # Left in, each outlier would take up a component and a cluster of the runs.
        outlying = outlying_rows(step, training)
        self.outliers_ = rows[:0] if outlying is None else np.unique(training.rows[outlying])
        rows = at_most(np.setdiff1d(rows, self.outliers_), self.most_samples, rng)
        self.compared_ = training if np.array_equal(rows, training.rows) else training.subset(rows)
        self.pipelines_ = pipelines_of(step.inputs["members"])
        views = self._run(rng)
        self.problem_ = next((view.problem for view in views if view.problem), "")
        if not any(view.runs for view in views):
            raise UserError(self.problem_)
        smallest = dict(step.params)["smallest_cluster"]
        self.splits_ = splits_of(views, smallest, training.context)
        self.chosen_, self.clear_ = self._choose()
        self.labels_, self.confidence_ = self._label(training.rows)
        return self

    def predict(self, rows: Rows) -> Array:
        return self._vote(rows)[0]

    def _run(self, rng: np.random.Generator) -> list[View]:
        compared, context = self.compared_, self.compared_.context
        groups, sources = compared.row_groups, by_source(self.pipelines_)
        draws = [compared.rows[subsample(groups, self.share, rng)] for _ in range(self.rounds)]
        tasks = list(product(range(len(sources)), draws))
        views: dict[int, View] = {}
        runs = context.map(partial(run_on, compared, sources), tasks)
        for done, ((place, _), found) in enumerate(zip(tasks, runs, strict=True), 1):
            view = views[place] = views[place].joined(found) if place in views else found
            context.progress(done, len(tasks), f"view {place + 1} of {len(sources)}")
            if view.runs:
                context.publish(partial(self._so_far, view, done, len(tasks)))
                if done < len(tasks) and context.stop_early():
                    break
        return list(views.values())

    def _so_far(self, view: View, done: int, total: int) -> Result:
        plot = live_map(view.values, self.compared_.samples.ids, view.runs[0][1])
        return Result(f"Clustered {done} of {count(total, 'subsample')}.", plots=(plot,))

    def _choose(self) -> tuple[ConsensusSplit | None, bool]:
        if self.clusters is None:
            return choose(self.splits_) if self.splits_ else (None, False)
        # With outliers set aside, it can take more clusters to leave as many as were asked for.
        fitting = (s for s in self.splits_ if s.clusters.max() + 1 == self.clusters)
        if chosen := next(fitting, None):
            return chosen, False
        offered = listing(sorted({int(s.clusters.max()) + 1 for s in self.splits_}), 12)
        raise UserError(
            f"The wired chains do not form {self.clusters} clusters large enough to count"
            f"{f', only {offered}' if offered else ''}. Ask for another number, or widen the "
            "chains' range of clusters."
        )

    def _label(self, rows: Array) -> tuple[Array, Array]:
        """Each row's cluster, and the share of the votes that agree."""
        outlying = np.isin(rows, self.outliers_)
        labels, confidence = np.where(outlying, -1, 0), np.ones(len(rows))
        if self.chosen_ is None:
            return labels, confidence
        clusters = self.chosen_.clusters
        # Noise takes part as one more group, so that an outlier's votes are not lost.
        reference = _with_noise(clusters)
        support = (align_labels(self.chosen_.runs, reference) == reference).mean(axis=0)
        inside = np.isin(rows, self.compared_.rows)
        places = np.searchsorted(self.compared_.rows, rows[inside])
        labels[inside], confidence[inside] = clusters[places], support[places]
        if (others := ~inside & ~outlying).any():
            labels[others], confidence[others] = self._vote(rows[others])
        return labels, confidence

    def _vote(self, rows: Rows) -> tuple[Array, Array]:
        """The pipelines behind the consensus, fitted on all its samples, place these rows."""
        if self.chosen_ is None:
            samples = len(self.compared_.fit(self.pipelines_[0].source).transform(rows))
            return np.zeros(samples, int), np.ones(samples)
        reference, votes = _with_noise(self.chosen_.clusters), []
        for place in np.unique(self.chosen_.pipelines):
            fitted = self.compared_.fit(self.pipelines_[place].step)
            mapping, placed = match_clusters(fitted.clusters, reference), fitted.predict(rows)
            votes.append(mapping[np.where(placed < len(mapping), placed, -1)])
        winners, shares = majority_vote(np.array(votes))
        return np.where(winners > self.chosen_.clusters.max(), -1, winners), shares


def _with_noise(clusters: Array) -> Array:
    return np.where(clusters < 0, clusters.max() + 1, clusters)
