"""A small matrix on which samples can be compared with each other, whatever their values mean."""

import numpy as np

from ..api import Array, Dataset, is_linear

MANY_FEATURES, MOST_FEATURES = 500, 4000
PRIOR_READS = 8
"""Added before the logarithm, so that the noise of a few reads does not set samples apart."""


def spaced(total: int, most: int) -> Array:
    """At most this many positions, evenly spread."""
    return np.linspace(0, total - 1, min(total, most)).astype(int)


def profiles(data: Dataset, most: int = MOST_FEATURES, rows: Array | None = None) -> Array:
    """Evenly spaced features, with amounts on a log scale. Missing values are NaN."""
    columns = spaced(len(data.features), most)
    rows = np.arange(len(data)) if rows is None else rows
    values = data.values[np.ix_(rows, columns)].astype(float)
    values[~np.isfinite(values)] = np.nan
    if data.kind == "counts":
        depth = np.maximum(np.nansum(values, axis=1, keepdims=True), 1)
        return np.asarray(np.log2(np.maximum(values, 0) / depth * np.median(depth) + PRIOR_READS))
    if data.kind == "continuous" and is_linear(values):
        return np.asarray(np.log2(values + np.quantile(values[values > 0], 0.05)))
    return np.asarray(values)


def centred(values: Array, scaled: bool = False) -> Array:
    """The features that vary, less their means. A missing value counts as the mean."""
    known = np.isfinite(values)
    means = values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    values = np.where(known, values - means, 0)
    spread = values.std(axis=0)
    varies = spread > 1e-9 * np.abs(means) + 1e-300
    return np.asarray(values[:, varies] / spread[varies] if scaled else values[:, varies])


def comparable(data: Dataset, most: int = MOST_FEATURES, rows: Array | None = None) -> Array:
    """Profiles in which no few features or extreme values decide the distance between two rows."""
    values = centred(profiles(data, most, rows))
    spreads = values.std(axis=0)
    # The flattest features of a genome hold little but noise.
    kept = spreads >= (np.median(spreads) if len(spreads) > MANY_FEATURES else 0)
    return np.asarray(np.clip(values[:, kept] / spreads[kept], -3, 3))
