"""What a member's clusters vote for.

Cluster numbers are arbitrary, so each cluster gets a ballot over the groups of a common reference,
from its overlap with them on the training rows. Noise gets an empty ballot.
"""

import numpy as np
from numba import njit

from genomix_desktop.api import Array
from genomix_desktop.stats import cross_table, match_clusters

GRAIN = 2.0**20
"""Votes are whole multiples of its inverse, so that a tally is exact in any order."""


def ballots(clusters: Array, reference: Array, shape: tuple[int, int], voting: str) -> Array:
    """Of `shape` (clusters, groups), one row a cluster and a last, empty row for noise.

    A shared vote follows the Ochiai coefficient, overlap / √(cluster size × group size). By overlap
    alone, a large group would outvote a small one wherever they share a cluster.
    """
    both = (clusters >= 0) & (reference >= 0)
    overlap = cross_table(clusters[both], reference[both], (shape[0] + 1, shape[1]))
    if voting == "majority":
        weights, met = np.zeros(overlap.shape), np.flatnonzero(overlap.any(axis=1))
        weights[met, match_clusters(clusters, reference)[met]] = 1
        return weights
    weights = overlap / np.sqrt(np.bincount(reference + 1, minlength=shape[1] + 1)[1:].clip(1))
    return np.asarray(np.round(GRAIN * weights / weights.sum(axis=1)[:, None].clip(1e-12)) / GRAIN)


@njit(nogil=True, cache=True)
def winners_with(tally: Array, clusters: Array, votes: Array, winners: Array) -> None:
    """Fill `winners` with what `consensus.plurality` would give if one more member voted."""
    for row in range(len(tally)):
        best, most = -1, 0.0
        for group in range(tally.shape[1]):
            total = tally[row, group] + votes[clusters[row], group]
            if total > most:
                best, most = group, total
        winners[row] = best
