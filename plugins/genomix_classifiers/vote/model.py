"""A vote of any classifiers. Each member's scores are computed once, for all who ask."""

from typing import Self

import numpy as np

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import Rows, Training, inner_scores

TIE_BREAK = 1e-3
"""The weight of the mean probabilities in a hard vote: too little to overturn a majority."""


def combine_scores(scores: Array, voting: str) -> Array:
    """From members × samples × classes to samples × classes."""
    soft = scores.mean(axis=0)
    if voting == "soft":
        return np.asarray(soft)
    hard = np.eye(scores.shape[2])[scores.argmax(axis=2)].mean(axis=0)
    return np.asarray((1 - TIE_BREAK) * hard + TIE_BREAK * soft)


def member_scores(member: Step, training: Training, rows: Rows) -> Array:
    fitted = training.fit(member)
    which = rows.tobytes() if isinstance(rows, np.ndarray) else rows.key
    return training.remember((fitted.step.key, "scores", which), lambda: fitted.scores(rows))


class Vote:
    """It works on chains and rows rather than arrays, as Hybrid and Combinations do."""

    def __init__(self, voting: str = "soft") -> None:
        self.voting = voting

    def fit(self, step: Step, training: Training) -> Self:
        self.members, self.training = step.inputs["members"], training
        return self

    def predict_proba(self, rows: Rows) -> Array:
        scores = [member_scores(member, self.training, rows) for member in self.members]
        return combine_scores(np.array(scores), self.voting)

    def predict(self, rows: Rows) -> Array:
        return np.asarray(self.predict_proba(rows).argmax(axis=1))

    def inner_scores(self) -> Array:
        return combine_scores(
            np.array([inner_scores(m, self.training) for m in self.members]), self.voting
        )
