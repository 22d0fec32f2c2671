"""Logistic regression with an L2 penalty."""

from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from genomix_desktop.api import Array

from ..base import Frame, Memo, Probabilistic, balancing_weights, unchecked


class Logistic(Probabilistic):
    def __init__(self, c: float = 1.0, standardise: bool = True) -> None:
        self.c, self.standardise = c, standardise

    def fit(self, values: Array, y: Array, memo: Memo | None = None) -> Self:
        self.frame_ = Frame.of(values, self.standardise, memo)
        with unchecked():
            model = LogisticRegression(C=self.c, max_iter=1000)
            model.fit(self.frame_.training, y, balancing_weights(y))
        self.classes_, self.weights_, self.offsets_ = model.classes_, model.coef_, model.intercept_
        return self

    def predict_proba(self, values: Array) -> Array:
        odds = self.frame_.place(values) @ self.weights_.T + self.offsets_
        if len(self.classes_) == 2:
            odds = np.hstack([np.zeros_like(odds), odds])
        return np.asarray(softmax(odds, axis=1))
