"""Samples that resemble each other as only those of one subject do."""

from itertools import combinations

import numpy as np
import pandas as pd

from ..api import Array, Dataset
from .linking import linked, own_if_unknown
from .neighbours import nearest_neighbours, squared_distances
from .sketch import comparable, spaced

FEWEST_FEATURES = 30
"""With fewer, samples lie close together by chance."""
LARGEST_GROUP = 10
COPY = 0.5
"""Near copies are closer than this share of the distance to any other sample, and than this share
of the usual distance between neighbours."""
WIDESPREAD, FEWEST_GROUPS = ((0.93, 0.7), (0.8, 0.3)), 8
"""A slighter gap counts only if it groups this share of the samples, in many groups."""
RESEQUENCED = 1.5
"""Counts of one library vary by at most this multiple of Poisson's variance."""
MOST_FEATURES, FEWEST_COMPARED, MOST_PRODUCTS = 2000, 200, 5e8
MOST_SAMPLES = 20_000
SHUFFLES = 400
MOST_FACTORS = 8


def resembling_groups(data: Dataset) -> Array:
    """A number for each sample, shared within each small group that a gap sets apart."""
    everyone, most = np.arange(len(data)), min(LARGEST_GROUP, len(data) // 5)
    if most < 2 or len(data) > MOST_SAMPLES or len(data.features) < FEWEST_FEATURES:
        return everyone
    width = np.clip(MOST_PRODUCTS / len(data) ** 2, FEWEST_COMPARED, MOST_FEATURES)
    values = comparable(data, int(width))
    if values.shape[1] < FEWEST_FEATURES:
        return everyone
    # The nearest is the sample itself, or a copy of it.
    near = nearest_neighbours(values, values, most + 1)
    distances = np.column_stack([np.linalg.norm(values[n] - values, axis=1) for n in near.T[1:]])
    gaps = distances[:, :-1] / np.maximum(distances[:, 1:], 1e-300)
    gaps[distances[:, 1:] == 0] = 1
    # Two rows have the same nearest samples if these marks add up alike.
    marks = np.random.default_rng(0).integers(2**59, size=len(values))[near].cumsum(axis=1)

    def grouped(gap: float, within: float = np.inf) -> Array:
        """By the sets whose every member has just the others nearest, with a gap after them."""
        keys = [everyone]
        for size in range(2, most + 1):
            fits = (gaps[:, size - 2] < gap) & (distances[:, size - 2] < within)
            _, sets, members = np.unique(
                np.where(fits, marks[:, size - 1], -1 - everyone),
                return_inverse=True,
                return_counts=True,
            )
            keys.append(np.where(members[sets] == size, sets, -1 - everyone))
        return linked(keys)

    for gap, share in WIDESPREAD:
        groups = grouped(gap)
        sizes = np.bincount(groups)
        if (sizes > 1).sum() >= FEWEST_GROUPS and sizes[sizes > 1].sum() >= share * len(values):
            # Where nearly all samples have near copies, looser groups of those are only biology.
            copies = grouped(COPY)
            return copies if (np.bincount(copies)[copies] > 1).mean() > 0.9 else groups
    copies = grouped(COPY)
    strangers = distances[everyone, np.minimum(np.bincount(copies)[copies], most) - 1]
    copies = grouped(COPY, COPY * float(np.median(strangers)))
    # A few tight groups that take up much of a study are its conditions.
    if (np.bincount(copies)[copies] > 1).mean() > WIDESPREAD[1][1]:
        copies = everyone
    if data.kind != "counts":
        return copies
    return linked([copies], [_same_library(data, grouped(WIDESPREAD[0][0]))])


def _same_library(data: Dataset, groups: Array) -> Array:
    """The pairs within these groups whose counts differ by no more than counting alone gives."""
    _, first, places = np.unique(groups, return_index=True, return_inverse=True)
    pairs = np.stack([first[places], np.arange(len(groups))])
    pairs, columns = pairs[:, pairs[0] != pairs[1]], spaced(len(data.features), MOST_FEATURES)

    def dispersion(pair: Array) -> float:
        one, other = np.nan_to_num(data.values[np.ix_(pair, columns)].astype(float))
        both = one + other
        share, read = one.sum() / max(both.sum(), 1), both >= 10
        variance = both[read] * share * (1 - share)
        return np.mean((one - share * both)[read] ** 2 / variance) if variance.any() else np.inf

    return pairs[:, np.array([dispersion(pair) < RESEQUENCED for pair in pairs.T], bool)]


def levels_resemble(distances: Array, levels: Array, classes: Array) -> bool:
    """Whether samples of one level lie closer than after any but a rare shuffle within the classes.

    `distances` are between all samples. A level of -1 is unknown.
    """
    first, second = np.nonzero(np.triu((levels[:, None] == levels) & (levels >= 0), 1))
    if not len(first):
        return False
    rng, slots = np.random.default_rng(0), np.argsort(classes, kind="stable")
    order, shuffled = np.empty(len(levels), int), np.empty(SHUFFLES)
    for number in range(SHUFFLES):
        order[slots] = np.lexsort((rng.random(len(levels)), classes))
        shuffled[number] = distances[order[first], order[second]].mean()
    own = distances[first, second].mean()
    return bool((shuffled < own * (1 - 1e-9)).mean() <= 0.005 and own < 0.95 * shuffled.mean())


def distances_within_classes(values: Array, classes: Array) -> Array:
    """Squared distances, once each class's mean is taken away."""
    codes = np.unique(classes, return_inverse=True)[1]
    means = np.array([values[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    left = values - means[codes]
    return squared_distances(left, left)


def are_design_cells(groups: Array, sheet: pd.DataFrame, fewest: int = 1) -> bool:
    """Whether the groups are the conditions of an experiment, and their samples its replicates.

    They are if a few of the sheet's columns, at least `fewest`, sort the samples much as they do.
    """
    codes = (np.asarray(column.factorize()[0]) + 1 for _, column in sheet.items())
    factors = sorted((c for c in codes if 2 <= c.max() <= len(groups) / 2), key=np.max)
    numbers = np.unique(own_if_unknown(groups), return_inverse=True)[1]
    sizes = np.bincount(numbers)[numbers]
    # Only a column that does not vary within the groups can be one of those.
    factors = [c for c in factors if len(np.unique(numbers * len(groups) + c)) == numbers.max() + 1]
    for crossed in (c for n in range(fewest, 4) for c in combinations(factors[:MOST_FACTORS], n)):
        _, cells, members = np.unique(crossed, axis=1, return_inverse=True, return_counts=True)
        whole = len(members) >= 0.75 * np.prod([each.max() for each in crossed], dtype=float)
        alone = fewest > 1 and len(members) == max(each.max() for each in crossed)
        if whole and not alone and (2 * sizes > members[cells])[sizes > 1].mean() > 0.75:
            return True
    return False
