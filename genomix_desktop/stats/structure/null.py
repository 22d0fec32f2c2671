"""Data like the user's, but without clusters.

No clusters means here: one Gaussian cloud, seen through any rising distortion of each feature.
Rotating the centred samples of such a cloud gives an equally likely one with exactly the same
covariance, however many more features there are than samples. So we take normal scores, rotate
them, and give each feature its own values back in the new order.

The rotation is drawn from triangular noise, whose peak is a little flatter than a bell's. Normal
scores are only estimates, and with Gaussian noise bounded data was called clustered too often.

A tie, such as a floor at zero, hides where in the cloud a sample was. Mid-ranks or a random order
weaken the correlations, so that the data looks more clustered than its nulls. Instead the hidden
scores are drawn from a factor model, within the interval that the tie allows.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, special, stats

from ...api import Array

FACTORS = 20
SWEEPS = 60
FEW_TIES = 0.01
"""Ties that hide less than this share of the ranks, on average, are left at their mid-ranks."""
MANY_TIES = 0.2
"""A feature has many ties if more than this share of the samples have one value."""
CHANCE_LINK = 0.05
"""The chance that any two of all the features seem to go together, if none do."""
CLEAR_GAP = 4
"""A feature has a gap if its values are this many times denser on both sides of it."""
EMPTY_STRETCH = 1 / 3
"""With no value in this much of the range, the gap counts even if the ends pile up."""


@dataclass(frozen=True, eq=False)
class Null:
    shape: Array
    """Features × directions: times an orthonormal frame, it has the normal scores' covariance."""
    ordered: Array
    """Features × samples: each feature's own values, rising."""
    even: bool = False
    """Spread the samples evenly along each component: the hardest cloud to tell from clusters."""

    @classmethod
    def of(cls, values: Array, rng: np.random.Generator) -> "Null":
        scores = latent_scores(values, rng)
        _, singular, axes = linalg.svd(scores - scores.mean(axis=0), full_matrices=False)
        shape = (axes.T * singular)[:, : len(values) - 1]
        ordered = _without_gaps(np.sort(np.ascontiguousarray(values.T), axis=1))
        return cls(shape.astype(np.float32), ordered)

    def draw(self, rng: np.random.Generator) -> Array:
        """One data set, samples × features."""
        size = self.ordered.shape[1], self.shape.shape[1]
        noise = rng.random(size, np.float32)
        if not self.even:
            noise += rng.random(size, np.float32)
        frame, triangle = linalg.qr(noise - noise.mean(axis=0), mode="economic")
        rotated = self.shape @ (frame * np.sign(np.diag(triangle))).T
        values = np.empty_like(self.ordered)
        np.put_along_axis(values, _rising_order(rotated), self.ordered, axis=1)
        return values.T

    def linked_features(self) -> Array:
        """The features whose normal scores go with another's beyond chance.

        Every null has these very correlations, so to choose by them flatters nothing. That holds
        less well for a feature with many ties, which is therefore left out.
        """
        features, samples = self.ordered.shape
        run = max(1, int(MANY_TIES * samples))
        untied = np.flatnonzero((self.ordered[:, run:] > self.ordered[:, :-run]).all(axis=1))
        unit = self.shape[untied] / np.linalg.norm(self.shape[untied], axis=1, keepdims=True)
        correlations = np.abs(unit @ unit.T)
        np.fill_diagonal(correlations, 0)
        chance = stats.beta.isf(CHANCE_LINK / (features**2 / 2), 0.5, samples / 2 - 1) ** 0.5
        return np.asarray(untied[correlations.max(axis=1, initial=0) > chance])


def _rising_order(values: Array) -> Array:
    """`argsort` of each row of single-precision values, in half the time: as doubles they have
    spare bits, in which each carries its position through a plain sort."""
    keys = values.astype(np.float32, copy=False).astype(np.float64)
    bits = keys.view(np.int64)
    bits |= np.arange(values.shape[1])
    keys.sort(axis=1)
    return bits & (2**29 - 1)


def _without_gaps(ordered: Array) -> Array:
    """Give a bell shape to each feature that shows clusters all by itself.

    Otherwise every null would have those clusters too. Values that pile up at a bound or on a
    tie keep their shape: a scale can do that to any cloud.
    """
    samples = ordered.shape[1]
    window = max(5, samples // 10)
    if samples < 5 * window:
        return ordered
    widths = ordered[:, window:] - ordered[:, :-window]
    left = np.minimum.accumulate(widths, axis=1)
    right = np.minimum.accumulate(widths[:, ::-1], axis=1)[:, ::-1]
    thins_out = (widths[:, :1] > 1.5 * left) & (widths[:, -1:] > 1.5 * right)
    # Densities from few values are noisy, so they must differ by more.
    clear = CLEAR_GAP * (1 + 7 / window)
    gap = (widths > clear * np.maximum(left, right)) & (np.minimum(left, right) > 0)
    steps = np.diff(ordered, axis=1)[:, window - 1 :]
    empty = steps > EMPTY_STRETCH * (ordered[:, -1:] - ordered[:, :1])
    split = (gap & (thins_out | empty)).any(axis=1)
    bell = special.ndtri((np.arange(samples) + 0.5) / samples)
    ordered[split] = np.outer(ordered[split].std(axis=1), bell / bell.std())
    return ordered


def latent_scores(values: Array, rng: np.random.Generator) -> Array:
    """Normal scores, with those of tied values drawn to fit the other features."""
    low = (stats.rankdata(values, "min", axis=0) - 1) / len(values)
    high = stats.rankdata(values, "max", axis=0) / len(values)
    scores: Array = special.ndtri((low + high) / 2)
    hidden = high - low - 1 / len(values)
    if hidden.mean() < FEW_TIES:
        return scores
    tied = np.nonzero(hidden > 0.5 / len(values))
    return _draw_tied(scores, tied, special.ndtri(low[tied]), special.ndtri(high[tied]), rng)


def _draw_tied(
    scores: Array, tied: tuple[Array, ...], low: Array, high: Array, rng: np.random.Generator
) -> Array:
    """Gibbs sampling of a factor model. Each factor has a prior variance, so spare ones fade."""
    rows, columns = scores.shape
    rank = min(FACTORS, columns, rows // 3 + 1)
    factors = linalg.svd(scores, full_matrices=False)[0][:, :rank] * np.sqrt(rows)
    strength = np.ones(rank)
    for _ in range(SWEEPS):
        precision = factors.T @ factors + np.diag(1 / strength)
        products = factors.T @ scores
        explained = (products * linalg.solve(precision, products)).sum(axis=0)
        left = np.maximum((scores**2).sum(axis=0) - explained, 0)
        noise = np.sqrt((left + 0.1) / rng.chisquare(rows + 1, columns))
        loadings = _gaussian(precision, products / noise, rng)
        strength = ((loadings**2).sum(axis=1) + 0.01) / rng.chisquare(columns + 1, rank)
        precision = loadings @ loadings.T + np.eye(rank)
        factors = _gaussian(precision, loadings @ (scores / noise).T, rng).T

        centre, spread = (factors @ loadings)[tied], noise[tied[1]]
        scores[tied] = spread * (
            centre + _truncated(low / spread - centre, high / spread - centre, rng)
        )
    return scores


def _gaussian(precision: Array, pull: Array, rng: np.random.Generator) -> Array:
    """For each column of `pull`, a draw with this precision around `precision⁻¹ pull`."""
    root = linalg.inv(linalg.cholesky(precision))
    return np.asarray(root @ (root.T @ pull + rng.standard_normal(pull.shape)))


def _truncated(low: Array, high: Array, rng: np.random.Generator) -> Array:
    """Standard normal draws between bounds; scipy's `truncnorm` is many times slower."""
    # The lower tail keeps its precision, so an interval in the upper one is mirrored.
    side = np.where(low > 0, -1.0, 1.0)
    first, last = special.ndtr(side * low), special.ndtr(side * high)
    shares = np.clip(first + rng.random(len(low)) * (last - first), 1e-300, 1 - 1e-16)
    return np.asarray(np.clip(side * special.ndtri(shares), low, high))
