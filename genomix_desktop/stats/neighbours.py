"""Distances between samples, and placing new ones by their nearest neighbours."""

import numpy as np
from scipy.spatial import KDTree

from ..api import Array

NEIGHBOURS = 5
TREE_UP_TO = 10
"""With more features than this, a k-d tree is slower than measuring every distance."""
_DISTANCES_AT_ONCE = 2**22


def squared_distances(first: Array, second: Array) -> Array:
    """From each row of `first` to each row of `second`, in a single array of that shape."""
    # Far from the origin, the products below would round the distances away.
    shift = second.mean(axis=0, dtype=float)
    first, second = first - shift, second - shift
    squared: Array = first @ (-2 * second.T)
    squared += np.einsum("ij,ij->i", first, first)[:, None]
    squared += np.einsum("ij,ij->i", second, second)
    np.maximum(squared, 0, out=squared)
    return squared


def nearest_neighbours(known: Array, new: Array, neighbours: int = NEIGHBOURS) -> Array:
    """For each new row, the positions of the closest known rows, closest first."""
    neighbours = min(neighbours, len(known))
    if known.shape[1] <= TREE_UP_TO:
        return np.asarray(KDTree(known).query(new, range(1, neighbours + 1))[1])
    found = np.empty((len(new), neighbours), int)
    rows = max(256, _DISTANCES_AT_ONCE // len(known))
    for start in range(0, len(new), rows):
        squared = squared_distances(new[start : start + rows], known)
        closest = np.argpartition(squared, neighbours - 1, axis=1)[:, :neighbours]
        order = np.take_along_axis(squared, closest, axis=1).argsort(axis=1, kind="stable")
        found[start : start + rows] = np.take_along_axis(closest, order, axis=1)
    return found


def neighbour_vote(clusters: Array, neighbours: Array) -> Array:
    """The commonest cluster among each row's neighbours; on a tie, the nearest's."""
    votes = clusters[neighbours]
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
    return np.asarray(votes[np.arange(len(votes)), support.argmax(axis=1)])
