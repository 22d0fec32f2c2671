"""Sample columns as batches, and as the terms of a linear model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genomix_desktop.api import Array

from ..wires import as_text

SMALLEST_BATCH = 2
"""A sample that is alone in its batch would be replaced by the mean of all."""
NEGLIGIBLE = 1e-7
"""Terms are of about unit size, so a singular value below this is rounding error."""


def rows_by_batch(column: pd.Series) -> dict[str | None, Array]:
    """Each batch's rows. Those of unknown batch are under None."""
    names = as_text(column)
    codes = pd.factorize(names, use_na_sentinel=False)[0]
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return {names[rows[0]]: rows for rows in groups if len(rows)}


def measurable_batches(column: pd.Series) -> dict[str, Array]:
    """The rows of each batch whose effect can be told from its samples' own values."""
    found = rows_by_batch(column).items()
    return {name: rows for name, rows in found if name is not None and len(rows) >= SMALLEST_BATCH}


@dataclass(frozen=True, eq=False)
class Term:
    """How one sample column becomes columns of a design matrix, centred on the training mean."""

    column: str
    levels: tuple[str, ...] | None
    """None for a number."""
    mean: Array
    spread: float = 1.0

    def encode(self, samples: pd.DataFrame) -> Array:
        """A value that is missing, or that training never saw, lies at the training mean."""
        coded = _uncentred(samples[self.column], self.levels)
        return np.asarray(np.where(np.isfinite(coded), (coded - self.mean) / self.spread, 0))


def _uncentred(column: pd.Series, levels: Sequence[str] | None) -> Array:
    if levels is None:
        return pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)[:, None]
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([places.get(text, -1) for text in as_text(column)])
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(len(levels)))


def category_term(column: pd.Series, levels: Iterable[str | None]) -> Term:
    named = tuple(level for level in levels if level is not None)
    return Term(str(column.name), named, np.nanmean(_uncentred(column, named), axis=0))


def covariate_term(column: pd.Series) -> Term:
    """A slope for numbers, and a mean for each value of anything else."""
    if pd.api.types.is_numeric_dtype(column):
        numbers = _uncentred(column, None)
        known = numbers[np.isfinite(numbers)]
        if len(np.unique(known)) > 1:
            return Term(str(column.name), None, known.mean(keepdims=True), float(known.std()))
    return category_term(column, rows_by_batch(column))


def design_matrix(terms: Sequence[Term], samples: pd.DataFrame) -> Array:
    return np.hstack([np.empty((len(samples), 0)), *(term.encode(samples) for term in terms)])


def within(design: Array, batches: Iterable[Array]) -> Array:
    """The design less each batch's mean. Rows in none of the batches become zero."""
    centred = np.zeros_like(design)
    for rows in filter(len, batches):
        centred[rows] = design[rows] - design[rows].mean(axis=0)
    return centred


def rank(design: Array) -> int:
    return int(np.linalg.matrix_rank(design, tol=NEGLIGIBLE)) if design.size else 0


def coincides(design: Array, batches: Sequence[Array]) -> bool:
    """Whether some difference that the design describes occurs only between batches."""
    return rank(within(design, batches)) < rank(within(design, [np.concatenate(batches)]))
