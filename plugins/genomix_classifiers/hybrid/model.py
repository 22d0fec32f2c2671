"""The hybrid classifier of “A novel hybrid model to predict concomitant diseases for Hashimoto's
thyroiditis”.

Logistic regression gives each training sample its class probabilities, K-means finds subgroups in
them, an SVM routes a new sample to its subgroup, and there the members vote.

Unlike in the paper, the probabilities are out of fold, and the number of subgroups is chosen by
inner folds in which one subgroup, the plain vote, competes too.
"""

from typing import Self

import numpy as np

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import Rows, Training, choose_simplest, credit_for

from ..vote.model import tally
from .panel import Panel


class Hybrid:
    def __init__(
        self, subgroups: int | None = None, most_subgroups: int = 4, voting: str = "soft"
    ) -> None:
        self.subgroups, self.most_subgroups, self.voting = subgroups, most_subgroups, voting

    def fit(self, step: Step, training: Training) -> Self:
        self.panel = Panel.of(step, training)
        self.merits_: dict[int, float] = {}
        self.subgroups_ = self.subgroups or self._choose()
        return self

    def predict_proba(self, rows: Rows) -> Array:
        scores = [self.panel.scores(m, self.subgroups_, rows) for m in self.panel.members]
        return tally(np.array(scores), self.voting)

    def predict(self, rows: Rows) -> Array:
        return np.asarray(self.predict_proba(rows).argmax(axis=1))

    def inner_scores(self, subgroups: int = 0) -> Array:
        return tally(self.panel.inner_scores(subgroups or self.subgroups_), self.voting)

    def _choose(self) -> int:
        training, numbers = self.panel.training, self.panel.possible(self.most_subgroups)
        credits = []
        for number in numbers:
            training.context.progress(number - 1, len(numbers), f"subgroups: {number}")
            with training.context.quietly():
                credits.append(credit_for(self.inner_scores(number), training))
            self.merits_[number] = float(credits[-1].sum())
        return numbers[choose_simplest(credits, training, strict=True)]
