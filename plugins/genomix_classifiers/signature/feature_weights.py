"""How much a fitted model leans on each feature, read from the model itself."""

import numpy as np

from genomix_desktop.api import Array

from ..pls_da.model import PlsDa
from ..random_forest.model import RandomForest, Trees
from ..svm.model import Svm


def feature_weights(model: PlsDa | RandomForest | Svm, features: int) -> Array:
    """PLS-DA's VIP, a forest's share of Gini decrease, or a linear SVM's squared weights."""
    if isinstance(model, PlsDa):
        return np.asarray(model.feature_importances_)
    if isinstance(model, RandomForest):
        decrease = np.sum([_gini_decrease(part, features) for part in model.parts_], axis=0)
        return np.asarray(decrease / (decrease.sum() or 1))
    # Each class's support vectors pull against every other class; a boundary is two such pulls.
    svc, classes = model.model_, len(model.classes_)
    owners, pulls = (
        np.arange(classes).repeat(svc.n_support_),
        np.zeros((classes, classes, features)),
    )
    for code in range(classes):
        vectors = model.frame_.training[svc.support_[owners == code]]
        pulls[code, np.arange(classes) != code] = (
            np.abs(svc.dual_coef_[:, owners == code]) @ vectors
        )
    return np.asarray(((pulls - pulls.transpose(1, 0, 2)) ** 2).sum(axis=(0, 1)) / 2)


def _gini_decrease(trees: Trees, features: int) -> Array:
    decrease, nodes, mass = np.zeros(features), np.arange(trees.roots), np.ones(trees.roots)
    while (split := trees.left[nodes] > 0).any():
        nodes, mass = nodes[split], mass[split]
        left = trees.left[nodes]
        # A node's shares lie between its children's, nearer to the larger child.
        gap = trees.shares[left] - trees.shares[left + 1]
        apart = (gap**2).sum(axis=1)
        along = ((trees.shares[nodes] - trees.shares[left + 1]) * gap).sum(axis=1)
        share = np.divide(along, apart, out=np.full(len(gap), 0.5), where=apart > 1e-12)
        decrease += np.bincount(trees.feature[nodes], mass * share * (1 - share) * apart, features)
        nodes, mass = np.append(left, left + 1), np.append(mass * share, mass * (1 - share))
    return decrease
