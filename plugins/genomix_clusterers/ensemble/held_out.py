"""The whole search, run again without each fold, and what it then says of that fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from genomix_desktop.api import UNLABELLED, Array, Step, UserError
from genomix_desktop.learning import HELD_OUT_FOLDS, Fold, Training, make_folds
from genomix_desktop.stats import against_labels, plurality, shuffle_labels

from .methods import BaseClustering
from .model import Ensemble
from .singles import singles
from .voting import label_alignment

RESHUFFLES = 10


class Predictions(NamedTuple):
    """Class codes for held-out samples; -1 where a model abstains."""

    ensemble: Array
    best_single: Array
    singles: Array
    """A row for each of `singles(ensemble)`."""
    shuffled: Array
    """A row for each set of shuffled labels."""


@dataclass(frozen=True, eq=False)
class HeldOutPlan:
    everyone: Training
    folds: Sequence[Fold]
    shuffles: Array
    """Rows of meaningless labels for the whole cohort."""

    @classmethod
    def of(cls, everyone: Training, shuffles: int) -> "HeldOutPlan":
        folds, y = make_folds(everyone, HELD_OUT_FOLDS), everyone.cohort.table.y
        rng, shuffled = np.random.default_rng(everyone.seed), np.tile(y, (shuffles, 1))
        # Shuffled within each fold, the labels stay as well stratified as the real ones.
        for rows in (test[y[test] != UNLABELLED] for _, test in folds):
            for labels in shuffled if len(rows) else ():
                labels[rows] = shuffle_labels(y[rows], everyone.groups[rows], rng)
        return cls(everyone, folds, shuffled)

    def predict(self, step: Step, fold: Fold) -> Predictions:
        training = self.everyone.subset(fold.train)
        try:
            ensemble: Ensemble = training.fit(step).estimator
        except UserError as error:
            raise UserError(
                "There are too few samples, or too few of one class, to hold a fifth of them out. "
                f"Add samples, or use a label-free score. Without that fifth: {error}"
            ) from error
        y, voted = training.samples.y, ensemble.vote(fold.test)

        def as_classes(known: Array, new: Array) -> Array:
            shape = max(known.max(), new.max()) + 1, len(training.samples.classes)
            return plurality(label_alignment(known, y, shape, ensemble.params.voting)[new])[0]

        @cache
        def place(model: BaseClustering) -> Array:
            return model.predict(training, fold.test)

        def alone(model: BaseClustering | None) -> Array:
            return as_classes(model.clusters, place(model)) if model else np.full(len(voted), -1)

        committees = (ensemble.with_labels(labels[fold.train]) for labels in self.shuffles)
        shuffled = [each.vote([place(m) for m in each.members])[0] for each in committees]
        return Predictions(
            voted if ensemble.params.guided else as_classes(ensemble.voted_, voted),
            alone(ensemble.best_alone(ensemble.methods)),
            np.array([alone(model) for model, _ in singles(ensemble)]),
            np.array(shuffled, dtype=int).reshape(-1, len(voted)),
        )

    def pool(self, parts: Sequence[Predictions]) -> Predictions:
        """The folds' predictions side by side, in the order of the samples."""
        order = np.argsort(np.concatenate([fold.test for fold in self.folds]))
        columns = zip(*parts, strict=True)
        return Predictions(*(np.concatenate(column, axis=-1)[..., order] for column in columns))

    def chance(self, predictions: Predictions) -> list[float]:
        """The held-out NMI that each set of shuffled labels got."""
        pairs = zip(predictions.shuffled, self.shuffles, strict=True)
        return [nmi_with(found, labels) for found, labels in pairs]


def nmi_with(found: Array, y: Array) -> float:
    known = y != UNLABELLED
    return float(against_labels("nmi", found[None, known], y[known])[0])
