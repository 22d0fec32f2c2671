"""Principal component analysis. One decomposition serves every width that a search tries."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from genomix_desktop.api import Array, Axis, Bars, Lines, Plot, Result, Table, count
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import SampleMap, class_map
from genomix_desktop.stats import Components, principal_components

BLOCK = 64
"""Components are computed in multiples of this, so a width's result never depends on the others."""
LOADINGS_SHOWN = 5


class Pca(BaseEstimator):
    def __init__(self, keep: str = "number", components: int = 14, variance: float = 0.9) -> None:
        self.keep, self.components, self.variance = keep, components, variance

    def fit(self, values: Array, memo: dict[Any, Any] | None = None) -> Self:
        self.fit_transform(values, memo)
        return self

    def fit_transform(self, values: Array, memo: dict[Any, Any] | None = None) -> Array:
        memo = {} if memo is None else memo
        by_number = self.keep == "number"
        computed = -(-self.components // BLOCK) * BLOCK if by_number else min(values.shape)
        if computed not in memo:
            found = principal_components(values, computed)
            memo[computed] = found, found.project(values, computed)
        self.found_: Components = memo[computed][0]
        enough = int(np.searchsorted(np.cumsum(self.found_.shares), self.variance - 1e-12)) + 1
        width = min(self.components if by_number else enough, len(self.found_.shares))
        self.features_ = pd.DataFrame(index=[f"PC {i + 1}" for i in range(width)])
        return np.ascontiguousarray(memo[computed][1][:, :width])

    def transform(self, values: Array) -> Array:
        return self.found_.project(values, len(self.features_))


def describe(fitted: Fitted, result: Result) -> Result:
    found, data = fitted.estimator.found_, fitted.output
    width = len(data.features)
    shares = 100 * found.shares[: max(width, 30)]
    number, running = np.arange(1, len(shares) + 1), np.cumsum(shares)
    scree = Plot(
        "Variance explained",
        (
            Bars(number[:width], shares[:width], name="kept"),
            Bars(number[width:], shares[width:], name="left out", ink="muted"),
            Lines(number, running, name="running total"),
        ),
        Axis("component", whole=True),
        Axis("% of variance"),
    )
    names = [f"PC {i + 1} ({share:.0f}%)" for i, share in enumerate(shares[:2])]
    chart = SampleMap.at(data.values[:, :2], data, names[:width])
    components = list(data.features.index)
    loadings = dict(zip(components[:LOADINGS_SHOWN], found.axes, strict=False))
    return replace(
        result,
        finding=f"{count(width, 'component')} {'keep' if width > 1 else 'keeps'} "
        f"{running[width - 1]:.0f}% of the variance of "
        f"{count(len(fitted.input.features), 'feature')}.",
        summary=count(width, "component"),
        figures={**result.figures, "variance_kept": running[width - 1] / 100},
        plots=(scree, class_map("Samples", chart, data, fitted.step.supervised)),
        tables={
            "components": Table.of(
                {"sample": data.ids, **dict(zip(components, data.values.T, strict=True))}
            ),
            "loadings": Table.of({"feature": fitted.input.features.index, **loadings}),
        },
    )
