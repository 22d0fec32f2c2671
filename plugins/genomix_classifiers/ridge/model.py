"""The ridge classifier: least squares on the classes, with an L2 penalty."""

from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import Ridge as RidgeRegression

from genomix_desktop.api import Array

from ..base import Frame, Memo, Probabilistic, balancing_weights, unchecked


class Ridge(Probabilistic):
    def __init__(self, penalty: float = 1.0, standardise: bool = True) -> None:
        self.penalty, self.standardise = penalty, standardise

    def fit(self, values: Array, y: Array, memo: Memo | None = None) -> Self:
        self.frame_ = Frame.of(values, self.standardise, memo)
        placed, self.classes_ = self.frame_.training, np.unique(y)
        # In units of the total variance, one penalty suits ten features and ten thousand.
        self.model_ = RidgeRegression(self.penalty * (placed.var(axis=0).sum() or 1.0))
        with unchecked():
            self.model_.fit(placed, (y[:, None] == self.classes_) * 1.0, balancing_weights(y))
        return self

    def predict_proba(self, values: Array) -> Array:
        fitted = self.frame_.place(values) @ self.model_.coef_.T + self.model_.intercept_
        # With this factor, support near a tie is the fitted value itself.
        return np.asarray(softmax(len(self.classes_) * fitted, axis=1))
