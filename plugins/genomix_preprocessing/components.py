"""What the nodes that condense features into components have in common."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from genomix_desktop.api import Array, Bars, Result, Table
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import SampleMap, class_map


@cache
def numbered(name: str, width: int) -> pd.DataFrame:
    """A feature table. It is cached, since making one costs more than a small fit."""
    return pd.DataFrame(index=[f"{name} {i + 1}" for i in range(width)])


def scree_bars(variances: Array, kept: int) -> tuple[Bars, Bars]:
    number = np.arange(1, len(variances) + 1)
    return (
        Bars(number[:kept], variances[:kept], name="kept"),
        Bars(number[kept:], variances[kept:], name="left out", ink="muted"),
    )


def with_components(fitted: Fitted, result: Result, axes: Sequence[str] = ()) -> Result:
    """Add the samples' map on the first two components, and the table of all."""
    data = fitted.output
    names = list(data.features.index)
    chart = SampleMap.at(data.values[:, :2], data, axes or names[:2])
    table = Table.of({"sample": data.ids, **dict(zip(names, data.values.T, strict=True))})
    return replace(
        result,
        plots=(class_map("Samples", chart, data, fitted.step.supervised), *result.plots),
        tables={"components": table, **result.tables},
    )
