"""Filter samples and Filter features."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from genomix_desktop.api import Array, Context, Result, Step, Table
from genomix_desktop.learning import Fitted, select_samples

from ..base import AllowsMissing, Selector
from ..wires import data_on_wire, samples_result
from .matching import match
from .spec import Condition

MOST_LISTED = 100_000


def filter_samples(condition: Condition, step: Step, context: Context) -> Result:
    data = data_on_wire(step.source, context)
    found = match(data.samples, condition, condition.column or data.label or "", "sample")
    finding = found.finding
    if not found.kept.all():
        data = select_samples(data, np.flatnonzero(found.kept))
        if any(earlier.learns for earlier in step.feeders):
            finding += " For what follows, the steps before it are refitted on the rest alone."
    return replace(samples_result(finding, data, found.notes), choices={"values": found.offered})


class FilterFeatures(AllowsMissing, Selector):
    def __init__(self, condition: Condition) -> None:
        self.condition = condition

    def fit(self, values: Array, y: object = None, features: pd.DataFrame | None = None) -> Self:
        if features is None:
            features = pd.DataFrame(index=pd.DataFrame(values).columns.astype(str))
        self.match_ = match(features, self.condition, self.condition.column, "feature")
        self.kept_ = self.match_.kept
        return self


def describe(fitted: Fitted, result: Result) -> Result:
    found, kept = fitted.estimator.match_, fitted.output.features
    listed = len(kept) <= MOST_LISTED
    return replace(
        result,
        finding=found.finding,
        tables={"features": Table.of({"feature": kept.index, **kept})} if listed else {},
        notes=found.notes,
        choices={"values": found.offered},
    )
