"""The forest: trees on all training samples, weighted by how they do on samples they never saw."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genomix_desktop.api import Array, Dataset, Step, UserError
from genomix_desktop.learning import Fold, Rows, Training, check_input, make_folds

from ..c50.growing import Grower
from ..c50.pruning import fit_tree
from ..c50.tree import Tree
from .chromosomes import FeatureGroups, group_features
from .spec import SEARCHED, ForestParams
from .voting import RANKINGS, WEIGHINGS, HeldOutVotes, cumulative_support, winning_class

FOLDS = 5
MOST_LEFT_OUT_SINGLY = 80
MOST_WORK = 1e8
"""Samples² × features, up to which leave-one-out takes a few seconds at most."""


@dataclass(frozen=True, eq=False)
class GroupTrees:
    """The costly part of a fit, which no ranking or scoring rule changes."""

    groups: FeatureGroups
    trees: list[Tree]
    """One a group. A tree counts features within its group."""
    held_out: HeldOutVotes
    folds: int


class GenomeForest:
    def __init__(self, **settings: object) -> None:
        """The settings are read from the step, which also has those that steer a search."""

    def fit(self, step: Step, training: Training) -> Self:
        params = step.params
        assert isinstance(params, ForestParams)
        self._step, self._source = step, training.fit(step.source)
        self.data = self._source.transform(training.labelled)
        check_input(step, self.data)
        self.data.need_labels(step.title)
        growth = (params.confidence, params.fewest_cases, params.ranking_folds)
        key = (step.source.key, "trees", params.group_by, params.all_chromosomes, *growth)
        self.grown = training.remember(key, _TreeFitter(step, params, training, self.data).fit)
        self.rule = self.grown.held_out.choose(
            RANKINGS if params.rank_by == SEARCHED else [params.rank_by],
            WEIGHINGS if params.weigh_by == SEARCHED else [params.weigh_by],
            params.top,
            params.score,
        )
        self.weights = self.grown.held_out.weights(self.rule)
        return self

    def predict_proba(self, rows: Rows) -> Array:
        """Each class's share of the weighted vote."""
        data, grown = self._source.transform(rows), self.grown
        check_input(self._step, data)
        pairs = zip(grown.trees, grown.groups.columns.values(), strict=True)
        votes = np.array([tree.predict(data.values[:, columns]) for tree, columns in pairs])
        return np.asarray(cumulative_support(votes, self.weights, grown.held_out.classes)[-1])

    def predict(self, rows: Rows) -> Array:
        return winning_class(self.predict_proba(rows), self.grown.held_out.favoured)


@dataclass(frozen=True, eq=False)
class _TreeFitter:
    step: Step
    params: ForestParams
    training: Training
    data: Dataset
    """The labelled training rows."""

    def fit(self) -> GroupTrees:
        data, rows, context = self.data, self.training.labelled, self.training.context
        groups = self._groups(data)
        held = [np.isin(rows, fold.test) for fold in self._folds()]
        refitted = self.step.source.supervised
        votes, trees = np.empty((len(groups.columns), len(rows)), int), []

        def grow(numbered: tuple[int, Array]) -> Tree:
            number, columns = numbered
            grower = self._grower(data.values, columns)
            for test in () if refitted else held:
                context.check()
                votes[number, test] = self._votes(grower, test)
            return fit_tree(grower, np.ones(len(rows), bool), self.params.confidence)

        grown = context.threads(grow, enumerate(groups.columns.values()), data.values.size)
        for name, tree in zip(groups.columns, grown, strict=True):
            trees.append(tree)
            context.progress(len(trees), len(votes), f"{self.params.group_by} {name}")
        for number, test in enumerate(held if refitted else ()):
            context.progress(number, len(held), f"ranking, fold {number + 1}")
            votes[:, test] = self._votes_after_refit(test, list(groups.columns))
        held_out = HeldOutVotes(votes, data.y, len(data.classes), self._favoured)
        return GroupTrees(groups, trees, held_out, len(held))

    def _votes_after_refit(self, test: Array, names: list[str]) -> Array:
        """The labels chose the features, so they are chosen again without the held-out samples.

        A group that is left with no feature votes as a tree with no test does: for the majority.
        """
        rows, y = self.training.labelled, self.data.y
        votes = np.full((len(names), test.sum()), np.bincount(y[~test]).argmax())
        source = self.training.inner(rows[~test]).fit(self.step.source)
        try:
            train, held = source.transform(rows[~test]), source.transform(rows[test])
            groups = self._groups(train)
        except UserError:
            # What worked on all training rows can fail on fewer, such as those of a single class.
            return votes
        values = np.empty((len(rows), len(train.features)), np.float32)
        values[~test], values[test] = train.values, held.values
        for number, name in enumerate(names):
            if name in groups.columns:
                votes[number] = self._votes(self._grower(values, groups.columns[name]), test)
        return votes

    def _groups(self, data: Dataset) -> FeatureGroups:
        return group_features(data.features, self.params.group_by, self.params.all_chromosomes)

    def _grower(self, values: Array, columns: Array) -> Grower:
        """It holds a sorted copy of its features, so callers keep only one at a time."""
        y, classes = self.data.y, len(self.data.classes)
        return Grower(values.take(columns, axis=1), y, classes, self.params.fewest_cases)

    def _votes(self, grower: Grower, test: Array) -> Array:
        return fit_tree(grower, ~test, self.params.confidence).predict(grower.values[test])

    def _folds(self) -> list[Fold]:
        samples, features = self.data.values.shape
        quick = samples <= MOST_LEFT_OUT_SINGLY and samples**2 * features <= MOST_WORK
        automatic = samples if quick and not self.step.source.supervised else FOLDS
        folds = self.params.ranking_folds or automatic
        return make_folds(self.training, folds, self.training.labelled)

    @property
    def _favoured(self) -> int:
        """The positive class; of several with none named, the largest."""
        data = self.data
        if data.positive in data.classes:
            return data.classes.index(data.positive)
        return 1 if len(data.classes) == 2 else int(np.bincount(data.y).argmax())
