"""The effect of one batch column: measured on the training samples, and taken out of any.

A value is modelled as its batch's level, plus the protected terms, plus a residual. Correcting it
swaps the batch's level for a common one; ComBat also rescales the residual.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from genomix_desktop.api import Array, Context

from .combat import shrunken_means, shrunken_means_and_variances
from .design import NEGLIGIBLE, Term, design_matrix, measurable_batches, rows_by_batch, within

CELLS_AT_ONCE = 250_000
FEWEST_FOR_PRIORS = 3
"""With fewer features, ComBat has nothing to compare a feature with, and only moves the means."""


@dataclass(frozen=True, eq=False)
class Moments:
    """One batch's values less the protected terms, summed up for each feature."""

    size: int
    means: Array
    squares: Array
    """The sum of squares about the mean."""
    varies: Array
    """False where the values are all the same."""


@dataclass(frozen=True, eq=False)
class Effect:
    """What one batch does to each feature."""

    level: Array
    scale: Array | None = None


@dataclass(frozen=True, eq=False)
class Target:
    """What every batch is made to look like."""

    method: str
    level: Array
    spread: Array
    """The residuals' standard deviation; 0 for a feature of which only the mean is to be moved."""

    def effect_of(self, batch: Moments) -> Effect:
        usable = (self.spread > 0) & batch.varies & (batch.squares > 0)
        if self.method == "linear" or usable.sum() < FEWEST_FOR_PRIORS:
            return Effect(batch.means)
        spread = self.spread[usable]
        means = (batch.means - self.level)[usable] / spread
        if self.method == "combat_mean_only":
            means, scale = shrunken_means(means), None
        else:
            variances = batch.squares[usable] / (batch.size - 1) / spread**2
            means, variances = shrunken_means_and_variances(means, variances, batch.size)
            scale = np.ones(len(usable))
            scale[usable] = np.sqrt(variances)
        level = batch.means.copy()
        level[usable] = self.level[usable] + means * spread
        return Effect(level, scale)


@dataclass(frozen=True, eq=False)
class Correction:
    column: str
    terms: tuple[Term, ...]
    """The protected columns that are known of a held-out sample too."""
    slopes: Array
    """One row for each column of their design matrix."""
    target: Target
    effects: Mapping[str | None, Effect | None]
    """By the batches that training saw. None leaves a batch as it is."""

    def apply(self, values: Array, samples: pd.DataFrame, smallest_new_batch: int | None) -> None:
        """Correct the values in place."""
        design = design_matrix(self.terms, samples)
        for name, rows in rows_by_batch(samples[self.column]).items():
            effect = self.effects.get(name)
            if name not in self.effects and len(rows) >= (smallest_new_batch or np.inf):
                effect = self.target.effect_of(_moments(values, rows, design, self.slopes))
            if effect is not None:
                self._remove(effect, values, rows, design)

    def _remove(self, effect: Effect, values: Array, rows: Array, design: Array) -> None:
        for part in _blocks(len(rows), values.shape[1]):
            block = values[rows, part] - effect.level[part]
            if effect.scale is not None:
                protected = design[rows] @ self.slopes[:, part] if len(self.slopes) else 0
                block -= protected
                block /= effect.scale[part]
                block += protected
            block += self.target.level[part]
            values[rows, part] = block


def fit_correction(
    values: Array,
    samples: pd.DataFrame,
    column: str,
    terms: Sequence[Term],
    outcome: Array,
    method: str,
    reference: str,
    context: Context,
) -> Correction:
    """`outcome` is a design matrix that is allowed for here, and never when correcting."""
    batches = measurable_batches(samples[column])
    design = np.hstack([design_matrix(terms, samples), outcome])
    slopes = _slopes(values, within(design, batches.values()))
    moments = {}
    for name, rows in batches.items():
        context.check()
        moments[name] = _moments(values, rows, design, slopes)
    if len(batches) == 1:
        reference = next(iter(batches))
    pooled = [moments[reference]] if reference in moments else list(moments.values())
    target = _target(method, pooled, np.all([each.varies for each in moments.values()], axis=0))
    effects: dict[str | None, Effect | None] = {
        name: None if name == reference else target.effect_of(moments.pop(name)) for name in batches
    }
    known_slopes = slopes[: len(slopes) - outcome.shape[1]]
    return Correction(column, tuple(terms), known_slopes, target, effects)


def _target(method: str, batches: Sequence[Moments], varies: Array) -> Target:
    # limma weighs the batches equally, and ComBat the samples.
    weights = [1 if method == "linear" else batch.size for batch in batches]
    first = batches[0].means
    offset = sum(w * (batch.means - first) for w, batch in zip(weights, batches, strict=True))
    variance = sum(batch.squares for batch in batches) / sum(batch.size for batch in batches)
    return Target(method, first + offset / sum(weights), np.sqrt(variance) * varies)


def _slopes(values: Array, design: Array) -> Array:
    """Least squares within the batches. What varies only between them counts as batch effect."""
    slopes = np.zeros((design.shape[1], values.shape[1]))
    if design.size:
        inverse = linalg.pinv(design, atol=NEGLIGIBLE)
        for part in _blocks(*values.shape):
            slopes[:, part] = inverse @ (values[:, part] - values[0, part].astype(float))
    return slopes


def _moments(values: Array, rows: Array, design: Array, slopes: Array) -> Moments:
    width = values.shape[1]
    means, squares, varies = np.empty(width), np.empty(width), np.empty(width, bool)
    for part in _blocks(len(rows), width):
        # Measured from one sample, a constant feature stays exactly constant. Rounding errors
        # that differ by batch would be a batch effect to any later step that scales.
        first = values[rows[0], part].astype(float)
        block = values[rows, part] - first
        varies[part] = block.any(axis=0)
        if len(slopes):
            block -= design[rows] @ slopes[:, part]
        offset = block.mean(axis=0)
        block -= offset
        means[part], squares[part] = first + offset, np.einsum("ij,ij->j", block, block)
    return Moments(len(rows), means, squares, varies)


def _blocks(height: int, width: int) -> Iterator[slice]:
    """A few features at a time, so that millions of them need no copy in double precision."""
    step = max(1, CELLS_AT_ONCE // height)
    return (slice(start, start + step) for start in range(0, width, step))
