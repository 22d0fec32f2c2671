"""Whether numbers that are not negative are read counts, judged by how they behave.

Counts are scaled to each sample's total. On anything else that hides a change which many features
share, and calls the unchanged ones; leaving it out of counts mistakes depth for biology. So where
the signs are mixed and the scaling would matter, there is no verdict.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtr

from ..api import Array, Kind

MOST_FEATURES, MOST_SAMPLES = 4000, 250
"""A larger table is judged from a regular sample of this size."""
PANEL = 500
"""With fewer features, a change can be shared by most of them."""
FEW_READS = 5
UNEVEN = 0.15
"""The spread of the samples' log2 levels above which scaling them changes a result."""


@dataclass(frozen=True, eq=False)
class _Behaviour:
    values: Array
    """Samples × features, none of them all zero."""

    @cached_property
    def positive(self) -> Array:
        return self.values[self.values > 0]

    @cached_property
    def means(self) -> Array:
        return np.asarray(np.nanmean(self.values, axis=0))

    @cached_property
    def dispersions(self) -> Array:
        """Variance over mean: 1 for counting noise alone, and more with biology."""
        squares = np.nansum((self.values - self.means) ** 2, axis=0)
        return np.asarray(squares / self.means / max(1, len(self.values) - 1))

    @property
    def decades(self) -> float:
        """The orders of magnitude that the features' means span."""
        return float(np.ptp(np.log10(np.quantile(self.means, [0.05, 0.95]))))

    @property
    def reaches_few_reads(self) -> bool:
        """Whether there are values of a few reads, as any real library has."""
        return bool((self.positive <= FEW_READS).mean() >= 0.002)

    @property
    def steadier_than_counting(self) -> bool:
        freedom = len(self.values) - 1
        low = (self.means >= 1) & (self.means <= np.median(self.means[self.means >= 1]))
        steady = chdtr(freedom, freedom * self.dispersions[low]) < 0.001
        return bool(steady.sum() >= max(3, 0.2 * low.sum()))

    @property
    def clipped(self) -> bool:
        """Arrays are often floored at a background level, where their values then pile up."""
        floor = np.nanmin(self.values)
        piled, above = (self.values == floor).sum(), (self.values <= floor + 1).sum()
        return bool(floor > 1 and piled > max(20, 0.02 * self.values.size, 0.75 * above))

    @cached_property
    def _changes(self) -> Array:
        """The log2 of each value over its feature's usual one, where there are enough to tell."""
        logs = np.log2(self.values[:, self.means >= min(20, np.median(self.means))] + 0.5)
        changes = np.nan_to_num(logs - np.nanmean(logs, axis=0))
        return np.asarray(changes[np.nanmax(self.values, axis=1) > 0])

    @property
    def uneven(self) -> bool:
        """Whether the samples lie at different levels, beyond what their noise gives."""
        noise = self._changes.std(axis=1).mean() / np.sqrt(self._changes.shape[1])
        return bool(self._changes.mean(axis=1).std() > max(UNEVEN, 2 * noise))

    @property
    def some_stay_level(self) -> bool:
        """Depth moves every feature with the sample's level; a change leaves some behind."""
        changes, levels = self._changes, self._changes.mean(axis=1)
        if len(levels) < 4 or not levels.any():
            return False
        slopes = levels @ changes / (levels @ levels)
        squares = ((changes - np.outer(levels, slopes)) ** 2).sum(axis=0)
        errors = np.sqrt(squares / (len(levels) - 2) / (levels @ levels))
        return bool(((slopes < 0.3) & (slopes + 3 * errors < 1)).mean() >= 0.15)


def counts_or_not(values: Array) -> tuple[Kind | None, str]:
    """`counts` or `continuous`, with the reason; or None, with what speaks for each."""
    rows, columns = values.shape
    some = values[:: 1 + rows // MOST_SAMPLES, :: 1 + columns // MOST_FEATURES].astype(float)
    seen = _Behaviour(some[:, np.fmax.reduce(some, axis=0) > 0])
    if not seen.positive.size or seen.positive.max() <= 1:
        return "continuous", "they lie between 0 and 1"
    whole = (seen.positive % 1 == 0).mean()
    if rows > 1 and (seen.means >= 1).any() and seen.steadier_than_counting:
        return "continuous", "they vary less than counted reads would"
    if seen.clipped:
        return "continuous", f"they pile up at a floor of {np.nanmin(some):g}"
    totals = np.nansum(values[:: 1 + rows // 10], axis=1, dtype=float)
    if rows > 1 and np.allclose(totals, 1e6, rtol=0.005) and (np.ptp(totals) or whole < 1):
        return "continuous", "each sample adds up to a million, as TPM does"
    if columns < min(10, rows):
        return "continuous", "too few features to be a sequencing library"
    # Estimated counts are whole wherever no read was shared out.
    return _of_whole(seen, columns) if whole > 0.3 else _of_fractions(seen, columns, totals)


def _of_whole(seen: _Behaviour, features: int) -> tuple[Kind | None, str]:
    poisson = len(seen.values) > 1 and 0.75 < np.median(seen.dispersions) < 1.2
    highest = seen.positive.max()
    if highest <= 100 and (seen.positive > highest / 2).mean() > 0.15 and not poisson:
        return "continuous", "they fill a range that ends by 100, as percentages and scores do"
    partial = seen.uneven and seen.some_stay_level
    library = seen.reaches_few_reads and (seen.decades >= 1 or np.median(seen.positive) <= 20)
    if library and not (partial and features < PANEL):
        return "counts", "whole numbers from a few reads upwards, which vary as reads do"
    if seen.decades < 0.7 and (
        partial or not (seen.uneven or poisson or np.nanmin(seen.values) <= 1)
    ):
        return "continuous", "whole numbers, but all of about one size, which reads are not"
    if seen.uneven and features < PANEL:
        return None, "they are whole, but the samples' totals could differ by depth or by biology"
    return "counts", "whole numbers that vary as reads do"


def _of_fractions(seen: _Behaviour, features: int, totals: Array) -> tuple[Kind | None, str]:
    if (seen.positive < 0.5).mean() > 0.05:
        return "continuous", "many are far less than one read, as in TPM and FPKM"
    if features < 100 or seen.decades < 0.7 or seen.positive.max() <= 100:
        return "continuous", "fractions that do not range as reads do"
    if len(totals) > 1 and totals.std() < 0.02 * totals.mean():
        return "continuous", "the samples' totals are already even"
    if seen.reaches_few_reads and (seen.values == 0).mean() >= 0.002:
        return "counts", "fractions that run down to no reads, as estimated counts do"
    if seen.uneven and not seen.some_stay_level and np.median(seen.positive) < 50_000:
        return None, "they are fractions, but each sample has a level of its own, as with depth"
    return "continuous", "fractions, with none of the zeros that reads have"
