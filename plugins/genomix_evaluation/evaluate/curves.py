"""ROC and precision-recall curves: one for each fold, and their mean."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from genomix_desktop.api import Array, Axis, Dataset, Groups, Lines, Mark, Plot

GRID = np.linspace(0, 1, 201)
MOST_FOLDS_DRAWN = 25
_UNIT = (-0.02, 1.02)


def roc_plot(table: Dataset, ranked: Sequence[tuple[Array, Array]], area: float) -> Plot:
    chance = Lines(GRID[[0, -1]], GRID[[0, -1]], name="chance", ink="muted", dashed=True, width=1)
    return Plot(
        f"ROC for {_detected(table)} (AUC {area:.2f})",
        (chance, *_curves(table, ranked, _roc)),
        Axis("false positive rate", limits=_UNIT),
        Axis("true positive rate", limits=_UNIT),
    )


def precision_plot(table: Dataset, ranked: Sequence[tuple[Array, Array]]) -> Plot:
    layers = _curves(table, ranked, _precision)
    if len(table.classes) == 2:
        share = np.full(2, np.mean([y.mean() for y, _ in ranked]))
        layers.append(Lines(GRID[[0, -1]], share, name="chance", ink="muted", dashed=True, width=1))
    axes = Axis("recall (sensitivity)", limits=_UNIT), Axis("precision", limits=_UNIT)
    return Plot(f"Precision and recall for {_detected(table)}", tuple(layers), *axes, "Folds")


def _detected(table: Dataset) -> str:
    return f"“{table.classes[1]}”" if len(table.classes) == 2 else "each class against the rest"


def _roc(inside: Array, scores: Array) -> Array:
    false, true, _ = roc_curve(inside, scores)
    return np.append(0, np.interp(GRID[1:], false, true))


def _precision(inside: Array, scores: Array) -> Array:
    precision, recall, _ = precision_recall_curve(inside, scores)
    return np.asarray(precision[-2::-1][np.searchsorted(recall[-2::-1], GRID)])


def _curves(
    table: Dataset, ranked: Sequence[tuple[Array, Array]], curve: Callable[[Array, Array], Array]
) -> list[Mark]:
    two = len(table.classes) == 2
    folds = [
        {int(code): curve(y == code, scores[:, code]) for code in np.unique(y)[1 if two else 0 :]}
        for y, scores in ranked
    ]
    codes = sorted({code for fold in folds for code in fold})
    means = [np.mean([fold[code] for fold in folds if code in fold], axis=0) for code in codes]
    layers: list[Mark] = []
    if len(folds) > 1:
        each = [np.mean(list(fold.values()), axis=0) for fold in folds[:MOST_FOLDS_DRAWN]]
        x, y = np.tile(np.append(GRID, np.nan), len(each)), np.hstack([[*c, np.nan] for c in each])
        name = "each fold" if two else "each fold, all classes"
        layers.append(Lines(x, y, name=name, ink="muted", width=1))
    if two:
        name = "mean of the folds" if len(folds) > 1 else "test samples"
        return [*layers, Lines(GRID, means[0], name=name, ink="accent", width=3)]
    groups = Groups.classes(table, np.repeat(codes, len(GRID)))
    return [*layers, Lines(np.tile(GRID, len(codes)), np.hstack(means), groups)]
