"""Samples that are far from all the others, and do not resemble each other either."""

import numpy as np

from ...api import Array
from ..neighbours import nearest_neighbours
from ..sketch import spaced

FEWEST_SAMPLES = 8
MOST_COMPARED = 300
"""Every sample is compared with this many, so that the work grows only with their number."""
COMPANIONS = 2
"""With this many others like it, a sample is in a group, however small and far away."""
UNUSUAL, FAR = 3, 6
"""Robust deviations beyond the usual distance, on a log scale."""
LEAST_DEVIATION = 0.03
"""Among thousands of features distances hardly vary, and a trifle would be many deviations."""
MOST_FAR = 1 / 3
"""More samples than this share are a kind of sample, and no accident."""
ALIKE, CHANCE_DEVIATIONS, SURELY_ALIKE = 0.3, 3, 0.9
"""Two samples depart the same way above this cosine; with few features, chance asks for more."""


def find_outliers(values: Array) -> Array:
    """Whether each row of a finite matrix, whose features are in one unit, is an outlier."""
    found = np.zeros(len(values), bool)
    if len(values) < FEWEST_SAMPLES:
        return found
    compared = spaced(len(values), MOST_COMPARED)
    nearest = compared[nearest_neighbours(values[compared], values, COMPANIONS + 1)]
    # A sample among the compared is its own nearest.
    last = nearest[:, COMPANIONS - 1].copy()
    last[compared] = nearest[compared, COMPANIONS]
    apart = np.linalg.norm(values - values[last], axis=1)
    radius = np.linalg.norm(values - np.median(values[compared], axis=0), axis=1)
    if min(np.median(apart), np.median(radius)) <= 1e-6 * radius.max():
        # Most samples are copies, so there is no usual distance.
        return found
    loneliness = _deviations(apart)
    # Among tight families or replicates, an ordinary sample without relatives is lonely too.
    outside = (_deviations(radius) > UNUSUAL) & (apart > np.median(radius))
    far, unusual = outside & (loneliness > FAR), outside & (loneliness > UNUSUAL)
    if 0 < far.mean() <= MOST_FAR:
        ordinary = values[compared[~unusual[compared]]]
        found[unusual] = far[unusual] & ~_have_companions(values[unusual], ordinary)
    return found


def _deviations(distances: Array) -> Array:
    logs = np.log(np.maximum(distances / np.median(distances), 1e-9))
    return np.asarray(logs / max(1.4826 * float(np.median(np.abs(logs))), LEAST_DEVIATION))


def _have_companions(unusual: Array, ordinary: Array) -> Array:
    """A loose subtype's samples are far apart, but differ from ordinary ones in the same way."""
    nearest = nearest_neighbours(ordinary, unusual)
    departures = unusual - sum(ordinary[rows] for rows in nearest.T) / nearest.shape[1]
    departures /= np.maximum(np.linalg.norm(departures, axis=1, keepdims=True), 1e-30)
    compared = spaced(len(unusual), MOST_COMPARED)
    cosines = departures @ departures[compared].T
    cosines[compared, np.arange(len(compared))] = 0
    alike = np.clip(CHANCE_DEVIATIONS / np.sqrt(unusual.shape[1]), ALIKE, SURELY_ALIKE)
    return np.asarray((cosines > alike).sum(axis=1) >= COMPANIONS)
