"""Read counts: checks, library sizes by TMM, and logarithms of counts per million.

After Robinson and Oshlack, "A scaling normalization method for differential expression analysis of
RNA-seq data". Everything goes one sample at a time, so that millions of features need no second
matrix, and a new sample is treated exactly as a training sample was.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..api import Array, Context, UserError, listing

MILLION = 1e6
RATIO_TRIM, ABUNDANCE_TRIM = 0.3, 0.05
MANY_FEATURES = 100_000
CELLS_AT_ONCE = 2**16
LARGEST_LOGARITHM = 25
"""No gene has 2^25 reads, and a real library has some gene with more than 25."""


def feature_blocks(values: Array) -> list[slice]:
    """For work on all samples at once, without a second matrix of the whole size."""
    width = CELLS_AT_ONCE // len(values) + 1
    return [slice(start, start + width) for start in range(0, values.shape[1], width)]


def library_sizes(counts: Array, ids: Sequence[object] | Array | None = None) -> Array:
    """Each sample's total. Refuses what cannot be counts, naming the samples."""
    sizes = counts.sum(axis=1, dtype=float)

    def named(wrong: Array) -> str:
        rows = np.flatnonzero(wrong)
        if ids is None:
            return f"sample {listing(rows + 1)} of the {len(counts):,} to predict"
        return listing(np.asarray(ids)[rows])

    if (negative := counts.min(axis=1) < 0).any():
        raise UserError(
            f"Counts cannot be negative, but there are negative values in {named(negative)}. "
            "If the data is already normalised, load it as continuous values."
        )
    if (empty := sizes == 0).any():
        raise UserError(
            f"There are no reads at all in {named(empty)}, so nothing can be compared. "
            "Leave such samples out, or keep more features."
        )
    return np.asarray(sizes)


def refuse_logarithms(counts: Array) -> None:
    """Estimated counts may be fractional, but not all small as well."""
    if counts.max() > LARGEST_LOGARITHM:
        return
    read = counts[:3][counts[:3] > 0]
    if len(read) and (read % 1 > 0).mean() > 0.5:
        raise UserError(
            f"These values look already logged or scaled: they are fractions, and the largest is "
            f"{counts.max():.3g}. Load the raw counts, or load this table as continuous values."
        )


@dataclass(frozen=True, eq=False)
class Tmm:
    """The trimmed mean of M-values, against a reference that the training samples supply."""

    reference: Array
    scale: float
    """Makes the training factors' geometric mean 1."""
    factors: Array
    sizes: Array
    """The training samples' effective library sizes: total × factor."""

    @classmethod
    def of(cls, counts: Array, totals: Array, context: Context | None = None) -> "Tmm":
        context = context or Context()
        reference = counts[_typical_sample(counts, totals, context)].astype(float)
        each = context.threads(partial(_factor, reference=reference), counts, counts.size)
        factors = np.fromiter(each, float)
        scale = float(np.exp(np.log(factors).mean()))
        return cls(reference, scale, factors / scale, totals * factors / scale)

    def sizes_of(self, counts: Array, totals: Array) -> Array:
        """The effective library sizes of other samples."""
        factors = np.array([_factor(sample, self.reference) for sample in counts])
        return np.asarray(totals * factors / self.scale)


def _typical_sample(counts: Array, totals: Array, context: Context) -> int:
    unread = int(np.count_nonzero(~counts.any(axis=0)))
    quartiles = context.threads(partial(_upper_quartile, unread=unread), counts, counts.size)
    upper = np.fromiter(quartiles, float) / totals
    if np.median(upper) == 0:
        # In sparse data the quartile says nothing: take the sample that covers most features.
        return int(np.argmax([np.sqrt(sample).sum() for sample in counts]))
    return int(np.argmin(np.abs(upper - upper.mean())))


def _upper_quartile(sample: Array, unread: int) -> float:
    """Among the features that some sample has read. The others are the lowest here too."""
    place, beyond = divmod(unread + 0.75 * (len(sample) - unread - 1), 1)
    top = np.partition(sample, int(place))[int(place) :]
    return float(top[0] + beyond * (top[1:].min() - top[0]) if beyond else top[0])


def _factor(sample: Array, reference: Array) -> float:
    total, reference_total = sample.sum(dtype=float), reference.sum()
    ours, theirs, times = _pairs(sample, reference)
    share, reference_share = ours / total, theirs / reference_total
    ratio = np.log2(share / reference_share)
    if not len(times) or np.abs(ratio).max() < 1e-6:
        return 1.0
    abundance = np.log2(share) + np.log2(reference_share)
    middle = _middle(ratio, times, RATIO_TRIM) & _middle(abundance, times, ABUNDANCE_TRIM)
    kept = np.flatnonzero(middle)
    variance = 1 / ours[kept] - 1 / total + 1 / theirs[kept] - 1 / reference_total
    if not len(kept) or variance.min() <= 0:
        return 1.0
    weights = times[kept] / variance
    return float(2 ** (ratio[kept] @ weights / weights.sum()))


def _pairs(sample: Array, reference: Array) -> tuple[Array, Array, Array]:
    """The counts of the features that both have read, and how many features each pair stands for.

    Millions of windows hold only some thousands of different pairs of whole numbers.
    """
    ours, theirs, times = sample, reference, np.broadcast_to(1, len(sample))
    if len(sample) > MANY_FEATURES and is_whole(sample) and is_whole(reference):
        base = reference.max() + 1
        keys, times = np.unique(sample * base + reference, return_counts=True)
        ours, theirs = np.divmod(keys, base)
    both = np.flatnonzero((ours > 0) & (theirs > 0))
    return ours[both].astype(float), theirs[both].astype(float), times[both]


def is_whole(counts: Array) -> bool:
    return bool((np.rint(counts) == counts).all())


def _middle(values: Array, times: Array, trim: float) -> Array:
    """The values whose average rank survives trimming this share from each end."""
    every = values.repeat(times)
    cut = int(len(every) * trim)
    every.partition(cut)
    low = every[cut]
    every[cut:].partition(-cut - 1)
    high = every[-cut - 1]

    def rank(value: float) -> float:
        return float(np.count_nonzero(every < value) + np.count_nonzero(every <= value) + 1) / 2

    above = values >= low if rank(low) >= cut + 1 else values > low
    below = values <= high if rank(high) <= len(every) - cut else values < high
    return np.asarray(above & below)


def log_cpm(counts: Array, size: Array | float, mean_size: float, prior: float = 2) -> Array:
    """log2 counts per million, with a prior count in proportion to the library's size."""
    added = prior * np.asarray(size) / mean_size
    return np.asarray(np.log2((counts + added) * (MILLION / (size + 2 * added))))


def voom_log_cpm(counts: Array, size: Array | float) -> Array:
    """voom's expression values. Unlike its weights, they do not depend on the classes."""
    return np.asarray(np.log2((counts + 0.5) * (MILLION / (np.asarray(size) + 1))))


def thinned(counts: Array, share: float, seed: int) -> Array:
    """One library as if only this share of its reads had been sequenced.

    The draw follows from the counts, so that a sample is thinned alike wherever it turns up.
    """
    if share >= 1:
        return counts
    reads = np.rint(counts).astype(np.int64)
    return np.random.default_rng([seed, zlib.crc32(reads.data)]).binomial(reads, share)
