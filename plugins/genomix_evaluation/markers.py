"""Marker features of a partition, ranked by effect size.

There are no p-values here: clusters are made to differ in these very features, so any test of the
difference would be circular. Noise (-1) is left out of everything.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genomix_desktop.api import Array
from genomix_desktop.stats import bootstrap_weights, centred_blocks

LARGEST_EFFECT = 100.0
"""What stands for the effect of a feature that is constant inside a cluster and outside it."""


@dataclass(frozen=True, eq=False)
class Markers:
    clusters: Array
    """The codes of the clusters that have samples: one for each row of `effects`."""
    shares: Array
    """For each feature, the share of its variance that lies between clusters (η²)."""
    effects: Array
    """Clusters × features: Cohen's d of the cluster against all the others. Above 0 is higher."""

    @cached_property
    def order(self) -> Array:
        """The features, strongest first."""
        return np.argsort(-self.shares, kind="stable")

    def of_each(self, most: int) -> Array:
        """Clusters × `most`: the features that set each cluster furthest apart, either way."""
        return np.argsort(-np.abs(self.effects), axis=1, kind="stable")[:, :most]


def rank_markers(values: Array, clusters: Array) -> Markers:
    codes, member = _members(clusters)
    sizes = member.sum(axis=1, keepdims=True)
    everyone = sizes.sum()
    others = np.maximum(everyone - sizes, 1)
    shares, effects = [], []
    for block in centred_blocks(values, clusters >= 0):
        sums, total = member @ block, np.einsum("ij,ij->j", block, block)
        shares.append(_share((sums**2 / sizes).sum(axis=0), total))
        gap = sums / sizes + sums / others
        within = np.maximum(total - gap * sums, 0) / max(everyone - 2, 1)
        effects.append(gap / np.maximum(np.sqrt(within), np.abs(gap) / LARGEST_EFFECT + 1e-300))
    return Markers(codes, np.concatenate(shares), np.hstack(effects))


def marker_stability(
    values: Array,
    clusters: Array,
    group_ids: Array,
    top: int,
    rng: np.random.Generator,
    bootstraps: int = 100,
) -> Array:
    """For each feature, the share of bootstraps in which it is among the `top` strongest.

    Groups of related samples are redrawn inside their clusters, so this doubts the ranking, not
    the clusters.
    """
    groups = [np.flatnonzero(row) for row in _members(clusters)[1]]
    draws = [bootstrap_weights(group_ids[clusters >= 0][rows], bootstraps, rng) for rows in groups]
    everyone, start = sum(weights.sum(axis=1, keepdims=True) for weights in draws), 0
    best, holders = np.empty((bootstraps, 0)), np.empty((bootstraps, 0), int)
    for block in centred_blocks(values, clusters >= 0, bootstraps):
        between, sums, squares = np.zeros((3, bootstraps, block.shape[1]))
        for rows, weights in zip(groups, draws, strict=True):
            own = weights @ block[rows]
            between += own**2 / weights.sum(axis=1, keepdims=True)
            sums += own
            squares += weights @ block[rows] ** 2
        shares = _share(between - sums**2 / everyone, squares - sums**2 / everyone)
        numbers = np.broadcast_to(start + np.arange(block.shape[1]), shares.shape)
        best, holders = np.hstack([best, shares]), np.hstack([holders, numbers])
        kept = np.argpartition(-best, min(top, best.shape[1]) - 1, axis=1)[:, :top]
        best, holders = (np.take_along_axis(each, kept, axis=1) for each in (best, holders))
        start += block.shape[1]
    return np.asarray(np.bincount(holders[best > 0], minlength=values.shape[1]) / bootstraps)


def _members(clusters: Array) -> tuple[Array, Array]:
    inside = clusters[clusters >= 0]
    codes = np.unique(inside)
    return codes, (codes[:, None] == inside).astype(float)


def _share(between: Array, total: Array) -> Array:
    varies = total > 1e-12 * np.abs(between).clip(1e-280)
    return np.asarray(np.where(varies, between / np.where(varies, total, 1), 0).clip(0, 1))
