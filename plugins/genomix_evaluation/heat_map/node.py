"""The Heat map node."""

import numpy as np
import pandas as pd

from genomix_desktop.api import (
    SEQUENCES,
    Context,
    Dataset,
    Groups,
    Result,
    Step,
    UserError,
    count,
    listing,
)
from genomix_desktop.learning import data_of, seen_columns
from genomix_desktop.plots import feature_heat_map, most_variable

from .spec import HeatMapParams

MOST_CELLS = 100_000_000
MOST_LEVELS = 16


def run(params: HeatMapParams, step: Step, context: Context) -> Result:
    data = data_of(step.source, context)
    if data.kind in SEQUENCES:
        raise UserError("A heat map needs numbers. Put an encoder before it.")
    shown = min(params.features, len(data.features))
    if shown * len(data) > MOST_CELLS:
        raise UserError(
            f"This heat map is too large. Show {MOST_CELLS // len(data):,} features or fewer."
        )
    kept = most_variable(data.values, shown)
    part = data.with_values(data.values[:, kept], data.features.take(kept), data.kind)

    notes = []
    if data.kind == "counts":
        notes.append(
            "These are raw counts, so deep samples look high in every gene. Normalise them first."
        )
    if part.has_missing:
        notes.append("Missing and infinite values are drawn at their feature's mean.")
    finding = (
        f"{count(shown, 'feature')} of {len(data.features):,} across {count(len(data), 'sample')}."
    )
    if seen := listing(sorted(seen_columns(step.source)), 4):
        finding += f" An earlier step used {seen}, so even noise could seem to follow that."
    tracks = {data.label: Groups.classes(data)} if data.label else {}
    tracks |= {name: _track(data, name) for name in params.tracks if name != data.label}
    return Result(
        finding,
        "doubt" if seen else "neutral",
        f"{len(data):,} × {shown:,}",
        {"features": shown},
        (feature_heat_map("Heat map", part, tracks, "Overview"),),
        notes=tuple(notes),
    )


def _track(data: Dataset, name: str) -> Groups:
    if name not in data.samples:
        raise UserError(f"The data has no sample column “{name}”. Choose another track.")
    column = data.samples[name]
    if pd.api.types.is_numeric_dtype(column):
        return Groups.shades(column.to_numpy(float), f"{name} ")
    if column.nunique() > MOST_LEVELS:
        raise UserError(f"“{name}” has too many different values for a track. Choose another.")
    return Groups.texts(np.asarray(column.fillna(""), dtype=str))
