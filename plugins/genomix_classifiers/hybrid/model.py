"""The hybrid classifier of “A novel hybrid model to predict concomitant diseases for Hashimoto's
thyroiditis”.

Logistic regression gives each training sample its class probabilities, K-means finds subgroups in
them, an SVM routes a new sample to its subgroup, and there the members vote.

Unlike in the paper, the probabilities are out of fold, and the number of subgroups is chosen by
inner folds in which one subgroup, the plain vote, competes too.
"""

from typing import Self

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import Rows, Training, choose_simplest, credit_for

from ..vote.model import Vote, combine_scores
from .members import Members


class Hybrid(Vote):
    def __init__(
        self, subgroups: int | None = None, most_subgroups: int = 4, voting: str = "soft"
    ) -> None:
        self.subgroups, self.most_subgroups, self.voting = subgroups, most_subgroups, voting

    def fit(self, step: Step, training: Training) -> Self:
        self.members_ = Members(step, training)
        tried = () if self.subgroups else self.members_.try_subgroups(self.most_subgroups)
        credits = {n: credit_for(combine_scores(each, self.voting), training) for n, each in tried}
        self.inner_accuracy_ = {number: float(credit.sum()) for number, credit in credits.items()}
        self.subgroups_ = self.subgroups or (
            1 + choose_simplest(list(credits.values()), training, strict=True)
        )
        return self

    def predict_proba(self, rows: Rows) -> Array:
        return combine_scores(self.members_.scores(self.subgroups_, rows), self.voting)

    def inner_scores(self) -> Array:
        return combine_scores(self.members_.inner_scores(self.subgroups_), self.voting)
