"""Cross-validation of whole chains: the only source of a classifier's reported performance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from types import ModuleType

import numpy as np

from ..api import Array, Classifier, Config, Dataset, Estimator, Step, UserError, listing
from .choosing import choose_chain, inner_credit
from .class_scores import confusion, confusion_scores
from .estimators import wrap_errors
from .folds import Fold
from .replay import Training
from .training import NewSamples

MOST_VALUES_SIDE_BY_SIDE = 100_000_000
"""A fold holds several copies of its data, so on more than this the folds take turns."""


@dataclass(frozen=True, eq=False)
class FoldPrediction:
    """What one chain, fitted on a fold's training rows, says of its test rows."""

    predicted: Array
    scores: Array
    chosen: Config
    credit: Array
    """Its `inner_credit`, by which one of several is chosen. Empty if it has no rival."""
    fold_result: object = None
    """What the spec's `in_folds` module kept of the fit."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The samples that were held out, fold after fold. With repeats, a sample recurs."""

    table: Dataset
    """The samples that the folds' test rows point into."""
    groups: Array
    """For each row of `table`, a number that it shares with its group."""
    folds: Sequence[Fold]

    @cached_property
    def rows(self) -> Array:
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def y(self) -> Array:
        return np.asarray(self.table.y[self.rows])

    @cached_property
    def row_groups(self) -> Array:
        return np.asarray(self.groups[self.rows])

    @cached_property
    def first(self) -> Array:
        """Where in `rows` each sample is first held out, in the samples' order."""
        return np.asarray(np.unique(self.rows, return_index=True)[1])

    @property
    def chance(self) -> float:
        """The balanced accuracy of guessing."""
        return 1 / max(2, len(np.unique(self.y)))

    def scores(self, predicted: Array) -> dict[str, float]:
        """The scores of one prediction for each of `rows`."""
        matrix = confusion(self.y, predicted, len(self.table.classes))
        return {name: float(value) for name, value in confusion_scores(matrix).items()}


def refuse_if_label_was_seen(table: Dataset) -> None:
    """No fold can undo what a label did before a new origin."""
    if table.seen and (table.label in table.seen or table.label not in table.made_columns):
        raise UserError(
            f"No fair score is possible: {listing(sorted(table.seen))} shaped this data before a "
            "step that cannot be redone inside the folds (such as Transpose, Stack or a subset). "
            "Move the step that uses the label after it."
        )


def fold_watcher(chain: Step) -> ModuleType | None:
    """The module by which a classifier adds to Evaluate's result."""
    spec = chain.spec
    return import_module(spec.in_folds) if isinstance(spec, Classifier) and spec.in_folds else None


def winner(
    chains: Sequence[Step], predictions: Sequence[FoldPrediction], training: Training
) -> int:
    """The chain that a fold's training rows choose."""
    return choose_chain(chains, [prediction.credit for prediction in predictions], training)


def count_values(everyone: Training) -> int:
    """The size of the loaded data."""
    return sum(origin.data().values.size for origin in everyone.cohort.origins)


def cross_validate(
    chains: Sequence[Step], everyone: Training, folds: Sequence[Fold], new: NewSamples | None = None
) -> Iterator[list[FoldPrediction]]:
    """For each fold in turn, every chain's prediction for its test rows or the new samples."""
    refuse_if_label_was_seen(everyone.cohort.table)
    context, indices = everyone.context, range(len(chains))
    # A vote shares its members' fits with its rivals, if they run in the same process.
    shared = any(isinstance(c.spec, Estimator) and c.spec.takes_chains for c in chains)
    teams = [list(indices)] if shared else [[index] for index in indices]
    tasks = [(fold, team) for fold in folds for team in teams]
    task = partial(_fold_predictions, chains, everyone, new)
    # A task that runs here is free to spread its own searches over the cores.
    in_turn = len(tasks) == 1 or count_values(everyone) > MOST_VALUES_SIDE_BY_SIDE
    outcomes = map(task, tasks) if in_turn else context.map(task, tasks)
    for number in range(len(folds)):
        context.progress(number, len(folds), f"fold {number + 1} of {len(folds)}")
        yield [prediction for _ in teams for prediction in next(outcomes)]


def _fold_predictions(
    chains: Sequence[Step], everyone: Training, new: NewSamples | None, task: tuple[Fold, list[int]]
) -> list[FoldPrediction]:
    fold, team = task
    training, rows = everyone.subset(fold.train), new or fold.test

    def prediction(chain: Step) -> FoldPrediction:
        fitted, watcher = training.fit(chain), fold_watcher(chain)
        chosen = fitted.search.best.config if fitted.search else {}
        predicted, scores = fitted.predict(rows), fitted.scores(rows)
        credit = inner_credit(chain, training) if len(chains) > 1 else np.empty(0)
        with wrap_errors(chain):
            fold_result = watcher.note(fitted, rows) if watcher else None
        return FoldPrediction(predicted, scores, chosen, credit, fold_result)

    with everyone.context.quietly():
        return [prediction(chains[index]) for index in team]
