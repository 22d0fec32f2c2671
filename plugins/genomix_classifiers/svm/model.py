"""The support vector machine.

Margins become probabilities by Platt's sigmoid, but with one slope, fitted on the training margins,
and no offset: that costs no further fits and leaves the boundary where it is. Pairs of classes are
coupled as Price and others do (Pairwise neural network classifiers with probabilistic outputs).
"""

from typing import Self

import numpy as np
from scipy.special import expit, log_expit
from sklearn.svm import SVC

from genomix_desktop.api import Array

from ..base import Frame, Memo, Probabilistic, balancing_weights, unchecked

MANY_FEATURES = 16
MOST_FOR_PRODUCTS = 8000
"""With many features, the products of up to this many samples are taken as one matrix (0.5 GB)."""
STEPS_A_SAMPLE = 100
"""A large C on overlapping classes would go on for minutes, and move the boundary little."""
SAMPLES_FOR_SLOPE = 300
ROWS_AT_ONCE = 1000
_SLOPES = np.geomspace(0.1, 1000, 40)


class Svm(Probabilistic):
    def __init__(
        self, kernel: str = "linear", c: float = 1.0, width: float = 1.0, standardise: bool = True
    ) -> None:
        self.kernel, self.c, self.width, self.standardise = kernel, c, width, standardise

    def fit(self, values: Array, y: Array, memo: Memo | None = None) -> Self:
        memo = {} if memo is None else memo
        self.frame_ = Frame.of(values, self.standardise, memo, rotate=False)
        inputs = placed = self.frame_.training
        lengths = _squared_lengths(placed)
        self.gamma_ = 1 / (self.width**2 * (lengths.mean() or 1.0))
        by_products = values.shape[1] > MANY_FEATURES and len(y) <= MOST_FOR_PRODUCTS
        if by_products:
            inputs = self._kernel(self._products(memo), lengths, lengths)
        self.model_ = SVC(
            C=self.c,
            kernel="precomputed" if by_products else self.kernel,
            gamma=self.gamma_,
            max_iter=STEPS_A_SAMPLE * max(len(y), 100),
            random_state=0,
        )
        with unchecked():
            self.classes_ = self.model_.fit(inputs, y, balancing_weights(y)).classes_
        some = slice(None, None, -(-len(y) // SAMPLES_FOR_SLOPE))
        self.slope_ = _slope(self._margins(placed[some]), np.searchsorted(self.classes_, y[some]))
        return self

    def predict_proba(self, values: Array) -> Array:
        parts = np.array_split(self.frame_.place(values), -(-len(values) // ROWS_AT_ONCE))
        margins = np.concatenate([self._margins(part) for part in parts])
        support = 1 / np.exp(np.clip(-self.slope_ * margins, -500, 500)).sum(axis=2)
        return np.asarray(support / support.sum(axis=1, keepdims=True))

    def _products(self, memo: Memo) -> Array:
        """Of all training rows. They are kept for other settings only if the data is the larger:
        else they are quick to redo, and those of every fold would fill the memory."""
        placed, key = self.frame_.training, ("products", self.standardise)
        if len(placed) > placed.shape[1]:
            return np.asarray(placed @ placed.T)
        if key not in memo:
            memo[key] = placed @ placed.T
        return np.array(memo[key])

    def _kernel(self, products: Array, first: Array, second: Array) -> Array:
        """In place of the products of two sets of rows, given the squared lengths of each."""
        if self.kernel == "rbf":
            products *= 2 * self.gamma_
            products -= self.gamma_ * first[:, None]
            products -= self.gamma_ * second
            np.exp(products, out=products)
        return products

    def _margins(self, placed: Array) -> Array:
        """For each sample, how far each class is ahead of each other.

        This is `decision_function` by matrix products, which is several times faster.
        """
        model, classes, lengths = self.model_, len(self.classes_), _squared_lengths(placed)
        pulls = np.zeros((len(placed), classes, classes))
        owners = np.arange(classes).repeat(model.n_support_)
        for code in range(classes):
            own = owners == code
            vectors = self.frame_.training[model.support_[own]]
            kernel = self._kernel(placed @ vectors.T, lengths, _squared_lengths(vectors))
            pulls[:, code, np.arange(classes) != code] = kernel @ np.abs(model.dual_coef_[:, own].T)
        # For two classes scikit-learn turns the sign, so that the second is the positive one.
        pulls[:, *np.triu_indices(classes, 1)] += model.intercept_ * (-1 if classes == 2 else 1)
        return pulls - pulls.transpose(0, 2, 1)


def _squared_lengths(rows: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", rows, rows, dtype=float))


def _slope(margins: Array, y: Array) -> float:
    """The slope that best fits the training samples. As with Platt, none is taken as certain."""
    own = margins[np.arange(len(y)), y]
    target = expit(np.log(np.bincount(y)[y] + 1))[:, None]
    logits = _SLOPES[:, None, None] * own
    fit = (log_expit(logits) - (1 - target) * logits).sum(axis=2) @ balancing_weights(y)
    return float(_SLOPES[fit.argmax()])
