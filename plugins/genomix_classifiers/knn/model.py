"""K-nearest neighbours."""

from typing import Self

import numpy as np

from genomix_desktop.api import Array
from genomix_desktop.stats import nearest_neighbours

from ..base import Frame, Memo, Probabilistic, evened


class NearestNeighbours(Probabilistic):
    def __init__(self, neighbours: int = 5, standardise: bool = True) -> None:
        self.neighbours, self.standardise = neighbours, standardise

    def fit(self, values: Array, y: Array, memo: Memo | None = None) -> Self:
        self.frame_ = Frame.of(values, self.standardise, memo, rotate=False)
        self.classes_, self.y_, self.sizes_ = np.unique(y, return_inverse=True, return_counts=True)
        return self

    def predict_proba(self, values: Array) -> Array:
        found = self.y_[
            nearest_neighbours(self.frame_.training, self.frame_.place(values), self.neighbours)
        ]
        # A tie goes to the nearer neighbours.
        weights = 1 - 1e-9 * np.arange(found.shape[1])
        return evened(weights @ np.eye(len(self.classes_))[found], self.sizes_)
