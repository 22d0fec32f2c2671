"""The study's design: each sample column's role, and how the outcome crosses with it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..api import Axis, Dataset, Plot, Table, count, listing
from .charts import count_grid

MOST_COLUMNS, MOST_CLASSES, MOST_LEVELS_DRAWN = 300, 200, 20


def design_tables(data: Dataset, reasons: Mapping[str, str] | None = None) -> dict[str, Table]:
    """`reasons` says why a role was proposed. The columns that have a role come first."""
    roles = _roles(data)
    names = [*roles, *(str(name) for name in data.samples if name not in roles)][:MOST_COLUMNS]
    if not names:
        return {}
    unexplained = "as you set" if reasons is not None else ""
    why = {name: (reasons or {}).get(name, unexplained) for name in roles}
    why |= dict.fromkeys(data.made_columns, "clusters, which are not tested as if they were facts")
    design = {
        "column": names,
        "role": [roles.get(name, "none") for name in names],
        "against the outcome": [_crossing(data, name, roles.get(name, "")) for name in names],
        "why": [why.get(name, "") for name in names],
        "values": [_values(data.samples[name]) for name in names],
    }
    tables = {"study_design": Table.of(design)}
    if 0 < len(data.classes) <= MOST_CLASSES:
        codes = np.arange(len(data.classes))
        tables["class_sizes"] = Table.of(
            {
                "class": data.classes,
                "samples": np.bincount(data.y[data.y >= 0], minlength=len(codes)),
                "reference": np.where(codes == data.reference_among(codes.tolist()), "yes", ""),
            }
        )
    return tables


def crossing_plots(data: Dataset) -> list[Plot]:
    """The classes against each batch, if both are few."""
    plots = []
    for name in data.batches[:2] if 0 < len(data.classes) <= MOST_LEVELS_DRAWN else ():
        codes, levels = data.samples[name].factorize(sort=True)
        rows, title = (codes >= 0) & (data.y >= 0), f"Samples by {data.label} and {name}"
        axes = Axis(name, [*map(str, levels)]), Axis(str(data.label), data.classes)
        if len(levels) <= MOST_LEVELS_DRAWN:
            ids = data.ids[rows]
            plots.append(
                count_grid(title, data.y[rows], np.asarray(codes)[rows], ids, *axes, "Batches")
            )
    return plots


def _roles(data: Dataset) -> dict[str, str]:
    named = {
        "outcome": data.outcome.columns,
        "subject": (data.group,),
        "batch": data.batches,
        "covariate": data.covariates,
        "test set": (data.split,),
    }
    return {
        name: role
        for role, names in named.items()
        for name in names
        if name in data.samples and name
    }


def _values(column: pd.Series) -> str:
    if column.dtype.kind == "f" and column.count():
        return f"{column.min():.4g} to {column.max():.4g}"
    found = column.dropna().unique()
    return listing(found) if len(found) <= 4 else f"{len(found):,} values: {found[0]}, {found[1]}…"


def _crossing(data: Dataset, name: str, role: str) -> str:
    column = data.samples[name]
    if (
        not data.label
        or role in ("", "outcome")
        or (role == "covariate" and column.dtype.kind == "f")
    ):
        return ""
    known = (data.y >= 0) & column.notna().to_numpy()
    cells = pd.crosstab(column[known].to_numpy(), data.y[known])
    mixed = int(((cells > 0).sum(axis=1) > 1).sum())
    if role == "subject":
        subjects = count(len(cells), "subject")
        if not mixed:
            return f"each of the {subjects} is in one class"
        some = "all" if mixed == len(cells) else f"{mixed:,} of the"
        return f"{some} {subjects} are in several classes: pairs"
    if not mixed:
        return "each level holds one class, so the two cannot be told apart"
    if len(cells) > 3 or cells.shape[1] > 3:
        return f"{mixed:,} of {count(len(cells), 'level')} hold several classes"
    names = np.array(data.classes)[cells.columns]
    sizes = (zip(names, row, strict=True) for row in cells.to_numpy())
    told = (", ".join(f"{size:,} {name}" for name, size in row if size) for row in sizes)
    return "; ".join(f"{level}: {text}" for level, text in zip(cells.index, told, strict=True))
