"""Finds the column of subjects by its structure, whatever it is called.

Subjects are many small levels whose samples resemble each other: inside the classes, or across
them as pairs.
"""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from ..api import NUMBERS, Array, Dataset
from ..stats.resemblance import are_design_cells, distances_within_classes, levels_resemble
from ..stats.sketch import comparable
from .vocabulary import CLASS_WORD, QUANTITY_WORD, meaning

FEWEST_SHARED = 3
FEWEST_IF_TITLED_AS_CLASSES = 8
MOST_COMPARED = 400
_CONDITION = re.compile(r"(?i)tissue|organ|diet|drug|compound|genotype|strain|therapy")
_AMOUNT = re.compile(
    r"(?i)-?\d+[.,]\d+|(day|week|month|year|hour)[ _]?\d+"
    r"|[\d.,]+ ?(%|h|hrs?|hours?|min|d|days?|wk?|weeks?|months?|y|yrs?|years?"
    r"|[mnuµμ]?(m|g|mol)(/\w+)?)"
)


def subject_column(data: Dataset, columns: Mapping[str, pd.Series]) -> str | None:
    """Of these columns of text, the one with the fewest subjects, which keeps most together."""
    if data.kind not in NUMBERS:
        return None

    @cache
    def distances(rows: tuple[int, ...]) -> Array:
        places = np.array(rows)
        return distances_within_classes(comparable(data, 2000, places), data.y[places])

    for name in sorted(columns, key=lambda name: columns[name].nunique()):
        column = columns[name]
        levels = np.asarray(column.factorize(sort=True)[0])
        if not _many_small(name, levels, data.y) or _is_quantity(name, column):
            continue
        if are_design_cells(levels, data.samples.drop(columns=name, errors="ignore"), fewest=2):
            continue
        # Whole subjects, and those that have several samples first.
        rows = np.sort(np.lexsort((levels, _sizes(levels) < 2))[:MOST_COMPARED])
        apart = distances(tuple(rows.tolist()))
        if levels_resemble(apart, levels[rows], data.y[rows]) and not _trends(
            apart, column.iloc[rows]
        ):
            return name
    return None


def are_pairs(subjects: pd.Series, y: Array) -> bool:
    """Whether most subjects with several samples have them in several classes."""
    classes = pd.Series(y).groupby(subjects.to_numpy()).agg(["nunique", "size"]).query("size > 1")
    return bool((classes["nunique"] > 1).mean() > 0.5)


def _sizes(levels: Array) -> Array:
    return np.where(levels < 0, 0, np.bincount(levels + 1)[levels + 1])


def _many_small(name: str, levels: Array, y: Array) -> bool:
    sizes = np.bincount(levels[levels >= 0])
    titled = (
        meaning(name) in ("label", "grouping") or CLASS_WORD.search(name) or _CONDITION.search(name)
    )
    fewest = FEWEST_IF_TITLED_AS_CLASSES if titled else FEWEST_SHARED
    if (sizes > 1).sum() < fewest or 3 * sizes.max() > len(levels):
        return False
    small, known = bool(np.median(sizes) <= len(sizes)), (levels >= 0) & (y >= 0)
    if not known.any():
        return small and len(sizes) > 4
    classes, _ = cells = np.unique([y[known], levels[known]], axis=1)
    if cells.shape[1] > 1.1 * len(sizes):
        return small
    return bool(np.unique(classes, return_counts=True)[1].min() > 1 and (small or len(sizes) > 5))


def _is_quantity(name: str, column: pd.Series) -> bool:
    amounts = np.mean([bool(_AMOUNT.fullmatch(cell)) for cell in column.dropna().unique()[:200]])
    return bool(QUANTITY_WORD.search(name) or meaning(name) == "time" or amounts > 0.5)


def _trends(distances: Array, column: pd.Series) -> bool:
    """Whether neighbouring numbers resemble each other too, as doses do and subjects do not."""
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.count() < column.count():
        return False
    ranks = numbers.rank(method="dense").to_numpy()
    steps = np.abs(ranks[:, None] - ranks)
    np.fill_diagonal(steps, np.nan)
    same, near, far = (distances[at].mean() for at in (steps == 0, steps == 1, steps > 1))
    return bool(far - near > 0.5 * (far - same))
