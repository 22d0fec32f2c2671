"""Colours for several sample columns, which no two of them share."""

from collections.abc import Mapping

import numpy as np

from genomix_desktop.api import Array, Dataset, Groups

MOST_COLUMNS = 3
MOST_COLOURS = 13
"""With the three kinds of sample, they fill a legend."""


def column_colours(
    data: Dataset, columns: Mapping[str, Array], driver: str | None
) -> dict[str, Groups]:
    """Of the label, the top driver and the batches, as far as they are categories and fit."""
    found: dict[str, Groups] = {}
    used = 0
    for name in dict.fromkeys([data.label, driver, *data.batches]):
        if name is None or name not in columns or columns[name].dtype.kind == "f":
            continue
        groups = Groups.classes(data) if name == data.label else Groups.texts(columns[name])
        if len(found) < MOST_COLUMNS and used + len(groups.names) <= MOST_COLOURS:
            # The nth name gets the nth colour, so unused names skip the colours that are taken.
            names = (*[""] * used, *(f"{name}: {each}" for each in groups.names))
            codes = np.where(groups.codes < 0, -1, groups.codes + used)
            found[name], used = Groups(codes, names, groups.rest), len(names)
    return found
