"""What the nodes that condense features into components have in common."""

from dataclasses import replace
from functools import cache

import pandas as pd

from genomix_desktop.api import Result, Table
from genomix_desktop.learning import Fitted
from genomix_desktop.plots import SampleMap, class_map


@cache
def numbered(name: str, width: int) -> pd.DataFrame:
    """A feature table. It is shared, since making one costs more than a small fit."""
    return pd.DataFrame(index=[f"{name} {i + 1}" for i in range(width)])


def with_components(fitted: Fitted, result: Result) -> Result:
    """Add the samples' map on the first two components, and the table of all."""
    data = fitted.output
    names = list(data.features.index)
    chart = SampleMap.at(data.values[:, :2], data, names[:2])
    table = Table.of({"sample": data.ids, **dict(zip(names, data.values.T, strict=True))})
    return replace(
        result,
        plots=(class_map("Samples", chart, data, fitted.step.supervised), *result.plots),
        tables={"components": table, **result.tables},
    )
