"""Whether numbers that are not negative are read counts, judged by how they behave.

Counts are scaled to each sample's total. On anything else that hides a change which many features
share, and calls the unchanged ones; leaving it out of counts mistakes depth for biology. Either
mistake matters only where the samples' levels differ between conditions, so only there does a
doubtful verdict become a question.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, fdtrc

from ..api import Array, Kind

MOST_FEATURES, MOST_SAMPLES = 4000, 250
"""A larger table is judged from a regular sample of this size."""
PANEL, GENOME = 500, 5000
"""In a panel a change can be shared by most features; in a genome it hardly is."""
SHIFT = 0.35
"""The log2 difference between conditions' levels from which scaling changes a result."""


class Judgement(NamedTuple):
    kind: Kind
    why: str
    sure: bool = True


@dataclass(frozen=True, eq=False)
class Behaviour:
    values: Array
    """Some samples × some features, none of them all zero."""
    rows: slice
    features: int
    totals: Array
    """Of a few samples, over all the features."""

    @classmethod
    def of(cls, values: Array) -> "Behaviour":
        height, width = values.shape
        rows = slice(None, None, 1 + height // MOST_SAMPLES)
        some = values[rows, :: 1 + width // MOST_FEATURES].astype(float)
        totals = np.nansum(values[:: 1 + height // 10], axis=1, dtype=float)
        return cls(some[:, np.fmax.reduce(some, axis=0) > 0], rows, width, totals)

    @cached_property
    def positive(self) -> Array:
        return self.values[self.values > 0]

    @cached_property
    def means(self) -> Array:
        return np.asarray(np.nanmean(self.values, axis=0))

    @property
    def decades(self) -> float:
        """The orders of magnitude that the features' means span."""
        return float(np.ptp(np.log10(np.quantile(self.means, [0.05, 0.95]))))

    def over_counting_noise(self, features: Array, quantile: float = 0.2) -> float | None:
        """The spread of the steadier of these features, as a multiple of what counting alone
        gives. Reads cannot fall much below 1. None if there are too few to tell."""
        freedom, means = len(self.values) - 1, self.means[features]
        if freedom * len(means) < 40:
            return None
        squares = np.nansum((self.values[:, features] - means) ** 2, axis=0)
        return float(np.quantile(squares / means, quantile) / chdtri(freedom, 1 - quantile))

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
        return np.asarray(np.nan_to_num(logs - np.nanmean(logs, axis=0)))

    def shifted_by(self, conditions: Iterable[Array]) -> bool:
        """Whether the samples' levels differ between the classes of any of these codes."""
        levels = np.median(self._changes, axis=1)
        for codes in (each[self.rows] for each in conditions):
            known, classes = (
                levels[codes >= 0],
                np.unique(codes[codes >= 0], return_inverse=True)[1],
            )
            sizes = np.bincount(classes)
            if 2 <= len(sizes) <= len(known) / 2:
                means = np.bincount(classes, known) / sizes
                between, within = means[classes].var(), (known - means[classes]).var() + 1e-12
                freedom = len(sizes) - 1, len(known) - len(sizes)
                p_value = fdtrc(*freedom, between / freedom[0] / (within / freedom[1]))
                if np.ptp(means) > SHIFT and p_value < 0.01:
                    return True
        return False

    @property
    def some_stay_level(self) -> bool:
        """Depth moves every feature with the sample's level; a change leaves some behind."""
        changes, levels = self._changes, self._changes.mean(axis=1)
        if len(levels) < 4 or not levels.any():
            return False
        slopes = levels @ changes / (levels @ levels)
        squares = ((changes - np.outer(levels, slopes)) ** 2).sum(axis=0)
        errors = np.sqrt(squares / (len(levels) - 2) / (levels @ levels))
        return bool(((slopes < 0.3) & (slopes + 2 * errors < 1)).mean() >= 0.15)


def counts_or_not(seen: Behaviour) -> Judgement:
    if not seen.positive.size or seen.positive.max() <= 1:
        return Judgement("continuous", "they lie between 0 and 1")
    whole, totals = (seen.positive % 1 == 0).mean(), seen.totals
    lower = seen.means <= max(5, np.quantile(seen.means, 0.3))
    if (seen.over_counting_noise(lower & (seen.means >= 0.5)) or 1) < 0.4:
        return Judgement("continuous", "they vary less than counted reads would")
    if seen.clipped:
        return Judgement("continuous", f"they pile up at a floor of {np.nanmin(seen.values):g}")
    if seen.positive.min() > 100 and (totals.min() > 5e9 or (seen.values == 0).mean() > 0.01):
        return Judgement("continuous", "they are far from zero where they are not missing")
    if len(totals) > 1 and np.allclose(totals, 1e6, rtol=0.005) and (np.ptp(totals) or whole < 1):
        return Judgement("continuous", "each sample adds up to a million, as TPM does")
    # Reads run down to a few in many features, and those show the noise of counting.
    counted = seen.over_counting_noise((seen.means >= 0.5) & (seen.means <= 10)) is not None
    sure = counted and (
        seen.features >= GENOME or (seen.features >= PANEL and not seen.some_stay_level)
    )
    # Estimated counts are whole wherever no read was shared out.
    return _of_whole(seen, sure) if whole > 0.3 else _of_fractions(seen, counted, sure)


def _of_whole(seen: Behaviour, sure: bool) -> Judgement:
    highest, alike = seen.positive.max(), seen.decades < 0.7
    poisson = all(
        0.8 < (seen.over_counting_noise(seen.means > 0, q) or 0) < 1.25 for q in (0.2, 0.7)
    )
    if highest <= 100 and (seen.positive > highest / 2).mean() > 0.15 and not poisson:
        return Judgement("continuous", "they fill a range that ends by 100, as percentages do")
    if seen.features < min(10, len(seen.values)):
        sure = highest <= 100 or seen.some_stay_level
        return Judgement("continuous", "too few features to be a library", sure)
    if alike and seen.positive.min() > 5 and not poisson:
        if seen.some_stay_level:
            return Judgement("continuous", "whole, but all of about one size, which reads are not")
        if seen.totals.std() < 0.1 * seen.totals.mean():
            return Judgement("continuous", "all of about one size, with even totals", False)
    return Judgement("counts", "whole numbers that vary as reads do", sure and highest > 100)


def _of_fractions(seen: Behaviour, counted: bool, sure: bool) -> Judgement:
    if seen.features < 100 or seen.decades < 0.7 or seen.positive.max() <= 100:
        return Judgement("continuous", "fractions that do not range as reads do")
    if len(seen.totals) > 1 and seen.totals.std() < 0.02 * seen.totals.mean():
        return Judgement("continuous", "the samples' totals are already even")
    if (seen.positive < 0.5).mean() > 0.05:
        return Judgement("continuous", "many are far less than one read, as in FPKM", False)
    if counted and (seen.values == 0).mean() >= 0.002:
        return Judgement("counts", "fractions down to no reads, as estimated counts are", sure)
    bright = seen.some_stay_level or np.median(seen.positive) > 50_000
    return Judgement(
        "continuous", "fractions, with none of the zeros that reads have", bool(bright)
    )
