"""Scores of predicted classes. Of two classes, code 1 is the positive one."""

import numpy as np
from scipy.stats import rankdata

from ..api import Array
from ..api.params import ClassScore
from ..stats.agreement import cross_table

CLASS_SCORE_TITLES: dict[str, str] = {
    "balanced_accuracy": "balanced accuracy",
    "accuracy": "accuracy",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "precision": "precision",
    "f1": "F1",
    "mcc": "MCC",
    "auc": "AUC",
}


def confusion(y: Array, predicted: Array, classes: int) -> Array:
    """Rows are the true classes, and columns the predicted ones."""
    return cross_table(y, predicted, (classes, classes))


def _ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(top / np.where(bottom > 0, bottom, 1))


def confusion_scores(matrix: Array) -> dict[str, Array]:
    """Every score that a confusion matrix gives, or a stack of them along the first axes.

    With more than two classes, a score of one class against the rest is averaged over the classes
    that occur. An empty ratio is 0.
    """
    matrix = matrix.astype(float)
    hits = np.diagonal(matrix, axis1=-2, axis2=-1)
    actual, called = matrix.sum(axis=-1), matrix.sum(axis=-2)
    total, right = actual.sum(axis=-1), hits.sum(axis=-1)
    others = total[..., None] - actual

    def mean(each: Array) -> Array:
        return _ratio((each * (actual > 0)).sum(axis=-1), (actual > 0).sum(axis=-1))

    def overall(each: Array) -> Array:
        return each[..., 1] if matrix.shape[-1] == 2 else mean(each)

    spread = (total**2 - (actual**2).sum(axis=-1)) * (total**2 - (called**2).sum(axis=-1))
    return {
        "balanced_accuracy": mean(_ratio(hits, actual)),
        "accuracy": _ratio(right, total),
        "sensitivity": overall(_ratio(hits, actual)),
        "specificity": overall(_ratio(others - (called - hits), others)),
        "precision": overall(_ratio(hits, called)),
        "f1": overall(_ratio(2 * hits, actual + called)),
        "mcc": _ratio(right * total - (actual * called).sum(axis=-1), np.sqrt(spread)),
    }


def auc(y: Array, scores: Array) -> float | None:
    """The area under the ROC curve, averaged over classes against the rest; None for one class."""
    present = np.unique(y)
    if len(present) < 2:
        return None
    areas = []
    for code in present[1:] if scores.shape[1] == 2 else present:
        inside = y == code
        hits, misses = inside.sum(), (~inside).sum()
        ranks = rankdata(scores[:, code])[inside].sum()
        areas.append((ranks - hits * (hits + 1) / 2) / (hits * misses))
    return float(np.mean(areas))


def class_score(name: ClassScore, y: Array, predicted: Array, scores: Array) -> float:
    if name == "auc":
        area = auc(y, scores)
        return 0.5 if area is None else area
    return float(confusion_scores(confusion(y, predicted, scores.shape[1]))[name])
