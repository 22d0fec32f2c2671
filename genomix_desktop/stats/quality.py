"""Which samples failed, judged from the values alone and never from an outcome.

A failed sample holds no usable measurement: it is nearly empty, or it lacks the pattern of high and
low features that all the others share. One that is merely far from the rest may be the finding.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..api import NUMBERS, Array, Dataset
from .sketch import centred, profiles

FEWEST_SAMPLES = 4
FEWEST_FEATURES = 50
"""With fewer, one sample's pattern says too little."""
MOST_CELLS = 2_000_000
SHALLOW = 0.1
"""A library failed under this share of the lower quartile of all libraries."""
MANY_SHALLOW, NEARLY_EMPTY = 0.1, 0.02
"""Beyond this share, shallow libraries are a run of their own, and fail only under this depth."""
ENOUGH_READS = 2_000_000
"""A library of this size is usable, however deep the others are."""
MOSTLY_MISSING = 0.25
"""A sample failed with under this share of the lower quartile's measured values."""
SHARED_PATTERN = 0.6
"""Where the typical correlation is lower, as in z-scores, a scrambled sample cannot be seen."""
LOST_PATTERN = 0.4
"""A sample failed under this share of the typical correlation."""
MOST_FAILED = 0.25
"""More samples than this share are a kind of sample, and no accident."""
OUTLYING = 6
"""A sample is unusual this many robust deviations beyond the usual distance."""


@dataclass(frozen=True, eq=False)
class Quality:
    """Each array has a value for each sample."""

    depth: Array | None
    """Of counts, the library size."""
    detected: Array
    """How many features have a value; for counts, a read."""
    correlation: Array
    """With the median sample."""
    flags: Array
    """Why the sample failed; empty if it is sound."""
    profiles: Array

    @cached_property
    def unusual(self) -> Array:
        """Whether it is sound, but far from all the others."""
        return np.asarray(outlying(centred(self.profiles, scaled=True)) & (self.flags == ""))


def can_fail(data: Dataset) -> bool:
    """Whether there are enough samples and features to tell a failed sample from the rest."""
    return (
        data.kind in NUMBERS
        and len(data) >= FEWEST_SAMPLES
        and len(data.features) >= FEWEST_FEATURES
    )


def sample_quality(data: Dataset, reference: Array | slice = slice(None)) -> Quality | None:
    """Every sample against the `reference` rows. None where that cannot be judged."""
    if data.kind not in NUMBERS or len(data.values[reference, :1]) < FEWEST_SAMPLES:
        return None
    values = profiles(data, max(FEWEST_FEATURES, min(4000, MOST_CELLS // len(data))))
    depth, detected = _coverage(data)
    correlation = _correlation(values, reference)
    flags = np.full(len(data), "", object)

    def flag(failed: Array, why: str, *facts: Array) -> None:
        if failed[reference].mean() <= MOST_FAILED:
            for row in np.flatnonzero(failed & (flags == "")):
                flags[row] = why.format(*(fact[row] for fact in facts))

    def usual(measure: Array) -> float:
        return float(np.quantile(measure[reference], 0.25, method="higher"))

    if values.shape[1] >= FEWEST_FEATURES:
        if depth is not None:
            few = depth < min(SHALLOW * usual(depth), ENOUGH_READS)
            if few[reference].sum() > max(2, MANY_SHALLOW * len(depth[reference])):
                few &= depth < NEARLY_EMPTY * usual(depth)
            flag(few, f"only {{:,.0f}} reads; typically {np.median(depth[reference]):,.0f}", depth)
        else:
            few = detected < MOSTLY_MISSING * usual(detected)
            flag(few, f"only {{:,}} of {len(data.features):,} values were measured", detected)
        constant = ~(np.fmax.reduce(data.values, axis=1) > np.fmin.reduce(data.values, axis=1))
        flag(constant & (data.kind == "continuous"), "all its values are the same")
        if (typical := np.median(correlation[reference])) >= SHARED_PATTERN:
            lost = correlation < LOST_PATTERN * typical
            lost[lost] = _alone(values, np.flatnonzero(lost), 0.8 * typical)
            why = f"unlike any other sample: correlation {{:.2f}}; typically {typical:.2f}"
            flag(lost, why, correlation)
    return Quality(depth, detected, correlation, flags.astype(str), values)


def outlying(values: Array) -> Array:
    """Whether each row of a finite matrix lies far beyond the usual distance from the middle."""
    distance = np.log(np.linalg.norm(values - np.median(values, axis=0), axis=1) + 1e-9)
    usual = np.median(distance)
    deviation = max(1.4826 * float(np.median(np.abs(distance - usual))), 0.1)
    return np.asarray(distance > usual + OUTLYING * deviation)


def _coverage(data: Dataset) -> tuple[Array | None, Array]:
    """One sample at a time, so that a large matrix needs no second one."""
    if data.kind == "counts":
        add = np.nansum if data.has_missing else np.sum
        detected = [np.count_nonzero(row > 0) for row in data.values]
        return np.asarray(add(data.values, axis=1, dtype=float)), np.array(detected)
    if not data.has_missing:
        return None, np.full(len(data), len(data.features))
    return None, np.array([np.count_nonzero(np.isfinite(row)) for row in data.values])


def _patterns(values: Array) -> Array:
    """Rows whose products are their correlations."""
    known = np.isfinite(values)
    means = values.sum(axis=1, where=known) / np.maximum(known.sum(axis=1), 1)
    values = np.where(known, values - means[:, None], 0)
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-300))


def _correlation(values: Array, reference: Array | slice) -> Array:
    """With the median of the reference rows, over the features that each sample has."""
    ordered, known = np.sort(values[reference], axis=0), np.isfinite(values[reference]).sum(axis=0)
    median = ordered[known // 2, np.arange(values.shape[1])]
    both = np.isfinite(values) & np.isfinite(median)
    own, typical = (_patterns(np.where(both, each, np.nan)) for each in (values, median))
    return np.asarray(np.einsum("ij,ij->i", own, typical))


def _alone(values: Array, rows: Array, alike: float) -> Array:
    """Samples of a rare tissue are unlike the median too, but they resemble each other."""
    patterns = _patterns(values)
    correlations = patterns[rows] @ patterns.T
    correlations[np.arange(len(rows)), rows] = -1
    return np.asarray(correlations.max(axis=1) < alike)
